"""The structured net's weights by name, and those that a path reads."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import START, Tagset
from workbench.models.model import Contribution, Weights
from workbench.models.structured import feature_matrix, states
from workbench.models.structured.decoder import TAGGER_WEIGHT
from workbench.models.structured.feature_matrix import Column, Value
from workbench.models.structured.lattice import OPTION, tuple_links
from workbench.models.structured.layers import Feature
from workbench.models.structured.learning import roles_at
from workbench.models.structured.links import locate, unpack
from workbench.models.structured.net import StructuredNet
from workbench.models.structured.tagger import LEXICON_WEIGHT

_SCALES = {"tag": TAGGER_WEIGHT, "role": 1.0}
"""What turns each layer's weights into parts of Γ."""
_NEIGHBOURS = {-2: "second previous ", -1: "previous ", 0: "", 1: "next ", 2: "second next "}
_END = "end"


class WeightNames:
    def __init__(self, net: StructuredNet, tagset: Tagset) -> None:
        self._net, self._shapes = net, states.tuple_shapes(tagset)
        self._starts = np.cumsum([0, *map(math.prod, self._shapes)])
        self._symbols, self._tags = (*tagset.symbols, _END), ("none", *tagset.fine_names)
        most, bands = feature_matrix.MOST_COUNTED, itertools.pairwise(feature_matrix.SIZES)
        sizes = [f"{low}" if high == low + 1 else f"{low}–{high - 1}" for low, high in bands]
        self._readings: dict[Value, Sequence[str]] = {
            Value.TERM: [*net.terms[:2], *(f"“{term}”" for term in net.terms[2:])],
            Value.TAG: self._tags,
            Value.COUNT: [*map(str, range(most)), f"{most}+"],
            Value.SIZE: [*sizes, f"{feature_matrix.SIZES[-1]}+"],
        }
        self._headings = {
            "tag": [f"tag {tag}: " for tag in self._tags],
            "role": [f"{role}: " for role in states.ROLES],
        }

    def weights(self) -> Weights:
        links = np.flatnonzero(self._net.tuples)
        named = self._of_tuples(links)
        names, tuples = [name for name, _ in named], [symbols for _, symbols in named]
        values = [self._net.tuples[links]]
        for name, scale in _SCALES.items():
            layer, headings = self._net.layers[name], self._headings[name]
            inputs, (rows, columns) = self._of_keys(name, layer.keys), np.nonzero(layer.weights[1:])
            cells = zip(rows.tolist(), columns.tolist(), strict=True)
            names += [headings[column] + inputs[row] for row, column in cells]
            values.append(scale * layer.weights[rows + 1, columns])
        tuples += [()] * (len(names) - len(tuples))
        return Weights(names, tuples, np.concatenate(values, dtype=np.float64))

    def contributions(
        self,
        words: Sequence[str],
        matrices: tuple[NDArray[np.uint16], NDArray[np.uint16]],
        grammar: states.RuleArrays,
        path: NDArray[np.int32],
    ) -> list[Contribution]:
        """The named parts of the path's Γ, given the tagger's matrix and the lattice's."""
        links = tuple_links(grammar, path)
        values = self._net.tuples[links].tolist()
        named = zip(self._of_tuples(links), values, strict=True)
        parts = [Contribution(name, value) for (name, _), value in named]
        for word in range(len(words) + 1):
            row = feature_matrix.PADDING + word
            for role in roles_at(path, word):
                if role >= 0:
                    parts += self._read("role", matrices[1], row, role)
            guess = (
                matrices[1][row, feature_matrix.TAGS :]
                .tolist()
                .index(matrices[1][row, feature_matrix.GUESS])
            )
            if (option := int(path[word + 1, OPTION])) != guess:
                # A tag counts by how far it falls short of the word's guess.
                parts += self._of_tag(words[word], matrices[0], row, option)
                shortfall = self._of_tag(words[word], matrices[0], row, guess)
                parts += [Contribution(name, -value) for name, value in shortfall]
        return [part for part in parts if part.value]

    def _of_tag(
        self, word: str, rows: NDArray[np.uint16], row: int, option: int
    ) -> Iterator[Contribution]:
        tag, cost = (
            int(rows[row, feature_matrix.TAGS + option]),
            int(rows[row, feature_matrix.COSTS + option]),
        )
        share = -_SCALES["tag"] * LEXICON_WEIGHT * feature_matrix.COST_UNIT * cost
        yield Contribution(f"lexicon: how often “{word}” is {self._tags[tag]}", share)
        yield from self._read("tag", rows, row, tag)

    def _read(
        self, name: str, rows: NDArray[np.uint16], row: int, column: int
    ) -> Iterator[Contribution]:
        layer = self._net.layers[name]
        [inputs] = locate(layer.index, rows, np.array([row], np.int64))
        inputs = inputs[layer.weights[inputs, column] != 0]
        weights = (_SCALES[name] * layer.weights[inputs, column]).tolist()
        for text, weight in zip(self._of_keys(name, layer.keys[inputs - 1]), weights, strict=True):
            yield Contribution(self._headings[name][column] + text, weight)

    def _of_keys(self, name: str, keys: NDArray[np.int64]) -> list[str]:
        """The name of each input. The `keys` must be sorted."""
        layer, (numbers, values) = self._net.layers[name], unpack(keys)
        names: list[str] = []
        for number in dict.fromkeys(numbers.tolist()):
            features, own = layer.features[number], values[numbers == number].T.tolist()
            names += map(", ".join, zip(*map(self._spelled, features, own), strict=True))
        return names

    def _spelled(self, feature: Feature, values: list[int]) -> Iterator[str]:
        if feature.column == "nothing":
            return iter(["always"] * len(values))
        column = feature_matrix.COLUMNS[feature.column]
        title = _NEIGHBOURS[feature.shift] + column.name
        texts = {value: f"{title} {self._reading(feature, column, value)}" for value in set(values)}
        return map(texts.__getitem__, values)

    def _reading(self, feature: Feature, column: Column, value: int) -> str:
        if readings := self._readings.get(column.value):
            return readings[value] if value < len(readings) else "?"
        digits = [digit for shift in range(0, 16, 4) if (digit := value >> shift & 15)]
        landmarks = [(*feature_matrix.LANDMARKS, "?")[digit] for digit in digits]
        if column.value is Value.LANDMARK:
            return landmarks[0] if landmarks else "nothing"
        landmarks += ["…"] * (len(digits) == feature.landmarks)  # It may go on.
        in_order = landmarks[::-1] if column.value is Value.OUTLINE_BACK else landmarks
        return f"({' · '.join(in_order)})" if landmarks else "none"

    def _of_tuples(self, links: NDArray[np.int64]) -> list[tuple[str, tuple[str, ...]]]:
        """Each dense weight's name, and its symbols if it is a pair or triple of the paper's."""
        named: list[tuple[str, tuple[str, ...]]] = [("", ())] * len(links)
        blocks = np.searchsorted(self._starts, links, side="right") - 1
        for block, shape in enumerate(self._shapes):
            own = np.flatnonzero(blocks == block)
            cells = np.transpose(np.unravel_index(links[own] - self._starts[block], shape))
            for index, cell in zip(own.tolist(), cells.tolist(), strict=True):
                named[index] = self._of_cell(block, cell)
        return named

    def _of_cell(self, block: int, cell: list[int]) -> tuple[str, tuple[str, ...]]:
        if block < 3:
            symbols = tuple(self._symbols[number] for number in cell[-3:])
            where = f" in {states.CONSTITUENTS[cell[0]]}" if block == 2 else ""
            is_plain = not where and _END not in symbols and START not in symbols[1:]
            return " ".join(symbols) + where, symbols if is_plain else ()
        parts, tag = (
            (*states.ROLES[: states.PARTS], "start"),
            self._tags[cell[3]] if cell[3] else _END,
        )
        if block == 3:
            return f"{parts[cell[0]]} ({states.MEMORIES[cell[1]]}) → {parts[cell[2]]}: {tag}", ()
        last = self._tags[cell[2]] if cell[2] else START
        return f"{parts[cell[0]]} → {parts[cell[1]]}: {last} {tag}", ()
