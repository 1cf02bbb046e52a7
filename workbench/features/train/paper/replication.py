"""A corpus divided four ways, as the paper divides its own, with the strings of each part."""

import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.splits import Fold, Split
from workbench.evaluation.scores import Answer
from workbench.features.train.cases import Cases
from workbench.grammar.strings import Strings
from workbench.models.one_label import as_subjects
from workbench.models.paper.training_set import TrainingSet
from workbench.models.paper.tuples import Examples, TupleSpace
from workbench.models.settings import Settings, Stage, Tuples
from workbench.services.runs.experiment import RunData
from workbench.services.runs.plan import VARIANTS

PAPER_SENTENCES = 351
TEST_SHARES = (9, 17, 19, 21)
"""In percent. They give the paper's ratios of test to training data: 0.10, 0.20, 0.23 and 0.26."""


@dataclass(frozen=True, eq=False)
class StringSet:
    """A training or test set: each sentence's correct string, and a sample of its wrong ones."""

    name: str
    training_set: TrainingSet
    strings: Strings

    @classmethod
    def of(
        cls, name: str, sentences: Sequence[Sentence], data: RunData, settings: Settings
    ) -> "StringSet":
        lexicon, rules = data.lexicon, data.rules
        training_set = TrainingSet.of_subjects(sentences, lexicon, rules, settings.given_tags)
        return cls(name, training_set, training_set.sample(settings.seed))

    @property
    def space(self) -> TupleSpace:
        return TupleSpace(self.strings.symbols)

    def encoded(self, tuples: Tuples) -> Examples:
        return self.training_set.examples(replace(self.space, tuples=tuples), self.strings)

    @functools.cached_property
    def examples(self) -> Examples:
        return self.encoded(Tuples.BOTH)

    @functools.cached_property
    def frequencies(self) -> NDArray[np.int64]:
        """For each tuple: the correct strings that hold it, then the wrong ones."""
        return self.examples.frequencies(self.space.size)

    def numbers(self, tuples: Tuples) -> NDArray[np.int64]:
        pairs, size = self.space.pairs, self.space.size
        first = pairs if tuples is Tuples.TRIPLES else 0
        return np.arange(first, pairs if tuples is Tuples.PAIRS else size)

    def cases(self) -> Cases:
        return Cases.of(f"The sentences of {self.name}", self.training_set.sentences)

    def strings_with(
        self, title: str, numbers: Sequence[int], correct: bool | None = None
    ) -> Cases:
        """One string of each sentence that has any of these tuples: a `correct` or a wrong one."""

        def find() -> list[Answer]:
            vectors, classes = self.examples.vectors, self.examples.correct
            places = np.flatnonzero(np.isin(vectors.numbers, numbers))
            rows = np.searchsorted(vectors.offsets, places, side="right") - 1
            rows = rows if correct is None else rows[classes[rows] == correct]
            _, firsts = np.unique(self.strings.sentences[rows], return_index=True)
            return [self._answer(row) for row in rows[firsts]]

        return Cases(title, find, self.space.tuple_of(numbers[0]) if len(numbers) == 1 else ())

    def tuple_name(self, number: int) -> str:
        return " ".join(self.space.tuple_of(number))

    def _answer(self, row: int) -> Answer:
        sentence = self.training_set.sentences[self.strings.sentences[row]]
        if self.examples.correct[row]:
            return Answer(sentence)
        tags, [(first, end)] = self.strings.tags(row), self.strings.take(np.array([row])).spans()
        unread = (None,) * (len(sentence.words) - len(tags))
        return Answer(sentence, Annotation(Kind.DECLARATIVE, tags + unread, (int(first), int(end))))


@dataclass(frozen=True, eq=False)
class Division:
    fold: Fold
    data: RunData  # whose lexicon has not seen the test sentences
    train: StringSet
    test: StringSet

    @property
    def ratio(self) -> float:
        return len(self.test.strings) / len(self.train.strings)


@dataclass(frozen=True, eq=False)
class Replication:
    data: RunData
    whole: StringSet
    divisions: Sequence[Division]
    settings: Settings  # what every net has in common

    def settings_for(self, net: str, tuples: Tuples) -> Settings:
        return replace(self.settings, tuples=tuples, stage=Stage.SUBJECT, **VARIANTS[net])


def prepare_replication(
    data: RunData, settings: Settings, most: int | None = None
) -> Steps[Replication]:
    """The corpus's declaratives, or a sample of `most` of them, in the paper's four splits.

    The paper's analyses are of a net's own strings, in which any one label is the subject.
    """
    corpus = [s for s in as_subjects(data.corpus, settings.label) if s.declarative]
    if most is not None and most < len(corpus):
        corpus = random.Random(0).sample(corpus, most)
    data, divisions = replace(data, corpus=corpus, rules=data.rules.for_label(settings.label)), []
    for number, share in enumerate(TEST_SHARES, 1):
        progress = Progress("Generating strings", number - 1, len(TEST_SHARES))
        yield progress
        [fold] = Split(share=share, seed=number).divide(corpus)
        own = data.for_fold(fold)
        yield progress
        train = StringSet.of(f"Tr {number}", fold.train, own, settings)
        yield progress
        test = StringSet.of(f"Ts {number}", fold.test, own, settings)
        divisions.append(Division(fold, own, train, test))
    data = data.for_fold(Fold(corpus, []))
    return Replication(data, StringSet.of("Tr-all", corpus, data, settings), divisions, settings)
