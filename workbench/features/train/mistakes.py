"""Where nets go wrong: which tags they confuse, and on how long a subject or pre-subject."""

import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.features.train.cases import Answer, Cases
from workbench.features.train.significance import wilson_interval
from workbench.models.scoring import TAGS_PAST_SUBJECT
from workbench.reporting.figures import Axis, Cell, Column, Figure, Grid, Series, Table
from workbench.reporting.run_result import RunResult, shades

SHORTEST = {"subject": (1, 2, 3, 4, 6, 9, 13), "pre-subject": (0, 1, 2, 4, 7, 11, 16)}
"""The least length in each band of lengths. The last band lies past the paper's limit."""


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
            if answer.gold.subject and answer.found:
                read = answer.gold.tags[: answer.gold.subject[1] + TAGS_PAST_SUBJECT]
                for tag, chosen in zip(read, answer.found.tags, strict=False):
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


def accuracy_by_length(
    runs: Mapping[RunResult, Sequence[Answer]], part: str
) -> tuple[Figure, Table]:
    """Correct-a in each band of the length of `part`, which is a key of `SHORTEST`."""
    shortest = SHORTEST[part]
    names = list(map(_band_name, shortest, (*shortest[1:], None)))
    rows: list[list[Cell]] = [[name] + [None] * len(runs) for name in names]
    keys: list[dict[int, Cases]] = [{} for _ in names]
    series, colours = [], shades(run.colour for run in runs)
    for column, (run, colour) in enumerate(zip(runs, colours, strict=True), 1):
        bands = _banded(runs[run], part)
        scores, intervals, labels = [], [], []
        for band, answers in bands.items():
            size = len({answer.sentence.words for answer in answers})
            scores.append(100 * sum(a.verdict["correct_a"] for a in answers) / len(answers))
            intervals.append(wilson_interval(scores[-1], size))
            labels.append(f"{size:,} sentences")
            title = f"{run.name} on {part}s of length {names[band]}"
            rows[band][column] = scores[-1]
            keys[band][column] = Cases.judged(title, answers.copy, "correct_a")
        low, high = np.reshape(intervals, (-1, 2)).T
        cases = [keys[band][column] for band in bands]
        series.append(
            Series(run.name, list(bands), scores, "bars", colour, (low, high), labels, cases)
        )
    title = f"Correct-a by {part} length"
    axes = Axis(f"words of {part}", names=names), Axis("Correct-a", limits=(0, 100))
    figure = Figure(title, *axes, series, caption="Whiskers are 95% confidence intervals.")
    columns = [Column("Words"), *(Column(run.name, 1) for run in runs)]
    return figure, Table(title, columns, rows, keys=keys)


def _banded(answers: Sequence[Answer], part: str) -> dict[int, list[Answer]]:
    bands = defaultdict[int, list[Answer]](list)
    for answer in answers:
        if subject := answer.gold.subject:
            length = subject[1] - subject[0] if part == "subject" else subject[0]
            bands[bisect.bisect(SHORTEST[part], length) - 1].append(answer)
    return dict(sorted(bands.items()))


def _band_name(shortest: int, following: int | None) -> str:
    if following is None:
        return f"{shortest}+"
    return f"{shortest}" if following == shortest + 1 else f"{shortest}–{following - 1}"
