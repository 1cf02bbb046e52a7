"""The corpus's metadata as tables."""

import numpy as np

from workbench.core.wording import shortened
from workbench.corpus.folding import fold
from workbench.features.study.index import Index
from workbench.reporting.figures import Cell, Column, Table
from workbench.services.fields import DOCUMENT, NO_VALUE, Coded, Fields
from workbench.services.numbers import WrittenNumber, read_numbers
from workbench.services.subcorpora import Subcorpus

MOST_DOCUMENTS = 20_000
_LETTERS = 60


def field_table(fields: Fields) -> Table:
    rows = []
    for name in fields.names:
        column = fields.column(name)
        counts = column.counts()
        frequent = (code for code in np.argsort(-counts, kind="stable") if counts[code])
        values = [column.values[code] for code in frequent if column.values[code] != NO_VALUE]
        owner = "sentences" if name in fields.of_sentences else "documents"
        rows.append((name, owner, len(values), shortened(", ".join(values[:_LETTERS]), _LETTERS)))
    columns = (Column("Field"), Column("Of"), Column("Values", 0), Column("Most frequent"))
    return Table("Fields", columns, rows)


def document_table(index: Index, subcorpus: Subcorpus | None, text: str = "") -> Table:
    """The documents of the subcorpus that have `text` in a cell, with their names as keys."""
    fields, sought = index.fields, fold(text.strip())
    documents = fields.documents
    inside = documents.counts(subcorpus.mask(fields)) if subcorpus else documents.counts()
    named = {name: own for name, own in fields.of_documents.items() if name != DOCUMENT}
    # Fields that divide the corpus into a few groups come before titles and addresses.
    named = dict(
        sorted(named.items(), key=lambda item: (len(item[1].values) < 2, len(item[1].values)))
    )
    cells = list(map(_cells, named.values()))
    sizes = documents.counts().tolist(), documents.counts(index.lengths).tolist()
    rows = [
        row
        for row, wanted in zip(
            zip(documents.values, *sizes, *cells, strict=True), inside, strict=True
        )
        if wanted
        and any(sought in fold(str(cell)) for cell in row if isinstance(cell, str | WrittenNumber))
    ]
    cut = f"The first {MOST_DOCUMENTS:,} of {len(rows):,}." if len(rows) > MOST_DOCUMENTS else ""
    columns = (Column("Document"), Column("Sentences", 0), Column("Tokens", 0), *map(Column, named))
    del rows[MOST_DOCUMENTS:]
    return Table("Documents", columns, rows, cut, [row[0] for row in rows])


def _cells(field: Coded) -> list[Cell]:
    """The values of a numeric field sort as numbers."""
    distinct: list[Cell] = [text or None for text in field.values]
    if (amounts := read_numbers(field.values)) is not None:
        for code in np.flatnonzero(~np.isnan(amounts)).tolist():
            distinct[code] = WrittenNumber(amounts[code], field.values[code])
    return [distinct[code] for code in field.codes.tolist()]
