"""All that the structured net has learned, and how it is stored."""

import functools
import json
import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.paths import RESOURCES
from workbench.corpus.tagset import Tagset
from workbench.models.calibration import Calibration
from workbench.models.model import Arrays
from workbench.models.pipeline.subject import whole_spans
from workbench.models.pipeline.subject.decoder import PathWeights
from workbench.models.pipeline.subject.layers import Layer
from workbench.models.pipeline.subject.links import TEMPLATE_SHIFT
from workbench.models.pipeline.subject.states import ROLES, tuple_shapes
from workbench.models.pipeline.subject.words import MAX_TERMS, RESERVED_TERMS

_MAX_WEIGHT = 1e4
_USUAL_SQUARES = 64
_MOST_CELLS = 2**27


@dataclass(frozen=True, eq=False)
class StructuredNet:
    terms: Sequence[str]  # the words, suffixes, shapes and sets of candidates that inputs name
    inputs: Mapping[str, Any]  # the templates, as in structured-inputs.toml
    layers: Mapping[str, Layer]
    tuples: NDArray[np.float32]
    tuple_squares: NDArray[np.float32]  # the squared error that each tuple has met
    calibration: Calibration  # from the log odds of the winner's span

    @classmethod
    def blank(cls, tagset: Tagset, inputs: Mapping[str, Any] | None = None) -> "StructuredNet":
        if inputs is None:
            inputs = tomllib.loads((RESOURCES / "structured-inputs.toml").read_text("utf-8"))
        layers = {
            "tag": Layer.blank(inputs["tag"], len(tagset.fine_names) + 1),
            "role": Layer.blank(list(inputs["role"]), len(ROLES)),
            "inversion": Layer.blank(inputs["inversion"], 2),
        }
        if "span" in inputs:
            layers["span"] = Layer.blank(inputs["span"], 1, whole_spans.COLUMNS)
        tuples = np.zeros(sum(map(math.prod, tuple_shapes(tagset))), np.float32)
        calibration = Calibration(np.array([1.0, 0.0]))
        return cls(RESERVED_TERMS, inputs, layers, tuples, np.ones_like(tuples), calibration)

    @functools.cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @functools.cached_property
    def path_weights(self) -> PathWeights:
        read = [[role in readers for readers in self.inputs["role"].values()] for role in ROLES]
        roles, templates = np.nonzero(np.array(read))
        bounds = np.searchsorted(roles, np.arange(len(ROLES) + 1))
        return PathWeights(self.tuples, self.layers["role"].weights, templates.copy(), bounds)

    def to_arrays(self) -> Arrays:
        names = json.dumps({"terms": self.terms, "inputs": self.inputs}).encode()
        arrays: dict[str, NDArray[Any]] = {
            "names": np.frombuffer(names, np.uint8),
            "tuples": self.tuples,
            "tuple_squares": _packed(self.tuple_squares),
        }
        for name, layer in self.layers.items():
            cells = np.flatnonzero(layer.weights)
            arrays[f"{name}_keys"], arrays[f"{name}_steps"] = layer.keys, np.diff(cells, prepend=0)
            arrays[f"{name}_weights"] = layer.weights.reshape(-1)[cells]
            arrays[f"{name}_squares"] = _packed(layer.squares)
        return arrays | {"calibration": self.calibration.weights}

    @classmethod
    def from_arrays(cls, tagset: Tagset, arrays: Arrays) -> "StructuredNet":
        names = json.loads(arrays["names"].tobytes())
        blank, terms = cls.blank(tagset, names["inputs"]), list(map(str, names["terms"]))
        if not len(RESERVED_TERMS) <= len(terms) <= MAX_TERMS:
            raise ValueError("the terms do not fit")
        if not all(role in ROLES for roles in blank.inputs["role"].values() for role in roles):
            raise ValueError("a template names an unknown role")
        stored = {f"{name}_squares" in arrays for name in ("tuple", *blank.layers)}
        if len(stored) > 1:
            raise ValueError("some of the squared errors are missing")
        layers = {name: _filled(layer, name, arrays) for name, layer in blank.layers.items()}
        tuples = _checked(arrays["tuples"], blank.tuples.shape).astype(np.float32)
        calibration = Calibration(_checked(arrays["calibration"], (2,)).astype(np.float64))
        squares = _unpacked(arrays.get("tuple_squares"), tuples)
        return cls(terms, blank.inputs, layers, tuples, squares, calibration)


def _filled(blank: Layer, name: str, arrays: Arrays) -> Layer:
    """The stored layer. A file has its non-zero weights, each with its offset from the last."""
    keys, steps, width = arrays[f"{name}_keys"], arrays[f"{name}_steps"], blank.weights.shape[1]
    if any(array.dtype != np.int64 or array.ndim != 1 for array in (keys, steps)):
        raise ValueError(f"the {name} links are not lists of whole numbers")
    cells, size = np.cumsum(steps), (len(keys) + 1) * width
    in_order = (np.diff(keys, prepend=0) > 0).all()
    numbers = keys >> TEMPLATE_SHIFT
    in_range = _within(numbers, 1, len(blank.features) + 1) and _within(cells, width, size)
    if not (in_order and in_range and size <= _MOST_CELLS):
        raise ValueError(f"the {name} links do not fit")
    weights = np.zeros(size, np.float32)
    weights[cells] = _checked(arrays[f"{name}_weights"], cells.shape)
    rows = weights.reshape(-1, width)
    squares = _unpacked(arrays.get(f"{name}_squares"), rows)
    return replace(blank, keys=keys, weights=rows, squares=squares)


def _packed(squares: NDArray[np.float32]) -> NDArray[np.uint8]:
    return np.log2(squares).round().astype(np.uint8)


def _unpacked(
    powers: NDArray[np.uint8] | None, weights: NDArray[np.float32]
) -> NDArray[np.float32]:
    """The squared errors. Format 1 has none, so every weight that it learned gets the same."""
    if powers is None:
        sizes = np.abs(weights).reshape(len(weights), -1).max(axis=1)
        return np.where(sizes, _USUAL_SQUARES, 1).astype(np.float32)
    if powers.shape != weights.shape[:1] or powers.dtype != np.uint8 or powers.max() > 64:
        raise ValueError("the squared errors do not fit")
    return np.exp2(powers, dtype=np.float32)


def _within(numbers: NDArray[np.int64], low: int, end: int) -> bool:
    return bool(((low <= numbers) & (numbers < end)).all())


def _checked(weights: NDArray[np.floating], shape: tuple[int, ...]) -> NDArray[np.floating]:
    if (
        weights.shape != shape
        or weights.dtype.kind != "f"
        or not (abs(weights) < _MAX_WEIGHT).all()
    ):
        raise ValueError("the weights do not fit")
    return weights
