"""Which net is better, and by how much: several runs against one, on the sentences they share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.evaluation.intervals import LEVEL
from workbench.evaluation.paired import PairedComparison
from workbench.evaluation.scorer import F1, LEAD, has_verdicts
from workbench.evaluation.scores import Answer, by_sentence, interval_of, percent_right
from workbench.evaluation.word_scores import WORD_MEASURES
from workbench.features.train.cases import Cases, RunAnswers, wrong_first
from workbench.reporting.figures import (
    Axis,
    Cell,
    Column,
    Difference,
    Estimate,
    Figure,
    Note,
    Series,
    Table,
)
from workbench.reporting.measures import measure_columns
from workbench.reporting.run_result import RunResult, shades


@dataclass(frozen=True, eq=False)
class RunComparison:
    answers: RunAnswers  # to the sentences that all share; the best run is first
    colours: dict[RunResult, str]
    baseline: RunResult
    measure: str
    left_out: Sequence[str]  # the names of runs that have no score by this measure

    @classmethod
    def of(cls, runs: RunAnswers, measure: str = LEAD, baseline: str | None = None) -> Self:
        """The `baseline`, if not named, is the best run or, for a lone run, the base model."""
        scored = {run: answers for run, answers in runs.items() if _has_score(run, measure)}
        if not scored:
            raise WorkbenchError("no run that is shown has a score by this measure")
        shared = set.intersection(*({answer.key for answer in each} for each in scored.values()))
        kept = {run: [a for a in each if a.key in shared] for run, each in scored.items()}
        if not by_sentence(next(iter(kept.values())), measure):
            raise WorkbenchError("these runs share no test sentence; train them on the same split")
        ranked = sorted(kept, key=lambda run: -percent_right(kept[run], measure))
        own = [run for run in ranked if not run.is_baseline]
        usual = own[0] if len(own) > 1 else next((r for r in ranked if r not in own), ranked[0])
        return cls(
            {run: kept[run] for run in ranked},
            dict(zip(runs, shades(run.colour for run in runs), strict=True)),
            next((run for run in ranked if run.name == baseline), usual),
            measure,
            [run.name for run in runs if run not in scored],
        )

    @cached_property
    def pairs(self) -> dict[RunResult, PairedComparison]:
        """Each other run against the baseline."""
        return {
            run: PairedComparison.between(answers, self.answers[self.baseline], self.measure)
            for run, answers in self.answers.items()
            if run is not self.baseline
        }

    @property
    def count(self) -> int:
        return len(by_sentence(self.answers[self.baseline], self.measure))

    @property
    def columns(self) -> dict[str, Column]:
        return sentence_columns(list(self.answers))

    def rival_of(self, run: RunResult) -> RunResult | None:
        """The baseline or, for the baseline itself, the best of the user's other runs."""
        others = sorted(self.pairs, key=lambda other: other.is_baseline)
        return self.baseline if run is not self.baseline else next(iter(others), None)

    def headline(self) -> tuple[str, str]:
        """The verdict on the baseline and its closest rival, and what it rests on."""
        if (rival := self.rival_of(self.baseline)) is None:
            verdict, reasons = "There is no other run to compare with.", ""
        else:
            is_unfair = rival.flattered or self.baseline.flattered
            verdict = "This test is not a fair one." if is_unfair else self._verdict(rival)
            reasons = self._reasons(rival)
        if flattered := [run.name for run in self.answers if run.flattered]:
            reasons += f" Flattered by having learned from these: {'; '.join(flattered)}."
        if self.left_out:
            reasons += f" Without a score by this measure: {'; '.join(self.left_out)}."
        return verdict, reasons.strip()

    def cases(self, title: str, run: RunResult, answers: Iterable[Answer], measure: str) -> Cases:
        """Some of a run's answers, one to each sentence, beside those of its rival."""
        rival, chosen = self.rival_of(run), list(answers)

        def find() -> list[Answer]:
            theirs = {answer.key: answer for answer in self.answers[rival or run]}
            ours = wrong_first(chosen, measure)
            return [replace(a, rival=theirs[a.key]) for a in ours] if rival else ours

        return _cases_of([run, rival] if rival else [run], title, find, measure)

    def figure(self) -> Figure:
        series = []
        for place, run in enumerate(self.answers):
            pair, label = self.pairs.get(run), f"{self._scores[run]:.1f}"
            gap, band = (pair.difference, pair.interval) if pair else (0.0, (0.0, 0.0))
            look = self.colours[run], ([band[0]], [band[1]]), [label], [self._disputed(run)]
            series.append(Series(run.name, [gap], [place], "intervals", *look))
        names = [f"{run.name}  {float(self._scores[run]):.1f}" for run in self.answers]
        measure = self.columns[self.measure].title
        return Figure(
            f"{measure}, of {self.count:,} sentences",
            Axis(f"{measure}: points above or below “{self.baseline.name}”"),
            Axis(names=names),
            series,
            notes=[Note("", 0)],
            caption="A 95% interval that crosses the dotted line could be chance.",
        )

    def table(self) -> Table:
        rows: list[list[Cell]] = []
        for run in self.answers:
            pair = self.pairs.get(run)
            rest: list[Cell] = [None, None, "The baseline"]
            if pair:
                rest = [Difference(pair.difference, pair.interval), pair.p, self._verdict(run)]
            rows.append([run.name, self._scores[run], *rest])
        gap = Column("Difference", 1, f"The points by which it beats {self.baseline.name}.")
        test = "A sign-flip test by sentences." if self._counts_words else "McNemar's exact test."
        tested = Column("p", 3, test), Column("In plain words")
        return Table(
            "Differences between the runs",
            [Column("Run"), self.columns[self.measure], gap, *tested],
            rows,
            f"On the same {self.count:,} sentences, with 95% intervals. Among many tests, about "
            "one in twenty looks reliable by chance.",
            [self._disputed(run) for run in self.answers],
        )

    @property
    def _counts_words(self) -> bool:
        return self.measure in WORD_MEASURES

    def _verdict(self, run: RunResult) -> str:
        pair = self.pairs[run]
        if pair.too_few:
            return "There are too few test sentences to tell."
        by_tally = pair.p < LEVEL and not self._counts_words
        lead = len(pair.wins) - len(pair.losses) if by_tally else pair.difference
        better, worse = (run, self.baseline) if lead > 0 else (self.baseline, run)
        if pair.p < LEVEL:
            return f"“{better.name}” is reliably better than “{worse.name}”."
        if not lead:
            return f"“{better.name}” and “{worse.name}” are level."
        return f"“{better.name}” is ahead of “{worse.name}”, but that could be chance."

    def _reasons(self, run: RunResult) -> str:
        """The difference from the baseline and the tally, as the one that is ahead sees them."""
        pair, ahead, behind = self.pairs[run], run, self.baseline
        if not pair.wins and not pair.losses:
            if self._counts_words:
                return f"They get as many words right in each of {pair.shared:,} test sentences."
            return f"They get the same ones right of {pair.shared:,} test sentences."
        if pair.difference < 0:
            ahead, behind = behind, ahead
            pair = PairedComparison.between(self.answers[ahead], self.answers[behind], self.measure)
        wins, losses = len(pair.wins), len(pair.losses)
        tally = f"alone gets {wins:,} right, and “{behind.name}” alone {losses:,}"
        if self._counts_words:
            tally = f"gets more words right in {wins:,}, and “{behind.name}” in {losses:,}"
        gap = Difference(pair.difference, pair.interval)
        return f"{gap:.1f} points on {pair.shared:,} test sentences: “{ahead.name}” {tally}."

    @cached_property
    def _scores(self) -> dict[RunResult, Estimate]:
        return {
            run: Estimate(percent_right(answers, self.measure), interval_of(answers, self.measure))
            for run, answers in self.answers.items()
        }

    def _disputed(self, run: RunResult) -> Cases:
        """The sentences that either the run or the baseline has right, but not both."""
        if (pair := self.pairs.get(run)) is None:
            title = f"{run.name}: the wrong first"
            return self.cases(title, run, self.answers[run], self.measure)
        disputed = [replace(own, rival=other) for own, other in (*pair.losses, *pair.wins)]
        title = f"Where only one of {run.name} and {self.baseline.name} is right"
        if self._counts_words:
            title = f"Where {run.name} or {self.baseline.name} gets more words right"
        return _cases_of([run, self.baseline], title, disputed.copy, self.measure)


def _cases_of(
    runs: Sequence[RunResult], title: str, find: Callable[[], list[Answer]], measure: str
) -> Cases:
    names, keys = tuple(run.name for run in runs), tuple(run.key for run in runs)
    return Cases(title, find, measure=measure, names=names, keys=keys)


def sentence_columns(runs: Sequence[RunResult]) -> dict[str, Column]:
    """The measures that call each sentence right or wrong, and that some of these runs have."""
    scored = {name for run in runs for name in run.measures if _has_score(run, name)}
    return {
        name: Column(f"Every {name.removeprefix(F1)} right", 1) if name.startswith(F1) else column
        for name, column in measure_columns({run.label for run in runs}, sorted(scored)).items()
        if name in scored and has_verdicts(name)
    }


def _has_score(run: RunResult, measure: str) -> bool:
    return run.measures.get(measure) is not None and measure not in run.notes
