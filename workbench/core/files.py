"""Writing a file so that it is either whole or untouched, and never over a project."""

import contextlib
import itertools
import os
import re
import secrets
import shutil
import socket
import stat
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from workbench.core.errors import WorkbenchError

PROJECT_SUFFIX = ".hypertag"
_SQLITE = b"SQLite format 3\0"
# SQLite adds to the name for its journal.
_DRAFT = re.compile(r"\.hypertag-(?P<machine>\w{8})-(?P<process>[0-9]{1,9})-\w{8}\.part(-journal)?")
_ABANDONED_SECONDS = 24 * 60 * 60


def is_project(path: Path) -> bool:
    """Whether the file has a project's suffix or, under any name, is an SQLite database."""
    if path.suffix.lower() == PROJECT_SUFFIX:
        return True
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False


def unused_path(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem} {number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())


def copy_access(original: os.stat_result, path: Path) -> None:
    """Open a file or folder to its owner, and to exactly those others who may use the original."""
    mode = stat.S_IMODE(original.st_mode) & 0o666 | 0o600
    with contextlib.suppress(OSError):  # Some disks keep no permissions.
        present = path.stat()
        if stat.S_ISDIR(present.st_mode):  # Whoever may read a folder must be able to enter it.
            mode |= (mode & 0o444) >> 2 | present.st_mode & stat.S_ISGID
        if present.st_gid != original.st_gid:
            try:
                shutil.chown(path, group=original.st_gid)
            except OSError:  # Its own group then gets what everybody gets.
                mode = mode & ~0o070 | (mode & 0o007) << 3
        path.chmod(mode)


def new_draft(folder: Path) -> Path:
    """A hidden name for unfinished work. It tells whose that is, in case the program is killed."""
    remove_abandoned_drafts(folder)
    return folder / f".hypertag-{_machine()}-{os.getpid()}-{secrets.token_hex(4)}.part"


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of programs that have ended. Another machine's are known only by their age."""
    with contextlib.suppress(OSError):
        for found in filter(None, (_DRAFT.fullmatch(each.name) for each in folder.iterdir())):
            with contextlib.suppress(OSError):
                status = (draft := folder / found[0]).lstat()
                if found["machine"] == _machine():
                    is_abandoned = not _is_running(int(found["process"]))
                else:
                    is_abandoned = time.time() - status.st_mtime > _ABANDONED_SECONDS
                if is_abandoned:
                    (shutil.rmtree if stat.S_ISDIR(status.st_mode) else os.remove)(draft)


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(socket.gethostname())):08x}"


def _is_running(process: int) -> bool:
    import psutil

    return bool(psutil.pid_exists(process))


@contextlib.contextmanager
def replacing(path: Path, original: os.stat_result | None = None) -> Iterator[Path]:
    """An empty file beside `path` to write to. It becomes `path` only if the block ends well.

    From its first byte it is as private as the `original` that it copies, or the file it replaces.
    """
    target = path.resolve()
    draft = new_draft(target.parent)
    try:
        if original is None and target.exists():
            original = target.stat()
        draft.touch(0o600 if original else 0o666, exist_ok=False)
        if original:
            copy_access(original, draft)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise WorkbenchError(f"{path}: cannot write it: {error.strerror or error}") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file to write an export or a model to, whole or not at all. It never replaces a project."""
    if is_project(path):
        raise WorkbenchError(f"{path}: that is the name of a project; choose another")
    with replacing(path) as draft, draft.open("wb") as file:
        yield file
