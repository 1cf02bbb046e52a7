"""The text of a PDF, less its running heads and page numbers. A problem's line is its page."""

import contextlib
import itertools
import math
import re
import statistics
import threading
from collections.abc import Iterator, Sequence
from typing import IO, Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.documents.page_margins import (
    SMALLER,
    PrintedLine,
    body_size,
    without_margins,
)
from workbench.formats.documents.pdf_streams import check_streams
from workbench.formats.inputs import SENTENCES
from workbench.formats.interface import Format
from workbench.formats.limits import MAX_DOCUMENT_BYTES, MAX_PAGES, check_limit, check_size
from workbench.formats.records import NumberedLine
from workbench.formats.text_layout import is_item, joined

_PDFIUM = threading.Lock()  # It is not safe on two threads at once.
_LINE = re.compile(r"[^\r\n\ufffe\x02]+[\ufffe\x02]?")  # Those two mark a word that a line broke.
_CHARACTERS = {0xFFFE: "-", 2: "-"} | str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_SHORT, _GAP = 0.7, 1.35


def is_file(start: bytes, members: Sequence[str]) -> bool:
    return start.lstrip().startswith(b"%PDF-")


def read_file(file: IO[bytes], context: Context) -> Iterator[Sentence]:
    check_streams(file.read(), context.file)
    file.seek(0)
    pages = _pages(file, context)
    if not any(pages):
        raise WorkbenchError(
            f"{context.file}: it has no text, as a scanned PDF has none; run OCR on it first"
        )
    if empty := [number for number, page in enumerate(pages, 1) if not page]:
        context.warn(empty[0], f"{len(empty):,} of its pages have no text; are they scanned?")
    small, lines = SMALLER * body_size(pages), without_margins(pages)
    # Footnotes and captions follow the body, so that they cut none of its sentences.
    for part in ([e for e in lines if e.size >= small], [e for e in lines if e.size < small]):
        for page, text in _paragraphs(part, context.choices.lines == SENTENCES):
            yield from context.paragraph(page, text)


def _pages(file: IO[bytes], context: Context) -> list[list[PrintedLine]]:
    import pypdfium2

    pages, size = [], 0
    try:
        with _PDFIUM, contextlib.closing(pypdfium2.PdfDocument(file)) as document:
            check_limit(context.file, "the number of its pages", len(document), MAX_PAGES)
            found = {key: document.get_metadata_value(key.title()) for key in ("title", "author")}
            unset = ("untitled", "anonymous", "(anonymous)")
            context.describe_document({k: v for k, v in found.items() if v.lower() not in unset})
            for number in range(len(document)):
                with contextlib.closing(document[number]) as page:
                    pages.append(list(_lines(page.get_textpage(), number + 1)))
                size += sum(len(line.text) for line in pages[-1])
                check_size(context.file, "its text", size, MAX_DOCUMENT_BYTES)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise WorkbenchError(f"{context.file}: the PDF is damaged, or needs a password") from error
    return pages


def _lines(page: Any, number: int) -> Iterator[PrintedLine]:
    """A line is measured at its middle, past any footnote's number or large initial."""
    from pypdfium2 import raw

    text, matrix = page.get_text_range(), raw.FS_MATRIX()
    for found in _LINE.finditer(text):
        if line := found[0].translate(_CHARACTERS).strip():
            letters = [at for at in range(*found.span()) if not text[at].isspace()]
            index = raw.FPDFText_GetCharIndexFromTextIndex(page, letters[len(letters) // 2])
            if index >= 0 and raw.FPDFText_GetMatrix(page, index, matrix):
                size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
                yield PrintedLine(number, line, round(matrix.f), round(size, 1))


def _paragraphs(lines: Sequence[PrintedLine], by_line: bool) -> Iterator[NumberedLine]:
    """A paragraph ends where the type changes size, at a gap, or after a short line."""
    if not lines:
        return
    steps = [a.baseline - b.baseline for a, b in itertools.pairwise(lines) if a.page == b.page]
    step = statistics.median_low([each for each in steps if each > 0] or [math.inf])
    width = statistics.median_high(len(line.text) for line in lines)
    start = 0
    for end, (line, following) in enumerate(itertools.pairwise(lines), 1):
        gap = line.page == following.page and line.baseline - following.baseline > _GAP * step
        is_short = len(line.text) < _SHORT * width and line.text[-1] not in ",-"
        ends = (gap or is_short) and not following.text[0].islower()
        starts_item = is_item(following.text) and (is_short or line.text[-1] in ".:?!")
        if by_line or ends or starts_item or abs(line.size - following.size) > 1:
            yield lines[start].page, joined([each.text for each in lines[start:end]])
            start = end
    yield lines[start].page, joined([each.text for each in lines[start:]])


FORMAT = Format("PDF", ".pdf", read_file=read_file, is_file=is_file)
