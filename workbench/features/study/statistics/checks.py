"""The questions that are asked of a sample's sentences, and the answers to them.

Only what the query needs is asked: whether each hit is one, whether any is missed, and the values
that the comparison reads. The answers say nothing of the analysis, so no model learns from them.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import Enum, auto

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.corpus.anchors import Place
from workbench.corpus.sentence import fingerprint
from workbench.features.study.coding.discards import DISCARDED, decisions
from workbench.features.study.coding.edits import set_discarded
from workbench.features.study.coding.places import hit_places, words_of
from workbench.features.study.coding.sifting import codes_of
from workbench.features.study.hits import Hits
from workbench.features.study.statistics.observations import commonest
from workbench.features.study.statistics.samples import Lottery, Sample, query_of, stored_samples
from workbench.features.study.variables.variable import NO, YES, Kind, Variable
from workbench.services.fields import NO_VALUE
from workbench.services.numbers import read_number, written
from workbench.store.changes import Topic
from workbench.store.codes import Code
from workbench.store.project import Project
from workbench.store.schema import OWN

Record = dict[str, str]
"""A true hit: its value of each variable, by the variable's expression."""
_OF_A_SAMPLE = "checks of the sample "


class Asking(Enum):
    HIT = auto()
    VALUE = auto()
    MISSED = auto()


@dataclass(frozen=True)
class Question:
    asking: Asking
    sentence: int  # its place in the index
    rows: Sequence[int]  # of the hits that it is about; for `MISSED`, all the true ones found
    missed: int = 0  # how many have been missed or, for a value, which of them is meant, from 1
    variable: Variable | None = None
    suggested: str = NO_VALUE  # the parser's value


@dataclass
class _Answers:
    """All that has been said of one sentence. A hit that was called false is a discard."""

    about: list[object]  # its wording and its hits. If those change, it is asked again.
    confirmed: dict[str, Record] = field(default_factory=dict)  # by the hit's place
    missed: list[Record] = field(default_factory=list)
    complete: bool = False  # whether no further hit is missed


@dataclass(frozen=True)
class Standing:
    """How far the checking has come."""

    truths: dict[int, list[Record]]  # the hits of each checked sentence, by its place
    question: Question | None  # the next one, unless every sentence has been checked
    passed_over: int = 0  # sentences before a checked one, which only release 2.0.0 allowed
    begun: int = 0  # sentences of which anything has been said, for whatever measure


