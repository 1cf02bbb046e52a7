"""The order and state of every sentence, in arrays, so that lists and counts cost nothing."""

import functools
import json
import operator
import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntFlag, auto

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Numbering
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import MAIN_SUBJECT, TREE
from workbench.store.database import Database
from workbench.store.rows import STANDING, unpack_standing


class State(IntFlag):
    WITH_SUBJECT = auto()  # This and `NO_SUBJECT` mean that a person has checked it.
    NO_SUBJECT = auto()
    OUT_OF_SCOPE = auto()  # It has been set aside.
    TAGS_ONLY = auto()
    SKIPPED = auto()
    FLAGGED = auto()
    NOTED = auto()
    MARKED = auto()  # it has marks that are not yet accepted
    DONE = WITH_SUBJECT | NO_SUBJECT | OUT_OF_SCOPE


_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"|null')
_QUERY = f"""
SELECT s.id, document, skipped * {State.SKIPPED:d} + flagged * {State.FLAGGED:d}
    + (note != '') * {State.NOTED:d} + (marks IS NOT NULL) * {State.MARKED:d} AS noted,
    CASE WHEN kind IS NULL THEN '' ELSE '' || {STANDING} END AS standing
FROM sentences s LEFT JOIN annotations ON sentence = s.id AND annotator = ''
"""


class Places:
    """Where each id stands in a list of them, found without going through the list."""

    def __init__(self, ids: NDArray[np.int64]) -> None:
        self._order = np.argsort(ids, kind="stable")
        self._sorted = ids[self._order]

    def of(self, number: int) -> int | None:
        rank = self._sorted.searchsorted(number)
        is_listed = rank < len(self._sorted) and self._sorted[rank] == number
        return int(self._order[rank]) if is_listed else None

    def of_each(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The places of these ids. An id that is not in the list is left out."""
        ranks = self._sorted.searchsorted(numbers)
        return self._order[ranks[ranks < self._sorted.searchsorted(numbers, "right")]]


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The arrays run in corpus order."""

    ids: NDArray[np.int64]
    states: NDArray[np.uint8]
    document_numbers: NDArray[np.int32]
    documents: list[str]
    checked_numbers: NDArray[np.int32]
    checked: list[frozenset[str]]  # each set of parts that a sentence has been checked for

    @functools.cached_property
    def places(self) -> Places:
        return Places(self.ids)

    def place(self, number: int) -> int | None:
        """Where the sentence with this id stands, counted from 0."""
        return self.places.of(number)

    def having(self, state: State) -> NDArray[np.bool_]:
        """Which sentences have any part of `state`."""
        return self.states & np.uint8(state) != 0

    def done(self, parts: Collection[str] = ()) -> NDArray[np.bool_]:
        """Which sentences are checked for all these parts or, given none, for the main subject."""
        if not parts:
            return self.having(State.DONE)
        return np.array([each.issuperset(parts) for each in self.checked], bool)[
            self.checked_numbers
        ]

    def annotated(self) -> NDArray[np.int64]:
        return self.ids[self.having(State.DONE | State.TAGS_ONLY)]

    def update(self, database: Database, number: int) -> None:
        for _, _, noted, standing in database.rows(f"{_QUERY} WHERE s.id = ?", (number,)):
            if (place := self.place(number)) is not None:
                state, parts = _state_and_parts(standing)
                if parts not in self.checked:
                    self.checked.append(parts)
                self.states[place] = noted | state
                self.checked_numbers[place] = self.checked.index(parts)


def read_catalogue(database: Database) -> Catalogue:
    # As one row, since fetching each row would wait its turn behind any busy thread.
    [packed] = database.rows(
        "SELECT json_group_array(id), json_group_array(noted), json_group_array(standing), "
        f"json_group_array(CAST(document AS TEXT)) FROM ({_QUERY} ORDER BY position, s.id)"
    )
    with database.decoding():
        ids, noted = np.array(json.loads(packed[0]), np.int64), json.loads(packed[1])
        numbers, distinct = _numbered(packed[2])
        known = list(map(_state_and_parts, distinct))
        states = np.array(noted, np.uint8) | np.array([s for s, _ in known], np.uint8)[numbers]
        checked = [parts for _, parts in known]
        return Catalogue(ids, states, *_numbered(packed[3]), numbers, checked)


def _state_and_parts(packed: str) -> tuple[State, frozenset[str]]:
    if not packed:
        return State(0), frozenset()
    if not (standing := unpack_standing(packed)).has_marks:
        return State(0), standing.checked_parts & {TREE}
    if standing.kind is Kind.OUT_OF_SCOPE:
        state = State.OUT_OF_SCOPE
    elif MAIN_SUBJECT in standing.checked_parts:
        state = State.WITH_SUBJECT if standing.has_subject else State.NO_SUBJECT
    else:
        state = State.TAGS_ONLY
    return state, standing.checked_parts


def _numbered(packed: str) -> tuple[NDArray[np.int32], list[str]]:
    """Each string's place among the distinct strings of a JSON array, and the list of those.

    Only the distinct ones are kept, since a million strings would leave the memory in pieces.
    """
    distinct = Numbering[str]()
    numbers = distinct.encode(map(operator.itemgetter(0), _STRING.finditer(packed)))
    return np.array(numbers, np.int32), json.loads(f"[{','.join(distinct)}]")
