"""A few rotating copies of a project, in a folder beside it."""

import contextlib
import itertools
import shutil
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.files import replacing
from workbench.store.project import Project
from workbench.store.schema import SUFFIX

KEPT = 5
_TIME = "%Y-%m-%d %H.%M.%S.%f UTC"
_PAGES_AT_ONCE = 256  # Between these, other threads get their turn.


class Backup(NamedTuple):
    made: datetime
    path: Path

    def __str__(self) -> str:
        return f"{self.made.astimezone():%Y-%m-%d %H:%M:%S}"


def backups_of(path: Path) -> list[Backup]:
    """The newest first. The project itself need not be readable."""
    found = []
    for copy in _folder(path).glob(f"*{SUFFIX}"):
        with contextlib.suppress(ValueError):
            found.append(Backup(datetime.strptime(copy.stem, _TIME).replace(tzinfo=UTC), copy))
    return sorted(found, reverse=True)


def back_up(project: Project) -> None:
    """Copy the project, unless it is empty or the newest backup already holds it."""
    earlier = backups_of(project.path)
    changed = datetime.fromtimestamp(project.path.stat().st_mtime, UTC)
    if not len(project.sentences) or (earlier and earlier[0].made > changed):
        return
    path = _folder(project.path) / f"{datetime.now(UTC).strftime(_TIME)}{SUFFIX}"
    try:
        with replacing(path) as draft:
            path.parent.mkdir(exist_ok=True)
            with contextlib.closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                project.database.connection.backup(copy, pages=_PAGES_AT_ONCE, sleep=0.02)
    except sqlite3.Error as error:
        raise WorkbenchError(f"{path.parent}: cannot write a backup: {error}") from error
    for old in earlier[KEPT - 1 :]:
        with contextlib.suppress(OSError):
            old.path.unlink()


def restore(path: Path, backup: Backup) -> Path:
    """Copy the backup to a new project beside `path`, which stays as it is."""
    Project(backup.path, writable=False).close()
    target = unused_path(path.with_name(f"{path.stem} restored{SUFFIX}"))
    with replacing(target) as draft:
        shutil.copyfile(backup.path, draft)
    return target


def unused_path(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem} {number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())


def _folder(path: Path) -> Path:
    return path.resolve().with_name(f"{path.resolve().name}.backups")
