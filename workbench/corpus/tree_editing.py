"""Changing a tree, which may be partial, so that it never has a cycle or two roots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, ROOT_RELATION, Analysis


@dataclass(frozen=True)
class PartialTree:
    """The governors and relations that are known, by word.

    An edit guesses nothing: an arc that cannot stand beside a new one becomes unknown.
    """

    governors: Mapping[int, int] = field(default_factory=dict)
    relations: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, analysis: Analysis) -> "PartialTree":
        governors = enumerate(analysis.governors or ())
        return cls(
            {word: governor for word, governor in governors if governor is not None},
            {word: relation for word, relation in enumerate(analysis.relations or ()) if relation},
        )

    def columns(self, length: int) -> dict[str, Any]:
        """The `governors` and `relations` of an analysis of so many words."""
        return {
            "governors": tuple(map(self.governors.get, range(length))),
            "relations": tuple(map(self.relations.get, range(length))),
        }

    def has_arc(self, word: int) -> bool:
        return word in self.governors and word in self.relations

    def is_whole(self, length: int) -> bool:
        """Whether each of so many words has its arc, and just one of them is the root."""
        roots = sum(governor == ROOT for governor in self.governors.values())
        return roots == 1 and all(map(self.has_arc, range(length)))

    def is_below(self, word: int, ancestor: int) -> bool:
        """Whether the known arcs lead up from the word to `ancestor`, or the two are the same."""
        above: int | None = word
        while above is not None and above != ancestor:
            above = self.governors.get(above)
        return above is not None

    def attached(self, word: int, governor: int) -> "PartialTree":
        """With the word under this governor. It keeps its relation, unless either is the root's."""
        if word == governor:
            raise WorkbenchError("a word cannot depend on itself")
        kept = self.without(self._in_the_way(word, governor))
        relations = dict(kept.relations)
        if (governor == ROOT) != (self.governors.get(word) == ROOT):
            relations.pop(word, None)
        if governor == ROOT:
            relations.setdefault(word, ROOT_RELATION)
        return PartialTree({**kept.governors, word: governor}, relations)

    def related(self, word: int, relation: str) -> "PartialTree":
        """With this relation for the word. The relation “root” makes it the root."""
        tree = self.attached(word, ROOT) if relation == ROOT_RELATION else self
        return PartialTree(tree.governors, {**tree.relations, word: relation})

    def without(self, words: Iterable[int]) -> "PartialTree":
        """With the arcs of these words unknown."""
        gone = set(words)
        return PartialTree(
            {word: governor for word, governor in self.governors.items() if word not in gone},
            {word: relation for word, relation in self.relations.items() if word not in gone},
        )

    def over(self, other: "PartialTree") -> "PartialTree":
        """This tree, and all that fits beside it of the other.

        A relation is taken only if the word has the governor that it has in the other tree.
        """
        governors, relations = dict(self.governors), dict(self.relations)
        growing, own_governors = PartialTree(governors), set(self.governors.values())
        # Where one arc of a cycle must go, it is that of a word which this tree made a governor.
        for word in sorted(other.governors.keys() - governors, key=own_governors.__contains__):
            governor = other.governors[word]
            is_root_of_nothing = governor == ROOT and word in relations
            if not (is_root_of_nothing or growing._in_the_way(word, governor)):
                governors[word] = governor
        for word, relation in other.relations.items():
            if governors.get(word) == other.governors.get(word):
                relations.setdefault(word, relation)
        return PartialTree(governors, relations)

    def renumbered(self, numbers: Mapping[int, int]) -> "PartialTree":
        """With each word's new number. An arc is lost if either of its words has none."""
        new = {**numbers, ROOT: ROOT}
        kept = self.without(
            word for word, governor in self.governors.items() if governor not in new
        )
        return PartialTree(
            {new[word]: new[governor] for word, governor in kept.governors.items() if word in new},
            {new[word]: relation for word, relation in kept.relations.items() if word in new},
        )

    def _in_the_way(self, word: int, governor: int) -> list[int]:
        """The words whose arcs would make a second root or a cycle with this one."""
        if governor == ROOT:
            return [other for other, own in self.governors.items() if own == ROOT and other != word]
        return [governor] if self.is_below(governor, word) else []
