"""A sentence, and what an annotator says of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from workbench.core.errors import WorkbenchError

Span: TypeAlias = tuple[int, int]
"""The first index and the last + 1, counted from 0."""

MAX_WORDS = 2_000
"""The longest sentence that is stored or parsed."""


class Kind(StrEnum):
    DECLARATIVE = "declarative"
    NO_SUBJECT = "no subject"
    QUESTION = "question"
    VERBLESS = "verbless"
    INVERTED = "inverted"
    OUT_OF_SCOPE = "out of scope"
    TAGS_ONLY = "tags only"  # from a file that says nothing of subjects

    @property
    def in_scope(self) -> bool:
        """Whether sentences of this kind are trained on and scored."""
        return self in (Kind.DECLARATIVE, Kind.NO_SUBJECT)


@dataclass(frozen=True, slots=True)
class Annotation:
    """The correct analysis. A tag that nobody has given is `None`."""

    kind: Kind
    tags: tuple[str | None, ...]
    subject: Span | None = None
    head: int | None = None
    fine_tags: tuple[str | None, ...] | None = None
    name_words: tuple[int, ...] = ()  # the rest of a flat name: each scores as the head

    def __post_init__(self) -> None:
        if self.subject is None:
            if self.kind is Kind.DECLARATIVE or self.head is not None:
                raise WorkbenchError("the subject is not marked")
        elif not 0 <= self.subject[0] < self.subject[1] <= len(self.tags):
            raise WorkbenchError("the subject is empty or lies outside the sentence")
        elif self.head is not None and not self.subject[0] <= self.head < self.subject[1]:
            raise WorkbenchError("the head lies outside the subject")


@dataclass(frozen=True, slots=True)
class Source:
    """The sentence's lines in the file that it came from, kept so that export loses nothing."""

    format: str
    lines: str


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[str, ...]
    annotation: Annotation | None = None
    text: str = ""  # as written; empty where only the words are known
    document: str = ""
    source: Source | None = None
    id: int | None = None  # set by the project that stores it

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
    def written(self) -> str:
        return self.text or " ".join(self.words)

    @property
    def offsets(self) -> tuple[Span, ...]:
        """Each word's characters in `written`. A word that is spelled otherwise there gets none."""
        text, cursor, spans = self.written, 0, []
        for word in self.words:
            start = text.find(word, cursor)
            if start < 0:
                spans.append((cursor, cursor))
            else:
                cursor = start + len(word)
                spans.append((start, cursor))
        return tuple(spans)


def fingerprint(words: Sequence[str]) -> int:
    """A number that tells whether a sentence was seen, without keeping the sentence."""
    digest = hashlib.blake2b(" ".join(words).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
