"""What a user has fixed of an analysis. A model fills in the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from workbench.corpus.sentence import Span


@dataclass(frozen=True, slots=True)
class Marks:
    """Each `with_` method drops the earlier marks that the new one contradicts."""

    start: int | None = None  # the subject's first word
    end: int | None = None  # its last word + 1
    head: int | None = None
    no_subject: bool = False
    tags: Mapping[int, str] = field(default_factory=dict)  # also tags that the lexicon lacks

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

    def with_start(self, word: int) -> "Marks":
        end = self.end if (self.end or 0) > word else None
        head = self.head if (self.head or 0) >= word else None
        return Marks(word, end, head, False, self.tags)

    def with_last(self, word: int) -> "Marks":
        start = self.start if (self.start or 0) <= word else None
        head = self.head if (self.head or 0) <= word else None
        return Marks(start, word + 1, head, False, self.tags)

    def with_span(self, first: int, end: int) -> "Marks":
        return self.with_start(first).with_last(end - 1)

    def with_head(self, word: int) -> "Marks":
        inside = (self.start or 0) <= word < (self.end or word + 1)
        return replace(self if inside else Marks(tags=self.tags), head=word, no_subject=False)

    def with_no_subject(self) -> "Marks":
        return Marks(no_subject=True, tags=self.tags)

    def with_tag(self, word: int, tag: str) -> "Marks":
        return replace(self, tags={**self.tags, word: tag})

    def without(self, word: int) -> "Marks":
        """With no mark on this word."""
        return Marks(
            None if self.start == word else self.start,
            None if self.end == word + 1 else self.end,
            None if self.head == word else self.head,
            self.no_subject,
            {index: tag for index, tag in self.tags.items() if index != word},
        )


NO_MARKS = Marks()
