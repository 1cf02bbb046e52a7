"""A model that is there already, on a run's own test sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.services.runs.answering import answers_of
from workbench.services.runs.cases import Answer

_SEEN_BY_CHANCE = 0.1  # Any two texts share some sentences, such as "Thanks."


@dataclass(frozen=True, eq=False)
class Baseline:
    answers: Sequence[Answer]
    flattered: bool  # it learned from these sentences

    @classmethod
    def of(cls, model: Model, tested: Sequence[Answer], all_spans: bool = False) -> Steps[Self]:
        """Its tags are not scored, since they need not be the project's."""
        sentences = list({answer.key: answer.sentence for answer in tested}.values())
        answers = yield from answers_of(model, sentences, all_spans, score_tags=False)
        return cls(answers, bool(share_seen(model.lexicon, sentences)))


def share_seen(lexicon: Lexicon, sentences: Sequence[Sentence]) -> float:
    """The share of the sentences that it has counted, or 0 if that is no more than chance."""
    share = sum(map(lexicon.has_seen, sentences)) / max(len(sentences), 1)
    return share if share > _SEEN_BY_CHANCE else 0.0
