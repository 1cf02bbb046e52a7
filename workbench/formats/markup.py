"""XML and HTML as trees, within limits. Nothing is fetched, and no outside entity is expanded."""

import html.entities
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.formats.fields import one_line
from workbench.formats.limits import MAX_MARKUP_NODES, MAX_NESTING, check_limit

Element: TypeAlias = Any

BREAK, LINE_BREAK = "\u2029", "\u2028"
_DECLARATION = re.compile(r"<\?xml\s[^>]*>", re.IGNORECASE)
# Older corpora use the entities of HTML without declaring them, and bare ampersands.
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:(\w+);|(?!#))", re.DOTALL)
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")


def parse_xml(xml: str | bytes, file: str) -> Element:
    """The root. Text may hold several elements side by side, and gets a root round them."""
    from lxml import etree

    _check_nodes(xml, file)
    if isinstance(xml, str):
        xml = _AMPERSAND.sub(_entity, _DECLARATION.sub("", xml))
        xml = xml if "<!DOCTYPE" in xml[:5_000] else f"<file>{xml}</file>"
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        cause = one_line(error.msg).partition(", line ")[0][:150]
        if "depth" in cause:
            cause = f"its elements nest deeper than the limit of {MAX_NESTING}"
        elif "amplification" in cause:
            cause = "its entities expand past the limit"
        raise WorkbenchError(f"{file}, line {error.lineno}: not readable XML: {cause}") from error
    return _checked_depth(root, file)


def parse_html(text: str, file: str) -> Element:
    from lxml import etree

    _check_nodes(text, file)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(_DECLARATION.sub("", text).encode(), parser)
    return etree.Element("html") if root is None else _checked_depth(root, file)


def _entity(found: re.Match[str]) -> str:
    if found[0] == "&":
        return "&amp;"
    if found[1] and found[1] not in _XML_ENTITIES:
        characters = html.entities.html5.get(f"{found[1]};", "")
        return "".join(f"&#{ord(each)};" for each in characters) or found[0]
    return found[0]


def _check_nodes(text: str | bytes, file: str) -> None:
    data = text.encode() if isinstance(text, str) else text
    count = data.count(b"<") - data.count(b"</") + data.count(b"=")
    check_limit(file, "the number of its elements and attributes", count, MAX_MARKUP_NODES)


def _checked_depth(root: Element, file: str) -> Element:
    if root.xpath(f"boolean(.{'/*' * MAX_NESTING})"):
        raise WorkbenchError(f"{file}: its elements nest deeper than the limit of {MAX_NESTING}")
    return root


def name_of(element: Element) -> str:
    """The element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """The element's attributes, by their names without namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def text_of(element: Element | None) -> str:
    return "" if element is None else one_line("".join(element.itertext()))


def paragraphs(root: Element, stands_for: Callable[[Element], str | None]) -> list[str]:
    """The text of each paragraph, with its line breaks.

    `stands_for` returns `BREAK` for an element that is a block, None for one whose text runs on,
    or else the text to put in its place, which is empty for what is not text.
    """
    blocks = "".join(_pieces(root, stands_for)).split(BREAK)
    texts = ("\n".join(map(one_line, block.split(LINE_BREAK))).strip() for block in blocks)
    return list(filter(None, texts))


def _pieces(element: Element, stands_for: Callable[[Element], str | None]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        yield (mark := stands_for(child)) or ""
        if mark is None or mark == BREAK:
            yield from _pieces(child, stands_for)
            yield mark or ""
        yield child.tail or ""
