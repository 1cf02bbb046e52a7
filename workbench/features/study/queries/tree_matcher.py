"""Finding every assignment of words to a tree pattern's names, by joins of arrays.

The assignments grow by one name at a time, in batches of a bounded size, and an allowance of work
bounds the time. So no pattern exhausts the memory, and a search can always be stopped.
"""

import itertools
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints, Mask, ranges
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study.index import Index
from workbench.features.study.queries import request as r
from workbench.features.study.queries.forest import NOWHERE, Forest, is_relation
from workbench.features.study.queries.matcher import Matches, Room
from workbench.features.study.queries.tree_terms import TreeTerms

ABSENT = -1
"""The position of a name that has no word, as the anchor has none."""
_RUN = 250_000  # positions that are searched at a time
_BATCH = 100_000  # assignments that are made at a time
# Work is counted in the positions of assignments that are made or tested.
_LEAST_ALLOWANCE, _ALLOWANCE_PER_WORD = 300_000_000, 500
_ADVICE = "join its words by arcs, or say more of each"


@dataclass(frozen=True)
class _Rows:
    """Assignments of words to some of the names."""

    origins: Ints  # the row from which each has grown
    sentences: Ints
    words: Mapping[str, Ints]

    def __len__(self) -> int:
        return len(self.origins)

    def __getitem__(self, rows: Ints | Mask | slice) -> "_Rows":
        if isinstance(rows, np.ndarray) and rows.dtype == np.bool_:
            rows = np.flatnonzero(rows)
        words = {name: positions[rows] for name, positions in self.words.items()}
        return _Rows(self.origins[rows], self.sentences[rows], words)


@dataclass(frozen=True)
class _Step:
    """The choice of one more word: any candidate whose key is the one that a row asks for."""

    word: str
    candidates: Ints  # in the order of their keys
    keys: Ints
    wanted: Callable[[_Rows], Ints]
    checks: list[r.Clause]
    rivals: list[str]  # the names whose words it must differ from


def tree_terms(index: Index, request: r.Request) -> Steps[TreeTerms]:
    terms = TreeTerms(index)
    for clause in request.clauses:
        for test in r.tests_of(clause):
            yield Progress("Searching")
            terms.decide(test)
        terms.add(clause)
    return terms


def find_trees(index: Index, request: r.Request, terms: TreeTerms, scope: Mask) -> Steps[Matches]:
    """The hits in the sentences of `scope`, in corpus order. One without words is its sentence."""
    names, allowance = request.pattern.words, _Allowance()
    room = Room(index, _ADVICE)
    found: list[Ints] = [np.zeros((len(names) + 2, 0), np.int64)]
    for forest in _forests(index, terms):
        yield Progress("Searching", forest.shift + 1, len(index.words))
        sentences, run = np.flatnonzero(scope[forest.places]), [found[0]]
        matcher = _Matcher(forest, request, (), allowance)
        for rows in matcher.matches(_Rows(sentences, sentences, {})):
            yield Progress("Searching", forest.shift + 1, len(index.words))
            if rows is not None:
                run.append(_as_hits(index, forest, rows, names))
                room.take(run[-1])
        hits = np.concatenate(run, axis=1)
        found.append(hits[:, np.lexsort(hits[::-1])])
    starts, ends, *words = np.concatenate(found, axis=1)
    return Matches(starts, ends, dict(zip(names, words, strict=True)))


def holding(
    index: Index, request: r.Request, terms: TreeTerms, sentences: Ints, words: Mapping[str, Ints]
) -> Steps[Mask]:
    """For each of `sentences`, whether the request has a match in which `words` are as given.

    A word that is `ABSENT` is the anchor.
    """
    holds, allowance = np.zeros(len(sentences), np.bool_), _Allowance()
    order = np.argsort(sentences, kind="stable")
    ordered = sentences[order]
    for forest in _forests(index, terms):
        low, high = np.searchsorted(ordered, [forest.places.start, forest.places.stop])
        if not len(origins := order[low:high]):
            continue
        own = sentences[origins] - forest.places.start
        bound = {
            name: np.where(at[origins] == ABSENT, forest.anchors[own], at[origins] - forest.shift)
            for name, at in words.items()
        }
        matcher = _Matcher(forest, request, tuple(words), allowance)
        for rows in matcher.matches(_Rows(origins, own, bound)):
            yield Progress("Searching", forest.shift + 1, len(index.words))
            if rows is not None:
                holds[rows.origins] = True
    return holds


