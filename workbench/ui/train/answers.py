"""What stored runs made of their test sentences, and the way from any number to those sentences."""

import functools
from collections.abc import Mapping, Sequence

from workbench.features.train.cases import Answer, Cases
from workbench.features.train.lab import stored_answers
from workbench.reporting.run_result import RunResult
from workbench.ui.panel import Panel
from workbench.ui.runs.queue import RunEntry
from workbench.ui.runs.run_list import SHOWN_UNASKED, RunList
from workbench.ui.session import Evidence
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_drawing import MarkedSentence
from workbench.ui.widgets.table_view import TableView


class CaseOpener:
    """Opens the `Cases` of a clicked point or cell in the drawer."""

    def __init__(self, panel: Panel, *views: TableView | PlotView) -> None:
        """A table's key is its row's cases, or maps each column to its own."""
        self._session, self._finding = panel.session, panel.worker()
        for view in views:
            if isinstance(view, PlotView):
                view.opened.connect(self.open)
            else:
                view.cell_opened.connect(functools.partial(self._open_cell, view))

    def open(self, cases: object) -> None:
        if isinstance(cases, Cases):
            self._finding.run(cases.find, functools.partial(self._show, cases))

    def _open_cell(self, view: TableView, row: int, column: int) -> None:
        key = view.table.keys[row] if view.table.keys else None
        if isinstance(key, Mapping):
            key = key.get(column) or next(iter(key.values()), None)
        self.open(key)

    def _show(self, cases: Cases, answers: Sequence[Answer]) -> None:
        ids = [answer.sentence.id for answer in answers]
        self._session.show_evidence(Evidence(cases.title, ids, lambda i: _row(answers[i], cases)))


class Answers:
    def __init__(self, runs: RunList) -> None:
        self._project, self._opener = runs.project, CaseOpener(runs)
        self.of = functools.lru_cache(SHOWN_UNASKED)(self._read)
        """An entry's answers. Call it on a worker."""

    def of_each(self, results: Sequence[RunResult]) -> dict[RunResult, list[Answer]]:
        return {result: self.of(result.key) for result in results}

    def open(self, entry: RunEntry, measure: str = "correct_a") -> None:
        if entry.run:
            self._opener.open(Cases.judged(entry.name, lambda: self.of(entry), measure))

    def _read(self, entry: RunEntry) -> list[Answer]:
        assert entry.run is not None
        return stored_answers(self._project, entry.run)


def shown_found(answer: Answer) -> MarkedSentence:
    """The net's analysis, lit where it departs from the correct one."""
    found = answer.found or answer.gold
    shown = MarkedSentence(answer.sentence.words, found.tags, found.spans)
    return shown.differing_from(MarkedSentence.of(answer.sentence))


def _row(answer: Answer, cases: Cases) -> Row:
    correct = MarkedSentence.of(answer.sentence)
    if answer.found is None:
        return Row((correct.lighting(cases.lit) if cases.lit else correct,))
    found = shown_found(answer)
    if not answer.verdict:
        found = found.lighting(cases.lit) if cases.lit else found
        return Row((found, correct), ("A wrong string", "Correct"))
    if answer.verdict.get(cases.measure):
        return Row((found,), icon="check", tone="good")
    return Row((found, correct), ("The net's answer", "Correct"), icon="close", tone="bad")
