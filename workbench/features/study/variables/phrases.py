"""The phrase that a word heads: the word, and all that depends on it."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints, Mask, distinct, ranges
from workbench.features.study.index import AT_ROOT, PART_OF, Index

TREE = (PART_OF["relations"],)
"""The parts of the analysis that tell a sentence's tree."""


@dataclass(frozen=True, eq=False)
class Phrases:
    words: Ints  # the positions of each phrase's words in order, without punctuation, end to end
    starts: Ints  # of each head's phrase in `words`
    ends: Ints
    known: Mask  # false where there is no head, or its sentence has no tree


def phrases(index: Index, heads: Ints) -> Phrases:
    """A head is a position, or -1. A phrase that another interrupts has its own words alone."""
    sentences = index.sentences_at(np.maximum(heads, 0))
    known = (heads >= 0) & ~index.lacking(TREE)[sentences]
    is_head = np.zeros(size := len(index.words), np.bool_)
    is_head[heads[known]] = True
    read = distinct(sentences[known])
    words = ranges(index.starts[read], index.lengths[read])
    words = above = words[index.vocabulary.is_word[index.words[words]]]
    distances, pairs = index.analysis.column("governors"), [np.zeros(0, np.int64)]
    # Checked arcs among parsed ones may form a circle, so the climb has a limit.
    for _ in range(int(index.lengths[read].max(initial=0))):
        pairs.append((above.astype(np.int64) * size + words)[is_head[above]])
        steps = distances[above]
        goes_on = (steps != AT_ROOT) & (steps != 0)
        words, above = words[goes_on], above[goes_on] + steps[goes_on]
        if not len(words):
            break
    owners, members = np.divmod(distinct(np.concatenate(pairs)), max(size, 1))
    starts, ends = np.searchsorted(owners, heads), np.searchsorted(owners, heads, "right")
    return Phrases(members, starts, ends, known)
