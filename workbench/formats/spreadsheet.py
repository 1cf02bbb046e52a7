"""CSV and TSV with a column of sentences."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Kind, Sentence, Span
from workbench.formats import plain, tokens
from workbench.formats.context import (
    UNANNOTATED,
    Context,
    check_length,
    excerpt,
    implied_kind,
    named_kind,
)
from workbench.formats.interface import Format, Writer
from workbench.formats.records import Line, Record
from workbench.formats.sheet_layout import (
    NO_DELIMITER,
    SENTENCE,
    TEXT,
    Layout,
    find_layout,
    looks_like,
)
from workbench.formats.text_layout import visible
from workbench.languages.english.tokeniser import tokenise

_HEADER = f"{SENTENCE},subject,head,kind,words,tags,subject_start,head_index"

# Apostrophes count too, so that reading can take off exactly the one that writing added.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_PROTECTED_QUOTE = re.compile(r'(?<!\\)\\++"')
_TABLE_RULE = re.compile(r"\|[-|: ]+\|")
_PLACES = {"subject": (SENTENCE, "subject_start"), "head": ("subject", "head_index")}
_SAMPLE, _TITLE_LINES = 50, 3
_LONGEST_ROW = 500  # lines


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unprotected(cell: str) -> str:
    return " ".join((cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell).split())


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    lines = iter(lines)
    start = list(itertools.islice(lines, _SAMPLE))
    if (layout := find_layout([text for _, text in start])) is None:
        context.leave_out(0, "no column holds sentences; head the right one “sentence”")
        return
    if layout.guessed:
        column = layout.sentence_column + 1
        context.warn(0, f"no column is headed “sentence” or “text”, so column {column} is read")
    if (above := sum(" " in text for _, text in start[: layout.first_row][:-1])) > _TITLE_LINES:
        context.warn(layout.first_row, f"this is the header, so {above} lines above are not read")
    default_document = context.document
    body: Iterator[Line] = itertools.chain(start[layout.first_row :], lines)
    if layout.delimiter == NO_DELIMITER:
        body = ((number, text.rstrip().rstrip(",;")) for number, text in body)
    header = start[layout.first_row - 1][1] if layout.width else None
    for (number, line), row in _rows(body, layout.delimiter, context):
        if line == header or _TABLE_RULE.fullmatch(line):  # Joined files repeat their header.
            continue
        with context.sentence_at(number):
            cells = _named_cells(line, row, layout, context)
            context.document = cells.get("document") or default_document
            text = visible(cells.get(SENTENCE) or cells.get(TEXT, ""))
            if text and TEXT in cells and not cells.get("subject"):
                yield from plain.read_passage(number, text, context)
            elif text:
                yield _sentence(text, cells, context)
            elif any(map(str.strip, row)):
                context.warn(number, "the row has no sentence")


def _named_cells(line: str, row: list[str], layout: Layout, context: Context) -> dict[str, str]:
    if layout.width and any(map(str.strip, row[layout.width :])):
        if layout.sentence_column != layout.width - 1:
            raise WorkbenchError("the row has more cells than the header; quote its sentence")
        context.warn(context.line, "the row has more cells than the header; the last are joined")
        row = line.split(layout.delimiter, layout.width - 1)
    return {name: _unprotected(row[at]) for name, at in layout.columns.items() if at < len(row)}


def _rows(
    lines: Iterator[Line], delimiter: str, context: Context
) -> Iterator[tuple[Line, list[str]]]:
    """Each row with its first line. A quote that is never closed costs only that line."""
    taken: list[Line] = []
    returned: list[Line] = []

    def texts() -> Iterator[str]:
        while len(taken) < _LONGEST_ROW and (
            line := returned.pop() if returned else next(lines, None)
        ):
            taken.append(line)
            yield line[1] + "\n"

    while True:
        try:
            for row in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
                if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                    raise csv.Error("a quote of speech has swallowed the next row")
                yield taken[0], row
                taken.clear()
            return
        except csv.Error:
            (number, text), *rest = taken
            # Strict reading finds unclosed quotes, but objects to spaces after closed ones.
            mended = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', taken[-1][1])
            if mended != taken[-1][1]:
                rest = [*taken[:-1], (taken[-1][0], mended)]
            elif '\\"' in text:  # Databases protect a quote with a backslash.
                rest = [(number, _PROTECTED_QUOTE.sub('""', text)), *rest]
            elif (text.count('"') % 2 and delimiter != "\t") or len(text) > csv.field_size_limit():
                context.leave_out(number, "a quote is not closed, or the cell is too long")
            else:  # Its quotes are those of speech, in a file that quotes no cell.
                yield (number, text), text.split(delimiter)
            returned += reversed(rest)
            taken.clear()


def _sentence(text: str, cells: dict[str, str], context: Context) -> Sentence:
    check_length(len(text))
    words = [tokens.unescape(word) for word in tokens.split(cells.get("words", ""))]
    if words and "".join(words).replace(" ", "") != text.replace(" ", ""):
        # Tags and places count the words, so an annotated row keeps them.
        taken = "words" if cells.get("kind") else SENTENCE
        context.warn(context.line, f"“words” and “sentence” differ, and “{taken}” is read")
        words = words if taken == "words" else []
    words = words or list(tokenise(text))
    given = [None if tag == tokens.NO_TAG else tag for tag in cells.get("tags", "").split()]
    if given and len(given) != len(words):
        context.warn(context.line, f"{len(given)} tags do not fit {len(words)} words; none is read")
    tags = context.translate(words, given) if len(given) == len(words) else [None] * len(words)
    subject = _locate("subject", cells, words, (0, len(words)), context)
    named = cells.get("kind", "") if "subject_start" in cells else ""
    stated = named_kind(named) if named.lower() not in ("", UNANNOTATED) else None
    if not subject and (cells.get("subject") or not stated):
        return context.sentence(words, context.tags_only(tags), text)
    head = subject and _locate("head", cells, words, subject, context)
    if not cells.get("head") and not stated and subject and subject[1] - subject[0] == 1:
        head = subject
    contradicted = (Kind.NO_SUBJECT, Kind.TAGS_ONLY) if subject else (Kind.DECLARATIVE,)
    kind = stated if stated and stated not in contradicted else implied_kind(words, subject)
    return context.sentence(words, context.annotation(kind, tags, subject, head and head[0]), text)


def _locate(
    part: str, cells: dict[str, str], words: Sequence[str], within: Span, context: Context
) -> Span | None:
    """The span of the subject's or head's words. Of several, their index or letter case picks."""
    if not (phrase := cells.get(part, "")):
        return None
    whole, place = _PLACES[part]
    found = _occurrences(phrase, words, within)
    placed = [span for span in found if str(span[0]) == cells.get(place)]
    exact = [span for span in found if "".join(words[slice(*span)]) == phrase.replace(" ", "")]
    found, quoted = placed or exact or found, f"the {part} “{excerpt(phrase)}”"
    if not found:
        context.warn(context.line, f"{quoted} is not in the {whole}")
    elif len(found) > 1:
        message = f"{quoted} is in the {whole} {len(found)} times, and the first is taken"
        context.warn(context.line, message)
    return found[0] if found else None


def _occurrences(phrase: str, words: Sequence[str], within: Span) -> list[Span]:
    sought, found = phrase.replace(" ", "").casefold(), []
    first, last = within
    spelled = [word.replace(" ", "").casefold() for word in words]
    for start in range(first, last):
        end, at = start, 0
        while end < last and sought.startswith(spelled[end], at):
            end, at = end + 1, at + len(spelled[end])
        if sought and at == len(sought):
            found.append((start, end))
    return found


def write(records: Iterable[Record]) -> Iterator[str]:
    out = io.StringIO()
    writer = csv.writer(out)
    for sentence, annotation, details in records:
        row = _cells(sentence, annotation)
        if details:
            row += f"{details.gamma:.4f}", f"{details.confidence:.4f}"
            row.append(inert("; ".join(details.warnings)))
        else:
            row.append(inert(sentence.document))
        writer.writerow(row)
        yield out.getvalue()
        out.seek(0)
        out.truncate()


def _cells(sentence: Sentence, annotation: Annotation | None) -> list[object]:
    words = sentence.words
    text, spaced = inert(sentence.written), inert(" ".join(map(tokens.escape, words)))
    if annotation is None:
        return [text, "", "", "", spaced, "", "", ""]
    span, head = annotation.subject, annotation.head
    return [
        text,
        span and inert(" ".join(words[slice(*span)])),
        "" if head is None else inert(words[head]),
        annotation.kind.value,
        spaced,
        inert(" ".join([tag or tokens.NO_TAG for tag in annotation.tags])),
        span and span[0],
        head,
    ]


_ABOUT = "For spreadsheets: a row for each sentence"
_CORPUS = Writer("CSV", write, _ABOUT, f"{_HEADER},document\r\n")
_PARSES = Writer("CSV", write, _ABOUT, f"{_HEADER},gamma,confidence,warnings\r\n")
FORMAT = Format("CSV or TSV", ".csv .tsv", read, looks_like, corpus=_CORPUS, parses=_PARSES)
