"""The edges of each span, chosen so that no span crosses a likelier one or breaks a rule."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.word_table import NOWHERE, Indices
from workbench.models.pipeline.spans.decisions import Candidates, SpanScores

USUAL_THRESHOLD = 0.4
"""The chance that a head usually needs for its span to be marked."""
_WITH_EDGES = 0.625  # the share of that which the whole span needs


class Edges(NamedTuple):
    """One edge's options for every candidate."""

    words: Indices
    bounds: NDArray[np.int64]
    chances: NDArray[np.float32]

    @classmethod
    def of(cls, analysis: SpanScores, edge: str) -> "Edges":
        questions, _, chances = analysis.answers[edge]
        return cls(questions.slots[0], questions.bounds, chances.reshape(-1))


class Bans(NamedTuple):
    """The spans that rules forbid, as one flat array of a table [first, end] for each candidate."""

    cells: NDArray[np.bool_]
    origins: NDArray[np.int64]  # by candidate: where row 0 to row 0 would be
    widths: NDArray[np.int64]  # 0 for a candidate that no rule touches


class Chosen(NamedTuple):
    heads: Indices
    labels: Indices
    verbs: Indices
    firsts: Indices
    ends: Indices
    chances: NDArray[np.floating]


def place_spans(
    analysis: SpanScores, bans: Bans, thresholds: Sequence[float], fixed: Chosen | None = None
) -> Chosen:
    """The `fixed` spans, and the likeliest others that fit with them and with one another.

    Spans of clauses may nest. Without `fixed` they are of a user's own label, and may not overlap.
    `thresholds` has the probability that a head needs, for each label from 1.
    """
    found, given = analysis.candidates, len(analysis.candidates.heads)
    least, spans = np.array(thresholds)[found.labels - 1], np.zeros((given, 2), np.int32)
    ranks, heads_chances = found.chances, found.chances.astype(np.float64)
    if fixed is not None:
        heads, labels, verbs = map(np.append, found[:3], fixed[:3])
        found = found._replace(heads=heads, labels=labels, verbs=verbs)
        spans = np.vstack([spans, np.column_stack([fixed.firsts, fixed.ends])])
        ranks = np.append(ranks, np.full(len(fixed.heads), np.inf))
        least = np.append(least, np.zeros(len(fixed.heads)))
        heads_chances = np.append(heads_chances, fixed.chances)
    sentences, order = analysis.table.sentences[found.heads], np.flatnonzero(ranks >= least)
    order = order[np.lexsort((-ranks[order], sentences[order]))]
    edges, spans = (Edges.of(analysis, "first"), Edges.of(analysis, "last")), spans[order]
    of_edges = _place(found, *edges, bans, order, sentences, spans, fixed is not None)
    chances = heads_chances[order] * of_edges
    kept = (spans[:, 1] > 0) & (chances >= _WITH_EDGES * least[order])
    order, (firsts, ends) = order[kept], spans[kept].T
    columns = found.heads[order], found.labels[order], found.verbs[order]
    return Chosen(*columns, firsts, ends, chances[kept])


@kernel
def _place(
    found: Candidates,
    firsts: Edges,
    lasts: Edges,
    bans: Bans,
    order: NDArray[np.intp],
    sentences: Indices,
    spans: Indices,
    nested: bool,
) -> NDArray[np.float32]:
    """Fill each empty row of `spans`, in this `order`, with the best that fits the earlier ones.

    Returns the probability of each span's edges.
    """
    chances = np.zeros(len(order), np.float32)
    opening = 0
    for place in range(len(order)):
        candidate = order[place]
        if sentences[candidate] != sentences[order[opening]]:
            opening = place
        if spans[place, 1]:
            chances[place] = 1
            continue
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
    return chances


@inner
def _is_taken(found: Candidates, candidate: int, earlier: NDArray[np.intp], spans: Indices) -> bool:
    """Whether the head has a span already, or its verb has one of this label."""
    verb, label = found.verbs[candidate], found.labels[candidate]
    for place in range(len(earlier)):
        other = earlier[place]
        same_part = verb != NOWHERE and found.verbs[other] == verb and found.labels[other] == label
        if spans[place, 1] and (same_part or found.heads[other] == found.heads[candidate]):
            return True
    return False


@inner
def _fits(first: int, end: int, spans: Indices, nested: bool) -> bool:
    for place in range(len(spans)):
        low, high = spans[place, 0], spans[place, 1]
        inside, around = low <= first and end <= high, first <= low and high <= end
        if first < high and low < end and not (nested and inside != around):
            return False
    return True
