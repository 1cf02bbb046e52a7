"""ELAN's tab-delimited export: an annotation a row, or else a column for each tier.

A row has any of the tier, the participant, the begin, the end and the duration, each time in one
or more notations, and then the text.
"""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context, excerpt
from workbench.formats.fields import word_count
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine
from workbench.formats.speech.elan import Tier, TimedText, tier_sentences

_CLOCK, _FRAMES = r"\d\d?:\d\d:\d\d[.,]\d{1,3}", r"\d\d:\d\d:\d\d:\d\d"
_SECONDS, _MILLISECONDS = r"\d{1,6}[.,]\d{1,6}", r"\d{1,9}"
_NOTATIONS = (_CLOCK, _SECONDS, _MILLISECONDS, _FRAMES)
_TIME = re.compile("|".join(_NOTATIONS))
_TIME_TITLE = re.compile(r"(?:Begin Time|End Time|Duration) - .*", re.IGNORECASE)
_SUFFIX = ".eaf"  # An export of several files names each row's.
_FRAME = 40  # milliseconds, as in PAL

ElanRow = list[str]


def looks_like(lines: Sequence[str]) -> bool:
    rows = [row for row in map(_cells, lines) if len(row) > 1]
    if rows and _TIME_TITLE.fullmatch(rows[0][0]):
        return True
    if 2 * len(rows) < len(lines) or not (times := _time_columns(rows)):
        return False
    if not any(word_count(cell) for row in rows for cell in row[times.stop :]):
        return False
    if times.start and any(len(row[0].split()) > 3 or row[0].endswith(".") for row in rows):
        return False  # That is the text, and no tier's name.
    if re.fullmatch(f"{_CLOCK}|{_FRAMES}", rows[0][times.start]):
        return True
    later = (cell for row in rows for cell in row[times.stop + 1 :] if cell)
    if not all(cell.endswith(_SUFFIX) for cell in later):
        return False
    # Other tables have columns of numbers too, but not a few tiers with such spans of time.
    kinds = {row[0].partition("@")[0] for row in rows if times.start}
    durations = [end - start for start, end in _spans(rows, times)]
    are_spoken = 2 * sum(100 <= each < 100_000 for each in durations) > len(rows)
    has_phrases = any(" " in row[times.stop] for row in rows if len(row) > times.stop)
    return len(kinds) <= max(3, len(rows) // 2) and are_spoken and has_phrases


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    numbered: dict[int, ElanRow] = {}
    titles: ElanRow = []
    for number, line in enumerate(context.whole_text(lines).split("\n"), 1):
        row = _cells(line)
        if any(map(_TIME.fullmatch, row[:3])) and len(row) > 1:
            numbered[number] = row
        elif row and _TIME_TITLE.fullmatch(row[0]):
            titles = row
        elif row:
            context.leave_out(number, f"“{excerpt(line)}” has no times, so it is no annotation")
    if not (rows := list(numbered.values())):
        return
    count = len(list(itertools.takewhile(_TIME_TITLE.fullmatch, titles)))
    times = range(count) if titles else _time_columns(rows)
    if not times or not all(_has_times(row, times) for row in rows):
        raise WorkbenchError(f"{context.file}: its rows have their times in different columns")
    files: dict[str, dict[str, Tier]] = {}
    text_column = times.stop + _text_column([row[times.stop :] for row in rows])
    for (number, row), (start, end) in zip(numbered.items(), _spans(rows, times), strict=True):
        file = next((cell for cell in row[times.stop :] if cell.endswith(_SUFFIX)), "")
        tiers = files.setdefault(file.removesuffix(_SUFFIX), {})
        row_tier, participant, *_ = *row[: times.start], "", ""
        for at, text in enumerate(row[times.stop :], times.stop):
            ids: tuple[str, ...] = (f"{number} {at}",)
            if at < len(titles):
                name, kind = titles[at], ""
            elif at == text_column and not titles:
                name, kind = row_tier or "text", ""
            else:  # A column that was added in a spreadsheet describes its row's text.
                name, kind, ids = f"column_{at + 1}", "notes", (*ids, f"{number} {text_column}")
            if text and not text.endswith(_SUFFIX):
                speaker = participant or name.partition("@")[2]
                tier = tiers.setdefault(name, Tier(name, kind, "", speaker))
                tier.annotations.append(TimedText(start, end, number, text, ids))
    for file, tiers in files.items():
        if len(files) > 1:
            context.start_document(file)
        yield from tier_sentences(tiers, context)


def _cells(line: str) -> ElanRow:
    """A blank line has none, and nor has one that describes the media."""
    if not line.strip(" \t,;") or line.startswith(("#", '"#')):
        return []
    is_quoted = "\t" not in line or '"\t' in line
    delimiter = "\t" if "\t" in line else ";" if re.search(r"\d;\d", line) else ","
    try:
        cells = next(csv.reader([line], delimiter=delimiter)) if is_quoted else line.split("\t")
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def _text_column(rows: Sequence[ElanRow]) -> int:
    """The one with most words; of several, the first."""
    words = Counter[int]()
    for row in rows:
        words.update({at: word_count(c) for at, c in enumerate(row) if not c.endswith(_SUFFIX)})
    return max(words, key=lambda at: (words[at], -at), default=0)


def _has_times(row: ElanRow, columns: range) -> bool:
    return len(row) >= columns.stop and all(_TIME.fullmatch(row[at]) for at in columns)


def _time_columns(rows: Sequence[ElanRow]) -> range:
    """The first run of columns that hold a time in every row. The last column is the text's."""
    width = max(map(len, rows), default=0) - 1
    are_times = [all(_has_times(row, range(at, at + 1)) for row in rows) for at in range(width)]
    if True not in are_times[:3]:
        return range(0)
    first = are_times.index(True)
    return range(first, [*are_times, False].index(False, first))


def _spans(rows: Sequence[ElanRow], times: range) -> Iterator[tuple[int, int]]:
    """Each row's begin and end in milliseconds, from the columns in the first one's notation."""
    notation = next(each for each in _NOTATIONS if re.fullmatch(each, rows[0][times.start]))
    begin, *later = (at for at in times if re.fullmatch(notation, rows[0][at]))
    pairs = [[_milliseconds(row[at]) for at in (begin, [*later, begin][0])] for row in rows]
    is_duration = any(second < first for first, second in pairs)
    return ((first, first + second if is_duration else second) for first, second in pairs)


def _milliseconds(time: str) -> int:
    if time.isdecimal():
        return int(time)
    parts = [float(part) for part in time.replace(",", ".").split(":")]
    frames = parts.pop() if len(parts) == 4 else 0
    whole = sum(part * 60**place for place, part in enumerate(reversed(parts)))
    return round(1000 * whole + _FRAME * frames)


FORMAT = Format("ELAN's tab-delimited text", read=read, looks_like=looks_like)
