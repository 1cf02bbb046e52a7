"""The net's groups of sparse weights, each with its templates."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.models.pipeline.subject import links
from workbench.models.pipeline.subject.feature_matrix import COLUMNS, Column
from workbench.models.pruning import prune

_FEATURE = re.compile(r"([a-z_]+)([-+][12])?(?:/([1-4]))?")
_PRECISION = 2**-10  # Weights are rounded to this, so that files are small.


class Feature(NamedTuple):
    """One part of a template: `word`, `word-1` for the previous word, or `clauses_ahead/2`."""

    column: str
    shift: int
    landmarks: int  # how much of an outline is read


@dataclass(frozen=True, eq=False)
class Layer:
    """A row of weights for each known input, after a row of zeros for the unknown."""

    templates: Sequence[str]
    keys: NDArray[np.int64]  # in order
    weights: NDArray[np.float32]
    squares: NDArray[np.float32]  # by row: the most squared error that one of its weights has met
    columns: Mapping[str, Column]  # of the matrix that it reads

    @classmethod
    def blank(
        cls, templates: Sequence[str], width: int, columns: Mapping[str, Column] = COLUMNS
    ) -> "Layer":
        weights, squares = np.zeros((1, width), np.float32), np.ones(1, np.float32)
        return cls(templates, np.empty(0, np.int64), weights, squares, columns)

    @functools.cached_property
    def features(self) -> list[list[Feature]]:
        """Each template's features. Raises `ValueError` if there are more than a kernel reads."""
        features = [
            [_feature(text, self.columns) for text in template.split()]
            for template in self.templates
        ]
        if len(features) > links.MAX_TEMPLATES or not all(
            0 < len(own) <= links.MAX_FEATURES for own in features
        ):
            raise ValueError("there are too many templates, or too many features in one")
        return features

    @functools.cached_property
    def index(self) -> links.Index:
        return links.make_index(self._forms, self.keys)

    def grown(self, matrix: NDArray[np.uint16], rows: NDArray[np.int64], least: int) -> "Layer":
        """A copy with zero weights for each new input that occurs in `least` rows or more."""
        parts = [self.keys]
        for template in range(len(self.templates)):
            made = links.keys_at(self._forms, template, matrix, rows)
            seen, times = np.unique(made, return_counts=True)
            parts.append(seen[times >= least])
        keys = np.sort(np.concatenate(parts))
        keys = keys[np.diff(keys, prepend=0) != 0]
        rows = np.zeros(len(keys), np.intp)
        rows[np.searchsorted(keys, self.keys)] = np.arange(1, len(self.weights))
        return self.taking(keys, rows)

    def taking(self, keys: NDArray[np.int64], rows: NDArray[np.intp]) -> "Layer":
        """A layer of these inputs, each with a copy of one of this layer's rows."""
        rows = np.append(0, rows)
        return replace(self, keys=keys, weights=self.weights[rows], squares=self.squares[rows])

    def pruned(self, least: float) -> "Layer":
        """A rounded copy, without the inputs whose every weight is under `least`."""
        kept, rounded = prune(self.weights, least, least / 4, _PRECISION)
        return replace(self, keys=self.keys[kept[1:]], weights=rounded, squares=self.squares[kept])

    @functools.cached_property
    def _forms(self) -> NDArray[np.int64]:
        forms, names = (
            np.zeros((len(self.features), 1 + links.MAX_FEATURES), np.int64),
            list(self.columns),
        )
        for form, features in zip(forms, self.features, strict=True):
            mask = sum(
                16**feature.landmarks - 1 << 16 * place for place, feature in enumerate(features)
            )
            form[0] = mask % 2**links.TEMPLATE_SHIFT
            form[1 : 1 + len(features)] = [
                names.index(f.column) + f.shift * len(names) for f in features
            ]
        return forms


def _feature(text: str, columns: Mapping[str, Column]) -> Feature:
    match = _FEATURE.fullmatch(text)
    if not match or match[1] not in columns:
        raise ValueError(f"{text} is not a feature")
    return Feature(match[1], int(match[2] or 0), int(match[3] or 4))
