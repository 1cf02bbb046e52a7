"""Rich Text Format: the body, then its notes and text boxes."""

import re
from collections.abc import Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine

# What striprtf would give as text: hidden and deleted runs, and the addresses of links.
_UNSEEN = re.compile(
    r"(\\(?:v|deleted)(?![a-z\d]) ?)(?:\\[{}\\]|(?!\\(?:v0|deleted0|plain))[^{}])*"
)
_LINK = re.compile(r"\bHYPERLINK(?=\s+\\?[\"l])", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\\\\|\\(par|cell|nestcell)(?![a-z]) ?")
_TOKEN = re.compile(r"\\bin(\d{1,9}) ?|\\.|\{\s*(?:\\\*\s*)?\\([a-z]+)|[{}]")
_ASIDES = ("footnote", "shptxt")  # An endnote is a footnote with \ftnalt.
_UNREAD_GROUPS = ("header", "footer", "annotation", "shprslt")


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    from striprtf.striprtf import rtf_to_text

    source = _PARAGRAPH_END.sub(lambda m: r"\par\par " if m[1] else m[0], context.whole_text(lines))
    source = _UNSEEN.sub(lambda m: m[0] if source[m.start() - 1] == "\\" else m[1], source)
    try:
        text = rtf_to_text(_with_asides_last(_LINK.sub("", source)), errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise WorkbenchError(f"{context.file}: the RTF is damaged") from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves
    for number, paragraph in enumerate(filter(str.strip, text.split("\n\n")), 1):
        yield from context.paragraph(number, paragraph)


def _with_asides_last(source: str) -> str:
    """Notes and text boxes become paragraphs after the body, since striprtf leaves them out."""
    body, asides = [], []
    groups: list[str] = []  # the first control word of each one that is open
    copied = position = aside_start = 0
    while token := _TOKEN.search(source, position):
        position = token.end() + int(token[1] or 0)
        if token[0][0] == "{":
            name = token[2] or ""
            if name in _ASIDES:
                if any(each.startswith(_ASIDES + _UNREAD_GROUPS) for each in groups):
                    name = ""
                else:
                    body.append(source[copied : token.start()])
                    copied, aside_start = token.start(), position
            groups.append(name)
        elif token[0] == "}" and groups:
            if groups.pop() in _ASIDES:
                asides.append(rf"\par\par {{{source[aside_start:position]}")
                copied = position
            if not groups:
                return "".join([*body, source[copied : token.start()], *asides, "}"])
    return "".join([*body, source[copied:], *asides])


FORMAT = Format("Rich Text", ".rtf", read, signature=re.compile(r"\A\{\\rtf"))
