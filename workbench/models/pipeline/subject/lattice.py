"""The best path for each of the best placements of subject and head, by dynamic programming.

A path has a node for the start, one for each word, and one for the sentence's end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel, thin_kernel
from workbench.grammar.bans import is_banned_at
from workbench.grammar.kinds.semi_local import MAX_SEMI_LOCAL_RULES
from workbench.models.pipeline.subject.feature_matrix import GUESS, OPTIONS, TAGS
from workbench.models.pipeline.subject.states import (
    CLOSES,
    CONSTITUENT_OF,
    CONSTITUENTS,
    FOLLOWERS,
    GAP,
    HEAD,
    LACKS,
    MEMORIES,
    OPENS,
    PARTS,
    START,
    VERB,
    RuleArrays,
    event_between,
    move_links,
    part_for,
    remember,
    symbol_links,
    wide,
)

PART, MEMORY, PENDING, OPTION, TAG, PRIOR, _SLOT, _FIELDS = range(8)
"""A node's fields. The prior is the symbol before its tag."""

_STATES = 2**MAX_SEMI_LOCAL_RULES * PARTS * len(MEMORIES) * OPTIONS
_NODES_A_WORD = 48  # to begin with
_EDGES_A_NODE = 3
_MOVES = OPTIONS * FOLLOWERS.shape[1]
_LATER_MOVES = np.array(
    [(part, follower) for part in range(PARTS) for follower in FOLLOWERS[part] if follower >= 0]
)
"""Each part with each that may follow it, once the first word is past."""
_BITS = 12  # of each word number in a packed placement
_at = np.uint64  # An unsigned index spares the test for counting from the end.


class Scores(NamedTuple):
    """What each word adds to a path. Minus infinity forbids."""

    tags: NDArray[np.float32]  # by word and option
    roles: NDArray[np.float32]  # by word and role
    bans: NDArray[np.int32]  # by word: the local bans that end on it; no column if there is none


class SearchLimits(NamedTuple):
    """How hard to search. With an infinite margin and beam, the search is exact."""

    paths: int
    margin: float  # how far a path may end behind the best
    beam: float  # how far its estimates may fall behind the best at any word


class Paths(NamedTuple):
    scores: NDArray[np.float64]
    placements: NDArray[np.int64]  # first, end and head; all -1 for no subject
    nodes: NDArray[np.int32]  # by path, step and field


class _Lattice(NamedTuple):
    nodes: NDArray[np.int32]
    best: NDArray[np.float64]  # of the paths that reach each node
    edges: NDArray[np.int32]  # source, target and word
    gains: NDArray[np.float32]
    last: int  # the first of the nodes that end a path


@thin_kernel
def best_paths(
    grammar: RuleArrays,
    tuples: NDArray[np.float32],
    rows: NDArray[np.uint16],
    scores: Scores,
    limits: SearchLimits,
) -> Paths:
    """The best paths of one sentence, in order. `rows` ends with a blank one."""
    room, beam = _NODES_A_WORD * len(rows) + _MOVES, limits.beam
    estimates = _future_estimates(grammar, tuples, rows, scores)
    while True:
        lattice = _forward(grammar, tuples, rows, scores, estimates, room, beam)
        if lattice.last < 0:
            room *= 4
        elif lattice.last == len(lattice.nodes) and beam < np.inf:  # The beam met a dead end.
            beam = np.inf
        else:
            return _backward(lattice, len(rows), limits.paths, limits.margin)


@kernel
def _future_estimates(
    grammar: RuleArrays, tuples: NDArray[np.float32], rows: NDArray[np.uint16], scores: Scores
) -> NDArray[np.float32]:
    """By step and part: roughly what a path can still gain. Minus infinity if it cannot end.

    Without it, a path that has yet to meet its subject would seem far behind one that has.
    """
    symbol_of, landmarks, _, _, banned, patterns = grammar
    tag_scores, role_scores, bans = scores
    symbols, tags = len(banned), len(symbol_of)
    ahead = np.full((len(rows) + 1, PARTS), -np.inf, np.float32)
    ahead[-1] = 0
    allowed = np.ones(len(CONSTITUENTS), np.bool_)
    for word in range(len(rows) - 1, -1, -1):
        here, last_tag = _at(word), wide(rows[word - 1, GUESS])
        for option in range(OPTIONS):
            tag_score = tag_scores[here, option]
            if tag_score == -np.inf:
                continue
            tag = wide(rows[here, TAGS + option])
            landmark = landmarks[_at(tag)]
            if bans.shape[1]:
                triple = symbols - 1, symbols - 1, symbol_of[_at(tag)]  # after any symbols
                for constituent in range(len(CONSTITUENTS)):
                    allowed[constituent] = not is_banned_at(
                        patterns, bans, word, triple, constituent
                    )
            for move in range(len(_LATER_MOVES)):
                part, follower = _LATER_MOVES[move, 0], _LATER_MOVES[move, 1]
                if allowed[_at(CONSTITUENT_OF[_at(follower)])]:
                    event = event_between(part, follower)
                    follower = part_for(follower, landmark)
                    a, b = move_links(symbols, tags, part, 0, last_tag, follower, tag)
                    gain = tag_score + role_scores[here, _at(follower)] + tuples[a] + tuples[b]
                    onward = ahead[_at(word + 1), _at(follower)]
                    gain += onward + (role_scores[here, _at(event)] if event else 0)
                    ahead[here, _at(part)] = max(ahead[here, _at(part)], gain)
    return ahead


