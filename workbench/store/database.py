"""The SQLite file under a project: opening it safely, and transactions that threads may share."""

import contextlib
import copy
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
from workbench.store import format_1, format_2, schema
from workbench.store.checksums import add_crc32, set_all_checksums
from workbench.store.index_folder import Seal
from workbench.store.locks import sole_writer, uri

LEAST_SQLITE = (3, 36)
"""`RETURNING` came with 3.35, and `serialize` is built in from 3.36."""
_TABLES = {1: format_1.TABLES, 2: format_2.TABLES, schema.VERSION: schema.TABLES}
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
    _writing: contextlib.ExitStack

    def __init__(self, path: Path, writable: bool, seal: Seal | None = None) -> None:
        """Given the `seal` of a file that is known to be sound, it is not read through again."""
        _require_sqlite()
        self.path, self.seal = path, seal
        self.is_known_sound = seal is not None
        self.lock = threading.RLock()
        """While one thread holds it, no other reads or writes."""
        self._copying = threading.Lock()  # The connection stays open while it is being copied.
        self._staged: dict[str, str] = {}  # the columns of each staging table, by its name
        self._closing = contextlib.ExitStack()
        try:
            self._open(writable)
        except WorkbenchError:
            self.close()
            raise

    def close(self) -> None:
        with self.lock, self._copying:
            self._closing.close()

    @property
    def moved(self) -> bool:
        """Whether `path` no longer leads to the open file, which can then only be read."""
        try:
            return not os.path.samestat(self.path.stat(), self._identity)
        except OSError:
            return True

    @property
    def status(self) -> os.stat_result:
        """The file's permissions and times or, if it has been moved, those that it had at first."""
        return self._identity if self.moved else self.path.stat()

    def copy_to(self, path: Path) -> None:
        """Write a whole copy, as private as the project, while other threads go on working."""
        try:
            with (
                replacing(path, self.status) as draft,
                contextlib.closing(sqlite3.connect(draft)) as target,
            ):
                target.execute("PRAGMA journal_mode = OFF")
                self._copy_into(target, _PAGES_AT_ONCE)
        except sqlite3.Error as error:
            raise WorkbenchError(f"{path}: cannot write a copy: {error}") from error

    def snapshot(self, pages_at_once: int = _PAGES_AT_ONCE) -> "Database":
        """The last committed state, in a private temporary file that disappears when it is closed.

        A reader that kept a transaction open instead would stop every edit until it had finished.
        """
        snapshot = copy.copy(self)
        snapshot.lock, snapshot._copying = threading.RLock(), threading.Lock()
        snapshot._closing, snapshot._staged = contextlib.ExitStack(), {}
        snapshot.connection = snapshot._connect("")
        try:
            self._copy_into(snapshot.connection, pages_at_once)
        except sqlite3.Error as error:
            snapshot.close()
            raise WorkbenchError(
                f"{self.path}: cannot copy it to the folder for temporary files: {error}"
            ) from error
        return snapshot

    def move_to(self, path: Path) -> None:
        """Go on in the file at `path`, which is this one or a copy of it."""
        with self.lock, self._copying:
            former_closing, self._closing = self._closing, contextlib.ExitStack()
            former_connection = self.connection
            former = self.path, self._identity, self._writing
            if self.moved:  # It may be this very file, whose lock would refuse us.
                self._writing.close()
            try:
                self.path = path
                self._open(writable=True)
                self._carry_staged_rows(former_connection)
            except WorkbenchError:
                self._closing.close()
                self._closing, self.connection = former_closing, former_connection
                self.path, self._identity, self._writing = former
                raise
            former_closing.close()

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
        with self.lock:
            self.rows(f"CREATE TABLE {table} ({columns})")
            self._staged[table] = columns
        try:
            yield Staging(self, table)
        finally:
            with self.lock:
                del self._staged[table]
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
        remedy = "“hypertag restore” lists its backups, and with --mend saves all that is sound"
        return DamagedProjectError(f"{self.path}: {cause}; {remedy}")

    def _copy_into(self, target: sqlite3.Connection, pages_at_once: int) -> None:
        """SQLite waits for an edit that is under way, and adds it to what has been copied."""
        with self._copying:
            self.connection.backup(target, pages=pages_at_once, sleep=0.02)

    def _carry_staged_rows(self, former: sqlite3.Connection) -> None:
        """Temporary tables belong to a connection, and tasks under way still need theirs."""
        with self.transaction() as sql:
            for table, columns in self._staged.items():
                sql.execute(f"CREATE TABLE {table} ({columns})")
                rows = former.execute(f"SELECT * FROM {table} ORDER BY rowid")
                sql.executemany(_insertion(table, len(rows.description)), rows)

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
        # An import stages all its rows in a temporary table. They fit large pages better, and
        # need not be overwritten when they are dropped, as some builds of SQLite would do.
        connection.execute("PRAGMA temp.page_size = 32768")
        connection.execute("PRAGMA temp.secure_delete = OFF")
        add_crc32(connection)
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
        if not self.is_known_sound and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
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
            sql.executemany(_insertion(self.table, len(rows[0])), rows)
        self.count += len(rows)


def _insertion(table: str, width: int) -> str:
    return f"INSERT INTO {table} VALUES ({', '.join('?' * width)})"


def _require_sqlite() -> None:
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("SELECT json('1')")
            lack = ""
        except sqlite3.OperationalError:  # Before 3.38 they were an option of the build.
            lack = " without them"
    if lack or sqlite3.sqlite_version_info < LEAST_SQLITE:
        raise WorkbenchError(
            f"projects need SQLite {'.'.join(map(str, LEAST_SQLITE))} or later with its JSON "
            f"functions, and this Python has {sqlite3.sqlite_version}{lack}; install a Python "
            "from python.org, uv or conda-forge, which bring their own"
        )


def create_file(path: Path, settings: dict[str, str]) -> None:
    """An empty project, which appears whole or not at all."""
    _require_sqlite()
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        for statement in schema.statements(schema.TABLES):
            connection.execute(statement)
        connection.executemany("INSERT INTO settings (name, value) VALUES (?, ?)", settings.items())
        add_crc32(connection)
        set_all_checksums(connection)
        connection.commit()
        connection.execute("VACUUM")  # Setting the checksums has left free pages.
        with replacing(path) as draft:
            draft.write_bytes(connection.serialize())
