"""What the tests of a tree pattern stand for in one corpus."""

import difflib
import functools
import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ints, Mask, Numbering
from workbench.core.wording import shortened
from workbench.corpus.checked import TAGS
from workbench.features.study.index import PART_OF, TREES, Index
from workbench.features.study.queries import request as r
from workbench.features.study.queries.features import feature_column, feature_names, is_feature
from workbench.features.study.queries.patterns import matching
from workbench.features.study.queries.query import QueryError
from workbench.features.study.queries.terms import Terms
from workbench.services.fields import NO_VALUE, Coded

WORD_FEATURES = ("form", "lemma", "upos", "xpos", "tag")
_FEW_VALUES = 1_000  # Among more, a like spelling is seldom what was meant.
_INSTEAD = {
    **dict.fromkeys(("word", "textform", "wordform"), "write form"),
    **dict.fromkeys(("pos", "cat"), "write upos, xpos or tag"),
    "deprel": "write an arc, as in * -[obj]-> X",
    "feats": "name a feature, as in Number=Plur",
}


class Lookup(NamedTuple):
    """The answer for a position is `table[codes[position]]`."""

    table: Mask | Ints
    codes: Ints


class TreeTerms:
    """Every test of a request, decided once for each distinct value."""

    def __init__(self, index: Index) -> None:
        self._index, self._terms = index, Terms(index)
        self._columns: dict[tuple[str, bool], Coded] = {}
        self._strings = Numbering(NO_VALUE)
        self.parts = self._terms.parts
        """The parts of the analysis that the request reads."""
        self.tests: dict[r.FeatureTest, Lookup] = {}
        self.values: dict[r.Feature, Lookup] = {}  # equal values have one number, and none has 0
        self.fields: dict[r.FieldClause, Mask] = {}  # by sentence

    def decide(self, test: r.FeatureTest) -> None:
        self.tests[test] = self._decided(test)

    def check(self, request: r.Request) -> None:
        """Find its mistakes and the `parts` that it reads, without going through the vocabulary."""
        for clause in request.clauses:
            for test in r.tests_of(clause):
                if test.feature.name in ("form", "lemma"):
                    self._passing(test, [])
                else:
                    self.decide(test)
            self.add(clause)

    def add(self, clause: r.Clause) -> None:
        """Read what the clause needs besides its tests."""
        if isinstance(clause, r.Arc | r.Dominance):
            self.parts.add(TREES)
        if isinstance(clause, r.Agreement):
            for feature in clause.first_feature, clause.second_feature:
                column = self._column(feature)
                self.values[feature] = Lookup(self._strings.encode(column.values), column.codes)
        elif isinstance(clause, r.FieldClause):
            column = self._terms.field(clause.test.feature.name, clause.test.feature.place)
            self.fields[clause] = self._passing(clause.test, column.values)[column.codes]

    def sentences_allowed(self, request: r.Request) -> Mask:
        """The sentences in which a hit is possible, as far as their fields can tell."""
        allowed = np.ones(len(self._index.ids), np.bool_)
        for block in request.pattern, *request.filters:
            own = [self.fields[c] for c in block.clauses if isinstance(c, r.FieldClause)]
            if own and (not block.negated or len(own) == len(block.clauses)):
                allowed &= np.all(own, axis=0) != block.negated
        return allowed

    def unknown_value(self) -> str:
        """Names a value that the request asks for and the corpus never has, or is empty."""
        asked = [(test, self._column(test.feature)) for test in self.tests]
        for clause in self.fields:
            feature = clause.test.feature
            asked.append((clause.test, self._terms.field(feature.name, feature.place)))
        for test, column in asked:
            if test.negated or not test.values or test.feature.name == "tag":
                continue
            known = [*filter(None, itertools.compress(column.values, column.counts()))]
            if known and "l" in test.values[0].flags and not self._passing(test, known).any():
                what = "relation" if test.feature.of_arc else test.feature.name
                return _lacking(what, test.values[0].pattern, known)
        return ""

    def _decided(self, test: r.FeatureTest) -> Lookup:
        column = self._column(test.feature)
        if test.feature.name == "tag" and test.values:  # A tag takes in its fine tags.
            tags = [tag for value in test.values for tag in self._terms.tags_meant(value)]
            passes = self._index.tags_among(tags) != test.negated
            passes[0] = False
            return Lookup(passes, self._index.tag_numbers(tags))
        return Lookup(self._passing(test, column.values), column.codes)

    def _passing(self, test: r.FeatureTest, values: list[str]) -> Mask:
        present = np.array([value != NO_VALUE for value in values], np.bool_)
        if not test.values:
            return present != test.negated
        # A long list of words is looked up at once.
        literal = [value for value in test.values if "l" in value.flags]
        fits = [matching(value, values, "") for value in test.values if "l" not in value.flags]
        if literal:
            fits.append(matching(literal[0], values, "", [value.pattern for value in literal]))
        return np.asarray(present & (np.any(fits, axis=0) != test.negated))

    def _column(self, feature: r.Feature) -> Coded:
        """The feature's value at each position, or `NO_VALUE` where a word lacks it."""
        if (key := (feature.name, feature.of_arc)) not in self._columns:
            self._columns[key] = self._read(feature)
        return self._columns[key]

    def _read(self, feature: r.Feature) -> Coded:
        index, name = self._index, feature.name
        if feature.of_arc:
            self.parts.add(TREES)
            labels = index.column("relations")
            return replace(labels, values=[_of_label(label, name) for label in labels.values])
        if name == "form":
            return Coded([r.ANCHOR_FORM, *index.vocabulary.forms[1:]], index.words)
        if name == "lemma":
            return self._lemmas
        if name == "tag":
            self.parts.add(TAGS)
            coarse = (index.tagset.coarse.get(tag, tag) for tag in index.tag_names[1:])
            return Coded([NO_VALUE, *coarse], index.analysis.tags)
        if name in ("upos", "xpos"):
            self.parts.add(PART_OF[name])
            return index.column(name)
        if not is_feature(index, name):
            known = ", ".join([*WORD_FEATURES, *feature_names(index)])
            advice = _INSTEAD.get(name, f"a word has {known}, and the MISC column is not searched")
            raise QueryError(f"the feature “{name}” is not supported here; {advice}", feature.place)
        self.parts.add(PART_OF["feats"])
        return feature_column(index, name)

    @functools.cached_property
    def _lemmas(self) -> Coded:
        """The lemmas as they are written. The dictionary serves only a sentence that has none."""
        index = self._index
        given, forms = index.analysis.column("lemmas"), index.vocabulary.forms
        has_lemmas = np.maximum.reduceat(given, index.starts[:-1]) > 0 if len(given) else given > 0
        if has_lemmas.all():
            return Coded(forms, given)
        found = index.lemmas
        is_given = np.repeat(has_lemmas, index.lengths + 1)
        return Coded([*forms, *found.values], np.where(is_given, given, found.codes + len(forms)))


def _lacking(what: str, value: str, known: list[str]) -> str:
    alike = [each for each in known if each.casefold() == value.casefold()]
    if not alike and len(known) < _FEW_VALUES:
        alike = difflib.get_close_matches(value, known, 1, 0.7)
    advice = f"; did you mean “{alike[0]}”?" if alike else ""
    return f"no {what} in the corpus is “{shortened(value, 40)}”{advice}"


def _of_label(label: str, feature: str) -> str:
    """Of `comp:obl@agent`, 1 is `comp`, 2 is `obl` and deep is `agent`."""
    if feature == r.LABEL:
        return label
    surface, _, deep = label.partition("@")
    pieces = {str(number): piece for number, piece in enumerate(surface.split(":"), 1)}
    return deep if feature == "deep" else pieces.get(feature, NO_VALUE)
