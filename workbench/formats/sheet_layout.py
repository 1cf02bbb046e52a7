"""How a spreadsheet is laid out: its separator, its header under any title, and its columns."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

SENTENCE, TEXT = "sentence", "text"
"""A cell of the first is one sentence. A cell of the second may hold several."""

_DELIMITERS = "\t,;|"
NO_DELIMITER = "\x1f"
_SENTENCE_TITLE = re.compile(r"(\w+_)?(sentences?|sent)(_(text|string|en|english))?")
_NUMBERED_LINE = re.compile(r"\d+\t[^\t]* [^\t]*")
_TEXT_TITLE = re.compile(r"(\w+_)?texts?|utterances?|examples?|stimul(us|i)|content|paragraphs?")
_OTHER_TITLES = {
    "subject": r"subj(ects?)?(_(np|noun_phrase|phrase|text|words))?",
    "head": r"(subj(ect)?_)?head(s|_?(noun|word))?",
    "kind": "kinds?",
    "words": "words",
    "tags": "tags",
    "subject_start": "subject_start",
    "head_index": "head_index",
    "document": "documents?",
}
_IDENTIFIER = re.compile(r"[^\s\d]*\d\S*|sent(ence)?\W*\d+", re.IGNORECASE)


class Layout(NamedTuple):
    delimiter: str
    columns: dict[str, int]
    first_row: int  # the index of the first line under the header
    width: int = 0  # the header's, if there is one
    guessed: bool = False

    @property
    def sentence_column(self) -> int:
        return self.columns[SENTENCE if SENTENCE in self.columns else TEXT]


def looks_like(lines: Sequence[str]) -> bool:
    layout = _by_header(lines[:10])
    if layout is None or layout.width < 2 or lines[layout.first_row - 1][-1] in ".!?":
        return False
    rows = lines[layout.first_row :]
    return 2 * sum(line.count(layout.delimiter) >= layout.width - 1 for line in rows) > len(rows)


def is_numbered(lines: Sequence[str]) -> bool:
    """Whether each line is a number, a tab and a sentence, as in the Leipzig corpora."""
    return len(lines) > 1 and all(map(_NUMBERED_LINE.fullmatch, lines))


def find_layout(lines: Sequence[str]) -> Layout | None:
    return _by_header(lines) or _by_content(lines)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])


def _by_header(lines: Sequence[str]) -> Layout | None:
    """A title above the header may say “Sentences” too, so the row with most titles wins."""
    best, best_score = None, (0, 0)
    for index, line in enumerate(lines):
        for delimiter in NO_DELIMITER + _DELIMITERS:
            titles = ["_".join(re.findall(r"[^\W_]+", c.lower())) for c in _cells(line, delimiter)]
            if len(titles) == 1 and any(mark in line for mark in _DELIMITERS + "."):
                continue
            column = _sentence_column(
                titles, [row for row in lines[index:] if row != line], delimiter
            )
            score = sum(map(bool, titles)), int(SENTENCE in titles or TEXT in titles)
            is_data = any(len(title) > 40 or title.isdigit() for title in titles)
            if column and score > best_score and not (is_data and (best or index > 3)):
                others = {
                    name: titles.index(title)
                    for name, pattern in _OTHER_TITLES.items()
                    for title in sorted(titles, key=len, reverse=True)
                    if re.fullmatch(pattern, title)
                }
                best, best_score = Layout(delimiter, column | others, index + 1, len(titles)), score
    return best


def _sentence_column(titles: list[str], below: Sequence[str], delimiter: str) -> dict[str, int]:
    """A column of numbers or ids is not it, whatever its title."""
    for name, pattern in ((SENTENCE, _SENTENCE_TITLE), (TEXT, _TEXT_TITLE)):
        found = [title for title in titles if pattern.fullmatch(title) and title.count("_") < 3]
        for at in map(titles.index, sorted(found, key=len)):
            cells = ("".join(_cells(line, delimiter)[at : at + 1]).strip() for line in below)
            filled = list(filter(None, cells))
            if "words" in titles or not filled or not all(map(_IDENTIFIER.fullmatch, filled)):
                return {name: at}
    return {}


def _by_content(lines: Sequence[str]) -> Layout | None:
    """Without a known title: the separator that the rows agree on, and the wordiest column."""
    filled = [line for line in lines if line.strip()]

    def agreement(delimiter: str) -> int:
        # Prose has commas too, but a space follows each.
        rows = [line for line in filled if re.search(rf"{re.escape(delimiter)}(?! )", line)]
        widths = Counter(len(_cells(line, delimiter)) for line in rows)
        return max((count for width, count in widths.items() if width > 1), default=0)

    delimiter = max(_DELIMITERS, key=agreement)
    if 2 * agreement(delimiter) <= len(filled):
        return Layout(NO_DELIMITER, {TEXT: 0}, 0)
    rows = [_cells(line, delimiter) for line in lines]
    spaces = Counter[int]()
    for row in rows:
        spaces.update({index: cell.strip().count(" ") for index, cell in enumerate(row)})
    column, most = spaces.most_common(1)[0]
    if not most or all(_IDENTIFIER.fullmatch(r[column]) for r in rows[1:] if any(r[column:][:1])):
        return None
    wordy = (index for index, row in enumerate(rows) if " " in "".join(row[column:][:1]).strip())
    return Layout(delimiter, {TEXT: column}, next(wordy, 0), guessed=True)