def _forests(index: Index, terms: TreeTerms) -> Iterator[Forest]:
    firsts = np.flatnonzero(np.diff(index.starts[:-1] // _RUN, prepend=-1)).tolist()
    for first, end in itertools.pairwise([*firsts, len(index.ids)]):
        yield Forest(index, terms, first, end)


def _as_hits(index: Index, forest: Forest, rows: _Rows, names: list[str]) -> Ints:
    """A column for each row, with its start, its end and its words, as positions in the index."""
    places = rows.sentences + forest.places.start
    first, end = index.starts[places], index.starts[places + 1] - 1
    words = np.array([rows.words[name] for name in names], np.int64).reshape(len(names), len(rows))
    is_word = forest.is_word[words]
    words = np.where(is_word, words + forest.shift, ABSENT)
    has_words = is_word.any(axis=0)
    starts = np.where(is_word, words, end).min(axis=0, initial=len(index.words))
    ends = words.max(axis=0, initial=ABSENT) + 1
    return np.vstack([np.where(has_words, starts, first), np.where(has_words, ends, end), words])


class _Allowance:
    def __init__(self) -> None:
        self.left = _LEAST_ALLOWANCE

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise WorkbenchError(f"the pattern can match in too many ways; {_ADVICE}")


class _Matcher:
    """One request in one forest. Its iterators give `None` where the work may be paused."""

    def __init__(
        self, forest: Forest, request: r.Request, bound: tuple[str, ...], allowance: _Allowance
    ) -> None:
        self._forest, self._request, self._bound = forest, request, bound
        self._allowance, self._plans = allowance, dict[int, _Plan]()
        allowance.left += _ALLOWANCE_PER_WORD * len(forest.is_word)

    def matches(self, rows: _Rows) -> Iterator[_Rows | None]:
        plan = _Plan(self._forest, self._request.pattern, self._bound)
        for found in self._grown(plan.admitted(rows), plan.steps):
            for number in range(len(self._request.filters)):
                if found:
                    found = yield from self._filtered(found, number)
            yield found

    def _filtered(self, rows: _Rows, number: int) -> Generator[None, None, _Rows]:
        block = self._request.filters[number]
        if number not in self._plans:
            self._plans[number] = _Plan(self._forest, block, tuple(rows.words))
        plan, is_found = self._plans[number], np.zeros(len(rows), np.bool_)
        numbered = _Rows(np.arange(len(rows)), rows.sentences, rows.words)
        self._allowance.spend(len(rows) * (len(rows.words) + len(block.clauses)))
        for found in self._grown(plan.admitted(numbered), plan.steps, is_found):
            if found is not None:
                is_found[found.origins] = True
            yield None
        return rows[is_found != block.negated]

    def _grown(
        self, rows: _Rows, steps: list[_Step], settled: Mask | None = None
    ) -> Iterator[_Rows | None]:
        """Every completion of the rows, but for those whose origin is `settled` meanwhile."""
        if not steps or not len(rows):
            yield rows if len(rows) else None
            return
        step, wanted = steps[0], steps[0].wanted(rows)
        firsts = np.searchsorted(step.keys, wanted)
        counts = np.searchsorted(step.keys, wanted, "right") - firsts
        cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH, prepend=-1)).tolist()
        for low, high in itertools.pairwise([*cuts, len(rows)]):
            own = counts[low:high]
            if settled is not None:
                own = own * ~settled[rows.origins[low:high]]
            longer = rows[np.repeat(np.arange(low, high), own)]
            chosen = step.candidates[ranges(firsts[low:high], own)]
            self._allowance.spend(len(chosen) * (len(rows.words) + len(step.checks) + 2))
            longer = _Rows(longer.origins, longer.sentences, {**longer.words, step.word: chosen})
            if step.rivals:
                longer = longer[np.all([longer.words[w] != chosen for w in step.rivals], axis=0)]
            for clause in step.checks:
                longer = longer[self._forest.relates(clause, longer.words)]
            yield from self._grown(longer, steps[1:], settled)


