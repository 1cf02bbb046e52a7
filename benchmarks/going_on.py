"""Going on from the English model: what it gains, what it may lose, and how long it takes.

Each corpus is halved by document. Each half is learned in turn and the other is scored, so every
sentence in scope is scored once, by whether its subject or its absence is right.
"""

import random
import time
from collections.abc import Sequence

from benchmarks.common import report, treebank
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.formats import read_sentences
from workbench.models.model import Model
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.model_file import shipped_model

_FEW = (5, 25, 100)
_MOST_LOST = 0.5


def trained(sentences: Sequence[Sentence], start: Model | None) -> Model:
    english = shipped_model()
    settings = Settings(Net.STRUCTURED)
    return finish(train(sentences, settings, english.lexicon, english.rules, start=start))


def right(model: Model, sentences: Sequence[Sentence]) -> int:
    parses = model.parse([sentence.words for sentence in sentences])
    return sum(p.subject == s.annotation.subject for p, s in zip(parses, sentences, strict=True))


def in_scope(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.in_scope]


def adapt(name: str, sentences: list[Sentence], fewer_errors: float | None = None) -> None:
    english, ewt = shipped_model(), in_scope(treebank("ewt-ud-dev"))
    odd = set(sorted({sentence.document for sentence in sentences})[::2])
    halves = [[s for s in sentences if (s.document in odd) == side] for side in (True, False)]

    def accuracy(models: Sequence[Model]) -> float:
        return 100 * sum(map(right, models, halves[::-1])) / len(sentences)

    shipped, alone = accuracy([english] * 2), accuracy([trained(half, None) for half in halves])
    adapted = accuracy([trained(half, english) for half in halves])
    label = f"{name}: adapted (shipped {shipped:.1f}, that half alone {alone:.1f})"
    report(label, adapted, "%", at_least=round(max(shipped, alone) + 0.01, 2))
    removed = 100 * (adapted - shipped) / (100 - shipped)
    report(f"{name}: errors removed", removed, "%", at_least=fewer_errors)
    for count in _FEW:
        models = [trained(random.Random(0).sample(half, count), english) for half in halves]
        on_ewt = 100 * (min(right(model, ewt) for model in models) - right(english, ewt)) / len(ewt)
        for where, gain in ("its own text", accuracy(models) - shipped), ("EWT dev", on_ewt):
            report(f"{name}, {count} sentences: gain on {where}", gain, "pts", at_least=-_MOST_LOST)


def speed(sentences: list[Sentence]) -> None:
    times: dict[bool, list[float]] = {True: [], False: []}
    for going_on in (True, False) * 3:
        began = time.process_time()
        trained(sentences, shipped_model() if going_on else None)
        times[going_on].append(time.process_time() - began)
    ours, afresh = min(times[True]), min(times[False])
    report(
        f"500 sentences: {ours:.1f} s over {afresh:.1f} s from nothing",
        ours / afresh,
        "x",
        at_most=1,
    )


def main() -> None:
    for name in "gum-ud-dev", "lines-ud-dev":
        adapt(name, in_scope(treebank(name)))
    adapt("starter manuals", in_scope(read_sentences(DATA / "starter-manuals.brackets")), 33.3)
    speed(in_scope(treebank("gum-ud-dev"))[:500])


if __name__ == "__main__":
    main()
