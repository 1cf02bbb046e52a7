"""Frequencies of the hits, by what they say or by a field, with their dispersion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints, Numbering
from workbench.core.errors import WorkbenchError
from workbench.core.wording import shortened
from workbench.corpus.checked import TAGS
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.index import Provenance
from workbench.features.study.statistics.weight import RATE_TITLE, lengths
from workbench.features.study.summary import MILLION, unanalysed
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table
from workbench.services.fields import Coded, shown_value

MOST_ROWS = 2_000
"""The most rows that a table has in the window or in a report."""
_BARS, _LETTERS = 15, 24
OF_THE_HIT = "hit."
"""This prefix tells a property of the hits from a field of the same name."""


@dataclass(frozen=True)
class CountSettings:
    by: str = f"{OF_THE_HIT}word"


@dataclass(frozen=True)
class Property:
    title: str
    of: Callable[[Hits], Coded]
    reads: tuple[str, ...] = ()  # parts of the analysis


def _joined(hits: Hits, column: Coded) -> Coded:
    """The values of each hit's words, as one text."""
    packed, size = column.codes.astype(np.int32).tobytes(), np.int32().nbytes
    runs = Numbering[bytes]()
    slices = map(slice, (hits.starts * size).tolist(), (hits.ends * size).tolist())
    codes = runs.encode(map(packed.__getitem__, slices))
    value = column.values.__getitem__
    return Coded([" ".join(map(value, memoryview(run).cast("i"))) for run in runs], codes)


def _at_head(hits: Hits, column: Coded) -> Coded:
    # `NO_HEAD` is the last position, which is empty.
    return Coded(["", *column.values[1:]], column.codes[hits.heads])


def _lengths(hits: Hits) -> Coded:
    sizes = lengths(hits).astype(np.int64)
    return Coded(list(map(str, range(sizes.max(initial=0) + 1))), sizes)


