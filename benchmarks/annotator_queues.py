"""The learning curve of least-confident-first against random order.

The shipped model has seen EWT train, so both start from nothing but the word list.
"""

import random
import statistics
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.common import report, treebank
from workbench.core.steps import finish
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.testing import evaluate
from workbench.features.annotate.queues import least_confident
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.services.suggester import Suggester

SIZES = (50, 100, 200, 400, 800, 1600)
SEEDS = range(3)


def curve(seed: int, by_confidence: bool) -> Iterator[float]:
    """Correct-a on EWT dev. A sentence out of scope costs a turn, as it does a person."""
    pool = [replace(s, id=n) for n, s in enumerate(treebank("ewt-ud-train"), 1)]
    random.Random(seed).shuffle(pool)
    lexicon, rules = Lexicon.from_word_list(default_tagset()), default_rules()
    for size in SIZES:
        model = finish(train(pool[:size], Settings(Net.STRUCTURED, seed=seed), lexicon, rules))
        yield finish(evaluate(model, treebank("ewt-ud-dev"))).measures["correct_a"] or 0
        if by_confidence:
            ranking = finish(least_confident(Suggester(model, lexicon), pool[size:]))
            pool[size:] = sorted(pool[size:], key=lambda sentence: ranking[sentence.id or 0])


def main() -> None:
    for name, by_confidence in (("random order", False), ("least confident first", True)):
        curves = [list(curve(seed, by_confidence)) for seed in SEEDS]
        for size, *scores in zip(SIZES, *curves, strict=True):
            report(f"correct-a after {size:,} sentences, {name}", statistics.mean(scores), "%")


if __name__ == "__main__":
    main()
