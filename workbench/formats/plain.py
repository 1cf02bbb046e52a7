"""Text without annotation: running text, or tokens with a sentence a line."""

from collections.abc import Callable, Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.formats.bracket_spans import bracketed
from workbench.formats.context import Context, check_length
from workbench.formats.inputs import SENTENCES, WRAPPED
from workbench.formats.interface import Format, Writer
from workbench.formats.records import Chunk, NumberedLine, ParsedBatch
from workbench.formats.text_layout import are_sentences, passages, visible

_CHUNK = 2**17  # characters
_LONGEST_CHUNK = 2**20
_SAMPLE = 50  # lines


def read_text(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    for chunk in chunks(lines, context, _apart):
        line_ends = context.choices.lines
        for index, text, fields in passages([text for _, text in chunk], line_ends):
            if line_ends == SENTENCES:
                with context.sentence_at(chunk[index][0]):
                    yield context.one_sentence(text, fields)
            else:
                yield from context.sentences(chunk[index][0], text, fields)


def read_tokenized(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    for number, text in lines:
        context.line = number
        try:  # `sentence_at` would add a fifth to the time that reading takes.
            check_length(len(text))
            if words := visible(text).split():
                yield context.sentence(words)
        except WorkbenchError as error:
            context.leave_out(number, error)


def text_chunks(lines: Iterable[NumberedLine], context: Context) -> Iterator[Chunk]:
    """Runs of lines that no sentence crosses, so that each can be read by itself."""
    for number, chunk in enumerate(chunks(lines, context, _apart)):
        if not number:
            sample = [text[:500] for _, text in chunk[:_SAMPLE]]
            several = any(len(list(context.sentence_spans(text))) > 1 for text in sample)
            taken = SENTENCES if are_sentences(sample) and not several else WRAPPED
            context.guess("lines", taken, (SENTENCES, WRAPPED))
        yield Chunk.of(chunk)


def tokenized_chunks(lines: Iterable[NumberedLine], context: Context) -> Iterator[Chunk]:
    return map(Chunk.of, chunks(lines, context))


def chunks(
    lines: Iterable[NumberedLine],
    context: Context,
    apart: Callable[[str, str, Context], bool] | None = None,
) -> Iterator[list[NumberedLine]]:
    """Runs of a thousand sentences or more, cut between any lines or those that are `apart`."""
    chunk: list[NumberedLine] = []
    size = 0
    for line in lines:
        if size > _CHUNK and (
            not apart or size > _LONGEST_CHUNK or apart(chunk[-1][1], line[1], context)
        ):
            yield chunk
            chunk, size = [], 0
        chunk.append(line)
        size += len(line[1]) + 1
    if chunk:
        yield chunk


def _apart(line: str, following: str, context: Context) -> bool:
    end = line.rstrip()[-80:]
    spans = context.sentence_spans(f"{end} {following.lstrip()[:40]}")
    return not end or any(stop == len(end) for _, stop in spans)


def write_parses(batch: ParsedBatch) -> Iterator[str]:
    for sentence, spans, warnings in zip(batch.sentences, batch.spans, batch.warnings, strict=True):
        line = bracketed(sentence.words, tuple(map(LabelledSpan._make, spans)))
        yield f"{line}\t# {'; '.join(warnings)}\n" if warnings else f"{line}\n"


_WRITER = Writer("Bracketed text", write_parses)
TEXT = Format("Plain text", ".txt .text", read_text, cut=text_chunks, parses=_WRITER)
TOKENIZED = Format("Tokens, a sentence a line", read=read_tokenized, cut=tokenized_chunks)
