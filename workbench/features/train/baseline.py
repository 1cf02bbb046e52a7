"""A run beside a model that is there already, on the run's own test sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence
from workbench.features.train.cases import Answer
from workbench.features.train.measures import LEAD
from workbench.models.model import Model
from workbench.models.scoring import judge

SEEN_BY_CHANCE = 0.1
"""Any two texts share some sentences, such as "Thanks". A larger share flatters a model."""

_WITHOUT_TAGS = (LEAD, "head", "no_subject")  # The project's tags need not be the model's.
_BATCH = 200


@dataclass(frozen=True, eq=False)
class Baseline:
    answers: Sequence[Answer]
    seen: int  # of those sentences, how many the model learned from

    @classmethod
    def of(cls, model: Model, tested: Sequence[Answer]) -> Steps[Self]:
        """The model's answer to each sentence that a run was tested on."""
        sentences, answers = {answer.key: answer for answer in tested}.values(), list[Answer]()
        for batch in batched(sentences, _BATCH):
            yield Progress("Scoring the model to beat", len(answers), len(sentences))
            parses = model.parse_all([answer.sentence.words for answer in batch])
            for answer, parse in zip(batch, parses, strict=True):
                verdict = {m: v for m, v in judge(answer.gold, parse).items() if m in _WITHOUT_TAGS}
                answers.append(Answer(answer.sentence, parse.accepted(), verdict))
        return cls(answers, count_seen(model, [answer.sentence for answer in answers]))

    @property
    def flattered(self) -> bool:
        return self.seen > SEEN_BY_CHANCE * len(self.answers)


def count_seen(model: Model, sentences: Sequence[Sentence]) -> int:
    return sum(map(model.lexicon.has_seen, sentences))
