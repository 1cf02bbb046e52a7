"""What every reader is given: the tagset, the current document, and a place for problems."""

import contextlib
import functools
import sys
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Kind, Sentence, Source, Span
from workbench.corpus.tagset import Tagset
from workbench.corpus.treebank import is_question
from workbench.formats.foreign_tags import Translator
from workbench.formats.limits import MAX_BAD_IN_A_ROW, MAX_SENTENCE_CHARACTERS
from workbench.formats.records import Item, Problem

Tags = Sequence[str | None]
UNANNOTATED = "unannotated"


class Context:
    def __init__(self, file: str, document: str, tagset: Tagset) -> None:
        self.file, self.document, self.tagset = file, document, tagset
        self.line = 0  # where the sentence being read begins, or where its fault lies
        self._problems: list[Problem] = []
        self._bad_in_a_row = 0
        self._fine = {name: name for name in tagset.fine_names}

    @functools.cached_property
    def translator(self) -> Translator:
        return Translator(self.tagset)

    def interleave(self, sentences: Iterable[Sentence]) -> Iterator[Item]:
        """A reader's sentences, with its problems in their places between them."""
        for sentence in sentences:
            if self._problems:
                yield from self._problems
                self._problems.clear()
            self._bad_in_a_row = 0
            yield sentence
        yield from self._problems

    def warn(self, line: int, message: str) -> None:
        self._problems.append(Problem(self.file, line, message))

    def leave_out(self, line: int, cause: object) -> None:
        self._problems.append(Problem(self.file, line, str(cause), lost=True))
        self._bad_in_a_row += 1
        if self._bad_in_a_row >= MAX_BAD_IN_A_ROW:
            first = next(problem for problem in self._problems if problem.lost)
            raise WorkbenchError(f"{first}; {MAX_BAD_IN_A_ROW:,} bad sentences follow each other")

    @contextlib.contextmanager
    def sentence_at(self, line: int) -> Iterator[None]:
        """Reports an error in the block as a sentence that is left out, and goes on."""
        self.line = line
        try:
            yield
        except WorkbenchError as error:
            self.leave_out(self.line, error)

    def translate(self, words: Sequence[str], tags: Tags) -> Tags:
        """Our tags for the file's. Those without a mapping are reported."""
        ours = self.translator.translate(words, tags)
        for tag, found in zip(tags, ours, strict=True):
            if tag and not found:
                message = f"the tag “{excerpt(tag)}” has no mapping, so its word is left untagged"
                self._problems.append(Problem(self.file, self.line, message, tag=excerpt(tag)))
        return ours

    def annotation(
        self,
        kind: Kind,
        tags: Tags,
        subject: Span | None = None,
        head: int | None = None,
        name_words: Iterable[int] = (),
    ) -> Annotation:
        """An annotation from `tags`, which may mix tags and fine tags."""
        coarse = tuple(map(self.tagset.coarse.get, tags))  # type: ignore[arg-type]
        fine = tuple(map(self._fine.get, tags))  # type: ignore[arg-type]
        return Annotation(kind, coarse, subject, head, fine, tuple(name_words))

    def tags_only(self, tags: Tags) -> Annotation | None:
        return self.annotation(Kind.TAGS_ONLY, tags) if any(tags) else None

    def sentence(
        self,
        words: Iterable[str],
        annotation: Annotation | None = None,
        text: str = "",
        source: Source | None = None,
    ) -> Sentence:
        words = tuple(map(sys.intern, words))
        check_length(sum(map(len, words)))
        if not all(map(str.strip, words)):
            raise WorkbenchError("a word is empty")
        return Sentence(words, annotation, text, self.document, source)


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
