"""The Annotators tab: agreement with a colleague, and settling the differences."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog

from workbench.corpus.sentence import Annotation
from workbench.features.annotate import colleagues
from workbench.features.annotate.colleagues import ColleagueComparison, Dispute
from workbench.reporting.figures import Cell, Column, Table
from workbench.store.changes import Topic
from workbench.store.schema import SUFFIX
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    action,
    button,
    choice,
    choose,
    chosen,
    column,
    icon_button,
    offer,
)
from workbench.ui.widgets.file_dialogs import ask_to_open
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.table_view import TableView

_SAME_SPAN = (
    "Main subject: the sentences with the very same one, or with none for both. "
    "A label: the share of all your and their spans that the other has too (F1). "
    "Arcs: the words with the same governor and the same relation."
)
_SAME_HEAD = (
    "Of the main subjects of either, or of the spans that you share. "
    "Arcs: the words with the same governor."
)
_KAPPA = "Cohen's kappa: 1 is full agreement, and 0 is chance."
_COLUMNS = (
    Column("Colleague"),
    Column("Label"),
    Column("Sentences", 0, "Those that you have both checked for it."),
    Column("The same, %", 1, _SAME_SPAN),
    Column("Same head, %", 1, _SAME_HEAD),
    Column("Kappa of tags or relations", 3, _KAPPA),
    Column("To settle", 0),
)


class ColleaguesPanel(Panel):
    watches = frozenset({Topic.COLLEAGUES, Topic.ANNOTATIONS})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._comparisons: dict[str, ColleagueComparison] = {}
        self._unsettled: list[Dispute] = []
        self._names: list[str] = []  # by row of the figures
        self._comparer, self._editor = self.worker(), self.worker("Changing the annotations")
        self.colleague = choice("Colleague", {})
        self.figures = TableView("Agreement")
        self.figures.setMaximumHeight(170)
        self.differences = SentenceList("Differences", max_lines=6)
        self.import_action = action(
            self, "Import a &colleague's project…", self._import, "", "account-plus-outline"
        )
        self._settling = OrEmpty(self.differences, "check-all")
        agreement = Card(
            "Agreement, as the annotations stand now",
            self.figures,
            button(self.import_action),
            icon_button(
                action(self, "Remove this colleague", self._remove, "", "account-minus-outline")
            ),
            icon_button(self.figures.export_action),
        )
        self.commands = [
            self._settling_command("Keep mine", "1", take_theirs=False),
            self._settling_command("Take theirs", "2", take_theirs=True),
            action(self, "Take all that I have not done", self._take_undone),
        ]
        settling = Card("Differences", self._settling, self.colleague, *map(button, self.commands))
        both = column(agreement, settling, grow=settling)
        self._content = OrEmpty(both, "account-multiple-outline", self.import_action)
        self.setLayout(column(self.notice, self._content, grow=self._content))
        self.focus_target = self.differences
        self.colleague.currentIndexChanged.connect(self._show_differences)
        self.figures.cell_opened.connect(lambda row, _: choose(self.colleague, self._names[row]))
        self.differences.row_opened.connect(
            lambda n: session.open_sentence(self._unsettled[n].number)
        )

    def refresh(self) -> None:
        def work() -> dict[str, ColleagueComparison]:
            names = self.project.colleagues.names()
            return {name: colleagues.compare(self.project, name) for name in names}

        self._comparer.run(work, self._show)

    def _settling_command(self, text: str, key: str, take_theirs: bool) -> QAction:
        settle, icon_name = partial(self._settle, take_theirs), f"numeric-{key}-box-outline"
        return action(self.differences, text, settle, key, icon_name, local=True)

    def _show(self, comparisons: dict[str, ColleagueComparison]) -> None:
        self._comparisons = comparisons
        offer(self.colleague, {name: name for name in comparisons})
        if not comparisons:
            hint = "Import their project to see how far you agree, and settle the differences"
            self._content.say("No colleague's annotations yet", hint)
            return
        rows: list[tuple[Cell, ...]] = []
        for name, each in comparisons.items():
            rows.append((name, "main subject", *astuple(each.agreement), len(each.unsettled)))
            rows += [(name, label, *astuple(own), None) for label, own in each.by_label.items()]
            rows += [(name, "arcs", *astuple(each.on_arcs), None)] if each.on_arcs else []
        self._names = [str(row[0]) for row in rows]
        self.figures.show_table(Table("Agreement between annotators", _COLUMNS, rows))
        self._content.fill()
        self._show_differences()

    def _show_differences(self) -> None:
        self._list(self._comparisons[chosen(self.colleague)].unsettled)

    def _list(self, disputes: Sequence[Dispute]) -> None:
        self._unsettled = list(disputes)
        self.differences.show_rows(len(disputes), self._row, keep_place=True)
        if not disputes:
            self._settling.say("Nothing is left to settle")
            return
        self._settling.fill()
        if self.differences.current is None:
            self.differences.select(0)

    def _row(self, place: int) -> Row:
        dispute = self._unsettled[place]
        labels = [name for name in dispute.about if name in dispute.theirs.checked] or None
        sentence = self.session.sentence(dispute.number)
        plain = MarkedSentence(dispute.words, labels=labels).written_as(sentence)
        morphology = not {"features", "lemmas"}.isdisjoint(dispute.about)
        trees = morphology or "arcs" in dispute.about

        def tree(annotation: Annotation) -> MarkedTree | None:
            """Two whole trees would hide the few arcs in which they differ."""
            if morphology or dispute.own is None:
                return MarkedTree.of(annotation, morphology) if trees else None
            differing = set(dispute.own.arcs) ^ set(dispute.theirs.arcs)
            arcs = [arc for arc in annotation.arcs if arc in differing]
            return MarkedTree.of_arcs(arcs, len(dispute.words)) if trees else None

        own, theirs = (
            replace(plain, tags=a.tags, spans=a.spans, tree=tree(a)) if a else plain
            for a in (dispute.own, dispute.theirs)
        )
        mine = (
            f"{dispute.own.kind}; differs in {', '.join(dispute.about)}"
            if dispute.own
            else "not done"
        )
        captions = (f"1  You: {mine}", f"2  {chosen(self.colleague)}: {dispute.theirs.kind}")
        if dispute.own is None:
            return Row((own, theirs), captions)
        return Row((own.differing_from(theirs), theirs.differing_from(own)), captions)

    def _import(self) -> None:
        self.reveal()
        for path in ask_to_open(self, "A colleague's project", {"Hypertag projects": SUFFIX}):
            name, given = QInputDialog.getText(
                self, "Colleague", "Whose annotations are these?", text=path.stem
            )
            if given:
                self.notice.clear()
                work = partial(colleagues.import_colleague, self.project, path, name)
                self.session.edit(
                    self._editor, work, lambda n: self.session.say(f"Imported {n:,} annotations")
                )

    def _remove(self) -> None:
        work = partial(colleagues.remove_colleague, self.project, chosen(self.colleague))
        self.session.edit(self._editor, work)

    def _settle(self, take_theirs: bool) -> None:
        if (place := self.differences.current) is not None:
            listed = self._unsettled
            with self.notice.catching():
                colleagues.settle(
                    self.project, chosen(self.colleague), [listed[place]], take_theirs
                )
                self._comparer.stop()
                self._list(listed[:place] + listed[place + 1 :])

    def _take_undone(self) -> None:
        if undone := [dispute for dispute in self._unsettled if dispute.own is None]:
            work = partial(colleagues.settle, self.project, chosen(self.colleague), undone, True)
            self.session.edit(self._editor, work)
