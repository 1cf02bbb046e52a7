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
from workbench.models.linear.layer import Layer, pack_squares, unpack_squares
from workbench.models.linear.templates import MAX_TERMS, RESERVED_TERMS, MatrixTemplates
from workbench.models.model import Arrays
from workbench.models.pipeline.subject import feature_matrix, whole_spans
from workbench.models.pipeline.subject.decoder import PathWeights
from workbench.models.pipeline.subject.states import ROLES, tuple_shapes

_MAX_WEIGHT = 1e4
_TAGGER_WEIGHT = 1.0


@dataclass(frozen=True, eq=False)
class StructuredNet:
    terms: Sequence[str]  # the words, suffixes, shapes and sets of candidates that inputs name
    templates: Mapping[str, Any]  # as in structured-inputs.toml
    layers: Mapping[str, Layer[MatrixTemplates]]
    tuples: NDArray[np.float32]
    tuple_squares: NDArray[np.float32]  # the squared error that each tuple has met
    calibration: Calibration  # from the log odds of the winner's span
    tagger_weight: float = _TAGGER_WEIGHT  # the factor of a tag's score in Γ

    @classmethod
    def blank(cls, tagset: Tagset, templates: Mapping[str, Any] | None = None) -> "StructuredNet":
        if templates is None:
            templates = tomllib.loads((RESOURCES / "structured-inputs.toml").read_text("utf-8"))
        if not all(role in ROLES for roles in templates["role"].values() for role in roles):
            raise ValueError("a template names an unknown role")
        layers = {}
        outputs = {"tag": tag_outputs(tagset), "role": ROLES, "inversion": ("usual", "inverted")}
        for name, own in outputs.items():
            of_tokens = MatrixTemplates(list(templates[name]), feature_matrix.COLUMNS, reach=2)
            layers[name] = Layer.blank(of_tokens, own)
        if "span" in templates:  # Models of format 1 have none.
            of_parses = MatrixTemplates(templates["span"], whole_spans.COLUMNS, reach=0)
            layers["span"] = Layer.blank(of_parses, ("whole parse",))
        tuples = np.zeros(sum(map(math.prod, tuple_shapes(tagset))), np.float32)
        calibration = Calibration(np.array([1.0, 0.0]))
        return cls(RESERVED_TERMS, templates, layers, tuples, np.ones_like(tuples), calibration)

    def with_layer(self, name: str, layer: Layer[MatrixTemplates]) -> "StructuredNet":
        return replace(self, layers={**self.layers, name: layer})

    @functools.cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @functools.cached_property
    def path_weights(self) -> PathWeights:
        read = [[role in readers for readers in self.templates["role"].values()] for role in ROLES]
        roles, templates = np.nonzero(np.array(read))
        bounds = np.searchsorted(roles, np.arange(len(ROLES) + 1))
        of_roles = self.layers["role"].weights
        return PathWeights(self.tuples, of_roles, templates.copy(), bounds, self.tagger_weight)

    def to_arrays(self) -> Arrays:
        names = json.dumps({"terms": self.terms, "templates": self.templates}).encode()
        arrays: dict[str, NDArray[Any]] = {
            "names": np.frombuffer(names, np.uint8),
            "tuples": self.tuples,
            "tuple_squares": pack_squares(self.tuple_squares),
            "tagger_weight": np.array([self.tagger_weight]),
            "calibration": self.calibration.weights,
        }
        for name, layer in self.layers.items():
            arrays |= layer.to_arrays(name)
        return arrays

    @classmethod
    def from_arrays(cls, tagset: Tagset, arrays: Arrays) -> "StructuredNet":
        names = json.loads(arrays["names"].tobytes())
        blank, terms = cls.blank(tagset, names["templates"]), list(map(str, names["terms"]))
        if not len(RESERVED_TERMS) <= len(terms) <= MAX_TERMS:
            raise ValueError("the terms do not fit")
        layers = {name: layer.loaded(name, arrays) for name, layer in blank.layers.items()}
        tuples = _checked(arrays["tuples"], blank.tuples.shape).astype(np.float32)
        squares = unpack_squares(arrays["tuple_squares"], len(tuples))
        calibration = Calibration(_checked(arrays["calibration"], (2,)).astype(np.float64))
        (tagger_weight,) = _checked(arrays["tagger_weight"], (1,)).tolist()
        return cls(terms, blank.templates, layers, tuples, squares, calibration, tagger_weight)


def tag_outputs(tagset: Tagset) -> tuple[str, ...]:
    """The fine tags by number. Number 0 is for the edge of a sentence."""
    return "none", *tagset.fine_names


def _checked(weights: NDArray[np.floating], shape: tuple[int, ...]) -> NDArray[np.floating]:
    is_float = weights.dtype.kind == "f"
    if not (is_float and weights.shape == shape and (abs(weights) < _MAX_WEIGHT).all()):
        raise ValueError("the weights do not fit")
    return weights
