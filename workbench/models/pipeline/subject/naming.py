"""The structured net's weights by name, and those that a path reads."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import START, Tagset
from workbench.models.model import Aspect, Contribution, Part, Weights
from workbench.models.pipeline.subject import feature_matrix, states
from workbench.models.pipeline.subject.decoder import TAGGER_WEIGHT
from workbench.models.pipeline.subject.feature_matrix import Column, Value
from workbench.models.pipeline.subject.lattice import OPTION, tuple_links
from workbench.models.pipeline.subject.layers import Feature
from workbench.models.pipeline.subject.learning import roles_at
from workbench.models.pipeline.subject.links import locate, unpack
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.reranking import SOFTNESS
from workbench.models.pipeline.subject.tagger import LEXICON_WEIGHT

_SCALES = {"tag": TAGGER_WEIGHT, "role": 1.0, "span": 1 / SOFTNESS}
"""What turns each layer's weights into parts of Γ."""
_NEIGHBOURS = {-2: "second previous ", -1: "previous ", 0: "", 1: "next ", 2: "second next "}
_END = "end"
_ASPECTS = {
    states.HEAD: Aspect.HEAD,
    states.VERB: Aspect.VERB,
    states.OPENS: Aspect.START,
    states.CLOSES: Aspect.END,
    states.LACKS: Aspect.NO_SUBJECT,
}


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
            "span": ["whole parse: "],
        }

    def weights(self) -> Weights:
        links = np.flatnonzero(self._net.tuples)
        named = self._of_tuples(links)
        names, tuples = [name for name, _ in named], [symbols for _, symbols in named]
        values = [self._net.tuples[links]]
        for name in filter(self._net.layers.__contains__, _SCALES):
            layer, headings = self._net.layers[name], self._headings[name]
            inputs, (rows, columns) = self._of_keys(name, layer.keys), np.nonzero(layer.weights[1:])
            cells = zip(rows.tolist(), columns.tolist(), strict=True)
            names += [headings[column] + inputs[row] for row, column in cells]
            values.append(_SCALES[name] * layer.weights[rows + 1, columns])
        tuples += [()] * (len(names) - len(tuples))
        return Weights(names, tuples, np.concatenate(values, dtype=np.float64))

    def parts(
        self,
        words: Sequence[str],
        matrices: tuple[NDArray[np.uint16], NDArray[np.uint16]],
        grammar: states.RuleArrays,
        path: NDArray[np.int32],
    ) -> list[Part]:
        """The named parts of the path's Γ, given the tagger's matrix and the lattice's."""
        links, parts = tuple_links(grammar, path), []
        named = zip(self._of_tuples(links), self._net.tuples[links].tolist(), strict=True)
        tuples = (Contribution(name, value) for (name, _), value in named)
        for word in range(len(words) + 1):
            row, (role, event) = feature_matrix.PADDING + word, roles_at(path, word)
            aspect, edge = (_ASPECTS.get(each, Aspect.STRETCH) for each in (role, event))
            # A step reads two links for its move, and three for each symbol that it writes.
            count = 8 if event in (states.OPENS, states.CLOSES) else 5
            parts += _at(word, edge, itertools.islice(tuples, count))
            parts += _at(word, aspect, self._read("role", matrices[1], row, role))
            if event >= 0:
                parts += _at(word, edge, self._read("role", matrices[1], row, event))
            features = matrices[1][row].tolist()
            guess = features[feature_matrix.TAGS :].index(features[feature_matrix.GUESS])
            if (option := int(path[word + 1, OPTION])) != guess:
                # A tag counts by how far it falls short of the word's guess.
                own, lost = (
                    self._of_tag(words[word], matrices[0], row, o) for o in (option, guess)
                )
                parts += _at(word, Aspect.TAG, [*own, *(Contribution(n, -v) for n, v in lost)])
        return parts

    def of_whole(self, table: NDArray[np.uint16]) -> list[Part]:
        """The whole-span weights of the one path that `table` describes."""
        return [Part(*contribution) for contribution in self._read("span", table, 0, 0)]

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
            columns = [layer.columns[feature.column] for feature in features]
            names += map(", ".join, zip(*map(self._spelled, features, columns, own), strict=True))
        return names

    def _spelled(self, feature: Feature, column: Column, values: list[int]) -> Iterator[str]:
        if feature.column == "nothing":
            return iter(["always"] * len(values))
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


def _at(word: int, aspect: Aspect, contributions: Iterable[Contribution]) -> list[Part]:
    return [Part(name, value, aspect, word) for name, value in contributions]
