"""The lines of one sentence of CoNLL-U, sorted into the columns of its words and the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import MAX_WORDS
from workbench.formats.conllu_columns import COLUMNS
from workbench.formats.conllu_rows import cells, has_own_quotes, is_id, plain_line
from workbench.formats.context import Context, excerpt
from workbench.formats.limits import MAX_SENTENCE_LINES
from workbench.formats.records import Chunk, NumberedLine

_FIRST_ROW = re.compile(r"\s*(?:1|1-\d+|0\.1)\s")
_QUOTED_CELL = re.compile(r'\t"[^\t]')
_WIDTH = len(COLUMNS)
_WORD_IDS = [str(number) for number in range(1, MAX_WORDS + 1)]


class Block(NamedTuple):
    table: Sequence[Sequence[str]]  # the ten columns of the words
    numbers: Sequence[int]  # of the words' lines
    others: dict[int, str]  # comments, multiword tokens and empty nodes, by their place
    described: list[str]  # the lines that may give fields: comments, and rows with glosses
    tokens: list[tuple[int, int, str]]  # the span of each multiword token, and its form

    def text_with(self, table: Sequence[Sequence[str]]) -> str:
        """Its lines, with this table in place of its own."""
        lines = list(map("\t".join, zip(*table, strict=True)))
        for place, line in self.others.items():
            lines.insert(place, line)
        return "\n".join(lines)


def sentence_lines(lines: Iterable[NumberedLine], context: Context) -> Iterator[list[NumberedLine]]:
    """Each sentence's lines. Comments that stand alone go with the next sentence."""
    block: list[NumberedLine] = []
    rows_end, has_words = 0, False
    for number, line in lines:
        line = plain_line(line)
        restarts = has_words and line.startswith(("0", "1")) and _FIRST_ROW.match(line)
        if restarts or (rows_end and not line):
            whole, block = block[:rows_end], block[rows_end:]
            yield whole
            rows_end, has_words = 0, False
            if restarts:
                start = block[0][0] if block else number
                context.warn(start, "a blank line is missing before this sentence")
        if not line or len(block) > MAX_SENTENCE_LINES:
            continue
        block.append((number, line))
        if line[0] != "#":
            rows_end, has_words = len(block), has_words or line.split(None, 1)[0].isdecimal()
    if rows_end or len(block) > MAX_SENTENCE_LINES:
        yield block


def mended_block(lines: Sequence[NumberedLine], context: Context) -> Block:
    """The block of these lines, however they were typed or saved. It raises at a bad row."""
    if len(lines) > MAX_SENTENCE_LINES:
        raise WorkbenchError(f"the sentence runs on past the limit of {MAX_SENTENCE_LINES:,} lines")
    own_quotes = has_own_quotes([line for _, line in lines])
    word_rows: list[list[str]] = []
    numbers, others, described, tokens = [], {}, [], []
    for place, (number, line) in enumerate(lines):
        context.line = number
        if not word_rows and _is_heading(line, len(lines)):
            context.warn(
                number, f"“{excerpt(line)}” is no row of a word, so it is kept as a comment"
            )
            line = f"# {line}"
        if line[0] == "#":
            others[place] = line
            described.append(line)
            continue
        row = cells(line, own_quotes)
        if "Gloss=" in line:
            described.append("\t".join(row))
        if row[0].isdecimal():
            word_rows.append(row)
            numbers.append(number)
            if int(row[0]) != len(word_rows):
                raise WorkbenchError(f"word {row[0]} stands where word {len(word_rows)} should")
        else:
            others[place] = "\t".join(row)
            if "-" in row[0]:
                tokens.append(_token(row))
    context.line = lines[0][0]
    table = list(zip(*word_rows, strict=True)) or [()] * _WIDTH
    return Block(table, numbers, others, described, tokens)


def tidy_block(paragraph: Chunk) -> Block | None:
    """What `mended_block` gives, if the lines are one sentence with nothing to mend.

    Nearly all of a treebank is so, and is split here in a third of the time.
    """
    lines = paragraph.text.split("\n")
    start = next(place for place, line in enumerate(lines) if line[0] != "#")
    body = "\t".join(rows := lines[start:])
    flat = body.split()
    has_clean_cells = len(flat) == _WIDTH * len(rows) and "\t".join(flat) == body
    if not has_clean_cells or _QUOTED_CELL.search(body) or len(lines) > MAX_SENTENCE_LINES:
        return None
    described = list(map(plain_line, lines[:start]))
    others, tokens = dict(enumerate(described)), []
    ids, numbers = flat[::_WIDTH], paragraph.numbers[start:]
    if "Gloss=" in body:
        described += [row for row in rows if "Gloss=" in row]
    if ids != _WORD_IDS[: len(ids)]:
        numbers = [number for number, own in zip(numbers, ids, strict=True) if own.isdecimal()]
        for place in [place for place, own in enumerate(ids) if not own.isdecimal()]:
            at = _WIDTH * (place + start - len(others))
            if not is_id(ids[place]) or (at and _FIRST_ROW.match(rows[place])):
                return None
            if "-" in ids[place]:
                tokens.append(_token(flat[at : at + _WIDTH]))
            others[start + place] = rows[place]
            del flat[at : at + _WIDTH]
        if flat[::_WIDTH] != _WORD_IDS[: len(numbers)]:
            return None
    table = [flat[column::_WIDTH] for column in range(_WIDTH)]
    return Block(table, numbers, others, described, tokens)


def _token(row: Sequence[str]) -> tuple[int, int, str]:
    first, last = map(int, row[0].split("-"))
    return first - 1, last, row[1]


def _is_heading(line: str, block_length: int) -> bool:
    """Whether a line before the first word is a title, or the names of the columns."""
    return (
        line[0] != "#" and not line[0].isdigit() and (line[:2].upper() == "ID" or block_length > 1)
    )