PROPERTIES = {
    "word": Property("Words, in any case", lambda hits: _joined(hits, hits.index.folded_forms)),
    "form": Property("Words, as written", lambda hits: _joined(hits, hits.index.forms)),
    "lemma": Property("Lemmas", lambda hits: _joined(hits, hits.index.lemmas)),
    "tag": Property("Tag pattern", lambda hits: _joined(hits, hits.index.tags), (TAGS,)),
    "head": Property("Head word", lambda hits: _at_head(hits, hits.index.folded_forms)),
    "head_lemma": Property("Head's lemma", lambda hits: _at_head(hits, hits.index.lemmas)),
    "head_tag": Property("Head's tag", lambda hits: _at_head(hits, hits.index.tags), (TAGS,)),
    "analysis": Property(
        "Checked or parsed", lambda hits: Coded([*map(str, Provenance)], hits.sources)
    ),
    "length": Property("Length in words", _lengths),
}


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The arrays have an entry for each of `values.values`."""

    by: str
    title: str
    of_field: bool
    hits: Hits
    values: Coded  # each hit's
    order: Ints  # of the values that are listed
    counts: Ints
    words: Ints  # all the tokens in which a hit with the value could have been found
    documents: Ints  # that hold a hit with the value
    dispersion: Floats

    def records(self) -> Iterator[dict[str, Any]]:
        for code in self.order.tolist():
            count, words = int(self.counts[code]), int(self.words[code])
            yield {
                "value": self.values.values[code],
                "hits": count,
                "words": words,
                "per_million": count * MILLION / words,
            }

    def table(self, most: int | None = MOST_ROWS) -> Table:
        columns = [
            Column(self.title),
            Column("Hits", 0, strong=True),
            Column("% of hits", 1),
            Column("Tokens", 0, "All that were searched for it, punctuation included"),
            Column("Per million", 1),
            Column("Documents", 0, "How many documents hold such a hit"),
            Column("DP", 2, "Dispersion: 0 is even over the documents, near 1 is all in one"),
        ]
        rows, keys = list[tuple[Cell, ...]](), []
        for code, record in zip(self.order[:most].tolist(), self.records(), strict=False):
            value, count = shown_value(record["value"]), record["hits"]
            share, rate = 100 * count / max(len(self.hits), 1), record["per_million"]
            spread = int(self.documents[code]), float(self.dispersion[code]) if count else None
            rows.append((value, count, share, record["words"], rate, *spread))
            keys.append(
                HitSelection(f"{self.title}: {value}", partial(_having, self.by, record["value"]))
            )
        if not self.of_field:  # Each row would give the same number of tokens.
            del columns[3]
            rows = [row[:3] + row[4:] for row in rows]
        caption = "DP is Gries's deviation of proportions."
        if len(rows) < len(self.order):
            caption = f"The first {len(rows):,} of {len(self.order):,} values. {caption}"
        if left_out := unanalysed(self.hits):
            caption += f" {left_out}."
        return Table(f"Counts by {self.title.lower()}", columns, rows, caption, keys)

    def figure(self) -> Figure:
        """A bar for each of the table's first rows: a field's rate, or else the hits."""
        table = self.table(_BARS)
        place, title = (4, RATE_TITLE) if self.of_field else (1, "Hits")
        sizes = np.array([row[place] for row in table.rows], np.float64)
        labels = [f"{row[0]}: {table.text(n, place)}" for n, row in enumerate(table.rows)]
        bars = Series("", sizes, range(len(sizes)), "hbars", labels=labels, keys=table.keys)
        names = [shortened(str(row[0]), _LETTERS) for row in table.rows]
        return Figure(table.title, Axis(title), Axis(names=names), [bars])


def countable(hits: Hits, by: str | None) -> Hits:
    """The hits, without those in sentences that lack what `by` needs, such as tags."""
    known = None if by is None else _property(hits, by)
    return hits.reading(known.reads) if known else hits


def _property(hits: Hits, by: str) -> Property | None:
    """A field comes before a property of the same name."""
    return None if by in hits.index.fields.names else PROPERTIES.get(by.removeprefix(OF_THE_HIT))


def frequencies(hits: Hits, by: str) -> Frequencies:
    """`by` is a field, or one of `PROPERTIES`. The most frequent come first; lengths, in order."""
    fields, name = hits.index.fields, by.removeprefix(OF_THE_HIT)
    hits, is_field = countable(hits, by), _property(hits, by) is None
    if is_field and by not in fields.names:
        known = ", ".join(dict.fromkeys([*PROPERTIES, *fields.names]))
        raise WorkbenchError(f"there is no field “{by}”; count by one of {known}")
    # A value of a field is found only in the sentences that have it, and any other in all.
    groups = fields.column(by) if is_field else Coded([""], np.zeros(len(hits.scope), np.int32))
    values = groups[hits.sentences] if is_field else PROPERTIES[name].of(hits)
    counts = values.counts()
    words = np.broadcast_to(groups.counts(hits.tokens_searched), counts.shape)
    listed = np.flatnonzero(words if is_field else counts)
    if is_field or name != "length":
        listed = listed[np.argsort(-counts[listed], kind="stable")]
    title = by if is_field else PROPERTIES[name].title
    spread = _spread(hits, values, groups)
    return Frequencies(by, title, is_field, hits, values, listed, counts, words, *spread)


def _having(by: str, value: str, hits: Hits) -> Hits:
    counted = frequencies(hits, by)
    return counted.hits[counted.values.having(value)]


def _spread(hits: Hits, values: Coded, groups: Coded) -> tuple[Ints, Floats]:
    """For each value, the documents that hold it, and its deviation of proportions (DP)."""
    documents, size = hits.index.fields.documents, len(values.values)
    width = max(len(documents.values), 1)
    _, cell_of = np.unique(groups.codes * np.int64(width) + documents.codes, return_inverse=True)
    group_words = groups.counts(hits.tokens_searched)[groups.codes]
    shares = np.bincount(cell_of, hits.tokens_searched)[cell_of] / np.maximum(group_words, 1)
    pairs = values.codes * np.int64(width) + documents.codes[hits.sentences]
    pairs, examples, observed = np.unique(pairs, return_index=True, return_counts=True)
    codes = pairs // width
    # Both shares add up to 1, so half their absolute differences is the sum of the excesses.
    excess = np.maximum(observed / values.counts()[codes] - shares[hits.sentences[examples]], 0)
    return np.bincount(codes, None, size), np.bincount(codes, excess, size).astype(np.float64)
