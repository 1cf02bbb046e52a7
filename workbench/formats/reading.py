"""Reading an input of any format as a stream of sentences and problems, in flat memory."""

import contextlib
import functools
import io
import itertools
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, TypeAlias

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset, default_tagset
from workbench.formats import archives, decoding, limits
from workbench.formats.context import MADE_BY, Context
from workbench.formats.inputs import PERSON, Input, encodable
from workbench.formats.records import Chunk, Guess, Item, NumberedLine, Problem
from workbench.formats.registry import FORMATS, detect, detect_binary, readable_suffixes
from workbench.formats.tables import workbook
from workbench.formats.tables.rows import TableRow, table_rows

Batch: TypeAlias = Callable[[], list[Item]]
"""Some of an input's sentences. It can be pickled, and called in another process."""

Detected: TypeAlias = Callable[[Input, str], object]
Warn: TypeAlias = Callable[[Problem], object]

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 50_000
_BATCH = 1_000
_FENCE = re.compile(r"\s*```[\w-]*\s*")  # round what is copied from a chat or a README
_CONTROL = re.compile(r"[\0-\x08\x0e-\x14\x16-\x19]")  # CHAT marks times with \x15
_OTHER_PROGRAMS = {
    ".doc": "an older Word file; save it as .docx",
    ".pages": "a Pages file; export it as .docx",
    ".numbers": "a Numbers file; export it as .xlsx",
    ".pptx": "a presentation; export it as .pdf",
    ".7z": "a 7-Zip archive; unpack it first",
    ".rar": "a RAR archive; unpack it first",
    ".hypertag": "a project; export its corpus first",
}


@dataclass(frozen=True)
class UnreadBatch:
    """A batch whose reading is still to do, so that it is worth sending to another process."""

    before: list[Item]  # what was read since the last batch
    format: str
    chunk: Chunk
    context: Context

    def __call__(self) -> list[Item]:
        return list(self)

    def __iter__(self) -> Iterator[Item]:
        yield from self.before
        yield from _read_lines(self.format, self.chunk, self.context.fork())


def read(source: Input, tagset: Tagset) -> Iterator[Sentence | Problem]:
    for batch in batches(source, tagset):
        for item in batch():
            if not isinstance(item, Guess):
                yield item
            elif item.choice == MADE_BY and item.taken != PERSON:
                message = f"these analyses are by {item.taken}, and no person has checked them"
                yield Problem(source.name, 0, message)


def batches(source: Input, tagset: Tagset, detected: Detected | None = None) -> Iterator[Batch]:
    """The input in batches. Text and CoNLL-U are read when their batch is called.

    `detected` gets the input, or each member of an archive, and its format, before its batches.
    An unreadable input raises, unless it merely lay in a folder.
    """
    return _InputReader(tagset, detected).of(source)


def first_batches(source: Input, tagset: Tagset, format: str) -> Iterator[Batch]:
    """The first batch of the input, or of each member of an archive, if it is in this format."""
    return _InputReader(tagset, sampled=format).of(source)


def lines_of(source: Input, warn: Warn = id) -> Iterator[NumberedLine]:
    """The lines of a text, whatever its format. `warn` is told of an encoding that was guessed."""
    context = Context(source, default_tagset())
    if source.text is not None:
        yield from decoding.text_lines(encodable(source.text), context)
    else:
        with _opened(source) as file:
            _require_plain_text(source, start := file.read(decoding.BLOCK))
            yield from decoding.decoded_lines(itertools.chain([start], _blocks(file)), context)
    for note in context.take_notes():
        if isinstance(note, Problem):
            warn(note)


def tables_of(source: Input, warn: Warn) -> dict[str, list[TableRow]]:
    """The rows of each sheet of a workbook. A text file is one sheet, without a name."""
    context = Context(source, default_tagset())
    if readable_suffixes().get(source.suffix) == "workbook":
        with _opened(source) as file:
            tables = workbook.sheet_rows(file, context)
    else:
        lines = list(itertools.islice(lines_of(source, warn), limits.MAX_TABLE_LINES + 1))
        limits.check_limit(
            source.name, "the number of its lines", len(lines), limits.MAX_TABLE_LINES
        )
        tables = {"": table_rows(lines, context)}
    for note in context.take_notes():
        if isinstance(note, Problem):
            warn(note)
    return tables


