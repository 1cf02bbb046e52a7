"""Opening SQLite files by path, and letting only one program write to a project."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path, PurePath
from urllib.parse import quote

from workbench.core.files import copy_access
from workbench.core.paths import user_folder


def uri(path: PurePath, mode: str) -> str:
    """Unlike `Path.as_uri`, it names no host for a network share, which SQLite would refuse."""
    address = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if address.startswith('/') else '/'}{address}?mode={mode}"


@contextlib.contextmanager
def sole_writer(project: Path) -> Iterator[None]:
    """Raises SQLite's error if another program is. The system releases a killed program's locks.

    The lock beside the project holds across a network. That in the user's folder is named for the
    file itself, and so still holds after the project is moved or renamed.
    """
    real, identity = project.resolve(), project.stat()
    own = user_folder() / "locks" / f"{identity.st_dev}-{identity.st_ino}"
    with contextlib.suppress(OSError):
        own.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as held:
        held.enter_context(_lock(real.with_name(f".{real.name}.lock"), identity))
        if identity.st_ino and os.access(own.parent, os.W_OK):  # Some shares number no files.
            held.enter_context(_lock(own.resolve(), identity))
        yield


@contextlib.contextmanager
def _lock(path: Path, project: os.stat_result) -> Iterator[None]:
    """Whoever may edit the project may take its lock, even one that a killed program has left."""
    with contextlib.suppress(OSError):  # It is there already, or SQLite reports why it cannot be.
        path.touch(0o600, exist_ok=False)
        copy_access(project, path)
    connection = sqlite3.connect(
        uri(path, "rwc"), timeout=0, uri=True, isolation_level=None, check_same_thread=False
    )
    with contextlib.closing(connection):
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
        yield
    with contextlib.suppress(OSError):
        path.unlink()
