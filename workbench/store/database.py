"""The SQLite file under a project: opening it safely, and transactions that threads may share."""

import contextlib
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.files import replacing
from workbench.store import format_1, schema
from workbench.store.locks import sole_writer, uri

_TABLES = {1: format_1.TABLES, schema.VERSION: schema.TABLES}
_PAGES_AT_ONCE = 256  # Between these, other threads get their turn.
_READ_ONLY = "the project or its folder is read-only; copy it to a folder that you can write to"
MOVED = "the file was moved, renamed or deleted while it was open, so edits cannot be stored"
_CAUSES = {
    "SQLITE_READONLY_DBMOVED": MOVED,
    "SQLITE_FULL": "the disk is full, so that edit was not made; free some space and try again",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": _READ_ONLY,
    "SQLITE_PERM": _READ_ONLY,
    "SQLITE_IOERR": "the disk refused to read or write, so nothing was changed; is it full?",
    "SQLITE_BUSY": "the project is open in another window or program; close it there first",
    "SQLITE_NOTADB": "it is not a project file, or it is damaged",
}


class DamagedProjectError(WorkbenchError):
    """The file cannot be read as a project. A backup may help."""


class Database:
    connection: sqlite3.Connection
    _identity: os.stat_result

    def __init__(self, path: Path, writable: bool) -> None:
        self.path = path
        self.lock = threading.RLock()
        """While one thread holds it, no other reads or writes."""
        self._closing = contextlib.ExitStack()
        try:
            self._open(writable)
        except WorkbenchError:
            self.close()
            raise

    def close(self) -> None:
        with self.lock:
            self._closing.close()

    @property
    def moved(self) -> bool:
        """Whether `path` no longer leads to the open file, which can then only be read."""
        try:
            return not os.path.samestat(self.path.stat(), self._identity)
        except OSError:
            return True

    def copy_to(self, path: Path) -> None:
        """Write a whole copy, while other threads go on working."""
        try:
            with replacing(path) as draft, contextlib.closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                self.connection.backup(copy, pages=_PAGES_AT_ONCE, sleep=0.02)
        except sqlite3.Error as error:
            raise WorkbenchError(f"{path}: cannot write a copy: {error}") from error

    def move_to(self, path: Path) -> None:
        """Go on in the file at `path`, which is this one or a copy of it."""
        with self.lock:
            former, self._closing = self._closing, contextlib.ExitStack()
            was = self.path, self.connection, self._identity
            self._writing.close()
            try:
                self.path = path
                self._open(writable=True)
            except WorkbenchError:
                self._closing.close()
                self._closing, (self.path, self.connection, self._identity) = former, was
                raise
            former.close()

    def is_stored_in(self, path: Path) -> bool:
        """Whether that is the open file or, as after a move to another disk, has all its bytes."""
        with self.lock, contextlib.suppress(OSError):
            same = os.path.samestat(path.stat(), self._identity)
            return same or path.read_bytes() == self.connection.serialize()
        return False

    @property
    def version(self) -> int:
        [(version,)] = self.rows("PRAGMA user_version")
        return int(version)

    def switch_to_copy(self) -> None:
        """Go on with a temporary copy of the file, which disappears when it is closed."""
        copy = self._connect("")
        with self.lock, self.explaining():
            self.connection.backup(copy)
            self.connection.close()
            self.connection = copy

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self.lock, self.explaining():
            return self.connection.execute(query, values).fetchall()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's edits are made, or none. An inner one is committed with the outer."""
        with self.lock, self.explaining():
            sql = self.connection
            if not sql.in_transaction:
                sql.execute("BEGIN")
                with sql:
                    yield sql
                return
            sql.execute("SAVEPOINT part")
            try:
                yield sql
            except BaseException:
                if sql.in_transaction:  # A full disk may have rolled back the whole of it.
                    sql.execute("ROLLBACK TO part")
                raise
            finally:
                if sql.in_transaction:
                    sql.execute("RELEASE part")

    @contextlib.contextmanager
    def staging(self, columns: str) -> Iterator["Staging"]:
        """A temporary table to gather rows in, so that the project is free until one last edit."""
        table = f"temp.staged_{secrets.token_hex(6)}"
        self.rows(f"CREATE TABLE {table} ({columns})")
        try:
            yield Staging(self, table)
        finally:
            self.rows(f"DROP TABLE IF EXISTS {table}")

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes.
            raise self.damaged() from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "")
            code = code if code in _CAUSES else "_".join(code.split("_")[:2])
            if code in ("SQLITE_CORRUPT", "SQLITE_NOTADB") or "decode" in str(error):
                raise self.damaged(_CAUSES.get(code, "")) from error
            if code in _CAUSES:
                raise WorkbenchError(f"{self.path}: {_CAUSES[code]}") from error
            raise

    @contextlib.contextmanager
    def decoding(self) -> Iterator[None]:
        """For turning stored values into objects, which fails only if the file is damaged."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise self.damaged() from error
        except WorkbenchError as error:
            if isinstance(error.__cause__, sqlite3.Error):  # It has been explained already.
                raise
            raise self.damaged() from error

    def damaged(self, cause: str = "") -> DamagedProjectError:
        cause = cause or "the project is damaged"
        return DamagedProjectError(f"{self.path}: {cause}; “hypertag restore” lists its backups")

    def _open(self, writable: bool) -> None:
        with self.explaining():
            # Even a reader needs `rw`, to roll back what a killed writer left half done.
            self.connection = self._connect(uri(self.path.resolve(), "rw"))
            self._identity = self.path.stat()
            self._check()
            if writable:
                self._claim()

    def _connect(self, address: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            address, timeout=10, uri=True, isolation_level=None, check_same_thread=False
        )
        self._closing.callback(connection.close)
        connection.execute("PRAGMA trusted_schema = OFF")
        return connection

    def _check(self) -> None:
        if self.rows("PRAGMA application_id") != [(schema.APPLICATION_ID,)]:
            raise self.damaged(_CAUSES["SQLITE_NOTADB"])
        if (version := self.version) > schema.VERSION:
            raise WorkbenchError(
                f"{self.path}: a newer version of the workbench wrote it (format {version}, and "
                f"this one reads up to {schema.VERSION}); upgrade to open it"
            )
        # A trigger or view that someone has added would be code that runs, so none may be there.
        found = self.rows(
            "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL "
            "AND NOT (type = 'table' AND name GLOB 'sqlite_*')"
        )
        tables = _TABLES.get(version)
        if tables is None or {sql for (sql,) in found} != set(schema.statements(tables)):
            raise self.damaged("its tables are not those of a project")
        if self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise self.damaged()

    def _claim(self) -> None:
        self._writing = self._closing.enter_context(contextlib.ExitStack())
        self._writing.enter_context(sole_writer(self.path))
        # A write that is rolled back: it fails now if a later one would.
        self.connection.execute("BEGIN")
        self.connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        self.connection.rollback()


@dataclass
class Staging:
    database: Database
    table: str
    count: int = 0

    def add(self, rows: Sequence[Sequence[object]]) -> None:
        with self.database.transaction() as sql:
            sql.executemany(f"INSERT INTO {self.table} VALUES (?{', ?' * len(rows[0][1:])})", rows)
        self.count += len(rows)


def create_file(path: Path, settings: dict[str, str]) -> None:
    """An empty project, which appears whole or not at all."""
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        for statement in schema.statements(schema.TABLES):
            connection.execute(statement)
        connection.executemany("INSERT INTO settings (name, value) VALUES (?, ?)", settings.items())
        connection.commit()
        with replacing(path) as draft:
            draft.write_bytes(connection.serialize())
