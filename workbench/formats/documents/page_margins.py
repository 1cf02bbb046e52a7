"""Running heads, running feet and page numbers, told from the body of a printed page.

They stand in a margin: a height at which most pages have nothing, or a line that is set apart from
the body. Repetition alone never suffices, because bodies repeat their lines too.
"""

import itertools
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.formats.text_layout import SENTENCE_STOPS

_PAGE_NUMBER = re.compile(r"\W*(?:(?i:page|p\.)\s*)?(\d{1,5}|[ivx]+)(?:\s*(?:of|/)\s*\d+)?[^\w.]*")
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_SENTENCE_END = re.compile(rf"[{SENTENCE_STOPS}][\"'”’»)]*$")
SMALLER = 0.92  # of the body's type size
_APART = 1.15  # times the distance between the body's lines
_CLOSE = 4  # times the body's type size
_MARGIN_ROWS = 3


class PrintedLine(NamedTuple):
    page: int
    text: str
    baseline: float
    size: float


Page = Sequence[PrintedLine]


def body_size(pages: Sequence[Page]) -> float:
    sizes = Counter[float]()
    for line in itertools.chain(*pages):
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def without_margins(pages: Sequence[Page]) -> list[PrintedLine]:
    size = body_size(pages)
    lines = list(itertools.chain(*pages))
    apart = set(_set_apart(pages, size))
    at_height = Counter(line.baseline for line in lines)
    apart_at_height = Counter(line.baseline for line in apart)
    worded = {line for line in apart if not _PAGE_NUMBER.fullmatch(line.text)}
    marginal = {e for e in worded if 2 * apart_at_height[e.baseline] > at_height[e.baseline]}
    # Larger type is a heading, unless it is on every page, as a letterhead is.
    headings = {line for line in apart if SMALLER * line.size > size}
    repeats = Counter(line.text for line in headings)
    headings = {line for line in headings if repeats[line.text] < max(3, len(pages))}
    dropped = {
        *_page_numbers(apart - headings, len(pages)),
        *_recurring(marginal - headings - set(_sentences_by_the_body(pages, size)), len(pages)),
        *_changing_heads(marginal - headings, pages, size),
    }
    return [line for line in lines if line not in dropped]


def _set_apart(pages: Sequence[Page], size: float) -> Iterator[PrintedLine]:
    """The lines at a page's top or foot beyond a gap that is not the body's own between lines."""
    rows = [sorted({line.baseline for line in page}) for page in pages]
    inner = [b - a for heights in rows for a, b in itertools.pairwise(heights[1:-1])]
    step = min(statistics.median_low(inner or [1.2 * size]), 3 * size)
    wide = Counter(gap for gap in inner if _APART * step < gap < step + 2.5 * size)
    paragraph_gap = max(wide, key=wide.__getitem__, default=step)
    for page, heights in zip(pages, rows, strict=True):
        if len(heights) == 1:
            yield from (line for line in page if _PAGE_NUMBER.fullmatch(line.text))
        for inwards in (heights[: _MARGIN_ROWS + 1], heights[::-1][: _MARGIN_ROWS + 1]):
            for count, (outer, following) in enumerate(itertools.pairwise(inwards), 1):
                beyond = [line for line in page if line.baseline in inwards[:count]]
                gap = abs(outer - following)
                is_small = all(line.size < SMALLER * size for line in beyond)
                is_numbered = all(_PAGE_NUMBER.fullmatch(line.text) for line in beyond)
                is_unusual = is_small or is_numbered or abs(gap - paragraph_gap) > 1
                if gap > _APART * step and is_unusual and (count == 1 or 2 * count < len(heights)):
                    yield from beyond


def _sentences_by_the_body(pages: Sequence[Page], size: float) -> Iterator[PrintedLine]:
    """Sentences in the body's type and close to it, such as a question on each page of a form."""
    for page in pages:
        heights = {line.baseline for line in page if not _PAGE_NUMBER.fullmatch(line.text)}
        for line in page:
            gaps = (abs(line.baseline - other) for other in heights - {line.baseline})
            is_sentence = line.size >= SMALLER * size and _SENTENCE_END.search(line.text)
            if is_sentence and any(gap < _CLOSE * size for gap in gaps):
                yield line


def _page_numbers(lines: set[PrintedLine], pages: int) -> Iterator[PrintedLine]:
    """A number is a page's if it keeps step with the pages, unlike a year or a table's cell."""
    numbers = {line: found[1] for line in lines if (found := _PAGE_NUMBER.fullmatch(line.text))}
    offsets = {line: int(n) - line.page for line, n in numbers.items() if n.isdecimal()}
    shared = Counter(offset for offset, _ in {(n, line.page) for line, n in offsets.items()})
    for line, number in numbers.items():
        offset = offsets.get(line)
        if not offset or shared[offset] > 1 or (pages == 1 and len(number) < 4):
            yield line


def _recurring(lines: set[PrintedLine], pages: int) -> Iterator[PrintedLine]:
    """The lines that come again within two pages, unchanged but for the page's number."""
    groups = defaultdict[tuple[object, ...], list[PrintedLine]](list)
    for line in sorted(lines):
        groups[line.baseline, line.text].append(line)
        for number in itertools.islice(_NUMBER.finditer(line.text), 10):
            rest = line.text[: number.start()], line.text[number.end() :]
            groups[line.baseline, *rest, int(number[0]) - line.page].append(line)
    for group in groups.values():
        text = group[0].text
        is_running = any(0 < b.page - a.page <= 2 for a, b in itertools.pairwise(group))
        if is_running and _SENTENCE_END.search(text):
            # A whole sentence, such as a footnote's “Ibid.”, must be on half of the pages.
            is_note = text[0].isdecimal() and text != group[-1].text and len(group) < 4
            is_running = not is_note and len(group) >= max(2, pages // 2)
        if is_running:
            yield from group


def _changing_heads(
    lines: set[PrintedLine], pages: Sequence[Page], size: float
) -> Iterator[PrintedLine]:
    """Top lines at a height where one interrupts a sentence, or where several are in small type."""
    tops, heights = [], set()
    for previous, page in itertools.pairwise([(), *filter(None, pages)]):
        top, *below = sorted(page, key=lambda line: -line.baseline)
        if top in lines and not _SENTENCE_END.search(top.text):
            tops.append(top)
            body = [line for line in previous if line not in lines and line.size == size]
            is_unfinished = body and not _SENTENCE_END.search(body[-1].text)
            if is_unfinished and below and below[0].text[0].islower():
                heights.add(top.baseline)
    small = Counter(top.baseline for top in tops if top.size < SMALLER * size)
    heights |= {height for height, count in small.items() if count >= max(2, len(pages) // 2)}
    return (top for top in tops if top.baseline in heights)
