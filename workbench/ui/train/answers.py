"""What stored runs made of their test sentences, and the way from any number to those sentences."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.evaluation.scorer import F1
from workbench.evaluation.scores import Answer
from workbench.evaluation.word_scores import FEATS, LAS, LEMMAS, UAS, WORD_MEASURES, word_verdicts
from workbench.features.train.cases import Cases
from workbench.reporting.run_result import RunResult
from workbench.services.in_use import base_name, project_model
from workbench.services.mistake import Mistake, NamedModel
from workbench.services.runs.run_files import ANSWERS, SHIPPED_ANSWERS, stored_answers
from workbench.store.changes import Change, Topic
from workbench.store.parses import ParsedLayer
from workbench.ui.panel import Panel
from workbench.ui.runs.queue import RunEntry
from workbench.ui.runs.run_list import SHOWN_UNASKED, RunList
from workbench.ui.session import Evidence
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.table_view import TableView

_WORDS_PAST = 6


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
        ids = [n if (n := answer.sentence.id) and n > 0 else None for answer in answers]
        is_judged = any(answer.verdict for answer in answers)
        mistake = (lambda i: self._mistake(answers[i], cases)) if is_judged else None
        self._session.show_evidence(
            Evidence(cases.title, ids, lambda i: _row(answers[i], cases), mistake)
        )

    def _mistake(self, answer: Answer, cases: Cases) -> Mistake | None:
        """The first wrong answer, with the model that gave it if that is stored."""
        of_arcs = cases.measure in (LAS, UAS)

        def is_right(own: Answer) -> bool:
            if cases.measure in WORD_MEASURES:  # No rule bears on UPOS, features or lemmas.
                return not of_arcs or own.verdict[cases.measure]
            return all(right for name, right in own.verdict.items() if name not in WORD_MEASURES)

        answers = enumerate(filter(None, (answer, answer.rival)))
        place, wrong = next(((n, a) for n, a in answers if not is_right(a)), (0, None))
        if wrong is None or wrong.analysis is None or answer.label:
            return None
        made_by = None
        if cases.keys:
            entry = cases.keys[place]  # The base model has none.
            if isinstance(entry, ParsedLayer):  # No rule of ours binds another parser.
                return None
            source = entry.run.id if isinstance(entry, RunEntry) and entry.run else None
            load = functools.partial(project_model, self._session.project, source)
            made_by = NamedModel(cases.names[place], load)
        arcs = word_verdicts(answer.gold, wrong.analysis, cases.measure) if of_arcs else {}
        word = next((word for word, right in arcs.items() if not right), None)
        return Mistake(answer.sentence.words, answer.gold, wrong.analysis, made_by, word)


class StoredAnswers:
    def __init__(self, runs: RunList) -> None:
        self._project, self._opener = runs.project, CaseOpener(runs)
        self.of = functools.lru_cache(SHOWN_UNASKED + 1)(self._read)
        """An entry's answers, or those of the base model beside it. Call it on a worker."""
        runs.session.changed.connect(self._note)

    def of_each(self, results: Sequence[RunResult]) -> dict[RunResult, list[Answer]]:
        """With the base model's, from the newest run that has them."""
        answers = {result: self.of(result.key) for result in results}
        for result in reversed(results):
            if result.baseline:
                return answers | {result.baseline: self.of(result.key, SHIPPED_ANSWERS)}
        return answers

    def open(self, entry: RunEntry, measure: str = "", shipped: bool = False) -> None:
        name = base_name(self._project) if shipped else entry.name
        file = SHIPPED_ANSWERS if shipped else ANSWERS
        if entry.run:
            cases = Cases.judged(name, lambda: self.of(entry, file), measure)
            self._opener.open(replace(cases, keys=(None if shipped else entry,)))

    def _read(self, entry: RunEntry, file: str = ANSWERS) -> list[Answer]:
        assert entry.run is not None
        return stored_answers(self._project, entry.run, file)

    def _note(self, change: Change) -> None:
        if Topic.METADATA in change.topics:
            self.of.cache_clear()


def _row(answer: Answer, cases: Cases) -> Row:
    labels = [cases.measure.removeprefix(F1)] if cases.measure.startswith(F1) else []
    correct = replace(MarkedSentence.of(answer.sentence), labels=labels)
    of_words = cases.measure in WORD_MEASURES
    morphology = cases.measure in (FEATS, LEMMAS)
    if of_words:
        correct = replace(correct, spans=(), tree=MarkedTree.of(answer.gold, morphology))
    if label := answer.label:
        first = tuple(span for span in correct.spans if span.label == label)[:1]
        correct = replace(correct, spans=first, labels=[label])

    def marked(own: Answer) -> MarkedSentence:
        analysis = own.analysis or own.gold
        if of_words:
            drawn = replace(correct, tags=analysis.tags, tree=MarkedTree.of(analysis, morphology))
        else:
            drawn = replace(correct, tags=analysis.tags, spans=analysis.spans)
        return drawn.differing_from(correct)

    if answer.analysis is None:
        return Row((correct.lighting(cases.lit) if cases.lit else correct,))
    if not answer.verdict:
        string = marked(answer).lighting(cases.lit) if cases.lit else marked(answer)
        return Row((string, correct), ("A wrong string", "Correct"))
    answers = [answer, answer.rival] if answer.rival else [answer]
    right = [own.verdict.get(cases.measure, False) for own in answers]
    icon, tone = ("check", "good") if right[0] else ("close", "bad")
    if right == [True]:
        return Row((marked(answer),), icon=icon, tone=tone)
    shown = [marked(own) for own in answers]
    captions = [f"{'✓' if ok else '✗'} {name}" for ok, name in zip(right, cases.names, strict=True)]
    if not any(right):
        shown, captions = [*shown, correct], [*captions, "Correct"]
    if not (labels or of_words):  # The words after every subject would push the next out of sight.
        spans = (answer.right_span, *(own.chosen_span for own in answers))
        end = max((span or (0, 0))[1] for span in spans) + _WORDS_PAST
        shown = [each.up_to(end) for each in shown]
    row = Row(tuple(shown), tuple(captions))
    return row if answer.rival else replace(row, icon=icon, tone=tone)
