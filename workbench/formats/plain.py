"""Text without annotation: running text, a Word file's paragraphs, or tokens a sentence a line."""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context, check_length
from workbench.formats.records import Line
from workbench.formats.text_layout import passages
from workbench.languages.english.splitter import sentence_spans
from workbench.languages.english.tokeniser import tokenise

_PIECE = 2**16  # characters
_LONGEST_PIECE = 2**20


def read_text(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for piece in text_pieces(lines):
        for index, passage in passages([text for _, text in piece]):
            yield from read_passage(piece[index][0], passage, context)


def read_paragraphs(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for number, paragraph in itertools.groupby(lines, key=operator.itemgetter(0)):
        for _, passage in passages([text for _, text in paragraph]):
            yield from read_passage(number, passage, context)


def read_passage(line: int, passage: str, context: Context) -> Iterator[Sentence]:
    for start, end in sentence_spans(passage):
        try:  # `sentence_at` would take a tenth of the time.
            check_length(end - start)
            text = passage[start:end]
            yield Sentence(tokenise(text), None, text, context.document)
        except WorkbenchError as error:
            context.lose(line, error)


def read_tokenized(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for number, text in lines:
        try:
            check_length(len(text))
            if words := text.split():
                yield Sentence(tuple(words), document=context.document)
        except WorkbenchError as error:
            context.lose(number, error)


def text_pieces(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Runs of lines that no sentence crosses, so that each can be read by itself."""
    return pieces(lines, _apart)


def pieces(
    lines: Iterable[Line], apart: Callable[[str, str], bool] | None = None
) -> Iterator[list[Line]]:
    """Runs of about a thousand sentences, cut between any two lines or those that are `apart`."""
    piece: list[Line] = []
    size = 0
    for line in lines:
        if size > _PIECE and (not apart or size > _LONGEST_PIECE or apart(piece[-1][1], line[1])):
            yield piece
            piece, size = [], 0
        piece.append(line)
        size += len(line[1]) + 1
    if piece:
        yield piece


def _apart(line: str, following: str) -> bool:
    end = line.rstrip()[-80:]
    spans = sentence_spans(f"{end} {following.lstrip()[:40]}")
    return not end or any(stop == len(end) for _, stop in spans)
