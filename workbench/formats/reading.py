"""Reading an input of any format as a stream of sentences and problems, in flat memory."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.formats import word
from workbench.formats.context import Context
from workbench.formats.decoding import not_text
from workbench.formats.inputs import Input
from workbench.formats.records import Item, Line, Problem
from workbench.formats.registry import FORMATS, detect, readable_suffixes

Batch: TypeAlias = Callable[[], list[Item]]
"""Some of an input's sentences. It can be pickled, and called in another process."""

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 50_000
_BATCH = 1_000
_FENCE = re.compile(r"\s*```[\w-]*\s*")  # round what is copied from a chat or a README
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")


def read(source: Input, tagset: Tagset) -> Iterator[Item]:
    for batch in batches(source, tagset):
        yield from batch()


def batches(
    source: Input, tagset: Tagset, detected: Callable[[str], object] = id
) -> Iterator[Batch]:
    """The input in batches. Text is tokenised when its batch is called; `detected` gets the format.

    An unreadable input raises, unless it merely lay in a folder.
    """
    try:
        format, lines = _open(source)
        detected(format)
        place = source.name, source.document, tagset
        if cut := FORMATS[format].cut:
            for chunk in cut(lines):
                yield functools.partial(_read_chunk, format, chunk, *place)
        else:
            items = _read_lines(format, lines, Context(*place))
            while batch := list(itertools.islice(items, _BATCH)):
                yield functools.partial(list, batch)
    except WorkbenchError as error:
        if not source.in_folder:
            raise
        yield functools.partial(list, [as_problem(source, error)])


def _open(source: Input) -> tuple[str, Iterator[Line]]:
    """The name of the input's format, and its lines."""
    if source.in_folder and source.suffix and source.suffix not in readable_suffixes():
        raise WorkbenchError(f"{source.name}: files of this type are read only if chosen by name")
    lines, start, size = source.lines(), [], 0
    for line in itertools.islice(lines, _SAMPLE_LINES):
        start.append(line)
        if (size := size + len(line[1])) > _SAMPLE_CHARACTERS:
            break
    opening = "".join(text for _, text in start)
    if opening.startswith(("%PDF-", "{\\rtf")) or len(_CONTROL.findall(opening)) > 1 + size // 50:
        raise not_text(source.name)
    whole: Iterator[Line] = itertools.chain(start, lines)
    if _FENCE.fullmatch(next((text for _, text in start if text.strip()), "")):
        start, whole = list(map(_unfenced, start)), map(_unfenced, whole)
    format = source.format or detect(source.suffix, (text[:5_000] for _, text in start))
    if format == "text" and source.path and word.is_word_file(source.path):
        format = "docx"
    return format, whole


def _unfenced(line: Line) -> Line:
    return (line[0], "") if _FENCE.fullmatch(line[1]) else line


def as_problem(source: Input, error: WorkbenchError) -> Problem:
    return Problem(source.name, 0, str(error).removeprefix(source.name).lstrip(":, "), lost=True)


def _read_chunk(
    format: str, lines: list[Line], file: str, document: str, tagset: Tagset
) -> list[Item]:
    return list(_read_lines(format, lines, Context(file, document, tagset)))


def _read_lines(format: str, lines: Iterable[Line], context: Context) -> Iterator[Item]:
    if (reader := FORMATS[format].read) is None:
        raise WorkbenchError(f"{context.file}: the format {format} is written, but not read")
    return context.interleave(reader(lines, context))


def sentences_of(
    inputs: Sequence[Input], tagset: Tagset, warn: Callable[[Problem], object]
) -> Iterator[Sentence]:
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
