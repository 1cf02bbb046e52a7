"""Hits as text for files: concordance lines, counts, and a tidy table for R or pandas."""

import csv
import io
import itertools
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.corpus.spans import MAIN_CLAUSE
from workbench.features.study.hits import NO_SPAN, Hits
from workbench.features.study.index import NO_CLAUSE, NO_HEAD
from workbench.features.study.lines import lines
from workbench.features.study.statistics.counts import PROPERTIES, Frequencies
from workbench.features.study.statistics.weight import MEASURES
from workbench.formats.tables.cells import inert
from workbench.reporting.table_files import to_text
from workbench.services.fields import DOCUMENT, Coded
from workbench.store.project import Project

TextFormat = Literal["text", "csv", "jsonl"]
_LINE_COLUMNS = ("document", "sentence", "analysis", "left", "hit", "right")
_COUNT_COLUMNS = ("value", "hits", "words", "per_million")
_TEXT_COLUMNS = {"text": "form", "lemmas": "lemma", "tags": "tag"}
_HEAD_COLUMNS = ("head", "head_lemma", "head_tag")


def line_texts(project: Project, hits: Hits, format: TextFormat, start: int = 0) -> Iterator[str]:
    """A line of the file for each hit from `start` on. The first follows any header."""
    concordance = lines(project, hits, range(start, len(hits)))
    if format == "csv":
        texts = _csv(_LINE_COLUMNS, (line.record().values() for line in concordance))
        return itertools.islice(texts, 1 if start else 0, None)
    if format == "jsonl":
        return _json(line.full_record() for line in concordance)
    rows = (
        (" ".join(line.place.split()), str(line.source), *line.parts(True)) for line in concordance
    )
    return ("\t".join(row) + "\n" for row in rows)


def count_texts(counts: Frequencies, format: TextFormat) -> Iterator[str]:
    if format == "csv":
        return _csv(_COUNT_COLUMNS, (record.values() for record in counts.records()))
    return _json(counts.records()) if format == "jsonl" else iter([to_text(counts.table(None))])


def tidy_texts(hits: Hits) -> Iterator[str]:
    """CSV with a row for each hit: its ids, its words, its measures and its sentence's fields."""
    columns = _identities(hits)
    for name in (*_TEXT_COLUMNS, *_HEAD_COLUMNS):
        columns[name] = _texts(PROPERTIES[_TEXT_COLUMNS.get(name, name)].of(hits))
    for name, measure in MEASURES.items():
        columns[name] = [None if math.isnan(n) else int(n) for n in measure.of(hits).tolist()]
    for name in hits.index.fields.names:
        heading = name
        while heading in columns:
            heading = f"field_{heading}"
        if name != DOCUMENT:
            columns[heading] = _texts(hits.index.fields.column(name)[hits.sentences])
    yield from _csv(list(columns), zip(*columns.values(), strict=True))


def _identities(hits: Hits) -> dict[str, list[Any]]:
    index, sentences = hits.index, hits.sentences
    starts, spans = index.starts[sentences], index.analysis.spans
    labels, clauses = (
        np.append(spans[name], absent)[hits.spans]
        for name, absent in (("label", NO_SPAN), ("clause", NO_CLAUSE))
    )
    return {
        "document": _texts(index.fields.documents[sentences]),
        "sentence": index.numbers_in_document[sentences].tolist(),
        "sentence_id": index.ids[sentences].tolist(),
        "sentence_length": index.lengths[sentences].tolist(),
        "first": (hits.starts - starts).tolist(),
        "end": (hits.ends - starts).tolist(),
        "head_index": _unless(hits.heads == NO_HEAD, hits.heads - starts),
        "label": _texts(Coded([*index.labels, ""], labels)),
        "clause": _unless(clauses == NO_CLAUSE, clauses),
        "main_clause": _unless(clauses == NO_CLAUSE, 1 * (clauses == MAIN_CLAUSE)),
        "analysis": _texts(PROPERTIES["analysis"].of(hits)),
    }


def _unless(absent: Mask, numbers: Ints) -> list[int | None]:
    return list(np.where(absent, np.array(None), numbers))


def _texts(column: Coded) -> list[str]:
    return list(map(column.values.__getitem__, column.codes.tolist()))


def _csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in itertools.chain([header], rows):
        out.seek(0)
        out.truncate()
        writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row])
        yield out.getvalue()


def _json(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
