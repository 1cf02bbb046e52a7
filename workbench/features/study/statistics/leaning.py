"""How strongly a sample leans to each sentence.

The variance is least when a sentence's chance goes with the size of the error to be expected in
it. A poor guess at that costs width but no bias, since every sentence keeps a known chance.
"""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.features.study.hits import Hits
from workbench.features.study.index import Index
from workbench.store.project import Project

NO_GROUP = -1
_LEAST_RISK = 0.05  # beside the mean risk, in a sentence of the mean length
_POWER = 0.45  # The square root of a risk would be best if the risk were no guess.
_PRIOR_TOKENS, _PRIOR_HITS = 3, 5  # which keep a rare word's rate near that of its kind
_BY_LENGTH = 0.4  # The power of its length with which a sentence's errors come in bunches.
_DOUBTFUL_ARC, _DOUBTFUL_SENTENCE = 8, 20  # lengths at which a guessed doubt is a half
_BATCH = 5_000


@dataclass(frozen=True, eq=False)
class Doubts:
    """The parser's probabilities that it is wrong. They are NaN where it gives none."""

    arcs: Floats  # at each position
    subjects: Floats  # of each sentence's main subject

    @classmethod
    def unknown(cls, index: Index) -> "Doubts":
        return cls(np.full(len(index.words), np.nan), np.full(len(index.ids), np.nan))


def read_doubts(project: Project, index: Index) -> Steps[Doubts]:
    doubts = Doubts.unknown(index)
    for places in batched(range(len(index.ids)), _BATCH) if index.layer else ():
        yield Progress("Drawing a sample", places[0], len(index.ids))
        assert index.layer is not None
        ids = index.ids[places].tolist()
        stored = project.parses.confidences(index.layer, ids)
        for place, number in zip(places, ids, strict=True):
            of_subject, of_arcs = stored.get(number, (None, ()))
            if of_subject is not None:
                doubts.subjects[place] = 1 - of_subject
            if len(of_arcs) == index.lengths[place]:
                start = index.starts[place]
                doubts.arcs[start : start + len(of_arcs)] = np.subtract(1, of_arcs)
    return doubts


def leanings(parsed: Hits, doubts: Doubts, frame: Mask, sizes: Floats | None = None) -> Floats:
    """A weight for each sentence. `sizes` are the hits' numbers, if their mean is sought.

    The signs of an error, and their shares, were chosen on the English dev treebanks.
    """
    index = parsed.index
    lengths = np.maximum(index.lengths, 1).astype(np.float64)
    positions = np.arange(len(index.words))
    governors = index.governors(positions)
    # Any parser errs most in long sentences and on long arcs. A root counts as a short arc.
    reaches = np.where(governors < 0, 3, np.abs(governors - positions))
    of_subject = _filled(doubts.subjects, lengths / (lengths + _DOUBTFUL_SENTENCE))
    of_arc = _filled(doubts.arcs, reaches / (reaches + _DOUBTFUL_ARC)) * (index.words > 0)
    counts = np.bincount(parsed.sentences, minlength=len(lengths))
    covered, begins = parsed.words_covered(), np.zeros(len(index.words))
    begins[parsed.starts] = 1
    words = index.folded_forms.codes
    likely = _rate_among_like(covered, words, _rate_among_like(covered, index.analysis.tags))
    expected = _expected_hits(index, likely * (index.words > 0), counts)
    surprise = (begins - _rate_among_like(begins, words)) ** 2
    doubt = _by_sentence(index, of_arc) / lengths
    oddness = _by_sentence(index, covered * (1 - likely) * np.sqrt(of_arc))
    oddness *= counts / np.maximum(_by_sentence(index, covered.astype(np.float64)), 1)
    signs = (
        (0.2, expected * doubt),  # a likely hit
        (0.2, np.maximum(expected - counts, 0) * doubt),  # a likely hit that the parser lacks
        (0.15, _by_sentence(index, covered * of_arc)),  # doubt within a hit
        (0.1, oddness),  # a hit of unlikely words
        (0.1, (counts + expected) * of_subject),
        (0.1, _by_sentence(index, surprise * of_arc)),  # a word that is seldom read so
        (0.1, _by_sentence(index, surprise)),  # The parser may be sure, and still wrong.
        (0.05, counts + expected),
    )
    # A long sentence also has room for a large error in a number.
    stakes = lengths ** (_BY_LENGTH if sizes is None else 1 + _BY_LENGTH)
    risks = np.sum([share * _relative(sign * stakes, frame) for share, sign in signs], axis=0)
    if sizes is not None and (known := ~np.isnan(sizes)).any():
        # One hit that lies far from the mean moves it much, if that hit is wrong.
        squares = (sizes[known] - sizes[known].mean()) ** 2
        leverage = np.bincount(parsed.sentences[known], squares, len(frame)).astype(np.float64)
        risks += 0.15 * _relative(leverage, frame)
    return (risks + _LEAST_RISK * (0.2 + 0.8 * _relative(lengths, frame))) ** _POWER


def spread(weights: Floats, frame: Mask, groups: Ints, shares: Floats) -> Floats:
    """The weights, with that of the groups' sentences divided among the groups by `shares`."""
    grouped = frame & (groups != NO_GROUP)
    held = np.bincount(groups[grouped], weights[grouped], len(shares))
    if not held.any():
        return weights
    due = held.sum() * shares / shares[held > 0].sum()
    factors = np.divide(due, held, out=np.ones(len(held)), where=held > 0)
    return weights * np.append(factors, 1)[groups]


def _expected_hits(index: Index, likely: Floats, counts: Ints) -> Floats:
    """The hits that each sentence would have, to judge by its words in the other sentences."""
    words, size = index.folded_forms.codes, len(counts)
    expected = _summing_to(_by_sentence(index, likely), counts.sum())
    # A word such as “by” makes a hit likely, though it may be no part of it.
    sentences = np.repeat(np.arange(size), index.lengths + 1)
    forms, places = np.divmod(np.unique(words.astype(np.int64) * size + sentences), size)
    seen, foreseen = (
        np.bincount(forms, each[places])[forms] - each[places] + _PRIOR_HITS
        for each in (counts, expected)
    )
    lifts = np.ones(size)
    np.maximum.at(lifts, places, seen / foreseen)
    return _summing_to(expected * lifts**2, counts.sum())


def _rate_among_like(flags: Floats | Mask, kinds: Ints, prior: Floats | None = None) -> Floats:
    """At each position, how often the others of its kind are flagged."""
    usual = flags.mean() if prior is None else prior
    flagged = np.bincount(kinds, flags)[kinds] - flags + _PRIOR_TOKENS * usual
    return flagged / (np.bincount(kinds)[kinds] - 1 + _PRIOR_TOKENS)


def _by_sentence(index: Index, numbers: Floats) -> Floats:
    return np.add.reduceat(numbers, index.starts[:-1])


def _summing_to(numbers: Floats, total: float) -> Floats:
    return numbers * (total / numbers.sum()) if numbers.any() else numbers


def _relative(numbers: Floats, frame: Mask) -> Floats:
    return numbers / numbers[frame].mean() if numbers[frame].any() else np.zeros(len(numbers))


def _filled(doubts: Floats, guesses: Floats) -> Floats:
    """The guesses stand in for a parser that gives no probabilities, or always the same."""
    known = doubts[~np.isnan(doubts)]
    if not len(known) or not np.ptp(known):
        return guesses
    return np.nan_to_num(doubts.clip(0, 1), nan=known.mean())
