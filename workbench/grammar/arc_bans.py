"""Rules on arcs as the masks that a parser consults, for all the words of a batch at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.analysis import ROOT
from workbench.corpus.tagset import ANY_TAG
from workbench.grammar.kinds.arc_prohibition import BEFORE, ArcProhibition
from workbench.grammar.vocabulary import Vocabulary


class WordTypes:
    """Words grouped by their tag and, where a rule names it, their spelling.

    A batch has few such types, so a rule is tried on each type and not on each word.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        terms: set[str],
        words: Sequence[str],
        tags: Sequence[str | None],
    ) -> None:
        self._slots = {term: vocabulary.slot(term) for term in terms}
        named = set[str]().union(*(slot.words or () for slot in self._slots.values()))
        keys = {word: vocabulary.folded(word) for word in set(words)} if named else {}
        keys = {word: key for word, key in keys.items() if key in named}
        self._types: dict[tuple[str | None, str | None], int] = {}
        pairs = zip(map(keys.get, words), tags, strict=True)
        numbers = [self._types.setdefault(pair, len(self._types)) for pair in pairs]
        self.of_words = np.array(numbers, np.int64)

    def __len__(self) -> int:
        return len(self._types)

    def fitting(self, term: str) -> NDArray[np.bool_]:
        """By type: whether the term stands for its words."""
        slot = self._slots[term]
        if slot.words is not None:
            return np.array([word in slot.words for word, _ in self._types], np.bool_)
        return np.array([term == ANY_TAG or t in slot.symbols for _, t in self._types], np.bool_)


def forbidden_arcs(
    rules: Sequence[ArcProhibition],
    types: WordTypes,
    relations: Sequence[str],
    dependants: NDArray[np.integer],
    governors: NDArray[np.integer],
) -> NDArray[np.bool_]:
    """By arc and relation: whether one of the rules forbids it."""
    root_type = len(types)
    governor_types = np.where(governors == ROOT, root_type, types.of_words[governors])
    ends = governor_types * len(types) + types.of_words[dependants]
    kinds, kind_of_arc = np.unique(ends * 2 + (dependants < governors), return_inverse=True)
    is_before = kinds % 2 == 1
    governor_type, dependant_type = np.divmod(kinds // 2, max(len(types), 1))
    fitting = {term: types.fitting(term) for term in {t for rule in rules for t in rule.terms}}
    forbidden = np.zeros((len(kinds), len(relations)), np.bool_)
    for rule in rules:
        applies = np.append(fitting[rule.governor], rule.binds_root)[governor_type]
        applies &= fitting[rule.dependant][dependant_type]
        if rule.side:
            applies &= is_before == (rule.side == BEFORE)
        forbidden[applies] |= rule.relations.mask(relations)
    return forbidden[kind_of_arc]
