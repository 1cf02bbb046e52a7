"""Which relations the root of a tree may have. Other schemes than UD's have “ROOT” or “Pred”."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.analysis import ROOT, ROOT_RELATION
from workbench.corpus.sentence import Sentence

UNNAMED_RELATION = "dep"
"""What Universal Dependencies calls an arc of which no more is known."""


class RootRelations(NamedTuple):
    allowed: tuple[str, ...] = (ROOT_RELATION,)
    shared: tuple[str, ...] = ()  # those of them that other words may have too

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "RootRelations | None":
        """`None` if no root has a relation. Where most have UD's, any other is taken for a slip."""
        arcs = [arc for s in sentences if s.annotation for arc in s.annotation.arcs]
        counts = Counter(arc.relation for arc in arcs if arc.governor == ROOT)
        if not counts:
            return None
        if 2 * counts[ROOT_RELATION] > counts.total():
            return cls()
        below = {UNNAMED_RELATION, *(arc.relation for arc in arcs if arc.governor != ROOT)}
        below.discard(ROOT_RELATION)
        return cls(tuple(counts), tuple(relation for relation in counts if relation in below))

    def including(self, other: "RootRelations") -> "RootRelations":
        allowed, shared = (
            tuple(dict.fromkeys(own + theirs)) for own, theirs in zip(self, other, strict=True)
        )
        return RootRelations(allowed, shared)

    def fitting(self, relations: Sequence[str], is_root: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """By arc and relation: whether the arc, which may be that of the root, can have it."""
        reserved = {ROOT_RELATION, *self.allowed}.difference(self.shared)
        of_root = np.array([relation in self.allowed for relation in relations])
        of_others = np.array([relation not in reserved for relation in relations])
        return np.where(is_root[:, None], of_root, of_others)
