"""Searching, and the hits that a search finds."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from workbench.core.arrays import Ints, Mask, distinct, ranges
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.anchors import joined_runs
from workbench.corpus.checked import MAIN_SUBJECT
from workbench.corpus.spans import Span
from workbench.features.study.coding.state import HitCodes
from workbench.features.study.index import NO_HEAD, Index, Provenance
from workbench.features.study.indexer import Indexer
from workbench.features.study.queries import query as q
from workbench.features.study.queries.cql import parse_query
from workbench.features.study.queries.grew import parse_request
from workbench.features.study.queries.grew_text import is_tree_pattern
from workbench.features.study.queries.joins import keys
from workbench.features.study.queries.limits import sentences_allowed
from workbench.features.study.queries.matcher import find
from workbench.features.study.queries.terms import Terms
from workbench.features.study.queries.tree_matcher import find_trees, tree_terms
from workbench.features.study.variables.definition import Definition
from workbench.services.subcorpora import Subcorpus, find_subcorpus
from workbench.store.project import Project

NO_SPAN = -1
_SORTED_WORDS = 4


class Order(StrEnum):
    CORPUS = "corpus"
    LEFT = "left"
    HIT = "hit"
    RIGHT = "right"


@dataclass(frozen=True)
class LineSettings:
    order: str = Order.CORPUS
    sample: int = 0  # how many lines to list at random; 0 is all. It thins no other result.
    seed: int = 1
    sorted_by: str = ""  # a variable, which goes before `order` in the window
    hidden: tuple[str, ...] = ()  # the variables that have no column in the window

    def __post_init__(self) -> None:
        object.__setattr__(self, "hidden", tuple(self.hidden))  # JSON gives a list.


@dataclass(frozen=True, eq=False)
class Hits:
    index: Index
    query: str
    subcorpus: Subcorpus | None
    asked: Mask  # the sentences of the subcorpus that pass the query's tests of fields
    starts: Ints
    ends: Ints
    reads: frozenset[str] = frozenset()  # the parts of the analysis that the query reads
    labels: tuple[str, ...] = ()  # of the spans that the query takes whole
    hint: str = ""  # names a value that the query asks for and the corpus never has
    parts: Mapping[str, Ints] = field(default_factory=dict)  # each named word's position, or -1
    arcs: Mapping[str, Ints] = field(default_factory=dict)  # each named arc's dependant's
    variables: tuple[Definition, ...] = ()  # the study's, which `find_variable` knows by name
    coding: HitCodes | None = None  # once they have been sifted

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Ints | Mask) -> "Hits":
        parts = {name: positions[rows] for name, positions in self.parts.items()}
        arcs = {name: positions[rows] for name, positions in self.arcs.items()}
        starts, ends, coding = self.starts[rows], self.ends[rows], self.coding and self.coding[rows]
        return replace(self, starts=starts, ends=ends, parts=parts, arcs=arcs, coding=coding)

    @property
    def is_of_parts(self) -> bool:
        """Whether a hit is its named words alone, as a tree pattern's is, or a stretch of words."""
        return bool(self.parts) and is_tree_pattern(self.query)

    @property
    def share_drawn(self) -> float:
        """Below 1 if the hits were thinned. A rate is then of that share of the tokens."""
        return self.coding.attrition.share_drawn if self.coding else 1.0

    def named_words(self) -> Ints:
        """A row for each hit: its parts' distinct positions in order, and -1 in other cells."""
        named = np.sort(np.column_stack(list(self.parts.values())), axis=1)
        return np.where(np.diff(named, axis=1, prepend=-1) == 0, -1, named)

    def word_runs(self) -> list[tuple[Span, ...]]:
        """Each hit's words, as runs of their numbers in the sentence."""
        firsts = self.index.starts[self.sentences]
        if not self.is_of_parts:
            extents = (self.starts - firsts).tolist(), (self.ends - firsts).tolist()
            return [(extent,) for extent in zip(*extents, strict=True)]
        named = (np.array(list(self.parts.values())) - firsts).T.tolist()
        return [joined_runs((word, word + 1) for word in words if word >= 0) for words in named]

    def reading(self, parts: Collection[str]) -> "Hits":
        """The hits that remain when the search also needs these parts of the analysis."""
        wider = replace(self, reads=self.reads | self.index.needed(parts))
        return wider[wider.scope[self.sentences]]

    @functools.cached_property
    def scope(self) -> Mask:
        """The sentences that were searched: those asked for that have all that the query reads."""
        return self.asked & ~self.index.lacking(self.reads)

    @functools.cached_property
    def sentences(self) -> Ints:
        return self.index.sentences_at(self.starts)

    @functools.cached_property
    def tokens_searched(self) -> Ints:
        """The tokens searched in each sentence, punctuation included."""
        return self.index.lengths * self.scope

    @functools.cached_property
    def sources(self) -> Ints:
        """Each hit's `Provenance`. A query of words alone goes by the sentence's main subject."""
        return self.index.sources(self.reads or {MAIN_SUBJECT})[self.sentences]

    @functools.cached_property
    def spans(self) -> Ints:
        """For each hit, the row in the analysis of the span that it is, or `NO_SPAN`."""
        firsts, own = self.index.first_spans, distinct(self.sentences)
        near = ranges(firsts[own], firsts[own + 1] - firsts[own])
        spans, rows = self.index.analysis.spans[near], np.full(len(self), NO_SPAN)
        named = np.isin(spans["label"], [self.index.labels.index(name) for name in self.labels])
        wanted = keys(self.starts, self.ends)
        for candidates in map(np.flatnonzero, (~named, named)):  # A named label is preferred.
            if len(candidates):
                extents = keys(spans["first"][candidates], spans["end"][candidates])
                order = np.argsort(extents, kind="stable")
                nearest = order[np.searchsorted(extents[order], wanted) % len(order)]
                rows = np.where(extents[nearest] == wanted, near[candidates[nearest]], rows)
        return rows

    @functools.cached_property
    def heads(self) -> Ints:
        """The position of each hit's head: its span's, or its only word, or `NO_HEAD`.

        A tree pattern's head is the one named word that depends on none of the others.
        """
        if self.is_of_parts:
            named = self.named_words()
            governors = self.index.governors(named)[:, :, None]
            is_governed = ((governors == named[:, None, :]) & (governors >= 0)).any(axis=2)
            tops = np.where(is_governed, NO_HEAD, named)
            return np.where((tops >= 0).sum(axis=1) == 1, tops.max(axis=1), NO_HEAD)
        heads = np.append(self.index.analysis.spans["head"], NO_HEAD)[self.spans]
        return np.where(self.ends - self.starts == 1, self.starts, heads)

    def words_covered(self) -> Mask:
        """The positions that lie in a hit."""
        size = len(self.index.words)
        depth = np.bincount(self.starts, None, size) - np.bincount(self.ends, None, size)
        return np.cumsum(depth) > 0

    def sampled(self, size: int, seed: int) -> "Hits":
        """At most `size` hits, drawn at random and left in their order."""
        return self[np.sort(np.argsort(lots(len(self), seed))[:size])]

    def arranged(self, settings: LineSettings) -> "Hits":
        drawn = self.sampled(settings.sample, settings.seed) if settings.sample else self
        return drawn.ordered(Order(settings.order))

    def where(self, name: str, values: Sequence[str]) -> "Hits":
        """The hits in sentences whose field has one of these values."""
        return self[self.index.fields.column(name).having(*values)[self.sentences]]

    def ordered(self, order: Order) -> "Hits":
        """The hits sorted alphabetically by their own words, or by a context read outwards."""
        if order is Order.CORPUS:
            return self
        words, ranks = self.index.folded_forms, self.index.vocabulary.ranks
        origins = {Order.LEFT: self.starts - 1, Order.HIT: self.starts, Order.RIGHT: self.ends}
        columns, inside = [], np.ones(len(self), np.bool_)
        for distance in range(_SORTED_WORDS):
            positions = origins[order] + (-distance if order is Order.LEFT else distance)
            codes = words.codes.take(positions, mode="wrap")
            inside &= positions < self.ends if order is Order.HIT else codes > 0
            columns.append(ranks[codes] * inside)
        return self[np.lexsort(columns[::-1])]

    def source_counts(self) -> dict[Provenance, int]:
        counts = np.bincount(self.sources, minlength=len(Provenance)).tolist()
        order = (Provenance.CHECKED, Provenance.PARTLY_CHECKED, Provenance.PARSED, Provenance.NONE)
        return {source: counts[source] for source in order if counts[source]}


