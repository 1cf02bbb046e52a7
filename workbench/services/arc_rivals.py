"""The arcs that one word could have, and why the likeliest beats the one that is asked about."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.marks import Marks
from workbench.models.explanation import Contender, Contest
from workbench.models.model import Model, RivalArc
from workbench.models.parse import Parse
from workbench.models.reasons import Reason, reasons
from workbench.reporting.figures import Column, Table
from workbench.services.shown import with_room_for

MOST_RIVALS = 9  # Each has a digit.
_COLUMNS = (
    Column("Input"),
    Column("Weight", 3, "Its part of the difference in score. Below 0, it favours the rival."),
)


@dataclass(frozen=True)
class ArcRivals:
    """The likeliest arc comes first. It is compared with the one shown, or else with the second."""

    model: Model
    parse: Parse
    marks: Marks  # of the other words
    ranked: Sequence[RivalArc]  # An arc that the model has not ranked has a probability of NaN.
    place: int  # of the arc that is shown

    @classmethod
    def of(
        cls, model: Model, parse: Parse, marks: Marks, shown: Arc, wanted: Sequence[Arc] = ()
    ) -> "ArcRivals":
        """The word's own mark moves no rival, so they keep their digits when one is chosen.

        The arc that is shown and those that are `wanted` are listed, however unlikely they are.
        """
        others = marks.with_tree(marks.tree.without([shown.word]))
        likely = dict(model.rival_arcs(parse, shown.word, others, MOST_RIVALS))
        arcs = with_room_for([*wanted, shown], list(likely), MOST_RIVALS)
        ranked = [RivalArc(arc, likely.get(arc, math.nan)) for arc in arcs]
        return cls(model, parse, others, ranked, arcs.index(shown))

    @property
    def rival(self) -> int:
        """The place of the arc that the first is compared with, or 0 if there is no other."""
        return self.place or min(len(self.ranked) - 1, 1)

    def name(self, place: int) -> str:
        """As in “obl of “saw””. A governor that is spelled like another is given its number."""
        (_, governor, relation), words = self.ranked[place].arc, self.parse.words
        if governor == ROOT:
            return "the root"
        is_spelled_alike = any(
            arc.governor not in (ROOT, governor) and words[arc.governor] == words[governor]
            for arc, _ in self.ranked
        )
        number = f" (word {governor + 1})" if is_spelled_alike else ""
        return f"{relation} of “{words[governor]}”{number}"

    @property
    def verdict(self) -> str:
        if not self.rival:
            return "The rules and the other arcs leave no alternative."
        winner, rival = self.name(0), self.name(self.rival)
        if self._contest is None:
            return f"The model has not learned {self.ranked[self.rival].arc.relation}."
        margin = sum(value for _, value in self._contest.differences)
        by = f"{abs(margin):.1f}" if abs(margin) >= 0.05 else "less than 0.1"
        if margin < 0:
            return f"The weights favour {rival} by {by}, but the rules, spans or other arcs do not."
        return f"Why {winner} beats {rival} by {by}:"

    @functools.cached_property
    def reasons(self) -> Sequence[Reason]:
        return reasons(self._contest) if self._contest else ()

    @property
    def table(self) -> Table:
        rows = (
            [row for row in self._contest.differences if round(row.value, 3)]
            if self._contest
            else []
        )
        return Table("Weights that separate two arcs", _COLUMNS, rows)

    @functools.cached_property
    def _contest(self) -> Contest | None:
        model, parse = self.model, self.parse
        arcs = {place: self.ranked[place].arc for place in (0, self.rival)}
        if not self.rival or any(arc.relation not in model.relations for arc in arcs.values()):
            return None
        winner, rival = (
            Contender(parse, None, model.arc_parts(parse, arc, self.marks), self.name(place))
            for place, arc in arcs.items()
        )
        return Contest(winner, rival, (), model.tagset)
