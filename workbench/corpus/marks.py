"""What a user has fixed of an analysis. A model fills in the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.corpus.spans import Span, Spans
from workbench.corpus.tree_editing import PartialTree

WORD_COLUMNS = ("lemmas", "upos", "feats")
"""The columns of an analysis that are typed for one word at a time."""
BY_WORD = ("tags", "governors", "relations", *WORD_COLUMNS)
"""The fields of `Marks` that map a word to its value."""


@dataclass(frozen=True, slots=True)
class Marks:
    """Each `with_` method drops the earlier marks that the new one contradicts."""

    start: int | None = None  # the subject's first word
    end: int | None = None  # its last word + 1
    head: int | None = None
    no_subject: bool = False
    tags: Mapping[int, str] = field(default_factory=dict)  # also tags that the lexicon lacks
    spans: Spans = ()  # all the sentence's spans, once any has been edited
    labels: tuple[str, ...] = ()  # those that were worked on then, which get no more suggestions
    # By word. The marked governors make no cycle, and at most one of them is the root.
    governors: Mapping[int, int] = field(default_factory=dict)
    relations: Mapping[int, str] = field(default_factory=dict)
    lemmas: Mapping[int, str] = field(default_factory=dict)
    upos: Mapping[int, str] = field(default_factory=dict)
    feats: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, subject: Span | None, head: int | None) -> "Marks":
        """The marks that fix this placement."""
        return cls(no_subject=True) if subject is None else cls(*subject, head)

    @property
    def subject(self) -> Span | None:
        return None if self.start is None or self.end is None else (self.start, self.end)

    @property
    def places_subject(self) -> bool:
        return self.no_subject or (self.start, self.end, self.head) != (None, None, None)

    @property
    def tree(self) -> PartialTree:
        return PartialTree(self.governors, self.relations)

    def with_start(self, word: int) -> "Marks":
        end = self.end if (self.end or 0) > word else None
        head = self.head if (self.head or 0) >= word else None
        return replace(self, start=word, end=end, head=head, no_subject=False)

    def with_last(self, word: int) -> "Marks":
        start = self.start if (self.start or 0) <= word else None
        head = self.head if (self.head or 0) <= word else None
        return replace(self, start=start, end=word + 1, head=head, no_subject=False)

    def with_span(self, first: int, end: int) -> "Marks":
        return self.with_start(first).with_last(end - 1)

    def with_head(self, word: int) -> "Marks":
        inside = (self.start or 0) <= word < (self.end or word + 1)
        kept = self if inside else replace(self, start=None, end=None)
        return replace(kept, head=word, no_subject=False)

    def with_no_subject(self) -> "Marks":
        return replace(self, start=None, end=None, head=None, no_subject=True)

    def with_tag(self, word: int, tag: str) -> "Marks":
        """Another tag drops the word's UPOS, which may no longer fit it."""
        if self.tags.get(word) == tag:
            return self
        upos = {index: value for index, value in self.upos.items() if index != word}
        return replace(self, tags={**self.tags, word: tag}, upos=upos)

    def with_tree(self, tree: PartialTree) -> "Marks":
        return replace(self, governors=tree.governors, relations=tree.relations)

    def with_cell(self, column: str, word: int, value: str) -> "Marks":
        """With the word's value in one of `WORD_COLUMNS`."""
        changed: dict[str, Any] = {column: {**getattr(self, column), word: value}}
        return replace(self, **changed)

    def with_tree_work_of(self, other: "Marks") -> "Marks":
        """With the other's arcs, lemmas, UPOS and features, which only a tree shows.

        A word that has got another tag does not take its UPOS.
        """
        cells = other.upos.items()
        upos = {word: own for word, own in cells if self.tags.get(word) == other.tags.get(word)}
        marks = replace(self, lemmas=other.lemmas, upos=upos, feats=other.feats)
        return marks.with_tree(other.tree)

    def with_words_of(self, other: "Marks", numbers: Mapping[int, int]) -> "Marks":
        """With the other's marks of single words too, each at the word's new number."""
        columns: dict[str, Any] = {}
        for name in ("tags", *WORD_COLUMNS):
            cells = getattr(other, name).items()
            moved = {numbers[word]: value for word, value in cells if word in numbers}
            columns[name] = {**getattr(self, name), **moved}
        return replace(self, **columns).with_tree(self.tree.over(other.tree.renumbered(numbers)))

    def without(self, word: int) -> "Marks":
        """With no mark on this word."""
        columns: dict[str, Any] = {
            name: {index: value for index, value in getattr(self, name).items() if index != word}
            for name in BY_WORD
        }
        return replace(
            self,
            start=None if self.start == word else self.start,
            end=None if self.end == word + 1 else self.end,
            head=None if self.head == word else self.head,
            **columns,
        )


NO_MARKS = Marks()