@dataclass(frozen=True)
class HitSelection:
    """The lines behind a number. They can be picked again from the hits of a later search."""

    title: str
    pick: Callable[[Hits], Hits] = field(compare=False)


def search(index: Index, query: str, subcorpus: Subcorpus | None = None) -> Steps[Hits]:
    scope = subcorpus.mask(index.fields) if subcorpus else np.ones(len(index.ids), np.bool_)
    if is_tree_pattern(query):
        return (yield from _search_trees(index, query, subcorpus, scope))
    with q.pointing_into(query):
        pattern, terms = parse_query(query, index.splittings), Terms(index)
        starts, ends, parts = yield from find(index, pattern, terms, scope)
    scope &= sentences_allowed(index, pattern.pattern, terms)
    labels = tuple(filter(None, map(terms.label, q.regions_taken(pattern))))
    hits = Hits(index, query.strip(), subcorpus, scope, starts, ends, labels=labels, parts=parts)
    return hits.reading(terms.parts)


def _search_trees(
    index: Index, query: str, subcorpus: Subcorpus | None, scope: Mask
) -> Steps[Hits]:
    with q.pointing_into(query):
        request = parse_request(query)
        terms = yield from tree_terms(index, request)
    scope &= terms.sentences_allowed(request)
    reads = index.needed(terms.parts)
    starts, ends, parts = yield from find_trees(
        index, request, terms, scope & ~index.lacking(reads)
    )
    arcs = {name: parts[dependant] for name, (_, dependant) in request.arcs.items()}
    hits = Hits(index, query.strip(), subcorpus, scope, starts, ends, reads, parts=parts, arcs=arcs)
    return hits if len(hits) else replace(hits, hint=terms.unknown_value())


def search_project(
    project: Project,
    query: str,
    subcorpus: str | None = None,
    early: Callable[[Hits], object] | None = None,
) -> Steps[Hits]:
    """One search, with any stored index. `subcorpus` is as `find_subcorpus` takes it.

    `early` is given the first hits of a large corpus, before the rest of it is read.
    """
    with q.pointing_into(query):  # A mistake is reported before the long read.
        (parse_request if is_tree_pattern(query) else parse_query)(query)
    chosen = None if subcorpus is None else find_subcorpus(project, subcorpus)
    indexer = Indexer(project)
    if early and indexer.is_large:
        index = yield from indexer.first_look()
        if hits := (yield from first_hits(index, query, chosen)):
            early(hits)
    return (yield from search((yield from indexer.index()), query, chosen))


def first_hits(index: Index, query: str, subcorpus: Subcorpus | None) -> Steps[Hits | None]:
    """Search the start of a corpus. `None` if that lacks a field or label of the query."""
    try:
        return (yield from search(index, query, subcorpus))
    except WorkbenchError:
        return None


def lots(count: int, seed: int) -> Ints:
    """Random numbers that are the same in every release of numpy, however many are drawn."""
    return np.random.PCG64(seed).random_raw(count)
