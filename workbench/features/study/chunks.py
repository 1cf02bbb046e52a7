"""A run of sentences as arrays: the unit in which the index is read, and read again."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from workbench.core.arrays import Ints, Mask, Numbering, ranges
from workbench.corpus.analysis import ROOT
from workbench.corpus.checked import MAIN_SUBJECT, TAGS, TREE
from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, PAIRED_MARKS, SUBJECT, VERB, whole
from workbench.corpus.tagset import Tagset
from workbench.corpus.tokens import has_letter_or_digit
from workbench.features.study.index import (
    AT_ROOT,
    FINE_TAGS,
    NO_CLAUSE,
    NO_HEAD,
    PART_OF,
    SPAN,
    WORD_PARTS,
    AnalysisArrays,
    SpanTable,
)
from workbench.store.columns import FlatAnalyses, FlatSentences
from workbench.store.rows import UNTAGGED

_FIRST_LABELS = (*WORD_PARTS, MAIN_SUBJECT, *CLAUSE_LABELS)
_TAGS, _FINE_TAGS, _MAIN, _SUBJECT, _VERB = (
    1 << _FIRST_LABELS.index(part) for part in (TAGS, FINE_TAGS, MAIN_SUBJECT, SUBJECT, VERB)
)


@dataclass(frozen=True)
class Numberings:
    """What all the chunks of one index share."""

    words: Numbering[str] = field(default_factory=lambda: Numbering(""))
    tags: Numbering[str] = field(default_factory=lambda: Numbering(UNTAGGED))
    values: Numbering[str | None] = field(default_factory=lambda: Numbering(None))  # of columns
    labels: Numbering[str] = field(default_factory=lambda: Numbering(*_FIRST_LABELS))


@dataclass(frozen=True, eq=False)
class Chunk:
    """The fields are those of `Index`, with positions counted from the chunk's start."""

    ids: Ints
    digests: Ints  # each changes whenever the sentence's rows do
    lengths: Ints
    words: Ints
    analysis: AnalysisArrays
    parsed: AnalysisArrays
    checked_parts: Ints
    parsed_parts: Ints  # before they are limited to what the layer's model gives
    model_parts: int  # a bit for each part of the analysis that these parses give


def chunk_of(batch: FlatSentences, numberings: Numberings, tagset: Tagset) -> Chunk:
    lengths = np.fromiter(map(len, batch.words), np.int64)
    starts = np.cumsum(lengths + 1) - lengths - 1
    words = np.zeros(int(lengths.sum()) + len(lengths), np.int32)
    words[ranges(starts, lengths)] = numberings.words.encode(itertools.chain(*batch.words))
    marked = _arrays(batch.annotations, starts, lengths, numberings)
    parsed = _arrays(batch.parses, starts, lengths, numberings)
    marks = np.isin(words, [numberings.words.get(mark, -1) for mark in PAIRED_MARKS])
    for analysis in marked, parsed:
        _make_whole(analysis.spans, marks, batch, starts)
    checked, merged = np.zeros(len(starts), np.int64), parsed
    if places := batch.annotations.places:
        labels = numberings.labels
        parts = (own - {TREE} for own in batch.checked_parts)  # Its columns count one by one.
        checked[places] = [sum(1 << labels[part] for part in own) for own in parts]
        marked.tags[np.repeat(checked & _TAGS == 0, lengths + 1)] = 0
        checked = checked & ~_TAGS | _whole_columns(marked, batch, starts, lengths)
        is_coarse = _refine(marked, parsed.tags, numberings.tags, tagset)
        checked[(checked & _TAGS != 0) & ~np.logical_or.reduceat(is_coarse, starts)] |= _FINE_TAGS
        merged = _merged(marked, parsed, np.repeat(checked, lengths + 1))
    parts_parsed = np.zeros(len(lengths), np.int64)
    parts_parsed[batch.parses.places] = -1
    for name, part in PART_OF.items():  # Another parser may have left some sentences without one.
        lacks = np.add.reduceat(parsed.column(name) != 0, starts) == 0
        parts_parsed[lacks] &= ~(1 << _FIRST_LABELS.index(part))
    ids = np.array(batch.ids, np.int64)
    given = _model_parts(parsed)
    if set(batch.parses.tags).difference(tagset.coarse, [UNTAGGED]):
        given &= ~_TAGS  # A tag has been renamed or merged since, so it would be counted as none.
    return Chunk(ids, batch.digests, lengths, words, merged, parsed, checked, parts_parsed, given)


def shifted(spans: SpanTable, shifts: Ints | int) -> SpanTable:
    """A copy of the spans, moved on by so many positions."""
    moved = spans.copy()
    moved["first"] += shifts
    moved["end"] += shifts
    moved["head"] += np.where(spans["head"] == NO_HEAD, 0, shifts)
    return moved


def joined(analyses: list[AnalysisArrays]) -> AnalysisArrays:
    """The analyses of consecutive chunks as one."""
    sizes = np.array([len(each.tags) for each in analyses])
    shifts = np.repeat(np.cumsum(sizes) - sizes, [len(each.spans) for each in analyses])
    spans = shifted(np.concatenate([each.spans for each in analyses]), shifts)
    names = {name for each in analyses for name in each.columns}
    columns = {name: np.concatenate([each.column(name) for each in analyses]) for name in names}
    return AnalysisArrays(np.concatenate([each.tags for each in analyses]), spans, columns)


