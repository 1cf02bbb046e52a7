"""Sparse weights. An input is a template filled in with features, and a hash finds its row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel

MAX_TEMPLATES = 255
MAX_FEATURES = 4
"""The most in one template. Each has 16 bits of a key, but the last has only 7."""
TEMPLATE_SHIFT = 55

_RUN = 1024  # rows that are looked up for one template at a time, to stay in the processor's cache
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_PROBES = 64  # a key that finds no slot among so many is left out, so that no search is long


class Index(NamedTuple):
    """A hash table from an input's key to its row of weights. Row 0 is for all unknown inputs."""

    forms: NDArray[np.int64]  # by template: the mask of its features, and the offset of each
    keys: NDArray[np.int64]
    rows: NDArray[np.int32]


def make_index(forms: NDArray[np.int64], keys: NDArray[np.int64]) -> Index:
    slots = 2 ** (3 * len(keys)).bit_length() + _PROBES + 1
    index = Index(forms, np.zeros(slots, np.int64), np.zeros(slots, np.int32))
    _fill(index, keys)
    return index


def unpack(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The template of each key, and its features."""
    features = (keys[:, None] & (2**TEMPLATE_SHIFT - 1)) >> (16 * np.arange(MAX_FEATURES)) & 0xFFFF
    return (keys >> TEMPLATE_SHIFT) - 1, features


def keys_at(
    forms: NDArray[np.int64], template: int, matrix: NDArray[np.uint16], rows: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The keys of the inputs that one template makes of these rows of the matrix."""
    mask, *offsets = forms[template].tolist()
    flat, places = matrix.reshape(-1), rows * matrix.shape[1]
    keys = np.zeros(len(rows), np.int64)
    for feature, offset in enumerate(offsets):
        if mask >> 16 * feature:
            keys |= flat[places + offset].astype(np.int64) << 16 * feature
    return keys & mask | (template + 1) << TEMPLATE_SHIFT


@kernel
def locate(index: Index, matrix: NDArray[np.uint16], rows: NDArray[np.int64]) -> NDArray[np.int32]:
    """The inputs that each of these rows of the matrix has, one for each template."""
    forms, keys, numbers = index
    flat, width = matrix.reshape(-1), matrix.shape[1]
    inputs, wanted = np.empty((len(rows), len(forms)), np.int32), np.empty(_RUN, np.int64)
    for low in range(0, len(rows), _RUN):
        run, found = rows[low : low + _RUN], inputs[low : low + _RUN]
        for template in range(len(forms)):
            mask, number = forms[template, 0], (template + 1) << TEMPLATE_SHIFT
            first, second = forms[template, 1], forms[template, 2]
            third, fourth = forms[template, 3], forms[template, 4]
            for row in range(len(run)):
                place = run[row] * width
                values = np.int64(flat[np.uint64(place + first)])
                values |= np.int64(flat[np.uint64(place + second)]) << 16
                values |= np.int64(flat[np.uint64(place + third)]) << 32
                values |= np.int64(flat[np.uint64(place + fourth)]) << 48
                wanted[row] = values & mask | number
            for row in range(len(run)):
                found[row, template] = numbers[_find(keys, wanted[row])]
    return inputs


@inner
def _find(keys: NDArray[np.int64], key: int) -> np.uint64:
    """The key's slot, or else the free slot where it belongs, or else the last."""
    wanted, one = np.uint64(key), np.uint64(1)
    slot = (wanted ^ wanted >> np.uint64(29)) * _SPREAD >> np.uint64(36)
    slot &= np.uint64(len(keys) - _PROBES - 2)
    # The first step takes no branch, and a second is rare. So the processor can run ahead.
    held = np.uint64(keys[slot])
    slot += min(held, held ^ wanted, one)
    for _ in range(_PROBES - 1):
        held = np.uint64(keys[slot])
        if min(held, held ^ wanted) == 0:
            return slot
        slot += one
    return np.uint64(len(keys) - 1)


@kernel
def _fill(index: Index, keys: NDArray[np.int64]) -> None:
    for number in range(len(keys)):
        slot = _find(index.keys, keys[number])
        index.keys[slot], index.rows[slot] = keys[number], number + 1
    index.rows[-1] = 0
