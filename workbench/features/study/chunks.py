"""A run of sentences as arrays: the unit in which the index is read, and read again."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from workbench.core.arrays import Ints, Mask, Numbering, ranges
from workbench.corpus.sentence import Kind
from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, PAIRED_MARKS, SUBJECT, VERB, whole
from workbench.features.study.index import (
    MAIN_SUBJECT,
    NO_CLAUSE,
    NO_HEAD,
    SPAN,
    TAGS,
    Analysis,
    SpanTable,
)
from workbench.store.columns import Analyses, Batch
from workbench.store.rows import UNTAGGED

_SETTLE_MAIN_SUBJECT = frozenset(kind.value for kind in Kind if kind.in_scope)
_FIRST_LABELS = (TAGS, MAIN_SUBJECT, *CLAUSE_LABELS)
_TAGS, _MAIN, _SUBJECT, _VERB = (
    1 << _FIRST_LABELS.index(part) for part in (TAGS, MAIN_SUBJECT, SUBJECT, VERB)
)


@dataclass(frozen=True)
class Numberings:
    """What all the chunks of one index share."""

    words: Numbering[str] = field(default_factory=lambda: Numbering(""))
    tags: Numbering[str] = field(default_factory=lambda: Numbering(UNTAGGED))
    labels: Numbering[str] = field(default_factory=lambda: Numbering(*_FIRST_LABELS))


@dataclass(frozen=True, eq=False)
class Chunk:
    """Its fields are those of `Index`, with positions counted from its own start."""

    ids: Ints
    lengths: Ints
    words: Ints
    given_lemmas: Ints
    analysis: Analysis
    parsed: Analysis
    checked_parts: Ints
    has_parse: Ints
    model_parts: int  # the bits of what the parses here show that their model finds


def chunk_of(batch: Batch, numberings: Numberings) -> Chunk:
    lengths = np.fromiter(map(len, batch.words), np.int64)
    starts = np.cumsum(lengths + 1) - lengths - 1
    words, lemmas = np.zeros((2, int(lengths.sum()) + len(lengths)), np.int32)
    words[ranges(starts, lengths)] = numberings.words.encode(itertools.chain(*batch.words))
    given = [place for place, own in enumerate(batch.lemmas) if own]
    lemmas[ranges(starts[given], lengths[given])] = numberings.words.encode(
        [lemma or "" for own in batch.lemmas if own for lemma in own]
    )
    marked = _analysis(batch.checked, starts, lengths, numberings)
    parsed = _analysis(batch.parsed, starts, lengths, numberings)
    marks = np.isin(words, [numberings.words.get(mark, -1) for mark in PAIRED_MARKS])
    for analysis in marked, parsed:
        _make_whole(analysis.spans, marks, batch, starts)
    checked = _checked_parts(batch, marked, starts, lengths, numberings.labels)
    has_parse = np.zeros(len(lengths), np.int8)
    has_parse[batch.parsed.places] = 1
    merged = _merged(marked, parsed, np.repeat(checked, lengths + 1)) if batch.kinds else parsed
    ids = np.array(batch.ids, np.int64)
    parts = _model_parts(parsed.spans)
    return Chunk(ids, lengths, words, lemmas, merged, parsed, checked, has_parse, parts)


def joined(analyses: list[Analysis]) -> Analysis:
    """The analyses of consecutive chunks as one."""
    sizes = np.array([len(each.tags) for each in analyses])
    shifts = np.repeat(np.cumsum(sizes) - sizes, [len(each.spans) for each in analyses])
    spans = np.concatenate([each.spans for each in analyses])
    spans["first"] += shifts
    spans["end"] += shifts
    spans["head"] += shifts * (spans["head"] != NO_HEAD)
    return Analysis(np.concatenate([each.tags for each in analyses]), spans)


def _analysis(stored: Analyses, starts: Ints, lengths: Ints, numberings: Numberings) -> Analysis:
    tags = np.zeros(int(lengths.sum()) + len(lengths), np.int16)
    positions = ranges(starts[stored.places], lengths[stored.places])
    tags[positions] = numberings.tags.encode(stored.tags)
    shifts = np.repeat(starts[stored.places], list(map(len, stored.spans)))
    spans = np.zeros(len(shifts), SPAN)
    if len(spans):
        cells = list(itertools.chain.from_iterable(itertools.chain(*stored.spans)))
        spans["label"] = numberings.labels.encode(cells[::5])
        del cells[::5]
        first, end, head, clause = np.array(cells, float).reshape(-1, 4).T  # `None` becomes NaN.
        spans["first"], spans["end"] = first + shifts, end + shifts
        spans["head"] = np.nan_to_num(head + shifts, nan=NO_HEAD)
        spans["clause"] = np.nan_to_num(clause, nan=NO_CLAUSE)
    return Analysis(tags, spans)


def _make_whole(spans: SpanTable, marks: Mask, batch: Batch, starts: Ints) -> None:
    """Stretch each span over a bracket or quote whose partner it holds."""
    for row in np.flatnonzero(marks[spans["first"] - 1] | marks[spans["end"]]).tolist():
        first, end = spans[["first", "end"]][row].tolist()
        place = np.searchsorted(starts, first, "right") - 1
        start = int(starts[place])
        first, end = whole(batch.words[place], (first - start, end - start))
        spans["first"][row], spans["end"][row] = first + start, end + start
    spans[:] = _in_order(spans)


def _checked_parts(
    batch: Batch, marked: Analysis, starts: Ints, lengths: Ints, labels: Numbering[str]
) -> Ints:
    checked = np.zeros(len(starts), np.int64)
    checked[batch.checked.places] = [
        sum(1 << labels[name] for name in names)
        | _MAIN * (kind in _SETTLE_MAIN_SUBJECT or SUBJECT in names)
        for kind, names in zip(batch.kinds, batch.labels_checked, strict=True)
    ]
    main_subjects = marked.spans["first"][_parts(marked.spans) == _MAIN]
    checked[np.searchsorted(starts, main_subjects, "right") - 1] |= _MAIN
    if len(starts):
        checked[np.add.reduceat(marked.tags > 0, starts) == lengths] |= _TAGS
    return checked


def _merged(marked: Analysis, parsed: Analysis, checked: Ints) -> Analysis:
    """What has been checked, and the parse for the rest. `checked` is given for each position."""
    sure = marked.spans[checked[marked.spans["first"]] & _parts(marked.spans) != 0]
    sure["checked"] = True
    guessed = parsed.spans[checked[parsed.spans["first"]] & _parts(parsed.spans) == 0]
    # The model may have given the checked main subject to another clause.
    guessed = guessed[~np.isin(_identities(guessed), _identities(sure))]
    tags = np.where(marked.tags > 0, marked.tags, parsed.tags)
    return Analysis(tags, _in_order(np.concatenate([sure, guessed])))


def _model_parts(spans: SpanTable) -> int:
    found = int(np.bitwise_or.reduce(_parts(spans), initial=_TAGS | _MAIN))
    every_clause = sum(1 << _FIRST_LABELS.index(label) for label in CLAUSE_LABELS)
    return found | (every_clause if found & _VERB else 0)


def _parts(spans: SpanTable) -> Ints:
    """The bit of the part of the analysis that each span belongs to."""
    bits = 1 << spans["label"].astype(np.int64)
    return np.where((spans["clause"] == MAIN_CLAUSE) & (bits == _SUBJECT), _MAIN, bits)


def _identities(spans: SpanTable) -> Ints:
    label, first, end = (spans[name].astype(np.int64) for name in ("label", "first", "end"))
    return label << 56 | first << 28 | end


def _in_order(spans: SpanTable) -> SpanTable:
    return spans[np.lexsort((-spans["end"], spans["first"]))]
