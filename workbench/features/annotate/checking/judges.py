"""Cross-validation that gives every checked sentence a model which never saw it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings
from workbench.models.training import fine_tune
from workbench.services.training import TrainingData

FEWEST_TRAINING = 20
"""With fewer marked subjects or trees, a model that starts from nothing is not worth hearing."""

_MOST_TRAINING = 4_000
_FOLDS_UP_TO = {4: 1_000, 3: 3_000, 2: math.inf}
"""The sentences up to which there are so many folds. More folds add little to a large corpus."""
_TRAINING_FOR_EACH_JUDGED, _ENOUGH_TRAINING = 10, 500


@dataclass(frozen=True, eq=False)
class Judge:
    """Some sentences, and what a model may learn from if it is to judge them."""

    judged: Sequence[Sentence]
    data: TrainingData

    @property
    def can_learn(self) -> bool:
        return self.data.start is not None or count_teaching(self.data.corpus) >= FEWEST_TRAINING

    def model(self) -> Steps[Model]:
        data, start = self.data, self.data.start
        if start is not None and len(data.corpus) < FEWEST_TRAINING:
            return fine_tune(start, (), data.lexicon, data.rules)  # This only converts its tags.
        has_arcs = any(sentence.has_checked_arcs for sentence in data.corpus)
        return data.train(Settings(Net.STRUCTURED, trees=has_arcs), self.judged)


def count_teaching(sentences: Sequence[Sentence]) -> int:
    """How many have a marked subject or a whole tree."""
    golds = (sentence.annotation for sentence in sentences if sentence.annotation)
    return sum(bool(gold.subject) or gold.tree_checked for gold in golds)


def judges(data: TrainingData) -> list[Judge]:
    """Each sentence has one judge, which learns from no copy of it.

    A judge starts from `data.start`, unless that has seen its sentences.
    """
    # A hash orders them, so that every fold and every sample has its share of each document.
    corpus = sorted(data.corpus, key=lambda sentence: fingerprint(sentence.words))
    folds = next(folds for folds, most in _FOLDS_UP_TO.items() if len(corpus) <= most)
    seen = [s for s in corpus if data.start and data.start.lexicon.has_seen(s)]
    unseen = [s for s in corpus if not (data.start and data.start.lexicon.has_seen(s))]
    made = []
    for group, start in (unseen, data.start), (seen, None):
        wordings = list(dict.fromkeys(sentence.words for sentence in group))
        count = min(math.ceil(folds * len(group) / max(len(corpus), 1)), len(wordings))
        for held_out in (set(wordings[fold::count]) for fold in range(count)):
            judged = [sentence for sentence in group if sentence.words in held_out]
            # A few stock phrases that the starting model has met must not double the wait.
            most = max(_TRAINING_FOR_EACH_JUDGED * len(judged), _ENOUGH_TRAINING)
            rest = [s for s in corpus if s.words not in held_out][: min(most, _MOST_TRAINING)]
            lexicon = _without(data.lexicon, judged)
            made.append(Judge(judged, TrainingData(rest, lexicon, data.rules, start)))
    return made


def _without(lexicon: Lexicon, sentences: Sequence[Sentence]) -> Lexicon:
    """The lexicon less these sentences' counts or, if it cannot forget them, less all counts."""
    lexicon = lexicon.without(sentences)
    if not any(map(lexicon.has_seen, sentences)):
        return lexicon
    return replace(Lexicon.from_word_list(lexicon.tagset, lexicon.language), edits=lexicon.edits)
