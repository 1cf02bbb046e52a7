"""Carrying out a plan: each fold and seed is trained, then scored on its test sentences."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.core.steps import Epoch, Progress, Steps, relay
from workbench.core.stopwatch import Stopwatch
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.splits import Fold, Split
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model, Signs
from workbench.models.scoring import Evaluation, evaluate
from workbench.models.settings import Settings, SpanChoice
from workbench.models.training import train
from workbench.reporting.measures import F1, LEAD
from workbench.reporting.run_result import GAIN
from workbench.services.runs.answering import answers_of, measures_of, scores_of
from workbench.services.runs.baseline import Baseline, share_seen
from workbench.services.runs.cases import Answer
from workbench.services.runs.plan import Plan
from workbench.services.runs.significance import PairedComparison


@dataclass(frozen=True, eq=False)
class TrainingData:
    """All that a run reads, so that the same data and plan give the same weights."""

    corpus: Sequence[Sentence]
    lexicon: Lexicon
    rules: Rules
    test_file: Sequence[Sentence] = ()
    start: Model | None = None  # to go on from
    shipped: Model | None = None  # to set each run beside
    rule_sources: frozenset[int] = frozenset()  # the fingerprints of the sentences behind the rules
    _latest: list[tuple[Fold, "TrainingData"]] = field(default_factory=list, init=False, repr=False)

    def folds(self, split: Split, all_spans: bool = False) -> list[Fold]:
        return split.divide(self.corpus, self.test_file, all_spans)

    def for_fold(self, fold: Fold) -> "TrainingData":
        """With the lexicon that training would make. Runs on one fold share it and its look-ups."""
        for latest, prepared in self._latest:
            if latest == fold:
                return prepared
        prepared = replace(self, lexicon=self.lexicon.without(fold.test).including(fold.train))
        self._latest[:] = [(fold, prepared)]
        return prepared

    def warnings(self, test: Sequence[Sentence]) -> list[str]:
        """What the rules and the models that a run builds on have seen of its `test` sentences."""
        count = len(self.rule_sources & {fingerprint(sentence.words) for sentence in test})
        flattered = f"Rules came from {count:,} of the test sentences, which flatters the scores."
        return self._model_warnings(test) + [flattered] * bool(count)

    def _model_warnings(self, test: Sequence[Sentence]) -> list[str]:
        if not (seen := share_seen((self.start or self).lexicon, test)):
            return []
        learned = f"learned from {seen:.0%} of the test sentences"
        if self.start is not None:
            return [f"The model that it goes on from {learned}, which flatters its scores."]
        return [f"The English model {learned}. They are taken out of this run's lexicon."]


@dataclass(frozen=True, eq=False)
class Result:
    model: Model  # of the first fold and seed
    answers: Sequence[Answer]  # of every fold and seed
    seconds: float  # the mean time to train one
    evaluation: Evaluation | None = None  # of a run for one span: it has the measures of strings
    shipped: Baseline | None = None
    flattered: bool = False  # it went on from a model that learned from its test sentences

    @property
    def measures(self) -> dict[str, float | None]:
        scores = self.evaluation.scores if self.evaluation else measures_of(self.answers)
        return {**scores, "seconds": self.seconds}

    @property
    def scores(self) -> dict[str, Any]:
        """For the run's record: its scores, the shipped model's, and its test's fingerprint."""
        scores = scores_of(self.measures, self.answers)
        tested = [a for a in self.answers if a.sentence.in_scope] or self.answers
        test = sorted({f"{answer.sentence.words} {answer.gold.subject}" for answer in tested})
        scores |= {"notes": {}, "test": str(fingerprint(test)), "flattered": self.flattered}
        scores["net"] = self.model.settings.net
        if self.shipped is None:
            return scores
        theirs, flattered = self.shipped.answers, self.shipped.flattered
        scores["shipped"] = scores_of(measures_of(theirs), theirs) | {"flattered": flattered}
        paired = PairedComparison.between(("", ""), self.answers, theirs, LEAD)
        if flattered or self.flattered:
            scores["notes"][GAIN] = f"{'it' if flattered else 'its start'} learned from these"
        elif paired.too_few:
            scores["notes"][GAIN] = "too few to tell"
        else:
            scores["measures"][GAIN], scores["intervals"][GAIN] = paired.difference, paired.interval
        return scores

    @property
    def remarks(self) -> list[str]:
        if self.evaluation is None:
            scores = ((name, score) for name, score in self.measures.items() if name.startswith(F1))
            listed = ", ".join(f"{name.removeprefix(F1)} {score:.1f}" for name, score in scores)
            return [f"F1 by label: {listed}." if listed else "No label could be scored."]
        causes = self.evaluation.excluded.most_common(3)
        listed = "; ".join(f"{count:,} by {cause}" for cause, count in causes)
        return [f"Right answers that were ruled out, scored as errors: {listed}."] if causes else []


def run_plan(plan: Plan, data: TrainingData) -> Steps[Result]:
    results: list[Result] = []
    for fold in data.folds(plan.split, plan.all_spans):
        yield Progress("Building the lexicon")
        shared = data.for_fold(fold)
        for settings in plan.seeded():
            steps = train_and_test(settings, fold, shared)
            result = yield from relay(steps, lambda record: _numbered(record, len(results)))
            # Only the first model is kept, and each may be large.
            results.append(replace(result, model=(results[0] if results else result).model))
    answers = [answer for result in results for answer in result.answers]
    seconds = statistics.fmean(result.seconds for result in results)
    evaluation = _pooled([result.evaluation for result in results if result.evaluation])
    shipped = None
    if data.shipped is not None:
        shipped = yield from Baseline.of(data.shipped, answers, plan.all_spans)
    seen = data.start and share_seen(data.start.lexicon, [answer.sentence for answer in answers])
    return Result(results[0].model, answers, seconds, evaluation, shipped, bool(seen))


def train_and_test(
    settings: Settings, fold: Fold, data: TrainingData, curves: bool = True
) -> Steps[Result]:
    lexicon, test, watch = data.lexicon.without(fold.test), fold.test if curves else (), Stopwatch()
    start = data.start
    model = yield from watch.timing(train(fold.train, settings, lexicon, data.rules, test, start))
    if settings.spans is SpanChoice.ALL:
        return Result(model, (yield from answers_of(model, fold.test, True)), watch.seconds)
    scored = yield from evaluate(model, fold.test, settings.given_tags)
    triples = zip(scored.sentences, scored.parses, scored.verdicts, strict=True)
    answers = [Answer(sentence, parse.accepted(), verdict) for sentence, parse, verdict in triples]
    return Result(model, answers, watch.seconds, scored)


def _numbered(record: Progress | Epoch, repeat: int) -> Progress | Epoch:
    return replace(record, repeat=repeat) if isinstance(record, Epoch) else record


def _pooled(parts: Sequence[Evaluation]) -> Evaluation | None:
    if not parts:
        return None
    return Evaluation(
        [sentence for part in parts for sentence in part.sentences],
        [parse for part in parts for parse in part.parses],
        [verdict for part in parts for verdict in part.verdicts],
        Signs(*map(sum, zip(*(part.signs for part in parts), strict=True))),
        sum((part.excluded for part in parts), Counter[str]()),
    )
