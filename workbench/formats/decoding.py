"""Bytes as numbered lines of text, a block at a time."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from workbench.errors import WorkbenchError
from workbench.formats.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from workbench.formats.records import Line

_BLOCK = 2**18
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")
# Byte-order marks, also inside files that were joined end to end, and a terminal's colours.
_DEBRIS = re.compile(r"[\0\ufeff]|\x1b\[[\d;]*m")
_OTHER_PROGRAMS = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\x1f\x8b": "a compressed file",
    b"SQLite format 3": "a project or another database",
}


def read_whole(path: Path) -> str:
    return "".join(f"{line}\n" for _, line in file_lines(path))


def file_lines(path: Path) -> Iterator[Line]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise WorkbenchError(f"{path}: it is over the limit of {MAX_FILE_BYTES >> 30} GB")
        with path.open("rb") as file:
            yield from stream_lines(file, str(path))
    except OSError as error:
        raise WorkbenchError(f"{path}: cannot read it: {error.strerror or error}") from error


def stream_lines(file: BinaryIO, name: str) -> Iterator[Line]:
    return _lines(_decoded(file, name), name)


def text_lines(text: str, name: str) -> Iterator[Line]:
    return _lines((text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK)), name)


def _decoded(file: BinaryIO, name: str) -> Iterator[str]:
    """The first block that is not plain ASCII settles the encoding."""
    decoder = None
    block = file.read(_BLOCK)
    for signature, what in _OTHER_PROGRAMS.items():
        if block.startswith(signature):
            raise WorkbenchError(f"{name}: this is {what}; save its text as .txt, .csv or .docx")
    while block:
        following = file.read(_BLOCK)
        if decoder is None and (b"\0" in block or not block.isascii()):
            sample = block + following[: _character_start(following)]
            decoder = codecs.getincrementaldecoder(_encoding(sample, name))("replace")
        yield decoder.decode(block, final=not following) if decoder else block.decode()
        block = following


def _character_start(data: bytes) -> int:
    """Where a sample can end without cutting a character of UTF-8 or a unit of UTF-16 or 32."""
    starts = (at for at in range(0, len(data), 4) if not 0x80 <= data[at] < 0xC0)
    return next(starts, len(data))


def _encoding(sample: bytes, name: str) -> str:
    # Tags and columns look like noise to the library, so no amount of that rules an encoding out.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100)
    match = matches.best()
    if match is None or len(_CONTROL.findall(str(match))) > 1 + len(sample) // 50:
        raise WorkbenchError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252")
    return match.encoding


def _lines(blocks: Iterable[str], name: str) -> Iterator[Line]:
    """The pieces of a line that is over the limit share its number."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 1, ""
    for block in blocks:
        *lines, rest = (rest + line_ends.decode(_DEBRIS.sub("", block))).split("\n")
        yield from enumerate(lines, number)
        number += len(lines)
        if len(rest) > MAX_LINE_CHARACTERS:
            if not (cut := rest.rfind(". ") + 1):
                raise WorkbenchError(
                    f"{name}, line {number}: it runs on past the limit of "
                    f"{MAX_LINE_CHARACTERS:,} characters without a full stop"
                )
            yield number, rest[:cut]
            rest = rest[cut:]
    if rest := rest.removesuffix("\x1a"):  # the end of a DOS file
        yield number, rest
