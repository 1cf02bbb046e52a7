"""Edits, undo and redo.

Triggers copy each row as it was before an edit into temporary tables, so any edit can be undone
without an inverse written for it. The history lasts until the project is closed.
"""

import contextlib
import itertools
import sqlite3
from collections.abc import Callable, Iterator

from workbench.store import schema
from workbench.store.changes import Change, Topic
from workbench.store.checksums import content_columns, keep_checksums
from workbench.store.database import Database


class History:
    def __init__(self, database: Database, writable: bool) -> None:
        self.listeners: list[Callable[[Change], object]] = []
        """Called after each commit and before the next, on the thread that made the edit."""
        self._database = database
        self._done: list[tuple[int, Change]] = []
        self._undone: list[tuple[int, Change]] = []
        self._steps = itertools.count(1)
        self._latest = 0  # the step that the last edit, undo or redo was recorded under
        self._editing = False
        self._columns: dict[str, str] = {}
        if writable:
            self.begin()

    def begin(self) -> None:
        """Start to record on the database's present connection, with nothing to undo."""
        self.forget()
        with self._database.transaction() as sql:
            keep_checksums(sql)
            sql.execute("CREATE TEMP TABLE recording (step INTEGER)")
            for table in schema.EDITED_TABLES:
                self._watch(sql, table)

    @property
    def to_undo(self) -> Change | None:
        return _last(self._done)

    @property
    def to_redo(self) -> Change | None:
        return _last(self._undone)

    @contextlib.contextmanager
    def edit(
        self,
        label: str,
        *topics: Topic,
        sentence: int | None = None,
        bulky: bool = False,
        undoable: bool = True,
    ) -> Iterator[sqlite3.Connection]:
        """One transaction and one step of undo. An edit inside another is part of that one.

        No other thread can edit meanwhile, so read inside the block whatever the edit builds on.
        """
        with self._database.lock:
            if self._editing:
                with self._database.transaction() as sql:
                    yield sql
                return
            with self._database.transaction() as sql, self._recording(sql, undoable) as step:
                yield sql
            change = Change(label, frozenset(topics), sentence, bulky)
            if undoable:
                self._done.append((step, change))
                self._undone.clear()
            self._announce(change)

    def undo(self) -> Change | None:
        return self._revert(self._done, self._undone)

    def redo(self) -> Change | None:
        return self._revert(self._undone, self._done)

    def took_away(self, table: str, column: str) -> bool:
        """Whether the change that is being announced deleted or replaced a value of this column."""
        query = (
            f"SELECT 1 FROM before_{table} AS old LEFT JOIN {table} AS new USING (id) "
            f"WHERE step = ? AND existed AND old.{column} IS NOT new.{column} LIMIT 1"
        )
        return bool(self._database.rows(query, (self._latest,)))

    def forget(self) -> None:
        self._done.clear()
        self._undone.clear()

    def _revert(
        self, source: list[tuple[int, Change]], target: list[tuple[int, Change]]
    ) -> Change | None:
        with self._database.lock:  # An edit that is under way decides which step is the last.
            if not source:
                return None
            step, change = source[-1]
            with self._database.transaction() as sql, self._recording(sql, True) as inverse:
                # An edit that is no step of undo may have made such a setting again since.
                named = f"SELECT name FROM before_settings WHERE step = {step}"
                sql.execute(f"DELETE FROM settings WHERE name IN ({named})")
                for table, columns in self._columns.items():
                    before = f"FROM before_{table} WHERE step = {step}"
                    sql.execute(f"DELETE FROM {table} WHERE id IN (SELECT id {before})")
                    sql.execute(f"INSERT INTO {table} SELECT {columns} {before} AND existed")
                    sql.execute(f"DELETE {before}")
            source.pop()
            target.append((inverse, change))
            self._announce(change)
            return change

    @contextlib.contextmanager
    def _recording(self, sql: sqlite3.Connection, undoable: bool) -> Iterator[int]:
        step = self._latest = next(self._steps)
        self._editing = True
        try:
            if undoable:
                sql.execute("INSERT INTO recording VALUES (?)", (step,))
            yield step
            sql.execute("DELETE FROM recording")
        finally:
            self._editing = False

    def _announce(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)

    def _watch(self, sql: sqlite3.Connection, table: str) -> None:
        content = list(content_columns(sql, table))
        names = ["id", "checksum", *content[1:]]
        columns = self._columns[table] = ", ".join(names)
        sql.execute(
            f"CREATE TEMP TABLE before_{table} (step INTEGER, existed, id INTEGER, "
            f"{', '.join(names[1:])}, PRIMARY KEY (step, id))"
        )
        old_row = columns, "1, " + ", ".join(f"old.{name}" for name in names)
        # Setting a new row's checksum is no update that undo should record.
        update = f"UPDATE OF {', '.join(content)}"
        images = {"INSERT": ("id", "0, new.id"), update: old_row, "DELETE": old_row}
        for event, (into, values) in images.items():
            sql.execute(
                f"CREATE TEMP TRIGGER {table}_{event.split()[0]} AFTER {event} ON main.{table} "
                f"BEGIN INSERT INTO before_{table} (step, existed, {into}) "
                f"SELECT step, {values} FROM recording WHERE true ON CONFLICT DO NOTHING; END"
            )


def _last(steps: list[tuple[int, Change]]) -> Change | None:
    """Without the lock, which a long edit holds; a slice cannot fail if the list empties."""
    return next((change for _, change in steps[-1:]), None)
