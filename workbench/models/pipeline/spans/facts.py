"""The facts that templates are made of, and how they are read from the table.

An option names a few words, its slots. `head.tag` is the tag of the word in the slot `head`,
`head-1.tag` that of the word before it, and `head.parent.tag` that of its governor.
`distance(head,verb)` is a measure of two words.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.pipeline.spans.columns import (
    CHANCE_NAMES,
    COLUMNS,
    COUNT_NAMES,
    NOWHERE,
    NUMBERS,
    ROLES,
    SIZE_NAMES,
    Column,
    Vocabulary,
)
from workbench.models.pipeline.spans.table import Rows
from workbench.models.pipeline.subject import feature_matrix as marks

_CELL, _SLOT, _DISTANCE, _SIDE, _OUTLINE, _COUNT, _KINSHIP, _STRAYS, _BRACKETS = range(9)
_LANDMARK, _PARENT = NUMBERS["landmark"], NUMBERS["parent"]
_OPENING, _CLOSING = marks.OPENING_BRACKET, marks.CLOSING_BRACKET
_BANDS = np.searchsorted(marks.SIZES, np.arange(marks.SIZES[-1] + 1), side="right") - 1
_FARTHEST = 30  # words that a measure looks through, so that time stays linear
_RUN = 512  # options whose places are held at once


class Measure(NamedTuple):
    column: Column
    function: int
    arguments: tuple[int, int] = (0, 0)


def _outline(name: str, wanted: int, landmarks: int) -> Measure:
    return Measure(Column(name, Vocabulary.OUTLINES), _OUTLINE, (wanted, landmarks))


def _count(name: str, column: str, value: int) -> Measure:
    return Measure(Column(name, COUNT_NAMES), _COUNT, (NUMBERS[column], value))


_DISTANCES = ("none", *(f"{n} {way}" for n in SIZE_NAMES for way in ("back", "on")))
_KINSHIPS = ("none", "governor", "dependant", "sibling", "grandparent", "grandchild", "uncle")
MEASURES = {
    "distance": Measure(Column("distance", _DISTANCES), _DISTANCE),
    "side": Measure(Column("direction", ("none", "back", "the same word", "on")), _SIDE),
    **{f"phrases{n}": _outline("phrases", marks.PHRASE_LANDMARKS, n) for n in range(1, 5)},
    **{f"clauses{n}": _outline("clauses", marks.CLAUSE_LANDMARKS, n) for n in range(1, 5)},
    "verbs": _count("verbs", "verb", 1),
    "subjects": _count("subjects", "role", ROLES.index("subject")),
    "objects": _count("objects", "role", ROLES.index("object")),
    "commas": _count("commas", "landmark", marks.COMMA),
    "quotes": _count("quotes", "landmark", marks.QUOTE),
    "nominals": _count("nominals", "landmark", marks.NOMINAL),
    "kinship": Measure(Column("kinship", _KINSHIPS), _KINSHIP),
    "strays": Measure(Column("words attached elsewhere", COUNT_NAMES), _STRAYS),
    "brackets": Measure(Column("brackets", ("paired", "opened", "closed")), _BRACKETS),
}
"""Of what lies between two words. An outline has the landmarks that are nearest to the first."""
VALUE_SLOTS = {"label": Column("label", ROLES), "chance": Column("chance", CHANCE_NAMES)}
"""The slots that hold a value, not a word."""

_MEASURE = re.compile(r"(\w+)\((\S+),(\S+)\)")
_STEP = re.compile(r"(\w+)([-+][12])?")
_SHIFTS = {-2: "second word before", -1: "previous word", 1: "next word", 2: "second word after"}


class Code(NamedTuple):
    steps: NDArray[np.int64]  # by place: an earlier one, and the pointer or shift that leads on
    forms: NDArray[np.int64]  # by fact: its function, two places and two arguments


class Facts:
    """Some facts, compiled for `read`. Raises `ValueError` or `KeyError` for a malformed one."""

    def __init__(self, slots: Sequence[str], facts: Sequence[str]) -> None:
        self._slots = list(slots)
        self._places = {slot: (number, -1, 0) for number, slot in enumerate(slots)}
        self._names = {slot: slot.replace("_", " ") for slot in slots}
        compiled = [self._compile(fact) for fact in facts]
        self.columns = [column for column, _ in compiled]
        steps, forms = list(self._places.values()), [form for _, form in compiled]
        self.code = Code(np.array(steps, np.int64), np.array(forms, np.int64))

    def read(self, cells: Rows, slots: Rows) -> NDArray[np.uint16]:
        """The value of each fact for each option. `slots` has a row for each slot."""
        return read_facts(cells, slots, self.code)

    def _compile(self, fact: str) -> tuple[Column, tuple[int, ...]]:
        if fact in VALUE_SLOTS:
            return VALUE_SLOTS[fact], (_SLOT, self._slots.index(fact), 0, 0, 0)
        if match := _MEASURE.fullmatch(fact):
            (name, values), function, arguments = MEASURES[match[1]]
            places = self._place(match[2]), self._place(match[3])
            name = f"{name} from {self._names[match[2]]} to {self._names[match[3]]}"
            return Column(name, values), (function, *places, *arguments)
        path, _, column = fact.rpartition(".")
        place, (name, values) = self._place(path), COLUMNS[column]
        if not values:
            raise ValueError(f"{fact} is a word, not a fact about one")
        name = self._names[path] + ("" if column == "word" else f"’s {name}")
        return Column(name, values), (_CELL, place, 0, NUMBERS[column], 0)

    def _place(self, path: str) -> int:
        if path in VALUE_SLOTS:
            raise ValueError(f"{path} is no word")
        if path not in self._places:
            before, _, last = path.rpartition(".")
            if not (step := _STEP.fullmatch(last)):
                raise ValueError(f"{path} leads to no word")
            if step[2]:
                before, shift = path.removesuffix(step[2]), int(step[2])
                self._places[path] = self._place(before), -1, shift
                self._names[path] = f"{self._names[before]}’s {_SHIFTS[shift]}"
            elif COLUMNS[last].values:
                raise ValueError(f"{path} leads to no word")
            else:
                self._places[path] = self._place(before), NUMBERS[last], 0
                owner = "" if last in ("start", "stop") else f"{self._names[before]}’s "
                self._names[path] = owner + COLUMNS[last].name
        return list(self._places).index(path)


@kernel
def read_facts(cells: Rows, slots: Rows, code: Code) -> NDArray[np.uint16]:
    steps, forms = code
    values = np.empty((slots.shape[1], len(forms)), np.uint16)
    places = np.empty((len(steps), _RUN), np.int64)
    for low in range(0, len(values), _RUN):
        run = values[low : low + _RUN]
        for place in range(len(steps)):
            source, pointer, shift = steps[place, 0], steps[place, 1], steps[place, 2]
            if place < len(slots):
                for option in range(len(run)):
                    places[place, option] = slots[place, low + option]
            elif pointer < 0:
                for option in range(len(run)):
                    places[place, option] = places[source, option] + shift
            else:
                for option in range(len(run)):
                    places[place, option] = cells[pointer, np.uint64(places[source, option])]
        for fact in range(len(forms)):
            function, a, b = forms[fact, 0], places[forms[fact, 1]], places[forms[fact, 2]]
            first, second = forms[fact, 3], forms[fact, 4]
            if function == _CELL:
                column = cells[first]
                for option in range(len(run)):
                    run[option, fact] = column[np.uint64(a[option])]
            else:
                for option in range(len(run)):
                    here, there = a[option], b[option]
                    run[option, fact] = _measure(cells, function, here, there, first, second)
    return values


@inner
def _measure(cells: Rows, function: int, here: int, there: int, first: int, second: int) -> int:
    if function == _SLOT:
        return here
    if min(here, there) <= NOWHERE + 2:
        return 0
    step, distance = 1 if there > here else -1, abs(there - here)
    if function == _DISTANCE:
        return int(1 + 2 * _BANDS[min(distance, len(_BANDS) - 1)] + (step > 0))
    if function == _SIDE:
        return 2 + step * (distance > 0)
    if function == _KINSHIP:
        return _kinship(cells, here, there)
    row, found, count = here, 0, 0
    if function == _OUTLINE:
        last = 0
        for _ in range(min(distance - 1, _FARTHEST)):
            row += step
            landmark = cells[_LANDMARK, np.uint64(row)]
            if first >> landmark & 1 and landmark != last:
                found, last, count = found | landmark << 4 * count, landmark, count + 1
                if count == second:
                    break
        return found
    if function == _STRAYS:
        for _ in range(min(distance, _FARTHEST)):
            row += step
            count += not min(here, there) <= cells[_PARENT, np.uint64(row)] <= max(here, there)
    elif function == _COUNT:
        for _ in range(min(distance - 1, _FARTHEST)):
            row += step
            count += cells[first, np.uint64(row)] == second
    else:
        for _ in range(min(distance - 1, _FARTHEST)):
            row += step
            landmark = cells[_LANDMARK, np.uint64(row)]
            found += 1 if landmark == _OPENING else -1 if landmark == _CLOSING else 0
        return (found > 0) + 2 * (found < 0)
    return min(count, len(COUNT_NAMES) - 1)


@inner
def _kinship(cells: Rows, here: int, there: int) -> int:
    """What `there` is to `here`, as a place in `_KINSHIPS`."""
    ours, theirs = cells[_PARENT, here], cells[_PARENT, there]
    if ours == NOWHERE:
        return 0
    if ours == there or theirs == here:
        return 1 if ours == there else 2
    if ours == theirs:
        return 3
    above = cells[_PARENT, ours]
    if above == there or cells[_PARENT, theirs] == here:
        return 4 if above == there else 5
    return 6 if above == theirs else 0
