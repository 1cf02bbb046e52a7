"""Carrying out a plan: each fold and seed is trained, then scored on its test sentences."""

import statistics
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from workbench.core.steps import Epoch, Progress, Steps, relay
from workbench.corpus.sentence import Sentence
from workbench.corpus.splits import Fold, Split
from workbench.features.train.cases import Answer
from workbench.features.train.plan import Plan
from workbench.features.train.significance import wilson_interval
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model, Signs
from workbench.models.scoring import Evaluation, evaluate
from workbench.models.settings import Settings
from workbench.models.training import train
from workbench.reporting.figures import Column

MEASURES = {
    "correct_a": Column("Correct-a", 1),
    "correct_b": Column("Correct-b", 1),
    "correct_c": Column("Correct-c", 1),
    "correct_d": Column("Correct-d", 1),
    "always_no": Column("Always no", 1),
    "head": Column("Head", 1),
    "no_subject": Column("No subject", 1),
    "seconds": Column("Time, s", 2, "The processor's time to train one net, curves included."),
}


@dataclass(frozen=True, eq=False)
class TrainingData:
    """All that a run reads, so that the same data and plan give the same weights."""

    corpus: Sequence[Sentence]
    lexicon: Lexicon
    rules: Rules
    test_file: Sequence[Sentence] = ()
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

    def preview(self, split: Split) -> tuple[str, list[str]]:
        """How the split divides the corpus, in words, and any warnings."""
        folds = self.folds(split)
        train, test = (round(statistics.fmean(map(len, side))) for side in zip(*folds, strict=True))
        opening = "Each fold trains on about" if len(folds) > 1 else "A run trains on"
        outlook = f"{opening} {train:,} sentences and is tested on {test:,}."
        return outlook, self.warnings([sentence for fold in folds for sentence in fold.test])

    def warnings(self, test: Sequence[Sentence]) -> list[str]:
        seen = len({sentence.words for sentence in test if self.lexicon.has_seen(sentence)})
        warning = (
            f"The shipped lexicon has seen {seen:,} of the test sentences, so their counts are "
            "taken out of it for training and testing."
        )
        return [warning] if seen else []


@dataclass(frozen=True, eq=False)
class Result:
    model: Model  # of the first fold and seed
    evaluation: Evaluation  # of every fold and seed
    seconds: float  # the mean time to train one

    @property
    def answers(self) -> list[Answer]:
        scored = self.evaluation
        triples = zip(scored.sentences, scored.parses, scored.verdicts, strict=True)
        return [Answer(sentence, parse.accepted(), verdict) for sentence, parse, verdict in triples]

    @property
    def measures(self) -> dict[str, float | None]:
        return self.evaluation.scores | {"seconds": self.seconds}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """A sentence is one observation, however many seeds and strings it is scored by."""
        scored, scores = self.evaluation, self.evaluation.scores
        pairs = zip(map(id, scored.sentences), scored.verdicts, strict=True)
        sizes = Counter(measure for verdict in dict(pairs).values() for measure in verdict)
        sizes["correct_d"] = sizes["correct_a"]
        return {
            measure: wilson_interval(score, size)
            for measure, size in sizes.items()
            if (score := scores[measure]) is not None
        }

    @property
    def remarks(self) -> list[str]:
        causes = self.evaluation.excluded.most_common(3)
        listed = "; ".join(f"{count:,} by {cause}" for cause, count in causes)
        return [f"Correct strings out of its reach, scored as errors: {listed}."] if causes else []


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
    return Result(results[0].model, _pooled([result.evaluation for result in results]), seconds)


def train_and_test(
    settings: Settings, fold: Fold, data: TrainingData, curves: bool = True
) -> Steps[Result]:
    # The thread's own clock stands still while the run is paused or waits for a core.
    began = time.thread_time()
    lexicon, test = data.lexicon.without(fold.test), fold.test if curves else ()
    model = yield from train(fold.train, settings, lexicon, data.rules, test)
    seconds = time.thread_time() - began
    return Result(model, (yield from evaluate(model, fold.test, settings.given_tags)), seconds)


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
