"""Collocates and keywords: the words that are more frequent in one place than elsewhere."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.core.arrays import Ints, Mask, distinct, ranges, running_count
from workbench.core.errors import WorkbenchError
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.index import Index
from workbench.features.study.statistics.attraction import (
    LOG_DICE,
    LOG_LIKELIHOOD,
    OF_COLLOCATES,
    Contingency,
    named,
)
from workbench.features.study.statistics.collexemes import distinctive_collexemes, simple_collexemes
from workbench.features.study.statistics.collocation import CollocateSettings, Method, units
from workbench.features.study.statistics.counts import MOST_ROWS
from workbench.features.study.statistics.sketch import sketch
from workbench.features.study.summary import MILLION
from workbench.reporting.figures import Column, Table
from workbench.services.fields import Coded

_LOG_RATIO = "Hardie's: each point doubles the rate. A count of 0 is taken as 0.5"


@dataclass(frozen=True)
class KeywordSettings:
    of_hits: bool = True  # against the other words searched; or the subcorpus, against the rest
    lemmas: bool = False


def collocates(hits: Hits, settings: CollocateSettings, most: int = MOST_ROWS) -> Table:
    """The words that go with the hits, by the method of the settings."""
    match settings.method:
        case Method.RELATION:
            return sketch(hits, settings, most)[0]
        case Method.SIMPLE:
            return simple_collexemes(hits, settings, most)
        case Method.DISTINCTIVE:
            return distinctive_collexemes(hits, settings, most)
    return _nearby(hits, settings, most)


def _nearby(hits: Hits, settings: CollocateSettings, most: int) -> Table:
    """A word in the windows of two hits counts once, and one inside a hit not at all."""
    index = hits.index
    words, searched = units(index, settings.lemmas), index.spread(hits.scope)
    near = _windows(hits, settings).words_covered() & ~_own_words(hits)
    observed, frequency = words[near].counts(), words[searched].counts()
    codes = np.flatnonzero((observed >= settings.least) & _are_words(index, words, near))
    table = Contingency(observed[codes], int(near.sum()), frequency[codes], int(searched.sum()))
    # Dice counts pairs of one hit and one word, so a word that is twice near a hit makes only one.
    pairs = np.minimum(observed, _hits_with_each_word(hits, settings, words, near))[codes]
    of_pairs = replace(table, observed=pairs, size=len(hits))
    scores = {each: each.of(of_pairs if each is LOG_DICE else table) for each in OF_COLLOCATES}
    ranking = named(settings.measure, OF_COLLOCATES)

    order = np.argsort(-scores[ranking], kind="stable")[:most]
    names = [words.values[code] for code in codes[order]]
    columns = [
        Column(settings.unit_title),
        Column("Near a hit", 0),
        Column("In all", 0),
        *(measure.column(measure is ranking) for measure in scores),
    ]
    numbers = table.observed, table.frequency, *scores.values()
    rows = zip(names, *(each[order].tolist() for each in numbers), strict=True)
    caption = (
        f"Ranked by {ranking.name}. Up to {settings.before} words before a hit and "
        f"{settings.after} after it, in the same sentence; {settings.how_often}."
    )
    keys = [HitSelection(f"Near “{name}”", partial(_hits_near, settings, name)) for name in names]
    return Table("Collocates", columns, list(rows), caption, keys)


def keywords(hits: Hits, settings: KeywordSettings, most: int = MOST_ROWS) -> Table:
    index, lemmas = hits.index, settings.lemmas
    words, searched = units(index, lemmas), index.spread(hits.scope)
    if settings.of_hits:
        target, name = _own_words(hits), "the hits"
        reference, other = searched & ~target, "the other words searched"
    elif hits.subcorpus is None:
        raise WorkbenchError("choose a subcorpus, whose words are set against the rest")
    else:
        target, name = _in_subcorpus(hits), f"“{hits.subcorpus.name}”"
        reference = index.spread(~index.lacking(hits.reads)) & ~target
        other = "the rest of the corpus"
    size, other_size = int(target.sum()), int(reference.sum())
    if not size or not other_size:
        raise WorkbenchError(f"there is no word in {other if size else name} to compare")
    counts, elsewhere = words[target].counts(), words[reference].counts()
    more = (counts * other_size > elsewhere * size) & _are_words(index, words, target)
    scores = LOG_LIKELIHOOD.of(Contingency(counts, size, counts + elsewhere, size + other_size))
    codes = np.flatnonzero(more)[np.argsort(-scores[more], kind="stable")[:most]]
    rate, other_rate = counts * (MILLION / size), elsewhere * (MILLION / other_size)
    ratios = np.log2(np.maximum(counts, 0.5) / size / (np.maximum(elsewhere, 0.5) / other_size))

    columns = [
        Column("Lemma" if lemmas else "Word"),
        Column("Count", 0),
        Column("Per million", 1),
        Column("Count elsewhere", 0),
        Column("Per million elsewhere", 1),
        LOG_LIKELIHOOD.column(ranks=True),
        Column("Log ratio", 2, _LOG_RATIO),
    ]
    names = [words.values[code] for code in codes]
    numbers = (
        each[codes].tolist() for each in (counts, rate, elsewhere, other_rate, scores, ratios)
    )
    caption = f"Words more frequent in {name} than in {other}, ranked by log-likelihood (G²)."
    keys = [HitSelection(f"“{word}” in {name}", partial(_uses, settings, word)) for word in names]
    return Table("Keywords", columns, list(zip(names, *numbers, strict=True)), caption, keys)


def _own_words(hits: Hits) -> Mask:
    """The positions of the hits' words. A tree pattern's are its named words alone."""
    if not hits.is_of_parts:
        return hits.words_covered()
    own, named = np.zeros(len(hits.index.words), np.bool_), hits.named_words()
    own[named[named >= 0]] = True
    return own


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
    uses = units(hits.index, settings.lemmas).having(word) & ~_own_words(hits)
    so_far, windows = running_count(uses), _windows(hits, settings)
    return hits[so_far[windows.ends] > so_far[windows.starts]]


def _in_subcorpus(hits: Hits) -> Mask:
    """The positions of the whole subcorpus, even if the query keeps to a part of it."""
    index = hits.index
    inside = hits.subcorpus.mask(index.fields) if hits.subcorpus else hits.asked
    return index.spread(inside & ~index.lacking(hits.reads))


def _uses(settings: KeywordSettings, word: str, hits: Hits) -> Hits:
    target = _own_words(hits) if settings.of_hits else _in_subcorpus(hits)
    starts = np.flatnonzero(target & units(hits.index, settings.lemmas).having(word))
    # These words are not the study's hits, so they have neither its parts nor its codes.
    return replace(hits, starts=starts, ends=starts + 1, parts={}, arcs={}, coding=None)


def _are_words(index: Index, words: Coded, among: Mask) -> Mask:
    """Which of the words occur there as something other than punctuation."""
    return words[among & index.vocabulary.is_word[index.words]].counts() > 0
