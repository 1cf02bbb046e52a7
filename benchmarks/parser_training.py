"""Training the structured net on EWT train and on 500 of its sentences, with no other counts."""

import random
import time

from benchmarks.common import report, treebank
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.testing import evaluate
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings
from workbench.models.training import train


def trial(name: str, sentences: list[Sentence], most_seconds: float) -> None:
    lexicon, start = Lexicon.from_word_list(default_tagset()), time.perf_counter()
    model = finish(train(sentences, Settings(Net.STRUCTURED), lexicon, default_rules()))
    report(f"{name}: training", time.perf_counter() - start, "s", at_most=most_seconds)
    scores = finish(evaluate(model, treebank("ewt-ud-dev"))).measures
    label = f"{name}: correct-a on EWT dev (no subject: {scores['no_subject']:.1f})"
    report(label, scores["correct_a"], "%", at_least=87)


def main() -> None:
    sentences, lexicon = treebank("ewt-ud-train"), Lexicon.from_word_list(default_tagset())
    finish(train(sentences[:20], Settings(Net.STRUCTURED), lexicon, default_rules()))  # compiles
    trial("the first 500", sentences[:500], 2)
    for seed in range(3):
        chosen = sorted(random.Random(seed).sample(range(len(sentences)), 500))
        trial(f"random 500, draw {seed + 1}", [sentences[index] for index in chosen], 2)
    trial(f"all {len(sentences):,}", sentences, 60)


if __name__ == "__main__":
    main()
