"""Learning the moves of the attachment by whole sequences, with a softmax over the beam.

Weights change where a sentence ends, and where its last right hypothesis falls out of the beam.
The search then goes on from that hypothesis. Arcs that nobody has checked are never wrong.
"""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.core.steps import Progress, Steps
from workbench.models.linear.fitting import FOLDS, CrossFitter, Schedule, fold_numbers
from workbench.models.linear.softmax import AdaGrad, ByAnswer, adagrad_step
from workbench.models.linear.word_table import NOWHERE, Indices, WordTable
from workbench.models.pipeline.spans.attachment import (
    AHEAD,
    END,
    LEFT,
    MOVES,
    SENTENCE,
    MoveLayer,
    MoveWeights,
    Successors,
    advance,
    attach,
    best_successors,
    bounds_of,
    is_finished,
    lost_arcs,
    score_moves,
    start,
)

_COST = 2.0  # added to a hypothesis's score for each lost arc, so that the right one wins clearly
_MARGIN = 7.0  # wider than in parsing, since those costs spread the scores
_NEGLIGIBLE_ERROR = 0.01
_SCHEDULE = Schedule("Learning phrases", epochs=4, rate=0.07, occurrences=3, threshold=0.08)
_HALF_RATE = 1_000  # sentences that fine-tune
_SENTENCES_AN_UPDATE = 8
_BETWEEN_PAUSES = 400  # sentences