class _Plan:
    """The order in which a block's new names get their words: those with least choice first."""

    def __init__(self, forest: Forest, block: r.Block, bound: tuple[str, ...]) -> None:
        self._forest, self._block, self._known = forest, block, list(bound)
        self._fits = {word: forest.fitting(word, block.clauses) for word in block.words}
        self._waiting = [clause for clause in block.clauses if is_relation(clause)]
        self._first_checks = self._take_checks()
        governors = {clause.governor for clause in block.clauses if isinstance(clause, r.Arc)}
        candidates = {
            word: np.flatnonzero(fits if word in governors else fits & forest.is_word)
            for word, fits in self._fits.items()
            if word not in bound
        }
        self.steps: list[_Step] = []
        while candidates:
            word = min(candidates, key=lambda w: (self._link(w)[0], len(candidates[w])))
            self.steps.append(self._step(word, candidates.pop(word)))

    def admitted(self, rows: _Rows) -> _Rows:
        """The rows that pass what the block says of their sentences and of the words they have."""
        passes = self._forest.allowed(self._block.clauses)[rows.sentences]
        for word in self._fits.keys() & rows.words.keys():
            passes &= self._fits[word][rows.words[word]]
        for clause in self._first_checks:
            passes &= self._forest.relates(clause, rows.words)
        return rows[passes]

    def _link(self, word: str) -> tuple[int, r.Clause | None]:
        """The clause that ties the word most closely to a known one, after a rank for it."""
        links: list[tuple[int, r.Clause | None]] = [(2, None)]
        for clause in self._waiting:
            if set(r.words_of(clause)).difference(self._known) != {word}:
                continue
            if isinstance(clause, r.Arc) and clause.governor != clause.dependant:
                links.append((0 if clause.governor == word else 1, clause))
            elif isinstance(clause, r.Distance) and clause.is_offset:
                links.append((0, clause))
        return min(links, key=lambda link: link[0])

    def _step(self, word: str, candidates: Ints) -> _Step:
        forest, link, keys = self._forest, self._link(word)[1], candidates
        if link is None:
            keys = forest.sentences[candidates]
        else:
            self._waiting.remove(link)
        if isinstance(link, r.Arc) and link.dependant == word:
            order = np.argsort(keys := forest.governors(candidates), kind="stable")
            candidates, keys = candidates[order], keys[order]

        def wanted(rows: _Rows) -> Ints:
            match link:
                case r.Arc(str(governor), str(dependant)):
                    if dependant == word:
                        return rows.words[governor]
                    return forest.governors(rows.words[dependant])
                case r.Distance(first, second, _, delta):
                    at = rows.words[first] + delta if second == word else rows.words[second] - delta
                    is_inside = forest.sentences.take(at, mode="clip") == rows.sentences
                    return np.where(is_inside, at, NOWHERE)
            return rows.sentences

        rivals = [] if word.endswith(r.MAY_COINCIDE) else self._known
        rivals = [name for name in rivals if not name.endswith(r.MAY_COINCIDE)]
        self._known.append(word)
        return _Step(word, candidates, keys, wanted, self._take_checks(), rivals)

    def _take_checks(self) -> list[r.Clause]:
        """The clauses that can be decided now. Dominance is the slowest, so it comes last."""
        ready = [c for c in self._waiting if set(r.words_of(c)).issubset(self._known)]
        self._waiting = [clause for clause in self._waiting if clause not in ready]
        return sorted(ready, key=lambda clause: isinstance(clause, r.Dominance))
