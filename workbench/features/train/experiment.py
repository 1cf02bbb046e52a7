"""Carrying out a plan: each fold and seed is trained, then scored on its test sentences."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from workbench.core.steps import Epoch, Progress, Steps, relay
from workbench.core.stopwatch import Stopwatch
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.splits import Fold, Split
from workbench.features.train.baseline import SEEN_BY_CHANCE, Baseline, count_seen
from workbench.features.train.cases import Answer
from workbench.features.train.measures import LEAD
from workbench.features.train.plan import Plan
from workbench.features.train.significance import PairedComparison, wilson_interval
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model, Signs
from workbench.models.scoring import Evaluation, evaluate, percentages
from workbench.models.settings import Settings
from workbench.models.training import train
from workbench.reporting.run_result import GAIN


@dataclass(frozen=True, eq=False)
class TrainingData:
    """All that a run reads, so that the same data and plan give the same weights."""

    corpus: Sequence[Sentence]
    lexicon: Lexicon
    rules: Rules
    test_file: Sequence[Sentence] = ()
    start: Model | None = None  # to go on from
    shipped: Model | None = None  # to set each run beside
    _latest: list[tuple[Fold, "TrainingData"]] = field(default_factory=list, init=False, repr=False)

    def folds(self, split: Split) -> list[Fold]:
        return split.divide(self.corpus, self.test_file)

    def for_fold(self, fold: Fold) -> "TrainingData":
        """With the lexicon that training would make. Runs on one fold share it and its look-ups."""
        for latest, prepared in self._latest:
            if latest == fold:
                return prepared
        prepared = replace(self, lexicon=self.lexicon.without(fold.test).including(fold.train))
        self._latest[:] = [(fold, prepared)]
        return prepared

    def warnings(self, test: Sequence[Sentence]) -> list[str]:
        """What the models that a run builds on have seen of its `test` sentences."""
        if self.start is not None:
            seen = count_seen(self.start, test)
            warning = (
                f"The model that it goes on from learned from {seen / len(test):.0%} of the test "
                "sentences, which flatters its scores."
            )
            return [warning] if seen > SEEN_BY_CHANCE * len(test) else []
        seen = sum(map(self.lexicon.has_seen, test))
        warning = (
            f"The shipped model learned from {seen / len(test):.0%} of the test sentences, which "
            "flatters it. They are taken out of this run's lexicon."
        )
        return [warning] if seen > SEEN_BY_CHANCE * len(test) else []


@dataclass(frozen=True, eq=False)
class Result:
    model: Model  # of the first fold and seed
    evaluation: Evaluation  # of every fold and seed
    seconds: float  # the mean time to train one
    shipped: Baseline | None = None

    @cached_property
    def answers(self) -> list[Answer]:
        scored = self.evaluation
        triples = zip(scored.sentences, scored.parses, scored.verdicts, strict=True)
        return [Answer(sentence, parse.accepted(), verdict) for sentence, parse, verdict in triples]

    @property
    def measures(self) -> dict[str, float | None]:
        return self.evaluation.scores | {"seconds": self.seconds}

    @property
    def scores(self) -> dict[str, Any]:
        """For the run's record: its scores, the shipped model's, and its test's fingerprint."""
        scores = _with_intervals(self.measures, self.answers)
        test = sorted({f"{answer.sentence.words} {answer.gold.subject}" for answer in self.answers})
        scores |= {"notes": {}, "test": str(fingerprint(test))}
        if self.shipped is None:
            return scores
        theirs = self.shipped.answers
        scores["shipped"] = _with_intervals(percentages(a.verdict for a in theirs), theirs)
        paired = PairedComparison.between(("", ""), self.answers, theirs, LEAD)
        if self.shipped.flattered:
            scores["notes"][GAIN] = "it learned from these"
            scores["shipped"]["notes"] = {GAIN: "it learned from these"}
        elif paired.too_few:
            scores["notes"][GAIN] = "too few to tell"
        else:
            scores["measures"][GAIN], scores["intervals"][GAIN] = paired.difference, paired.interval
        return scores

    @property
    def remarks(self) -> list[str]:
        causes = self.evaluation.excluded.most_common(3)
        listed = "; ".join(f"{count:,} by {cause}" for cause, count in causes)
        return (
            [f"Right answers that it could not give, scored as errors: {listed}."] if causes else []
        )


def run_plan(plan: Plan, data: TrainingData) -> Steps[Result]:
    results: list[Result] = []
    for fold in data.folds(plan.split):
        yield Progress("Building the lexicon")
        shared = data.for_fold(fold)
        for settings in plan.seeded():
            steps = train_and_test(settings, fold, shared)
            result = yield from relay(steps, lambda record: _numbered(record, len(results)))
            # Only the first model is kept, and each may be large.
            results.append(replace(result, model=(results[0] if results else result).model))
    seconds = statistics.fmean(result.seconds for result in results)
    pooled = Result(results[0].model, _pooled([result.evaluation for result in results]), seconds)
    if data.shipped is None:
        return pooled
    return replace(pooled, shipped=(yield from Baseline.of(data.shipped, pooled.answers)))


def train_and_test(
    settings: Settings, fold: Fold, data: TrainingData, curves: bool = True
) -> Steps[Result]:
    lexicon, test, watch = data.lexicon.without(fold.test), fold.test if curves else (), Stopwatch()
    model = yield from watch.timing(train(fold.train, settings, lexicon, data.rules, test))
    evaluation = yield from evaluate(model, fold.test, settings.given_tags)
    return Result(model, evaluation, watch.seconds)


def _with_intervals(
    measures: Mapping[str, float | None], answers: Sequence[Answer]
) -> dict[str, Any]:
    """A sentence is one observation, however many seeds and strings it is scored by."""
    sizes = Counter(
        name for verdict in {a.key: a.verdict for a in answers}.values() for name in verdict
    )
    sizes["correct_d"] = sizes[LEAD]
    scored = {name: score for name in sizes if (score := measures.get(name)) is not None}
    return {
        "measures": dict(measures),
        "intervals": {name: wilson_interval(score, sizes[name]) for name, score in scored.items()},
        "counts": {name: sizes[name] for name in scored},
    }


def _numbered(record: Progress | Epoch, repeat: int) -> Progress | Epoch:
    return replace(record, repeat=repeat) if isinstance(record, Epoch) else record


def _pooled(parts: Sequence[Evaluation]) -> Evaluation:
    return Evaluation(
        [sentence for part in parts for sentence in part.sentences],
        [parse for part in parts for parse in part.parses],
        [verdict for part in parts for verdict in part.verdicts],
        Signs(*map(sum, zip(*(part.signs for part in parts), strict=True))),
        sum((part.excluded for part in parts), Counter[str]()),
    )
