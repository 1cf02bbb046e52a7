"""One stage's net, as it chooses among the strings of a lattice."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.lattice import Lattice
from workbench.grammar.strings import Strings
from workbench.models.linear.names import WeightName
from workbench.models.model import Arrays, Aspect, Part, Weights
from workbench.models.paper.nets.hodyne import NO, YES
from workbench.models.paper.nets.learner import Learner, new_learner
from workbench.models.paper.tuples import TupleSpace
from workbench.models.settings import Net, Settings

PLACEMENTS = 9
"""How many placements of the hypertags a parse weighs against each other."""

_STRINGS_EACH = 3


@dataclass(frozen=True, eq=False)
class RankedStrings:
    """The best string of each placement: sentence by sentence, the highest Γ first."""

    strings: Strings
    gammas: NDArray[np.float64]

    @property
    def winning(self) -> NDArray[np.bool_]:
        return self.strings.ranks() == 0

    @property
    def margins(self) -> NDArray[np.float64]:
        """Each string's lead over the best of its rivals; 0 if it has none."""
        winners, winning = np.arange(len(self.gammas)) - self.strings.ranks(), self.winning
        has_runner_up = winning & np.roll(~winning, -1)
        return self.gammas - self.gammas[winners + has_runner_up]


@dataclass(frozen=True, eq=False)
class Selector:
    net: Learner
    space: TupleSpace
    frequencies: NDArray[np.int64]  # by tuple: the correct training strings with it, and the wrong

    def rank(self, lattice: Lattice, placements: int = PLACEMENTS) -> RankedStrings:
        """Each sentence's best placements: found by summed weights, then ranked by the net's Γ."""
        strings = lattice.best(self._scores, _STRINGS_EACH, placements, self.net.NORMALISES)
        gammas = self.net.gammas(self.space.vectors(strings))
        order = _best_of_each(strings.rows, strings.sentences, gammas, strings.opening)
        return RankedStrings(strings.take(order), gammas[order])

    def parts(self, string: tuple[str, ...]) -> list[Part]:
        numbers = self.space.vectors(Strings.of(self.space.symbols, [string])).numbers
        of_tuples, others = self.net.parts(numbers)
        tuples = map(self.space.tuple_of, numbers.tolist())
        parts = [_part(string, *each) for each in zip(tuples, of_tuples.tolist(), strict=True)]
        return parts + [Part(WeightName.of_term(text), value) for text, value in others.items()]

    def weights(self) -> Weights:
        net, linked = self.net, np.flatnonzero(self.net.linked)
        if net.settings.net is Net.MLP:
            raise WorkbenchError("an MLP has a hidden layer, so a tuple has no one weight to read")
        tuples = [self.space.tuple_of(number) for number in linked.tolist()]
        yes = no = None
        if net.settings.net is Net.HODYNE:
            links = np.where(net.links[linked] == 0, np.nan, net.links[linked])
            yes, no = links[:, YES], links[:, NO]
        names, values = list(map(WeightName.of_tuple, tuples)), net.tuple_weights()[linked]
        return Weights.of([names], values, yes, no, *self.frequencies[:, linked])

    def retagged(self, symbols: tuple[str, ...], sources: list[int]) -> "Selector":
        """The net over other symbols, given the number of the old one that each starts as."""
        base, space = len(self.space.symbols), TupleSpace(symbols, self.space.tuples)
        pairs = np.add.outer(base * np.array(sources), sources)
        triples = self.space.pairs + np.add.outer(base * pairs, sources)
        old, net = np.append(pairs, triples), new_learner(self.net.settings, space.size)
        net.links[:], net.linked[:] = self.net.links[old], self.net.linked[old]
        net.others[:] = self.net.others
        return Selector(net, space, self.frequencies[:, old])

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        linked = np.flatnonzero(self.net.linked)
        return {
            f"{prefix}_tuples": linked,
            f"{prefix}_links": self.net.links[linked],
            f"{prefix}_others": self.net.others,
            f"{prefix}_frequencies": self.frequencies[:, linked],
        }

    @classmethod
    def from_arrays(
        cls, settings: Settings, symbols: tuple[str, ...], arrays: Arrays, prefix: str
    ) -> "Selector":
        space = TupleSpace(symbols, settings.tuples)
        net, frequencies = new_learner(settings, space.size), np.zeros((2, space.size), np.int64)
        linked = checked_array(arrays, f"{prefix}_tuples", (arrays[f"{prefix}_tuples"].size,), "i")
        if not ((linked >= 0) & (linked < space.size)).all():
            raise ValueError(f"the {prefix} net has tuples that its tagset cannot make")
        net.linked[linked] = True
        net.links[linked] = checked_array(arrays, f"{prefix}_links", net.links[linked].shape)
        net.others[:] = checked_array(arrays, f"{prefix}_others", net.others.shape)
        frequencies[:, linked] = checked_array(
            arrays, f"{prefix}_frequencies", (2, len(linked)), "i"
        )
        return cls(net, space, frequencies)

    @functools.cached_property
    def _scores(self) -> NDArray[np.float64]:
        return self.space.scores(self.net.tuple_weights())


def _part(string: tuple[str, ...], symbols: tuple[str, ...], value: float) -> Part:
    """The tuple's weight, at the word in its middle where it first occurs in the string."""
    place = next(at for at in range(len(string)) if string[at : at + len(symbols)] == symbols)
    word = sum(symbol not in (START, OPEN, CLOSE) for symbol in string[: place + 1])
    aspect = Aspect.END if CLOSE in symbols else Aspect.START if OPEN in symbols else Aspect.STRETCH
    return Part(WeightName.of_tuple(symbols), value, aspect, word)


@kernel
def _best_of_each(
    rows: NDArray[np.int8], sentences: NDArray[np.int64], gammas: NDArray[np.float64], opening: int
) -> NDArray[np.int64]:
    """Each placement's best row, ranked within its sentence. A placement's rows come together."""
    order, count, first = np.empty(len(rows), np.int64), 0, 0
    while first < len(rows):
        best, end = first, first + 1
        while end < len(rows) and sentences[end] == sentences[first]:
            moved = False
            for column in range(rows.shape[1]):
                moved |= (rows[end, column] >= opening) != (rows[first, column] >= opening)
            if moved:
                break
            best, end = end if gammas[end] > gammas[best] else best, end + 1
        place = count
        while place and sentences[order[place - 1]] == sentences[best]:
            if gammas[order[place - 1]] >= gammas[best]:
                break
            order[place], place = order[place - 1], place - 1
        order[place], count, first = best, count + 1, end
    return order[:count]


def checked_array(
    arrays: Arrays, name: str, shape: tuple[int, ...], kind: str = "f"
) -> NDArray[Any]:
    """The array of that name, if it has this shape and kind of number, and no huge value."""
    array = arrays[name]
    if array.shape != shape or array.dtype.kind != kind or not (np.abs(array) < 1e15).all():
        raise ValueError(f"the array {name} does not fit the model")
    return array
