"""The lattice's states, the moves between them, and the weights that each move reads."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner
from workbench.corpus.tagset import Tagset
from workbench.grammar.bans import LocalBans, banned_triples, is_local
from workbench.grammar.rules import Rules
from workbench.models.pipeline.subject import feature_matrix

ROLES = (
    *("pre-subject", "before head", "head", "after head", "before verb", "verb", "after verb"),
    *("no subject", "subject starts", "predicate starts", "no subject starts"),
)
"""The part of the sentence that a word stands in, and then what may happen just before it."""
BEFORE, MODIFIER, HEAD, TAIL, GAP, VERB, REST, NONE, OPENS, CLOSES, LACKS = range(len(ROLES))
PARTS = OPENS
START = PARTS  # the part that stands before the first word

MEMORIES = (
    "no verb yet",
    "open clause",
    "closed clause",
    "free verb",
    "non-finite verb",
    "joined clause",
)
"""What a state records of the clauses in its constituent so far."""
_PLAIN, _OPEN, _CLOSED, _FREE, _NONFINITE, _JOINED = range(len(MEMORIES))

FOLLOWERS = np.array(
    [
        (BEFORE, MODIFIER, HEAD, -1),
        (MODIFIER, HEAD, -1, -1),
        *[(TAIL, GAP, -1, -1)] * 2,
        (GAP, -1, -1, -1),
        *[(REST, -1, -1, -1)] * 2,
        (NONE, -1, -1, -1),
        (BEFORE, MODIFIER, HEAD, NONE),
    ]
)
CONSTITUENTS = ("pre-subject", "subject", "predicate", "no subject")
CONSTITUENT_OF = np.array([0, 1, 1, 1, 2, 2, 2, 3, 0])

_CLASSES = (
    ("nominal", feature_matrix.NOMINAL),
    ("preposition", feature_matrix.PREPOSITION),
    ("coordinator", feature_matrix.COORDINATOR),
    ("clause-opener", feature_matrix.SUBORDINATOR),
    ("relative", feature_matrix.RELATIVE),
    ("verb", feature_matrix.NONFINITE),
    ("finite", feature_matrix.FINITE),
)


wide = cast(Callable[[Any], int], np.int64)
"""Widens a small integer to 64 bits, so that arithmetic on it cannot overflow."""


class RuleArrays(NamedTuple):
    """A tagset and its rules as arrays, by fine tag unless it says otherwise."""

    symbols: NDArray[np.int64]  # the number of its tag; the edge of a sentence has the last
    landmarks: NDArray[np.int64]
    opens: NDArray[np.int64]  # a bit for each semi-local rule
    closes: NDArray[np.int64]
    banned: NDArray[np.bool_]  # by three symbols
    patterns: NDArray[np.bool_]  # of the rules that name words or constituents


def rule_arrays(tagset: Tagset, rules: Rules) -> RuleArrays:
    tags = [tagset.coarse[fine] for fine in tagset.fine_names]
    symbols = np.array([len(tagset.symbols), *map(tagset.symbols.index, tags)], np.int64)
    landmarks, opens, closes = np.zeros((3, len(symbols)), np.int64)
    for name, landmark in _CLASSES:
        landmarks[1:][np.isin(tagset.fine_names, list(tagset.fine_members(name)))] = landmark
    for bit, rule in enumerate(rules.semi_local):
        opens[1:] |= np.isin(tags, tagset.expand(rule.opener)) << bit
        closes[1:] |= np.isin(tags, rule.closers(tagset)) << bit
    banned = np.pad(banned_triples(rules.bans(tagset), tagset.symbols), (0, 1))
    return RuleArrays(symbols, landmarks, opens, closes, banned, local_bans(tagset, rules).patterns)


def local_bans(tagset: Tagset, rules: Rules) -> LocalBans:
    return LocalBans(tagset.symbols, tuple(filter(is_local, rules.bans(tagset))), rules.language)


def tuple_shapes(tagset: Tagset) -> list[tuple[int, ...]]:
    """The blocks of the dense weights, in the order in which `move_links` lays them out."""
    symbols, tags, parts = len(tagset.symbols) + 1, len(tagset.fine_names) + 1, PARTS + 1
    return [
        (symbols, symbols),
        (symbols, symbols, symbols),
        (len(CONSTITUENTS), symbols, symbols, symbols),
        (parts, len(MEMORIES), PARTS, tags),
        (parts, PARTS, tags, tags),
    ]


@inner
def part_for(follower: int, landmark: int) -> int:
    """The part that a word enters: `follower`, or VERB for the first verb after the subject."""
    return (
        VERB
        if follower == GAP and feature_matrix.FINITE <= landmark <= feature_matrix.NONFINITE
        else follower
    )


@inner
def remember(memory: int, landmark: int) -> int:
    if memory == _FREE:  # A subject with a main verb of its own stays suspect.
        return _FREE
    if landmark in (feature_matrix.SUBORDINATOR, feature_matrix.RELATIVE):
        return _OPEN
    if landmark == feature_matrix.COORDINATOR and memory == _CLOSED:
        return _JOINED
    if landmark == feature_matrix.FINITE:
        return _CLOSED if memory in (_OPEN, _JOINED) else _FREE
    if landmark == feature_matrix.NONFINITE and memory == _PLAIN:
        return _NONFINITE
    return memory


@inner
def event_between(part: int, follower: int) -> int:
    """OPENS, CLOSES or LACKS if the move enters another constituent, or else 0."""
    left, entered = CONSTITUENT_OF[np.uint64(part)], CONSTITUENT_OF[np.uint64(follower)]
    return 0 if left == entered else int(OPENS + entered - 1)


@inner
def symbol_links(
    symbols: int, part: int, first: int, second: int, third: int
) -> tuple[np.uint64, ...]:
    """The links of the pair and the triple that `third` ends, and of the triple where it stands."""
    pair = second * symbols + third
    triple = symbols * symbols + first * symbols * symbols + pair
    placed = triple + (CONSTITUENT_OF[np.uint64(part)] + 1) * symbols * symbols * symbols
    return np.uint64(pair), np.uint64(triple), np.uint64(placed)


@inner
def move_links(
    symbols: int, tags: int, part: int, memory: int, last_tag: int, follower: int, tag: int
) -> tuple[np.uint64, ...]:
    """The links that join a move with what its state remembers, and with a pair of fine tags."""
    start = symbols * symbols * (1 + symbols * (1 + len(CONSTITUENTS)))
    remembered = start + ((part * len(MEMORIES) + memory) * PARTS + follower) * tags + tag
    start += (PARTS + 1) * len(MEMORIES) * PARTS * tags
    paired = start + ((part * PARTS + follower) * tags + last_tag) * tags + tag
    return np.uint64(remembered), np.uint64(paired)
