"""Collocates and keywords: the words that are more frequent in one place than elsewhere."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, distinct, ranges, running_count
from workbench.core.errors import WorkbenchError
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.index import Index
from workbench.features.study.statistics.counts import MOST_ROWS
from workbench.features.study.summary import MILLION
from workbench.reporting.figures import Column, Table
from workbench.services.fields import Coded

LOG_LIKELIHOOD = "Log-likelihood"
COLLOCATION_MEASURES = {
    "logDice": "Rychlý's: 14 if the two always come together. The corpus's size does not sway it",
    LOG_LIKELIHOOD: "Dunning's G²: over 10.83 is p < 0.001, were words drawn independently",
    "Mutual information": "log₂ of observed over expected. It favours rare words",
    "t-score": "(observed − expected) / √observed. It favours frequent words",
}
_LOG_RATIO = "Hardie's: each point doubles the rate. A count of 0 is taken as 0.5"


@dataclass(frozen=True)
class CollocateSettings:
    before: int = 4  # words
    after: int = 4
    lemmas: bool = False
    measure: str = next(iter(COLLOCATION_MEASURES))
    least: int = 2  # occurrences near a hit


@dataclass(frozen=True)
class KeywordSettings:
    of_hits: bool = True  # against the other words searched; or the subcorpus, against the rest
    lemmas: bool = False


def collocates(hits: Hits, settings: CollocateSettings, most: int = MOST_ROWS) -> Table:
    """A word in the windows of two hits counts once, and one inside a hit not at all."""
    index = hits.index
    words, searched = _units(index, settings.lemmas), index.spread(hits.scope)
    near = _windows(hits, settings).words_covered() & ~hits.words_covered()
    observed, frequency = words[near].counts(), words[searched].counts()
    codes = np.flatnonzero((observed >= settings.least) & _are_words(index, words, near))
    observed, frequency, window, total = (
        observed[codes],
        frequency[codes],
        near.sum(),
        searched.sum(),
    )
    # Dice counts pairs of one hit and one word, so a word that is twice near a hit makes only one.
    pairs = np.minimum(observed, _hits_with_each_word(hits, settings, words, near)[codes])
    expected = frequency * (window / max(total, 1))
    scores = (
        14 + np.log2(2 * pairs / (len(hits) + frequency)),
        log_likelihood(observed, window, frequency - observed, total - window),
        np.log2(observed / expected),
        (observed - expected) / np.sqrt(observed),
    )
    ranking = scores[list(COLLOCATION_MEASURES).index(settings.measure)]

    order = np.argsort(-ranking, kind="stable")[:most]
    names = [words.values[code] for code in codes[order]]
    columns = [
        Column("Lemma" if settings.lemmas else "Word"),
        Column("Near a hit", 0),
        Column("In all", 0),
        *(Column(n, 2, about, n == settings.measure) for n, about in COLLOCATION_MEASURES.items()),
    ]
    rows = zip(
        names, *(each[order].tolist() for each in (observed, frequency, *scores)), strict=True
    )
    caption = (
        f"Ranked by {settings.measure}. Up to {settings.before} words before a hit and "
        f"{settings.after} after it, in the same sentence; at least {settings.least} times."
    )
    keys = [HitSelection(f"Near “{name}”", partial(_hits_near, settings, name)) for name in names]
    return Table("Collocates", columns, list(rows), caption, keys)


def keywords(hits: Hits, settings: KeywordSettings, most: int = MOST_ROWS) -> Table:
    index, lemmas = hits.index, settings.lemmas
    words, searched = _units(index, lemmas), index.spread(hits.scope)
    if settings.of_hits:
        target, name = hits.words_covered(), "the hits"
        reference, other = searched & ~target, "the other words searched"
    elif hits.subcorpus is None:
        raise WorkbenchError("choose a subcorpus, whose words are set against the rest")
    else:
        target, name = searched, f"“{hits.subcorpus.name}”"
        reference = index.spread(~hits.asked & ~index.lacking(hits.parts))
        other = "the rest of the corpus"
    size, other_size = int(target.sum()), int(reference.sum())
    if not size or not other_size:
        raise WorkbenchError(f"there is no word in {other if size else name} to compare")
    counts, elsewhere = words[target].counts(), words[reference].counts()
    more = (counts * other_size > elsewhere * size) & _are_words(index, words, target)
    scores = log_likelihood(counts, size, elsewhere, other_size)
    codes = np.flatnonzero(more)[np.argsort(-scores[more], kind="stable")[:most]]
    rate, other_rate = counts * (MILLION / size), elsewhere * (MILLION / other_size)
    ratios = np.log2(np.maximum(counts, 0.5) / size / (np.maximum(elsewhere, 0.5) / other_size))

    columns = [
        Column("Lemma" if lemmas else "Word"),
        Column("Count", 0),
        Column("Per million", 1),
        Column("Count elsewhere", 0),
        Column("Per million elsewhere", 1),
        Column(LOG_LIKELIHOOD, 2, COLLOCATION_MEASURES[LOG_LIKELIHOOD], strong=True),
        Column("Log ratio", 2, _LOG_RATIO),
    ]
    names = [words.values[code] for code in codes]
    numbers = (
        each[codes].tolist() for each in (counts, rate, elsewhere, other_rate, scores, ratios)
    )
    caption = f"Words more frequent in {name} than in {other}, ranked by log-likelihood (G²)."
    keys = [HitSelection(f"“{word}” in {name}", partial(_uses, settings, word)) for word in names]
    return Table("Keywords", columns, list(zip(names, *numbers, strict=True)), caption, keys)


def log_likelihood(counts: Ints, size: int, elsewhere: Ints, other_size: int) -> Floats:
    """G² of each 2 × 2 table. It is negative where the word is rarer here than elsewhere."""
    share = (counts + elsewhere) / max(size + other_size, 1)
    observed = np.array([counts, size - counts, elsewhere, other_size - elsewhere], np.float64)
    expected = np.array([n * p for n in (size, other_size) for p in (share, 1 - share)])
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    scores: Floats = 2 * (observed * np.log(ratios)).sum(axis=0)
    return np.where(observed[0] < expected[0], -scores, scores)


def _windows(hits: Hits, settings: CollocateSettings) -> Hits:
    sentence_starts = hits.index.starts
    starts = np.maximum(hits.starts - settings.before, sentence_starts[hits.sentences])
    ends = np.minimum(hits.ends + settings.after, sentence_starts[hits.sentences + 1] - 1)
    return replace(hits, starts=starts, ends=ends)


def _hits_with_each_word(hits: Hits, settings: CollocateSettings, words: Coded, near: Mask) -> Ints:
    """For each word, the number of hits that have it in their window."""
    windows, size = _windows(hits, settings), len(words.values)
    positions = ranges(windows.starts, widths := windows.ends - windows.starts)
    pairs = np.repeat(np.arange(len(hits)) * size, widths) + words.codes[positions]
    return np.bincount(distinct(pairs[near[positions]]) % size, minlength=size)


def _hits_near(settings: CollocateSettings, word: str, hits: Hits) -> Hits:
    uses = _units(hits.index, settings.lemmas).having(word) & ~hits.words_covered()
    so_far, windows = running_count(uses), _windows(hits, settings)
    return hits[so_far[windows.ends] > so_far[windows.starts]]


def _uses(settings: KeywordSettings, word: str, hits: Hits) -> Hits:
    target = hits.words_covered() if settings.of_hits else hits.index.spread(hits.scope)
    starts = np.flatnonzero(target & _units(hits.index, settings.lemmas).having(word))
    return replace(hits, starts=starts, ends=starts + 1)


def _units(index: Index, lemmas: bool) -> Coded:
    return index.lemmas if lemmas else index.folded_forms


def _are_words(index: Index, units: Coded, among: Mask) -> Mask:
    """Which units occur there as something other than punctuation."""
    return units[among & index.vocabulary.is_word[index.words]].counts() > 0
