"""Copies of a project, in a folder beside it: a few that rotate, and one of each old format."""

import contextlib
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.files import copy_access, replacing, unused_path
from workbench.core.steps import Progress, Steps
from workbench.store.checking import BROKEN, damage_in, find_damage
from workbench.store.database import MOVED, Database
from workbench.store.index_folder import IndexFolder
from workbench.store.schema import SUFFIX

KEPT = 5
_TIME = "%Y-%m-%d %H.%M.%S.%f UTC"
_DAMAGED, _UNCHECKED = "failed its check", "not checked"
_CHECKING = Progress("Checking the project")


class Backup(NamedTuple):
    made: datetime
    path: Path
    remark: str  # for one that stands apart from the rotation, such as “format 1”

    def __str__(self) -> str:
        return f"{self.made.astimezone():%Y-%m-%d %H:%M:%S}  {self.remark}".rstrip()


def backups_of(path: Path) -> list[Backup]:
    """The newest first. The project itself need not be readable."""
    found = []
    for copy in _folder(path).glob(f"*{SUFFIX}"):
        with contextlib.suppress(ValueError):
            made, _, remark = copy.stem.partition(", ")
            when = datetime.strptime(made, _TIME).replace(tzinfo=UTC)
            found.append(Backup(when, copy, remark))
    return sorted(found, reverse=True)


def back_up(database: Database, always_check: bool = False) -> Steps[str]:
    """Check and copy the project, unless it is empty or the newest backup already holds it.

    Returns a warning if it fails its check. Such a copy replaces only another like it.
    """
    if database.moved:
        raise WorkbenchError(f"{database.path}: {MOVED}")
    earlier, status = backups_of(database.path), database.status
    for kept in _folder(database.path), *(backup.path for backup in earlier):
        copy_access(status, kept)  # The project may have been made private since.
    IndexFolder(database.path).follow_access()
    sound = [backup for backup in earlier if not backup.remark]
    changed = datetime.fromtimestamp(status.st_mtime, UTC)
    empty = not database.rows("SELECT 1 FROM sentences LIMIT 1")
    if not (empty or (sound and sound[0].made > changed)):
        path = _new_path(database)
        unchecked = path.with_stem(f"{path.stem}, {_UNCHECKED}")
        try:
            damage = yield from _checked_copy(database, unchecked)
            unchecked.rename(path.with_stem(f"{path.stem}, {_DAMAGED}") if damage else path)
        except OSError as error:
            raise WorkbenchError(f"{path.parent}: cannot write a backup: {error}") from error
        finally:
            _delete(unchecked)
        for old in earlier:
            if old.remark in (_DAMAGED, _UNCHECKED) or (not damage and old in sound[KEPT - 1 :]):
                _delete(old.path)
    elif always_check:
        # A snapshot has no name, so not even a program that is killed leaves it behind.
        with contextlib.closing(database.snapshot()) as snapshot:
            yield _CHECKING
            try:
                damage = damage_in(snapshot)
            except WorkbenchError:
                damage = BROKEN
    else:
        return ""
    return damage and f"{database.path}: {damage}"


def keep_old_format(database: Database) -> None:
    """A copy that never rotates out, and that the release which wrote it still opens."""
    path = _new_path(database)
    database.copy_to(path.with_stem(f"{path.stem}, format {database.version}"))


def _checked_copy(database: Database, path: Path) -> Steps[str]:
    """A copy is checked, since a long check of the project itself would hold edits up."""
    database.copy_to(path)
    yield _CHECKING
    return find_damage(path)


def _new_path(database: Database) -> Path:
    folder = _folder(database.path)
    with contextlib.suppress(OSError):  # Writing the copy reports it.
        folder.mkdir(0o700, exist_ok=True)
    copy_access(database.status, folder)
    return folder / f"{datetime.now(UTC).strftime(_TIME)}{SUFFIX}"


def _delete(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def restore(path: Path, backup: Backup) -> Path:
    """Copy the backup to a new project beside `path`, which stays as it is."""
    Database(backup.path, writable=False).close()
    target = unused_path(path.with_name(f"{path.stem} restored{SUFFIX}"))
    with replacing(target, (path if path.exists() else backup.path).stat()) as draft:
        shutil.copyfile(backup.path, draft)
    return target


def _folder(path: Path) -> Path:
    return path.resolve().with_name(f"{path.resolve().name}.backups")
