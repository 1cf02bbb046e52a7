"""All that the structured net has learned, and how it is stored."""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import Tagset
from workbench.parsing.model import Arrays
from workbench.parsing.structured.decoder import (
    FREE,
    LATTICE_WEIGHT,
    SHORTLIST_MARGIN,
    Batch,
    PathWeights,
    Shortlists,
)
from workbench.parsing.structured.layers import Layer, Template, blank_layers
from workbench.parsing.structured.links import Choices, Links, score_options
from workbench.parsing.structured.spans import SPAN_WIDTH
from workbench.parsing.structured.states import ROLES, tuple_shapes
from workbench.parsing.structured.tagger import describe_sentences, guess_tags
from workbench.parsing.structured.words import MAX_TERMS, RESERVED_TERMS

_MOST_LINKS = 4_000_000
_HEAVIEST = 1e4


@dataclass(frozen=True, eq=False)
class StructuredNet:
    terms: Sequence[str]  # the words, suffixes, shapes and sets of candidates that inputs name
    layers: Mapping[str, Layer]
    tuples: NDArray[np.float32]
    calibration: NDArray[np.float64]  # the slope and the offset of the winner's log odds

    @classmethod
    def blank(cls, tagset: Tagset) -> "StructuredNet":
        size = sum(np.prod(shape) for shape in tuple_shapes(tagset))
        return cls(RESERVED_TERMS, blank_layers(), np.zeros(size, np.float32), np.array([1.0, 0.0]))

    @functools.cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @property
    def path_weights(self) -> PathWeights:
        return PathWeights(self.tuples, self.layers["role"].links, self.layers["role"].role_bounds)

    def to_arrays(self) -> Arrays:
        templates = {name: [t.text for t in layer.templates] for name, layer in self.layers.items()}
        names = json.dumps({"terms": self.terms, "templates": templates}).encode()
        arrays = {"names": np.frombuffer(names, np.uint8), "tuples": self.tuples}
        for name, layer in self.layers.items():
            arrays[f"{name}_keys"], arrays[f"{name}_weights"] = layer.entries()
        return arrays | {"calibration": self.calibration}

    @classmethod
    def from_arrays(cls, tagset: Tagset, arrays: Arrays) -> "StructuredNet":
        blank, names = cls.blank(tagset), json.loads(arrays["names"].tobytes())
        terms = [str(term) for term in names["terms"]]
        if not len(RESERVED_TERMS) <= len(terms) <= MAX_TERMS:
            raise ValueError("the terms do not fit")
        layers = {}
        for name in blank.layers:
            templates = [Template(str(text)) for text in names["templates"][name]]
            if any(t.group not in (ROLES if name == "role" else (name,)) for t in templates):
                raise ValueError(f"a template does not belong among those for the {name}")
            keys = arrays[f"{name}_keys"]
            if keys.dtype != np.int64 or keys.ndim != 1 or len(keys) > _MOST_LINKS:
                raise ValueError(f"the {name} links do not fit")
            weights = _checked(arrays[f"{name}_weights"], keys.shape).astype(np.float32)
            layers[name] = Layer.of(templates, keys, weights)
        tuples = _checked(arrays["tuples"], blank.tuples.shape).astype(np.float32)
        return cls(terms, layers, tuples, _checked(arrays["calibration"], (2,)).astype(np.float64))


def _checked(weights: NDArray[np.floating], shape: tuple[int, ...]) -> NDArray[np.floating]:
    if weights.shape != shape or weights.dtype.kind != "f" or not all(abs(weights) < _HEAVIEST):
        raise ValueError("the weights do not fit")
    return weights


def tagged_batch(
    tagger: Links,
    sheet: NDArray[np.uint16],
    bounds: NDArray[np.int64],
    landmarks: NDArray[np.int64],
) -> Batch:
    """Guess the tags from the lexicon's likeliest, and describe the sheet anew by the guesses."""
    describe_sentences(sheet, bounds, landmarks)
    scores = guess_tags(tagger, sheet)
    describe_sentences(sheet, bounds, landmarks)
    return Batch(sheet, bounds, scores, np.full((len(bounds), 3), FREE, np.int64))


def span_choices(found: Shortlists) -> Choices:
    """Each shortlist as a question, with nothing yet marked as right."""
    count = len(found.scores)
    places, priors = np.arange(count) * SPAN_WIDTH, found.scores.astype(np.float32)
    labels, right = np.zeros(count, np.int64), np.zeros(count, np.bool_)
    return Choices(found.facts.reshape(-1), found.bounds, places, labels, priors, right)


def inversion_choices(facts: NDArray[np.uint16]) -> Choices:
    """For each of these paths, the options “as it seems” and “inverted”."""
    options = np.arange(2 * len(facts))
    bounds, priors = np.arange(len(facts) + 1) * 2, np.zeros(len(options), np.float32)
    places, right = options // 2 * SPAN_WIDTH, np.zeros(len(options), np.bool_)
    return Choices(facts.reshape(-1), bounds, places, options % 2, priors, right)


def scores_of(links: Links, choices: Choices) -> NDArray[np.float64]:
    return score_options(links, choices, 0, len(choices.places))


def winners(found: Shortlists, gammas: NDArray[np.float64]) -> NDArray[np.intp]:
    """The path with the highest Γ in each shortlist."""
    owners = np.repeat(np.arange(len(found.relaxed)), np.diff(found.bounds))
    return np.lexsort((-gammas, owners))[found.bounds[:-1]]


def span_log_odds(
    found: Shortlists, gammas: NDArray[np.float64], chosen: NDArray[np.intp]
) -> NDArray[np.float64]:
    """For a chosen path of each shortlist: its span against all others, listed or not."""
    starts, sizes = found.bounds[:-1], np.diff(found.bounds)
    spans = found.placements[:, :2]
    alike = (spans == spans[np.repeat(chosen, sizes)]).all(axis=1)
    ours = np.logaddexp.reduceat(np.where(alike, gammas, -np.inf), starts)
    theirs = np.logaddexp.reduceat(np.where(alike, -np.inf, gammas), starts)
    unlisted = gammas[starts] - LATTICE_WEIGHT * SHORTLIST_MARGIN
    odds: NDArray[np.float64] = ours - np.logaddexp(theirs, unlisted)
    return odds
