"""Text without annotation: running text, a Word file's paragraphs, or tokens a sentence a line."""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator

from workbench.corpus.sentence import Sentence
from workbench.formats.brackets import marked
from workbench.formats.context import Context, check_length
from workbench.formats.interface import Format, Writer
from workbench.formats.records import Line, Record
from workbench.formats.text_layout import passages
from workbench.languages.english.splitter import sentence_spans
from workbench.languages.english.tokeniser import tokenise

_CHUNK = 2**16  # characters
_LONGEST_CHUNK = 2**20


def read_text(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for chunk in text_chunks(lines):
        for index, passage in passages([text for _, text in chunk]):
            yield from read_passage(chunk[index][0], passage, context)


def read_paragraphs(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for number, paragraph in itertools.groupby(lines, key=operator.itemgetter(0)):
        for _, passage in passages([text for _, text in paragraph]):
            yield from read_passage(number, passage, context)


def read_passage(line: int, passage: str, context: Context) -> Iterator[Sentence]:
    for start, end in sentence_spans(passage):
        with context.sentence_at(line):
            check_length(end - start)
            text = passage[start:end]
            yield Sentence(tokenise(text), None, text, context.document)


def read_tokenized(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for number, text in lines:
        with context.sentence_at(number):
            check_length(len(text))
            if words := text.split():
                yield Sentence(tuple(words), document=context.document)


def text_chunks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Runs of lines that no sentence crosses, so that each can be read by itself."""
    return chunks(lines, _apart)


def chunks(
    lines: Iterable[Line], apart: Callable[[str, str], bool] | None = None
) -> Iterator[list[Line]]:
    """Runs of about a thousand sentences, cut between any two lines or those that are `apart`."""
    chunk: list[Line] = []
    size = 0
    for line in lines:
        if size > _CHUNK and (not apart or size > _LONGEST_CHUNK or apart(chunk[-1][1], line[1])):
            yield chunk
            chunk, size = [], 0
        chunk.append(line)
        size += len(line[1]) + 1
    if chunk:
        yield chunk


def _apart(line: str, following: str) -> bool:
    end = line.rstrip()[-80:]
    spans = sentence_spans(f"{end} {following.lstrip()[:40]}")
    return not end or any(stop == len(end) for _, stop in spans)


def write_parses(records: Iterable[Record]) -> Iterator[str]:
    for sentence, annotation, details in records:
        line = marked(sentence.words, annotation)
        warnings = "; ".join(details.warnings) if details else ""
        yield f"{line}\t# {warnings}\n" if warnings else f"{line}\n"


_WRITER = Writer("Bracketed text", write_parses)
TEXT = Format("Plain text", ".txt .text .md", read_text, cut=text_chunks, parses=_WRITER)
TOKENIZED = Format("Tokens, a sentence a line", read=read_tokenized, cut=chunks)
WORD = Format("Word document", ".docx", read_paragraphs)
