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
_RUN = 128  # rows whose inputs are looked up together, to stay in the processor's cache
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
    index = HashIndex(forms, np.zeros(2**bits + _PROBES, np.uint64), np.uint64(64 - bits))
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
    templates = len(index.forms)
    inputs = np.empty((len(rows), templates), np.int32)
    room = min(_RUN, len(rows)) * templates
    keys, held, waiting = (
        np.empty(room, np.uint64),
        np.empty(room, np.uint64),
        np.empty(room, np.uint64),
    )
    for low in range(0, len(rows), _RUN):
        run = rows[low : low + _RUN]
        _pack_keys(index.forms, matrix, run, keys)
        _look_up(index, keys, inputs[low : low + _RUN].reshape(-1), held, waiting)
    return inputs


@inner
def _pack_keys(
    forms: NDArray[np.int64],
    matrix: NDArray[np.uint16],
    rows: NDArray[np.int64],
    keys: NDArray[np.uint64],
) -> None:
    """Fill in the first row's key for each template, then the second row's, and so on."""
    flat, width = matrix.reshape(-1), matrix.shape[1]
    for template in range(len(forms)):
        mask, number = forms[template, 0], (template + 1) << _TEMPLATE_SHIFT
        first, second = forms[template, 1], forms[template, 2]
        third, fourth = forms[template, 3], forms[template, 4]
        for row in range(len(rows)):
            place = rows[row] * width
            values = np.int64(flat[np.uint64(place + first)])
            values |= np.int64(flat[np.uint64(place + second)]) << VALUE_BITS
            values |= np.int64(flat[np.uint64(place + third)]) << 2 * VALUE_BITS
            values |= np.int64(flat[np.uint64(place + fourth)]) << 3 * VALUE_BITS
            keys[np.uint64(row * len(forms) + template)] = values & mask | number


@inner
def _look_up(
    index: HashIndex,
    keys: NDArray[np.uint64],
    inputs: NDArray[np.int32],
    held: NDArray[np.uint64],
    waiting: NDArray[np.uint64],
) -> None:
    """Fill `inputs` with the rows of the first keys. `keys`, `held` and `waiting` are overwritten.

    Each loop does one thing and takes no branch. So the arithmetic is vectorised, and the
    processor waits for many slots at once.
    """
    _, slots, shift = index
    hashes, count = keys, np.uint64(0)
    for key in range(len(inputs)):
        hashes[key] = _hash(keys[key])
    for key in range(len(inputs)):
        held[key] = slots[hashes[key] >> shift]
    for key in range(len(inputs)):
        inputs[key], held[key] = _match(held[key], hashes[key])
    for key in range(len(inputs)):
        waiting[count] = key
        count += held[key]
    # The keys that met another in their slot all try the next slot, until none is left.
    for probe in range(1, _PROBES):
        displaced, count = waiting[:count], np.uint64(0)
        if not len(displaced):
            break
        for place in displaced:
            slot = (hashes[place] >> shift) + np.uint64(probe)
            inputs[place], is_displaced = _match(slots[slot], hashes[place])
            waiting[count] = place
            count += is_displaced


@inner
def _match(held: np.uint64, hashed: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The row in a slot, or 0 unless it is this key's; and 1 if the slot holds another key."""
    rest = held ^ hashed << _ROW_BITS
    return rest if rest <= _ROW_MASK else np.uint64(0), np.uint64((held != 0) & (rest > _ROW_MASK))


@inner
def _hash(key: np.integer) -> np.uint64:
    mixed = (np.uint64(key) ^ np.uint64(key) >> np.uint64(29)) * _SPREAD
    return mixed ^ mixed >> np.uint64(32)


@kernel
def _fill(index: HashIndex, keys: NDArray[np.int64]) -> None:
    _, slots, shift = index
    for number in range(min(len(keys), _MOST_ROWS)):
        hashed = _hash(keys[number])
        for slot in range(hashed >> shift, (hashed >> shift) + np.uint64(_PROBES)):
            if not slots[slot]:
                slots[slot] = hashed << _ROW_BITS | np.uint64(number + 1)
                break
