"""Copies of a project, in a folder beside it: a few that rotate, and one of each old format."""

import contextlib
import itertools
import shutil
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.files import replacing
from workbench.store.database import Database
from workbench.store.schema import SUFFIX

KEPT = 5
_TIME = "%Y-%m-%d %H.%M.%S.%f UTC"
_PAGES_AT_ONCE = 256  # Between these, other threads get their turn.


class Backup(NamedTuple):
    made: datetime
    path: Path
    old_format: str  # such as “format 1”, if it was made before a migration

    def __str__(self) -> str:
        return f"{self.made.astimezone():%Y-%m-%d %H:%M:%S}  {self.old_format}".rstrip()


def backups_of(path: Path) -> list[Backup]:
    """The newest first. The project itself need not be readable."""
    found = []
    for copy in _folder(path).glob(f"*{SUFFIX}"):
        with contextlib.suppress(ValueError):
            made, _, old_format = copy.stem.partition(", ")
            when = datetime.strptime(made, _TIME).replace(tzinfo=UTC)
            found.append(Backup(when, copy, old_format))
    return sorted(found, reverse=True)


def back_up(database: Database) -> None:
    """Copy the project, unless it is empty or the newest backup already holds it."""
    earlier = [backup for backup in backups_of(database.path) if not backup.old_format]
    changed = datetime.fromtimestamp(database.path.stat().st_mtime, UTC)
    empty = not database.rows("SELECT 1 FROM sentences LIMIT 1")
    if empty or (earlier and earlier[0].made > changed):
        return
    _copy(database)
    for old in earlier[KEPT - 1 :]:
        with contextlib.suppress(OSError):
            old.path.unlink()


def keep_old_format(database: Database) -> None:
    """A copy that never rotates out, and that the release which wrote it still opens."""
    _copy(database, f", format {database.version}")


def _copy(database: Database, ending: str = "") -> None:
    path = _folder(database.path) / f"{datetime.now(UTC).strftime(_TIME)}{ending}{SUFFIX}"
    try:
        with replacing(path) as draft:
            path.parent.mkdir(exist_ok=True)
            with contextlib.closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                database.connection.backup(copy, pages=_PAGES_AT_ONCE, sleep=0.02)
    except sqlite3.Error as error:
        raise WorkbenchError(f"{path.parent}: cannot write a backup: {error}") from error


def restore(path: Path, backup: Backup) -> Path:
    """Copy the backup to a new project beside `path`, which stays as it is."""
    Database(backup.path, writable=False).close()
    target = unused_path(path.with_name(f"{path.stem} restored{SUFFIX}"))
    with replacing(target) as draft:
        shutil.copyfile(backup.path, draft)
    return target


def unused_path(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem} {number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())


def _folder(path: Path) -> Path:
    return path.resolve().with_name(f"{path.resolve().name}.backups")
