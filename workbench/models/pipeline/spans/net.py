"""All that has been learned about spans, and how it is stored."""

import functools
import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.core.paths import RESOURCES
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import Tagset
from workbench.models.linear.layer import Layer
from workbench.models.linear.word_table import Indices, TableTemplates, WordTable
from workbench.models.model import Arrays
from workbench.models.parse import Parse
from workbench.models.pipeline.spans.attachment import MOVES, SLOTS, WIDTH, MoveWeights, attach
from workbench.models.pipeline.spans.columns import RELATIONS, SCHEMA
from workbench.models.pipeline.spans.decisions import (
    CLAUSE_DECISIONS,
    OWN_DECISIONS,
    Decision,
    SpanScores,
    each_word,
)
from workbench.models.pipeline.spans.placing import USUAL_THRESHOLD
from workbench.models.pipeline.spans.table import Encoder, TagFeatures

STORED_NAMES = "clauses_names"
"""The array whose presence says that a model file has such a net."""

SpanLayer: TypeAlias = Layer[TableTemplates]
Layers: TypeAlias = Mapping[str, SpanLayer]
"""By the name of the decision."""


@functools.cache
def _templates() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((RESOURCES / "clause-inputs.toml").read_text("utf-8"))


def _blank(slots: Sequence[str], templates: Sequence[str], outputs: Sequence[str]) -> SpanLayer:
    return Layer.blank(TableTemplates(templates, SCHEMA, slots), outputs, keeps_squares=False)


def blank_attachment(templates: Mapping[str, Sequence[str]] | None = None) -> Layers:
    templates = templates or _templates()["attachment"]
    return {
        "move": _blank(SLOTS, templates["move"], MOVES),
        "relation": _blank(("head",), templates["relation"], RELATIONS),
    }


def blank_layers(own: bool, templates: Mapping[str, Sequence[str]] | None = None) -> Layers:
    """For one of a user's `own` labels, or else for clauses."""
    templates = templates or _templates()["own" if own else "clauses"]
    decisions = OWN_DECISIONS if own else CLAUSE_DECISIONS
    return {d.name: _blank(d.slots, templates[d.name], d.answers) for d in decisions}


class OwnLabel(NamedTuple):
    layers: Layers
    headed: bool  # whether the user's spans had heads
    threshold: float  # the probability that a head needs for its span to be marked


@dataclass(frozen=True, eq=False)
class ClauseNet:
    encoder: Encoder
    attachment: Layers = field(default_factory=dict)  # none, unless it was trained on trees
    clauses: Layers = field(default_factory=dict)
    own: Mapping[str, OwnLabel] = field(default_factory=dict)
    thresholds: tuple[float, ...] = (USUAL_THRESHOLD,) * 2  # for subjects and for objects
    clause_labels: tuple[str, ...] = ()  # those that were trained on
    width: int = WIDTH  # of the attachment's beam

    @classmethod
    def blank(cls, tagset: Tagset) -> "ClauseNet":
        return cls(Encoder.of(tagset), clauses=blank_layers(own=False))

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.clause_labels, *self.own)

    def attach(self, table: WordTable, marked: Indices | None = None) -> None:
        if self.attachment:
            attach(self._moves, table, np.arange(len(table.firsts)), marked)
            layer, questions = self.attachment["relation"], each_word(table, len(RELATIONS))
            relations = layer.scores(layer.inputs(layer.templates.read(table, questions)))
            table["relation"][table.rows] = relations.argmax(axis=1) + 1

    @functools.cached_property
    def _moves(self) -> MoveWeights:
        return MoveWeights.of(self.attachment["move"], self.width)

    def scores(self, proposals: Sequence[Parse], main_only: bool = False) -> SpanScores:
        """The decisions of clauses, for the sentences of these parses by the lattice."""
        self.attach(table := self.encoder.table(proposals))
        return self.analyse(SpanScores.of(table, main_only))

    def analyse(self, decided: SpanScores, label: str | None = None) -> SpanScores:
        """Make the decisions of clauses or, after those, of one of the user's labels."""
        layers = self.clauses if label is None else self.own[label].layers
        decisions: Sequence[Decision] = CLAUSE_DECISIONS if label is None else OWN_DECISIONS
        for decision in decisions:
            layer, questions = layers[decision.name], decision.ask(decided)
            values = layer.templates.read(decided.table, questions)
            inputs = layer.inputs(values)
            if decided.inputs is not None:
                decided.inputs[decision.name] = inputs
            decided.record(decision, questions, layer.scores(inputs, questions.priors))
        return decided

    def to_arrays(self) -> Arrays:
        groups = [self.attachment, self.clauses, *(own.layers for own in self.own.values())]
        names = {
            "terms": self.encoder.terms,
            "tags": self.encoder.tags,
            "aliases": self.encoder.aliases,
            "clause_labels": self.clause_labels,
            "thresholds": self.thresholds,
            "width": self.width,
            "own": [(label, own.headed, own.threshold) for label, own in self.own.items()],
            "templates": [{n: layer.templates.texts for n, layer in g.items()} for g in groups],
        }
        arrays = {STORED_NAMES: np.frombuffer(json.dumps(names).encode(), np.uint8)}
        for number, group in enumerate(groups):
            for name, layer in group.items():
                arrays |= layer.to_arrays(f"clauses_{number}_{name}")
        return arrays

    @classmethod
    def from_arrays(cls, tagset: Tagset, arrays: Arrays) -> "ClauseNet":
        """Raises `ValueError` or `KeyError` for arrays that do not fit, before any kernel runs."""
        names = json.loads(arrays[STORED_NAMES].tobytes())
        tags = [TagFeatures(*features) for features in names["tags"]]
        encoder = Encoder(list(map(str, names["terms"])), tags, dict(names["aliases"]))
        encoder.check(tagset)
        of_attachment, of_clauses, *of_own = names["templates"]
        blanks = [blank_attachment(of_attachment) if of_attachment else {}]
        blanks += [blank_layers(False, of_clauses), *(blank_layers(True, own) for own in of_own)]
        attaching, clauses, *own_layers = (
            {name: layer.loaded(f"clauses_{n}_{name}", arrays) for name, layer in group.items()}
            for n, group in enumerate(blanks)
        )
        own = {
            str(label): OwnLabel(layers, bool(headed), float(threshold))
            for (label, headed, threshold), layers in zip(names["own"], own_layers, strict=True)
        }
        for_subjects, for_objects = map(float, names["thresholds"])
        labels = tuple(label for label in CLAUSE_LABELS if label in names["clause_labels"])
        # Moves that were learned one at a time, as in format 2, are no good in a beam.
        width = int(names.get("width", 1)) if attaching else WIDTH
        if not 1 <= width <= WIDTH:
            raise ValueError("the beam is too wide")
        return cls(encoder, attaching, clauses, own, (for_subjects, for_objects), labels, width)
