"""The variables of a hit's named words and arcs, alone and together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.corpus.checked import TAGS
from workbench.features.study.hits import Hits
from workbench.features.study.index import AT_ROOT, PART_OF, Index
from workbench.features.study.queries.features import feature_names, features_in
from workbench.features.study.variables.phrases import TREE, phrases
from workbench.features.study.variables.variable import Kind, Values, Variable
from workbench.features.study.variables.whole_hit import are_pronouns, at_positions, joined
from workbench.services.fields import NO_VALUE, Coded


@dataclass(frozen=True)
class Attribute:
    about: str
    at: Callable[[Index, Ints], Values]  # the values of the words at these positions
    reads: tuple[str, ...] = ()
    kind: Kind = Kind.CATEGORY


def _column(about: str, name: str) -> Attribute:
    return Attribute(
        about, lambda index, at: at_positions(index.column(name), at), (PART_OF[name],)
    )


def _phrase_lengths(index: Index, heads: Ints) -> Values:
    own = phrases(index, heads)
    return Values.of_numbers(np.where(own.known, own.ends - own.starts, np.nan))


def _phrase_texts(index: Index, heads: Ints) -> Values:
    own = phrases(index, heads)
    return joined(index.folded_forms[own.words], own.starts, own.ends)


def _letters(index: Index, positions: Ints) -> Values:
    forms = at_positions(index.forms, positions)
    return Values.of_numbers(np.array([len(form) or np.nan for form in forms.values])[forms.codes])


def _places(index: Index, positions: Ints) -> Values:
    places = positions - index.starts[index.sentences_at(positions)] + 1
    return Values.of_numbers(np.where(positions < 0, np.nan, places))


def _arc_lengths(index: Index, dependants: Ints, signed: bool = False) -> Values:
    steps = index.analysis.column("governors")[dependants]
    deltas = np.where((steps == AT_ROOT) | (steps == 0), np.nan, -steps.astype(np.float64))
    return Values.of_numbers(deltas if signed else np.abs(deltas))


OF_A_WORD = {
    "lemma": Attribute("lemma", lambda index, at: at_positions(index.lemmas, at)),
    "word": Attribute("word, in any case", lambda index, at: at_positions(index.folded_forms, at)),
    "form": Attribute("word, as written", lambda index, at: at_positions(index.forms, at)),
    "upos": _column("universal part of speech", "upos"),
    "xpos": _column("treebank's own tag", "xpos"),
    "tag": Attribute("tag", lambda index, at: at_positions(index.tags, at), (TAGS,)),
    "pronoun": Attribute("whether it is a pronoun", are_pronouns, (TAGS,), Kind.YES_OR_NO),
    "deprel": _column("relation to its governor", "relations"),
    "phrase": Attribute("words of its phrase", _phrase_texts, TREE),
    "length": Attribute("length of its phrase, in words", _phrase_lengths, TREE, Kind.NUMBER),
    "letters": Attribute("length of the word, in letters", _letters, (), Kind.NUMBER),
    "position": Attribute("place in the sentence, from 1", _places, (), Kind.NUMBER),
    "feats": _column("all its features", "feats"),
}
OF_AN_ARC = {
    "label": _column("relation", "relations"),
    "length": Attribute("distance between its ends", _arc_lengths, TREE, Kind.NUMBER),
    "delta": Attribute(
        "dependant's place less the governor's",
        partial(_arc_lengths, signed=True),
        TREE,
        Kind.NUMBER,
    ),
}


def part_variable(hits: Hits, part: str, attribute: str) -> Variable:
    """`part` names a word or an arc of the hits. A word's `attribute` may be any feature."""
    is_arc = part not in hits.parts
    known = OF_AN_ARC if is_arc else OF_A_WORD
    if attribute in known:
        own = known[attribute]
    else:
        features = [] if is_arc else feature_names(hits.index)
        if attribute not in features:
            options = ", ".join([*known, *features])
            further = "" if is_arc or features else ", and features such as Tense if they are known"
            raise WorkbenchError(f"{part} has no “{attribute}”; it has {options}{further}")
        own = Attribute(attribute, partial(_feature, attribute), (PART_OF["feats"],))

    def of(hits: Hits) -> Values:
        return own.at(hits.index, (hits.arcs if is_arc else hits.parts)[part])

    name = f"{part}.{attribute}"
    return Variable(name, name, own.kind, of, own.reads)


def _feature(name: str, index: Index, positions: Ints) -> Values:
    bundles = at_positions(index.column("feats"), positions)
    values = [features_in(bundle).get(name, NO_VALUE) for bundle in bundles.values]
    return Values.of_categories(Coded(values, bundles.codes))


def order(parts: Sequence[str], hits: Hits) -> Values:
    """The names as their words stand in the sentence, as in “S V O”."""
    positions = np.column_stack([hits.parts[part] for part in parts])
    orders = np.argsort(positions, axis=1, kind="stable")
    orders[(positions < 0).any(axis=1)] = -1
    rows, codes = np.unique(orders, axis=0, return_inverse=True)
    texts = [NO_VALUE if row[0] < 0 else " ".join(parts[n] for n in row) for row in rows.tolist()]
    return Values(texts, codes.ravel())


def distance(first: str, second: str, hits: Hits, signed: bool = False) -> Values:
    """The second word's place less the first's, so that neighbours are 1 apart."""
    one, other = hits.parts[first], hits.parts[second]
    deltas = np.where((one < 0) | (other < 0), np.nan, other - one)
    return Values.of_numbers(deltas if signed else np.abs(deltas))
