"""The members of zip, tar, gzip, bzip2 and xz files. Each is unpacked into a nameless file."""

import bz2
import contextlib
import gzip
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from workbench.core.errors import WorkbenchError
from workbench.formats import limits
from workbench.formats.inputs import Input, is_unseen, members

SUFFIXES = ".zip .gz .tgz .tar .bz2 .xz"
ZIP = (b"PK\3\4", b"PK\5\6")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# zipfile raises RuntimeError for a password, and ValueError for a broken name.
_FAULTS = (zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, OSError)
_ZIP_FAULTS = (RuntimeError, ValueError)
_IN_MEMORY = 2**22

Member = tuple[Input, IO[bytes]]


@dataclass
class Allowance:
    """What an archive may unpack to, with all the archives inside it."""

    file: str
    limit: int
    size: int = 0
    members: int = 0

    @classmethod
    def of(cls, source: Input, packed: int) -> "Allowance":
        by_ratio = max(limits.MAX_DOCUMENT_BYTES, limits.MAX_PACKING_RATIO * packed)
        return cls(source.name, min(limits.MAX_ARCHIVE_BYTES, by_ratio))

    def spend(self, size: int = 0, members: int = 0) -> None:
        self.size, self.members = self.size + size, self.members + members
        limits.check_size(self.file, "unpacked, it", self.size, self.limit)
        limits.check_limit(self.file, "the number of its members", self.members, limits.MAX_MEMBERS)


def is_archive(start: bytes) -> bool:
    return start.startswith((*ZIP, *_DECOMPRESSORS)) or start[257:263] in (b"ustar\0", b"ustar ")


@contextlib.contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (*_FAULTS, *_ZIP_FAULTS) as error:
        raise WorkbenchError(f"{name}: the file is damaged, or locked with a password") from error


def open_zip(file: IO[bytes], name: str) -> zipfile.ZipFile:
    """The count of members is checked first, since the list of millions would fill the memory."""
    file.seek(max(0, file.seek(0, 2) - 2**16 - 22))
    end = file.read().rpartition(ZIP[1])[2]
    count = int.from_bytes(end[6:8], "little")
    limits.check_limit(name, "the number of its members", count, limits.MAX_MEMBERS)
    with unpacking(name):
        return zipfile.ZipFile(file)


def unpack(source: Input, file: IO[bytes], start: bytes, allowance: Allowance) -> Iterator[Member]:
    """Each member with its content, in the order in which a folder is read."""
    if start.startswith(ZIP):
        archive = open_zip(file, source.name)
        found = [each for each in archive.infolist() if not each.filename.endswith("/")]
        allowance.spend(sum(each.file_size for each in found), len(found))
        yield from _each(source, {each.filename: partial(archive.open, each) for each in found})
    elif opener := next((o for mark, o in _DECOMPRESSORS.items() if start.startswith(mark)), None):
        file.seek(0)
        inner = Path(source.name).with_suffix(".tar" if source.suffix == ".tgz" else "")
        path = inner if source.suffix in SUFFIXES.split() else source.path
        with _copy(source, partial(opener, file), allowance.spend) as content:
            yield replace(source, path=path if source.path else None), content
    else:
        yield from _each(source, _tar_members(source, file, allowance))


def _tar_members(source: Input, file: IO[bytes], allowance: Allowance) -> dict[str, Any]:
    file.seek(0)
    found = {}
    with unpacking(source.name):
        archive = tarfile.TarFile(fileobj=file)
        for each in archive:
            allowance.spend(each.size, 1)
            if each.isfile():
                found[each.name] = partial(archive.extractfile, each)
    return found


def _each(source: Input, openers: Mapping[str, Callable[[], Any]]) -> Iterator[Member]:
    found = {}
    for name, opener in openers.items():
        parts = [part for part in name.replace("\\", "/").split("/") if part.strip(".")]
        if parts and not any(map(is_unseen, parts)):
            found[PurePosixPath(*parts)] = opener
    if not found:
        raise WorkbenchError(f"{source.name}: the archive holds no files")
    paths = sorted(found, key=lambda path: (path.parts[:-1], path.name))
    # An archive is a folder, unless it only wraps one.
    wraps = all(len(path.parts) > 1 for path in paths)
    folders = source.folders if wraps or not source.path else (*source.folders, source.path.stem)
    for path, member in zip(paths, members(replace(source, folders=folders), paths), strict=True):
        with _copy(member, found[path]) as content:
            yield member, content


@contextlib.contextmanager
def _copy(
    source: Input, opener: Callable[[], Any], spend: Callable[[int], object] = id
) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as copy:
        with unpacking(source.name), opener() as packed:
            while block := packed.read(2**20):
                spend(len(block))
                copy.write(block)
        copy.seek(0)
        yield copy


def zip_parts(
    file: IO[bytes], name: str, wanted: Callable[[str], object], limit: int
) -> dict[str, bytes]:
    """The wanted parts of a document that is a zip, by their names in order."""
    archive = open_zip(file, name)
    found = sorted((e for e in archive.infolist() if wanted(e.filename)), key=lambda e: e.filename)
    limits.check_size(name, "unpacked, its text", sum(each.file_size for each in found), limit)
    with unpacking(name):  # Given no size, zipfile unpacks all that there is.
        return {each.filename: archive.open(each).read(each.file_size) for each in found}
