"""Hodyne's candidates for prohibition, to be accepted, rejected or deferred on their evidence."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.features.inspect import curation
from workbench.features.inspect.inspection import RankedCandidates
from workbench.features.inspect.rules.candidates import (
    PURPOSE,
    Advice,
    Candidate,
    candidate_table,
    not_yet_banned,
    with_verdict,
)
from workbench.features.inspect.rules.effects import Effect
from workbench.grammar.rule_editing import RuleDecision
from workbench.services.in_use import ModelSource
from workbench.store.changes import Change, Topic
from workbench.ui.inspect.context import CORPUS_TOPICS, InspectContext, InspectPanel
from workbench.ui.inspect.preview_pane import PreviewPane
from workbench.ui.inspect.tradeoff_panel import TradeoffPanel
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    choice,
    chosen,
    column,
    field,
    icon_button,
    label,
    row,
    split,
)
from workbench.ui.widgets.table_view import TableView

_PILES = {"Undecided": None, "Deferred": RuleDecision.DEFERRED, "Rejected": RuleDecision.REJECTED}
_EFFECT_TOPICS = {Topic.RULES, Topic.PARSING_MODEL}
_VERDICTS = {
    RuleDecision.REJECTED: ("Reject", "R", "close"),
    RuleDecision.DEFERRED: ("Defer", "D", "clock-outline"),
    None: ("Reconsider", "U", "restore"),
}


class CandidatesPanel(InspectPanel):
    watches = CORPUS_TOPICS | {Topic.RUNS}

    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self._source: ModelSource = None
        self._ranked: list[Candidate] = []
        self._shown: list[Candidate] = []
        self._basis, self._sources = "", frozenset[int]()
        self._effects: dict[str, Effect] = {}
        self.table = TableView("Candidates", several=True, wide_column=1)
        self.pile, self.search = choice("Show", _PILES), field("Find a tuple", "magnify")
        self.preview, self.tradeoff = PreviewPane(self), TradeoffPanel(context)
        self._status = label(role="caption", wrap=True)
        self._declare_commands()
        self._lay_out()
        self._ranking = self.worker("Ranking the candidates")
        self._trying = self.worker("Trying the candidates", background=True)
        self._ranking.failed.connect(lambda _: self.body.say("No candidates"))
        self.pile.currentIndexChanged.connect(lambda: self._list(0))
        self.search.textChanged.connect(lambda: self._list(0))
        self.table.selection_changed.connect(self._preview)
        self.tradeoff.plot.opened.connect(self._select)
        self.session.changed.connect(self._follow_edit)

    def commands(self) -> Sequence[QAction]:
        return self.accept, *self._verdicts.values(), self.recommended

    def refresh(self) -> None:
        preferred = self.context.source

        def rank() -> tuple[ModelSource, RankedCandidates | None]:
            source = self.inspection.hodyne(preferred)
            return source, None if source is None else self.inspection.ranking(source)

        self.notice.clear()
        self._ranked, self._effects = [], {}
        self._trying.stop()
        self.table.select([])
        self.body.say("Ranking the candidates…", remedies=False)
        self._ranking.run(rank, lambda found: self._present(*found))

    def _declare_commands(self) -> None:
        self.accept = action(self.table, "Accept", self._accept, "A", "check", local=True)
        self._verdicts = {
            verdict: action(self.table, text, partial(self._judge, verdict), keys, icon, local=True)
            for verdict, (text, keys, icon) in _VERDICTS.items()
        }
        self.recommended = action(self, "Select recommended", self._select_recommended)
        for each in self.commands():
            each.setEnabled(False)

    def _lay_out(self) -> None:
        buttons = [
            button(each, f"{each.text()}  ({each.shortcut().toString()})", each is self.accept)
            for each in (self.accept, *self._verdicts.values())
        ]
        export = icon_button(self.table.export_action)
        purpose = label(PURPOSE, "caption", wrap=True)
        tools = row(self.search, self.pile, button(self.recommended), export, grow=self.search)
        listed = column(
            purpose, tools, self.table, self._status, row(*buttons, STRETCH), grow=self.table
        )
        self.side = QTabWidget()
        self.side.addTab(self.preview, "Preview")
        self.side.addTab(self.tradeoff, "Trade-off")
        panes = split("candidates", {Card("", listed): 60, Card("", column(self.side)): 40})
        self.body = OrEmpty(panes, "filter-outline", self.context.train)
        self.setLayout(column(self.notice, self.body, grow=self.body))
        self.focus_target = self.table

    def _present(self, source: ModelSource, ranking: RankedCandidates | None) -> None:
        if ranking is None:
            hint = f"A tuple that Hodyne meets only in wrong strings is a candidate. {PURPOSE}"
            self.body.say("No Hodyne has been trained yet", hint)
            return
        self._source, self._ranked, self._basis = source, ranking.candidates, ranking.basis
        self._sources = ranking.sources
        self.body.fill()
        self._list(0)
        self._measure_effects()
        if self.isVisible():
            self.table.setFocus()

    def _follow_edit(self, change: Change) -> None:
        """The ranking stays as it is, so that no row moves under the user's fingers."""
        if self._ranked and change.topics & {Topic.REJECTIONS, *_EFFECT_TOPICS}:
            if Topic.TAGSET in change.topics or not self.isVisible():
                self.invalidate()
            else:
                rows = self.table.grid.selectionModel().selectedRows()
                self._list(min((index.row() for index in rows), default=0))
                if change.topics & _EFFECT_TOPICS:
                    self._measure_effects()

    def _measure_effects(self) -> None:
        """Measure each candidate's effect, given the rules as they are now."""
        table, sources = self.project.rules, self._sources
        rules = [each.rule for each in not_yet_banned(self._ranked, table, self.project.tagset)]
        self._trying.run(lambda: self.inspection.effects(table, rules, sources), self._show_effects)

    def _show_effects(self, effects: dict[str, Effect]) -> None:
        self._effects = effects
        self.table.show_table(candidate_table(self._shown, effects, brief=True))

    def _list(self, place: int) -> None:
        """List the candidates of the chosen pile, and select the row in that place."""
        project, sought = self.project, " ".join(self.search.text().casefold().split())
        left = not_yet_banned(self._ranked, project.rules, project.tagset)
        piles = {
            verdict: with_verdict(left, project.verdicts, verdict) for verdict in _PILES.values()
        }
        shown = [c for c in piles[chosen(self.pile)] if sought in str(c.rule).casefold()]
        self._shown = shown
        self.recommended.setEnabled(any(c.advice is Advice.RECOMMENDED for c in shown))
        self.table.select([], quietly=True)
        self.table.show_table(candidate_table(shown, self._effects, brief=True))
        counts = ", ".join(f"{len(piles[v]):,} {name.lower()}" for name, v in _PILES.items())
        self._status.setText(
            f"From {self.context.name_of(self._source)}: {counts}, "
            f"{len(self._ranked) - len(left):,} prohibited. {self._basis}"
        )
        self.tradeoff.follow(piles[None])
        if shown:
            self.table.grid.selectRow(min(place, len(shown) - 1))
        else:
            self._preview()

    def _select_recommended(self) -> None:
        self._select([each for each in self._shown if each.advice is Advice.RECOMMENDED])

    def _select(self, candidates: Sequence[Candidate]) -> None:
        wanted = set(candidates)
        self.table.select([at for at, each in enumerate(self._shown) if each in wanted])
        self.side.setCurrentWidget(self.preview)
        self.table.setFocus()

    def _preview(self) -> None:
        picked = self.table.selected_keys
        self.accept.setEnabled(bool(picked))
        for verdict, command in self._verdicts.items():
            command.setEnabled(bool(picked) and verdict is not chosen(self.pile))
        if picked:
            rules = [candidate.rule for candidate in picked]
            self.preview.show_rules(rules, self.project.rules, sources=self._sources)
        elif self.table.table.rows:
            self.preview.clear("No candidate is selected", "Choose one to see what it would do.")
        else:
            hint = "Change the search or the pile, or train Hodyne again."
            self.preview.clear(f"No {self.pile.currentText().lower()} candidate is listed", hint)

    def _accept(self) -> None:
        origin, picked = self.context.name_of(self._source), self.table.selected_keys
        rules = [candidate.accepted(origin) for candidate in picked]
        self.notice.clear()
        with self.notice.catching():
            curation.add_rules(self.project, rules, "Accept", self._sources)
            what = str(rules[0]) if len(rules) == 1 else f"{len(rules):,} tuples"
            self.session.say(f"Prohibited {what}")
            if any(candidate.excludes for candidate in picked):
                warning = f"prohibiting {what} contradicts annotated sentences, which Rules lists"
                self.notice.say(warning, "warning")

    def _judge(self, verdict: RuleDecision | None) -> None:
        with self.notice.catching():
            curation.decide(
                self.project, [c.rule.symbols for c in self.table.selected_keys], verdict
            )
