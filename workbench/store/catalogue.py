"""The order and state of every sentence, in arrays, so that lists and counts cost nothing."""

import functools
import json
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntFlag, auto

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.sentence import Kind
from workbench.store.database import Database
from workbench.store.rows import HAS_MARKS


class State(IntFlag):
    DECLARATIVE = auto()
    NO_SUBJECT = auto()
    OUT_OF_SCOPE = auto()
    TAGS_ONLY = auto()
    SKIPPED = auto()
    FLAGGED = auto()
    NOTED = auto()
    MARKED = auto()  # it has marks that are not yet accepted
    DONE = DECLARATIVE | NO_SUBJECT | OUT_OF_SCOPE


_QUERY = f"""
SELECT s.id, document, skipped * {State.SKIPPED:d} + flagged * {State.FLAGGED:d}
    + (note != '') * {State.NOTED:d} + (marks IS NOT NULL) * {State.MARKED:d}
    + CASE coalesce(kind, '') WHEN '' THEN 0
        WHEN '{Kind.DECLARATIVE}' THEN {State.DECLARATIVE:d}
        WHEN '{Kind.NO_SUBJECT}' THEN {State.NO_SUBJECT:d}
        WHEN '{Kind.TAGS_ONLY}' THEN {State.TAGS_ONLY:d} * {HAS_MARKS}
        ELSE {State.OUT_OF_SCOPE:d} END AS state, coalesce(checked, '[]') AS checked
FROM sentences s LEFT JOIN annotations ON sentence = s.id AND annotator = ''
"""


class Places:
    """Where each id stands in a list of them, found without going through the list."""

    def __init__(self, ids: NDArray[np.int64]) -> None:
        self._order = np.argsort(ids, kind="stable")
        self._sorted = ids[self._order]

    def of(self, number: int) -> int | None:
        rank = self._sorted.searchsorted(number)
        found = rank < len(self._sorted) and self._sorted[rank] == number
        return int(self._order[rank]) if found else None

    def of_each(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Of those that are in the list."""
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
    checked: list[frozenset[str]]  # each set of labels that a sentence has been checked for

    @functools.cached_property
    def places(self) -> Places:
        return Places(self.ids)

    def place(self, number: int) -> int | None:
        """Where the sentence with this id stands, counted from 0."""
        return self.places.of(number)

    def having(self, state: State) -> NDArray[np.bool_]:
        """Which sentences have any part of `state`."""
        return self.states & np.uint8(state) != 0

    def done(self, labels: Collection[str] = ()) -> NDArray[np.bool_]:
        """Which are checked for all the labels or, with none given, for their main subject."""
        if not labels:
            return self.having(State.DONE)
        return np.array([each.issuperset(labels) for each in self.checked], bool)[
            self.checked_numbers
        ]

    def annotated(self) -> NDArray[np.int64]:
        return self.ids[self.having(State.DONE | State.TAGS_ONLY)]

    def update(self, database: Database, number: int) -> None:
        for _, _, state, checked in database.rows(f"{_QUERY} WHERE s.id = ?", (number,)):
            if (place := self.place(number)) is not None:
                if (labels := frozenset(json.loads(checked))) not in self.checked:
                    self.checked.append(labels)
                self.states[place] = state
                self.checked_numbers[place] = self.checked.index(labels)


def read_catalogue(database: Database) -> Catalogue:
    # As one row, since fetching each row would wait its turn behind any busy thread.
    [packed] = database.rows(
        "SELECT json_group_array(id), json_group_array(state), json_group_array(checked), "
        f"json_group_array(CAST(document AS TEXT)) FROM ({_QUERY} ORDER BY position, s.id)"
    )
    with database.decoding():
        ids, states, checked, names = map(json.loads, packed)
        checked_numbers, label_sets = _numbered(checked)
        return Catalogue(
            np.array(ids, np.int64),
            np.array(states, np.uint8),
            *_numbered(names),
            checked_numbers,
            [frozenset(json.loads(labels)) for labels in label_sets],
        )


def _numbered(values: list[str]) -> tuple[NDArray[np.int32], list[str]]:
    """Each value's place among the distinct ones, and those."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return np.array([places[value] for value in values], np.int32), list(places)