def whole_tables_of(source: Input) -> tuple[dict[str, list[TableRow]], list[Problem]]:
    """The sheets and any warnings. A table of which a part was lost is refused."""
    problems: list[Problem] = []
    sheets = tables_of(source, problems.append)
    if lost := next((problem for problem in problems if problem.lost), None):
        raise WorkbenchError(f"{lost}, so the table cannot be read")
    return sheets, problems


@contextlib.contextmanager
def _opened(source: Input) -> Iterator[IO[bytes]]:
    try:
        if source.path is None:
            yield sys.stdin.buffer
            return
        limits.check_size(source.name, "it", source.path.stat().st_size, limits.MAX_FILE_BYTES)
        with source.path.open("rb") as file:
            yield file
    except OSError as error:
        raise WorkbenchError(f"{source.name}: cannot read it: {error.strerror or error}") from error


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(functools.partial(file.read, decoding.BLOCK), b"")


class _InputReader:
    def __init__(self, tagset: Tagset, detected: Detected | None = None, sampled: str = "") -> None:
        self._tagset, self._detected, self._sampled = tagset, detected, sampled
        self._allowance: archives.Allowance | None = None

    def of(self, source: Input) -> Iterator[Batch]:
        if source.text is None:
            return self._of_file(source, _opened(source))
        context = Context(source, self._tagset)
        return self._of_lines(source, decoding.text_lines(encodable(source.text), context), context)

    def _of_file(
        self,
        source: Input,
        opened: contextlib.AbstractContextManager[IO[bytes]],
        depth: int = 0,
    ) -> Iterator[Batch]:
        try:
            _check_suffix(source)
            with opened as file:
                yield from self._of_bytes(source, file, depth)
        except WorkbenchError as error:
            if not source.in_folder:
                raise
            yield functools.partial(list, [as_problem(source, error)])

    def _of_bytes(self, source: Input, file: IO[bytes], depth: int) -> Iterator[Batch]:
        start, context = file.read(decoding.BLOCK), Context(source, self._tagset)
        if not archives.is_archive(start) and not detect_binary(start, ()):
            if source.suffix == ".docx":
                raise WorkbenchError(f"{source.name}: not a Word file, or a damaged one")
            blocks = itertools.chain([start], _blocks(file))
            yield from self._of_lines(source, decoding.decoded_lines(blocks, context), context)
            return
        if not file.seekable():
            file = io.BytesIO(start + file.read(limits.MAX_WORKBOOK_BYTES))
            limits.check_size(source.name, "a pipe", file.seek(0, 2), limits.MAX_WORKBOOK_BYTES)
        is_zip = start.startswith(archives.ZIP)
        format = detect_binary(
            start, archives.open_zip(file, source.name).namelist() if is_zip else ()
        )
        if format and (read_file := FORMATS[format].read_file):
            if self._begin(source, format):
                file.seek(0)
                yield from self._taken(_in_batches(context.interleave(read_file(file, context))))
            return
        limits.check_limit(
            source.name, "the nesting of archives", depth + 1, limits.MAX_ARCHIVE_DEPTH
        )
        self._allowance = self._allowance or archives.Allowance.of(source, file.seek(0, 2))
        for member, content in archives.unpack(source, file, start, self._allowance):
            yield from self._of_file(member, contextlib.nullcontext(content), depth + 1)

    def _of_lines(
        self, source: Input, lines: Iterator[NumberedLine], context: Context
    ) -> Iterator[Batch]:
        format, lines = _with_format(source, lines, context)
        if not self._begin(source, format):
            return
        if cut := FORMATS[format].cut:
            yield from self._taken(_cut_batches(format, cut(lines, context), context))
        else:
            yield from self._taken(_in_batches(_read_lines(format, lines, context)))

    def _begin(self, source: Input, format: str) -> bool:
        """Report the format of an input or a member, and say whether that is to be read."""
        if self._detected:
            self._detected(source, format)
        return self._sampled in ("", format)

    def _taken(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        return itertools.islice(batches, 1) if self._sampled else batches


def _check_suffix(source: Input) -> None:
    if source.in_folder and source.suffix and source.suffix not in readable_suffixes():
        raise WorkbenchError(f"{source.name}: files of this type are read only if chosen by name")
    if what := _OTHER_PROGRAMS.get(source.suffix):
        raise WorkbenchError(f"{source.name}: this is {what}")


def _require_plain_text(source: Input, start: bytes) -> None:
    what = _OTHER_PROGRAMS.get(source.suffix, "").partition(";")[0]
    if what or archives.is_archive(start) or detect_binary(start, ()):
        raise WorkbenchError(
            f"{source.name}: this is {what or 'a PDF, an office document or an archive'}, "
            "and a file of plain text is needed here"
        )


def _with_format(
    source: Input, lines: Iterator[NumberedLine], context: Context
) -> tuple[str, Iterator[NumberedLine]]:
    """The name of the input's format, and its lines again."""
    start, size = [], 0
    for line in itertools.islice(lines, _SAMPLE_LINES):
        start.append(line)
        if (size := size + len(line[1])) > _SAMPLE_CHARACTERS:
            break
    if len(_CONTROL.findall("".join(text for _, text in start))) > 1 + size // 50:
        raise decoding.not_text(context)
    whole: Iterator[NumberedLine] = itertools.chain(start, lines)
    first = next((text for _, text in start if text.strip()), "")
    if _FENCE.fullmatch(first) and readable_suffixes().get(source.suffix) != "markdown":
        start, whole = list(map(_unfenced, start)), map(_unfenced, whole)
    return source.format or detect(source.suffix, [text[:5_000] for _, text in start]), whole


def _unfenced(line: NumberedLine) -> NumberedLine:
    return (line[0], "") if _FENCE.fullmatch(line[1]) else line


def as_problem(source: Input, error: WorkbenchError) -> Problem:
    return Problem(source.name, 0, str(error).removeprefix(source.name).lstrip(":, "), lost=True)


def _in_batches(items: Iterator[Item]) -> Iterator[Batch]:
    return (functools.partial(list, batch) for batch in batched(items, _BATCH))


def _cut_batches(
    format: str, pieces: Iterable[Chunk | Sentence], context: Context
) -> Iterator[Batch]:
    items: list[Item] = []
    for piece in context.interleave(pieces):
        if isinstance(piece, Chunk):
            yield UnreadBatch(items, format, piece, context.fork())
            items = []
        else:
            items.append(piece)
            if len(items) == _BATCH:
                yield functools.partial(list, items)
                items = []
    if items:
        yield functools.partial(list, items)


def _read_lines(format: str, lines: Iterable[NumberedLine], context: Context) -> Iterator[Item]:
    if (reader := FORMATS[format].read) is None:
        raise WorkbenchError(f"{context.file}: the format {format} is written, but not read")
    return context.interleave(reader(lines, context))


def sentences_of(inputs: Sequence[Input], tagset: Tagset, warn: Warn) -> Iterator[Sentence]:
    """The inputs' sentences. If there is none, it raises one error and gives no warnings."""
    items = (item for source in inputs for item in read(source, tagset))
    held: list[Problem] = []
    for item in items:
        if isinstance(item, Sentence):
            break
        held.append(item)
    else:
        warn(require_empty_treebank(inputs, held))
        return
    unmapped = set()
    for each in itertools.chain(held, [item], items):
        if isinstance(each, Sentence):
            yield each
        elif not each.tag or each.tag not in unmapped:
            unmapped.add(each.tag)
            warn(each)


def require_empty_treebank(inputs: Sequence[Input], problems: Sequence[Problem]) -> Problem:
    """Raise for inputs that gave no sentence. CoNLL-U may be empty, and gets a warning instead."""
    if cause := next((problem for problem in problems if problem.lost), None):
        raise WorkbenchError(f"{cause}; no sentence could be read")
    where = inputs[0].name if len(inputs) == 1 else f"{len(inputs)} files"
    empty = Problem(where, 0, "there are no sentences to read")
    if any(readable_suffixes().get(source.suffix) != "conllu" for source in inputs):
        raise WorkbenchError(str(empty))
    return empty
