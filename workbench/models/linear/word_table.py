"""A batch of sentences as a table with a row for each word, and templates that walk through it.

An option names a few words, its slots. Features reach other words from those, by shifts and by the
table's pointers, and are read only when a decision asks for them.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.names import Route
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.templates import (
    COUNT_NAMES,
    MOST_COUNTED,
    SIZE_NAMES,
    SIZES,
    Attribute,
    Feature,
    Templates,
)

Indices: TypeAlias = NDArray[np.int32]

NOWHERE = 2
"""The blank row that stands for no word."""
KINSHIPS = ("none", "governor", "dependant", "sibling", "grandparent", "grandchild", "uncle")
CELL, SLOT, DISTANCE, SIDE, OUTLINE, COUNT, KINSHIP, STRAYS, BALANCE = range(9)
"""The ways to read a feature. All but the first two are measures; see `PairMeasure`."""

PADDING = 3
"""The blank rows between sentences, since a template may look two words past an edge."""

_BANDS = np.searchsorted(SIZES, np.arange(SIZES[-1] + 1), side="right") - 1
_FARTHEST = 30  # words that a measure looks through, so that time stays linear
_RUN = 512  # options whose places are held at once
_SHIFTS = {-2: "second word before", -1: "previous word", 1: "next word", 2: "second word after"}


class Pointer(NamedTuple):
    """A column that holds the row of another word."""

    label: str


Columns: TypeAlias = Mapping[str, Attribute | Pointer]
EDGES = {"start": Pointer("sentence start"), "stop": Pointer("sentence end")}
"""The columns that every table has. They point to the blank rows on either side of the sentence."""


class PairMeasure(NamedTuple):
    """An attribute of two words, or of the words between them.

    OUTLINE packs the `column`'s landmarks whose bits are set in `value`, from the first word on.
    COUNT counts the words whose `column` holds `value`.
    BALANCE weighs those words against the ones that hold `opposite`.
    KINSHIP says what the second word is to the first, where `column` points to governors.
    STRAYS counts the words whose governors lie outside the stretch.
    """

    attribute: Attribute
    function: int
    column: str = "start"
    value: int = 0
    opposite: int = 0


_DISTANCES = ("none", *(f"{size} {way}" for size in SIZE_NAMES for way in ("back", "on")))
_SIDES = ("none", "back", "the same word", "on")
POSITIONS = {
    "distance": PairMeasure(Attribute("distance", _DISTANCES), DISTANCE),
    "side": PairMeasure(Attribute("direction", _SIDES), SIDE),
}
"""The measures that read no column."""


def counter(label: str, column: str, value: int) -> PairMeasure:
    return PairMeasure(Attribute(label, COUNT_NAMES, structural=True), COUNT, column, value)


class TableSchema(NamedTuple):
    """What templates may name."""

    columns: Columns
    measures: Mapping[str, PairMeasure]
    value_slots: Mapping[str, Attribute]  # the slots that hold a value, and not a word


class WordTable:
    """The columns by name. Decisions fill them in as they are made, for later ones to read."""

    def __init__(self, columns: Columns, lengths: Sequence[int]) -> None:
        self._numbers = {name: number for number, name in enumerate(columns)}
        self.lengths = np.array(lengths, np.int32)
        self.ends = (np.cumsum(self.lengths + PADDING) + PADDING).astype(np.int32)
        self.firsts = self.ends - self.lengths
        self.rows = ranges(self.firsts, self.ends)
        size = int(self.ends[-1]) + PADDING
        self.sentences = np.zeros(size, np.int32)
        self.sentences[self.rows] = self.by_word(np.arange(len(lengths)))
        self.cells = np.zeros((len(columns), size), np.int32)
        self.cells[[isinstance(column, Pointer) for column in columns.values()]] = NOWHERE
        self["start"][self.rows] = self.by_word(self.firsts - 1)
        self["stop"][self.rows] = self.by_word(self.ends)

    def __getitem__(self, column: str) -> Indices:
        cells: Indices = self.cells[self._numbers[column]]
        return cells

    def by_word(self, by_sentence: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(by_sentence, self.lengths)


def ranges(firsts: Indices, ends: Indices) -> Indices:
    """The numbers from each first up to its end, one run after another."""
    sizes = ends - firsts
    return (np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes)).astype(np.int32)


class Questions(NamedTuple):
    """What one decision asks of a table, with the options of all its questions in flat arrays."""

    slots: Indices  # by slot and option
    bounds: NDArray[np.int64]  # each question's first option, and then the end
    priors: ByAnswer

    def by_option(self, by_question: NDArray[np.generic]) -> NDArray[np.generic]:
        return np.repeat(by_question, np.diff(self.bounds))


class ReadingPlan(NamedTuple):
    steps: NDArray[np.int64]  # by place: an earlier one, and the pointer or shift that leads on
    features: NDArray[np.int64]  # by feature: its function, two places, a column and two numbers


class TableTemplates(Templates):
    """Templates over a `WordTable`, for options that have these slots."""

    def __init__(self, texts: Sequence[str], schema: TableSchema, slots: Sequence[str]) -> None:
        self.slots, self._schema = list(slots), schema
        self._column_numbers = {name: number for number, name in enumerate(schema.columns)}
        self._steps: dict[Route, tuple[int, int, int]] = {(slot,): (-1, -1, 0) for slot in slots}
        self._readings: list[tuple[int, ...]] = []
        super().__init__(texts)
        steps, readings = list(self._steps.values()), np.array(self._readings, np.int64)
        self.plan = ReadingPlan(np.array(steps, np.int64), readings.reshape(-1, 6))

    def read(self, table: WordTable, questions: Questions) -> NDArray[np.uint16]:
        """The values by option and feature."""
        return read_features(table.cells, questions.slots, self.plan).T

    def columns(
        self, values: NDArray[np.uint16], rows: NDArray[np.int64] | None
    ) -> NDArray[np.uint16]:
        return np.ascontiguousarray(values.T) if rows is None else values.T.take(rows, axis=1)

    def places(self, table: WordTable, questions: Questions, option: int) -> dict[Route, int]:
        """The word that each route leads to for one option, counted from its sentence's first.

        A route that leads to no word is left out. One past an edge counts on, as -1 or the length.
        """
        rows: dict[Route, int] = {}
        for route, (_, pointer, shift) in self._steps.items():
            if len(route) == 1:
                is_word = route[0] not in self._schema.value_slots
                slot = self.slots.index(str(route[0]))
                row = int(questions.slots[slot, option]) if is_word else NOWHERE
            elif (source := rows.get(route[:-1])) is not None:
                row = source + shift if pointer < 0 else int(table.cells[pointer, source])
            else:
                continue
            if row != NOWHERE:
                rows[route] = row
        inside = (row for row in rows.values() if table["start"][row] != NOWHERE)
        first = int(table["start"][next(inside, NOWHERE)]) + 1
        return {route: row - first for route, row in rows.items()}

    def _resolve(self, feature: Feature) -> tuple[Attribute, int]:
        name, places = feature.attribute, list(map(self._place, feature.places))
        labels = list(map(self._label, feature.places))
        if not places:
            attribute = self._schema.value_slots[name]
            label, reading = attribute.label, (SLOT, self.slots.index(name), 0, 0, 0, 0)
        elif len(places) == 2:
            attribute, function, column, value, opposite = self._schema.measures[name]
            label = f"{attribute.label} from {labels[0]} to {labels[1]}"
            second = feature.depth if function == OUTLINE else opposite
            reading = function, places[0], places[1], self._column_numbers[column], value, second
        elif isinstance(own := self._schema.columns[name], Attribute):
            attribute, label = own, labels[0] if name == "word" else f"{labels[0]}’s {own.label}"
            reading = CELL, places[0], 0, self._column_numbers[name], 0, 0
        else:
            raise ValueError(f"{name} is a pointer, and a feature must end in an attribute")
        self._readings.append(reading)
        pointers = {step for route in feature.places for step in route[1:] if isinstance(step, str)}
        structural = attribute.structural or not pointers.issubset(EDGES)
        return Attribute(label, attribute.values, structural), len(self._readings) - 1

    def _place(self, route: Route) -> int:
        """The number of the word that the route leads to, among those that are looked up."""
        before, last = route[:-1], route[-1]
        if route[0] in self._schema.value_slots or route[0] not in self.slots:
            raise ValueError(f"a feature names {route[0]}, which is no slot for a word")
        if route not in self._steps:
            if isinstance(last, int):
                self._steps[route] = self._place(before), -1, last
            elif isinstance(self._schema.columns[last], Pointer):
                self._steps[route] = self._place(before), self._column_numbers[last], 0
            else:
                raise ValueError(f"a feature follows {last}, which is no pointer")
        return list(self._steps).index(route)

    def _label(self, route: Route) -> str:
        before, last = route[:-1], route[-1]
        if not before:
            return str(last).replace("_", " ")
        label = _SHIFTS[last] if isinstance(last, int) else self._schema.columns[last].label
        return label if last in EDGES else f"{self._label(before)}’s {label}"


@kernel
def read_features(cells: Indices, slots: Indices, plan: ReadingPlan) -> NDArray[np.uint16]:
    """The values by feature and option."""
    steps, features = plan
    values = np.empty((len(features), slots.shape[1]), np.uint16)
    places = np.empty((len(steps), _RUN), np.int32)
    for low in range(0, slots.shape[1], _RUN):
        size = min(_RUN, slots.shape[1] - low)
        for place in range(len(steps)):
            source, pointer, shift = steps[place, 0], steps[place, 1], steps[place, 2]
            if place < len(slots):
                for option in range(size):
                    places[place, option] = slots[place, np.uint64(low + option)]
            elif pointer < 0:
                for option in range(size):
                    places[place, option] = places[source, option] + shift
            else:
                for option in range(size):
                    places[place, option] = cells[pointer, np.uint32(places[source, option])]
        for feature in range(len(features)):
            function, column = features[feature, 0], cells[features[feature, 3]]
            heres, theres = places[features[feature, 1]], places[features[feature, 2]]
            run = values[feature, low : low + size]
            if function == CELL:
                for option in range(size):
                    run[option] = column[np.uint32(heres[option])]
            else:
                _measure(features[feature], column, heres, theres, run)
    return values


@inner
def _measure(
    reading: NDArray[np.int64],
    column: Indices,
    heres: Indices,
    theres: Indices,
    values: NDArray[np.uint16],
) -> None:
    """Fill in one feature's `values` for a run of options, each of which names two words.

    The loop over the options lies in here and calls nothing with an array, since numba would count
    the references to it at each call, and that takes longer than the measuring.
    """
    function, value, second = reading[0], reading[4], reading[5]
    for option in range(len(values)):
        here, there = heres[option], theres[option]
        step, distance = 1 if there > here else -1, abs(there - here)
        between, row, result = min(distance - 1, _FARTHEST), here, 0
        if function == SLOT:
            result = here
        elif min(here, there) <= NOWHERE + 2:  # It is no word, or a shift from none.
            result = 0
        elif function == SIDE:
            result = 2 + step * (distance > 0)
        elif function == DISTANCE:
            result = 1 + 2 * _BANDS[min(distance, len(_BANDS) - 1)] + (step > 0)
        elif function == OUTLINE:
            last = shift = 0
            for _ in range(between):
                row += step
                landmark = column[np.uint64(row)]
                grows = value >> landmark & (landmark != last)
                result |= landmark * grows << shift
                last, shift = last + (landmark - last) * grows, shift + 4 * grows
                if shift == 4 * second:
                    break
        elif function == KINSHIP:
            result = _kinship(
                here,
                there,
                column[here],
                column[there],
                column[column[here]],
                column[column[there]],
            )
        elif function == STRAYS:
            low, high = min(here, there), max(here, there)
            for _ in range(min(distance, _FARTHEST)):
                row += step
                governor = column[np.uint64(row)]
                result += (governor < low) | (governor > high)
                if result == MOST_COUNTED:
                    break
        elif function == COUNT:
            for _ in range(between):
                row += step
                result += column[np.uint64(row)] == value
            result = min(result, MOST_COUNTED)
        else:
            for _ in range(between):
                row += step
                cell = column[np.uint64(row)]
                result += int(cell == value) - int(cell == second)
            result = (result > 0) + 2 * (result < 0)
        values[option] = result


@inner
def _kinship(
    here: int, there: int, ours: int, theirs: int, above_ours: int, above_theirs: int
) -> int:
    """What `there` is to `here`, as a place in `KINSHIPS`.

    `ours` and `theirs` are the governors of the two words, and the last two are theirs in turn.
    """
    if ours == NOWHERE:
        return 0
    if ours == there or theirs == here:
        return 1 if ours == there else 2
    if ours == theirs:
        return 3
    if above_ours == there or above_theirs == here:
        return 4 if above_ours == there else 5
    return 6 if above_ours == theirs else 0
