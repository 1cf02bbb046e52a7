"""The parses of a batch as columns. A `Parse` is made only when somebody looks at one."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Ints, Mask, ranges
from workbench.corpus.analysis import UD_COLUMNS
from workbench.corpus.spans import MAIN_CLAUSE, SUBJECT, LabelledSpan
from workbench.models.parse import Parse

Column: TypeAlias = NDArray[Any]

UNSET = -1
"""In a column of numbers: no head, no clause or no span."""

_BY_WORD = ("tags", "fine_tags", *UD_COLUMNS, "arc_confidences")
_BY_SPAN = ("spans", "span_confidences")
_DEFAULTS = {field.name: field.default for field in fields(Parse)}
_BY_SENTENCE = tuple(name for name in _DEFAULTS if name not in (*_BY_WORD, *_BY_SPAN))
_TYPES = {"gamma": float, "confidence": float, "rules_relaxed": bool, "foreign": bool}


class SpanColumns(NamedTuple):
    """The spans of all the sentences. Each sentence's are together, as `in_order` sorts them."""

    sentences: Ints
    labels: Column
    firsts: Ints  # Words are counted from their sentence's first.
    ends: Ints
    heads: Ints
    clauses: Ints
    confidences: NDArray[np.float64]  # NaN unless labels were sought

    @classmethod
    def of_main_subjects(cls, placements: Ints) -> Self:
        """From each sentence's first word, end and head of the subject, which may be `UNSET`."""
        sentences = np.flatnonzero(placements[:, 2] != UNSET)
        firsts, ends, heads = placements[sentences].T
        labels, clauses = np.full(len(heads), SUBJECT, object), np.full_like(heads, MAIN_CLAUSE)
        return cls(sentences, labels, firsts, ends, heads, clauses, np.full(len(heads), np.nan))

    @classmethod
    def joined(cls, parts: Iterable["SpanColumns"]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def only(self, chosen: Ints | Mask) -> "SpanColumns":
        return SpanColumns._make(column[chosen] for column in self)

    def in_order(self) -> "SpanColumns":
        ranks = {label: rank for rank, label in enumerate(sorted(set(self.labels)))}
        labels = np.fromiter(map(ranks.__getitem__, self.labels), np.intp, len(self.labels))
        return self.only(np.lexsort((labels, -self.ends, self.firsts, self.sentences)))

    @property
    def is_main_subject(self) -> Mask:
        is_it: Mask = (self.clauses == MAIN_CLAUSE) & (self.labels == SUBJECT)
        return is_it

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The fields of each one's `LabelledSpan`."""
        edges = zip(self.firsts.tolist(), self.ends.tolist(), strict=True)
        return zip(self.labels, edges, _or_none(self.heads), _or_none(self.clauses), strict=True)


@dataclass(eq=False)
class ParseColumns:
    """Each field of `Parse` as an array, which runs over all the sentences or all their words.

    A field that is not there has its default. Stages add their answers by assigning columns.
    """

    columns: dict[str, Column]
    spans: SpanColumns

    @classmethod
    def new(cls, spans: SpanColumns, **columns: Iterable[Any]) -> Self:
        parses = cls({}, spans)
        for name, cells in columns.items():
            parses[name] = cells
        return parses

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> Self:
        """A column of words is kept if every one of these parses has it."""
        columns = {name: [getattr(parse, name) for parse in parses] for name in _DEFAULTS}
        cells: dict[str, Iterable[Any]] = {name: columns[name] for name in _BY_SENTENCE}
        for name in _BY_WORD:
            if all(columns[name]):
                cells[name] = itertools.chain.from_iterable(columns[name])
        return cls.new(_span_columns(parses), **cells)

    @classmethod
    def merged(cls, parts: Sequence[tuple[Ints, "ParseColumns"]]) -> "ParseColumns":
        """One batch from parts that have the same columns of words, given each part's places."""
        places, batches = zip(*parts, strict=True)
        if len(batches) == 1:
            return batches[0]
        names = set[str]().union(*(batch.columns for batch in batches))
        columns = {name: np.concatenate([batch[name] for batch in batches]) for name in names}
        shifts = itertools.accumulate(map(len, batches), initial=0)
        spans = SpanColumns.joined(
            batch.spans._replace(sentences=batch.spans.sentences + shift)
            for batch, shift in zip(batches, shifts, strict=False)
        )
        return cls(columns, spans).only(np.argsort(np.concatenate(places)))

    def only(self, places: Ints) -> "ParseColumns":
        """A copy of these sentences, in this order."""
        words = ranges(self.bounds[places], self.lengths[places])
        columns = {
            name: column[words if name in _BY_WORD else places]
            for name, column in self.columns.items()
        }
        counts = np.diff(bounds := self._span_bounds)[places]
        spans = self.spans.only(ranges(bounds[places], counts))
        return ParseColumns(
            columns, spans._replace(sentences=np.arange(len(places)).repeat(counts))
        )

    def replacing(self, changed: Mapping[int, Parse]) -> "ParseColumns":
        """This batch with other parses at these places."""
        if not changed:
            return self
        places, parses = np.array(list(changed)), self.of(list(changed.values()))
        kept = np.delete(np.arange(len(self)), places)
        return self.merged([(kept, self.only(kept)), (places, parses)])

    def __len__(self) -> int:
        return len(self["words"])

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns and name in _BY_SENTENCE and _DEFAULTS[name] is not MISSING:
            self[name] = itertools.repeat(_DEFAULTS[name], len(self))
        return self.columns[name]

    def __setitem__(self, name: str, cells: Iterable[Any]) -> None:
        is_array = isinstance(cells, np.ndarray)
        column = np.asarray(cells) if is_array else np.fromiter(cells, object)
        self.columns[name] = column.astype(_TYPES[name]) if name in _TYPES else column

    def __iter__(self) -> Iterator[Parse]:
        columns = {name: self.values(name) for name in (*self.columns, "span_confidences")}
        columns["spans"] = self._by_span(itertools.starmap(LabelledSpan, self.spans.rows()))
        columns.setdefault("fine_tags", self.values("fine_tags"))
        for row in zip(*columns.values(), strict=True):
            yield Parse(**dict(zip(columns, row, strict=True)))

    def values(self, name: str) -> list[Any]:
        """What each sentence's `Parse` has in this field, but with plain tuples for spans."""
        if name == "spans":
            return self._by_span(self.spans.rows())
        if name == "span_confidences":
            is_unknown = np.isnan(confidences := self.spans.confidences).any()
            return [()] * len(self) if is_unknown else self._by_span(confidences.tolist())
        if name in _BY_SENTENCE:
            return list(self[name].tolist())
        if name not in self.columns:
            return [None if (default := _DEFAULTS[name]) is MISSING else default] * len(self)
        return _cut(self.columns[name].tolist(), self.bounds)

    @property
    def main_subjects(self) -> Ints:
        """By sentence: the subject's first word, its end and its head, or else `UNSET`."""
        placements = np.full((len(self), 3), UNSET)
        main = self.spans.only(self.spans.is_main_subject)
        placements[main.sentences] = np.column_stack([main.firsts, main.ends, main.heads])
        return placements

    def subjects_and_heads(self) -> tuple[list[tuple[int, int] | None], list[int | None]]:
        """Each `Parse`'s `subject` and `head`."""
        firsts, ends, heads = self.main_subjects.T
        edges = zip(firsts.tolist(), ends.tolist(), strict=True)
        return [None if span[0] == UNSET else span for span in edges], _or_none(heads)

    def all_words(self) -> list[str]:
        return list(itertools.chain.from_iterable(self["words"]))

    @functools.cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self["words"]), np.intp, len(self))

    @property
    def bounds(self) -> Ints:
        """Each sentence's first place in a column of words, and then the end."""
        return np.append(0, np.cumsum(self.lengths))

    @property
    def _span_bounds(self) -> Ints:
        return np.searchsorted(self.spans.sentences, np.arange(len(self) + 1))

    def _by_span(self, cells: Iterable[Any]) -> list[tuple[Any, ...]]:
        return _cut(cells, self._span_bounds)


def _span_columns(parses: Sequence[Parse]) -> SpanColumns:
    spans = [span for parse in parses for span in parse.spans]
    cells = (cell for _, edges, head, clause in spans for cell in (*edges, head, clause))
    numbers = np.fromiter((UNSET if cell is None else cell for cell in cells), int)
    firsts, ends, heads, clauses = numbers.reshape(-1, 4).T
    sentences = np.arange(len(parses)).repeat([len(parse.spans) for parse in parses])
    confidences = (parse.span_confidences or [np.nan] * len(parse.spans) for parse in parses)
    known = np.fromiter(itertools.chain.from_iterable(confidences), float)
    labels = np.fromiter((span.label for span in spans), object)
    return SpanColumns(sentences, labels, firsts, ends, heads, clauses, known)


def _cut(cells: Iterable[Any], bounds: Ints) -> list[tuple[Any, ...]]:
    edges = bounds.tolist()
    return list(map(tuple(cells).__getitem__, map(slice, edges, edges[1:])))


def _or_none(numbers: Ints) -> list[int | None]:
    return list(np.where(numbers == UNSET, np.array(None), numbers).tolist())
