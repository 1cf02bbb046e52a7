"""Measures of a hit's weight. Each gives a number for every hit, or NaN where it has none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, running_count
from workbench.corpus.checked import TAGS
from workbench.corpus.spans import VERB
from workbench.corpus.tagset import CLASS_PREFIX, Tagset
from workbench.features.study.hits import Hits
from workbench.features.study.index import NO_HEAD, Index

_FINITE = "finite"


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Hits], Floats]
    yes_or_no: bool = False
    reads: tuple[str, ...] = ()  # parts of the analysis, beside the hit's own span

    def parts(self, index: Index) -> frozenset[str]:
        """The parts in `reads` that at least one sentence has."""
        return frozenset(part for part in self.reads if not index.lacking([part]).all())


def lengths(hits: Hits) -> Floats:
    """Each hit's length in words, without punctuation."""
    before = hits.index.real_words_before
    return (before[hits.ends] - before[hits.starts]).astype(np.float64)


def words_after_head(hits: Hits) -> Floats:
    before = hits.index.real_words_before
    return np.where(hits.heads == NO_HEAD, np.nan, before[hits.ends] - before[hits.heads + 1])


def pronoun_tags(tagset: Tagset) -> set[str]:
    """What every query and table means by a pronoun. Relative and question words count."""
    # The English tagset reads possessive pronouns as determiners.
    determiners = {row.tag for row in tagset.ud if row.upos == ("DET",)}
    return _tags_for(tagset, "PRON") - determiners


def pronoun_heads(hits: Hits) -> Floats:
    return _head_is(hits, pronoun_tags(hits.index.tagset))


def noun_heads(hits: Hits) -> Floats:
    return _head_is(hits, _tags_for(hits.index.tagset, "NOUN", "PROPN"))


def clauses_inside(hits: Hits) -> Floats:
    """Whether each hit holds a clause's verb or, where verbs are not marked, a finite verb."""
    index, tagset = hits.index, hits.index.tagset
    finite = index.tagged([CLASS_PREFIX + _FINITE])
    if _FINITE in tagset.classes:  # Without a fine tag, a word's tag has to do.
        finite |= np.isin(index.tag_names, tagset.expand(CLASS_PREFIX + _FINITE))[
            index.analysis.tags
        ]
    verbs = finite & index.spread(index.lacking([VERB]))
    verbs[index.spans_of(VERB)["first"]] = True
    before = running_count(verbs)
    unknown = (index.lacking([VERB]) & index.lacking([TAGS]))[hits.sentences]
    return np.where(unknown, np.nan, before[hits.ends] > before[hits.starts])


def _tags_for(tagset: Tagset, *universal: str) -> set[str]:
    """The tags to which the tagset maps these tags of Universal Dependencies."""
    mapped = (row.tag for row in tagset.ud if set(row.upos) & set(universal))
    return {tagset.coarse[tag] for tag in mapped} or set(universal)


def _head_is(hits: Hits, tags: set[str]) -> Floats:
    index = hits.index
    # `NO_HEAD` is the last position, which has no tag.
    is_tag = np.array([name in index.tagset.coarse for name in index.tag_names])
    known = is_tag[index.analysis.tags[hits.heads]] & bool(tags & set(index.tagset.names))
    return np.where(known, index.tagged(tags)[hits.heads], np.nan)


MEASURES = {
    "words": Measure("Length in words", lengths),
    "pronoun_head": Measure("A pronoun as head", pronoun_heads, True, (TAGS,)),
    "noun_head": Measure("A noun as head", noun_heads, True, (TAGS,)),
    "words_after_head": Measure("Words after the head", words_after_head),
    "clause_inside": Measure("A clause inside", clauses_inside, True, (TAGS, VERB)),
}
RATE = "rate"
"""In place of a measure's name: hits per million tokens."""
RATE_TITLE = "Hits per million tokens"
