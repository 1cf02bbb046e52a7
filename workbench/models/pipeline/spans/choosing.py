"""From the probabilities of heads and edges to spans that fit together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.pipeline.spans.analysis import Analysis, Candidates, best_options
from workbench.models.pipeline.spans.columns import NOWHERE
from workbench.models.pipeline.spans.decisions import SUBJECT
from workbench.models.pipeline.spans.table import Rows

USUAL_BAR = 0.4
"""The chance that a head usually needs for its span to be marked."""
_WITH_EDGES = 0.625  # the share of that which the whole span needs


class Edges(NamedTuple):
    """One edge's options for every candidate."""

    words: Rows
    bounds: NDArray[np.int64]
    chances: NDArray[np.float32]

    @classmethod
    def of(cls, analysis: Analysis, edge: str) -> "Edges":
        questions, _, chances = analysis.answers[edge]
        return cls(questions.slots[0], questions.bounds, chances.reshape(-1))


class Bans(NamedTuple):
    """The spans that rules forbid, as one flat array of a table [first, end] for each candidate."""

    cells: NDArray[np.bool_]
    origins: NDArray[np.int64]  # by candidate: where row 0 to row 0 would be
    widths: NDArray[np.int64]  # 0 for a candidate that no rule touches


class Chosen(NamedTuple):
    heads: Rows
    labels: Rows
    verbs: Rows
    firsts: Rows
    ends: Rows
    chances: NDArray[np.float32]


class MainClauses(NamedTuple):
    """By sentence."""

    heads: Rows
    verbs: Rows
    chances: NDArray[np.float32]  # of that head, or of there being none
    scores: NDArray[np.float32]  # likewise


def main_clauses(analysis: Analysis) -> MainClauses:
    (slots, bounds, _), scores, chances = analysis.answers["main"]
    chances, alone = chances[:, 0], slots[0] == NOWHERE
    without = np.add.reduceat(chances * alone, bounds[:-1])
    subjects = best_options(chances * ~alone, bounds)
    has_subject = ~alone[subjects] & (chances[subjects] > without)
    best = np.where(has_subject, subjects, best_options(chances * alone, bounds))
    totals = np.where(has_subject, chances[best], without)
    return MainClauses(
        slots[0, best], slots[1, best], totals, scores[best, 0] + np.log(totals / chances[best])
    )


def choose(
    analysis: Analysis, bans: Bans, main: MainClauses | None, bars: Sequence[float]
) -> Chosen:
    """The likeliest spans that fit together, the main subject first.

    Spans of clauses may nest. Without `main` they are of a user's own label, and may not overlap.
    `bars` has the chance that a head needs, for each label from 1.
    """
    table, found = analysis.table, analysis.candidates
    sentences = table.sentences[found.heads]
    ranks, least = found.chances.copy(), np.array(bars)[found.labels - 1]
    if main is not None:
        ranks[(found.labels == SUBJECT) & (found.heads == main.heads[sentences])] = np.inf
    order = np.flatnonzero(ranks >= least)
    order = order[np.lexsort((-ranks[order], sentences[order]))]
    edges = Edges.of(analysis, "first"), Edges.of(analysis, "last")
    spans, chances = _place(found, *edges, bans, order, sentences, main is not None)
    is_main, heads = ranks[order] == np.inf, found.chances[order]
    if main is not None:
        heads = np.where(is_main, main.chances[sentences[order]], heads)
    kept = (spans[:, 1] > 0) & (is_main | (heads * chances >= _WITH_EDGES * least[order]))
    heads, order, (firsts, ends) = (heads * chances)[kept], order[kept], spans[kept].T
    return Chosen(found.heads[order], found.labels[order], found.verbs[order], firsts, ends, heads)


@kernel
def _place(
    found: Candidates,
    firsts: Edges,
    lasts: Edges,
    bans: Bans,
    order: NDArray[np.intp],
    sentences: Rows,
    nested: bool,
) -> tuple[Rows, NDArray[np.float32]]:
    """In this `order`, each candidate's best span that fits the earlier ones, and its chance."""
    spans, chances = np.zeros((len(order), 2), np.int32), np.zeros(len(order), np.float32)
    opening = 0
    for place in range(len(order)):
        candidate = order[place]
        if sentences[candidate] != sentences[order[opening]]:
            opening = place
        if _is_taken(found, candidate, order[opening:place], spans[opening:place]):
            continue
        for first in range(firsts.bounds[candidate], firsts.bounds[candidate + 1]):
            if firsts.chances[first] <= chances[place]:
                continue
            for last in range(lasts.bounds[candidate], lasts.bounds[candidate + 1]):
                chance = firsts.chances[first] * lasts.chances[last]
                low, high, width = (
                    firsts.words[first],
                    lasts.words[last] + 1,
                    bans.widths[candidate],
                )
                if (
                    chance > chances[place]
                    and not (width and bans.cells[bans.origins[candidate] + low * width + high])
                    and _fits(low, high, spans[opening:place], nested)
                ):
                    spans[place, 0], spans[place, 1], chances[place] = low, high, chance
    return spans, chances


@inner
def _is_taken(found: Candidates, candidate: int, earlier: NDArray[np.intp], spans: Rows) -> bool:
    """Whether the head has a span already, or its verb has one of this label."""
    verb, label = found.verbs[candidate], found.labels[candidate]
    for place in range(len(earlier)):
        other = earlier[place]
        same_part = verb != NOWHERE and found.verbs[other] == verb and found.labels[other] == label
        if spans[place, 1] and (same_part or found.heads[other] == found.heads[candidate]):
            return True
    return False


@inner
def _fits(first: int, end: int, spans: Rows, nested: bool) -> bool:
    for place in range(len(spans)):
        low, high = spans[place, 0], spans[place, 1]
        inside, around = low <= first and end <= high, first <= low and high <= end
        if first < high and low < end and not (nested and inside != around):
            return False
    return True
