"""What every reader is given: how to make sentences, their document, and a place for problems."""

import contextlib
import copy
import functools
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Metadata, Sentence, Source
from workbench.corpus.spans import Span, Spans, with_main_subject
from workbench.corpus.tagset import Tagset
from workbench.corpus.treebank import is_question
from workbench.formats.fields import tidy
from workbench.formats.foreign_tags import Translator
from workbench.formats.inputs import PERSON, Input
from workbench.formats.limits import (
    MAX_BAD_IN_A_ROW,
    MAX_DOCUMENT_BYTES,
    MAX_SENTENCE_CHARACTERS,
    check_size,
)
from workbench.formats.records import Guess, NumberedLine, Problem
from workbench.formats.text_layout import passages, visible

Piece = TypeVar("Piece")
WordTags = Sequence[str | None]
UNANNOTATED = "unannotated"
MADE_BY = "made_by"
OUR_PARSER = "Hypertag"
UNNAMED_PARSER = "another parser"  # It has filled in the trees of an export.


class Context:
    def __init__(self, source: Input, tagset: Tagset) -> None:
        self.file, self.choices, self.tagset = source.name, source.choices, tagset
        self.language, self.encodings = source.language, source.language.encodings
        self.document = self.file_document = source.document
        self.document_metadata = self._folder_fields = source.folder_fields
        self.words_only = source.words_only
        self.generator = ""  # the program that the file names as its maker
        self._maker = PERSON
        self.line = 0  # where the sentence being read begins, or where its fault lies
        self._notes: list[Problem | Guess] = []
        self._documents = self._bad_in_a_row = 0
        self._warned = frozenset[str]()

    @functools.cached_property
    def translator(self) -> Translator:
        return Translator(self.tagset)

    @property
    def follows_bad_sentence(self) -> bool:
        return self._bad_in_a_row > 0

    def fork(self) -> "Context":
        """A copy that reads on from here by itself, without the notes. It can be pickled."""
        forked = copy.copy(self)
        forked._notes = []
        vars(forked).pop("translator", None)
        return forked

    def interleave(self, sentences: Iterable[Piece]) -> Iterator[Piece | Problem | Guess]:
        """A reader's sentences, with its problems and guesses in their places between them."""
        for sentence in sentences:
            if self._notes:
                yield from self.take_notes()
            self._bad_in_a_row = 0
            yield sentence
        yield from self.take_notes()

    def take_notes(self) -> list[Problem | Guess]:
        """The problems and guesses since the last call."""
        notes, self._notes = self._notes, []
        return notes

    def warn(self, line: int, message: str) -> None:
        self._notes.append(Problem(self.file, line, message))

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned |= {message}
            self.warn(self.line, message)

    def leave_out(self, line: int, cause: object) -> None:
        self._notes.append(Problem(self.file, line, str(cause), lost=True))
        self._bad_in_a_row += 1
        if self._bad_in_a_row >= MAX_BAD_IN_A_ROW:
            first = next(note for note in self._notes if isinstance(note, Problem) and note.lost)
            raise WorkbenchError(f"{first}; {MAX_BAD_IN_A_ROW:,} bad sentences follow each other")

    def guess(self, choice: str, taken: str, possible: Iterable[str], doubt: str = "") -> None:
        """Report how the file is read. A `doubt` becomes a warning that names the option."""
        self._notes.append(Guess(choice, taken, tuple(possible)))
        if doubt:
            self.warn(
                0, f"{doubt}; change that in the preview, or with --{choice.replace('_', '-')}"
            )

    def made_by(self, maker: str) -> None:
        """Report who made the analyses from here on: a parser by its name, or `PERSON`."""
        if maker != self._maker:
            self._maker = maker
            self.guess(MADE_BY, maker, ())

    def chosen(self, choice: str, what: str, possible: Sequence[str]) -> list[str]:
        """The names among `possible` that the user listed, with commas, for this choice."""
        wanted: str = getattr(self.choices, choice)
        by_case = {name.casefold(): name for name in possible} | {name: name for name in possible}
        names = [wanted] if wanted.casefold() in by_case else wanted.split(",")
        found = []
        for name in filter(None, map(str.strip, names)):
            if (known := by_case.get(name) or by_case.get(name.casefold())) is None:
                listed = ", ".join(f"“{excerpt(each)}”" for each in possible[:20]) or "none"
                raise WorkbenchError(f"{self.file}: there is no {what} “{name}”; it has {listed}")
            found.append(known)
        return found

    def start_document(self, name: str = "", fields: Metadata | None = None) -> None:
        """Begin a new document. One without a name is named after the file, and numbered."""
        self._documents += 1
        self.document = name or f"{self.file_document}-{self._documents}"
        self.document_metadata = self._folder_fields
        self.describe_document(fields or {})

    def enter_document(self, name: str) -> None:
        """Begin the document that a record names, or else the file's, if it has not begun."""
        if (name or self.file_document) != self.document:
            self.start_document(name or self.file_document)

    def describe_document(self, fields: Metadata) -> None:
        if fields:
            self.document_metadata = {**self.document_metadata, **tidy(fields.items())}

    def whole_text(self, lines: Iterable[NumberedLine]) -> str:
        """The lines joined into one text, for formats that cannot be read as a stream."""
        pieces, size, last = [], 0, 1
        for number, text in lines:
            pieces.append("\n" * (number - last) + text)
            size, last = size + len(text) + 1, number
            check_size(self.file, "its text", size, MAX_DOCUMENT_BYTES)
        return "".join(pieces)

    @contextlib.contextmanager
    def sentence_at(self, line: int) -> Iterator[None]:
        """Reports an error in the block as a sentence that is left out, and goes on."""
        self.line = line
        try:
            yield
        except WorkbenchError as error:
            self.leave_out(self.line, error)

    def translate(self, words: Sequence[str], tags: WordTags) -> WordTags:
        """Our tags for the file's. Those without a mapping are reported."""
        ours = self.translator.translate(words, tags)
        for tag, found in zip(tags, ours, strict=True):
            if tag and not found:
                message = f"the tag “{excerpt(tag)}” has no mapping, so its word is left untagged"
                self._notes.append(Problem(self.file, self.line, message, tag=excerpt(tag)))
        return ours

    def annotation(
        self,
        kind: Kind,
        tags: WordTags,
        subject: Span | None = None,
        head: int | None = None,
        name_words: Iterable[int] = (),
        spans: Spans = (),
        checked: frozenset[str] = frozenset(),
        **ud_columns: Any,
    ) -> Annotation:
        """An annotation from `tags`, which may mix tags and fine tags."""
        coarse = tuple(map(self.tagset.coarse.get, tags))  # type: ignore[arg-type]
        if subject is None and head is not None:
            raise WorkbenchError("the subject is not marked")
        return Annotation(
            kind,
            coarse,
            fine_tags=self.tagset.fine_among(tags),
            name_words=tuple(name_words),
            spans=with_main_subject(spans, subject, head) if subject else spans,
            checked=checked,
            origin=Origin.IMPORTED,
            **ud_columns,
        )

    def tags_only(self, tags: WordTags, **ud_columns: Any) -> Annotation | None:
        """An annotation that says nothing of subjects, or none if it would say nothing at all."""
        if any(tags):
            return self.annotation(Kind.TAGS_ONLY, tags, **ud_columns)
        return Annotation(Kind.TAGS_ONLY, tuple(tags), **ud_columns) if ud_columns else None

    def sentence(
        self,
        words: Iterable[str],
        annotation: Annotation | None = None,
        text: str = "",
        source: Source | None = None,
        metadata: Metadata | None = None,
        lemmas: Sequence[str | None] = (),
        offsets: tuple[Span, ...] | None = None,
        **ud_columns: Any,
    ) -> Sentence:
        # Sentences that are kept share their words, to save memory. Those to parse are not kept.
        words = tuple(words if self.words_only else map(sys.intern, words))
        check_length(sum(map(len, words)))
        if not all(map(str.strip, words)):
            raise WorkbenchError("a word is empty")
        self._bad_in_a_row = 0
        return Sentence(
            words,
            annotation,
            text,
            self.document,
            source,
            metadata=metadata or {},
            document_metadata=self.document_metadata,
            given_offsets=offsets,
            lemmas=lemmas,
            **ud_columns,
        )

    def tokenise(self, text: str) -> tuple[str, ...]:
        return self.language.splitter.tokenise(text)

    def sentence_spans(self, passage: str) -> Iterable[Span]:
        return self.language.splitter.sentence_spans(passage)

    def one_sentence(self, text: str, metadata: Metadata | None = None) -> Sentence:
        check_length(len(text))
        words, offsets = self.language.splitter.split(text)
        return Sentence(
            words,
            None,
            text,
            self.document,
            metadata=metadata or {},
            document_metadata=self.document_metadata,
            given_offsets=offsets,
        )

    def sentences(
        self, line: int, passage: str, metadata: Metadata | None = None
    ) -> Iterator[Sentence]:
        """The sentences of a passage of running text, each with the same fields."""
        passage = visible(passage)
        for start, end in self.sentence_spans(passage):
            try:  # `sentence_at` would add a tenth to the time that running text takes.
                yield self.one_sentence(passage[start:end], metadata)
            except WorkbenchError as error:
                self.leave_out(line, error)

    def paragraph(
        self, line: int, text: str, metadata: Metadata | None = None
    ) -> Iterator[Sentence]:
        """The sentences of a paragraph or a cell, which may have line breaks and list labels."""
        for passage in passages(text.splitlines(), self.choices.lines):
            yield from self.sentences(line, passage.text, {**passage.fields, **(metadata or {})})


def check_length(characters: int) -> None:
    if characters > MAX_SENTENCE_CHARACTERS:
        limit = MAX_SENTENCE_CHARACTERS
        raise WorkbenchError(f"the sentence runs on past the limit of {limit:,} characters")


def implied_kind(words: Sequence[str], subject: Span | None) -> Kind:
    if is_question(words):
        return Kind.QUESTION
    return Kind.DECLARATIVE if subject else Kind.NO_SUBJECT


def named_kind(name: str) -> Kind:
    try:
        return Kind(name.strip().lower().replace("_", " ").replace("-", " "))
    except ValueError:
        raise WorkbenchError(f"“{excerpt(name)}” is none of the kinds {', '.join(Kind)}") from None


def excerpt(text: str) -> str:
    """The text's start, on one line, to quote in a message."""
    return " ".join(text[:30].split()) + "…" * (len(text) > 30)
