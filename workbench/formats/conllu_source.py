"""What a sentence keeps of its CoNLL-U: all that its analysis has no column for.

That is its comments, DEPS and MISC, the rows of multiword tokens, and empty nodes.
"""

import contextlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import UD_COLUMNS, Analysis, check_governors
from workbench.corpus.editing import Revised
from workbench.corpus.sentence import Annotation, Sentence, Source
from workbench.corpus.spans import Span
from workbench.corpus.tagset import UNIVERSAL_TAGS
from workbench.formats.conllu_comments import with_text
from workbench.formats.conllu_marks import with_marks

CONLLU = "conllu"
FORM, LEMMA, HEAD, DEPS, MISC = 1, 2, 6, 8, 9
_PLACES = {name: place for place, name in enumerate(UD_COLUMNS, LEMMA)}
_UPOS = {name.lower(): name for name in UNIVERSAL_TAGS}
_NO_SPACE = "SpaceAfter=No"
_UNKNOWN: dict[str, str | None] = {"_": None}
_BLANKS = ["_"] * 7
_ROW_WITH_DEPS = re.compile(r"^\d[^\t]*+(?:\t[^\t\n]*+){7}\t(?!_\t)", re.MULTILINE)


def columns_of(table: Sequence[Sequence[str]]) -> dict[str, Any]:
    """The columns of an analysis, by name, from the ten columns of a sentence's words."""
    columns: dict[str, Any] = {}
    for name, cells in zip(UD_COLUMNS, table[LEMMA:DEPS], strict=False):
        if (unknown := cells.count("_")) < len(cells):
            columns[name] = tuple(map(_UNKNOWN.get, cells, cells) if unknown else cells)
    if upos := columns.get("upos"):
        columns["upos"] = tuple(map(_UPOS.get, upos, upos))
        feats = columns.get("feats") or (None,) * len(upos)
        columns["feats"] = tuple(
            [own or (tag and "") for own, tag in zip(feats, upos, strict=True)]
        )
    if heads := columns.pop("governors", None):
        with contextlib.suppress(ValueError, WorkbenchError):  # Heads of no tree stay as text.
            governors = tuple([None if head is None else int(head) - 1 for head in heads])
            check_governors(governors)
            return columns | {"governors": governors}
    return columns


def take_columns(lines: Sequence[str], length: int) -> tuple[dict[str, Any], str]:
    """The columns that the lines of `length` words give an analysis, and the text without them.

    Raises `ValueError` unless there is a whole row for each word.
    """
    rows = [line.split("\t") for line in lines]
    words = [row for row in rows if row[0].isdecimal()]
    if [int(row[0]) for row in words if len(row) == MISC + 1] != list(range(1, length + 1)):
        raise ValueError("the rows are not those of the words")
    columns = columns_of(table := list(zip(*words, strict=True)))
    for row, rest in zip(words, zip(*cleared(table, columns), strict=True), strict=True):
        row[:] = rest
    return columns, "\n".join(map("\t".join, rows))


def cleared(table: Sequence[Sequence[str]], columns: Mapping[str, object]) -> list[Sequence[str]]:
    """The ten columns, of which those that `columns_of` has taken are empty."""
    empty = ("_",) * len(table[FORM])
    heads = empty if "governors" in columns else table[HEAD]
    return [*table[:LEMMA], empty, empty, empty, empty, heads, empty, *table[DEPS:]]


def comments_and_rows(
    sentence: Sentence, marks: Sequence[str] = (), parsed: Analysis | None = None
) -> tuple[list[str], list[str]]:
    """The lines that the sentence came with, or new rows, filled with its annotation's columns.

    Each word's `marks`, if given, replace those in its MISC. A `parsed` analysis takes the place of
    all that a parser predicts, so that none of the file's own answers passes for the model's.
    """
    lines = source_lines(sentence)
    comments = [line for line in lines if line[0] == "#"]
    rows = [line.split("\t") for line in lines if line[0] != "#"] or _new_rows(sentence)
    are_all_words = len(rows) == len(sentence.words)
    words = rows if are_all_words else [row for row in rows if row[0].isdecimal()]
    table: list[Sequence[str]] = list(zip(*words, strict=True))
    columns = sentence.annotation.ud_columns if sentence.annotation else {}
    if parsed:
        unknown = (None,) * len(words)
        columns |= {name: getattr(parsed, name) or unknown for name in _PLACES if name != "xpos"}
    for name, cells in columns.items():
        if name == "governors":
            table[HEAD] = ["_" if word is None else str(word + 1) for word in cells]
        else:
            table[_PLACES[name]] = cells if all(cells) else [cell or "_" for cell in cells]
    if marks:
        table[MISC] = with_marks(table[MISC], marks)
    filled = map("\t".join, zip(*table, strict=True))
    if are_all_words:
        return comments, list(filled)
    return comments, [next(filled) if row[0].isdecimal() else "\t".join(row) for row in rows]


def rows_of(sentence: Sentence) -> list[list[str]]:
    """The cells of each of its `comments_and_rows`."""
    return [line.split("\t") for lines in comments_and_rows(sentence) for line in lines]


def source_lines(sentence: Sentence) -> list[str]:
    source = sentence.source
    return source.lines.split("\n") if source and source.format == CONLLU else []


def has_deps(lines: str) -> bool:
    return _ROW_WITH_DEPS.search(lines) is not None


