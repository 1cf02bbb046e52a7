"""Files, folders, standard input and pasted text, as numbered lines."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.formats import decoding, word
from workbench.formats.records import Line

_STANDARD_INPUT = "-"
_OTHER_PROGRAMS = {
    suffix: what
    for suffixes, what in {
        ".pdf": "a PDF file; save or paste its text",
        ".doc .rtf .odt .pages": "a word processor's own file; save it as .docx or .txt",
        ".xls .xlsx .ods .numbers": "a workbook; save its sheet as .csv",
        ".html .htm": "a web page; save or paste its text",
        ".zip .gz .tgz .bz2 .xz .7z": "an archive; unpack it first",
        ".hypertag": "a project; export its corpus first",
    }.items()
    for suffix in suffixes.split()
}


@dataclass(frozen=True)
class Input:
    """A file or a pasted text. With neither `path` nor `text`, it is standard input."""

    name: str
    path: Path | None = None
    text: str | None = None
    format: str = ""  # none means that it is detected
    in_folder: bool = False  # found in a folder, so a failure to read it is only a problem

    @classmethod
    def pasted(cls, text: str, format: str = "") -> "Input":
        return cls("Pasted text", text=text, format=format)

    @property
    def document(self) -> str:
        """The name of its sentences' document, unless it names documents itself."""
        return _encodable(self.path.stem) if self.path else self.name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""

    def lines(self) -> Iterator[Line]:
        """The lines of a Word file have the numbers of their paragraphs."""
        if self.text is not None:
            return decoding.text_lines(_encodable(self.text), self.name)
        if self.path is None:
            return decoding.stream_lines(sys.stdin.buffer, self.name)
        if word.is_word_file(self.path):
            return word.lines(self.path)
        if what := _OTHER_PROGRAMS.get(self.suffix):
            raise WorkbenchError(f"{self.name}: this is {what}")
        return decoding.file_lines(self.path)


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
