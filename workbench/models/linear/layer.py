"""A layer of sparse, named weights: a row for each known input, and a column for each output."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.models.linear import hashing
from workbench.models.linear.names import LayerNames, WeightName, WeightOutput
from workbench.models.linear.softmax import EVERY_OUTPUT, ByAnswer, Outputs, add_weights
from workbench.models.linear.templates import NameList, NameLists, Templates

PRECISION = 2**-10
"""Trained weights are rounded to multiples of this, so that files are small."""
AT_ONCE = 10_000
"""How many options are best looked up together."""

Successors: TypeAlias = Mapping[int, Sequence[int]]
"""The numbers that take the place of a value's number. One that is not listed stays."""
AnyTemplates = TypeVar("AnyTemplates", bound=Templates)


@dataclass(frozen=True, eq=False)
class Layer(Generic[AnyTemplates]):
    templates: AnyTemplates
    outputs: Sequence[str]
    keys: NDArray[np.int64]  # of the known inputs, in order
    weights: NDArray[np.float32]  # Row 0 holds zeros, and stands for every unknown input.
    squares: NDArray[np.float32] | None  # by row: the most squared error that a weight has met
    sentences: int = 0  # how many it has learned from

    @classmethod
    def blank(
        cls, templates: AnyTemplates, outputs: Sequence[str], keeps_squares: bool = True
    ) -> Self:
        weights = np.zeros((1, len(outputs)), np.float32)
        squares = np.ones(1, np.float32) if keeps_squares else None
        return cls(templates, outputs, np.empty(0, np.int64), weights, squares)

    @functools.cached_property
    def index(self) -> hashing.HashIndex:
        return hashing.make_index(self.templates.forms, self.keys)

    def inputs(
        self, values: NDArray[np.uint16], rows: NDArray[np.int64] | None = None
    ) -> NDArray[np.int32]:
        """For these rows of feature values, or for all: the row of weights of each template."""
        return hashing.locate(self.index, self.templates.columns(values, rows)).T

    def inputs_to_learn(
        self, values: NDArray[np.uint16], rows: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        """The same, laid out option by option, since learning takes one at a time."""
        inputs = np.empty((len(rows), len(self.templates.forms)), np.int32)
        for low in range(0, len(rows), AT_ONCE):
            inputs[low : low + AT_ONCE] = self.inputs(values, rows[low : low + AT_ONCE])
        return inputs

    def scores(
        self,
        inputs: NDArray[np.int32],
        priors: ByAnswer | None = None,
        outputs: Outputs = EVERY_OUTPUT,
    ) -> ByAnswer:
        if priors is None:
            priors = np.zeros((len(inputs), len(self.outputs)), np.float32)
        return add_weights(self.weights, np.ascontiguousarray(inputs.T), priors, outputs)

    def names(
        self, rows: NDArray[np.integer], outputs: Sequence[WeightOutput], lists: NameLists
    ) -> LayerNames:
        """The name of the weight that joins each of these rows to the output beside it."""
        distinct, numbers = np.unique(rows, return_inverse=True)
        describe = functools.partial(self.templates.describe, self.keys[distinct - 1], lists)
        return LayerNames(describe, numbers.tolist(), outputs)

    def options_with(
        self, values: NDArray[np.uint16], weight: WeightName, lists: NameLists
    ) -> NDArray[np.intp]:
        """The rows of feature values that have the weight's input."""
        rows = self.inputs(values)[:, self.templates.texts.index(weight.template)]
        known = np.unique(rows[rows > 0])
        is_it = [name == weight for name in self.names(known, [weight.output] * len(known), lists)]
        return np.flatnonzero(np.isin(rows, known[np.array(is_it, np.bool_)]))

    def grown(self, values: NDArray[np.uint16], rows: NDArray[np.int64], occurrences: int) -> Self:
        """A copy with zero weights for each new input that so many of these rows have, or more."""
        parts, columns = [self.keys], self.templates.columns(values, rows)
        for template in range(len(self.templates.forms)):
            keys = hashing.keys_at(self.templates.forms, template, columns)
            distinct, counts = np.unique(keys, return_counts=True)
            parts.append(distinct[counts >= occurrences])
        keys = np.sort(np.concatenate(parts))
        keys = keys[np.diff(keys, prepend=0) != 0]
        sources = np.zeros(len(keys), np.intp)
        sources[np.searchsorted(keys, self.keys)] = np.arange(1, len(self.weights))
        return self._with_inputs(keys, sources)

    def pruned(self, threshold: float) -> Self:
        """A rounded copy, without the inputs whose every weight is under the threshold."""
        kept = np.flatnonzero((np.abs(self.weights[1:]) >= threshold).any(axis=1))
        layer = self._with_inputs(self.keys[kept], kept + 1)
        weights = np.where(np.abs(layer.weights) < threshold / 4, 0, layer.weights)
        layer.weights[:] = (weights / PRECISION).round() * PRECISION
        return layer

    def renumbered(self, successors: Mapping[NameList, Successors]) -> Self:
        """A layer with a copy of each input for each successor of its values, as for new tags."""
        readers = defaultdict[tuple[int, NameList], list[int]](list)
        for template, features in enumerate(self.templates.features):
            for position, feature in enumerate(features):
                names = self.templates.attributes[feature].values
                if isinstance(names, NameList) and names in successors:
                    readers[position, names].append(template)
        keys, sources = self.keys, np.arange(1, len(self.weights))
        for (position, names), templates in readers.items():
            numbers, values = hashing.unpack(keys)
            old = values[:, position]
            changing = np.isin(numbers, templates) & np.isin(old, list(successors[names]))
            following = [successors[names][value] for value in old[changing].tolist()]
            copied = np.repeat(np.flatnonzero(changing), list(map(len, following)))
            new = np.fromiter(itertools.chain.from_iterable(following), np.int64)
            changes = new - old[copied] << hashing.VALUE_BITS * position
            keys = np.concatenate([keys[~changing], keys[copied] + changes])
            sources = np.concatenate([sources[~changing], sources[copied]])
        keys, firsts = np.unique(keys, return_index=True)
        return self._with_inputs(keys, sources[firsts])

    def _with_inputs(self, keys: NDArray[np.int64], sources: NDArray[np.intp]) -> Self:
        """A layer of these inputs, each with a copy of one of this layer's rows."""
        rows = np.append(0, sources)
        squares = None if self.squares is None else self.squares[rows]
        return replace(self, keys=keys, weights=self.weights[rows], squares=squares)

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        """Differences between keys, and each output's weights as whole numbers, compress well."""
        multiples = (self.weights[1:].T / PRECISION).round()
        is_small = np.abs(multiples).max(initial=0) <= np.iinfo(np.int16).max
        arrays = {
            f"{name}_keys": np.diff(self.keys, prepend=0),
            f"{name}_weights": multiples.astype(np.int16 if is_small else np.int32, order="C"),
            f"{name}_sentences": np.array([self.sentences]),
        }
        if self.squares is not None:
            arrays[f"{name}_squares"] = pack_squares(self.squares)
        return arrays

    def loaded(self, name: str, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """This blank layer with stored weights. Raises `ValueError` or `KeyError` for a misfit."""
        steps, multiples, count = (arrays[f"{name}_{n}"] for n in ("keys", "weights", "sentences"))
        are_whole = multiples.dtype in (np.int16, np.int32) and steps.dtype == np.int64
        if not (are_whole and steps.ndim == 1 and count.shape == (1,) and 0 <= count[0] < 2**31):
            raise ValueError(f"the arrays of the layer {name} are not of whole numbers")
        keys = np.cumsum(steps)
        templates = hashing.templates_of(keys)
        are_known = (templates >= 0) & (templates < len(self.templates.forms))
        if not ((steps > 0) & are_known).all() or multiples.shape != (len(self.outputs), len(keys)):
            raise ValueError(f"the weights of the layer {name} do not fit its templates")
        weights = np.zeros((len(keys) + 1, len(self.outputs)), np.float32)
        np.multiply(multiples.T, PRECISION, out=weights[1:], dtype=np.float32)
        squares = None
        if self.squares is not None:
            squares = unpack_squares(arrays[f"{name}_squares"], len(weights))
        return replace(self, keys=keys, weights=weights, squares=squares, sentences=int(count[0]))


def pack_squares(squares: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Sums of squared errors as powers of two, which is precise enough for fine-tuning."""
    return np.log2(squares).round().astype(np.uint8)


def unpack_squares(powers: NDArray[np.uint8], count: int) -> NDArray[np.float32]:
    if powers.shape != (count,) or powers.dtype != np.uint8 or powers.max() > 64:
        raise ValueError("the squared errors do not fit")
    return np.exp2(powers, dtype=np.float32)
