"""A sentence, and what an annotator says of it."""

import hashlib
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import EllipsisType
from typing import Any, NamedTuple, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.corpus.alignment import find_offsets
from workbench.corpus.analysis import Analysis, Cells, Kind, check_governors
from workbench.corpus.checked import MAIN_SUBJECT, TAGS, TREE, Origin, checked_parts
from workbench.corpus.spans import (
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


@dataclass(slots=True, init=False, unsafe_hash=True)
class Annotation(Analysis):
    """The analysis that a person has checked. It never changes; `replace` makes another."""

    name_words: tuple[int, ...]  # the rest of a flat name: each scores as the main subject's head
    checked: frozenset[str]  # the labels whose every span is marked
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
        checked: Iterable[str] = (),
        origin: Origin = Origin.UNKNOWN,
        queue: str = "",
        **ud_columns: Any,
    ) -> None:
        """`subject` and `head`, where given, take the place of those in `spans`."""
        # A script may give lists and sets, but an annotation must hash.
        Analysis.__init__(self, kind, tuple(tags), fine_tags and tuple(fine_tags), in_order(spans))
        self.name_words, self.checked = tuple(name_words), frozenset(checked)
        self.origin, self.queue = origin, queue
        if subject is not ... or head is not ...:
            subject = self.subject if subject is ... else subject and (subject[0], subject[1])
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
            is_known = cells and (cells[0] is not None or cells.count(None) < len(cells))
            setattr(self, name, tuple(cells) if is_known else None)
        if self.governors:
            check_governors(self.governors)

    @classmethod
    def blank(cls, length: int) -> "Annotation":
        """One that says nothing yet of a sentence of so many words."""
        return cls(Kind.TAGS_ONLY, (None,) * length)

    @property
    def has_marks(self) -> bool:
        """Whether it has tags, spans, a kind or marked arcs, and not only a file's columns."""
        if self.governors and self.origin is Origin.MARKED:
            return True
        return self.kind is not Kind.TAGS_ONLY or any(self.tags) or bool(self.spans or self.checked)

    @property
    def labels(self) -> frozenset[str]:
        """Those that it marks or was checked for."""
        return self.checked.union(found.label for found in self.spans)

    @property
    def checked_parts(self) -> frozenset[str]:
        governors, relations = self.governors or (None,), self.relations or (None,)
        has_subject, has_whole_tree = bool(self.subject), None not in governors and all(relations)
        return checked_parts(self.kind, self.checked, self.origin, has_subject, has_whole_tree)

    @property
    def tree_checked(self) -> bool:
        """Whether a person has given every word its governor and its relation."""
        return TREE in self.checked_parts

    @property
    def main_subject_checked(self) -> bool:
        """Whether a person has said where the main subject is, or that there is none."""
        return MAIN_SUBJECT in self.checked_parts

    @property
    def scope_checked(self) -> bool:
        """Whether a person has either checked the main subject or set the sentence aside."""
        return self.main_subject_checked or self.kind is Kind.OUT_OF_SCOPE

    @property
    def tags_checked(self) -> bool:
        """Whether such tags as it has are a person's."""
        return TAGS in self.checked_parts

    def with_subject(self, subject: Span | None, head: int | None) -> "Annotation":
        return replace(self, spans=with_main_subject(self.spans, subject, head))


@dataclass(frozen=True, slots=True)
class Source:
    """What its lines in a file hold beside the sentence's analysis, so that export loses none."""

    format: str
    lines: str


GIVEN_WORDS = Source("words", "")
"""A file or the user has said what the words of the sentence's text are, so no splitter may."""


class MultiwordToken(NamedTuple):
    """Words that are written as one, such as French “du” for “de le”."""

    words: Span
    written: str


@dataclass(frozen=True, slots=True, init=False)
class Sentence:
    words: tuple[str, ...]
    annotation: Annotation | None
    text: str  # as written; empty where only the words are known
    document: str
    source: Source | None
    id: int | None  # set by the project that stores it
    metadata: Metadata = field(hash=False)
    document_metadata: Metadata = field(hash=False)
    given_offsets: tuple[Span, ...] | None  # where a search of `text` would not find them

    def __init__(
        self,
        words: Sequence[str],
        annotation: Annotation | None = None,
        text: str = "",
        document: str = "",
        source: Source | None = None,
        id: int | None = None,
        metadata: Metadata | None = None,
        document_metadata: Metadata | None = None,
        given_offsets: tuple[Span, ...] | None = None,
        **ud_columns: Any,
    ) -> None:
        """Columns such as `lemmas`, where given, become part of the annotation."""
        count = len(words)
        if not count:
            raise WorkbenchError("the sentence has no words")
        if count > MAX_WORDS:
            raise WorkbenchError(f"the sentence has {count:,} words; the limit is {MAX_WORDS:,}")
        if annotation is not None and len(annotation.tags) != count:
            raise WorkbenchError(f"{count} words have {len(annotation.tags)} tags")
        if ud_columns and (given := {name: cells for name, cells in ud_columns.items() if cells}):
            filled = replace(annotation or Annotation.blank(count), **given)
            annotation = filled if filled.ud_columns else annotation
        assign = object.__setattr__
        assign(self, "words", tuple(words))
        assign(self, "annotation", annotation)
        assign(self, "text", text)
        assign(self, "document", document)
        assign(self, "source", source)
        assign(self, "id", id)
        assign(self, "metadata", metadata or {})
        assign(self, "document_metadata", document_metadata or {})
        assign(self, "given_offsets", given_offsets)

    @property
    def lemmas(self) -> Cells | None:
        return self.annotation.lemmas if self.annotation else None

    @property
    def in_scope(self) -> bool:
        """Whether it is annotated, and of a kind that is trained on and scored."""
        return self.annotation is not None and self.annotation.kind.in_scope

    @property
    def checked_parts(self) -> frozenset[str]:
        return self.annotation.checked_parts if self.annotation else frozenset()

    @property
    def spans_checked(self) -> bool:
        """Whether it was checked for its main subject or a label, and not just tags or a tree."""
        return bool(self.checked_parts - {TAGS, TREE})

    @property
    def has_checked_arcs(self) -> bool:
        """Whether a person has given any word its governor, in a whole tree or a part of one."""
        return self.annotation is not None and self.annotation.governors is not None

    @property
    def declarative(self) -> bool:
        return self.annotation is not None and self.annotation.kind is Kind.DECLARATIVE

    def in_scope_for(self, label: str) -> bool:
        """Whether a net of this one label is scored on it. No label is the main subject."""
        return label in self.checked_parts if label else self.in_scope

    def has_leading_span(self, label: str) -> bool:
        """Whether it is in scope for the label, and has a span for such a net to find."""
        gold = self.annotation
        if not label or gold is None:
            return self.declarative
        return label in gold.checked and gold.leading_span(label) is not None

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
