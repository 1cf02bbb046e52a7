"""Making a sound project of a damaged one, without going back to the time of a backup."""

import contextlib
import sqlite3
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.files import replacing, unused_path
from workbench.store import backups, checking, migration, schema
from workbench.store.checksums import checksum_of
from workbench.store.database import Database
from workbench.store.project import Project


class Mended(NamedTuple):
    path: Path
    lost: str  # the parts that no backup had as they were last written

    @property
    def loss(self) -> str:
        """A warning of what is lost, or nothing."""
        return self.lost and f"no backup could mend the damage in {self.lost}, so it is left out"


def mend(path: Path) -> Mended:
    """Write a new project beside `path`, which stays as it is.

    Each hurt row is taken from a backup that has it as it was last written, or else is left out.
    """
    if not path.is_file():
        raise WorkbenchError(f"{path}: no such project")
    target = unused_path(path.with_name(f"{path.stem} mended{schema.SUFFIX}"))
    with contextlib.closing(Database(path, writable=False)) as damaged:
        if not checking.is_whole(damaged):
            raise WorkbenchError(f"{path}: {checking.BROKEN}; restore a backup instead")
        with replacing(target, damaged.status) as draft:
            damaged.copy_to(draft)
            try:
                # Nobody else knows of a draft, so it needs no lock.
                with contextlib.closing(Database(draft, writable=False)) as copy:
                    lost = _mend(copy, backups.backups_of(path))
                Project(draft, writable=False).close()
            except WorkbenchError as error:
                refusal = f"{path}: it cannot be mended; restore a backup instead"
                raise WorkbenchError(refusal) from error
    return Mended(target, lost)


def _mend(database: Database, copies: list[backups.Backup]) -> str:
    migration.migrate(database)
    for backup in copies:
        # A backup may be damaged too, or of an older format.
        with (
            contextlib.suppress(WorkbenchError),
            contextlib.closing(Database(backup.path, writable=False)) as source,
        ):
            if source.version == schema.VERSION:
                _take_rows(database, source)
    hurt = checking.hurt_rows(database)
    lost = checking.described(database, hurt) if hurt else ""
    with database.transaction() as sql:
        for table, ids in hurt.items():
            sql.executemany(f"DELETE FROM {table} WHERE id = ?", [(number,) for number in ids])
        _delete_orphans(sql)
    return lost


def _take_rows(database: Database, source: Database) -> None:
    """Either a row's content or its checksum is hurt, and the other one tells the right copy."""
    for table, ids in checking.hurt_rows(database).items():
        computed = checksum_of(database.connection, table, table)
        for number in ids:
            [checksums] = database.rows(
                f"SELECT CAST(checksum AS INTEGER), {computed} FROM {table} WHERE id = ?", (number,)
            )
            sound = f"id = ? AND checksum IN (?, ?) AND checksum = {computed}"
            for row in source.rows(f"SELECT * FROM {table} WHERE {sound}", (number, *checksums)):
                database.rows(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _delete_orphans(sql: sqlite3.Connection) -> None:
    for table, number, *_ in sql.execute("PRAGMA foreign_key_check").fetchall():
        sql.execute(f"DELETE FROM {table} WHERE id = ?", (number,))
