"""All that has been learned about arcs, and how it is stored."""

import functools
import json
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from workbench.core.paths import RESOURCES
from workbench.core.steps import Steps, finish
from workbench.models.linear.layer import AT_ONCE, Layer
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.word_table import Questions, TableTemplates, WordTable
from workbench.models.model import Arrays
from workbench.models.pipeline.spans import attachment
from workbench.models.pipeline.spans.columns import SCHEMA
from workbench.models.pipeline.spans.net import blank_attachment
from workbench.models.pipeline.tree.candidates import SLOTS
from workbench.models.pipeline.tree.constraints import Constraints
from workbench.models.pipeline.tree.mirror import Mirror
from workbench.models.pipeline.tree.passes import (
    GOVERNOR_PASSES,
    RELATION_PASSES,
    SHORTLIST,
    Trees,
    find_trees,
)
from workbench.models.pipeline.tree.root_relations import UNNAMED_RELATION, RootRelations

STORED_NAMES = "tree_names"
"""The array whose presence says that a model file has such a net."""
BACKWARDS = "backwards"
"""The layer of the attachment that reads from the sentence's end."""

ArcLayer: TypeAlias = Layer[TableTemplates]


@functools.cache
def _templates() -> dict[str, list[str]]:
    own = tomllib.loads((RESOURCES / "tree-inputs.toml").read_text("utf-8"))
    return {BACKWARDS: blank_attachment()["move"].templates.texts, **own}


@dataclass(frozen=True, eq=False)
class TreeNet:
    relations: tuple[str, ...]  # A relation keeps its number when others are added.
    roots: RootRelations
    layers: Mapping[str, ArcLayer]  # by the name of the pass

    @classmethod
    def blank(
        cls,
        relations: Sequence[str],
        roots: RootRelations,
        templates: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        relations = tuple(dict.fromkeys([*relations, *roots.allowed, UNNAMED_RELATION]))
        if not roots.fitting(relations, np.array([False, True])).any(axis=1).all():
            raise ValueError("some arc could have no relation")
        templates = templates or _templates()
        moves = TableTemplates(templates[BACKWARDS], SCHEMA, attachment.SLOTS)
        layers = {BACKWARDS: Layer.blank(moves, attachment.MOVES)}
        for name in (*GOVERNOR_PASSES, *RELATION_PASSES):
            slots = SLOTS[:2] if name == SHORTLIST else SLOTS
            own = TableTemplates(templates[name], SCHEMA, slots)
            layers[name] = Layer.blank(own, relations if name in RELATION_PASSES else ("yes",))
        return cls(relations, roots, layers)

    def including(self, relations: Sequence[str], roots: RootRelations | None) -> Self:
        """This net, with an output for each of these relations too."""
        relations = tuple(dict.fromkeys([*self.relations, *relations]))
        added = (0, 0), (0, len(relations) - len(self.relations))
        wider = {
            name: replace(layer, outputs=relations, weights=np.pad(layer.weights, added))
            for name, layer in self.layers.items()
            if name in RELATION_PASSES
        }
        roots = self.roots.including(roots) if roots else self.roots
        return replace(self, relations=relations, roots=roots, layers={**self.layers, **wider})

    def trees(
        self,
        table: WordTable,
        constraints: Constraints,
        watch: Callable[[str, Questions], object] | None = None,
    ) -> Trees:
        """The table's trees. `watch` is shown each pass's questions before the table changes."""

        def score(name: str, questions: Questions) -> Steps[ByAnswer]:
            yield from ()
            if watch:
                watch(name, questions)
            return scores_of(self.layers[name], table, questions)

        mirror, marked = Mirror(table), constraints.marked
        marked = None if marked is None else mirror.reflected(marked)
        attachment.attach(self._moves, mirror.table, np.arange(len(table.firsts)), marked)
        mirror.hand_back()
        return finish(find_trees(table, self.relations, self.roots, score, constraints))

    @functools.cached_property
    def _moves(self) -> attachment.MoveWeights:
        return attachment.MoveWeights.of(self.layers[BACKWARDS], attachment.WIDTH)

    def to_arrays(self) -> Arrays:
        templates = {name: layer.templates.texts for name, layer in self.layers.items()}
        names = {"relations": self.relations, "roots": self.roots, "templates": templates}
        arrays = {STORED_NAMES: np.frombuffer(json.dumps(names).encode(), np.uint8)}
        for name, layer in self.layers.items():
            arrays |= layer.to_arrays(f"tree_{name}")
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Raises `ValueError` or `KeyError` for arrays that do not fit, before any kernel runs."""
        names = json.loads(arrays[STORED_NAMES].tobytes())
        roots = RootRelations(*(tuple(map(str, own)) for own in names.get("roots", ())))
        blank = cls.blank(list(map(str, names["relations"])), roots, names["templates"])
        layers = {name: own.loaded(f"tree_{name}", arrays) for name, own in blank.layers.items()}
        return replace(blank, layers=layers)


def scores_of(layer: ArcLayer, table: WordTable, questions: Questions) -> ByAnswer:
    scores = np.empty_like(questions.priors)
    for low in range(0, len(scores), AT_ONCE):
        some = slice(low, low + AT_ONCE)
        part = questions._replace(slots=np.ascontiguousarray(questions.slots[:, some]))
        inputs = layer.inputs(layer.templates.read(table, part))
        scores[some] = layer.scores(inputs, questions.priors[some])
    return scores
