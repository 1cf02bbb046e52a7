"""The experiments of Towsey and others on a school reader and on EWT, for docs/results.md."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from benchmarks.common import SHARED, needed, run_parts, treebank_path
from workbench.core.steps import Epoch, Progress, finish
from workbench.features.predict.experiment import Experiment, run_experiment
from workbench.features.predict.generalisation import proposed_tests
from workbench.features.predict.source import TextSource
from workbench.features.predict.views.data import overview
from workbench.features.predict.views.learning import phases
from workbench.features.predict.views.uncertainty import entropy_by_input
from workbench.models.sequence.curves import NGRAM_ERRORS, SUM, SUM_DEVIATION, TEST, TRAIN
from workbench.models.sequence.ngram import NGram
from workbench.models.sequence.settings import (
    REGIMES,
    Holdout,
    PredictionFilter,
    PredictionSettings,
    PredictorKind,
    Regime,
)
from workbench.models.sequence.text import Text

PAPER_SENTENCES = 106
SEEDS = 5
Findings = Iterator[tuple[str, object]]


def reader() -> None:
    """As many sentences as the paper has, under its filter, tagged by the English model."""
    path = needed(SHARED / "texts" / "first-reader.txt")
    print_findings(TextSource(str(path), selection=PredictionFilter(first=PAPER_SENTENCES)))


def ewt() -> None:
    """As many of EWT dev's, with their own tags, of 3 to 20 words and with relative clauses."""
    selection = PredictionFilter(longest=20, relative_clauses=True, first=PAPER_SENTENCES)
    print_findings(TextSource(str(treebank_path("ewt-ud-dev")), selection=selection))


def print_findings(source: TextSource) -> None:
    text = finish(source.read(None))
    print(f"\n{text.name}: {overview(text)}")
    for findings in ngrams, rcc, fast_elman, slow_elman:
        for name, value in findings(text):
            print(f"{name:<44}{value}", flush=True)


def run(text: Text, settings: PredictionSettings) -> tuple[Experiment, list[Epoch]]:
    records: list[Progress | Epoch] = []
    experiment = finish(run_experiment(text, settings), records.append)
    return experiment, [record for record in records if isinstance(record, Epoch)]


def spread(values: Iterable[float]) -> str:
    found = list(values)
    return f"{np.mean(found):.1f} ± {np.std(found, ddof=1):.1f}"


def ngrams(text: Text) -> Findings:
    whole = text.stream()
    yield "1- to 5-gram, on all", [round(NGram(whole, n).score(whole), 1) for n in range(1, 6)]
    for smoothed in False, True:
        runs = [
            run(text, PredictionSettings(PredictorKind.NGRAM, order=n, smoothed=smoothed))
            for n in range(1, 6)
        ]
        name = f"1- to 5-gram, {'smoothed' if smoothed else 'plain'}, test"
        yield name, [round(experiment.measures[TEST], 1) for experiment, _ in runs]


def slow_elman(text: Text) -> Findings:
    experiment, epochs = run(
        text, PredictionSettings(holdout=Holdout.NONE, schedule=REGIMES[Regime.SLOW])
    )
    stream, last = experiment.train_stream, epochs[-1].measures
    hits, bars = experiment.model.hits(stream), entropy_by_input(experiment)
    yield "Elman, slow, on all", round(last[TRAIN], 1)
    yield "  first predicted", phases(epochs)
    lowest = {n: min(epochs, key=lambda e: e.measures[name]) for n, name in NGRAM_ERRORS.items()}
    yield "  epoch of the lowest n-gram error", {n: epoch.number for n, epoch in lowest.items()}
    yield "  sum of outputs", f"{last[SUM]:.2f} ± {last[SUM_DEVIATION]:.2f}"
    yield "  sentence ends predicted", round(100 * hits[stream.targets == stream.size - 1].mean())
    yield "  hits that the trigram misses", (hits & ~NGram(stream, 3).hits(stream)).sum()
    yield (
        "  entropy by input",
        dict(zip(bars.x.names, bars.series[0].y.round(2).tolist(), strict=True)),
    )


def fast_elman(text: Text) -> Findings:
    for reset in False, True:
        found = [run(text, PredictionSettings(reset=reset, seed=seed))[0] for seed in range(SEEDS)]
        yield from _scores(found[0].settings.label, found)
    left_out, _ = run(text, PredictionSettings(holdout=Holdout.LEAVE_ONE_OUT))
    yield "Elman 9, fast, leave one out", round(left_out.measures[TEST], 1)
    yield from _by_size("Elman", run(text, PredictionSettings(holdout=Holdout.SWEEP))[1])


def rcc(text: Text) -> Findings:
    settings = PredictionSettings(PredictorKind.RCC, hidden=42)
    runs = [run(text, replace(settings, seed=seed)) for seed in range(SEEDS)]
    yield from _scores(settings.label, [experiment for experiment, _ in runs])
    yield from _by_size("RCC", [epoch for _, epochs in runs for epoch in epochs])


def _scores(name: str, experiments: list[Experiment]) -> Findings:
    for measure in TRAIN, TEST:
        yield f"{name}, {measure}", spread(e.measures[measure] for e in experiments)
    tests = [proposed_tests(e.model, e.train_stream) for e in experiments]
    for test in tests[0]:
        yield f"  {test}", spread(scores[test].mean() for scores in tests)


def _by_size(name: str, epochs: list[Epoch]) -> Findings:
    scores = {e.number: [o.measures[TEST] for o in epochs if o.number == e.number] for e in epochs}
    means = {size: np.mean(found) for size, found in scores.items() if len(found) > 1}
    best, luckiest = max(means, key=means.get), max(epochs, key=lambda e: e.measures[TEST])
    for size in 1, 4, 9:
        yield f"{name}, test at size {size}", spread(scores[size])
    yield "  best size by the mean test score", f"{spread(scores[best])} at {best}"
    yield "  best single net", f"{luckiest.measures[TEST]:.1f} at {luckiest.number}"
    larger = [mean for size, mean in means.items() if size >= 10]
    yield "  range of the means from size 10 on", f"{min(larger):.1f} to {max(larger):.1f}"


if __name__ == "__main__":
    run_parts(__doc__, reader, ewt)