def train_moves(
    fitter: CrossFitter, start: MoveLayer, width: int, table: WordTable, parents: Indices
) -> Steps[MoveLayer]:
    """The trained layer. The table gets each sentence's attachment by weights that never saw it."""
    count, folds = fitter.sentences, fold_numbers(fitter.sentences)
    # A wrong sequence changes many weights at once, so a few sentences would unsettle a good layer.
    rate = _SCHEDULE.rate * (count / (count + min(start.sentences, _HALF_RATE)))
    schedule = _SCHEDULE.for_corpus_of(count, start.sentences)._replace(rate=rate)
    known = np.unique(table.sentences[parents != NOWHERE])
    batches = np.array_split(known, len(known) // _BETWEEN_PAUSES + 1)
    greedy = MoveWeights.of(start, 1)
    states = np.concatenate([right_states(greedy, table, some, parents) for some in batches], 1).T
    layer = yield from fitter.grown(start, schedule, states, np.arange(len(states)))
    untrained = MoveWeights.of(layer, width)

    def epoch(optimiser: AdaGrad, fold: int) -> Steps[None]:
        bounds = bounds_of(table, fitter.random.permutation(known[folds[known] != fold]))
        weights = untrained._replace(weights=optimiser.weights)
        for low in range(0, len(bounds), _SENTENCES_AN_UPDATE):
            if not low % _BETWEEN_PAUSES:
                yield Progress(schedule.title, fold, FOLDS)
            some = bounds[low : low + _SENTENCES_AN_UPDATE]
            _learn_moves(optimiser, weights, table.cells, some, parents)

    def attach_unseen(fold: int, learned: MoveLayer) -> None:
        attach(untrained._replace(weights=learned.weights), table, np.flatnonzero(folds == fold))

    inputs = layer.inputs(states)
    return (yield from fitter.mean_of_folds(layer, schedule, inputs, epoch, attach_unseen))


def right_states(
    weights: MoveWeights, table: WordTable, sentences: NDArray[np.intp], parents: Indices
) -> NDArray[np.uint16]:
    """By feature: its value in each state on the way to the sentences' right trees."""
    lanes, states = start(weights, table.cells, bounds_of(table, sentences))
    features = []
    while len(states):
        values, _, scores = score_moves(weights, lanes, states, np.zeros(len(states), np.float32))
        features.append(values)
        # Where attaching loses nothing, it comes before waiting.
        is_right = lost_arcs(lanes, states, scores, parents) == 0
        scores = np.where(is_right, np.arange(len(MOVES), dtype=np.float32), np.float32(-np.inf))
        states = advance(lanes, states, best_successors(states, scores, 1, _MARGIN))
        states = states[~is_finished(states)]
    return np.concatenate(features, axis=1)


@kernel
def _learn_moves(
    optimiser: AdaGrad, weights: MoveWeights, cells: Indices, bounds: Indices, parents: Indices
) -> None:
    """One update from these sentences. `weights` must hold the optimiser's own array."""
    lanes, states = start(weights, cells, bounds)
    # Every hypothesis of every step is a node, which knows the node and the move that led to it.
    room = 2 * (bounds[:, 1] - bounds[:, 0]).sum() * weights.width
    inputs = np.empty((room, len(weights.known_inputs.forms)), np.int32)
    origins, errors = np.full(room, -1), np.zeros((room, len(MOVES)), np.float32)
    totals, is_right, low = np.zeros(len(states), np.float32), np.ones(len(states), np.bool_), 0
    while len(states):
        high = low + len(states)
        _, by_template, scores = score_moves(weights, lanes, states, totals)
        inputs[low:high] = by_template.T
        losses = lost_arcs(lanes, states, scores, parents)
        right = (losses == 0) & is_right.reshape(-1, 1)
        scores += _COST * losses
        best = best_successors(states, scores, weights.width, _MARGIN)
        sources, moves, totals = _judged(states, scores, right, best, errors[low:high])
        states, low = advance(lanes, states, Successors(sources, moves, totals)), high
        is_right = np.empty(len(states), np.bool_)
        for place in range(len(states)):
            is_right[place] = right[sources[place], moves[place]]
            origins[high + place] = (high - len(right) + sources[place]) * len(MOVES) + moves[place]
    for node in range(low - 1, -1, -1):
        for move in range(len(MOVES)):
            if origins[node] >= 0:
                errors.flat[origins[node]] += errors[node, move]
            if abs(errors[node, move]) > _NEGLIGIBLE_ERROR:
                for template in range(inputs.shape[1]):
                    adagrad_step(optimiser, inputs[node, template], move, errors[node, move])


@kernel
def _judged(
    states: Indices, scores: ByAnswer, right: NDArray[np.bool_], best: Successors, errors: ByAnswer
) -> Successors:
    """Note the `errors` of sentences that have ended or gone astray, and return what goes on."""
    sources, moves, totals = best
    count = high = 0
    while high < len(sources):
        low, sentence, has_right = high, states[sources[high], SENTENCE], False
        while high < len(sources) and states[sources[high], SENTENCE] == sentence:
            has_right, high = has_right | right[sources[high], moves[high]], high + 1
        has_ended = moves[low] == LEFT and states[sources[low], AHEAD] == states[sources[low], END]
        if has_right and not has_ended:
            for place in range(low, high):
                sources[count], moves[count] = sources[place], moves[place]
                totals[count], count = totals[place], count + 1
            continue
        source, move = _note_errors(states, sentence, scores, right, errors)
        if not has_ended:
            sources[count], moves[count], totals[count] = source, move, 0
            count += 1
    return Successors(sources[:count], moves[:count], totals[:count])


@inner
def _note_errors(
    states: Indices, sentence: int, scores: ByAnswer, right: NDArray[np.bool_], errors: ByAnswer
) -> tuple[int, int]:
    """Each move's share among the sentence's right moves, less its share among all.

    Returns the best right move, with its hypothesis.
    """
    own = np.flatnonzero(states[:, SENTENCE] == sentence)
    cells = range(own[0] * len(MOVES), (own[-1] + 1) * len(MOVES))
    highest, highest_right, best = -np.inf, -np.inf, 0
    for cell in cells:
        highest = max(highest, float(scores.flat[cell]))
        if right.flat[cell] and scores.flat[cell] > highest_right:
            highest_right, best = float(scores.flat[cell]), cell
    total = of_right = 0.0
    for cell in cells:
        total += np.exp(scores.flat[cell] - highest)
        if right.flat[cell]:
            of_right += np.exp(scores.flat[cell] - highest_right)
    for cell in cells:
        errors.flat[cell] = -np.exp(scores.flat[cell] - highest) / total
        if right.flat[cell]:
            errors.flat[cell] += np.exp(scores.flat[cell] - highest_right) / of_right
    return best // len(MOVES), best % len(MOVES)
