"""The measures of the CoNLL 2018 shared task, over the words for which each was checked."""

import functools
from collections.abc import Hashable, Sequence

from workbench.corpus.analysis import Analysis

LAS, UAS, UPOS, FEATS, LEMMAS = WORD_MEASURES = ("las", "uas", "upos", "feats", "lemmas")

_UNIVERSAL_FEATURES = frozenset(
    {"Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender"}
    | {"Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex"}
    | {"Tense", "VerbForm", "Voice"}
)


def compared_values(analysis: Analysis, measure: str) -> Sequence[Hashable]:
    """What the measure compares of each word, or `None` where the analysis does not say."""
    unknown = (None,) * len(analysis.tags)
    if measure == LAS:
        arcs = {arc.word: (arc.governor, universal_relation(arc.relation)) for arc in analysis.arcs}
        return list(map(arcs.get, range(len(unknown))))
    if measure == FEATS:
        return list(map(_universal_features, analysis.feats or unknown))
    columns = {UAS: analysis.governors, UPOS: analysis.upos, LEMMAS: analysis.lemmas}
    return columns[measure] or unknown


def word_verdicts(gold: Analysis, analysis: Analysis, measure: str) -> dict[int, bool]:
    """By each word that `gold` has checked. One that the analysis leaves open is wrong."""
    pairs = zip(compared_values(gold, measure), compared_values(analysis, measure), strict=True)
    return {word: right == given for word, (right, given) in enumerate(pairs) if right is not None}


def universal_relation(relation: str) -> str:
    """The relation without its subtype."""
    return relation.partition(":")[0]


@functools.lru_cache(10_000)
def _universal_features(feats: str | None) -> frozenset[str] | None:
    if feats is None:
        return None
    return frozenset(p for p in feats.split("|") if p.partition("=")[0] in _UNIVERSAL_FEATURES)