def _arrays(
    stored: FlatAnalyses, starts: Ints, lengths: Ints, numberings: Numberings
) -> AnalysisArrays:
    tags = np.zeros(int(lengths.sum()) + len(lengths), np.int16)
    tags[ranges(starts[stored.places], lengths[stored.places])] = numberings.tags.encode(
        stored.tags
    )
    columns = dict[str, Ints]()
    for name, (places, values) in stored.columns.items():
        if name == "governors":
            governors = np.array(values, float)  # `None` becomes NaN.
            distances = governors - ranges(np.zeros(len(places), np.int64), lengths[places])
            numbers = np.where(governors == ROOT, AT_ROOT, np.nan_to_num(distances))
        elif name == "lemmas":
            numbers = numberings.words.encode([lemma or "" for lemma in values])
        else:
            numbers = numberings.values.encode(values)
        columns[name] = np.zeros(len(tags), np.int16 if name == "governors" else np.int32)
        columns[name][ranges(starts[places], lengths[places])] = numbers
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
    return AnalysisArrays(tags, spans, columns)


def _make_whole(spans: SpanTable, marks: Mask, batch: FlatSentences, starts: Ints) -> None:
    """Stretch each span over a bracket or quote whose partner it holds."""
    for row in np.flatnonzero(marks[spans["first"] - 1] | marks[spans["end"]]).tolist():
        first, end = spans[["first", "end"]][row].tolist()
        place = np.searchsorted(starts, first, "right") - 1
        start = int(starts[place])
        first, end = whole(batch.words[place], (first - start, end - start))
        spans["first"][row], spans["end"][row] = first + start, end + start
    spans[:] = _in_order(spans)


def _whole_columns(
    marked: AnalysisArrays, batch: FlatSentences, starts: Ints, lengths: Ints
) -> Ints:
    """For each sentence, the bits of the columns that leave out nothing but punctuation."""
    bits = np.zeros(len(starts), np.int64)
    columns = {PART_OF[name]: marked.columns[name] for name in marked.columns if name in PART_OF}
    for part, numbers in {TAGS: marked.tags, **columns}.items():
        known = np.add.reduceat(numbers > 0, starts)
        # No model gives XPOS, so a word that the file leaves without one simply has none.
        is_whole = known > 0 if part == PART_OF["xpos"] else known == lengths
        for place in np.flatnonzero((known > 0) & ~is_whole).tolist():
            blank = numbers[starts[place] : starts[place] + lengths[place]] == 0
            left_out = "".join(itertools.compress(batch.words[place], blank))
            is_whole[place] = not has_letter_or_digit(left_out)
        bits[is_whole] |= 1 << _FIRST_LABELS.index(part)
    return bits


def _refine(
    marked: AnalysisArrays, parsed: Ints, numbering: Numbering[str], tagset: Tagset
) -> Mask:
    """Give a word that was checked without a fine tag its tag's only one, or else the parse's if
    that refines the checked tag. Return the positions whose fine tag the checking left open."""
    checked = marked.tags
    for tag in sorted(tagset.divided & numbering.keys()):
        if len(options := tagset.fine[tag]) == 1:
            checked[checked == numbering[tag]] = numbering[options[0]]
    names = list(numbering)
    is_coarse = np.isin(names, list(tagset.divided))[checked]
    # The universal NOUN is also the fine tag of a noun that is known to have no case or number.
    is_coarse &= ~(np.isin(names, tagset.fine_names)[checked] & (marked.column("feats") != 0))
    parents = np.array([numbering.get(tagset.coarse.get(name, name), -1) for name in names])
    np.copyto(checked, parsed, where=is_coarse & (parents[parsed] == checked))
    return np.asarray(is_coarse)


def _merged(marked: AnalysisArrays, parsed: AnalysisArrays, checked: Ints) -> AnalysisArrays:
    """What has been checked, and the parse for the rest. `checked` is given for each position."""
    confirmed = marked.spans[checked[marked.spans["first"]] & _parts(marked.spans) != 0]
    confirmed["checked"] = True
    guessed = parsed.spans[checked[parsed.spans["first"]] & _parts(parsed.spans) == 0]
    # The model may have given the checked main subject to another clause.
    guessed = guessed[~np.isin(_identities(guessed), _identities(confirmed))]
    tags = np.where(marked.tags > 0, marked.tags, parsed.tags)
    columns = {
        name: np.where(marked.column(name) != 0, marked.column(name), parsed.column(name))
        for name in {*marked.columns, *parsed.columns}
    }
    return AnalysisArrays(tags, _in_order(np.concatenate([confirmed, guessed])), columns)


def _model_parts(parsed: AnalysisArrays) -> int:
    bits = int(np.bitwise_or.reduce(_parts(parsed.spans), initial=_TAGS | _MAIN))
    bits |= sum(1 << _FIRST_LABELS.index(PART_OF[n]) for n in parsed.columns if n in PART_OF)
    every_clause = sum(1 << _FIRST_LABELS.index(label) for label in CLAUSE_LABELS)
    return bits | (every_clause if bits & _VERB else 0)


def _parts(spans: SpanTable) -> Ints:
    """The bit of the part of the analysis that each span belongs to."""
    bits = 1 << spans["label"].astype(np.int64)
    return np.where((spans["clause"] == MAIN_CLAUSE) & (bits == _SUBJECT), _MAIN, bits)


def _identities(spans: SpanTable) -> Ints:
    label, first, end = (spans[name].astype(np.int64) for name in ("label", "first", "end"))
    return label << 56 | first << 28 | end


def _in_order(spans: SpanTable) -> SpanTable:
    return spans[np.lexsort((-spans["end"], spans["first"]))]
