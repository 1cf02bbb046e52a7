"""A sentence's ranked alternatives, and why the winner beat the one that the user asks about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.grammar.rules import Violation
from workbench.models.explanation import Contest, contest
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.reporting.figures import Column, Table

_COLUMNS = (
    Column("Input"),
    Column("For the winner", 3, "Its part of the difference in Γ. Below 0, it favours the rival."),
    Column("Running sum", 3, "The last is the whole difference in Γ."),
)


@dataclass(frozen=True)
class Alternatives:
    ranked: Sequence[Parse]  # the winner first; one that the user asked about may follow the rest
    place: int  # of the chosen one. The winner's rival is the runner-up
    contest: Contest | None

    @property
    def chosen(self) -> Parse:
        return self.ranked[self.place]

    @property
    def forbidding(self) -> Sequence[Violation]:
        return self.contest.violations if self.contest and self.place else ()

    @property
    def verdict(self) -> str:
        if self.contest is None:
            return "The rules and the lexicon leave no other string."
        rival, margin = f"alternative {self.place + 1 if self.place else 2}", self.contest.margin
        if self.forbidding:
            leads = "trail" if margin >= 0 else "lead"
            return (
                f"A rule forbids {rival}. Without it, it would {leads} by {abs(margin):.3f} in Γ."
            )
        if margin < 0:
            return f"The search never ranked {rival}, whose Γ is {-margin:.3f} higher."
        return f"The winner beats {rival} by {margin:.3f} in Γ, the sum of these weights."

    @property
    def table(self) -> Table:
        rows, total = [], 0.0
        for name, value in self.contest.differences if self.contest else ():
            total += value
            rows.append((name, value, total))
        return Table("Weights that separate two parses", _COLUMNS, rows)

    def choosing(self, model: Model, place: int) -> "Alternatives":
        return _against(model, self.ranked, place)


def explain(model: Model, words: Sequence[str], marks: Marks = NO_MARKS) -> Alternatives:
    """With `marks`, the rival is the best parse that fits them."""
    ranked = model.alternatives(words)
    if marks == NO_MARKS:
        return _against(model, ranked, 0)
    asked = model.alternatives(words, marks, count=1)
    if not asked:
        raise WorkbenchError("this model has no string with that placement")
    placements = [(parse.subject, parse.head) for parse in ranked]
    if (wanted := (asked[0].subject, asked[0].head)) in placements:
        return _against(model, ranked, placements.index(wanted))
    # Its confidence was only that among the parses that fit the marks.
    rival = replace(asked[0], confidence=math.nan)
    return _against(model, [*ranked[:8], rival], min(len(ranked), 8))


def _against(model: Model, ranked: Sequence[Parse], place: int) -> Alternatives:
    found = contest(model, ranked[0], ranked[place or 1]) if len(ranked) > 1 else None
    return Alternatives(ranked, place, found)