def with_deps(lines: str) -> str:
    """A sentence's CoNLL-U, in which a whole tree stands in for DEPS if it has none.

    Universal Dependencies wants DEPS in every sentence of a file, or in none.
    """
    rows = [line.split("\t") for line in lines.split("\n")]
    words = [row for row in rows if row[0].isdecimal()]
    if has_deps(lines) or any("_" in row[HEAD:DEPS] for row in words):
        return lines
    for row in words:
        row[DEPS] = ":".join(row[HEAD:DEPS])
    return "\n".join(map("\t".join, rows))


def source_under_tree(old: Sentence, new: Annotation | None) -> Source | None:
    """The sentence's CoNLL-U after an edit of its tree, or `None` if nothing in it changes.

    An enhanced dependency that repeats a word's former arc gives way to the new one. What it adds
    to the relation, as in “obl:in”, stays if the relation does.
    """
    rows = [line.split("\t") for line in source_lines(old)]
    words = [row for row in rows if row[0].isdecimal()]
    if all(row[DEPS] == "_" for row in words):
        return None
    before, after = ({arc.word: arc for arc in a.arcs} if a else {} for a in (old.annotation, new))
    for word, row in enumerate(words):
        if (was := before.get(word)) == (arc := after.get(word)):
            continue
        edges = [edge for edge in row[DEPS].split("|") if edge != "_"]
        former = f"{was.governor + 1}:{was.relation}" if was else "_"
        repeats = [edge for edge in edges if f"{edge}:".startswith(f"{former}:")]
        edges = [edge for edge in edges if edge not in repeats]
        if arc and (repeats or not was):
            is_alike = was is not None and was.relation == arc.relation
            addition = repeats[0].removeprefix(former) if is_alike else ""
            edges.append(f"{arc.governor + 1}:{arc.relation}{addition}")
        row[DEPS] = "|".join(sorted(set(edges), key=_edge_order)) or "_"
    return Source(CONLLU, "\n".join(map("\t".join, rows)))


def _edge_order(edge: str) -> tuple[list[str], str]:
    """By the head, which is a number such as 5 or 5.1, and then by the relation."""
    head, _, relation = edge.partition(":")
    return [number.zfill(6) for number in head.split(".")], relation


def revised_source(old: Sequence[Sentence], part: Revised) -> Source | None:
    """All that still applies of the neighbouring sentences' CoNLL-U, after an edit of their words.

    DEPS and empty nodes name words by their numbers, so they are kept only while those stay.
    """
    if not any(map(source_lines, old)):
        return None
    new, origins = part.sentence, part.sole_origins()
    old_words: list[list[str]] = []
    tokens: dict[Span, str] = {}
    for sentence in old:
        shift = len(old_words)
        for row in rows_of(sentence):
            if row[0].isdecimal():
                old_words.append(row)
            elif "-" in row[0] and row[0][0] != "#":
                first, last = map(int, row[0].split("-"))
                tokens[shift + first - 1, shift + last] = row[FORM]
    unchanged = {
        o: n for n, o in enumerate(origins) if o >= 0 and old_words[o][FORM] == new.words[n]
    }
    moved = {
        (unchanged[first], unchanged[end - 1] + 1): written
        for (first, end), written in tokens.items()
        if all(word in unchanged for word in range(first, end))
    }
    in_place = len(old) == 1 and list(part.origins) == [(n, n + 1) for n in range(len(old_words))]
    first_lines = source_lines(old[0])
    empty_nodes = [line for line in first_lines if in_place and _is_empty_node(line)]
    comments = [] if part.continues else [line for line in first_lines if line[0] == "#"]
    lines = with_text(comments, new.written)
    for row in _new_rows(new, moved):
        if row[0].isdecimal():
            word = int(row[0]) - 1
            lines += [line for line in empty_nodes if line.startswith(f"{word}.")]
            row[DEPS] = old_words[word][DEPS] if in_place else "_"
            misc = old_words[origins[word]][MISC].split("|") if origins[word] >= 0 else []
            kept = [item for item in misc if item not in ("_", _NO_SPACE)]
            row[MISC] = "|".join([*kept, *{row[MISC]} - {"_"}]) or "_"
        lines.append("\t".join(row))
    lines += [line for line in empty_nodes if line.startswith(f"{len(new.words)}.")]
    return Source(CONLLU, "\n".join(lines))


def _is_empty_node(line: str) -> bool:
    return line[0] != "#" and "." in line.partition("\t")[0]


def _new_rows(sentence: Sentence, more_tokens: Mapping[Span, str] | None = None) -> list[list[str]]:
    """Rows with nothing but the words, the multiword tokens and the spacing."""
    tokens = {**(more_tokens or {}), **dict(sentence.multiword_tokens)}
    starting = {first: (end, written) for (first, end), written in tokens.items()}
    offsets = sentence.offsets if sentence.text else ()

    def spacing(end: int) -> str:
        return _NO_SPACE if end < len(offsets) and offsets[end - 1][1] == offsets[end][0] else "_"

    rows, token_end = [], 0
    for word, form in enumerate(sentence.words):
        if word in starting and word >= token_end:
            token_end, written = starting[word]
            rows.append([f"{word + 1}-{token_end}", written, *_BLANKS, spacing(token_end)])
        rows.append([str(word + 1), form, *_BLANKS, "_" if word < token_end else spacing(word + 1)])
    return rows
