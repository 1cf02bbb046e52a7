"""A Word file's paragraphs: body, tables, text boxes and notes, with tracked changes accepted."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.formats.limits import MAX_UNPACKED_BYTES
from workbench.formats.records import Line

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", _FALLBACK)
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_TEXT_PART = re.compile(r"word/(document|footnotes|endnotes)\d*\.xml")
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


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
    parts = _text_parts(path)
    for element in [unseen for part in parts for unseen in part.iter(*_UNSEEN)]:
        element.clear()
    paragraphs = (paragraph for part in parts for paragraph in part.iter(f"{_W}p"))
    for number, paragraph in enumerate(paragraphs, 1):
        pieces = (
            _CHARACTERS.get(piece.tag) or piece.text or ""
            for piece in paragraph.iter(f"{_W}t", *_CHARACTERS)
            if next(piece.iterancestors(f"{_W}p")) is paragraph  # not in a text box inside it
        )
        yield from ((number, line) for line in "".join(pieces).splitlines() or [""])


def _text_parts(path: Path) -> list[Any]:
    from docx.oxml import parse_xml

    try:
        with zipfile.ZipFile(path) as archive:
            return [
                parse_xml(xml.replace(_STRICT, _W[1:-1].encode())) for xml in _unpack(archive, path)
            ]
    except WorkbenchError:
        raise
    except Exception as error:  # zipfile, zlib and lxml each have errors of their own.
        raise WorkbenchError(f"{path}: not a Word file, or a damaged or locked one") from error


def _unpack(archive: zipfile.ZipFile, path: Path) -> Iterator[bytes]:
    members = [each for each in archive.infolist() if _TEXT_PART.fullmatch(each.filename)]
    if not members:
        raise zipfile.BadZipFile
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES >> 20
        raise WorkbenchError(f"{path}: unpacked, its text is over the limit of {limit} MB")
    for member in sorted(members, key=lambda member: member.filename):
        with archive.open(member) as file:
            yield file.read(member.file_size)  # Given no size, zipfile unpacks all that there is.
