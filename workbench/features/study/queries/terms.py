"""What the terms of a query stand for in one corpus: which words, and which spans."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.corpus.checked import MAIN_SUBJECT
from workbench.corpus.folding import fold
from workbench.corpus.spans import MAIN_CLAUSE, SUBJECT
from workbench.corpus.tagset import CLASS_PREFIX
from workbench.features.study.index import NO_HEAD, PART_OF, SPAN, WORD_PARTS, Index, SpanTable
from workbench.features.study.queries import query as q
from workbench.features.study.queries.features import feature_column, feature_names, is_feature
from workbench.features.study.queries.patterns import caseless_words, matching
from workbench.features.study.queries.query import QueryError
from workbench.services.fields import Coded

COLUMNS = {"upos": "upos", "xpos": "xpos", "feats": "feats", "deprel": "relations"}
WORD_ATTRIBUTES = ("word", "lemma", "tag", *COLUMNS, "head", "main_head")
_OF_THE_HEAD = {"head": "word", "head_word": "word", "head_lemma": "lemma", "head_tag": "tag"}
SPAN_ATTRIBUTES = ("head", "head_lemma", "head_tag", "clause")
_CLAUSES = ("main", "other")
_FEW_VALUES = 4


class Terms:
    """`parts` gathers the parts of the analysis that the terms have read."""

    def __init__(self, index: Index) -> None:
        self._index, self._language = index, index.vocabulary.language
        self.parts: set[str] = set()

    def words(self, condition: q.Condition) -> Mask:
        """The positions of the words that meet the condition."""
        words = self._index.words
        return _holds(condition, self._word_test, len(words)) & (words > 0)

    def spans(self, region: q.Region) -> SpanTable:
        """The spans that have the region's label and meet its condition."""
        if (label := self.label(region)) is None:
            spans = np.zeros(len(self._index.ids), SPAN)
            spans["first"], spans["end"] = self._index.starts[:-1], self._index.starts[1:] - 1
            return spans[_holds(region.condition, self._field_test, len(spans))]
        spans = self._index.spans_of(label)
        self.parts.add(MAIN_SUBJECT if label == SUBJECT and _is_main(region.condition) else label)
        return spans[_holds(region.condition, lambda t: self._span_test(t, spans), len(spans))]

    def label(self, region: q.Region) -> str | None:
        """The label that is meant, or `None` for the sentence. A space may be typed as `_`."""
        for label in self._labels:
            if region.label in (label, label.replace(" ", "_")):
                return label
        if region.label == q.SENTENCE:
            return None
        known = ", ".join(label.replace(" ", "_") for label in (*self._labels, q.SENTENCE))
        raise QueryError(f"there is no label “{region.label}”; there are {known}", region.place)

    @property
    def _labels(self) -> list[str]:
        return [label for label in self._index.labels if label not in (*WORD_PARTS, MAIN_SUBJECT)]

    def _word_test(self, test: q.Test) -> Mask:
        match test.attribute:
            case "word" if words := caseless_words(test):
                return _looked_up(self._index.vocabulary.spelled_as(words), self._index.words)
            case "word":
                return self._matching(test, self._index.forms)
            case "lemma":
                return self._any_matching(test, self._index.lemmas, "|")
            case "tag" | "pos":
                return self._index.tagged(self.tags_meant(test))
            case name if name in COLUMNS:
                self.parts.add(PART_OF[COLUMNS[name]])
                return self._matching(test, self._index.column(COLUMNS[name]))
            case "head" | "main_head":
                return self._head_test(test)
            case name if is_feature(self._index, name):
                self.parts.add(PART_OF["feats"])
                return self._any_matching(test, feature_column(self._index, name), ",")
        known = ", ".join([*WORD_ATTRIBUTES, *feature_names(self._index)])
        raise QueryError(f"a word has no “{test.attribute}”; it has {known}", test.place)

    def _any_matching(self, test: q.Test, column: Coded, joint: str) -> Mask:
        """A word with several values, as with `lay|lie` or `Int,Rel`, has each of them."""
        several = ((n, each.split(joint)) for n, each in enumerate(column.values) if joint in each)
        parts = [(number, part) for number, own in several for part in own if part]
        passes = matching(test, column.values, self._language)
        owners = np.array([number for number, _ in parts], np.int64)
        passes[owners[matching(test, [part for _, part in parts], self._language)]] = True
        return passes[column.codes]

    def tags_meant(self, test: q.Test) -> list[str]:
        """The tags, fine tags and classes of tags that the test's pattern matches."""
        tagset = self._index.tagset
        classes = [CLASS_PREFIX + name for name in tagset.classes]
        names = list(dict.fromkeys([*tagset.coarse, *self._index.tag_names[1:]]))
        names += classes if CLASS_PREFIX in test.pattern else []
        tags: list[str] = np.array(names)[matching(test, names, "")].tolist()
        if not tags:
            known = " ".join(classes if CLASS_PREFIX in test.pattern else tagset.names)
            raise QueryError(f"no tag is “{test.pattern}”; there are {known}", test.place)
        self.parts.update(self._index.parts_for(tags))
        return tags

    def _head_test(self, test: q.Test) -> Mask:
        main = q.Test("clause", "main") if test.attribute == "main_head" else q.ANYTHING
        heads = np.zeros(len(self._index.words), np.bool_)
        for label in re.split(r"\s*\|\s*", test.pattern):
            spans = self.spans(q.Region(label, main, place=test.place))
            if label == q.SENTENCE and label not in self._labels:
                raise QueryError("a sentence has no head", test.place)
            heads[spans["head"][spans["head"] != NO_HEAD]] = True
        return heads

    def _span_test(self, test: q.Test, spans: SpanTable) -> Mask:
        if test.attribute in _OF_THE_HEAD:
            words = self._word_test(replace(test, attribute=_OF_THE_HEAD[test.attribute]))
            return words[spans["head"]] & (spans["head"] != NO_HEAD)
        if test.attribute != "clause":
            known = ", ".join(SPAN_ATTRIBUTES)
            raise QueryError(f"a span has no “{test.attribute}”; it has {known}", test.place)
        if not (wanted := matching(test, _CLAUSES, "")).any():
            raise QueryError('a clause is "main" or "other"', test.place)
        return np.where(spans["clause"] == MAIN_CLAUSE, wanted[0], wanted[1])

    def field(self, typed: str, place: q.Stretch) -> Coded:
        """Each sentence's value. A name may be typed in any case, and with `_` for a space."""
        names = self._index.fields.names
        alike = [name for name in names if fold(name).replace(" ", "_") == fold(typed)]
        if typed not in names and not alike:
            cause = f"there is no field “{typed}”; the project has {', '.join(names)}"
            raise QueryError(cause, place)
        return self._index.fields.column(typed if typed in names else alike[0])

    def _field_test(self, test: q.Test) -> Mask:
        name = test.attribute
        passes = self._matching(test, column := self.field(name, test.place))
        in_any_case = matching(replace(test, flags=f"{test.flags}c"), column.values, self._language)
        if in_any_case.any() and not passes.any():
            value = column.values[int(in_any_case.argmax())]
            raise QueryError(f"no {name} is “{test.pattern}”, but one is “{value}”", test.place)
        return passes

    def _matching(self, test: q.Test, column: Coded) -> Mask:
        return _looked_up(matching(test, column.values, self._language), column.codes)


def _looked_up(passes: Mask, codes: Ints) -> Mask:
    """`passes[codes]`. For a few values, comparing with each is several times as fast."""
    if len(wanted := np.flatnonzero(passes)) > _FEW_VALUES:
        return passes[codes]
    result = np.zeros(len(codes), np.bool_)
    for number in wanted.tolist():
        result |= codes == number
    return result


def _holds(condition: q.Condition, passes: Callable[[q.Test], Mask], count: int) -> Mask:
    if isinstance(condition, q.Test):
        return passes(condition)
    if isinstance(condition, q.Not):
        return ~_holds(condition.condition, passes, count)
    every = isinstance(condition, q.And)
    result, combine = np.full(count, every), np.logical_and if every else np.logical_or
    for part in condition.conditions:
        combine(result, _holds(part, passes, count), out=result)
    return result


def _is_main(condition: q.Condition) -> bool:
    if isinstance(condition, q.And):
        return any(map(_is_main, condition.conditions))
    return condition in (q.Test("clause", "main"), q.Test("clause", "main", "l"))
