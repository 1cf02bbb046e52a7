"""The stage that gives each word its UPOS, features and lemma, reading the tags and the tree."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps, finish
from workbench.languages.lemmas import LemmaDictionary, lemma_dictionary
from workbench.models.linear.names import WeightName
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.templates import NameLists
from workbench.models.linear.word_table import Questions, WordTable
from workbench.models.model import Arrays, Level, Weights
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.main_subject import LaterStage
from workbench.models.pipeline.model import (
    ParseBatch,
    Pipeline,
    StageTraining,
    WordAnalyser,
)
from workbench.models.pipeline.morphology.columns import widened
from workbench.models.pipeline.morphology.net import (
    STORED_NAMES,
    MorphologyNet,
    WordColumns,
    column_of,
)
from workbench.models.pipeline.morphology.readings import Readings
from workbench.models.pipeline.morphology.words import Decide, Memo, TaggedWords


@dataclass(frozen=True, eq=False)
class MorphologyStage(LaterStage, WordAnalyser):
    gives = Level.TREES

    net: MorphologyNet

    @classmethod
    def trained(
        cls, earlier: Pipeline, start: Self | None, training: StageTraining
    ) -> Steps[Self | None]:
        from workbench.models.pipeline.morphology.training import train_morphology

        if not earlier.settings.trees or training.table is None:
            return start
        blank = MorphologyNet(Readings({}, earlier.lexicon.language.code))
        stage = replace(start or cls(earlier, blank), earlier=earlier)
        net = yield from train_morphology(
            stage.net,
            training.sentences,
            training.held_out(),
            training.table,
            earlier.tagset,
            stage._dictionary,
            earlier.settings.seed,
        )
        return replace(stage, net=net)

    @classmethod
    def from_arrays(cls, earlier: Pipeline, arrays: Arrays) -> Self | None:
        if STORED_NAMES not in arrays:
            return None
        return cls(earlier, MorphologyNet.from_arrays(earlier.lexicon.language.code, arrays))

    def to_arrays(self) -> Arrays:
        return self.net.to_arrays()

    def run(self, batch: ParseBatch) -> None:
        words = self._words(batch)
        self._fill(batch.parses, words, functools.partial(self._decide, words.table))

    @property
    def columns(self) -> tuple[str, ...]:
        learned = set(map(column_of, self.net.layers))
        return tuple(column for column in WordColumns._fields if column in learned)

    def weights(self, column: str) -> Weights:
        return self.net.weights(column, self._name_lists)

    def reading(
        self, sentences: Sequence[Sequence[str]], weight: WeightName
    ) -> list[tuple[Parse, list[int]]]:
        batch = self.earlier.batch(sentences, None, self.gives)
        words, layer = self._words(batch), self.net.layers[weight.output.decision]
        answer, readers = list(layer.outputs).index(weight.output.answer), set[int]()

        def decide(
            decision: str, questions: Questions, asked: NDArray[np.intp], lemmas: Sequence[str]
        ) -> Steps[ByAnswer]:
            if decision == weight.output.decision and len(asked):
                values = layer.templates.read(words.table, questions)
                options = layer.options_with(values, weight, self._name_lists)
                options = options[np.isfinite(questions.priors[options, answer])]
                readers.update(np.repeat(asked, np.diff(questions.bounds))[options].tolist())
            return self._decide(words.table, decision, questions, asked, lemmas)

        self._fill(batch.parses, words, decide)
        bounds = itertools.pairwise(batch.parses.bounds.tolist())
        return [
            (parse, [word - first for word in range(first, end) if word in readers])
            for parse, (first, end) in zip(batch.parses, bounds, strict=True)
        ]

    def _words(self, batch: ParseBatch) -> TaggedWords:
        table = batch.table
        return TaggedWords(
            widened(table),
            table.rows,
            batch.parses.all_words(),
            batch.parses["fine_tags"].tolist(),
            [0] * len(table.rows),
            [self.net.readings],
            self.net.vocabulary,
            self.net.inventory,
            self.earlier.tagset,
            self._dictionary,
            self._memo,
        )

    def _fill(self, parses: ParseColumns, words: TaggedWords, decide: Decide) -> None:
        """Give these parses their three columns."""
        for name, cells in finish(self.net.analyse(words, decide))._asdict().items():
            if cells:
                parses[name] = cells
            else:
                parses.columns.pop(name, None)

    def _decide(
        self,
        table: WordTable,
        decision: str,
        questions: Questions,
        asked: NDArray[np.intp],
        lemmas: Sequence[str],
    ) -> Steps[ByAnswer]:
        yield from ()
        if not len(asked) or (layer := self.net.layers.get(decision)) is None:
            return questions.priors
        return layer.scores(layer.inputs(layer.templates.read(table, questions)), questions.priors)

    @functools.cached_property
    def _memo(self) -> Memo:
        return {}

    @property
    def _name_lists(self) -> NameLists:
        return {**self._first.name_lists(self.earlier.relations), **self.net.vocabulary.name_lists}

    @property
    def _dictionary(self) -> LemmaDictionary:
        return lemma_dictionary(self.earlier.lexicon.language.code)
