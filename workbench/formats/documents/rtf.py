"""Rich Text Format."""

import re
from collections.abc import Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.interface import Format
from workbench.formats.records import Line

# What striprtf would give as text: hidden and deleted runs, and the addresses of links.
_UNSEEN = re.compile(
    r"(\\(?:v|deleted)(?![a-z\d]) ?)(?:\\[{}\\]|(?!\\(?:v0|deleted0|plain))[^{}])*"
)
_LINK = re.compile(r"\bHYPERLINK(?=\s+\\?[\"l])", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\\\\|\\(par|cell|nestcell)(?![a-z]) ?")


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    from striprtf.striprtf import rtf_to_text

    source = _PARAGRAPH_END.sub(lambda m: r"\par\par " if m[1] else m[0], context.whole_text(lines))
    source = _UNSEEN.sub(lambda m: m[0] if source[m.start() - 1] == "\\" else m[1], source)
    try:
        text = rtf_to_text(_LINK.sub("", source), errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise WorkbenchError(f"{context.file}: the RTF is damaged") from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves
    for number, paragraph in enumerate(filter(str.strip, text.split("\n\n")), 1):
        yield from context.paragraph(number, paragraph)


FORMAT = Format("Rich Text", ".rtf", read, signature=re.compile(r"\A\{\\rtf"))
