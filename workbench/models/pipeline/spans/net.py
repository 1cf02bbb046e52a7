"""All that has been learned about spans."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.core.paths import RESOURCES
from workbench.corpus.tagset import Tagset
from workbench.models.parse import Parse
from workbench.models.pipeline.spans import attachment
from workbench.models.pipeline.spans.columns import RELATIONS
from workbench.models.pipeline.spans.decisions import (
    CLAUSE_DECISIONS,
    OWN_DECISIONS,
    Decision,
    SpanScores,
    each_word,
)
from workbench.models.pipeline.spans.layer import Layer, add_weights
from workbench.models.pipeline.spans.placing import USUAL_BAR
from workbench.models.pipeline.spans.table import Encoder, Table

Layers: TypeAlias = Mapping[str, Layer]
"""By the name of the decision."""


@functools.cache
def _templates() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((RESOURCES / "clause-inputs.toml").read_text("utf-8"))


def blank_attachment(templates: Mapping[str, Sequence[str]] | None = None) -> Layers:
    templates = templates or _templates()["attachment"]
    return {
        "move": Layer.blank(attachment.SLOTS, templates["move"], attachment.MOVES),
        "relation": Layer.blank(("head",), templates["relation"], RELATIONS),
    }


def blank_layers(own: bool, templates: Mapping[str, Sequence[str]] | None = None) -> Layers:
    """For one of a user's `own` labels, or else for clauses."""
    templates = templates or _templates()["own" if own else "clauses"]
    decisions = OWN_DECISIONS if own else CLAUSE_DECISIONS
    return {d.name: Layer.blank(d.slots, templates[d.name], d.answers) for d in decisions}


class OwnLabel(NamedTuple):
    layers: Layers
    headed: bool  # whether the user's spans had heads
    bar: float  # the chance that a head needs for its span to be marked


@dataclass(frozen=True, eq=False)
class ClauseNet:
    encoder: Encoder
    attachment: Layers = field(default_factory=dict)  # none, unless it was trained on trees
    clauses: Layers = field(default_factory=dict)
    own: Mapping[str, OwnLabel] = field(default_factory=dict)
    bars: tuple[float, float] = (
        USUAL_BAR,
        USUAL_BAR,
    )  # as an own label has, for subject and object
    clause_labels: tuple[str, ...] = ()  # those that were trained on

    @classmethod
    def blank(cls, tagset: Tagset) -> "ClauseNet":
        return cls(Encoder.of(tagset), clauses=blank_layers(own=False))

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.clause_labels, *self.own)

    def attach(self, table: Table) -> None:
        if self.attachment:
            attachment.attach_by(self.attachment["move"], table, np.arange(len(table.firsts)))
            relations = self.attachment["relation"].scores(
                table.cells, each_word(table, len(RELATIONS))
            )
            table["relation"][table.rows] = relations.argmax(axis=1) + 1

    def scores(self, proposals: Sequence[Parse]) -> SpanScores:
        """The decisions of clauses, for the sentences of these parses by the lattice."""
        self.attach(table := self.encoder.table(proposals))
        return self.analyse(SpanScores.of(table))

    def analyse(self, analysis: SpanScores, label: str | None = None) -> SpanScores:
        """Make the decisions of clauses or, after those, of one of the user's labels."""
        layers = self.clauses if label is None else self.own[label].layers
        decisions: Sequence[Decision] = CLAUSE_DECISIONS if label is None else OWN_DECISIONS
        for decision in decisions:
            layer, questions = layers[decision.name], decision.ask(analysis)
            values = layer.facts.read(analysis.table.cells, questions.slots)
            inputs = analysis.inputs[decision.name] = layer.inputs(values)
            analysis.record(
                decision, questions, add_weights(layer.weights, inputs, questions.priors)
            )
        return analysis
