"""How a table is laid out: its separator, its header under any title, and its columns."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from workbench.formats import fields
from workbench.formats.columns import word_rows
from workbench.formats.context import Context
from workbench.formats.fields import word_count
from workbench.formats.tables.cells import unprotected
from workbench.formats.tables.rows import DELIMITERS, NO_DELIMITER, line_cells
from workbench.formats.text_layout import SENTENCE_STOPS

SENTENCE, TEXT = "sentence", "text"
"""A cell of the first is one sentence. A cell of the second may hold several."""

OWN_TITLES = "sentence,subject,head,kind,words,tags,subject_start,head_index"
"""Every table of sentences that this program writes begins so."""

_SENTENCE_TITLE = re.compile(r"(\w+_)?(sentences?|sent)(_(text|string|en|english))?")
_NUMBERED_LINE = re.compile(r"\d+\t[^\t]* [^\t]*")
_TEXT_TITLE = re.compile(r"(\w+_)?texts?|utterances?|examples?|stimul(us|i)|content|paragraphs?")
_OTHER_TITLES = {
    "subject": r"subj(ects?)?(_(np|noun_phrase|phrase|text|words))?",
    "head": r"(subj(ect)?_)?head(s|_?(noun|word))?",
    "kind": "kind",
    "lemmas": "lemmas",
    "multiword_tokens": "multiword_tokens",
    "spans": "spans",
    "checked": "checked",
    "words": "words",
    "tags": "tags",
    "subject_start": "subject_start",
    "head_index": "head_index",
    "document": "documents?",
}
# These are fields, unless the table has the column that shows it to be one of ours.
_ONLY_BESIDE = {"kind": "subject_start", "checked": "spans", "spans": "words", "head": "subject"}
_NOT_THE_TEXT = (fields.TRANSLATION, fields.GLOSS)
_IDENTIFIER = re.compile(r"[^\s\d]*\d\S*|sent(ence)?\W*\d+", re.IGNORECASE)


class Layout(NamedTuple):
    delimiter: str
    columns: dict[str, int]
    first_row: int  # the index of the first line under the header
    titles: Sequence[str] = ()  # none if there is no header
    word_columns: Sequence[str] = ()  # the columns' names, if a row is a word

    @property
    def sentence_column(self) -> int:
        return self.columns[SENTENCE if SENTENCE in self.columns else TEXT]

    def title(self, column: int) -> str:
        return "".join(self.titles[column : column + 1]) or f"column_{column + 1}"


def looks_like(lines: Sequence[str]) -> bool:
    layout = _of_words(lines[:50], DELIMITERS) or _by_header(lines[:10], DELIMITERS)
    if layout is None or len(layout.titles) < 2 or lines[layout.first_row - 1][-1] in ".!?":
        return False
    rows, width = lines[layout.first_row :], len(layout.titles)
    return 2 * sum(line.count(layout.delimiter) >= width - 1 for line in rows) > len(rows)


def is_reserved(title: str) -> bool:
    """Whether a column with this title would not be read as a field of the same name."""
    patterns = (_SENTENCE_TITLE.pattern, "gamma", *_OTHER_TITLES.values())
    is_ours = any(re.fullmatch(pattern, _bare(title)) for pattern in patterns)
    return is_ours or "::" in title or fields.usual_name(title) != title


def is_numbered(lines: Sequence[str]) -> bool:
    """Whether each line is a number, a tab and a sentence, as in the Leipzig corpora."""
    return len(lines) > 1 and all(map(_NUMBERED_LINE.fullmatch, lines))


def find_layout(lines: Sequence[str], delimiters: str, context: Context) -> Layout | None:
    """Tells the context which column is taken for the text."""
    if lines and lines[0].startswith(OWN_TITLES):
        lines, delimiters = lines[:1], ","  # No row can then be taken for the header.
    if not context.choices.text_in and (layout := _of_words(lines, delimiters)):
        return layout
    titled = _by_header(lines, delimiters)
    if (layout := titled or _by_content(lines, delimiters, context)) is None or layout.word_columns:
        return layout
    rows = [line_cells(line, layout.delimiter) for line in lines[layout.first_row :]]
    width = len(layout.titles) or max([1, *map(len, rows)])
    titles = list(map(layout.title, range(width)))
    if chosen := context.chosen("text_in", "column", titles):
        name = SENTENCE if _SENTENCE_TITLE.fullmatch(_bare(chosen[0])) else TEXT
        if (at := titles.index(chosen[0])) != layout.sentence_column:
            document = {key: n for key, n in layout.columns.items() if key == "document"}
            layout = layout._replace(columns={name: at} | document)
    taken, words = titles[layout.sentence_column], _words_by_column(rows)
    possible = [title for at, title in enumerate(titles) if words[at] or title == taken]
    doubt = f"no column is headed “sentence” or “text”, so “{taken}” is read"
    context.guess("text_in", taken, possible, "" if titled or chosen or len(titles) < 2 else doubt)
    return layout


def has_titled_text(lines: Sequence[str], delimiter: str) -> bool:
    return bool(_of_words(lines, delimiter) or _by_header(lines, delimiter))


def has_text(lines: Sequence[str], delimiter: str) -> bool:
    words = _words_by_column([line_cells(line, delimiter) for line in lines])
    return words.total() > 1 or has_titled_text(lines, delimiter)


def _bare(title: str) -> str:
    """A field that is marked as one has no title that could be taken for ours."""
    return "field" if "::" in title else "_".join(re.findall(r"[^\W_]+", title.lower()))


def _words_by_column(rows: Sequence[Sequence[str]]) -> Counter[int]:
    """Less the first word of each cell, so that a column of labels has none."""
    words = Counter[int]()
    for row in rows:
        words.update({at: max(word_count(cell) - 1, 0) for at, cell in enumerate(row)})
    return words


def _of_words(lines: Sequence[str], delimiters: str) -> Layout | None:
    """That of a table whose rows are words, and which shows where its sentences end."""
    for index, delimiter in itertools.product(range(min(len(lines), 5)), delimiters):
        titles = list(map(unprotected, line_cells(lines[index], delimiter)))
        names = word_rows.named_columns(titles)
        if "FORM" not in names and TEXT in names and {"XPOS", "UPOS", "LEMMA"} & {*names}:
            names[names.index(TEXT)] = "FORM"  # as spaCy and Stanza call it
        # Our own export has a row for each sentence, even if each is one word.
        if len(titles) < 2 or "FORM" not in names or "subject_start" in titles:
            continue
        rows = [
            dict(zip(names, line_cells(e, delimiter), strict=False)) for e in lines[index + 1 :]
        ]
        words = [row.get("FORM", "").strip() for row in rows]
        if 5 * sum(" " in word for word in words) >= len(words) or all(map(str.isdigit, words)):
            continue
        keys = [row.get(word_rows.SENTENCE) for row in rows]
        repeats = sum(b in (a, "") for a, b in itertools.pairwise(keys) if b is not None)
        if 2 * repeats >= len(rows) or any(word in [*SENTENCE_STOPS] for word in words):
            return Layout(delimiter, {}, index + 1, titles, names)
        if "" in words[1:-1] and {"XPOS", "UPOS"} & {*names}:
            return Layout(delimiter, {}, index + 1, titles, names)
    return None


def _by_header(lines: Sequence[str], delimiters: str) -> Layout | None:
    """A title above the header may say “Sentences” too, so the row with most titles wins."""
    best, best_score = None, (0, 0)
    for index, line in enumerate(lines):
        for delimiter in NO_DELIMITER + delimiters:
            written = list(map(unprotected, line_cells(line, delimiter)))
            titles = list(map(_bare, written))
            if len(titles) == 1 and any(mark in line for mark in DELIMITERS + "."):
                continue
            column = _sentence_column(titles, [r for r in lines[index:] if r != line], delimiter)
            score = sum(map(bool, titles)), int(SENTENCE in titles or TEXT in titles)
            is_data = any(len(title) > 40 or title.isdigit() for title in titles)
            if column and score > best_score and not (is_data and (best or index > 3)):
                columns = column | _other_columns(titles)
                best, best_score = Layout(delimiter, columns, index + 1, written), score
    return best


def _other_columns(titles: Sequence[str]) -> dict[str, int]:
    found = {
        name: titles.index(title)
        for name, pattern in _OTHER_TITLES.items()
        for title in sorted(titles, key=len, reverse=True)
        if re.fullmatch(pattern, title)
    }
    return {name: at for name, at in found.items() if _ONLY_BESIDE.get(name, name) in found}


def _sentence_column(titles: list[str], below: Sequence[str], delimiter: str) -> dict[str, int]:
    """A column of numbers or ids is not it, whatever its title."""
    for name, pattern in ((SENTENCE, _SENTENCE_TITLE), (TEXT, _TEXT_TITLE)):
        found = [title for title in titles if pattern.fullmatch(title) and title.count("_") < 3]
        for at in map(titles.index, sorted(found, key=len)):
            cells = ("".join(line_cells(line, delimiter)[at : at + 1]).strip() for line in below)
            filled = list(filter(None, cells))
            if "words" in titles or not filled or not all(map(_IDENTIFIER.fullmatch, filled)):
                return {name: at}
    return {}


def _by_content(lines: Sequence[str], delimiters: str, context: Context) -> Layout | None:
    """Without a known title: the separator that the rows agree on, and the wordiest column."""
    filled = [line for line in lines if line.strip()]

    def agreement(delimiter: str) -> int:
        # Prose has commas too, but a space follows each.
        rows = [line for line in filled if re.search(rf"{re.escape(delimiter)}(?! )", line)]
        widths = Counter(len(line_cells(line, delimiter)) for line in rows)
        return max((count for width, count in widths.items() if width > 1), default=0)

    delimiter = max(delimiters, key=agreement)
    if 2 * agreement(delimiter) <= len(filled):
        return Layout(NO_DELIMITER, {TEXT: 0}, 0)
    rows = [line_cells(line, delimiter) for line in lines]
    start = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    body = [row for row in rows[start + 1 :] or rows[start:] if any(row)]
    if not body:
        return None
    column, most = _words_by_column(body).most_common(1)[0]
    if most or context.choices.text_in:
        if not _is_header(rows[start], body, column):
            return Layout(delimiter, {TEXT: column}, start)
        titles = list(map(unprotected, rows[start]))
        translations = [at for at, t in enumerate(titles) if fields.usual_name(t) in _NOT_THE_TEXT]
        others = [
            at for at, n in _words_by_column(body).most_common() if n and at not in translations
        ]
        return Layout(delimiter, {TEXT: (others or [column])[0]}, start + 1, titles)
    names = word_rows.guessed_columns([rows[start], *body], context.translator.knows)
    if "FORM" in names and any(cell in [*SENTENCE_STOPS] for row in body for cell in row):
        return Layout(delimiter, {}, start, (), names)
    return None


def _is_header(row: Sequence[str], body: Sequence[Sequence[str]], column: int) -> bool:
    """Whether it has no sentence, or no number, where the rows below it have."""
    title = "".join(row[column : column + 1]).strip()
    stopped = sum("".join(each[column : column + 1])[-1:] in SENTENCE_STOPS for each in body)
    if word_count(title) < 2 or (title[-1] not in SENTENCE_STOPS and stopped == len(body)):
        return True
    return any(
        not any(map(str.isdigit, cell)) and all("".join(r[at : at + 1]).isdigit() for r in body)
        for at, cell in enumerate(row)
    )
