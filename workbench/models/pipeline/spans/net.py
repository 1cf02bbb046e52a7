"""All that has been learned about the spans of clauses, and how it is stored."""

import functools
import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from workbench.core.paths import RESOURCES
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import Tagset
from workbench.models.linear.layer import Layer
from workbench.models.linear.word_table import Indices, TableTemplates, WordTable
from workbench.models.model import Arrays
from workbench.models.parse_columns import ParseColumns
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


def decide(layers: Layers, decisions: Sequence[Decision], decided: SpanScores) -> SpanScores:
    for decision in decisions:
        layer, questions = layers[decision.name], decision.ask(decided)
        inputs = layer.inputs(layer.templates.read(decided.table, questions))
        if decided.inputs is not None:
            decided.inputs[decision.name] = inputs
        decided.record(decision, questions, layer.scores(inputs, questions.priors))
    return decided


@dataclass(frozen=True, eq=False)
class ClauseNet:
    encoder: Encoder
    attachment: Layers = field(default_factory=dict)  # none, unless it was trained on trees
    clauses: Layers = field(default_factory=dict)
    thresholds: tuple[float, ...] = (USUAL_THRESHOLD,) * 2  # for subjects and for objects
    clause_labels: tuple[str, ...] = ()  # those that were trained on
    width: int = WIDTH  # of the attachment's beam

    @classmethod
    def blank(cls, tagset: Tagset) -> "ClauseNet":
        return cls(Encoder.of(tagset), clauses=blank_layers(own=False))

    def attach(self, table: WordTable, marked: Indices | None = None) -> None:
        if self.attachment:
            attach(self._moves, table, np.arange(len(table.firsts)), marked)
            layer, questions = self.attachment["relation"], each_word(table, len(RELATIONS))
            relations = layer.scores(layer.inputs(layer.templates.read(table, questions)))
            table["relation"][table.rows] = relations.argmax(axis=1) + 1

    @functools.cached_property
    def _moves(self) -> MoveWeights:
        return MoveWeights.of(self.attachment["move"], self.width)

    def scores(self, proposals: ParseColumns, main_only: bool = False) -> SpanScores:
        """The decisions of clauses, for the sentences of these parses by the lattice."""
        self.attach(table := self.encoder.table(proposals))
        return self.analyse(SpanScores.of(table, main_only))

    def analyse(self, decided: SpanScores) -> SpanScores:
        return decide(self.clauses, CLAUSE_DECISIONS, decided)

    def to_arrays(self) -> Arrays:
        groups = [self.attachment, self.clauses]
        names = {
            "terms": self.encoder.terms,
            "tags": self.encoder.tags,
            "aliases": self.encoder.aliases,
            "clause_labels": self.clause_labels,
            "thresholds": self.thresholds,
            "width": self.width,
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
        of_attachment, of_clauses = names["templates"]
        blanks = [blank_attachment(of_attachment) if of_attachment else {}]
        blanks.append(blank_layers(False, of_clauses))
        attaching, clauses = (
            {name: layer.loaded(f"clauses_{n}_{name}", arrays) for name, layer in group.items()}
            for n, group in enumerate(blanks)
        )
        for_subjects, for_objects = map(float, names["thresholds"])
        labels = tuple(label for label in CLAUSE_LABELS if label in names["clause_labels"])
        # Moves that were learned one at a time, as in format 2, are no good in a beam.
        width = int(names.get("width", 1)) if attaching else WIDTH
        if not 1 <= width <= WIDTH:
            raise ValueError("the beam is too wide")
        return cls(encoder, attaching, clauses, (for_subjects, for_objects), labels, width)
