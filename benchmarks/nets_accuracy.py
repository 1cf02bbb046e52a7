"""The paper's nets on EWT dev, after training on the first 4,000 sentences of EWT train.

With `--variants`: the MLP, conjugate gradients, and pairs or triples alone.
"""

import argparse
import statistics
from dataclasses import replace

from benchmarks.common import report, treebank
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.testing import evaluate
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings, Tuples
from workbench.models.training import train

TRAINED_ON = 4_000
SEEDS = 3
LEAST_WITH_CANDIDATES = {Net.HODYNE: 82, Net.PERCEPTRON: 80, Net.LMS: 88}
LEAST_WITH_GIVEN_TAGS = 93
VARIANTS = {
    "LMS, conjugate gradients": Settings(Net.LMS, conjugate_gradients=True),
    "MLP, guided start": Settings(Net.MLP),
    "MLP, random start": Settings(Net.MLP, guided_start=False),
    "Hodyne, pairs": Settings(tuples=Tuples.PAIRS),
    "Hodyne, triples": Settings(tuples=Tuples.TRIPLES),
}


def within_limits(sentence: Sentence) -> bool:
    subject = sentence.annotation.subject if sentence.annotation else None
    return subject is not None and not any(default_rules().limits.exceeded(subject))


def measure_lexicon(lexicon: Lexicon) -> None:
    tagged = [
        (tag, lexicon.candidates(word))
        for sentence in treebank("ewt-ud-dev")
        if sentence.annotation
        for word, tag in zip(sentence.words, sentence.annotation.tags, strict=True)
    ]
    recall = statistics.mean(tag in options for tag, options in tagged)
    ambiguous = statistics.mean(len(options) > 1 for _, options in tagged)
    report("Lexicon: words whose candidates hold the right tag", 100 * recall, "%")
    report("Lexicon: words with several candidates", 100 * ambiguous, "%")


def measure_net(name: str, settings: Settings, lexicon: Lexicon, least: int | None = None) -> None:
    taught = treebank("ewt-ud-train")[:TRAINED_ON]
    scored = [s for s in treebank("ewt-ud-dev") if s.declarative and within_limits(s)]
    runs = []
    for seed in range(SEEDS):
        model = finish(train(taught, replace(settings, seed=seed), lexicon, default_rules()))
        runs.append(finish(evaluate(model, scored, given_tags=settings.given_tags)).measures)
    for measure in ("correct_a", "correct_b", "correct_c", "correct_d", "always_no", "head"):
        report(f"{name}: {measure}", statistics.mean(run[measure] for run in runs), "%")
    worst = min(run["correct_a"] for run in runs)
    report(f"{name}: correct_a of the worst of {SEEDS} seeds", worst, "%", at_least=least)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", action="store_true")
    variants = parser.parse_args().variants
    taught = treebank("ewt-ud-train")[:TRAINED_ON]
    lexicon = Lexicon.from_word_list(default_tagset()).including(taught)
    if variants:
        for name, settings in VARIANTS.items():
            measure_net(name, settings, lexicon)
        return
    measure_lexicon(lexicon)
    for net, least in LEAST_WITH_CANDIDATES.items():
        measure_net(net.label, Settings(net), lexicon, least)
    for net in LEAST_WITH_CANDIDATES:
        given = Settings(net, given_tags=True)
        measure_net(f"{net.label}, tags given", given, lexicon, LEAST_WITH_GIVEN_TAGS)


if __name__ == "__main__":
    main()
