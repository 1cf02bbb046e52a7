"""All that has been learned about UPOS, features and lemmas, and how it is stored."""

import functools
import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.core.paths import RESOURCES
from workbench.core.steps import Steps
from workbench.models.linear.fitting import BASELINE
from workbench.models.linear.layer import Layer
from workbench.models.linear.names import WeightOutput
from workbench.models.linear.templates import MAX_TERMS, NameLists
from workbench.models.linear.word_table import TableTemplates
from workbench.models.model import Arrays, Weights
from workbench.models.pipeline.morphology.columns import BUNDLE_SLOTS, LEMMA_SLOTS, SCHEMA, UPOS
from workbench.models.pipeline.morphology.features import choose_features
from workbench.models.pipeline.morphology.lemmas import choose_lemmas
from workbench.models.pipeline.morphology.readings import Reading, Readings
from workbench.models.pipeline.morphology.upos import choose_upos
from workbench.models.pipeline.morphology.vocabulary import UNSEEN, MorphologyVocabulary
from workbench.models.pipeline.morphology.words import (
    BUNDLE_DECISION,
    LEMMA_DECISION,
    UPOS_DECISION,
    VALUE_DECISION,
    Decide,
    TaggedWords,
)

STORED_NAMES = "morphology_names"
"""The array whose presence says that a model file has such a net."""

_SLOTS = {
    UPOS_DECISION: ("token",),
    VALUE_DECISION: ("token",),
    BUNDLE_DECISION: ("token", *BUNDLE_SLOTS),
    LEMMA_DECISION: ("token", *LEMMA_SLOTS),
}


class WordColumns(NamedTuple):
    upos: list[str]
    feats: list[str] | None  # A net that has learned no features does not say that there are none.
    lemmas: list[str]


def column_of(decision: str) -> str:
    """The one of `WordColumns` that the decision is about."""
    return {UPOS_DECISION: "upos", LEMMA_DECISION: "lemmas"}.get(decision, "feats")


def _parsed(texts: Mapping[str, Sequence[str]]) -> dict[str, TableTemplates]:
    return {kind: TableTemplates(texts[kind], SCHEMA, slots) for kind, slots in _SLOTS.items()}


@functools.cache
def _default_templates() -> dict[str, TableTemplates]:
    return _parsed(tomllib.loads((RESOURCES / "morphology-inputs.toml").read_text("utf-8")))


@dataclass(frozen=True, eq=False)
class MorphologyNet:
    readings: Readings
    vocabulary: MorphologyVocabulary = field(default_factory=MorphologyVocabulary)
    templates: Mapping[str, TableTemplates] = field(default_factory=_default_templates)
    layers: Mapping[str, Layer[TableTemplates]] = field(default_factory=dict)  # those with weights

    def analyse(self, words: TaggedWords, decide: Decide) -> Steps[WordColumns]:
        """Make the decisions in turn, each reading the answers of those before it."""
        upos, feats = (yield from choose_upos(words, decide)), None
        if self.inventory:
            feats = yield from choose_features(words, upos, decide)
        lemmas = yield from choose_lemmas(words, upos, feats or [""] * len(upos), decide)
        return WordColumns(upos, feats, lemmas)

    def blank_layer(self, decision: str) -> Layer[TableTemplates]:
        kind, _, feature = decision.partition(" ")
        outputs: Sequence[str] = UPOS if kind == UPOS_DECISION else (kind,)
        if kind == VALUE_DECISION:
            numbers = self.vocabulary.features[feature][1:]
            outputs = (BASELINE, *(self.vocabulary.values[number] for number in numbers))
        return Layer.blank(self.templates[kind], outputs)

    def weights(self, column: str, lists: NameLists) -> Weights:
        """One column's weights by name. `lists` names the values that the templates read."""
        groups, values = [], [np.empty(0, np.float32)]
        for decision, layer in self.layers.items():
            if column_of(decision) != column:
                continue
            titles = {UPOS_DECISION: "UPOS {}", BUNDLE_DECISION: "all features"}.get(decision, "{}")
            outputs = [WeightOutput(decision, name, titles.format(name)) for name in layer.outputs]
            rows, columns = np.nonzero(layer.weights)
            own = [outputs[column] for column in columns.tolist()]
            groups.append(layer.names(rows, own, lists))
            values.append(layer.weights[rows, columns])
        return Weights.of(groups, np.concatenate(values, dtype=np.float64))

    @functools.cached_property
    def inventory(self) -> dict[str, list[int]]:
        """The numbers of the bundles that each UPOS has had, the commonest first."""
        counts = defaultdict[str, Counter[int]](Counter)
        for reading, count in self.readings.counts.items():
            if (bundle := self.vocabulary.bundle_number(reading.feats)) != UNSEEN:
                counts[reading.upos][bundle] += count
        return {upos: [bundle for bundle, _ in own.most_common()] for upos, own in counts.items()}

    def to_arrays(self) -> Arrays:
        names = {
            "vocabulary": asdict(self.vocabulary),
            "readings": [(*reading, count) for reading, count in self.readings.counts.items()],
            "templates": {kind: templates.texts for kind, templates in self.templates.items()},
            "decisions": list(self.layers),
        }
        arrays = {STORED_NAMES: np.frombuffer(json.dumps(names).encode(), np.uint8)}
        for number, layer in enumerate(self.layers.values()):
            arrays |= layer.to_arrays(f"morphology_{number}")
        return arrays

    @classmethod
    def from_arrays(cls, language: str, arrays: Arrays) -> "MorphologyNet":
        """Raises `ValueError` or `KeyError` for arrays that do not fit, before any kernel runs."""
        names = json.loads(arrays[STORED_NAMES].tobytes())
        lists = {name: list(map(str, own)) for name, own in names["vocabulary"].items()}
        counts = {Reading(*entry[:-1]): int(entry[-1]) for entry in names["readings"]}
        if not (
            all(2 <= len(own) <= MAX_TERMS for own in lists.values())
            and all(isinstance(reading.word, str) and reading.upos in UPOS for reading in counts)
            and {type(cell) for reading in counts for cell in reading} <= {str, type(None)}
        ):
            raise ValueError("the readings of the words do not fit")
        vocabulary, templates = MorphologyVocabulary(**lists), _parsed(names["templates"])
        blank = cls(Readings(counts, language), vocabulary, templates)
        layers = {
            decision: blank.blank_layer(decision).loaded(f"morphology_{number}", arrays)
            for number, decision in enumerate(names["decisions"])
        }
        return cls(blank.readings, vocabulary, templates, layers)
