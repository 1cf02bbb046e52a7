"""Hodyne's candidates for prohibition, to be accepted, rejected or deferred on their evidence."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.core.steps import Steps
from workbench.core.wording import counted
from workbench.corpus.checked import TREE
from workbench.features.inspect import curation
from workbench.features.inspect.inspection import RankedCandidates
from workbench.features.inspect.rules.arc_candidates import ARC_ORIGIN
from workbench.features.inspect.rules.candidates import (
    Candidate,
    grouped,
    heeding_rejections,
    matching,
    not_yet_banned,
    reading_table,
    recommended,
    with_verdict,
)
from workbench.features.inspect.rules.effects import Effect
from workbench.grammar.rule_editing import RuleDecision
from workbench.grammar.rules import Rules
from workbench.services.in_use import ModelSource
from workbench.store.changes import Change, Topic
from workbench.ui.inspect.context import CORPUS_TOPICS, InspectContext, InspectPanel
from workbench.ui.inspect.preview_pane import PreviewPane
from workbench.ui.inspect.tradeoff_panel import TradeoffPanel
from workbench.ui.theme import theme
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    chosen,
    column,
    field,
    icon_button,
    label,
    row,
    split,
    tooltip,
)
from workbench.ui.widgets.table_view import TableView

_RECOMMENDED, _ALL = "Recommended", "All undecided"
_PILES = {
    _RECOMMENDED: None,
    _ALL: None,
    "Deferred": RuleDecision.DEFERRED,
    "Rejected": RuleDecision.REJECTED,
}
_IDEA = "Each rule forbids something that Hodyne met only in wrong strings."
_ARC_IDEA = "Each rule forbids something that Hodyne met only in wrong arcs."
_ESTIMATE = (
    "The figures for new text are cross-validated: each fifth of the annotated sentences is parsed "
    "by a Hodyne, and under rules, that come from the other four."
)
_LARGEST_WITH_EXAMPLES = 1.25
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
        self._on_arcs = False
        self._ranked: list[Candidate] = []
        self._unbanned: list[Candidate] = []
        self._shown: list[Candidate] = []
        self._basis, self._sources = "", frozenset[int]()
        self._effects: dict[str, Effect] = {}
        self.table = TableView("Candidates", several=True, wide_column=1, lines=2)
        self.pile, self.search = choice("Show", _PILES), field("Find a word or tuple", "magnify")
        self.about = choice("Candidates about", {"Tags and subjects": False, "Arcs": True})
        self._about_row = boxed(row(label("Candidates about", "muted"), self.about, STRETCH))
        self.preview, self.tradeoff = PreviewPane(self), TradeoffPanel(context)
        self.headline, self._status = label(wrap=True), label(role="caption", wrap=True)
        self._declare_commands()
        self._lay_out()
        self._ranking = self.worker("Ranking the candidates")
        self._trying = self.worker("Trying the candidates", background=True)
        self._estimating = self.worker("Trying the recommended rules", background=True)
        self._ranking.failed.connect(lambda _: self.body.say("No candidates"))
        self.about.currentIndexChanged.connect(self.invalidate)
        self.pile.currentIndexChanged.connect(lambda: self._list(0))
        self.search.textChanged.connect(lambda: self._list(0))
        self.table.selection_changed.connect(self._preview)
        self.tradeoff.plot.opened.connect(self._select)
        self.session.changed.connect(self._follow_edit)
        theme().changed.connect(self._show_table)

    def commands(self) -> Sequence[QAction]:
        return self.accept, *self._verdicts.values(), self.recommended

    def refresh(self) -> None:
        has_trees = bool(self.project.sentences.catalogue.done([TREE]).any())
        preferred, on_arcs = self.context.source, has_trees and bool(chosen(self.about))
        self._on_arcs = on_arcs
        self._about_row.setVisible(has_trees)
        self.side.setTabVisible(self.side.indexOf(self.tradeoff), not on_arcs)

        def rank() -> Steps[tuple[ModelSource, RankedCandidates | None]]:
            if on_arcs:
                return None, (yield from self.inspection.arc_ranking())
            source = self.inspection.hodyne(preferred)
            return source, None if source is None else self.inspection.ranking(source)

        self.notice.clear()
        self._ranked, self._unbanned, self._effects = [], [], {}
        self._trying.stop()
        self._estimating.stop()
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
        tools = row(self.search, self.pile, button(self.recommended), export, grow=self.search)
        listed = column(
            self.headline, tools, self.table, self._status, row(*buttons, STRETCH), grow=self.table
        )
        self.side = QTabWidget()
        self.side.addTab(self.preview, "Preview")
        self.side.addTab(self.tradeoff, "Trade-off")
        panes = split("candidates", {Card("", listed): 62, Card("", column(self.side)): 38})
        self.body = OrEmpty(panes, "filter-outline", self.context.train)
        self.setLayout(column(self._about_row, self.notice, self.body, grow=self.body))
        self.focus_target = self.table

    def _present(self, source: ModelSource, ranking: RankedCandidates | None) -> None:
        if ranking is None:
            self.body.say("No Hodyne has been trained yet", "the candidates come from its links")
            return
        self._source, self._ranked, self._basis = source, ranking.candidates, ranking.basis
        self._sources = ranking.sources
        self.body.fill()
        self.headline.setToolTip("")
        self.headline.setText(_ARC_IDEA if self._on_arcs else _IDEA)
        self._withdraw_banned()
        self._list(0)
        if recommended(self._ranked) and not self._on_arcs:
            self._estimate_together()
        if self.isVisible():
            self.table.setFocus()

    def _estimate_together(self) -> None:
        source, short_list = self._source, recommended(self._ranked)
        rules = Rules(tuple(each.rule for each in short_list), self.project.rules.limits)

        def estimate() -> Steps[tuple[float, Effect]]:
            new_text = yield from self.inspection.on_new_text(source)
            return self.inspection.corpus_strings().prunes(rules), new_text.effect

        self._estimating.run(estimate, lambda figures: self._show_estimate(*figures))

    def _show_estimate(self, prunes: float, effect: Effect) -> None:
        text = f"Together, the recommended rules prune {prunes:.0f}% of the strings."
        if effect.sentences:
            text += (
                f" On new text, such rules mend {len(effect.mended):,} of Hodyne's "
                f"{effect.sentences:,} parses and break {len(effect.broken):,}."
            )
        self.headline.setText(text)
        self.headline.setToolTip(tooltip(_ESTIMATE))

    def _follow_edit(self, change: Change) -> None:
        """The ranking stays as it is, so that no row moves under the user's fingers."""
        if self._ranked and change.topics & {Topic.REJECTIONS, Topic.RULES}:
            if Topic.TAGSET in change.topics or not self.isVisible():
                self.invalidate()
            else:
                rows = self.table.grid.selectionModel().selectedRows()
                self._withdraw_banned()
                self._list(min((index.row() for index in rows), default=0))

    def _withdraw_banned(self) -> None:
        project = self.project
        ranked = heeding_rejections(self._ranked, project.verdicts, curation.vocabulary(project))
        self._unbanned = not_yet_banned(ranked, project.rules, project.tagset)
        if not self._on_arcs:
            undecided = with_verdict(self._unbanned, project.verdicts, None)
            self.tradeoff.follow(self._source, undecided)

    def _list(self, place: int) -> None:
        """List the candidates of the chosen pile, and select the row in that place."""
        self._shown = with_verdict(self._unbanned, self.project.verdicts, chosen(self.pile))
        if sought := self.search.text().strip():
            self._shown = matching(self._shown, sought, curation.vocabulary(self.project))
        elif self._is_short_list:
            self._shown = grouped(recommended(self._shown))
        self.recommended.setEnabled(bool(recommended(self._shown)))
        self.table.select([], quietly=True)
        self._show_effects({})
        if self._shown:
            self.table.grid.selectRow(min(place, len(self._shown) - 1))
        else:
            self._preview()
        net, table, sources = self.context.source, self.project.rules, self._sources
        rules = [each.rule for each in self._shown]
        self._trying.run(
            lambda: self.inspection.effects(net, table, rules, sources), self._show_effects
        )

    @property
    def _origin(self) -> str:
        return ARC_ORIGIN if self._on_arcs else self.context.name_of(self._source)

    @property
    def _is_short_list(self) -> bool:
        """A search looks past the recommended candidates."""
        return self.pile.currentText() == _RECOMMENDED and not self.search.text().strip()

    def _show_table(self) -> None:
        """Large text leaves no room for the examples, of which the preview has more."""
        columns = not self._is_short_list, theme().zoom <= _LARGEST_WITH_EXAMPLES
        self.table.show_table(reading_table(self._shown, self._effects, *columns))

    def _show_effects(self, effects: dict[str, Effect]) -> None:
        self._effects |= effects
        self._show_table()
        tested = next((effect for effect in effects.values() if effect.sentences), None)
        status = (
            f"{len(self._shown):,} of {counted(len(self._unbanned), 'candidate')} from "
            f"{self._origin}. {self._basis}"
        )
        if tested and not tested.source_known:
            status += " Effect counts the sentences that they came from, which flatters them."
        self._status.setText(status)

    def _select_recommended(self) -> None:
        self._select(recommended(self._shown))

    def _select(self, candidates: Sequence[Candidate]) -> None:
        if not (wanted := set(candidates)) <= set(self._shown):
            self.search.clear()
            self.pile.setCurrentText(_ALL)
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
            note = f"{picked[0].wording} {picked[0].evidence}" if len(picked) == 1 else ""
            self.preview.show_rules(rules, self.project.rules, note, self._sources)
        elif self.table.table.rows:
            self.preview.clear("No candidate is selected", "Choose one to see what it would do.")
        elif self._is_short_list:
            hint = "Trade-off shows what further candidates would prune and cost."
            if self._on_arcs:
                hint = f"“{_ALL}” has the candidates with weaker evidence."
            self.preview.clear("No recommended rule is left", hint)
        else:
            self.preview.clear("No candidate is listed", "Change the search or the pile.")

    def _accept(self) -> None:
        origin, picked = self._origin, self.table.selected_keys
        rules = [candidate.accepted(origin) for candidate in picked]
        self.notice.clear()
        with self.notice.catching():
            curation.add_rules(self.project, rules, "Accept", self._sources)
            what = str(rules[0]) if len(rules) == 1 else f"{len(rules):,} rules"
            self.session.say(f"Added {what}")
            if any(candidate.excludes for candidate in picked):
                warning = f"adding {what} contradicts annotated sentences, which Rules lists"
                self.notice.say(warning, "warning")

    def _judge(self, verdict: RuleDecision | None) -> None:
        with self.notice.catching():
            curation.decide(self.project, [c.rule.key for c in self.table.selected_keys], verdict)
