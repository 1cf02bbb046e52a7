"""Finding the hits of a plain or CQL query: the matches that its strategy keeps."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study.index import NO_HEAD, Index, SpanTable
from workbench.features.study.queries import query as q
from workbench.features.study.queries.joins import BLOCK, Joins, keys, span_keys, unpacked
from workbench.features.study.queries.naming import Division
from workbench.features.study.queries.terms import Terms

_LEAST_ROOM, _ROOM_PER_WORD = 300_000_000, 40  # in bytes


class Matches(NamedTuple):
    """The hits of a query of any kind, in corpus order."""

    starts: Ints
    ends: Ints
    words: Mapping[str, Ints]  # the position of each name's word, or -1


class Room:
    """The memory that one search may take, which grows with the corpus."""

    def __init__(self, index: Index, advice: str) -> None:
        self._left, self._advice = max(_LEAST_ROOM, _ROOM_PER_WORD * len(index.words)), advice

    def take(self, array: Ints | Mask) -> None:
        self._left -= array.nbytes
        if self._left < 0:
            raise WorkbenchError(f"the query has too many hits or terms to hold; {self._advice}")


def find(index: Index, query: q.Query, terms: Terms, scope: Mask) -> Steps[Matches]:
    """The hits in the sentences of `scope`."""

    def count(pattern: q.Pattern) -> Steps[int]:
        """In the whole corpus, so that a query means the same in every subcorpus."""
        return len((yield from _hits(index, q.Query(pattern), terms, np.ones_like(scope))).starts)

    for doubt in query.doubts:
        is_absent = not (yield from count(doubt.pattern))
        if is_absent and (doubt.meant is None or (yield from count(doubt.meant))):
            raise doubt.mistake
    if other := query.other_reading:
        by_words = other.pattern if other.joins_words else query.pattern
        by_phrases = query.pattern if other.joins_words else other.pattern
        # Of `he|she said`, these are the hits of “he said”. They show that words were meant.
        telling = yield from count(q.Filter(by_words, by_phrases, within=True, negated=True))
        if other.joins_words:
            is_doubtful = telling > 0
        else:
            more_by_phrases = (yield from count(by_phrases)) > (yield from count(by_words))
            is_doubtful = more_by_phrases and not telling
        if is_doubtful:
            raise other.ambiguity
    return (yield from _hits(index, query, terms, scope))


def _hits(index: Index, query: q.Query, terms: Terms, scope: Mask) -> Steps[Matches]:
    pattern = query.pattern
    words, spans = dict[q.Condition, Mask](), dict[q.Region, Ints]()
    named_spans = dict[q.Region, tuple[Ints, Ints]]()
    room = Room(index, "ask for less, or search a subcorpus")
    for node in q.nodes(pattern):
        yield Progress("Searching")
        if isinstance(node, q.Word) and node.condition not in words:
            words[node.condition] = terms.words(node.condition)
            room.take(words[node.condition])
        elif isinstance(node, q.Region) and node not in spans:
            spans[node] = span_keys(table := terms.spans(node))
            room.take(spans[node])
            if node.names:
                named_spans[node] = _heads_by_extent(table)

    def head_of(region: q.Region, extents: Ints) -> Ints:
        known, heads = named_spans[region]
        return heads[np.searchsorted(known, extents)]

    parts = {name: [np.zeros(0, np.int64)] for name in q.names_in(pattern)}
    in_a_row = pattern.parts if isinstance(pattern, q.Chain) else (pattern,)
    required = [words[part.condition] for part in in_a_row if isinstance(part, q.Word)]
    hits: list[Ints] = [np.zeros(0, np.int64)]
    stretches = np.cumsum((index.lengths + 2) * (index.lengths + 1) // 2)
    cuts = [*np.flatnonzero(np.diff(stretches // BLOCK, prepend=-1)).tolist(), len(stretches)]
    for low, high in itertools.pairwise(cuts):
        first, end = index.starts[[low, high]].tolist()
        if not all(fits[first:end].any() for fits in required):  # A rare word is in few blocks.
            continue
        yield Progress("Searching", first, len(index.words))
        searched = np.repeat(scope[low:high], index.lengths[low:high] + 1)
        joins = Joins(words, spans, first, end, first + np.flatnonzero(searched))
        hits.append(_chosen(joins.matches(pattern), query))
        room.take(hits[-1])
        for name, positions in Division(joins, head_of, pattern, hits[-1]).parts.items():
            parts[name].append(positions)
            room.take(positions)
    named = {name: np.concatenate(positions) for name, positions in parts.items()}
    return Matches(*unpacked(np.concatenate(hits)), named)


def _heads_by_extent(spans: SpanTable) -> tuple[Ints, Ints]:
    """The spans' sorted keys, and their heads. The last word stands for a head that is unknown."""
    order = np.argsort(extents := keys(spans["first"], spans["end"]), kind="stable")
    heads = np.where(spans["head"] == NO_HEAD, spans["end"] - 1, spans["head"])
    return extents[order], heads[order]


def _chosen(matches: Ints, query: q.Query) -> Ints:
    """The matches that are hits. Spans nest, so a hit that takes in spans may lie in another."""
    strategy, takes_spans = query.strategy, bool(q.regions_taken(query))
    if strategy is q.Strategy.ALL or (takes_spans and not q.is_elastic(query.pattern)):
        return matches
    if strategy is q.Strategy.LONGEST:
        matches = matches[np.diff(unpacked(matches)[0], append=-1) != 0]
    else:
        matches = matches[np.diff(unpacked(matches)[0], prepend=-1) != 0]
    ends = unpacked(matches)[1]
    if strategy is q.Strategy.TRADITIONAL:
        return matches
    if strategy is q.Strategy.SHORTEST:
        return matches[
            ends < np.minimum.accumulate(np.append(ends, np.iinfo(np.int64).max)[::-1])[-2::-1]
        ]
    if takes_spans:
        return matches[np.sort(np.unique(ends, return_index=True)[1])]
    return matches[ends > np.maximum.accumulate(np.concatenate([[0], ends]))[:-1]]
