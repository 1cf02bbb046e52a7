"""Word files: the body, tables, text boxes and notes, with tracked changes accepted."""

import re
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

_TEXT_PART = re.compile(r"word/(document|footnotes|endnotes)\d*\.xml")
_STYLES, _PROPERTIES = "word/styles.xml", "docProps/core.xml"
_STANDS_FOR = {
    "p": BREAK,
    "tab": " ",
    "ptab": " ",
    "br": LINE_BREAK,
    "cr": LINE_BREAK,
    "noBreakHyphen": "-",
    **dict.fromkeys(("del", "moveFrom", "Fallback", "rt", "oMath", "pPr"), ""),
}


def is_file(start: bytes, members: Sequence[str]) -> bool:
    return any(map(_TEXT_PART.fullmatch, members))


def read_file(file: IO[bytes], context: Context) -> Iterator[Sentence]:
    def wanted(name: str) -> bool:
        return bool(_TEXT_PART.fullmatch(name)) or name in (_STYLES, _PROPERTIES)

    parts = zip_parts(file, context.file, wanted, MAX_DOCUMENT_BYTES)
    styles = parse_xml(parts.pop(_STYLES, b"<none/>"), context.file).iter("{*}style")
    hidden = {attributes(each).get("styleId") for each in styles if _vanishes(each)}
    properties = parse_xml(parts.pop(_PROPERTIES, b"<none/>"), context.file)
    context.describe_document({"title": text_of(properties.find("{*}title"))})
    texts: list[str] = []
    for xml in parts.values():
        root = parse_xml(xml, context.file)
        for each in root.iter():  # Only w:t holds text. Others hold field codes or measures.
            each.text, each.tail = each.text if name_of(each) == "t" else None, None
        for box in list(
            root.iter("{*}txbxContent")
        ):  # It would cut the sentence that it stands in.
            if not any(_stands_for(hidden, each) == "" for each in box.iterancestors()):
                root.append(box)
        texts += paragraphs(root, partial(_stands_for, hidden))
    for number, text in enumerate(texts, 1):
        yield from context.paragraph(number, text)


def _stands_for(hidden_styles: set[str | None], element: Element) -> str | None:
    name = name_of(element)
    if name in ("r", "p") and hidden_styles:
        style = element.find(f"{{*}}{name}Pr/{{*}}{name}Style")
        if style is not None and attributes(style).get("val") in hidden_styles:
            return ""
    return "" if name == "r" and _vanishes(element) else _STANDS_FOR.get(name)


def _vanishes(run_or_style: Element) -> bool:
    mark = run_or_style.find("{*}rPr/{*}vanish")
    return mark is not None and attributes(mark).get("val") not in ("0", "false", "off")


FORMAT = Format("Word document", ".docx .docm", read_file=read_file, is_file=is_file)
