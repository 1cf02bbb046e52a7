"""Sentences from rows that each hold a word: which column is which, and where sentences end."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from workbench.corpus.sentence import GIVEN_WORDS, MAX_WORDS, Metadata, Sentence
from workbench.corpus.spans import Span
from workbench.formats import tokens
from workbench.formats.conllu import annotate_table
from workbench.formats.conllu_columns import COLUMNS
from workbench.formats.conllu_source import columns_of
from workbench.formats.context import Context
from workbench.formats.fields import by_owner
from workbench.formats.text_layout import SENTENCE_STOPS

WordRow: TypeAlias = Mapping[str, str]
"""A word's cells by their columns' names. Those that CoNLL-U has bear its names."""

SENTENCE, DOCUMENT = "sent_id", "document"
LINE, GLUED = "DEPS", "MISC"
"""Two columns that a sentence has no use for hold a row's line, and that no space follows."""

_TITLES = {
    "FORM": r"(word|token|tok)s?(_?(form|text))?|form|orth",
    "LEMMA": r"lemmas?|lemmata|hw|lempos",
    "UPOS": r"upos(_?tag)?",
    "XPOS": r"x?pos(_?tags?)?|tags?|c5|c7|part_of_speech|word_class",
    "FEATS": r"feats",
    "HEAD": r"head(_token)?(_?id)?",
    "DEPREL": r"dep(_?rel)?|relation",
    "ID": r"(word|token|tok)_?(id|no|nr|num|number|index)|id|index|position",
    SENTENCE: r"(s|sent|sentence|utterance|utt)_?(id|no|nr|num|number|index|idx)?",
    DOCUMENT: r"(doc|document|file|text)_?(id|name)|doc|document|file",
}
_MOST_COLUMNS = 100
_CHUNK_TAG = re.compile(r"O|[BIESLU]-[\w-]+", re.IGNORECASE)
_TAG = re.compile(r"[A-Z$][A-Z\d$+|.:*/()-]{0,11}|[^\w\s]{1,2}|-[A-Z]+-")
_CLOSERS = frozenset(("''", "”", "’", ")", "]", "»", *SENTENCE_STOPS))
_WORD_CLASS = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine adds it to a lemma.


def named_columns(titles: Sequence[str]) -> list[str]:
    """The columns' names, given their titles. One with an unknown title keeps it."""
    names: list[str] = []
    for title in titles:
        bare = "_".join(re.findall(r"[^\W_]+", title.lower()))
        known = (name for name, pattern in _TITLES.items() if re.fullmatch(pattern, bare))
        names.append(next((name for name in known if name not in names), title.strip()))
    return names


def guessed_columns(rows: Sequence[Sequence[str]], knows: Callable[[str], bool]) -> list[str]:
    """The columns' names, from their cells. The first that is not numbers holds the words."""
    names: list[str] = []
    for at in range(min(max(map(len, rows), default=1), _MOST_COLUMNS)):
        cells = [row[at] for row in rows if at < len(row)]

        def mostly(test: Callable[[str], object], cells: Sequence[str] = cells) -> bool:
            return sum(map(bool, map(test, cells))) >= 0.7 * len(cells)

        if "FORM" not in names:
            is_number = len(cells) > 1 and all(map(str.isdecimal, cells))
            repeats = is_number and cells[0] == cells[1] and SENTENCE not in names
            name = SENTENCE if repeats else "ID" if is_number else "FORM"
        elif mostly(_CHUNK_TAG.fullmatch):
            name = "chunk"
        elif "XPOS" not in names and mostly(lambda c: _TAG.fullmatch(c) or knows(c)):
            name = "XPOS"
        else:
            starts = [(row[names.index("FORM")][:1], row[at][:1]) for row in rows if at < len(row)]
            is_lemma = 2 * sum(a.lower() == b.lower() for a, b in starts) > len(starts)
            name = "LEMMA" if is_lemma else ""
        names.append(name if name and name not in names else f"column_{at + 1}")
    return names


def split_at_stops(rows: Iterable[WordRow]) -> Iterator[list[WordRow]]:
    """A sentence ends after a stop and any quotes or brackets that close it."""
    found: list[WordRow] = []
    stopped = False
    for row in rows:
        word = row["FORM"]
        closes = word in _CLOSERS or (
            stopped and word == '"' and sum(each["FORM"] == word for each in found) % 2 == 1
        )
        if stopped and not closes:
            yield found
            found = []
        stopped = (len(word) == 1 and word in SENTENCE_STOPS) or (stopped and closes)
        if len(found) <= MAX_WORDS:
            found.append(row)
    if found:
        yield found


def sentence(
    rows: Sequence[WordRow],
    context: Context,
    metadata: Metadata,
    text: str = "",
    offsets: tuple[Span, ...] | None = None,
) -> Sentence:
    """A spare column becomes a field: its one value, or else each word's between spaces."""
    words = [tokens.PENN_BRACKETS.get(row["FORM"].upper(), row["FORM"]) for row in rows]
    places = {row.get("ID", str(number)): str(number) for number, row in enumerate(rows, 1)}
    has_tree = any("HEAD" in row for row in rows)
    table = []
    for word, row in zip(words, rows, strict=True):
        is_root = row.get("DEPREL", "").lower() == "root" or row.get("HEAD") not in places
        head = "0" if is_root else places[row["HEAD"]]
        cells = {**row, "FORM": word, "HEAD": head if has_tree and "DEPREL" in row else ""}
        table.append([cells.get(name) or "_" for name in COLUMNS])
    lemmas = [None if row[2] in ("_", "<unknown>", "-") else row[2] for row in table]
    if all(_WORD_CLASS.search(lemma) for lemma in lemmas if lemma):
        lemmas = [lemma and lemma[:-2] for lemma in lemmas]
    spare = {
        name: [row.get(name) or "_" for row in rows]
        for row in rows
        for name in row
        if name not in COLUMNS and name != DOCUMENT
    }
    own, of_document = by_owner(
        (name, " ".join(cells if len({*cells}) > 1 else {*cells} - {"_"}))
        for name, cells in spare.items()
    )
    context.describe_document(of_document)
    ten_columns = list(zip(*table, strict=True))
    columns = columns_of(ten_columns)
    columns.pop("lemmas", None)
    annotation = annotate_table(ten_columns, columns, [context.line] * len(rows), context)
    source = GIVEN_WORDS if text else None
    return context.sentence(words, annotation, text, source, {**metadata, **own}, lemmas, offsets)
