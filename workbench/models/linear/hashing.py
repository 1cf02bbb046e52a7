"""The keys of inputs, and the hash table that finds each key's row of weights.

A key packs a template's number with the values of its features, so it can be read back exactly.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel

MAX_TEMPLATES = 255
MAX_FEATURES = 4
VALUE_BITS = 16
"""What each feature has of a key. The last of four has only 7, as the template needs the rest."""

_TEMPLATE_SHIFT = 55
_RUN = 1024  # rows that are looked up for one template at a time, to stay in the processor's cache
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_MOST_ROWS = 2**24 - 1
_ROW_BITS, _ROW_MASK = np.uint64(_MOST_ROWS.bit_length()), np.uint64(_MOST_ROWS)
_PROBES = 64  # a key that finds no slot among so many is left out, so that no search is long


class HashIndex(NamedTuple):
    """A hash table from an input's key to its row of weights. Row 0 is for all unknown inputs."""

    forms: NDArray[np.int64]  # by template: the mask of its features, and the offset of each
    slots: NDArray[np.uint64]  # the low bits of a key's hash, then its row; 0 if free
    shift: np.uint64  # leaves of a hash the slot where its search begins


def make_index(forms: NDArray[np.int64], keys: NDArray[np.int64]) -> HashIndex:
    bits = (3 * len(keys) + 1).bit_length()
    index = HashIndex(forms, np.zeros(2**bits + _PROBES + 1, np.uint64), np.uint64(64 - bits))
    _fill(index, keys)
    return index


def key_mask(bits: Sequence[int]) -> int:
    """The mask that keeps so many of the low bits of each feature's value."""
    mask = sum((1 << kept) - 1 << VALUE_BITS * position for position, kept in enumerate(bits))
    return mask % (1 << _TEMPLATE_SHIFT)


def templates_of(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return (keys >> _TEMPLATE_SHIFT) - 1


def unpack(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The template of each key, and the values of its features."""
    packed, shifts = keys & 2**_TEMPLATE_SHIFT - 1, VALUE_BITS * np.arange(MAX_FEATURES)
    return templates_of(keys), packed[:, None] >> shifts & 2**VALUE_BITS - 1


def keys_at(
    forms: NDArray[np.int64], template: int, matrix: NDArray[np.uint16], rows: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The keys of the inputs that one template makes of these rows of the matrix."""
    mask, *offsets = forms[template].tolist()
    flat, places = matrix.reshape(-1), rows * matrix.shape[1]
    keys = np.zeros(len(rows), np.int64)
    for feature, offset in enumerate(offsets):
        if mask >> VALUE_BITS * feature:
            keys |= flat[places + offset].astype(np.int64) << VALUE_BITS * feature
    return keys & mask | (template + 1) << _TEMPLATE_SHIFT


@kernel
def locate(
    index: HashIndex, matrix: NDArray[np.uint16], rows: NDArray[np.int64]
) -> NDArray[np.int32]:
    """The inputs that each of these rows of the matrix has, one for each template."""
    forms, slots, shift = index
    flat, width = matrix.reshape(-1), matrix.shape[1]
    inputs, displaced = np.empty((len(rows), len(forms)), np.int32), np.empty(_RUN + 1, np.int64)
    hashes, held = np.empty(_RUN, np.uint64), np.empty(_RUN, np.uint64)
    for low in range(0, len(rows), _RUN):
        run, located = rows[low : low + _RUN], inputs[low : low + _RUN]
        for template in range(len(forms)):
            mask, number = forms[template, 0], (template + 1) << _TEMPLATE_SHIFT
            first, second = forms[template, 1], forms[template, 2]
            third, fourth = forms[template, 3], forms[template, 4]
            for row in range(len(run)):
                place = run[row] * width
                values = np.int64(flat[np.uint64(place + first)])
                values |= np.int64(flat[np.uint64(place + second)]) << VALUE_BITS
                values |= np.int64(flat[np.uint64(place + third)]) << 2 * VALUE_BITS
                values |= np.int64(flat[np.uint64(place + fourth)]) << 3 * VALUE_BITS
                hashes[row] = _hash(values & mask | number)
            # These loops take no branch, so the processor waits for many slots at once.
            for row in range(len(run)):
                held[row] = slots[hashes[row] >> shift]
            count = 0
            for row in range(len(run)):
                rest = held[row] ^ hashes[row] << _ROW_BITS
                located[row, template], displaced[count] = rest * (rest <= _ROW_MASK), row
                count += (held[row] != 0) & (rest > _ROW_MASK)
            for place in range(count):
                row = displaced[place]
                located[row, template] = slots[_find(slots, shift, hashes[row])] & _ROW_MASK
    return inputs


@inner
def _hash(key: int) -> np.uint64:
    mixed = (np.uint64(key) ^ np.uint64(key) >> np.uint64(29)) * _SPREAD
    return mixed ^ mixed >> np.uint64(32)


@inner
def _find(slots: NDArray[np.uint64], shift: np.uint64, hashed: np.uint64) -> np.uint64:
    """The key's slot, or else the free slot where it belongs, or else the last."""
    for slot in range(hashed >> shift, (hashed >> shift) + np.uint64(_PROBES)):
        if slots[slot] == 0 or slots[slot] ^ hashed << _ROW_BITS <= _ROW_MASK:
            return np.uint64(slot)
    return np.uint64(len(slots) - 1)


@kernel
def _fill(index: HashIndex, keys: NDArray[np.int64]) -> None:
    _, slots, shift = index
    for number in range(min(len(keys), _MOST_ROWS)):
        hashed = _hash(keys[number])
        slots[_find(slots, shift, hashed)] = hashed << _ROW_BITS | np.uint64(number + 1)
        slots[-1] = 0
