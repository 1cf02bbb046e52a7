"""The passes that find a tree. Training and parsing both go through them, in this order.

Each pass reads the tree of the one before, which is how a sum of weights for one arc can take its
siblings and its grandparent into account.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.models.linear.softmax import ByAnswer, softmax
from workbench.models.linear.word_table import Questions, WordTable
from workbench.models.pipeline.spans.decisions import best_options
from workbench.models.pipeline.spans.gold import coarse_relation
from workbench.models.pipeline.spans.phrases import describe_trees
from workbench.models.pipeline.spans.table import band
from workbench.models.pipeline.tree.candidates import Candidates, Pairs
from workbench.models.pipeline.tree.constraints import Constraints
from workbench.models.pipeline.tree.root_relations import RootRelations

SHORTLIST, PAIR, CONTEXT, REVIEW = GOVERNOR_PASSES = ("shortlist", "pair", "context", "review")
RELATION, RELATION_REVIEW = RELATION_PASSES = ("relation", "relation_review")

Scorer: TypeAlias = Callable[[str, Questions], Steps[ByAnswer]]
"""Adds the weights of the named pass to the priors of its questions."""

_SHORTLISTED, _REVIEWED = 0.004, 0.01
"""The least probabilities with which an arc is kept. Pruning harder costs no accuracy, but it makes
the arcs that remain overconfident, and `check` then finds fewer errors."""


class Trees(NamedTuple):
    candidates: Candidates
    scores: ByAnswer  # by option and relation
    probabilities: ByAnswer  # the same, among the word's arcs that the rules allow
    chosen: NDArray[np.int64]  # by word: its option
    relations: NDArray[np.intp]  # by word


def find_trees(
    table: WordTable,
    relations: Sequence[str],
    roots: RootRelations,
    score: Scorer,
    constraints: Constraints,
) -> Steps[Trees]:
    """The table's trees. They also take the place of its first attachment."""
    score_rivals = functools.partial(_score_where_unsure, score, constraints.wanted)
    table["attached"][:], table["deprel"][:] = table["parent"], 0
    arcs = Candidates.within_reach(table, constraints.wanted)
    # The quick first scores only prune, so that the next pass is a second opinion.
    unscored = np.zeros((len(arcs.words), 1), np.float32)
    scores = yield from score(SHORTLIST, Questions(np.array(arcs.pairs), arcs.bounds, unscored))
    arcs = arcs.only(_kept(table, arcs, scores, _SHORTLISTED, constraints)[0])

    scores = yield from score_rivals(PAIR, arcs.questions(table, unscored[: len(arcs.words)]))
    shares = softmax(scores, arcs.bounds)[:, 0]
    table["favoured"][table.rows] = arcs.governors[best_options(shares, arcs.bounds)]
    scores = yield from score_rivals(CONTEXT, arcs.questions(table, scores, band(shares)))
    kept, chosen = _kept(table, arcs, scores, _REVIEWED, constraints)
    describe_trees(table.cells, table.firsts, table.ends, arcs.parents(table, chosen))
    arcs, scores, chosen = arcs.only(kept), scores[kept], np.cumsum(kept)[chosen] - 1

    shares, each_arc = softmax(scores, arcs.bounds)[:, 0], np.arange(len(arcs.words) + 1)
    fitting = roots.fitting(relations, arcs.governors == table["stop"][arcs.words])
    asked = arcs.questions(table, np.where(fitting, np.float32(0), np.float32(-np.inf)))
    of_relations = yield from score(RELATION, asked._replace(bounds=each_arc))
    likeliest = (of_relations - constraints.on_relations(arcs)).argmax(axis=1)
    _describe_relations(table, relations, likeliest[chosen])
    asked = arcs.questions(table, scores, band(shares), likeliest + 1)
    scores = yield from score_rivals(REVIEW, asked)
    asked = asked._replace(bounds=each_arc, priors=of_relations)
    of_relations = yield from score(RELATION_REVIEW, asked)

    with np.errstate(divide="ignore"):
        scores = scores + np.log(softmax(of_relations, each_arc))
    chosen, labels = constraints.best_labelled_tree(arcs, scores)
    describe_trees(table.cells, table.firsts, table.ends, arcs.parents(table, chosen))
    _describe_relations(table, relations, labels)
    allowed = scores - constraints.of_rules(arcs)
    return Trees(arcs, scores, softmax(allowed, arcs.bounds), chosen, labels)


def _score_where_unsure(
    score: Scorer, wanted: Pairs, name: str, questions: Questions
) -> Steps[ByAnswer]:
    """A word with one governor left is not asked, unless its arc's score is `wanted`."""
    sizes = np.diff(questions.bounds)
    is_unsure = (sizes > 1) | np.isin(questions.slots[0, questions.bounds[:-1]], wanted.words)
    options, scores = np.flatnonzero(is_unsure.repeat(sizes)), questions.priors.copy()
    if len(options):
        bounds = np.append(0, np.cumsum(sizes[is_unsure]))
        slots = questions.slots.take(options, axis=1)
        scores[options] = yield from score(name, Questions(slots, bounds, scores[options]))
    return scores


def _kept(
    table: WordTable, arcs: Candidates, scores: ByAnswer, least: float, constraints: Constraints
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """The options that stay, and the best tree. That is among them, so they still allow a tree."""
    bound = scores - constraints.on_governors(arcs)[:, None]
    chosen = arcs.best_tree(table, bound[:, 0])
    likely = np.maximum(softmax(scores, arcs.bounds), softmax(bound, arcs.bounds))[:, 0] >= least
    likely[chosen] = True
    return constraints.with_needed(arcs, likely), chosen


def _describe_relations(
    table: WordTable, relations: Sequence[str], numbers: NDArray[np.intp]
) -> None:
    table["deprel"][table.rows] = numbers + 1
    table["relation"][table.rows] = np.array(list(map(coarse_relation, relations)))[numbers] + 1
