"""Nets like a given one, each trained without a fifth of the annotated sentences."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.corpus.sentence import Sentence
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Stage
from workbench.models.training import train

ENOUGH_SENTENCES = 500
"""A net that gets one subject in five wrong then has a hundred mistakes for rules to mend."""

_MOST_TESTED = 1_000  # after which no further fold is trained
_FOLDS = 5
_BLOCKS = 40  # Neighbouring sentences tend to be alike, so a block of them goes to one fold.


class TrainedFold(NamedTuple):
    model: Model
    train: Sequence[Sentence]
    test: Sequence[Sentence]


def cross_validate(
    like: Model, sentences: Sequence[Sentence], lexicon: Lexicon
) -> Steps[list[TrainedFold]]:
    """A large corpus needs only some folds. One with nothing to learn from is left out."""
    settings, folds = replace(like.settings, stage=Stage.SUBJECT), list[TrainedFold]()
    for number in range(_FOLDS):
        if sum(len(fold.test) for fold in folds) >= _MOST_TESTED:
            break
        test = [
            sentence
            for place, sentence in enumerate(sentences)
            if place * _BLOCKS // len(sentences) % _FOLDS == number
        ]
        wordings = {sentence.words for sentence in test}
        rest = [sentence for sentence in sentences if sentence.words not in wordings]
        if test:
            with contextlib.suppress(WorkbenchError):
                steps = train(rest, settings, lexicon.without(test), like.rules)
                model = yield from masked(steps, Progress("Cross-validating", number, _FOLDS))
                folds.append(TrainedFold(model, rest, test))
    return folds
