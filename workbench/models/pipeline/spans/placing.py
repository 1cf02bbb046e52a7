"""The edges of each span, chosen so that no span crosses a likelier one or breaks a rule."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.word_table import NOWHERE, Indices
from workbench.models.pipeline.spans.decisions import CandidateHeads, SpanScores

USUAL_THRESHOLD = 0.4
"""The probability that a head usually needs for its span to be marked."""
_WITH_EDGES = 0.625  # the share of that which the whole span needs


class EdgeOptions(NamedTuple):
    """One edge's options for every candidate."""

    words: Indices
    bounds: NDArray[np.int64]
    probabilities: NDArray[np.float32]

    @classmethod
    def of(cls, decided: SpanScores, edge: str) -> "EdgeOptions":
        questions, _, probabilities = decided.answers[edge]
        return cls(questions.slots[0], questions.bounds, probabilities.reshape(-1))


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
    probabilities: NDArray[np.floating]


def place_spans(
    decided: SpanScores, bans: Bans, thresholds: Sequence[float], fixed: Chosen | None = None
) -> Chosen:
    """The `fixed` spans, and the likeliest others that fit with them and with one another.

    Spans of clauses may nest. Without `fixed` they are of a user's own label, and may not overlap.
    `thresholds` has the probability that a head needs, for each label from 1.
    """
    candidates, given = decided.candidates, len(decided.candidates.heads)
    least, spans = np.array(thresholds)[candidates.labels - 1], np.zeros((given, 2), np.int32)
    ranks, heads_probabilities = (
        candidates.probabilities,
        candidates.probabilities.astype(np.float64),
    )
    if fixed is not None:
        heads, labels, verbs = map(np.append, candidates[:3], fixed[:3])
        candidates = candidates._replace(heads=heads, labels=labels, verbs=verbs)
        spans = np.vstack([spans, np.column_stack([fixed.firsts, fixed.ends])])
        ranks = np.append(ranks, np.full(len(fixed.heads), np.inf))
        least = np.append(least, np.zeros(len(fixed.heads)))
        heads_probabilities = np.append(heads_probabilities, fixed.probabilities)
    sentences, order = decided.table.sentences[candidates.heads], np.flatnonzero(ranks >= least)
    order = order[np.lexsort((-ranks[order], sentences[order]))]
    edges, spans = (EdgeOptions.of(decided, "first"), EdgeOptions.of(decided, "last")), spans[order]
    of_edges = _place(candidates, *edges, bans, order, sentences, spans, fixed is not None)
    probabilities = heads_probabilities[order] * of_edges
    kept = (spans[:, 1] > 0) & (probabilities >= _WITH_EDGES * least[order])
    order, (firsts, ends) = order[kept], spans[kept].T
    columns = candidates.heads[order], candidates.labels[order], candidates.verbs[order]
    return Chosen(*columns, firsts, ends, probabilities[kept])


@kernel
def _place(
    candidates: CandidateHeads,
    firsts: EdgeOptions,
    lasts: EdgeOptions,
    bans: Bans,
    order: NDArray[np.intp],
    sentences: Indices,
    spans: Indices,
    nested: bool,
) -> NDArray[np.float32]:
    """Fill each empty row of `spans`, in this `order`, with the best that fits the earlier ones.

    Returns the probability of each span's edges.
    """
    probabilities = np.zeros(len(order), np.float32)
    opening = 0
    for place in range(len(order)):
        candidate = order[place]
        if sentences[candidate] != sentences[order[opening]]:
            opening = place
        if spans[place, 1]:
            probabilities[place] = 1
            continue
        earlier = order[opening:place]
        if _is_taken(candidates, candidate, earlier, spans[opening:place]):
            continue
        for first in range(firsts.bounds[candidate], firsts.bounds[candidate + 1]):
            if firsts.probabilities[first] <= probabilities[place]:
                continue
            for last in range(lasts.bounds[candidate], lasts.bounds[candidate + 1]):
                probability = firsts.probabilities[first] * lasts.probabilities[last]
                low, high, width = (
                    firsts.words[first],
                    lasts.words[last] + 1,
                    bans.widths[candidate],
                )
                if (
                    probability > probabilities[place]
                    and not (width and bans.cells[bans.origins[candidate] + low * width + high])
                    and _fits(
                        candidates, candidate, low, high, earlier, spans[opening:place], nested
                    )
                ):
                    spans[place, 0], spans[place, 1], probabilities[place] = low, high, probability
    return probabilities


@inner
def _is_taken(
    candidates: CandidateHeads, candidate: int, earlier: NDArray[np.intp], spans: Indices
) -> bool:
    """Whether the head has a span already, or its verb has one of this label or around it."""
    head, verb = candidates.heads[candidate], candidates.verbs[candidate]
    for place in range(len(earlier)):
        other = earlier[place]
        same_verb = verb != NOWHERE and candidates.verbs[other] == verb
        same_label = candidates.labels[other] == candidates.labels[candidate]
        clashes = same_verb and (same_label or spans[place, 0] <= head < spans[place, 1])
        if spans[place, 1] and (clashes or candidates.heads[other] == head):
            return True
    return False


@inner
def _fits(
    candidates: CandidateHeads,
    candidate: int,
    first: int,
    end: int,
    earlier: NDArray[np.intp],
    spans: Indices,
    nested: bool,
) -> bool:
    """Whether one tree could have this span and each of the earlier ones as its phrases."""
    for place in range(len(spans)):
        low, high = spans[place, 0], spans[place, 1]
        inside, around = low <= first and end <= high, first <= low and high <= end
        if first < high and low < end:
            smaller, larger = (candidate, earlier[place]) if inside else (earlier[place], candidate)
            head, verb = candidates.heads[larger], candidates.verbs[smaller]
            holds_outer_head = max(first, low) <= head < min(end, high)
            has_verb_outside = verb != NOWHERE and not min(first, low) <= verb < max(end, high)
            if not nested or inside == around or holds_outer_head or has_verb_outside:
                return False
    return True
