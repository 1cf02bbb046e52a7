"""The structured net's weights by name, and those that a path reads."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import START, Tagset
from workbench.models.linear.names import (
    NO_OUTPUT,
    Atom,
    Basis,
    LayerNames,
    Route,
    WeightName,
    WeightOutput,
)
from workbench.models.linear.templates import NameList
from workbench.models.model import Aspect, Part, Weights
from workbench.models.pipeline.subject import feature_matrix, states
from workbench.models.pipeline.subject.lattice import OPTION, tuple_links
from workbench.models.pipeline.subject.learning import roles_at
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.reranking import SOFTNESS
from workbench.models.pipeline.subject.tagger import LEXICON_WEIGHT

_TOKEN, _PREVIOUS_TOKEN = (("token",),), (("token", -1),)
_END = "end"
_PARTS = (*states.ROLES[: states.PARTS], "start")
_CONSTITUENT_ATOMS = [Atom(_TOKEN, "constituent", c, f"in {c}") for c in states.CONSTITUENTS]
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
        # These turn each layer's weights into parts of Γ.
        self._scales = {"tag": net.tagger_weight, "role": 1.0, "span": 1 / SOFTNESS}
        self._tags = net.layers["tag"].outputs
        self._symbol_atoms = _tag_atoms((), (*tagset.symbols, _END))
        self._tag_atoms = _tag_atoms(_TOKEN, (_END, *self._tags[1:]))
        self._previous_tag_atoms = _tag_atoms(_PREVIOUS_TOKEN, (START, *self._tags[1:]))
        self._lists = dict.fromkeys((NameList.TERMS, NameList.TAG_SETS), net.terms)
        self._lists[NameList.FINE_TAGS] = self._tags
        self._outputs = {
            "tag": [WeightOutput("tag", tag, f"tag {tag}") for tag in self._tags],
            "role": [WeightOutput("role", role, role) for role in states.ROLES],
            "span": [WeightOutput("span", "", "whole parse")],
        }

    def weights(self) -> Weights:
        links = np.flatnonzero(self._net.tuples)
        groups: list[Sequence[WeightName] | LayerNames] = [list(self._of_tuples(links))]
        values = [self._net.tuples[links]]
        for name in filter(self._net.layers.__contains__, self._scales):
            layer = self._net.layers[name]
            rows, columns = np.nonzero(layer.weights)
            outputs = [self._outputs[name][column] for column in columns.tolist()]
            groups.append(layer.names(rows, outputs, self._lists))
            values.append(self._scales[name] * layer.weights[rows, columns])
        return Weights.of(groups, np.concatenate(values, dtype=np.float64))

    def parts(
        self,
        words: Sequence[str],
        matrices: tuple[NDArray[np.uint16], NDArray[np.uint16]],
        grammar: states.RuleArrays,
        path: NDArray[np.int32],
    ) -> list[Part]:
        """The named parts of the path's Γ, given the tagger's matrix and the lattice's."""
        links, parts = tuple_links(grammar, path), []
        tuples = map(Part, self._of_tuples(links), self._net.tuples[links].tolist())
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
                parts += _at(word, Aspect.TAG, [*own, *map(Part.negated, lost)])
        return parts

    def of_whole(self, table: NDArray[np.uint16], places: Mapping[Route, int]) -> list[Part]:
        """The whole-span weights of the one path that `table` describes."""
        return [part._replace(places=places) for part in self._read("span", table, 0, 0)]

    def _of_tag(self, word: str, rows: NDArray[np.uint16], row: int, option: int) -> Iterator[Part]:
        tag = int(rows[row, feature_matrix.TAGS + option])
        cost = feature_matrix.COST_UNIT * int(rows[row, feature_matrix.COSTS + option])
        of_word = Atom(_TOKEN, "word", word, f"how often “{word}”", Basis.WORDS)
        of_tag = Atom(_TOKEN, "tag", self._tags[tag], f"is {self._tags[tag]}")
        name = WeightName.of(WeightOutput("tag", of_tag.value, "lexicon"), of_word, of_tag)
        yield Part(name, -self._scales["tag"] * LEXICON_WEIGHT * cost)
        yield from self._read("tag", rows, row, tag)

    def _read(self, name: str, rows: NDArray[np.uint16], row: int, column: int) -> Iterator[Part]:
        layer = self._net.layers[name]
        [inputs] = layer.inputs(rows, np.array([row], np.int64))
        inputs = inputs[layer.weights[inputs, column] != 0]
        names = layer.names(inputs, [self._outputs[name][column]] * len(inputs), self._lists)
        return map(Part, names, (self._scales[name] * layer.weights[inputs, column]).tolist())

    def _of_tuples(self, links: NDArray[np.int64]) -> Iterator[WeightName]:
        """The names of these dense weights, which lie in five blocks of different shapes."""
        blocks = np.searchsorted(self._starts, links, side="right") - 1
        cells: list[Iterator[tuple[int, ...]]] = []
        for block, shape in enumerate(self._shapes):
            axes = np.unravel_index(links[blocks == block] - self._starts[block], shape)
            cells.append(zip(*(axis.tolist() for axis in axes), strict=True))
        for block in blocks.tolist():
            cell = next(cells[block])
            yield self._of_symbols(block, cell) if block < 3 else self._of_move(block, cell)

    def _of_symbols(self, block: int, cell: tuple[int, ...]) -> WeightName:
        """A pair or a triple, or a triple with the constituent in which it ends."""
        atoms = [self._symbol_atoms[number] for number in cell[-3:]]
        if block == 2:
            return WeightName.of(NO_OUTPUT, *atoms, _CONSTITUENT_ATOMS[cell[0]])
        symbols = [atom.value for atom in atoms]
        if _END in symbols or START in symbols[1:]:
            return WeightName.of(NO_OUTPUT, *atoms)
        return WeightName.of_tuple(symbols)

    def _of_move(self, block: int, cell: tuple[int, ...]) -> WeightName:
        """A move between two roles, with the state's memory or else with the previous tag."""
        atoms = [self._tag_atoms[cell[3]]]
        if block == 3:
            before, role = f"{_PARTS[cell[0]]} ({states.MEMORIES[cell[1]]})", _PARTS[cell[2]]
        else:
            before, role = _PARTS[cell[0]], _PARTS[cell[1]]
            atoms.insert(0, self._previous_tag_atoms[cell[2]])
        return WeightName.of(WeightOutput("move", role, f"{before} → {role}"), *atoms)


def _tag_atoms(places: tuple[Route, ...], tags: Iterable[str]) -> list[Atom]:
    return [Atom(places, "tag", tag, tag) for tag in tags]


def _at(word: int, aspect: Aspect, parts: Iterable[Part]) -> list[Part]:
    places: dict[Route, int] = {_TOKEN[0]: word}
    return [Part(part.weight, part.value, aspect, word, places) for part in parts]
