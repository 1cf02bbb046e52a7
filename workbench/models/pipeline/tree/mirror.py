"""A second attachment that reads each sentence from its end, and so makes other mistakes."""

import copy

import numpy as np

from workbench.models.linear.word_table import Indices, WordTable


class Mirror:
    """A table whose sentences have their words in the opposite order."""

    def __init__(self, table: WordTable) -> None:
        self._rows = np.arange(len(table.sentences), dtype=np.int32)
        self._rows[table.rows] = table.by_word(table.firsts + table.ends - 1) - table.rows
        self._original, self.table = table, copy.copy(table)
        # Of the pointers, moves read only those that they make and those to the sentence's edges.
        self.table.cells = table.cells.take(self._rows, axis=1)

    def reflected(self, parents: Indices) -> Indices:
        """Each row's governor in one of the two tables, given those in the other."""
        return self._rows[parents[self._rows]]

    def hand_back(self) -> None:
        """Give the original table the governors that were found here."""
        self._original["backwards"][:] = self.reflected(self.table["parent"])
