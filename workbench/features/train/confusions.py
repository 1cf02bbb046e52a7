"""Which tags a net takes for which."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.evaluation.scorer import TAGS_PAST_SUBJECT
from workbench.evaluation.scores import Answer
from workbench.features.train.cases import Cases
from workbench.reporting.figures import Axis, Column, Figure, Grid, Table


@dataclass(frozen=True, eq=False)
class Confusions:
    name: str
    words: int
    answers: Mapping[tuple[str, str], Sequence[Answer]]  # by correct and chosen tag, once a word

    @classmethod
    def of(cls, name: str, answers: Sequence[Answer]) -> "Confusions":
        """Counts the words that every net tags: up to three past the subject."""
        words, confused = 0, defaultdict[tuple[str, str], list[Answer]](list)
        for answer in answers:
            if answer.right_span and answer.analysis:
                read = answer.gold.tags[: answer.right_span[1] + TAGS_PAST_SUBJECT]
                for tag, chosen in zip(read, answer.analysis.tags, strict=False):
                    words += tag is not None
                    if tag and chosen and tag != chosen:
                        confused[tag, chosen].append(answer)
        return cls(name, words, confused)

    @property
    def tags(self) -> list[str]:
        return sorted({tag for pair in self.answers for tag in pair})

    def cases(self, tag: str, chosen: str) -> Cases:
        answers = list({id(answer): answer for answer in self.answers[tag, chosen]}.values())
        return Cases(f"{self.name} took {tag} for {chosen}", lambda: answers)

    def figure(self) -> Figure:
        tags = self.tags
        counts, keys = np.full((len(tags), len(tags)), np.nan), dict[tuple[int, int], object]()
        for (tag, chosen), answers in self.answers.items():
            cell = tags.index(tag), tags.index(chosen)
            counts[cell], keys[cell] = len(answers), self.cases(tag, chosen)
        right = self.words - int(np.nansum(counts))
        return Figure(
            f"Tag confusions of {self.name}",
            Axis("chosen tag", names=tags),
            Axis("correct tag", names=tags),
            grid=Grid(counts, "words", 0, keys),
            caption=f"The {right:,} of {self.words:,} words that it tags rightly are left out. "
            "Words count up to three past the subject.",
        )

    def table(self) -> Table:
        pairs = sorted(self.answers, key=lambda pair: -len(self.answers[pair]))
        return Table(
            f"Commonest confusions of {self.name}",
            [Column("Correct"), Column("Chosen"), Column("Words", 0)],
            [(*pair, len(self.answers[pair])) for pair in pairs],
            keys=[self.cases(*pair) for pair in pairs],
        )
