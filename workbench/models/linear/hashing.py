"""The keys of inputs, and the hash table that finds each key's row of weights.

A key packs a template's number with the values of its features, so it can be read back exactly.
Values and inputs are held in columns, one for each feature or template. So the processor packs and
hashes several keys at once, and one template's part of the table stays in its cache.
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
_RUN = 512  # options whose keys are looked up together
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_MOST_ROWS = 2**24 - 1
_ROW_BITS, _ROW_MASK = np.uint64(_MOST_ROWS.bit_length()), np.uint64(_MOST_ROWS)
_PROBES = 64  # a key that finds no slot among so many is left out, so that no search is long


class HashIndex(NamedTuple):
    """A hash table from an input's key to its row of weights. Row 0 is for all unknown inputs."""

    forms: NDArray[np.int64]  # by template: the mask of its features, and the number of each
    slots: NDArray[np.uint64]  # the low bits of a key's hash, then its row; 0 if free
    starts: NDArray[np.uint64]  # by template: the first of its slots
    shifts: NDArray[np.uint64]  # by template: leaves of a hash the slot where its search begins


def make_index(forms: NDArray[np.int64], keys: NDArray[np.int64]) -> HashIndex:
    counts = np.bincount(templates_of(keys), minlength=len(forms)).tolist()
    bits = np.array([(3 * count + 1).bit_length() for count in counts], np.uint64)
    sizes = 2**bits + _PROBES
    index = HashIndex(forms, np.zeros(sizes.sum(), np.uint64), sizes.cumsum() - sizes, 64 - bits)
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
    forms: NDArray[np.int64], template: int, columns: NDArray[np.uint16]
) -> NDArray[np.int64]:
    """The key of the input that one template makes of each option's values."""
    mask, *features = forms[template].tolist()
    keys = np.zeros(columns.shape[1], np.int64)
    for position, feature in enumerate(features):
        if mask >> VALUE_BITS * position:
            keys |= columns[feature].astype(np.int64) << VALUE_BITS * position
    return keys & mask | (template + 1) << _TEMPLATE_SHIFT


@kernel
def locate(index: HashIndex, columns: NDArray[np.uint16]) -> NDArray[np.int32]:
    """By template and option: the input's row. `columns` has the values by feature and option.

    Each loop does one thing and takes no branch. So the arithmetic is vectorised, and the
    processor waits for many slots at once.
    """
    forms, slots, starts, shifts = index
    inputs = np.empty((len(forms), columns.shape[1]), np.int32)
    hashes, held, waiting = (
        np.empty(_RUN, np.uint64),
        np.empty(_RUN, np.uint64),
        np.empty(_RUN, np.uint64),
    )
    for template in range(len(forms)):
        mask, number = forms[template, 0], (template + 1) << _TEMPLATE_SHIFT
        first, second = np.uint64(forms[template, 1]), np.uint64(forms[template, 2])
        third, fourth = np.uint64(forms[template, 3]), np.uint64(forms[template, 4])
        start, shift = starts[template], shifts[template]
        for place in range(0, columns.shape[1], _RUN):
            low, size = np.uint64(place), np.uint64(min(_RUN, columns.shape[1] - place))
            for key in range(size):
                values = np.int64(columns[first, low + key])
                values |= np.int64(columns[second, low + key]) << VALUE_BITS
                values |= np.int64(columns[third, low + key]) << 2 * VALUE_BITS
                values |= np.int64(columns[fourth, low + key]) << 3 * VALUE_BITS
                hashes[key] = _hash(values & mask | number)
            for key in range(size):
                held[key] = slots[start + (hashes[key] >> shift)]
            for key in range(size):
                inputs[template, low + key], held[key] = _match(held[key], hashes[key])
            count = np.uint64(0)
            for key in range(size):
                waiting[count] = key
                count += held[key]
            # The keys that met another in their slot all try the next slot, until none is left.
            for probe in range(1, _PROBES):
                displaced, count = count, np.uint64(0)
                if not displaced:
                    break
                for turn in range(displaced):
                    key = waiting[turn]
                    slot = start + (hashes[key] >> shift) + np.uint64(probe)
                    inputs[template, low + key], is_displaced = _match(slots[slot], hashes[key])
                    waiting[count] = key
                    count += is_displaced
    return inputs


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
    _, slots, starts, shifts = index
    for number in range(min(len(keys), _MOST_ROWS)):
        hashed, template = _hash(keys[number]), (keys[number] >> _TEMPLATE_SHIFT) - 1
        first = starts[template] + (hashed >> shifts[template])
        for slot in range(first, first + np.uint64(_PROBES)):
            if not slots[slot]:
                slots[slot] = hashed << _ROW_BITS | np.uint64(number + 1)
                break
