"""Carrying out a plan: each fold and seed is trained, then scored on its test sentences."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from workbench.core.steps import Epoch, Progress, Steps, relay
from workbench.core.stopwatch import Stopwatch
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.splits import Fold
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.testing import evaluate, score, scored_parts, share_seen
from workbench.models.model import Model
from workbench.models.settings import Settings, SpanChoice
from workbench.services.runs.plan import Plan
from workbench.services.training import TrainingData


@dataclass(frozen=True, eq=False)
class RunData(TrainingData):
    """What a run trains on, with its test file and the model that it is compared with."""

    test_file: Sequence[Sentence] = ()
    baseline: Model | None = None  # the base model, with the project's rules
    baseline_name: str = "base model"
    rule_sources: frozenset[int] = frozenset()  # the fingerprints of the sentences behind the rules
    _latest: list[tuple[Fold, "RunData"]] = field(default_factory=list, init=False, repr=False)

    def folds(self, plan: Plan) -> list[Fold]:
        trees = plan.settings.trees
        return plan.split.divide(self.corpus, self.test_file, plan.all_spans, plan.label, trees)

    def for_fold(self, fold: Fold) -> "RunData":
        """This data with the fold's lexicon. Runs on one fold share that and its look-ups."""
        for latest, prepared in self._latest:
            if latest == fold:
                return prepared
        prepared = replace(self, lexicon=self.lexicon.without(fold.test).including(fold.train))
        self._latest[:] = [(fold, prepared)]
        return prepared

    def warnings(self, test: Sequence[Sentence]) -> list[str]:
        """What the rules and the models that a run builds on have seen of its `test` sentences."""
        count = len(self.rule_sources & {fingerprint(sentence.words) for sentence in test})
        warnings = []
        if seen := share_seen((self.start or self).lexicon, test):
            learned = f"learned from {seen:.0%} of the test sentences"
            warnings.append(
                f"The model that it goes on from {learned}, which flatters its scores."
                if self.start
                else f"The {self.baseline_name} {learned}. "
                "They are taken out of this run's lexicon."
            )
        if count:
            warnings.append(
                f"Rules came from {count:,} of the test sentences, which flatters the scores."
            )
        return warnings


@dataclass(frozen=True, eq=False)
class TestedModel:
    model: Model  # of the first fold and seed
    scores: ParserScores  # of every fold and seed
    seconds: float  # the mean time to train one


def run_plan(plan: Plan, data: RunData) -> Steps[TestedModel]:
    results: list[TestedModel] = []
    for fold in data.folds(plan):
        yield Progress("Building the lexicon")
        shared = data.for_fold(fold)
        for settings in plan.seeded():
            steps = train_and_test(settings, fold, shared, curves=True)
            result = yield from relay(steps, lambda record: _numbered(record, len(results)))
            # Only the first model is kept, and each may be large.
            results.append(replace(result, model=results[0].model) if results else result)
    seconds = statistics.fmean(result.seconds for result in results)
    return TestedModel(results[0].model, ParserScores.pooled([r.scores for r in results]), seconds)


def train_and_test(
    settings: Settings, fold: Fold, data: TrainingData, curves: bool = False
) -> Steps[TestedModel]:
    watch, training = Stopwatch(), replace(data, corpus=fold.train)
    model = yield from watch.timing(training.train(settings, fold.test, curves))
    if settings.spans is SpanChoice.ALL:
        parts = scored_parts(model, settings.trees)
        scores = yield from score(model, fold.test, parts, settings.given_tags)
    else:
        scores = yield from evaluate(model, fold.test, given_tags=settings.given_tags)
    return TestedModel(model, scores, watch.seconds)


def _numbered(record: Progress | Epoch, repeat: int) -> Progress | Epoch:
    return replace(record, repeat=repeat) if isinstance(record, Epoch) else record
