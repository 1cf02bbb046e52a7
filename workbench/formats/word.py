"""The paragraphs of a Word file: its body, tables and text boxes, with tracked changes accepted."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.formats.limits import MAX_UNPACKED_BYTES, MAX_UNPACKED_TEXT_BYTES
from workbench.formats.records import Line

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", _FALLBACK)
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_PICTURES = ("word/media/", "word/embeddings/", "word/fonts/")


def is_word_file(path: Path) -> bool:
    try:
        if not path.is_file():  # A pipe can be read only once.
            return False
        with zipfile.ZipFile(path) as archive:
            return any(name.startswith("word/") for name in archive.namelist())
    except OSError:
        return False
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return path.suffix.lower() == ".docx"


def lines(path: Path) -> Iterator[Line]:
    """Each has the number of its paragraph."""
    body = _open(path)
    for element in list(body.iter(*_UNSEEN)):
        element.getparent().remove(element)
    for number, paragraph in enumerate(body.iter(f"{_W}p"), 1):
        pieces = (
            _CHARACTERS.get(piece.tag) or piece.text or ""
            for piece in paragraph.iter(f"{_W}t", *_CHARACTERS)
            if next(piece.iterancestors(f"{_W}p")) is paragraph  # not in a text box inside it
        )
        yield from ((number, line) for line in "".join(pieces).splitlines() or [""])


def _open(path: Path) -> Any:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, archive.infolist())
        return docx.Document(str(path)).element
    except WorkbenchError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and docx each have errors of their own.
        raise WorkbenchError(f"{path}: not a Word file, or a damaged or locked one") from error


def _check_size(path: Path, members: list[zipfile.ZipInfo]) -> None:
    texts = [member for member in members if not member.filename.startswith(_PICTURES)]
    for parts, limit in ((members, MAX_UNPACKED_BYTES), (texts, MAX_UNPACKED_TEXT_BYTES)):
        if sum(part.file_size for part in parts) > limit:
            raise WorkbenchError(f"{path}: unpacked, it is over the limit of {limit >> 20} MB")
