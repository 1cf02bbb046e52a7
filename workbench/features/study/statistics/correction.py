"""A search's counts, corrected for the parser's errors by a sample that a person has checked."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.core.wording import counted
from workbench.features.study.hits import Hits, HitSelection, search
from workbench.features.study.indexer import Indexer
from workbench.features.study.statistics.counts import RATE
from workbench.features.study.statistics.estimator import (
    FEWEST_CHECKED,
    Corrected,
    corrected_mean,
    sample_mean,
)
from workbench.features.study.statistics.groups import (
    MOST_GROUPS,
    SIZE,
    TOTAL,
    Observations,
    values_by_size,
)
from workbench.features.study.statistics.samples import Sample, find_sample
from workbench.features.study.summary import model_name, parts_in_words
from workbench.features.study.variables.finding import find_variable
from workbench.reporting.figures import Cell, Column, Table
from workbench.services.fields import shown_value
from workbench.store.project import Project

WHOLE = "All"


@dataclass(frozen=True)
class CorrectSettings:
    measure: str = RATE
    field: str | None = None  # by which the estimate is also given for each group


class CorrectionState(Enum):
    EXACT = auto()  # no parse is read, so there is nothing to correct
    UNPARSED = auto()
    NO_SAMPLE = auto()
    SAMPLED = auto()


@dataclass(frozen=True, eq=False)
class Correction:
    stage: CorrectionState
    message: str
    parts: frozenset[str] = frozenset()  # of the analysis, which a sample is checked for
    sample: Sample | None = None
    ids: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # of the sample, in its order
    checked: int = 0
    whole: Corrected | None = None
    table: Table | None = None


def correct(project: Project, hits: Hits, settings: CorrectSettings) -> Steps[Correction]:
    index = hits.index
    parts = hits.reads
    if settings.measure != RATE:
        parts |= find_variable(hits, settings.measure).needs(index)
    unchecked = hits.asked & ~index.checked(parts)
    if not unchecked.any():
        cause = "Every sentence searched has been checked" if parts else "The query reads no parse"
        return Correction(
            CorrectionState.EXACT, f"{cause}, so the parser's errors do not touch the counts."
        )
    if index.lacking(parts)[unchecked].all():
        return Correction(
            CorrectionState.UNPARSED, "The sentences that are not checked have no parse yet."
        )
    sample = find_sample(project, hits, parts)
    layer = sample and {each.id: each for each in project.parses.layers()}.get(sample.layer)
    if not sample or not layer:
        return Correction(
            CorrectionState.NO_SAMPLE, _invitation(parts, again=sample is not None), parts
        )
    now = Observations(hits, settings.measure)
    if layer != index.layer:  # A later model may have learned from the sample, and hide its errors.
        index = yield from Indexer(project, layer).index()
        if not np.array_equal(index.ids, now.hits.index.ids):
            raise WorkbenchError("the sentences have changed since the search; search again")
        hits = yield from search(index, hits.query, hits.subcorpus)
    hits = hits.reading(parts)
    parsed = yield from search(index.as_parsed(), hits.query, hits.subcorpus)
    drawn, checked = sample.drawn(index, hits.scope), np.zeros(len(index.ids), np.bool_)
    checked[drawn] = index.checked(parts)[drawn]
    estimates = _Estimates(
        now,
        Observations(hits, settings.measure),
        Observations(parsed, settings.measure),
        sample.frame(index, hits.scope),
        checked,
        hits.scope,
    )
    whole = estimates.corrected(estimates.scope)
    message = _progress(checked[drawn]) + (f" {estimates.in_words(whole)}" if whole else "")
    if left_out := int((hits.asked & ~hits.scope).sum()):
        message += f" Left out, with no parse in the sample's analysis: {counted(left_out)}."
    table = estimates.table(settings.field) if whole else None
    count = int(checked.sum())
    return Correction(
        CorrectionState.SAMPLED, message, parts, sample, index.ids[drawn], count, whole, table
    )


@dataclass(frozen=True, eq=False)
class _Estimates:
    now: Observations  # with the latest parses
    read: Observations  # with those that the sample was drawn from
    parsed: Observations  # the same, without any correction
    frame: Mask
    sample: Mask
    scope: Mask  # the sentences that the estimate is for

    def corrected(self, group: Mask) -> Corrected | None:
        read, parsed, of_hits = self.read.sums[group], self.parsed.sums[group], self._of_hits
        return corrected_mean(read, parsed, self.frame[group], self.sample[group], of_hits)

    def in_words(self, whole: Corrected) -> str:
        name, scale, digits = self.read.title.lower(), self.read.scale, self.read.digits
        if not self._of_hits:
            name, scale = "hits", int(self.read.hits.tokens_searched[self.scope].sum())
        mean, low, high = (f"{scale * n:,.{digits}f}" for n in (whole.mean, *whole.interval))
        before = f"{scale * (self._uncorrected(self.scope) or 0):,.{digits}f}"
        halving = f" Checking {whole.to_halve:,} more would halve the interval."
        return (
            f"Corrected {name}: {mean} (95% interval {low} to {high}), "
            f"against {before} as the corpus reads now.{halving if whole.to_halve else ''}"
        )

    def table(self, by: str | None) -> Table:
        hits, digits = self.read.hits, self.read.digits
        groups, keys = [(WHOLE, self.scope)], [HitSelection(WHOLE, lambda hits: hits)]
        if by is not None:
            column = hits.index.fields.column(by)
            for value in values_by_size(hits, column)[:MOST_GROUPS]:
                groups.append((shown_value(value), self.scope & column.having(value)))
                pick = partial(Hits.where, name=by, values=[value])
                keys.append(HitSelection(f"{by}: {shown_value(value)}", pick))
        alone = "The 95% interval that the checked sentences would give without the parser"
        columns = (
            Column(by or "Sentences"),
            Column("In the sample", 0, "Its sentences that are checked"),
            Column("Uncorrected", digits, "As the corpus reads now"),
            Column("Corrected", digits, strong=True),
            *(Column(end, digits, "Of the 95% interval") for end in ("Low", "High")),
            *(Column(f"Sample alone, {end}", digits, alone) for end in ("low", "high")),
            Column("More to halve it", 0, "Of its sentences, to check for half the interval"),
        )
        caption = (
            f"By a difference estimator, on the parses of {model_name(hits.index)}. "
            "The interval is for this corpus, and allows for the parser's errors alone. "
            f"A group needs {FEWEST_CHECKED} checked sentences."
        )
        rows = [(name, *self._row(group)) for name, group in groups]
        return Table(f"{self.read.title}, corrected", columns, rows, caption, keys)

    @property
    def _of_hits(self) -> bool:
        return self.read.measure != RATE

    def _uncorrected(self, group: Mask) -> float | None:
        sums = self.now.sums[group].sum(axis=0)
        return float(sums[TOTAL] / sums[SIZE]) if sums[SIZE] else None

    def _row(self, group: Mask) -> list[Cell]:
        frame, sample, estimate = self.frame[group], self.sample[group], self.corrected(group)
        alone = sample_mean(self.read.sums[group], frame, sample, self._of_hits)
        means = (
            self._uncorrected(group),
            *((estimate.mean, *estimate.interval) if estimate else (None,) * 3),
            *(alone.interval if alone else (None,) * 2),
        )
        scaled = (None if mean is None else float(self.read.scale * mean) for mean in means)
        return [int(sample.sum()), *scaled, estimate.to_halve if estimate else None]


def _invitation(parts: frozenset[str], again: bool) -> str:
    if again:
        return (
            "The parses that the last sample was set against are gone, and the model may have "
            "learned from it since. Draw a new sample; the sentences that you checked still count."
        )
    return (
        f"The parser's errors bend these counts. Check {parts_in_words(parts)} in a random sample "
        "of sentences, and its bias is measured and taken out."
    )


def _progress(checked: Mask) -> str:
    """`checked` is in the sample's order."""
    count = int(checked.sum())
    passed_over = int(np.flatnonzero(checked).max(initial=-1)) + 1 - count
    text = f"{count:,} of the sample's {counted(len(checked), 'sentence')} checked."
    if count < min(FEWEST_CHECKED, len(checked)):
        text += f" An estimate needs {FEWEST_CHECKED}."
    if passed_over:
        text += f" {passed_over:,} passed over: leaving out hard sentences biases the estimate."
    return text
