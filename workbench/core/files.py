"""Writing a file so that it is either whole or untouched, and never over a project."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from workbench.core.errors import WorkbenchError

PROJECT_SUFFIX = ".hypertag"
_SQLITE = b"SQLite format 3\0"


def is_project(path: Path) -> bool:
    """By its suffix or, under any name, by being a database."""
    if path.suffix.lower() == PROJECT_SUFFIX:
        return True
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name beside `path` to write to. It becomes `path` only if the block ends well."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise WorkbenchError(f"{path}: cannot write it: {error.strerror or error}") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """For exports and models. A slip in the name never costs a project."""
    if is_project(path):
        raise WorkbenchError(f"{path}: that is the name of a project; choose another")
    with replacing(path) as draft, draft.open("wb") as file:
        yield file
