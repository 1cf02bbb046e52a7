"""Sparse weights. An input is a template filled in with facts, and its link is found by hashing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel

MAX_TEMPLATES = 255
FACTS = 4
"""The most that a template joins. Each has 16 bits of a key, but the last has only 7."""

_TEMPLATE_SHIFT = 55
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_PROBES = 64  # a crowded table takes no more links, so that no search is long
_NEGLIGIBLE_ERROR = 0.01


class Links(NamedTuple):
    """A hash table. The last slot stands for every input without a link, and weighs 0."""

    templates: NDArray[np.int32]  # by template and fact: its offset and its mask
    keys: NDArray[np.int64]
    weights: NDArray[np.float32]


class Choices(NamedTuple):
    """Questions, each with options to choose from. Options run on from question to question."""

    facts: NDArray[np.uint16]
    bounds: NDArray[np.int64]  # each question's first option, and then the end
    places: NDArray[np.int64]  # where each option's facts lie
    labels: NDArray[np.int64]  # what tells apart the options that share their facts
    priors: NDArray[np.float32]
    right: NDArray[np.bool_]


def make_links(
    templates: NDArray[np.int32], keys: NDArray[np.int64], weights: NDArray[np.float32], spare: int
) -> Links:
    """A table of these links, with room for `spare` more."""
    slots = 2 ** (2 * (len(keys) + spare) + _PROBES).bit_length() + 1
    links = Links(templates, np.zeros(slots, np.int64), np.zeros(slots, np.float32))
    _fill(links, keys, weights)
    return links


def unpack(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The template of each key, and its facts."""
    facts = (keys[:, None] & (2**_TEMPLATE_SHIFT - 1)) >> (16 * np.arange(FACTS)) & 0xFFFF
    return (keys >> _TEMPLATE_SHIFT) - 1, facts


@kernel
def key_of(
    templates: NDArray[np.int32], template: int, facts: NDArray[np.uint16], place: int, label: int
) -> int:
    key = (template + 1) << _TEMPLATE_SHIFT | label << 48
    for fact in range(FACTS):
        value = facts[np.uint64(place + templates[template, fact, 0])]
        key |= np.int64(value & templates[template, fact, 1]) << (16 * fact)
    return key


@kernel
def find(keys: NDArray[np.int64], key: int) -> int:
    """The key's slot, or else the free slot where it belongs, or else the last."""
    last = len(keys) - 1
    slot = np.int64((np.uint64(key ^ key >> 29) * _SPREAD) >> np.uint64(32))
    for probe in range(_PROBES):
        found = (slot + probe) & (last - 1)
        if keys[found] == key or keys[found] == 0:
            return found
    return last


@kernel
def claim(keys: NDArray[np.int64], key: int) -> int:
    """The key's slot. The link appears if it is new."""
    slot = find(keys, key)
    if slot < len(keys) - 1:
        keys[slot] = key
    return slot


@kernel
def _fill(links: Links, keys: NDArray[np.int64], weights: NDArray[np.float32]) -> None:
    for index in range(len(keys)):
        links.weights[claim(links.keys, keys[index])] = weights[index]
    links.weights[-1] = 0


@kernel
def weigh(
    links: Links, first: int, end: int, facts: NDArray[np.uint16], place: int, label: int
) -> float:
    """The summed weight of the inputs that the templates from `first` to `end` make."""
    templates, keys, weights = links
    total = 0.0
    for template in range(first, end):
        total += weights[find(keys, key_of(templates, template, facts, place, label))]
    return total


@kernel
def nudge(
    weights: NDArray[np.float32], squares: NDArray[np.float32], slot: int, error: float, rate: float
) -> None:
    """One AdaGrad step: a link that has often moved moves less."""
    if slot < len(weights) - 1:
        squares[slot] += error * error
        weights[slot] += rate * error / np.sqrt(squares[slot])


@kernel
def score_options(links: Links, choices: Choices, first: int, end: int) -> NDArray[np.float64]:
    scores = np.empty(end - first)
    for option in range(first, end):
        place, label = choices.places[option], choices.labels[option]
        weight = weigh(links, np.int64(0), len(links.templates), choices.facts, place, label)
        scores[option - first] = choices.priors[option] + weight
    return scores


@kernel
def learn_choices(
    links: Links,
    squares: NDArray[np.float32],
    choices: Choices,
    questions: NDArray[np.int64],
    rate: float,
) -> None:
    """One pass of softmax regression, which makes each question's right options likelier."""
    templates, keys, weights = links
    for question in questions:
        first, end = choices.bounds[question], choices.bounds[question + 1]
        odds = score_options(links, choices, first, end)
        best, total, right = -np.inf, 0.0, 0.0
        for score in odds:
            best = max(best, score)
        for option in range(first, end):
            odds[option - first] = np.exp(max(odds[option - first] - best, -50.0))
            total += odds[option - first]
            right += odds[option - first] * choices.right[option]
        if right == 0:
            continue
        for option in range(first, end):
            error = odds[option - first] * (choices.right[option] / right - 1 / total)
            if abs(error) > _NEGLIGIBLE_ERROR:
                place, label = choices.places[option], choices.labels[option]
                for template in range(len(templates)):
                    key = key_of(templates, template, choices.facts, place, label)
                    nudge(weights, squares, claim(keys, key), error, rate)
