"""Finding a treebank's CoNLL-U files in a file, a folder or an archive."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO

from workbench.core.errors import WorkbenchError
from workbench.formats import archives, limits
from workbench.formats.inputs import Input, is_unseen

TRAIN, DEV, TEST = "train", "dev", "test"
SUFFIXES = ".conllu .conll .conllx .conllup"

_PART = re.compile(rf"(?:(.*?)[-_. ](?:ud-)?)??({TRAIN}|{DEV}|{TEST})(?:[-_. \d].*)?")
_NOT_DATA = "not-to-release"
_START = 512  # bytes, which tell an archive from a text
_MOST_UNPACKED = 4 * limits.MAX_ARCHIVE_BYTES  # A repository also holds its raw material.


@dataclass(frozen=True)
class TreebankFile:
    name: str  # for messages
    content: IO[bytes]  # It is open until the next file is asked for.
    chosen: bool = False  # by the user, and not merely found in a folder or an archive

    @property
    def treebank(self) -> str:
        """What the name says before its part: `de_gsd` in `de_gsd-ud-train-a.conllu`."""
        return (self._named[1] or "") if self._named else ""

    @property
    def part(self) -> str:
        """`TRAIN`, `DEV` or `TEST`. A file whose name does not say is trained on."""
        return self._named[2] if self._named else TRAIN

    @property
    def _named(self) -> re.Match[str] | None:
        return _PART.fullmatch(PurePath(self.name).name.lower())


def files_at(paths: Sequence[Path]) -> Generator[TreebankFile, None, None]:
    for path in dict.fromkeys(paths):
        try:
            for each in _files_in_folder(path) if path.is_dir() else [path]:
                with each.open("rb") as content:
                    yield from files_in(str(each), content, chosen=each == path)
        except OSError as error:
            raise WorkbenchError(f"{path}: cannot read it: {error.strerror or error}") from error


def files_in(
    name: str, content: IO[bytes], depth: int = 0, chosen: bool = False
) -> Generator[TreebankFile, None, None]:
    """The file itself or, of an archive, the CoNLL-U files at its top or in its top folder."""
    size = content.seek(0, 2)
    content.seek(0)
    start = content.read(_START)
    content.seek(0)
    if not archives.is_archive(start):
        yield TreebankFile(name, content, chosen)
        return
    limits.check_limit(name, "the nesting of archives", depth + 1, limits.MAX_ARCHIVE_DEPTH)
    by_ratio = max(limits.MAX_DOCUMENT_BYTES, limits.MAX_PACKING_RATIO * size)
    allowance, top = archives.Allowance(name, min(by_ratio, _MOST_UNPACKED)), None
    members = archives.unpack(Input(name, Path(name)), content, start, allowance)
    for member, unpacked in members:  # The files of a folder come before those of its folders.
        if not member.in_folder:  # It is one compressed file.
            yield from files_in(str(member.path), unpacked, depth + 1, chosen)
            return
        folders = PurePath(member.name).relative_to(name).parts[:-1]
        if top is not None and folders != top and not (chosen and top):
            return  # Only an archive of the user's may have a second top folder.
        if len(folders) < 2 and _NOT_DATA not in folders and _is_conllu(member.name):
            if top and folders != top:
                raise WorkbenchError(
                    f"{name}: it has CoNLL-U files in several folders, such as {top[0]} and "
                    f"{folders[0]}; unpack it, and choose the files of one treebank"
                )
            top = folders
            yield from files_in(member.name, unpacked, depth + 1)
    if top is None:
        raise WorkbenchError(f"{name}: the archive has no CoNLL-U file in its top folder")


def _files_in_folder(folder: Path) -> list[Path]:
    """Its own CoNLL-U files or, if it only wraps another folder, those of that one."""
    inside = sorted(p for p in folder.iterdir() if not is_unseen(p.name) and p.name != _NOT_DATA)
    if files := [path for path in inside if _is_conllu(path.name) and path.is_file()]:
        return files
    if len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
        return _files_in_folder(inside[0])
    raise WorkbenchError(f"{folder}: the folder has no CoNLL-U file of its own")


def _is_conllu(name: str) -> bool:
    return re.sub(r"\.(gz|bz2|xz)$", "", name.lower()).endswith(tuple(SUFFIXES.split()))
