"""The folder beside a project that holds its search index. It is a cache, and may be deleted.

Nothing here fails a search: where the folder cannot be read or written, there is no stored index.
"""

import contextlib
import os
import secrets
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.core.files import copy_access, replacing
from workbench.core.steps import Progress, Steps
from workbench.store.array_file import ArrayFile, ArrayWriter

KINDS = WORDS, FIELDS, SPLITTER = ".words", ".fields", ".splitter"
"""The suffixes of its files. That of the fields bears the seal of the project that it is of."""
Seal: TypeAlias = list[int]
"""It changes whenever the project's file does."""
_DRAFT = ".part"
_PIECES_AT_ONCE = 50
_SECOND = 10**9  # in nanoseconds


def seal_of(project: Path) -> Seal | None:
    """`None` if the file is so new that a further edit might be given the same time."""
    try:
        status = project.stat()
    except OSError:
        return None
    tick = 2 * _SECOND if status.st_mtime_ns % (_SECOND // 100) == 0 else _SECOND // 20
    if abs(time.time_ns() - status.st_mtime_ns) <= tick:
        return None
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class IndexFolder:
    def __init__(self, project: Path) -> None:
        self._project = project.resolve()
        self.path = self._project.with_name(f"{self._project.name}.index")

    def read(self, suffix: str, key: Mapping[str, Any]) -> ArrayFile | None:
        """The stored file of this kind, if it is sound and its header has these values."""
        self.follow_access()
        for path in self._files(suffix):
            file = ArrayFile.mapped(path, check=False)
            if file and {**file.header, **key} == file.header:
                return ArrayFile.mapped(path)
        return None

    def prepare(self) -> bool:
        """Make the folder, and say whether it can be written to."""
        with contextlib.suppress(OSError):
            if self._project.is_file():
                self.path.mkdir(0o700, exist_ok=True)
                self.follow_access()
                return not self.path.is_symlink() and os.access(self.path, os.W_OK)
        return False

    def write(
        self, suffix: str, writer: ArrayWriter, header: Mapping[str, Any]
    ) -> Steps[ArrayFile | None]:
        """It takes the place of any other, under a new name, since that one may still be mapped."""
        self.discard(suffix, _DRAFT)
        path = self.path / f"{secrets.token_hex(8)}{suffix}"
        try:
            with replacing(path, self._project.stat()) as draft, draft.open("wb") as file:
                for count, _ in enumerate(writer.write(file, header), 1):
                    if count % _PIECES_AT_ONCE == 0:
                        yield Progress("Storing the index")
        except (OSError, WorkbenchError):
            return None
        return ArrayFile.mapped(path, check=False)

    def discard(self, *suffixes: str) -> None:
        for path in self._files(*suffixes):
            with contextlib.suppress(OSError):
                path.unlink()

    def empty(self) -> None:
        self.discard(*KINDS, _DRAFT)

    def discard_outdated_fields(self) -> None:
        """Those of an earlier state are never read, but they may hold what has been deleted."""
        if not self.read(FIELDS, {"seal": seal_of(self._project)}):
            self.discard(FIELDS)

    def follow_access(self) -> None:
        """The project may have been made private since the index was written."""
        with contextlib.suppress(OSError):
            if self.path.is_dir() and not self.path.is_symlink():
                for path in self.path, *self._files(*KINDS):
                    copy_access(self._project.stat(), path)

    def _files(self, *suffixes: str) -> list[Path]:
        """A link is never followed, so that nothing elsewhere is read, opened up or deleted."""
        with contextlib.suppress(OSError):
            paths = () if self.path.is_symlink() else self.path.iterdir()
            return [path for path in paths if path.suffix in suffixes and not path.is_symlink()]
        return []
