"""A word a line: the vertical files of CWB and Sketch Engine, TreeTagger's output, CoNLL-2000."""

import html
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.formats.columns import word_rows
from workbench.formats.columns.word_rows import GLUED, LINE, SENTENCE, WordRow
from workbench.formats.context import Context, excerpt
from workbench.formats.fields import SENTENCE_ID, SPEAKER, field_in, tidy
from workbench.formats.foreign_tags import Translator
from workbench.formats.interface import Format
from workbench.formats.limits import MAX_SENTENCE_LINES
from workbench.formats.records import NumberedLine

_STRUCTURE = re.compile(r"<(/?)([A-Za-z][\w.:-]*)((?:\s[^\t]*?)?)(/?)>|<[?!].*>")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))""")
_DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{2,6});")
_TAGGED_WORD = re.compile(r".+[_/][A-Z.,$][A-Z\d$]{0,5}")
_DOCUMENTS = ("doc", "text", "document", "article", "file")
_SENTENCES = ("s", "sentence")
_BLOCKS = (*_DOCUMENTS, *_SENTENCES, "p", "u", "head", "paragraph", "sp", "div", "corpus")
_SAMPLE = 200


def looks_like(lines: Sequence[str]) -> bool:
    structures = [found[2] for line in lines if (found := _STRUCTURE.fullmatch(line))]
    rows = [_cells(line) for line in lines if not _STRUCTURE.fullmatch(line)]
    width = _width(rows)
    usual = [row for row in rows if len(row) == width]
    if len(usual) < max(3, 0.7 * len(rows)) or any(re.search("</?\\w+>", row[0]) for row in usual):
        return False
    if width == 1:
        is_bare = not all(_TAGGED_WORD.fullmatch(row[0]) for row in usual)
        stops = sum(row[0] in (".", "?", "!") for row in usual)
        is_tokenised = stops > 1 and len(usual) == len(rows)
        return is_bare and (is_tokenised or any(name in _BLOCKS for name in structures))
    knows = Translator(default_tagset()).knows
    names = word_rows.guessed_columns(usual, knows)
    if "FORM" not in names or 5 * sum(" " in "".join(row) for row in usual) > len(usual):
        return False
    if "\t" in lines[0] and "FORM" in word_rows.named_columns(rows[0]):
        return False  # With a header, it is a table.
    if "chunk" in names or any("\t" in line for line in lines if line[0] != "<"):
        return bool({"chunk", "XPOS", "LEMMA"} & {*names} or structures)
    tags = [row[names.index("XPOS")] for row in usual] if "XPOS" in names else []
    known = [tag for tag in tags if knows(tag)]
    # Short lines of prose end in “in”, “to” or a stop, which are tags too.
    lettered = {tag for tag in known if tag[0].isalpha()}
    is_plain = len(lettered) > 3 or any(map(str.isupper, lettered))
    return is_plain and len(known) >= 0.7 * len(usual)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _width(rows: Iterable[Sequence[str]]) -> int:
    return max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(1, 0))[0]


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    lines = ((number, text.strip()) for number, text in lines)
    start = list(itertools.islice(lines, _SAMPLE))
    names, first = _layout(start, context)
    reader = _RowCollector(
        names, _marks_sentences([text for _, text in start[first:]], names), context
    )
    for number, line in itertools.chain(start[first:], lines):
        yield from reader.take(number, line)
    yield from reader.finish()


def _layout(start: Sequence[NumberedLine], context: Context) -> tuple[list[str], int]:
    """The columns' names, and the index of the first line under any title and header."""
    texts = [text for _, text in start]
    rows = [_cells(text) for text in texts if text and not _STRUCTURE.fullmatch(text)]
    width = _width(rows)
    begun = (t.startswith(("<", "#", "-DOC")) or len(_cells(t)) == width for t in texts)
    first = next((at for at, has_begun in enumerate(begun) if has_begun), 0)
    for number, text in start[:first]:
        if text:
            context.warn(number, f"“{excerpt(text)}” is no row, so it is passed over as a title")
    if declared := next(filter(None, map(_DECLARED.match, texts)), None):
        return word_rows.named_columns([name.rstrip("/") for name in declared[1].split()]), first
    titled = word_rows.named_columns(_cells(texts[first])) if texts else []
    if "FORM" in titled and {"XPOS", "UPOS", "LEMMA", SENTENCE} & {*titled}:
        return titled, first + 1
    usual = [row for row in rows if len(row) == width]
    names = word_rows.guessed_columns(usual, context.translator.knows)
    return names if "FORM" in names else ["FORM"], first


