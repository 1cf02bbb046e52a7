"""Files, folders, standard input and pasted text, as numbered lines."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from workbench.errors import WorkbenchError
from workbench.formats import word
from workbench.formats.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from workbench.formats.records import Line

_BLOCK = 2**18
_STANDARD_INPUT = "-"
_OTHER_PROGRAMS = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\x1f\x8b": "a compressed file",
    b"SQLite format 3": "a project or another database",
}


@dataclass(frozen=True)
class Input:
    """A file, a text, or with neither standard input."""

    name: str
    path: Path | None = None
    text: str | None = None
    format: str = ""  # none means that it is detected
    in_folder: bool = False  # nobody named it, so it may be anything

    @classmethod
    def pasted(cls, text: str) -> "Input":
        return cls("Pasted text", text=text)

    @property
    def document(self) -> str:
        """The name of its sentences' document, unless it names documents itself."""
        return _encodable(self.path.stem) if self.path else self.name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""

    def lines(self) -> Iterator[Line]:
        """Of a Word file, its paragraphs."""
        try:
            if self.text is not None:
                text = _encodable(self.text)
                blocks = (text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK))
                yield from self._split(blocks)
            elif self.path is None:
                yield from self._split(self._decode(sys.stdin.buffer))
            elif self.path.stat().st_size > MAX_FILE_BYTES:
                raise WorkbenchError(f"{self.name}: over the limit of {MAX_FILE_BYTES >> 30} GB")
            elif word.is_word_file(self.path):
                yield from enumerate(word.paragraphs(self.path), 1)
            else:
                with self.path.open("rb") as file:
                    yield from self._split(self._decode(file))
        except OSError as error:
            cause = error.strerror or error
            raise WorkbenchError(f"{self.name}: cannot read it: {cause}") from error

    def _decode(self, file: BinaryIO) -> Iterator[str]:
        """The first block that is not plain ASCII settles the encoding."""
        decoder = None
        block = file.read(_BLOCK)
        for signature, what in _OTHER_PROGRAMS.items():
            if block.startswith(signature):
                raise WorkbenchError(f"{self.name}: this is {what}; give text, CSV or .docx")
        while block:
            following = file.read(_BLOCK)
            if decoder is None and (b"\0" in block or not block.isascii()):
                # The sample must not end inside a character.
                sample = block + following[: _character_start(following)]
                decoder = codecs.getincrementaldecoder(self._encoding(sample))("replace")
            yield decoder.decode(block, final=not following) if decoder else block.decode()
            block = following

    def _encoding(self, sample: bytes) -> str:
        encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
        match = charset_normalizer.from_bytes(sample, cp_isolation=encodings).best()
        if match is None or "\0" in str(match):
            raise WorkbenchError(f"{self.name}: not text in UTF-8, UTF-16 or Windows-1252")
        return match.encoding

    def _split(self, blocks: Iterable[str]) -> Iterator[Line]:
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        number, rest = 1, ""
        for block in blocks:
            *lines, rest = (rest + line_ends.decode(block.replace("\ufeff", ""))).split("\n")
            yield from enumerate(lines, number)
            number += len(lines)
            if len(rest) > MAX_LINE_CHARACTERS:
                if not (cut := rest.rfind(". ") + 1):
                    raise WorkbenchError(
                        f"{self.name}, line {number}: it runs on past the limit of "
                        f"{MAX_LINE_CHARACTERS:,} characters without a full stop"
                    )
                yield number, rest[:cut]
                rest = rest[cut:]
        if rest := rest.removesuffix("\x1a"):  # DOS's end of file
            yield number, rest


def _character_start(data: bytes) -> int:
    """Where UTF-8 has its first whole character, if that is also a boundary in UTF-16 and 32."""
    starts = (at for at in range(0, len(data), 4) if not 0x80 <= data[at] < 0xC0)
    return next(starts, len(data))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def find_inputs(paths: Iterable[Path | str], format: str = "") -> list[Input]:
    """A folder stands for the files in it and below it, and `-` for standard input."""
    inputs = []
    for path in map(Path, paths):
        if str(path) == _STANDARD_INPUT:
            inputs.append(Input("standard input", format=format))
        elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a forbidden path)
            if not (files := list(_files_below(path))):
                raise WorkbenchError(f"{path}: the folder holds no files")
            inputs += (Input(str(file), file, format=format, in_folder=True) for file in files)
        else:
            inputs.append(Input(str(path), path, format=format))
    return inputs


def _files_below(folder: Path) -> Iterator[Path]:
    unseen = (".", "~$", "__MACOSX")  # hidden files, and those that Word and macOS leave about
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(unseen))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith(unseen))
        yield from filter(os.path.isfile, files)