@inner
def _is_named(bans: NDArray[np.int32], word: int) -> bool:
    """Whether any local ban ends on the word."""
    return bans.shape[1] > 0 and word >= 0 and bool(bans[word, 0] >= 0)


@inner
def hypertag_of(event: int, symbols: int) -> int:
    """The symbol that an event writes, or -1. Symbols end with `<`, `[`, `]` and the edge."""
    return symbols - 3 if event == OPENS else symbols - 2 if event == CLOSES else -1


@kernel
def _forward(
    grammar: RuleArrays,
    tuples: NDArray[np.float32],
    rows: NDArray[np.uint16],
    scores: Scores,
    estimates: NDArray[np.float32],
    room: int,
    beam: float,
) -> _Lattice:
    """The lattice of every node that the beam reaches. This hot loop is not split, for speed."""
    symbol_of, landmarks, opens, closes, banned, patterns = grammar
    tag_scores, role_scores, bans = scores
    symbols, tags = len(banned), len(symbol_of)
    nodes, best = np.empty((room, _FIELDS), np.int32), np.empty(room)
    edges = np.empty((_EDGES_A_NODE * room, 3), np.int32)
    gains = np.empty(len(edges), np.float32)
    # Never cleared: an entry counts only if its node points back to it.
    node_in = np.empty(_STATES * symbols, np.int32)
    for field in range(_FIELDS):
        nodes[0, field] = 0
    nodes[0, PART], nodes[0, PRIOR], best[0] = START, symbols - 4, 0.0
    first, made, joined, leader, top, live = 0, 1, 0, 0, 0.0, np.empty(OPTIONS, np.int64)
    for word in range(len(rows)):
        end, floor, ahead = made, top - beam, estimates[word]
        options, top, starter = 0, -np.inf, leader
        is_named = _is_named(bans, word) or _is_named(bans, word - 1)
        for option in range(OPTIONS):
            live[options] = option
            options += tag_scores[word, option] > -np.inf
        # The leader goes first, since it raises the bar for the others soonest.
        for turn in range(first, end):
            node = _at(starter if turn == first else first if turn == starter else turn)
            if word and best[node] + ahead[_at(nodes[node, PART])] < floor:
                continue
            if made + _MOVES > room or joined + _MOVES > len(edges):
                return _Lattice(nodes, best, edges, gains, -1)
            part, last_tag = wide(nodes[node, PART]), wide(nodes[node, TAG])
            prior, before = wide(nodes[node, PRIOR]), wide(nodes[node, MEMORY])
            last = symbol_of[_at(last_tag)] if word else prior
            so_far, pending = best[node], wide(nodes[node, PENDING])
            for choice in range(FOLLOWERS.shape[1]):
                next_part = FOLLOWERS[_at(part), choice]
                if next_part < 0:
                    break
                one, two, memory, event_gain = prior, last, before, np.float32(0)
                event = event_between(part, next_part)
                if event:
                    event_gain, memory = role_scores[word, _at(event)], 0
                    if event != LACKS:
                        hypertag = hypertag_of(event, symbols)
                        if pending or banned[_at(one), _at(two), _at(hypertag)]:
                            continue
                        triple = one, two, hypertag
                        if is_named and is_banned_at(patterns, bans, word - 1, triple, 0):
                            continue
                        a, b, c = symbol_links(symbols, part, one, two, hypertag)
                        event_gain += tuples[a] + tuples[b] + tuples[c]
                        one, two = two, hypertag
                for number in range(options):
                    option = live[number]
                    tag = wide(rows[word, _at(TAGS + option)])
                    symbol, landmark = symbol_of[_at(tag)], landmarks[_at(tag)]
                    follower = part_for(next_part, landmark)
                    gain = (
                        event_gain
                        + tag_scores[word, _at(option)]
                        + role_scores[word, _at(follower)]
                    )
                    a, b = move_links(symbols, tags, part, before, last_tag, follower, tag)
                    gain += tuples[a] + tuples[b]
                    a, b, c = symbol_links(symbols, follower, one, two, symbol)
                    gain += tuples[a] + tuples[b] + tuples[c]
                    total = so_far + gain
                    estimated = total + estimates[word + 1, _at(follower)]
                    if estimated <= top - beam or banned[_at(one), _at(two), _at(symbol)]:
                        continue
                    triple, constituent = (one, two, symbol), CONSTITUENT_OF[_at(follower)]
                    if is_named and is_banned_at(patterns, bans, word, triple, constituent):
                        continue
                    waits = pending & ~closes[_at(tag)] | opens[_at(tag)] if follower < GAP else 0
                    recalls = 0 if follower == VERB else remember(memory, landmark)
                    state = (waits * PARTS + follower) * len(MEMORIES) + recalls
                    slot = (state * OPTIONS + option) * symbols + two
                    target = wide(node_in[_at(slot)])
                    if not (end <= target < made and nodes[_at(target), _SLOT] == slot):
                        target, new, made = made, _at(made), made + 1
                        node_in[_at(slot)], best[new], nodes[new, _SLOT] = target, total, slot
                        nodes[new, PART], nodes[new, MEMORY] = follower, recalls
                        nodes[new, PENDING], nodes[new, OPTION] = waits, option
                        nodes[new, TAG], nodes[new, PRIOR] = tag, two
                    edge, joined = _at(joined), joined + 1
                    edges[edge, 0], edges[edge, 1], edges[edge, 2] = node, target, word
                    gains[edge], leader = gain, target if estimated > top else leader
                    top = max(top, estimated)
                    best[_at(target)] = max(best[_at(target)], total)
        first = end
    return _Lattice(nodes[:made], best[:made], edges[:joined], gains, first)


