"""An arc as a row of a list of alternatives."""

import math
from collections.abc import Sequence

from workbench.corpus.analysis import ROOT, Arc
from workbench.services.shown import percent
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row


def arc_row(words: Sequence[str], arc: Arc, place: int, probability: float, unranked: str) -> Row:
    """The relation and the governor. One that is spelled like another word has its neighbours too.

    `unranked` stands in place of a probability of NaN.
    """
    governor = MarkedSentence(())
    if arc.governor != ROOT:
        reach = int(words.count(words[arc.governor]) > 1)
        first = max(arc.governor - reach, 0)
        lit = frozenset({arc.governor - first})
        governor = MarkedSentence(words[first : arc.governor + reach + 1], lit=lit)
    relation = MarkedSentence((arc.relation,) if arc.governor == ROOT else (arc.relation, "of"))
    trail = unranked if math.isnan(probability) else percent(probability)
    return Row((relation, governor), (), str(place + 1), trail, shares=(6, 5))
