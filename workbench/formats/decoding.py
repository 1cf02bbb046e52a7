"""Bytes as numbered lines of text, a block at a time."""

import codecs
import functools
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from workbench.core.errors import WorkbenchError
from workbench.formats.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from workbench.formats.records import Line

OPENING_BYTES = 4 * 2**20
"""So much of a stream settles its encoding, so that memory does not grow with its length."""

_BLOCK = 2**18
# Byte-order marks, also inside files that were joined end to end; a terminal's colours; the
# padding of a line; and the spare return of line ends that were converted for Windows twice.
_STRAY_CHARACTERS = re.compile(r"\ufeff|\x1b\[[\d;]*m|\0\0{0,99}+(?![^\r\n])|\r(?=\r\n)")


def file_lines(path: Path) -> Iterator[Line]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise WorkbenchError(f"{path}: it is over the limit of {MAX_FILE_BYTES >> 30} GB")
        with path.open("rb") as file:
            yield from stream_lines(file, str(path))
    except OSError as error:
        raise WorkbenchError(f"{path}: cannot read it: {error.strerror or error}") from error


def stream_lines(file: BinaryIO, name: str) -> Iterator[Line]:
    import charset_normalizer  # here, so that `hypertag --help` does not wait for it

    opening = file.read(OPENING_BYTES)
    match = charset_normalizer.from_bytes(
        _whole_characters(opening),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        # Tags and columns look like noise to the library, and would sway its choice.
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise not_text(name)
    reads = (functools.partial(each.read, _BLOCK) for each in (io.BytesIO(opening), file))
    blocks = itertools.chain.from_iterable(iter(read, b"") for read in reads)
    try:
        yield from _lines(codecs.iterdecode(blocks, match.encoding), name)
    except UnicodeError as error:
        raise not_text(name) from error


def text_lines(text: str, name: str) -> Iterator[Line]:
    return _lines((text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK)), name)


def not_text(name: str) -> WorkbenchError:
    return WorkbenchError(
        f"{name}: this is not text in one of UTF-8, UTF-16 and Windows-1252; save it as UTF-8"
    )


def _whole_characters(opening: bytes) -> bytes:
    """Where more follows, end after two bytes of ASCII, which cuts no character in two."""
    ends = range(len(opening), 0, -2) if len(opening) == OPENING_BYTES else ()
    return opening[: next((end for end in ends if opening[end - 2 : end].isascii()), None)]


def _lines(blocks: Iterable[str], name: str) -> Iterator[Line]:
    """The pieces of a line that is over the limit share its number."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 1, ""
    for block in blocks:
        *lines, rest = (rest + line_ends.decode(_STRAY_CHARACTERS.sub("", block))).split("\n")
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