@kernel
def _backward(lattice: _Lattice, steps: int, count: int, margin: float) -> Paths:
    """The `count` best paths that differ in placement, from each node's best few endings."""
    nodes, best, edges, gains, last = lattice
    kept = np.zeros(len(nodes), np.int64)
    totals = np.empty(len(nodes) * count)
    placed, onward = np.empty(len(totals), np.int64), np.empty(len(totals), np.int64)
    floor = -np.inf
    for node in range(last, len(nodes)):
        kept[node], totals[node * count], placed[node * count] = 1, 0.0, 0
        floor = max(floor, best[node] - margin - 1e-6)
    for step in range(len(edges)):
        edge = _at(len(edges) - 1 - step)
        source, target, word = _at(edges[edge, 0]), _at(edges[edge, 1]), wide(edges[edge, 2])
        if not kept[target]:  # Most nodes lead to no good ending.
            continue
        event = event_between(wide(nodes[source, PART]), wide(nodes[target, PART]))
        marks = (event == OPENS) | (event == CLOSES) << _BITS
        marks |= (nodes[target, PART] == HEAD) << 2 * _BITS
        for ending in range(wide(target) * count, wide(target) * count + kept[target]):
            total = totals[_at(ending)] + gains[edge]
            if best[source] + total < floor:
                break
            placement = placed[ending] | marks * (word + 1)
            # Take the place of the same placement, or a free one, or that of the worst.
            top = place = wide(source) * count
            while place < top + kept[source] and placed[place] != placement:
                place += 1
            if place == top + kept[source] and kept[source] < count:
                kept[source] += 1
            else:
                place = min(place, top + count - 1)
                if total <= totals[place]:
                    continue
            while place > top and totals[place - 1] < total:
                totals[place], placed[place] = totals[place - 1], placed[place - 1]
                onward[place] = onward[place - 1]
                place -= 1
            totals[place], placed[place], onward[place] = total, placement, ending
    placements = np.empty((kept[0], 3), np.int64)
    paths = np.empty((kept[0], steps + 1, _FIELDS), np.int32)
    for path in range(kept[0]):
        for mark in range(3):
            placements[path, mark] = (placed[path] >> mark * _BITS & 2**_BITS - 1) - 1
        ending = path
        for step in range(steps + 1):
            for field in range(_FIELDS):
                paths[path, step, field] = nodes[ending // count, field]
            ending = onward[ending]
    return Paths(totals[: kept[0]], placements, paths)


@kernel
def tuple_links(grammar: RuleArrays, path: NDArray[np.int32]) -> NDArray[np.int64]:
    """The indices of the dense weights that a path reads, as often as it reads them."""
    symbols, tags = len(grammar.banned), len(grammar.symbols)
    found, count = np.empty(5 * len(path) + 6, np.int64), 0
    one = two = symbols - 4
    for step in range(1, len(path)):
        part, memory = wide(path[step - 1, PART]), wide(path[step - 1, MEMORY])
        follower, tag = wide(path[step, PART]), wide(path[step, TAG])
        last_tag = wide(path[step - 1, TAG])
        for link in move_links(symbols, tags, part, memory, last_tag, follower, tag):
            found[count], count = link, count + 1
        hypertag = hypertag_of(event_between(part, follower), symbols)
        for where, symbol in ((part, hypertag), (follower, grammar.symbols[tag])):
            if symbol >= 0:
                for link in symbol_links(symbols, where, one, two, symbol):
                    found[count], count = link, count + 1
                one, two = two, symbol
    return found[:count]
