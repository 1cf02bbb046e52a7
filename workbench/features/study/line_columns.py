"""Hits in the order of their lines, with the values of the study's variables beside them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints
from workbench.features.study.hits import Hits, LineSettings
from workbench.features.study.variables.finding import if_found
from workbench.features.study.variables.variable import Values
from workbench.languages.alphabet import alphabetical


@dataclass(frozen=True, eq=False)
class ArrangedLines:
    hits: Hits
    columns: Mapping[str, Values]  # of the variables that are not hidden


def arranged_lines(hits: Hits, settings: LineSettings) -> ArrangedLines:
    """Lines that have the same value in the column `sorted_by` keep the order of the settings."""
    hits, name = hits.arranged(settings), settings.sorted_by
    if name and name not in settings.hidden and (variable := if_found(hits, name)):
        hits = hits[
            np.argsort(_ranks(variable.of(hits), hits.index.vocabulary.language), kind="stable")
        ]
    shown = (own.name for own in hits.variables if own.name not in settings.hidden)
    variables = filter(None, (if_found(hits, name) for name in shown))
    return ArrangedLines(hits, {variable.name: variable.of(hits) for variable in variables})


def _ranks(values: Values, language: str) -> Ints:
    """Values that have no order of their own go by the alphabet. A missing one comes last."""
    ranks = np.arange(len(values.values))
    if not values.is_ordered:
        keys = list(map(alphabetical(language), values.values))
        ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    return np.where(values.missing, len(ranks), ranks[values.codes])
