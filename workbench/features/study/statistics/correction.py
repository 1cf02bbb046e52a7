"""A comparison, corrected for the parser's errors by a sample that a person has checked."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study.coding.places import hit_places
from workbench.features.study.coding.sifting import codes_of, rows_by_words, sift
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.hits import Hits, search
from workbench.features.study.index import Index
from workbench.features.study.indexer import Indexer
from workbench.features.study.statistics.checks import Checks, Record, Standing
from workbench.features.study.statistics.estimator import (
    Corrected,
    Draw,
    Tally,
    corrected_difference,
    corrected_mean,
    more_to_halve,
)
from workbench.features.study.statistics.groups import Comparison
from workbench.features.study.statistics.leaning import NO_GROUP, leanings, read_doubts, spread
from workbench.features.study.statistics.observations import (
    SQUARES,
    WHOLE,
    Level,
    Measure,
    Observations,
)
from workbench.features.study.statistics.samples import (
    Sample,
    find_sample,
    keep_sample,
    packed,
    parser_of,
    query_of,
    subcorpus_of,
)
from workbench.features.study.variables.variable import NO, YES, Kind, Values, Variable
from workbench.services.fields import NO_VALUE, Coded
from workbench.services.numbers import read_number
from workbench.store.project import Project

ADVISED = 200
"""Sentences to check."""
_MOST_SPREAD = 25  # groups. Over more, each would get too few sentences for an estimate.


class CorrectionState(Enum):
    EXACT = auto()  # no parse is read, so there is nothing to correct
    UNPARSED = auto()
    NO_SAMPLE = auto()
    SAMPLED = auto()


@dataclass(frozen=True, eq=False)
class Correction:
    """No estimate is scaled. One is missing until enough of its sentences have been checked."""

    state: CorrectionState
    checks: Checks | None = None
    standing: Standing = field(default_factory=lambda: Standing({}, None))
    estimates: Mapping[Level, Corrected] = field(default_factory=dict)
    checked: Mapping[Level, int] = field(default_factory=dict)  # sentences, in each group
    difference: Corrected | None = None
    rate: Corrected | None = None  # of all the hits, whatever is measured
    tokens: int = 0  # that the estimates are for
    to_halve: int = 0  # further sentences, for intervals half as wide
    left_out: int = 0  # sentences that have come since the draw


def correct(project: Project, comparison: Comparison) -> Steps[Correction]:
    """The estimates are of all the hits that there are, even if the study has thinned them."""
    now, parts = comparison.hits, _parts(comparison)
    unchecked = now.asked & ~now.index.checked(parts)
    if not unchecked.any():
        return Correction(CorrectionState.EXACT)
    if now.index.lacking(parts)[unchecked].all():
        return Correction(CorrectionState.UNPARSED)
    if (stored := find_sample(project, now, parts)) is None:
        return Correction(CorrectionState.NO_SAMPLE)
    (sample, layer), index = stored, now.index
    if layer != index.layer:  # A later model may have learned from the sample, and hide its errors.
        index = yield from Indexer(project, layer).index()
        if not np.array_equal(index.ids, now.index.ids):
            raise WorkbenchError("the sentences have changed since the search; search again")
        if index.lacking(parts)[unchecked].all():  # as when it was parsed without trees
            return Correction(CorrectionState.NO_SAMPLE)
    read = yield from _found(project, index, now, parts)
    parsed = yield from _found(project, index.as_parsed(), now, parts)
    # A later discard may come of seeing the sample, so it counts only as an answer in the sample.
    rows = rows_by_words(parsed, {number for number, _ in sample.discarded})
    parsed = parsed[~np.isin(range(len(parsed)), [r for _, w in sample.discarded for r in rows[w]])]
    annotated = index.checked(parts)
    lottery = sample.lottery(index, read.scope, annotated)
    checks = Checks(project, sample, lottery, read, _variables(comparison), annotated)
    covered = lottery.frame | (read.scope & annotated)
    evidence = _Evidence(comparison, checks, read[~codes_of(read).discarded], parsed, covered)
    contrast, estimates, checked = comparison.contrast, {}, {}
    pair = [contrast.first.level, contrast.second.level] if contrast else []
    for level in dict.fromkeys([WHOLE, *(group.level for group in comparison.groups), *pair]):
        yield Progress("Correcting the counts")
        checked[level] = int(np.count_nonzero(evidence.known.tokens_in(level)[evidence.places]))
        if estimate := evidence.corrected(level):
            estimates[level] = estimate
    both = [estimates[level] for level in pair if level in estimates]
    return Correction(
        CorrectionState.SAMPLED,
        checks,
        evidence.standing,
        estimates,
        checked,
        corrected_difference(*both) if len(both) == 2 else None,
        evidence.corrected(WHOLE, as_rate=True),
        int(evidence.known.tokens.sum()),
        more_to_halve(len(evidence.places), len(lottery.order)),
        int((now.reading(parts).scope & ~covered).sum()),
    )


def begin_checking(project: Project, comparison: Comparison) -> Steps[Checks | None]:
    """The checks of the query's sample, which is drawn now if there is none.

    One of which nothing has been checked is fitted again to the present groups and parses.
    """
    correction = yield from correct(project, comparison)
    checks, standing = correction.checks, correction.standing
    if correction.state is CorrectionState.NO_SAMPLE:
        yield from draw_sample(project, comparison)
    elif checks and checks.sample.weights and not (standing.begun or standing.truths):
        yield from draw_sample(project, comparison, checks.sample.seed)
    else:
        return checks
    return (yield from correct(project, comparison)).checks


def draw_sample(project: Project, comparison: Comparison, seed: int | None = None) -> Steps[Sample]:
    """From the parsed sentences that are not checked, for this query and subcorpus."""
    now, parts = comparison.hits, _parts(comparison)
    if (layer := now.index.layer) is None:
        raise WorkbenchError("nothing has been parsed yet; analyse the corpus first")
    parsed = yield from _found(project, now.index.as_parsed(), now, now.reads)
    false = parsed[codes_of(parsed).discarded]
    weights = yield from sample_weights(project, comparison, parsed[~codes_of(parsed).discarded])
    sample = Sample(
        subcorpus_of(now),
        sorted(parts),
        layer.id,
        now.index.ids[now.index.checked(parts) & now.asked].tolist(),
        secrets.randbelow(1_000_000) if seed is None else seed,
        ADVISED,
        query_of(now),
        packed(now.index, weights),
        [*zip(now.index.ids[false.sentences].tolist(), map(str, hit_places(false)), strict=True)],
        parser_of(layer),
    )
    keep_sample(project, sample, "Draw a sample")
    return sample


def extend_sample(project: Project, comparison: Comparison) -> Steps[None]:
    """Bring the sentences that have come since the draw within its reach. Every answer stands."""
    now = comparison.hits
    if (stored := find_sample(project, now, _parts(comparison))) is None or not now.index.layer:
        raise WorkbenchError("there is no sample to extend")
    sample, layer = stored
    parsed = yield from _found(project, now.index.as_parsed(), now, now.reads)
    weights = yield from sample_weights(project, comparison, parsed)
    project.parses.fill(layer, now.index.layer)
    if sample.weights:
        earlier = sample.weights_in(now.index)
        wider = replace(sample, weights=packed(now.index, np.where(earlier, earlier, weights)))
        keep_sample(project, wider, "Extend the sample")


def sample_weights(project: Project, comparison: Comparison, parsed: Hits) -> Steps[Floats]:
    """They lean to likely errors, and give each group an equal share of the sample."""
    measure, levels = comparison.measure, comparison.levels
    frame = parsed.scope & ~comparison.hits.index.checked(_parts(comparison))
    doubts = yield from read_doubts(project, parsed.index)
    sizes = None if measure.is_rate or measure.is_share else measure.of(parsed)
    weights = leanings(parsed, doubts, frame, sizes)
    contrast = comparison.contrast
    pair = [contrast.first.level, contrast.second.level] if contrast else []
    is_chosen = bool(pair) and pair[1] in levels
    if len(levels) > _MOST_SPREAD:
        levels = pair if is_chosen else []
    # Two groups that are set against each other get half of the sample before it is shared out.
    shares = np.array([1 + (len(levels) / 2 if is_chosen and lv in pair else 0) for lv in levels])
    groups = _groups(Observations.of(parsed, Measure(), comparison.grouping), levels)
    return spread(weights, frame, groups, shares) * parsed.scope


def _groups(observations: Observations, levels: list[Level]) -> Ints:
    """Each sentence's group. If the groups are of hits, it is the rarest among its hits'."""
    groups = np.full(len(observations.tokens), NO_GROUP)
    members: list[Ints]
    if observations.of_sentences is not None:
        members = [np.flatnonzero(observations.tokens_in(level)) for level in levels]
    else:
        members = [observations.sentences[observations.hits_in(level)] for level in levels]
    for number in sorted(range(len(levels)), key=lambda number: -len(members[number])):
        groups[members[number]] = number
    return groups


class _Evidence:
    """The parser's hits, the checked analyses outside the sample, and the truth inside it."""

    def __init__(
        self, comparison: Comparison, checks: Checks, read: Hits, parsed: Hits, covered: Mask
    ) -> None:
        self._checks, self.standing = checks, checks.standing()
        self.places = np.array(list(self.standing.truths), np.int64)
        measure, grouping = comparison.measure, comparison.grouping
        tokens = read.index.lengths * covered
        self.known = replace(Observations.of(read, measure, grouping), tokens=tokens)
        self._parsed = replace(Observations.of(parsed, measure, grouping), tokens=tokens)
        records = [record for own in self.standing.truths.values() for record in own]
        sentences = np.repeat(self.places, [len(own) for own in self.standing.truths.values()])
        if (variable := measure.variable) is None:
            numbers: Floats = np.ones(len(records))
        elif variable.of_sentences is not None:
            numbers = measure.numbers(variable.of_sentences(read.index)[sentences])
        else:
            numbers = measure.numbers(self._values(variable, records))
        by = self._values(grouping.of_hits, records) if grouping.of_hits else None
        self._true = replace(self.known, sentences=sentences, numbers=numbers, of_hits=by)

    def corrected(self, level: Level, as_rate: bool = False) -> Corrected | None:
        sources = [self.known, self._parsed, self._true]
        if as_rate:
            sources = [
                replace(s, measure=Measure(), numbers=np.ones(len(s.numbers))) for s in sources
            ]
        known, parsed, true = (source.sums(level)[:, :SQUARES] for source in sources)
        measure, tokens = sources[0].measure, self.known.tokens_in(level)
        values = np.concatenate([source.numbers[source.measured] for source in sources])
        draw = self._draw(tokens > 0)
        tally = Tally(
            np.where(draw.frame[:, None], parsed, known),
            tokens,
            None if measure.is_rate else values,
            measure.is_share,
        )
        return corrected_mean(tally, draw, true[self.places])

    def _draw(self, group: Mask) -> Draw:
        lottery = self._checks.lottery
        if self._checks.sample.weights:
            return lottery.first(len(self.places))
        share = group[self.places].sum() / max((group & lottery.frame).sum(), 1)
        return Draw(lottery.frame, self.places, np.full(len(group), share))

    def _values(self, variable: Variable, records: list[Record]) -> Values:
        texts = Coded.of(record[self._checks.key(variable)] for record in records)
        if variable.kind is Kind.CATEGORY:
            return Values.of_categories(texts)
        if variable.kind is Kind.YES_OR_NO:
            return Values.of_flags(texts.having(YES), texts.having(YES, NO))
        numbers = [np.nan if text == NO_VALUE else read_number(text) for text in texts.values]
        return Values.of_numbers(np.array(numbers, np.float64)[texts.codes])


def _variables(comparison: Comparison) -> list[Variable]:
    """Those that a check must give for each hit. A field is no part of the parse."""
    both = comparison.measure.variable, comparison.grouping.variable
    return [variable for variable in both if variable is not None and not variable.of_sentences]


def _parts(comparison: Comparison) -> frozenset[str]:
    """Of the analysis, which the query and the variables read."""
    index = comparison.hits.index
    return comparison.hits.reads.union(*(own.needs(index) for own in _variables(comparison)))


def _found(project: Project, index: Index, like: Hits, parts: frozenset[str]) -> Steps[Hits]:
    """All the hits of the same search in this index, with the study's codes and discards."""
    found = yield from search(index, like.query, like.subcorpus)
    settings = like.coding.settings if like.coding else CodingSettings()
    found = replace(found.reading(parts), variables=like.variables)
    return sift(project, found, replace(settings, sample=0)).found
