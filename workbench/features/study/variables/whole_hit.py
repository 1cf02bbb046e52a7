"""The variables that every hit has: what it says, its head, and its weight."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from workbench.core.arrays import Ints, Numbering, running_count
from workbench.corpus.checked import TAGS
from workbench.corpus.spans import VERB
from workbench.corpus.tagset import CLASS_PREFIX, Tagset
from workbench.features.study.hits import Hits
from workbench.features.study.index import NO_HEAD, Index, Provenance
from workbench.features.study.queries.query import WHOLE_HIT
from workbench.features.study.variables.variable import Kind, Values, Variable
from workbench.services.fields import NO_VALUE, Coded

OF_THE_HIT = f"{WHOLE_HIT}."
"""This prefix tells a variable of the whole hit from a field of the same name."""
_FINITE = "finite"


def joined(column: Coded, starts: Ints, ends: Ints) -> Values:
    """The values of each stretch of `column`, as one text."""
    packed, size = column.codes.astype(np.int32).tobytes(), np.int32().nbytes
    runs = Numbering[bytes]()
    slices = map(slice, (starts * size).tolist(), (ends * size).tolist())
    codes = runs.encode(map(packed.__getitem__, slices))
    value = column.values.__getitem__
    texts = [" ".join(map(value, memoryview(run).cast("i"))) for run in runs]
    return Values.of_categories(Coded(texts, codes))


def at_positions(column: Coded, positions: Ints) -> Values:
    """The value at each position. That of -1, which is the last and holds no word, is missing."""
    used, codes = np.unique(column.codes[positions], return_inverse=True)
    texts = [column.values[code] if code else NO_VALUE for code in used.tolist()]
    return Values.of_categories(Coded(texts, codes))


def _of_each_word(column: Callable[[Index], Coded]) -> Callable[[Hits], Values]:
    """A tree pattern's words are those that it names, whatever stands between them."""

    def of(hits: Hits) -> Values:
        if not hits.is_of_parts:
            return joined(column(hits.index), hits.starts, hits.ends)
        named = hits.named_words()
        ends = np.cumsum(sizes := (named >= 0).sum(axis=1))
        return joined(column(hits.index)[named[named >= 0]], ends - sizes, ends)

    return of


def _of_the_head(column: Callable[[Index], Coded]) -> Callable[[Hits], Values]:
    return lambda hits: at_positions(column(hits.index), hits.heads)


def _lengths(hits: Hits) -> Values:
    """Each hit's length in words, without punctuation."""
    before = hits.index.real_words_before
    return Values.of_numbers(before[hits.ends] - before[hits.starts])


def _words_after_head(hits: Hits) -> Values:
    before = hits.index.real_words_before
    after = before[hits.ends] - before[hits.heads + 1]
    return Values.of_numbers(np.where(hits.heads == NO_HEAD, np.nan, after))


def _sources(hits: Hits) -> Values:
    return Values([*map(str, Provenance)], hits.sources)


def pronoun_tags(tagset: Tagset) -> set[str]:
    """What every query and table means by a pronoun. Relative and question words count."""
    # The English tagset reads possessive pronouns as determiners.
    determiners = {row.tag for row in tagset.ud if row.upos == ("DET",)}
    return _tags_for(tagset, "PRON") - determiners


def are_pronouns(index: Index, positions: Ints) -> Values:
    return _are_tagged(index, positions, pronoun_tags(index.tagset))


def _pronoun_heads(hits: Hits) -> Values:
    return are_pronouns(hits.index, hits.heads)


def _noun_heads(hits: Hits) -> Values:
    return _are_tagged(hits.index, hits.heads, _tags_for(hits.index.tagset, "NOUN", "PROPN"))


def _clauses_inside(hits: Hits) -> Values:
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
    return Values.of_flags(before[hits.ends] > before[hits.starts], ~unknown)


def _tags_for(tagset: Tagset, *universal: str) -> set[str]:
    """The tags to which the tagset maps these tags of Universal Dependencies."""
    mapped = (row.tag for row in tagset.ud if set(row.upos) & set(universal))
    return {tagset.coarse[tag] for tag in mapped} or set(universal)


def _are_tagged(index: Index, positions: Ints, tags: set[str]) -> Values:
    # An absent word is at -1, the last position, which has no tag.
    is_tag = np.array([name in index.tagset.coarse for name in index.tag_names])
    known = is_tag[index.analysis.tags[positions]] & bool(tags & set(index.tagset.names))
    return Values.of_flags(index.tagged(tags)[positions], known)


_WORDS, _FORMS, _LEMMAS, _TAGS = map(attrgetter, ("folded_forms", "forms", "lemmas", "tags"))
_VARIABLES = (
    Variable("hit.word", "Words, in any case", Kind.CATEGORY, _of_each_word(_WORDS)),
    Variable("hit.form", "Words, as written", Kind.CATEGORY, _of_each_word(_FORMS)),
    Variable("hit.lemma", "Lemmas", Kind.CATEGORY, _of_each_word(_LEMMAS)),
    Variable("hit.tag", "Tag pattern", Kind.CATEGORY, _of_each_word(_TAGS), (TAGS,)),
    Variable("hit.head", "Head word", Kind.CATEGORY, _of_the_head(_WORDS)),
    Variable("hit.head_lemma", "Head's lemma", Kind.CATEGORY, _of_the_head(_LEMMAS)),
    Variable("hit.head_tag", "Head's tag", Kind.CATEGORY, _of_the_head(_TAGS), (TAGS,)),
    Variable("hit.analysis", "Checked or parsed", Kind.CATEGORY, _sources),
    Variable("hit.length", "Length in words", Kind.NUMBER, _lengths),
    Variable("hit.pronoun_head", "A pronoun as head", Kind.YES_OR_NO, _pronoun_heads, (TAGS,)),
    Variable("hit.noun_head", "A noun as head", Kind.YES_OR_NO, _noun_heads, (TAGS,)),
    Variable("hit.words_after_head", "Words after the head", Kind.NUMBER, _words_after_head),
    Variable("hit.clause_inside", "A clause inside", Kind.YES_OR_NO, _clauses_inside, (TAGS, VERB)),
)
OF_THE_WHOLE_HIT = {variable.name.removeprefix(OF_THE_HIT): variable for variable in _VARIABLES}