def _marks_sentences(lines: Sequence[str], names: Sequence[str]) -> bool:
    """Whether blank lines part sentences, and not only paragraphs or nothing."""
    runs = [list(run) for filled, run in itertools.groupby(lines, bool) if filled]
    at = names.index("FORM")
    words = ([{"FORM": "".join(_cells(line)[at : at + 1])} for line in run] for run in runs)
    parts = [part for run in words for part in list(word_rows.split_at_stops(run))[1:]]
    inner = sum(part[0]["FORM"][:1].isupper() for part in parts)
    return "chunk" in names or (len(runs) > 1 and 2 * inner < len(runs))


class _RowCollector:
    def __init__(self, names: Sequence[str], by_blank_lines: bool, context: Context) -> None:
        self._names, self._by_blank_lines, self._context = names, by_blank_lines, context
        self._rows: list[dict[str, str]] = []
        self._open: dict[str, dict[str, str]] = {}  # the fields of each structure
        self._has_glue = False

    def take(self, number: int, line: str) -> Iterator[Sentence]:
        cells = _cells(line) if len(self._names) > 1 else [line]
        if structure := _STRUCTURE.fullmatch(line):
            yield from self._structure(*structure.groups(""))
        elif not line or line.startswith("-DOCSTART-"):
            if not self._in_sentence:
                yield from self.finish()
            if line:
                self._context.start_document()
        elif line[0] == "#" and line != "#" and self._is_comment(line, cells):
            if (note := field_in(line)) and not self._rows:
                self._open.setdefault("#", {}).update(tidy([note]))
        else:
            if "&" in line:
                cells = [_ENTITY.sub(lambda m: html.unescape(m[0]), cell) for cell in cells]
            row = dict(zip(self._names, cells, strict=False)) | {LINE: str(number)}
            if self._rows and self._begins_sentence(row):
                yield from self.finish()
            if row.get("FORM") and len(self._rows) <= MAX_SENTENCE_LINES:
                self._rows.append(row)

    @property
    def _in_sentence(self) -> bool:
        return any(name in self._open for name in _SENTENCES)

    def _is_comment(self, line: str, cells: Sequence[str]) -> bool:
        """`#` and `#tag` are words where the rest of the row is as in any other."""
        if len(cells) != len(self._names):
            return True
        tag = dict(zip(self._names, cells, strict=True)).get("XPOS", "#")
        return "\t" not in line and (cells[0] == "#" and (tag.islower() or "=" in cells[1:]))

    def _begins_sentence(self, row: WordRow) -> bool:
        last = self._rows[-1]
        is_long = len(self._rows) > MAX_SENTENCE_LINES // 2 and last["FORM"] == "."
        restarts = row.get("ID") in ("0", "1") and last.get("ID") != "0"
        return is_long or restarts or row.get(SENTENCE) != last.get(SENTENCE)

    def _structure(self, closes: str, name: str, rest: str, empty: str) -> Iterator[Sentence]:
        if (name := name.lower()) == "g" and self._rows:
            self._rows[-1][GLUED], self._has_glue = "glued", True
        if name not in _BLOCKS or empty:
            return
        yield from self.finish()
        found = tidy(
            (m[1], html.unescape(m[2] or m[3] or m[4] or "")) for m in _ATTRIBUTE.finditer(rest)
        )
        number = found.pop("id", "")
        if closes:
            self._open.pop(name, None)
        elif name in _DOCUMENTS:
            if not number and any(other in self._open for other in _DOCUMENTS if other != name):
                self._context.describe_document(found)
            else:
                self._context.start_document(number, found)
            self._open[name] = {}
        else:
            sentence_id = number if name in _SENTENCES else ""
            own = {SPEAKER: found.pop("who", ""), SENTENCE_ID: sentence_id}
            self._open[name] = found | tidy(own.items())

    def finish(self) -> Iterator[Sentence]:
        """The sentences of the rows taken so far."""
        rows, self._rows = self._rows, []
        if not rows:
            return
        metadata = {name: value for each in self._open.values() for name, value in each.items()}
        self._open.pop("#", None)
        is_whole = self._in_sentence or self._by_blank_lines or SENTENCE in self._names
        for each in [rows] if is_whole else word_rows.split_at_stops(rows):
            with self._context.sentence_at(int(each[0][LINE])):
                spaced = (row["FORM"] + ("" if GLUED in row else " ") for row in each)
                text = "".join(spaced).strip() if self._has_glue else ""
                yield word_rows.sentence(each, self._context, metadata, text)


FORMAT = Format("A word a line", ".vert .vrt .vertical .wlp", read, looks_like=looks_like)
