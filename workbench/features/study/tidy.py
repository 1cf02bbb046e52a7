"""The tidy table: a row for each hit, with its place, its context and each variable's value."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.batches import batched
from workbench.corpus.spans import MAIN_CLAUSE
from workbench.features.study.coding.places import ID_COLUMN, hit_ids
from workbench.features.study.hits import NO_SPAN, Hits
from workbench.features.study.index import NO_CLAUSE, NO_HEAD
from workbench.features.study.lines import lines
from workbench.features.study.variables.definition import short_name
from workbench.features.study.variables.finding import find_variable, study_variables
from workbench.features.study.variables.of_fields import field_variable
from workbench.features.study.variables.variable import Values, Variable
from workbench.reporting.figures import Cell
from workbench.services.fields import DOCUMENT, Coded
from workbench.services.numbers import WrittenNumber
from workbench.store.project import Project

_PLACE_COLUMNS = (
    *("document", "sentence", "sentence_id", "sentence_length", "first", "end", "head_index"),
    *("label", "clause", "main_clause"),
)
_OF_THE_HIT = {
    "analysis": "hit.analysis",
    "text": "hit.form",
    "lemmas": "hit.lemma",
    "tags": "hit.tag",
    "head": "hit.head",
    "head_lemma": "hit.head_lemma",
    "head_tag": "hit.head_tag",
    "words": "hit.length",
    "pronoun_head": "hit.pronoun_head",
    "noun_head": "hit.noun_head",
    "words_after_head": "hit.words_after_head",
    "clause_inside": "hit.clause_inside",
}
_TEXT_COLUMNS = ("left", "hit", "right", "sentence_text", "previous_sentence", "next_sentence")
FIXED_COLUMNS = (*_PLACE_COLUMNS, *_OF_THE_HIT, *_TEXT_COLUMNS, ID_COLUMN)
"""Those that every tidy table begins with."""
_BATCH = 2_000
_ENDS_IN_ZERO = re.compile(r"-?[0-9]+\.[0-9]*0")


def tidy_rows(project: Project, hits: Hits) -> Iterator[Sequence[Cell]]:
    """The headings, and then a row for each hit. A value that is missing is `None`."""
    first = [*_places(hits), *(cells(hits, find_variable(hits, n)) for n in _OF_THE_HIT.values())]
    last = _further(hits)
    yield [*FIXED_COLUMNS, *last]
    rest: list[Sequence[Cell]] = [hit_ids(hits), *last.values()]
    for row, texts in enumerate(_texts(project, hits)):
        yield [*(each[row] for each in first), *texts, *(each[row] for each in rest)]


def heading_of(hits: Hits, name: str) -> str | None:
    """The heading of the column that holds a variable, if the table has one for it."""
    variable = find_variable(hits, name)
    columns = {DOCUMENT: _cells(hits.index.fields.documents[hits.sentences]), **_further(hits)}
    wanted = cells(hits, variable)
    return next((own for own in (name, short_name(name)) if columns.get(own) == wanted), None)


def _further(hits: Hits) -> dict[str, list[Cell]]:
    """The columns after the fixed ones."""
    columns = _of_parts(hits) | variable_columns(hits)
    return columns | _of_fields(hits, [*FIXED_COLUMNS, *columns])


def variable_columns(hits: Hits) -> dict[str, list[Cell]]:
    """A column for each of the study's variables."""
    return {variable.name: cells(hits, variable) for variable in study_variables(hits)}


def cells(hits: Hits, variable: Variable) -> list[Cell]:
    """Numbers are written as numbers, whatever their spelling was, and yes is 1."""
    return _cells(variable.of(hits))


def _cells(values: Values | Coded) -> list[Cell]:
    distinct: list[Cell] = [text or None for text in values.values]
    if isinstance(values, Values) and values.amounts is not None:
        distinct = list(map(_number, values.amounts.tolist(), values.values))
    return list(map(distinct.__getitem__, values.codes.tolist()))


def _number(amount: float, text: str) -> Cell:
    if math.isnan(amount):
        return None
    if _ENDS_IN_ZERO.fullmatch(text):  # Section 1.10 is not section 1.1.
        return WrittenNumber(amount, text)
    return int(amount) if amount == int(amount) else amount


def _places(hits: Hits) -> list[list[Cell]]:
    index, sentences = hits.index, hits.sentences
    starts, spans = index.starts[sentences], index.analysis.spans
    labels, clauses = (
        np.append(spans[name], absent)[hits.spans]
        for name, absent in (("label", NO_SPAN), ("clause", NO_CLAUSE))
    )
    return [
        _cells(index.fields.documents[sentences]),
        index.numbers_in_document[sentences].tolist(),
        index.ids[sentences].tolist(),
        index.lengths[sentences].tolist(),
        (hits.starts - starts).tolist(),
        (hits.ends - starts).tolist(),
        _unless(hits.heads == NO_HEAD, hits.heads - starts),
        _cells(Coded([*index.labels, ""], labels)),
        _unless(clauses == NO_CLAUSE, clauses),
        _unless(clauses == NO_CLAUSE, 1 * (clauses == MAIN_CLAUSE)),
    ]


def _of_parts(hits: Hits) -> dict[str, list[Cell]]:
    """Each named word's place in its sentence, from 0, its form and its lemma."""
    starts, columns = hits.index.starts[hits.sentences], dict[str, list[Cell]]()
    for part, positions in hits.parts.items():
        own = {"index": _unless(positions < 0, positions - starts)}
        own |= {
            name: cells(hits, find_variable(hits, f"{part}.{name}")) for name in ("form", "lemma")
        }
        for name, column in own.items():
            columns[short_name(f"{part}.{name}", [*FIXED_COLUMNS, *columns])] = column
    return columns


def _of_fields(hits: Hits, taken: list[str]) -> dict[str, list[Cell]]:
    """A field that is one of the study's variables, under its own name, has a column already."""
    present = {DOCUMENT, *(each.name for each in hits.variables if each.name == each.expression)}
    columns: dict[str, list[Cell]] = {}
    for name in hits.index.fields.names:
        heading = name
        while heading in taken or heading in columns:
            heading = f"field_{heading}"
        if name not in present:
            columns[heading] = cells(hits, field_variable(hits.index, name))
    return columns


def _texts(project: Project, hits: Hits) -> Iterator[tuple[str | None, ...]]:
    """Each hit in its sentence, that sentence whole, and its neighbours in the document."""
    neighbours = np.append(hits.index.ids, -1)[hits.index.neighbours[hits.sentences]]
    for rows in batched(range(len(hits)), _BATCH):
        around = neighbours[rows].tolist()
        wanted = sorted({number for pair in around for number in pair if number >= 0})
        written = {
            n: " ".join(text.split()) for n, text in project.sentences.written(wanted).items()
        }
        batch = lines(project, hits, range(rows[0], rows[-1] + 1))
        for line, pair in zip(batch, around, strict=True):
            yield *line.parts(), line.text, *map(written.get, pair)


def _unless(absent: Mask, numbers: Ints) -> list[Cell]:
    return list(np.where(absent, np.array(None), numbers))
