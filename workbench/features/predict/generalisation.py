"""The three tests that Towsey et al. propose. Each scores a model on a changed training stream."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.models.sequence.predictor import Predictor
from workbench.models.sequence.text import Stream

DRAWS = 10
ORDER, NOISE = 3, 0.1
ARTIFICIAL, NOISY, SHUFFLED = "artificial", "noisy", "shuffled"


def artificial(stream: Stream, order: int, random: np.random.Generator) -> Stream:
    """A stream of the same length, drawn from this stream's n-gram probabilities."""
    # The stream is read as a ring, so that every context has something to follow it.
    ring = stream.targets.take(range(1 - order, len(stream)), mode="wrap").tolist()
    followers = defaultdict(list)
    for start in range(len(stream)):
        followers[*ring[start : start + order - 1]].append(ring[start + order - 1])
    drawn = ring[: order - 1]
    for start, uniform in enumerate(random.random(len(stream)).tolist()):
        choices = followers[*drawn[start:]]
        drawn.append(choices[int(uniform * len(choices))])
    return Stream.of(drawn[order - 1 :], stream.size)


def noisy(stream: Stream, share: float, random: np.random.Generator) -> Stream:
    """The same inputs, with a share of the targets changed to some other category."""
    targets = stream.targets.copy()
    changed = random.choice(len(stream), round(share * len(stream)), replace=False)
    targets[changed] += random.integers(1, stream.size, len(changed))
    return replace(stream, targets=targets % stream.size)


def shuffled(stream: Stream, random: np.random.Generator) -> Stream:
    """The same sentences in another order."""
    numbers = stream.sentence_numbers
    places = random.permutation(numbers[-1] + 1)[numbers]
    return Stream.of(stream.targets[np.argsort(places, kind="stable")], stream.size)


def proposed_tests(
    model: Predictor, stream: Stream, order: int = ORDER, noise: float = NOISE
) -> dict[str, Floats]:
    """Each test's scores over `DRAWS` streams. Every model of a stream gets the same ones."""
    random = np.random.default_rng(0)
    draws = {
        SHUFFLED: lambda: shuffled(stream, random),
        NOISY: lambda: noisy(stream, noise, random),
        ARTIFICIAL: lambda: artificial(stream, order, random),
    }
    return {
        name: np.array([model.score(draw()) for _ in range(DRAWS)]) for name, draw in draws.items()
    }
