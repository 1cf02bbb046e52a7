"""The wrong strings that candidate prohibitions are chosen to forbid, and examples from them."""

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.examples import occurrences
from workbench.features.inspect.rules.tuple_index import Indexes, Slots, TupleIndex
from workbench.grammar.lattice import Lattice
from workbench.grammar.strings import Strings, string_of
from workbench.models.model import Model
from workbench.models.paper.selector import PLACEMENTS
from workbench.models.paper.training import pruning_rules
from workbench.models.paper.tuples import TupleSpace

_SHARE_OF_RIVALS = 0.75
_EVEN_STRINGS, _LEAST_EVEN = 10_000, 5  # in all, and from each sentence
_CONTEXT = 1  # words shown on each side of an example
_LONGEST_EXAMPLE = 8  # symbols


class WrongStrings:
    """Each has a weight, and the weights sum to 1.

    Most of it goes to the net's rivals: the best string of each misplaced subject, the more the
    nearer it comes to winning. The rest is spread over an even sample of all strings, which stands
    for the mistakes that these sentences happen not to tempt it into.
    """

    def __init__(self, hodyne: Model, corpus: CorpusStrings) -> None:
        # Accepted candidates are left out, or each new Hodyne would recommend as many again.
        self._corpus, lattice = corpus, corpus.lattice(pruning_rules(hodyne.rules))
        rivals, nearness = _rivals(hodyne, corpus, lattice)
        even = lattice.sample(max(_EVEN_STRINGS // max(len(lattice), 1), _LEAST_EVEN))
        evenly = 1 / np.bincount(even.sentences)[even.sentences]
        self._strings = Strings.joined([rivals, even])
        self._index = TupleIndex(self._strings)
        parts = (nearness, _SHARE_OF_RIVALS), (evenly, 1 - _SHARE_OF_RIVALS)
        self.weights = np.concatenate([share * part / (part.sum() or 1) for part, share in parts])

    def holding(self, slots: Slots) -> Indexes:
        return self._index.holding(slots)

    def example(self, slots: Slots, tried: int) -> str:
        """A few words of a weighty string that holds the tuple, or "" if none does.

        Of the `tried` weightiest, one whose words have their right tags is the easiest to read.
        """
        holders = self.holding(slots)
        heaviest = holders[np.argsort(-self.weights[holders], kind="stable")[:tried]]
        excerpts = (self._excerpt(place, slots) for place in heaviest.tolist())
        return min(excerpts, key=lambda each: each[0], default=((), ""))[1]

    def _excerpt(self, place: int, slots: Slots) -> tuple[tuple[int, bool], str]:
        """How hard the string is to read, and its words around the tuple."""
        string, sentence = self._strings[place], int(self._strings.sentences[place])
        words, gold = self._corpus.sentences[sentence].words, self._corpus.gold[sentence]
        opening, closing = string.index(OPEN), string.index(CLOSE)
        span = opening - 1, closing - 2
        shown, right_tags = list(string_of(words, span)), string_of(gold.tags, span)
        held = sorted(occurrences(string, [slots]))[: len(slots)]
        mistagged = [at for at in held if string[at] != right_tags[at]]
        for at in mistagged:
            shown[at] += f"/{string[at]}"
        first, last = min(held[0], opening), max(held[-1], closing)
        is_cut = last - first >= _LONGEST_EXAMPLE - _CONTEXT
        if is_cut:
            first, last = held[0] - _CONTEXT, held[-1] + _CONTEXT
        first, end = max(first - _CONTEXT, len([START])), last + _CONTEXT + 1
        pieces = []
        for at in range(first, min(end, len(shown))):
            is_attached = at in (first, opening + 1, closing)
            pieces.append(shown[at] if is_attached else f" {shown[at]}")
        text = ("… " if first > 1 else "") + "".join(pieces) + (" …" if end < len(shown) else "")
        return (len(mistagged), is_cut), text


def _rivals(
    hodyne: Model, corpus: CorpusStrings, lattice: Lattice
) -> tuple[Strings, NDArray[np.float64]]:
    """The best string of each wrong placement that the net ranks high, and how near it comes."""
    space, weights = TupleSpace(corpus.tagset.symbols), hodyne.weights()
    by_tuple = np.zeros(space.size)
    by_tuple[list(map(space.number_of, weights.tuples))] = weights.values
    strings = lattice.best(space.scores(by_tuple), 1, PLACEMENTS)
    if not len(strings):
        return strings, np.zeros(0)
    numbers, offsets = space.vectors(strings)
    gammas = np.add.reduceat(by_tuple[numbers], offsets[:-1])
    order = np.lexsort((-gammas, strings.sentences))
    strings, gammas = strings.take(order), gammas[order]
    ranks = strings.ranks()
    behind = gammas[np.arange(len(ranks)) - ranks] - gammas
    subjects = np.array([gold.subject for gold in corpus.gold[: corpus.declaratives]])
    is_wrong = (strings.spans() != subjects[strings.sentences]).any(axis=1)
    nearness = np.exp(-behind / (np.median(behind) or 1)) / np.sqrt(1 + ranks)
    return strings.take(is_wrong), nearness[is_wrong]
