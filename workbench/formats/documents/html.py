"""Web pages, and HTML inside the cells of a table. Menus, scripts and hidden parts are no text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from workbench.corpus.sentence import Metadata, Sentence
from workbench.formats.context import Context
from workbench.formats.fields import one_line
from workbench.formats.interface import Format
from workbench.formats.markup import BREAK, LINE_BREAK, Element, paragraphs, parse_html, text_of
from workbench.formats.records import NumberedLine
from workbench.formats.text_layout import visible

_BLOCKS = (
    "p|div|h[1-6]|li|ul|ol|dl|dt|dd|table|tr|td|th|caption|blockquote|section|article|main|header|"
    "footer|aside|figure|figcaption|address|details|summary|pre|hr|center|body|form"
)
_BLOCK = re.compile(_BLOCKS)
_NOT_TEXT = re.compile(
    "head|title|script|style|noscript|template|nav|menu|button|select|textarea|label|svg|math|"
    "canvas|iframe|object|audio|video|dialog|rt|rp|del|s|strike"
)
_FURNITURE = re.compile(
    r"nav|navbar|navigation|(main-?|site-)?(menu|nav)|sidebar|breadcrumbs?|banner|contentinfo|"
    r"complementary|search|(site-)?footer|cookies?(-banner|-notice|-consent)?|skip-link|sr-only|"
    r"toc|pagenum|pg-boilerplate|mw-editsection|navbox|"
    r"footnote-(ref|back|backref)|doc-(noteref|backlink)"
)
_NOTE = re.compile(r"(doc-)?(foot|end|side)notes?(-list)?")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SIGNATURE = re.compile(
    r"\A(?:<\?xml[^>]*>\s*|<!--.{0,500}?-->\s*){0,3}<(?:!doctype\s+html|html|head>|body|meta )",
    re.IGNORECASE | re.DOTALL,
)
_MARKUP = re.compile(
    rf"</?(?:{_BLOCKS}|br|a|b|i|u|em|strong|span|font|img|sup|sub|code|small|script|style)"
    r"(?:\s+[\w-]+=[^<>]*|\s*/?)>|&(?:[a-z]{2,8}\d{0,2}|#\d{2,6}|#x[\da-f]{2,5});",
    re.IGNORECASE,
)
_META = {"author": "author", "date": "date", "article:published_time": "date"}


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    root = parse_html(context.whole_text(lines), context.file)
    found = {"title": text_of(root.find("head/title")), "language": root.get("lang", "")}
    for meta in root.iter("meta"):
        if name := _META.get((meta.get("name") or meta.get("property") or "").lower()):
            found[name] = meta.get("content", "")
    context.describe_document(found)
    main = root.xpath("//main[not(@hidden)] | //*[@role='main']")
    content = main[0] if main else root
    # A wrapper's class may name the layout, as “page sidebar” does; it is no sidebar then.
    texts = content.xpath(".//p[normalize-space()]")
    holders = Counter(each for text in texts for each in text.iterancestors())
    for holder, count in holders.items():
        if count == len(texts) > 1:
            for key in ("class", "id"):
                holder.attrib.pop(key, None)
    yield from tree_sentences(content, context)


def tree_sentences(root: Element, context: Context) -> Iterator[Sentence]:
    for pre in root.iter("pre"):  # Its line ends count.
        pre.text = (pre.text or "").replace("\n", LINE_BREAK)
    for number, text in enumerate(paragraphs(root, _stands_for), 1):
        yield from context.paragraph(number, text)


def cell_sentences(text: str, metadata: Metadata, context: Context) -> Iterator[Sentence]:
    """The sentences of a table's cell or a JSON string, which may hold HTML."""
    for paragraph in _cell_paragraphs(text, context):
        yield from context.paragraph(context.line, paragraph, metadata)


def without_markup(text: str, context: Context) -> str:
    return one_line(visible(" ".join(_cell_paragraphs(text, context))))


def _cell_paragraphs(text: str, context: Context) -> list[str]:
    if not _MARKUP.search(text):
        return [text]
    return paragraphs(parse_html(text.replace("\n\n", "<p>"), context.file), _stands_for)


def _stands_for(element: Element) -> str | None:
    name = str(element.tag)
    if name == "br":
        return LINE_BREAK
    if _NOT_TEXT.fullmatch(name) or _is_hidden(element) or _is_furniture(element):
        return ""
    if name == "pre" and element.find("code") is not None:
        return ""
    return BREAK if _BLOCK.fullmatch(name) else None


def _is_hidden(element: Element) -> bool:
    hidden = element.get("hidden") is not None or element.get("aria-hidden") == "true"
    return hidden or bool(_HIDDEN.search(element.get("style", "")))


def _is_furniture(element: Element) -> bool:
    """Whether it belongs to the site and not to the text, or only points to a note."""
    given = (element.get(key, "") for key in ("role", "class", "id", "epub:type"))
    names = " ".join(given).lower().split()
    if any(map(_NOTE.fullmatch, names)):
        return False
    if element.tag in ("header", "footer", "aside"):
        in_text = next(element.iterancestors("article", "main"), None) is not None
        return element.tag != "header" or not in_text
    if element.tag == "sup":
        is_link = element.find("a") is not None or element.getparent().tag == "a"
        return is_link or "reference" in names
    return element.tag != "body" and any(map(_FURNITURE.fullmatch, names))


FORMAT = Format("Web page", ".html .htm .xhtml", read, signature=_SIGNATURE)
