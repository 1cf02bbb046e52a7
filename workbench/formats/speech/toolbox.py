"""Toolbox and Shoebox texts. One marker of a record is the text, and the others are its fields."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.fields import GLOSS, SPEAKER, TRANSLATION, one_line, tidy, word_count
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine

_MARKED = re.compile(r"\s*\\([A-Za-z_][\w-]*)(?:\s+(.*)|$)")
_TEXT_MARKERS = ("tx", "t", "txt", "text", "xv", "trs", "utt", "or")
_FIELDS = {
    TRANSLATION: ("ft", "fte", "f", "fe", "tr", "xe", "eng", "ftn", "fn"),
    GLOSS: ("ge", "gl", "g", "gls", "gn"),
    "morphemes": ("mb", "m", "mr"),
    SPEAKER: ("elanparticipant", "sp", "spkr", "speaker"),
    "start": ("elanbegin",),
    "end": ("elanend",),
}
_SAMPLE = 500
_TITLE = "text id"  # stands for an \id that opens a text; no marker has a space
_ANALYSES = ("ps", "p", *_FIELDS[TRANSLATION], *_FIELDS[GLOSS], *_FIELDS["morphemes"])

Field = tuple[int, str, str]  # its line, marker and value


def looks_like(lines: Sequence[str]) -> bool:
    markers = [found[1] for line in lines if (found := _MARKED.match(line))]
    return 2 * len(markers) > len(lines) and len({*markers} - {"item", "ex"}) > 1


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    fields = _fields(lines)
    start = list(itertools.islice(fields, _SAMPLE))
    if not (text := _text_marker(start, context)):
        return
    markers = [marker for _, marker, _ in start if marker != "id"]
    # Without references, a record begins with the first marker that every record has.
    usual = (m for m in markers if markers.count(m) >= max(2, markers.count(text)) or m == text)
    opener = "ref" if "ref" in markers else next(usual)
    ids = Counter[str]()
    for record in _records(
        _with_titles(itertools.chain(start, fields), opener, text), opener, text
    ):
        values: dict[str, str] = {}
        for _, marker, value in record:
            values[marker] = one_line(f"{values.get(marker, '')} {value}")
        if (name := values.pop(_TITLE, None)) is not None:
            ids[name] += 1
            context.start_document(name if ids[name] == 1 else "")
        if text in values:
            passage = values.pop(text)
            yield from context.sentences(record[0][0], passage, _named(values))
        elif opener not in values:
            context.describe_document(values)


def _fields(lines: Iterable[NumberedLine]) -> Iterator[Field]:
    """A line without a marker goes on with the field above it."""
    marker = "_"
    for number, line in lines:
        found = _MARKED.match(line)
        marker = found[1].lower() if found else marker
        if marker[0] != "_" and line.strip():
            yield (number, marker, found[2] or "") if found else (-number, marker, line)


def _text_marker(sample: Sequence[Field], context: Context) -> str:
    words = Counter[str]()
    for _, marker, value in sample:
        words[marker] += word_count(value)
    possible = [marker for marker in words if words[marker] and marker != "id"]
    named = context.chosen("text_in", "marker", possible)
    named += [marker for marker in _TEXT_MARKERS if marker in possible]
    others = [m for m in possible if not any(m in markers for markers in _FIELDS.values())]
    taken = named[0] if named else max(others or possible or [""], key=words.__getitem__)
    doubt = f"no marker is \\tx, so \\{taken} is read as the text" if taken and not named else ""
    context.guess("text_in", taken, possible, doubt)
    return taken


def _with_titles(fields: Iterable[Field], opener: str, text: str) -> Iterator[Field]:
    """`\\id` opens a text, unless it stands among a record's lines, as the ids of morphemes do."""
    in_record = has_titles = False
    previous_line = 0
    for field, following in itertools.pairwise(itertools.chain(fields, [(0, "", "")])):
        number, marker, value = field
        if marker == "id" and number > 0:
            closes_block = abs(following[0]) != number + 1
            is_attached = number == previous_line + 1 and (closes_block or not has_titles)
            if not in_record or not (is_attached or following[1] in _ANALYSES):
                marker, in_record, has_titles = _TITLE, False, True
        in_record = in_record or marker in (opener, text)
        previous_line = abs(number)
        yield number, marker, value


def _records(fields: Iterable[Field], opener: str, text: str) -> Iterator[list[Field]]:
    """Interlinear lines wrap, so where the text opens a record, only a translation ends one."""
    record: list[Field] = []
    for number, marker, value in fields:
        opens = number > 0 and marker in (opener, _TITLE)
        if opens and marker == text and record and record[-1][1] in _FIELDS[GLOSS] + ("ps", "p"):
            last = next((value for _, m, value in reversed(record) if m == text), ".")
            opens = not last.rstrip()[-1:].isalnum() or value[:1].isupper()
        if opens and record:
            yield record
            record = []
        record.append((abs(number), marker, value))
    if record:
        yield record


def _named(values: dict[str, str]) -> dict[str, str]:
    for name, markers in _FIELDS.items():
        if marker := next((each for each in markers if values.get(each)), ""):
            values[name] = values.pop(marker)
    return tidy(values.items())


FORMAT = Format("Toolbox", ".sfm .tbt", read, re.compile(r"\A\\_sh\s"), looks_like)