class Checks:
    """The answers are read from the project whenever they are needed, so they follow an undo."""

    def __init__(
        self,
        project: Project,
        sample: Sample,
        lottery: Lottery,
        hits: Hits,
        variables: Sequence[Variable],
        annotated: Mask,
    ) -> None:
        """`hits` are all that were found. `annotated` sentences have a checked analysis."""
        self.sample, self.lottery, self.hits = sample, lottery, hits
        self._project, self._annotated = project, annotated
        self._variables = {self.key(variable): variable for variable in variables}
        self._values = {key: variable.of(hits) for key, variable in self._variables.items()}
        self._lists = codes_of(hits).settings.discards
        self._name = f"{_OF_A_SAMPLE}{sample.seed}: {query_of(hits)}"
        self._rows = np.argsort(hits.sentences, kind="stable")
        self._firsts = np.searchsorted(hits.sentences[self._rows], range(len(annotated) + 1))
        self._places: dict[int, dict[str, int]] = {}

    def key(self, variable: Variable) -> str:
        """A study's own name for a variable may change, or come to mean another."""
        own = {definition.name: definition.expression for definition in self.hits.variables}
        return own.get(variable.name, variable.name)

    def options(self, variable: Variable) -> list[str]:
        """The values that a variable of categories is known to take, the commonest first."""
        values = self._values[self.key(variable)]
        own = values.values if values.is_ordered else commonest(values)
        return [value for value in own if value != NO_VALUE]

    def is_kept(self) -> bool:
        """Whether the project still has the sample, whose drawing may have been undone."""
        return any(own.seed == self.sample.seed for own in stored_samples(self._project))

    def standing(self) -> Standing:
        """The sample is the sentences before the first open question, so none can be skipped."""
        with self._project.database.lock:
            stored = {code.sentence: code.value for code in self._project.codes.of([self._name])}
            decided = decisions(self._project, self._lists)
        false = {words for (_, words), code in decided.items() if code.value == DISCARDED}
        truths, first, skipped, passed_over = {}, None, 0, 0
        reach = 0 if self.sample.weights else self.sample.size
        for number, place in enumerate(map(int, self.lottery.order)):
            if first is not None and number >= reach:
                break
            answers = self._answers(place, stored.get(int(self.hits.index.ids[place])))
            rows = {words: row for words, row in self._hits_of(place).items() if words not in false}
            if self._annotated[place]:
                truths[place], passed_over = [self._record(row) for row in rows.values()], skipped
            elif question := next(self._questions(place, rows, answers), None):
                first, skipped = first or question, skipped + 1
            else:
                found = [
                    self._record(row) | answers.confirmed[words] for words, row in rows.items()
                ]
                truths[place], passed_over = found + answers.missed, skipped
        return Standing(truths, first, passed_over, len(stored))

    def answer(self, question: Question, reply: str) -> None:
        """`reply` is `YES` or `NO`, or the value. It is one step of undo."""
        project, number = self._project, int(self.hits.index.ids[question.sentence])
        places = {row: words for words, row in self._hits_of(question.sentence).items()}
        with project.history.edit("Check the sample", Topic.CODES):
            if project.sentences.catalogue.place(number) is None:
                raise WorkbenchError("this sentence is no longer in the project")
            codes = project.codes.in_sentences([number])
            stored = next((code.value for code in codes if code.variable == self._name), None)
            answers = self._answers(question.sentence, stored)
            if question.variable is not None:
                if question.missed:
                    record = answers.missed[question.missed - 1]
                else:
                    record = answers.confirmed[places[question.rows[0]]]
                record[self.key(question.variable)] = _value(question.variable, reply)
            elif question.asking is Asking.MISSED:
                answers.complete = reply == NO
                answers.missed += [] if answers.complete else [{}]
            elif reply == YES:
                answers.confirmed[places[question.rows[0]]] = {}
            elif false := Place.read(places[question.rows[0]]):
                set_discarded(project, [false], self._lists)
            project.codes.put([Code(number, "", self._name, OWN, json.dumps(asdict(answers)))])

    def _questions(self, place: int, rows: dict[str, int], answers: _Answers) -> Iterator[Question]:
        """Those that are still open, in their order."""
        for words, row in rows.items():
            if words not in answers.confirmed:
                yield Question(Asking.HIT, place, [row])
            for key, suggested in self._record(row).items():
                variable = self._variables[key]
                # What the words of a true hit settle, such as their order, cannot be wrong.
                is_open = variable.reads or self.hits.labels or suggested == NO_VALUE
                if is_open and key not in answers.confirmed.get(words, ()):
                    yield Question(Asking.VALUE, place, [row], 0, variable, suggested)
        for number, record in enumerate(answers.missed, 1):
            for key, variable in self._variables.items():
                if key not in record:
                    yield Question(Asking.VALUE, place, [], number, variable)
        if not answers.complete:
            yield Question(Asking.MISSED, place, [*rows.values()], len(answers.missed))

    def _record(self, row: int) -> Record:
        return {key: values.values[values.codes[row]] for key, values in self._values.items()}

    def _hits_of(self, place: int) -> dict[str, int]:
        """The rows of a sentence's hits, by their places as text."""
        if place not in self._places:
            rows = self._rows[self._firsts[place] : self._firsts[place + 1]]
            words = map(str, hit_places(self.hits[rows]))
            self._places[place] = dict(zip(words, rows.tolist(), strict=True))
        return self._places[place]

    def _answers(self, place: int, stored: str | None) -> _Answers:
        about = [fingerprint(words_of(self.hits.index, place)), *self._hits_of(place)]
        with self._project.database.decoding():
            answers = _Answers(**json.loads(stored)) if stored else None
        return answers if answers and answers.about == about else _Answers(about)


def rename_in_answers(project: Project, old: str, new: str, values: Mapping[str, str]) -> None:
    """A coded column has a new name, or its `values` new spellings. For use inside an edit."""
    for code in project.codes.of(project.codes.variables(_OF_A_SAMPLE)):
        with project.database.decoding():
            answers = _Answers(**json.loads(code.value))
        for record in *answers.confirmed.values(), *answers.missed:
            if (value := record.pop(old, None)) is not None:
                record[new] = values.get(value, value)
        project.codes.put([code._replace(value=json.dumps(asdict(answers)))])


def _value(variable: Variable, typed: str) -> str:
    if variable.kind is not Kind.NUMBER or not typed.strip():
        return typed.strip()
    if (number := read_number(typed)) is None:
        raise WorkbenchError(f"“{typed.strip()}” is not a number")
    return written(number)
