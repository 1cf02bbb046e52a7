"""Sentences and parses as CSV, a row each."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import Annotation, Sentence
from workbench.formats import fields, multiword_fields, tokens
from workbench.formats.interface import Writer
from workbench.formats.records import ParsedBatch, Record
from workbench.formats.span_fields import has_spans, spans_to_json
from workbench.formats.tables.cells import inert
from workbench.formats.tables.layout import OWN_TITLES, is_reserved

_PARSE_TITLES = f"{OWN_TITLES},gamma,confidence,warnings"


def write_corpus(records: Iterable[Record]) -> Iterator[str]:
    """The header has a column only for what some row has, so the rows wait in a file."""
    titles: dict[str, object] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for sentence, annotation in records:
            optional = _optional_cells(sentence, annotation)
            titles |= optional
            row = [*_cells(sentence, annotation), inert(sentence.document)]
            waiting.write(json.dumps([row, optional]) + "\n")
            yield ""  # The caller may show progress, or stop.
        yield _line([*OWN_TITLES.split(","), "document", *map(inert, titles)])
        waiting.seek(0)
        for row, optional in map(json.loads, waiting):
            yield _line([*row, *(inert(optional.get(title, "")) for title in titles)])


def write_parses(batch: ParsedBatch) -> Iterator[str]:
    for sentence, annotation, (gamma, confidence, warnings) in batch.one_by_one():
        row = _cells(sentence, annotation)
        row += f"{gamma:.4f}", f"{confidence:.4f}", inert("; ".join(warnings))
        if has_spans(annotation):
            row.append(_spans_cell(annotation))
        yield _line(row)


def _line(row: Sequence[object]) -> str:
    csv.writer(line := io.StringIO()).writerow(row)
    return line.getvalue()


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
        inert(" ".join(map(tokens.escape_tag, annotation.tags))),
        span and span[0],
        head,
    ]


def _optional_cells(sentence: Sentence, annotation: Annotation | None) -> dict[str, str]:
    cells = {}
    if annotation and has_spans(annotation):
        cells["spans"] = _spans_cell(annotation)
        cells["checked"] = ", ".join(sorted(annotation.checked))
    if sentence.lemmas:
        cells["lemmas"] = " ".join(tokens.escape(each or tokens.NO_TAG) for each in sentence.lemmas)
    if multiword := multiword_fields.to_json(sentence):
        cells[multiword_fields.KEY] = json.dumps(multiword, ensure_ascii=False)
    for name, value in sentence.metadata.items():
        cells[fields.OF_SENTENCE + name if is_reserved(name) else name] = value
    return cells | {fields.OF_DOCUMENT + n: v for n, v in sentence.document_metadata.items()}


def _spans_cell(annotation: Annotation) -> str:
    return json.dumps(spans_to_json(annotation.spans), ensure_ascii=False)


_ABOUT = "For spreadsheets: a row for each sentence"
CORPUS = Writer("CSV", write_corpus, _ABOUT)
PARSES = Writer("CSV", write_parses, _ABOUT, f"{_PARSE_TITLES}\r\n", f"{_PARSE_TITLES},spans\r\n")
