"""A sentence, and what an annotator says of it."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from types import EllipsisType
from typing import Any, NamedTuple, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.corpus.alignment import find_offsets
from workbench.corpus.analysis import Analysis, Cells, Kind, check_governors
from workbench.corpus.spans import (
    SUBJECT,
    Span,
    Spans,
    check_spans,
    in_order,
    with_main_subject,
)

Metadata: TypeAlias = Mapping[str, str]
"""Fields by name, such as `genre` or `speaker`."""

MAX_WORDS = 2_000
"""The longest sentence that is stored or parsed."""


class Origin(StrEnum):
    """How an annotation came to be."""

    UNKNOWN = ""
    IMPORTED = "imported"
    ACCEPTED = "accepted"  # a model's suggestion, unchanged
    MARKED = "marked"


@dataclass(slots=True, init=False, unsafe_hash=True)
class Annotation(Analysis):
    """The analysis that a person has checked. It never changes; `replace` makes another."""

    name_words: tuple[int, ...]  # the rest of a flat name: each scores as the main subject's head
    checked: frozenset[str]  # the labels whose every span is marked; `kind` covers the main subject
    origin: Origin = field(compare=False)
    queue: str = field(compare=False)  # the order of work that led to the sentence

    def __init__(
        self,
        kind: Kind,
        tags: Cells,
        subject: Span | EllipsisType | None = ...,
        head: int | EllipsisType | None = ...,
        fine_tags: Cells | None = None,
        name_words: tuple[int, ...] = (),
        *,
        spans: Spans = (),
        checked: frozenset[str] = frozenset(),
        origin: Origin = Origin.UNKNOWN,
        queue: str = "",
        **ud_columns: Any,
    ) -> None:
        """`subject` and `head`, where given, take the place of those in `spans`."""
        Analysis.__init__(self, kind, tags, fine_tags, in_order(spans))
        self.name_words, self.checked, self.origin, self.queue = name_words, checked, origin, queue
        if subject is not ... or head is not ...:
            subject = self.subject if subject is ... else subject
            if head is ...:
                head = self.head if subject else None
            if subject is None and head is not None:
                raise WorkbenchError("the subject is not marked")
            self.spans = with_main_subject(self.spans, subject, head)
        if kind is Kind.DECLARATIVE and self.subject is None:
            raise WorkbenchError("the subject is not marked")
        check_spans(self.spans, len(tags))
        for name, cells in ud_columns.items():
            if cells and len(cells) != len(tags):
                raise WorkbenchError(f"{len(tags)} words have {len(cells)} {name}")
            # A column in which nothing is known is the same as none.
            setattr(self, name, tuple(cells) if cells and cells.count(None) < len(cells) else None)
        if self.governors:
            check_governors(self.governors)

    @property
    def labels(self) -> frozenset[str]:
        """Those that it marks or was checked for."""
        return self.checked.union(found.label for found in self.spans)

    @property
    def main_subject_checked(self) -> bool:
        """Whether it says where the main subject is, or that there is none.

        A sentence that was set aside as out of scope keeps a suggestion that nobody vouched for.
        """
        marked = self.subject is not None and self.kind is not Kind.OUT_OF_SCOPE
        return marked or self.kind.in_scope or SUBJECT in self.checked

    def with_subject(self, subject: Span | None, head: int | None) -> "Annotation":
        return replace(self, spans=with_main_subject(self.spans, subject, head))


@dataclass(frozen=True, slots=True)
class Source:
    """The sentence's lines in the file that it came from, kept so that export loses nothing."""

    format: str
    lines: str


class MultiwordToken(NamedTuple):
    """Words that are written as one, such as French “du” for “de le”."""

    words: Span
    written: str


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[str, ...]
    annotation: Annotation | None = None
    text: str = ""  # as written; empty where only the words are known
    document: str = ""
    source: Source | None = None
    id: int | None = None  # set by the project that stores it
    metadata: Metadata = field(default_factory=dict, hash=False)
    document_metadata: Metadata = field(default_factory=dict, hash=False)
    lemmas: tuple[str | None, ...] | None = None
    given_offsets: tuple[Span, ...] | None = None  # where a search of `text` would not find them

    def __post_init__(self) -> None:
        count = len(self.words)
        if not count:
            raise WorkbenchError("the sentence has no words")
        if count > MAX_WORDS:
            raise WorkbenchError(f"the sentence has {count:,} words; the limit is {MAX_WORDS:,}")
        if self.annotation is not None and len(self.annotation.tags) != count:
            raise WorkbenchError(f"{count} words have {len(self.annotation.tags)} tags")

    @property
    def in_scope(self) -> bool:
        """Whether it is annotated, and of a kind that is trained on and scored."""
        return self.annotation is not None and self.annotation.kind.in_scope

    @property
    def declarative(self) -> bool:
        return self.annotation is not None and self.annotation.kind is Kind.DECLARATIVE

    @property
    def fields(self) -> dict[str, str]:
        """Its metadata over its document's, and the document's name."""
        return {"document": self.document, **self.document_metadata, **self.metadata}

    @property
    def written(self) -> str:
        return self.text or " ".join(self.words)

    @property
    def multiword_tokens(self) -> tuple[MultiwordToken, ...]:
        """The runs of words that share their offsets."""
        found, first = [], 0
        for (start, stop), run in itertools.groupby(self.given_offsets or ()):
            end = first + len(list(run))
            if end - first > 1 and start < stop:
                found.append(MultiwordToken((first, end), self.written[start:stop]))
            first = end
        return tuple(found)

    @property
    def offsets(self) -> tuple[Span, ...]:
        """Each word's characters in `written`. The words of a multiword token share its span."""
        return self.given_offsets or find_offsets(self.written, self.words)


def fingerprint(words: Sequence[str]) -> int:
    """A number that tells whether a sentence was seen, without keeping the sentence."""
    digest = hashlib.blake2b(" ".join(words).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
