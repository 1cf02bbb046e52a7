"""The structured net's weights by name, and those that a path reads."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import START, Tagset
from workbench.parsing.model import Contribution, Weights
from workbench.parsing.structured import sheet, states
from workbench.parsing.structured.decoder import LATTICE_WEIGHT, TAGGER_WEIGHT
from workbench.parsing.structured.lattice import OPTION, tuple_links
from workbench.parsing.structured.layers import Fact
from workbench.parsing.structured.learning import roles_at
from workbench.parsing.structured.links import find, key_of, unpack
from workbench.parsing.structured.net import StructuredNet
from workbench.parsing.structured.sheet import Value
from workbench.parsing.structured.tagger import LEXICON_WEIGHT

_SCALES = {"tag": LATTICE_WEIGHT * TAGGER_WEIGHT, "role": LATTICE_WEIGHT, "span": 1.0}
"""What turns each layer's weights into parts of Γ."""
_END = "end"


class Names:
    def __init__(self, net: StructuredNet, tagset: Tagset) -> None:
        self._net, self._shapes = net, states.tuple_shapes(tagset)
        self._starts = np.cumsum([0, *map(math.prod, self._shapes)])
        self._symbols, self._tags = (*tagset.symbols, _END), ("(none)", *tagset.fine_names)
        most, bands = sheet.MOST_COUNTED, zip(sheet.SIZES, sheet.SIZES[1:], strict=False)
        sizes = [f"{low}" if high == low + 1 else f"{low}–{high - 1}" for low, high in bands]
        self._readings: dict[Value, Sequence[str]] = {
            Value.TERM: [*net.terms[:2], *(f"“{term}”" for term in net.terms[2:])],
            Value.TAG: self._tags,
            Value.COUNT: [*map(str, range(most)), f"{most}+"],
            Value.SIZE: [*sizes, f"{sheet.SIZES[-1]}+"],
        }

    def weights(self) -> Weights:
        links = np.flatnonzero(self._net.tuples)
        named = self._of_tuples(links)
        names, tuples = [name for name, _ in named], [symbols for _, symbols in named]
        values = [LATTICE_WEIGHT * self._net.tuples[links]]
        for layer, scale in _SCALES.items():
            keys, weights = self._net.layers[layer].entries()
            names += self._of_keys(layer, keys)
            values.append(scale * weights)
        tuples += [()] * (len(names) - len(tuples))
        return Weights(names, tuples, np.concatenate(values, dtype=np.float64))

    def contributions(
        self,
        words: Sequence[str],
        sheets: tuple[NDArray[np.uint16], NDArray[np.uint16]],
        grammar: states.Grammar,
        path: NDArray[np.int32],
        facts: NDArray[np.uint16],
    ) -> list[Contribution]:
        """`sheets` are the sentence's own: as the tagger read it, and as the lattice did."""
        links = tuple_links(grammar, path)
        values = (LATTICE_WEIGHT * self._net.tuples[links]).tolist()
        named = zip(self._of_tuples(links), values, strict=True)
        parts = [Contribution(name, value) for (name, _), value in named]
        parts += self._read("span", facts, 0, range(len(self._net.layers["span"].templates)))
        bounds = self._net.layers["role"].role_bounds
        for word in range(len(words) + 1):
            row = sheet.PADDING + word
            for role in roles_at(path, word):
                if role >= 0:
                    templates = range(bounds[role], bounds[role + 1])
                    parts += self._read("role", sheets[1].reshape(-1), row * sheet.WIDTH, templates)
            guess = sheets[1][row, sheet.TAGS :].tolist().index(sheets[1][row, sheet.GUESS])
            if (option := int(path[word + 1, OPTION])) != guess:
                # A tag counts by how far it falls short of the word's guess.
                parts += self._of_tag(words[word], sheets[0], row, option)
                shortfall = self._of_tag(words[word], sheets[0], row, guess)
                parts += [Contribution(name, -value) for name, value in shortfall]
        return [part for part in parts if part.value]

    def _of_tag(
        self, word: str, rows: NDArray[np.uint16], row: int, option: int
    ) -> Iterator[Contribution]:
        tag, cost = int(rows[row, sheet.TAGS + option]), int(rows[row, sheet.COSTS + option])
        share = -_SCALES["tag"] * LEXICON_WEIGHT * sheet.COST_UNIT * cost
        yield Contribution(f"lexicon: how often “{word}” is {self._tags[tag]}", share)
        templates = range(len(self._net.layers["tag"].templates))
        yield from self._read("tag", rows.reshape(-1), row * sheet.WIDTH, templates, tag)

    def _read(
        self, layer: str, facts: NDArray[np.uint16], place: int, templates: range, label: int = 0
    ) -> Iterator[Contribution]:
        links = self._net.layers[layer].links
        keys = [key_of(links.templates, template, facts, place, label) for template in templates]
        weights = [_SCALES[layer] * float(links.weights[find(links.keys, key)]) for key in keys]
        return map(Contribution, self._of_keys(layer, np.array(keys, np.int64)), weights)

    def _of_keys(self, layer: str, keys: NDArray[np.int64]) -> list[str]:
        templates, (numbers, values) = self._net.layers[layer].templates, unpack(keys)
        names = np.full(len(keys), "unknown input", dtype=object)
        for number in np.unique(numbers[(numbers >= 0) & (numbers < len(templates))]):
            template, own = templates[number], values[numbers == number].T.tolist()
            columns = map(self._spelled, template.facts, own)
            groups = ["whole parse" if layer == "span" else template.group] * len(own[0])
            if layer == "tag":
                groups = [f"tag {self._reading(Value.TAG, tag)}" for tag in own[-1]]
            rows = zip(groups, *columns, strict=True)
            names[numbers == number] = [f"{group}: {', '.join(facts)}" for group, *facts in rows]
        return list(names)

    def _spelled(self, fact: Fact, values: list[int]) -> Iterator[str]:
        if fact.name == "nothing":
            return iter(["any word"] * len(values))
        backwards = "behind" in fact.name or "last " in fact.name
        texts = {v: f"{fact.name} {self._reading(fact.value, v, backwards)}" for v in set(values)}
        return map(texts.__getitem__, values)

    def _reading(self, kind: Value, value: int, backwards: bool = False) -> str:
        if kind is not Value.OUTLINE:
            readings = self._readings[kind]
            return readings[value] if value < len(readings) else "?"
        digits = [digit for shift in range(0, 16, 4) if (digit := value >> shift & 15)]
        landmarks = [(*sheet.LANDMARKS, "?")[digit] for digit in digits]
        return f"‹{' · '.join(landmarks[::-1] if backwards else landmarks) or 'nothing'}›"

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
