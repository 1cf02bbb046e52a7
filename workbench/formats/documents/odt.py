"""OpenDocument text: the body, then its notes and frames. Comments and deletions are no text."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

from workbench.corpus.sentence import Sentence
from workbench.formats.archives import zip_parts
from workbench.formats.context import Context
from workbench.formats.interface import Format
from workbench.formats.limits import MAX_DOCUMENT_BYTES
from workbench.formats.markup import (
    BREAK,
    LINE_BREAK,
    Element,
    attributes,
    name_of,
    paragraphs,
    parse_xml,
    text_of,
)

_PARTS = ("content.xml", "meta.xml")
_NOT_TEXT = (
    "annotation tracked-changes note-citation ruby-text hidden-text table-of-content "
    "automatic-styles scripts forms number desc binary-data"
)
_STANDS_FOR = {"p": BREAK, "h": BREAK, "s": " ", "tab": " ", "line-break": LINE_BREAK}
_STANDS_FOR |= dict.fromkeys(_NOT_TEXT.split(), "")


def is_file(start: bytes, members: Sequence[str]) -> bool:
    return _PARTS[0] in members and "mimetype" in members and b".spreadsheet" not in start[:200]


def read_file(file: IO[bytes], context: Context) -> Iterator[Sentence]:
    parts = zip_parts(file, context.file, _PARTS.__contains__, MAX_DOCUMENT_BYTES)
    root, meta = (parse_xml(parts.get(name, b"<none/>"), context.file) for name in _PARTS)
    context.describe_document({"title": text_of(meta.find(".//{*}title"))})
    hidden = {
        attributes(each.getparent()).get("name", "")
        for each in root.iter("{*}text-properties")
        if attributes(each).get("display") == "none"
    }
    for aside in list(root.iter("{*}note-body", "{*}text-box")):
        if not any(_stands_for(hidden, each) == "" for each in aside.iterancestors()):
            root.append(aside)
    for number, text in enumerate(paragraphs(root, partial(_stands_for, hidden)), 1):
        yield from context.paragraph(number, text)


def _stands_for(hidden_styles: set[str], element: Element) -> str | None:
    found = attributes(element)
    is_hidden = found.get("style-name") in hidden_styles or found.get("display") == "none"
    is_caption = name_of(element) == "title" and name_of(element.getparent()) == "frame"
    return "" if is_hidden or is_caption else _STANDS_FOR.get(name_of(element))


FORMAT = Format("OpenDocument text", ".odt", read_file=read_file, is_file=is_file)
