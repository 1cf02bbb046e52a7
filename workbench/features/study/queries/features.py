"""Morphological features by name, as both kinds of query and the variables read them."""

import numpy as np

from workbench.core.arrays import Ints
from workbench.features.study.index import Index
from workbench.services.fields import NO_VALUE, Coded

UNIVERSAL = frozenset(
    [
        "Abbr",
        "Animacy",
        "Aspect",
        "Case",
        "Clusivity",
        "Definite",
        "Degree",
        "Deixis",
        "DeixisRef",
        "Evident",
        "Foreign",
        "Gender",
        "Mood",
        "NounClass",
        "NumType",
        "Number",
        "Person",
        "Polarity",
        "Polite",
        "Poss",
        "PronType",
        "Reflex",
        "Tense",
        "Typo",
        "VerbForm",
        "Voice",
        "Gender__psor",
        "Number__psor",
        "Person__psor",
    ]
)
"""The features of Universal Dependencies, which may be asked for in any corpus."""


def features_in(written: str) -> dict[str, str]:
    """The features of a FEATS cell. `Number[psor]` is named `Number__psor`, as in Grew."""
    pairs = (pair.partition("=") for pair in written.split("|"))
    return {name.replace("[", "__").rstrip("]"): value for name, _, value in pairs if value}


def feature_names(index: Index, positions: Ints | None = None) -> list[str]:
    """The features that the words at these positions have, or that any word has."""
    if positions is None:
        cells = index.values_of("feats")
    else:
        column = index.column("feats")[positions]
        cells = [column.values[code] for code in np.flatnonzero(column.counts()).tolist()]
    return sorted({name for cell in cells for name in features_in(cell)})


def is_feature(index: Index, name: str) -> bool:
    return name in UNIVERSAL or name in feature_names(index)


def feature_column(index: Index, name: str) -> Coded:
    """The feature's value at each position. Several codes may stand for one value."""
    cells = index.column("feats")
    return Coded([features_in(cell).get(name, NO_VALUE) for cell in cells.values], cells.codes)
