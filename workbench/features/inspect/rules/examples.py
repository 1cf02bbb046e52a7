"""Strings to show as evidence, each with the tuple in question marked."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.analysis import Analysis, Arc
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import HasSpans, Spans, main_subject
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.tuple_index import Slots
from workbench.grammar.bans import banned_triples
from workbench.grammar.lattice import Lattice
from workbench.grammar.rule import Ban
from workbench.grammar.rules import Rules
from workbench.grammar.strings import Strings, string_of
from workbench.grammar.vocabulary import Slot

EXACT_COUNTS = 10**12
"""A larger number of strings is shown rounded."""

_BONUSES = (4, 12, 10_000)  # for a sought triple, where each wrong triple costs 1
_SAMPLED = 200


@dataclass(frozen=True)
class Example(HasSpans):
    words: Sequence[str]
    tags: Sequence[str | None]
    spans: Spans = ()
    lit: frozenset[int | str] = frozenset()  # words by their place, and hypertags
    cut: int | None = None  # the first word that the string does not reach
    caption: str = ""
    string: tuple[str, ...] = ()  # what a net reads of it
    labels: tuple[str, ...] = ()  # those that are drawn; none is the main subject alone
    arcs: Sequence[Arc] = ()
    arcs_drawn: Collection[int] = ()  # each by its dependant

    @classmethod
    def of(cls, words: Sequence[str], analysis: Analysis, caption: str = "") -> "Example":
        return cls(words, analysis.tags, analysis.spans, caption=caption, arcs=analysis.arcs)

    @classmethod
    def of_string(cls, words: Sequence[str], strings: Strings, place: int) -> "Example":
        tags, (first, end) = strings.tags(place), strings.spans()[place].tolist()
        padded = (*tags, *[None] * (len(words) - len(tags)))
        return cls(words, padded, main_subject((first, end)), cut=len(tags), string=strings[place])

    def highlighting(self, tuples: Iterable[Slots]) -> "Example":
        string = string_of(self.tags, self.subject)
        places = string_of(range(len(self.tags)), self.subject)
        return replace(self, lit=frozenset(places[at] for at in occurrences(string, tuples)))

    def with_violations(self, rules: Rules, tagset: Tagset) -> "Example":
        """With what breaks the rules highlighted, and its labels and arcs drawn."""
        read = slice(self.cut)
        words, tags = self.words[read], self.tags[read]
        broken = rules.violations(tagset, words, tags, self.spans, arcs=self.arcs)
        breaches = rules.arc_breaches(tagset, words, tags, self.arcs)
        drawn = frozenset(arc.word for _, arcs in breaches for arc in arcs)
        lit = frozenset[int | str]().union(*(violation.places for violation in broken))
        labels = {span.label for span in self.spans if rules.binds(span.label)}
        return replace(self, lit=lit, labels=tuple(sorted(labels)), arcs_drawn=drawn)


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows of examples that are worked out only when they come into sight."""

    title: str
    ids: Sequence[int | None]  # each row's sentence
    row: Callable[[int], Sequence[Example]]
    note: str = ""  # what the rows are or, if there are none, what that means

    @classmethod
    def of(
        cls,
        title: str,
        sentences: Sequence[Sentence],
        places: Sequence[int],
        row: Callable[[int], Sequence[Example]],
        note: str = "",
    ) -> "Listing":
        """`row` is given a place in `sentences`."""
        if places:
            row(places[0])  # Any kernel that a row needs is loaded now, off the GUI thread.
        return cls(title, [sentences[p].id for p in places], lambda at: row(places[at]), note)


def occurrences(string: Sequence[str | None], tuples: Iterable[Slots]) -> set[int]:
    """The places in `string` that some tuple covers."""
    return {
        start + offset
        for slots in tuples
        for start in range(len(string) - len(slots) + 1)
        if all(string[at] in slot for at, slot in enumerate(slots, start))
        for offset in range(len(slots))
    }


def strings_near(
    lattice: Lattice, correct: Sequence[str | None], sought: NDArray[np.bool_]
) -> Iterator[tuple[Strings, int]]:
    """Some strings of a one-sentence lattice, each as a place among `Strings`. The first are
    those that hold a `sought` triple and otherwise differ least from the `correct` one."""
    symbols = lattice.grammar.symbols
    numbers = [symbols.index(symbol) for symbol in (*correct[:1], *correct) if symbol]
    costs = np.ones(sought.shape)
    costs[numbers[:-2], numbers[1:-1], numbers[2:]] = 0
    for bonus in _BONUSES:  # A small one first, or the triple would be repeated wherever it can be.
        strings = lattice.best(bonus * sought - costs, 3)
        yield from ((strings, place) for place in range(len(strings)))
    strings = lattice.sample(_SAMPLED)
    yield from ((strings, place) for place in range(len(strings)))


def pruned_examples(
    lattice: Lattice, sentence: Sentence, rules: Rules, tagset: Tagset
) -> Iterator[Example]:
    """Some of the strings in the sentence's own lattice that `rules` forbid, each once."""
    gold, seen = sentence.annotation, set()
    correct = string_of(gold.tags, gold.subject) if gold else ()
    # A local ban's tags, with any words, lead the search to where it may apply.
    bans = [Ban(tuple(Slot(slot.symbols) for slot in ban.slots)) for ban in rules.bans(tagset)]
    for strings, place in strings_near(lattice, correct, banned_triples(bans, tagset.symbols)):
        example = Example.of_string(sentence.words, strings, place).with_violations(rules, tagset)
        beyond_limits = example.subject and any(rules.limits.exceeded(example.subject))
        if example not in seen and (example.lit or beyond_limits):
            seen.add(example)
            yield example


def rebracketed(
    sentence: Sentence, rules: Rules, others: Rules, tagset: Tagset
) -> Iterator[Example]:
    """The sentence's own tags with each subject that `rules` forbid and the `others` allow.

    A search by tags seldom meets the one word that a rule names, in a long sentence.
    """
    if gold := sentence.annotation:
        for span in itertools.combinations(range(len(sentence.words)), 2):
            if not any(others.limits.exceeded(span)):
                example = Example(sentence.words, gold.tags, main_subject(span))
                marked = example.with_violations(rules, tagset)
                if marked.lit and not example.with_violations(others, tagset).lit:
                    yield marked


def count_text(strings: float) -> str:
    return f"{strings:,.0f}" if strings < EXACT_COUNTS else f"{strings:.2e}"
