"""Books from Project Gutenberg: the text is what lies between the START and END lines."""

import itertools
import re
from collections.abc import Iterable, Iterator

from workbench.corpus.sentence import Sentence
from workbench.formats import plain
from workbench.formats.context import Context
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine

_START = re.compile(
    r"^\s*(?:\*{3}\s*START\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG|\*END\*\s*THE SMALL PRINT)",
    re.IGNORECASE | re.MULTILINE,
)
# The licence of the oldest books is so long that their opening does not reach its end.
_SIGNATURE = re.compile(rf"{_START.pattern}|^\*{{3}}\s*START\W+THE SMALL PRINT", _START.flags)
_END = re.compile(
    r"\s*(?:\*{3}\s*)?END\s+OF\s+(?:TH(?:E|IS)\s+)?PROJECT\s+GUTENBERG", re.IGNORECASE
)
_FIELD = re.compile(
    r"\s*(Title|Author|Translator|Language|Release +date): *([^\[]*)", re.IGNORECASE
)
_CREDIT = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced))", re.IGNORECASE
)
_PICTURE = re.compile(r"\s*\[(?:Illustration|Transcriber)")
_LONGEST_NOTE = 12  # lines, in case its bracket is never closed
_ITALICS = re.compile(r"(?<![^\W_])_(?=\S)|(?<=\S)_(?![^\W_])")


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    """Books may have been joined end to end."""
    lines, fields, books = iter(lines), dict[str, str](), 0
    for _, line in lines:
        if field := _FIELD.match(line):
            fields["_".join(field[1].lower().split())] = field[2]
        elif _START.match(line):
            if "*" not in line.rstrip()[-1:]:  # A long title wraps.
                next((rest for _, rest in lines if not rest.strip() or "***" in rest), "")
            context.start_document("" if books else context.file_document, fields)
            body = itertools.takewhile(lambda each: not _END.match(each[1]), lines)
            yield from plain.read_text(_without_additions(body), context)
            fields, books = {}, books + 1


def _without_additions(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    """The lines without the volunteers' credit, notes of pictures, and marks for italics."""
    at_start, skipping, open_until = True, False, 0
    for number, line in lines:
        if not line.strip():
            skipping = number < open_until
        elif _PICTURE.match(line):
            skipping, open_until = True, number + _LONGEST_NOTE
        elif at_start and _CREDIT.match(line):
            skipping = True
        if line.rstrip().endswith("]"):
            open_until = 0
        at_start = at_start and (skipping or not line.strip())
        yield number, "" if skipping else _ITALICS.sub("", line)


FORMAT = Format("Project Gutenberg book", read=read, signature=_SIGNATURE)
