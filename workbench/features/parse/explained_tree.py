"""A sentence's tree with one arc picked out, and the tree that each of its rivals would give."""

from dataclasses import dataclass, replace

from workbench.corpus.analysis import Arc
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.services.arc_rivals import ArcRivals


@dataclass(frozen=True)
class ExplainedTree:
    """An arc that the user has chosen stays, while the arcs of other words are explained."""

    model: Model
    own: Parse  # the model's
    marks: Marks
    parse: Parse  # under the marks
    rivals: ArcRivals

    @classmethod
    def of(cls, model: Model, parse: Parse, other: Parse) -> "ExplainedTree":
        """At the least sure arc, of those that `other` lacks if it lacks any."""
        disputed = [arc for arc in parse.arcs if arc not in other.arcs] or parse.arcs
        arc = min(disputed, key=lambda arc: parse.arc_confidences[arc.word])
        return cls(model, parse, NO_MARKS, parse, ArcRivals.of(model, parse, NO_MARKS, arc))

    @property
    def arc(self) -> Arc:
        return self.rivals.ranked[self.rivals.place].arc

    def at_word(self, word: int) -> "ExplainedTree":
        arc = self.parse.arcs[word]
        return replace(self, rivals=ArcRivals.of(self.model, self.own, self.marks, arc))

    def at_next_unsure(self) -> "ExplainedTree":
        """At the arc that is next in doubt. The least sure follows the surest."""
        confidences = self.parse.arc_confidences
        order = sorted(range(len(confidences)), key=confidences.__getitem__)
        return self.at_word(order[(order.index(self.arc.word) + 1) % len(order)])

    def choosing(self, place: int) -> "ExplainedTree":
        if place >= len(self.rivals.ranked):
            return self
        return self.asking(*self.rivals.ranked[place].arc)

    def asking(self, word: int, governor: int, relation: str = "") -> "ExplainedTree":
        """With this arc. Choosing the model's own again takes the word's mark away."""
        tree = self.marks.tree.without([word])
        free = self.model.with_tree(self.own, self.marks.with_tree(tree))
        if Arc(word, governor, relation) not in free.arcs:
            tree = tree.attached(word, governor)
            tree = tree.related(word, relation) if relation else tree
        marks = self.marks.with_tree(tree)
        parse = self.model.with_tree(self.own, marks)
        return replace(self, marks=marks, parse=parse).at_word(word)
