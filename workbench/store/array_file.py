"""A file of named arrays that is mapped into memory, with a header and a checksum of it all."""

import contextlib
import io
import json
import mmap
import struct
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

_TRAILER = struct.Struct("<QII")  # the header's offset, its CRC-32, and that of all before this
_ALIGNMENT = 64
_PIECE = 1 << 20  # bytes that are copied at a time
_IN_MEMORY = 1 << 22  # bytes of an array, beyond which it is gathered on the disk


class ArrayWriter:
    """Gathers arrays piece by piece: in unnamed files in `folder` or, without one, in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self._closing = folder, contextlib.ExitStack()
        self._spools: dict[str, tuple[IO[bytes], np.dtype[Any]]] = {}
        self._narrowed: dict[str, np.dtype[Any]] = {}
        self._lengths = Counter[str]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(OSError):  # A full disk refuses even what is thrown away.
            self._closing.close()

    def __contains__(self, name: str) -> bool:
        return name in self._spools

    def length(self, name: str) -> int:
        return self._lengths[name]

    def append(self, name: str, piece: NDArray[Any], at: int = 0) -> None:
        """If the array is shorter than `at` so far, zeros fill the gap."""
        if name not in self._spools:
            self._spools[name] = self._closing.enter_context(self._new_spool()), piece.dtype
        spool, dtype = self._spools[name]
        for start in range(self.length(name), at, _PIECE):
            spool.write(bytes(min(at - start, _PIECE) * dtype.itemsize))
        spool.write(piece.astype(dtype, copy=False).tobytes())
        self._lengths[name] = max(self.length(name), at) + piece.size

    def narrow(self, name: str, dtype: DTypeLike) -> None:
        """Write the array in a smaller type, now that all its values are known to fit that."""
        self._narrowed[name] = np.dtype(dtype)

    def put_json(self, name: str, value: object) -> None:
        """For a value that is too long for the header, which is always decoded."""
        self.append(name, np.frombuffer(json.dumps(value).encode(), np.uint8))

    def write(self, file: IO[bytes], header: Mapping[str, Any]) -> Iterator[None]:
        """It yields after each megabyte, so that it can be paused. It may be tried again."""
        checksum, layout = 0, {}

        def put(data: bytes) -> None:
            nonlocal checksum
            checksum = zlib.crc32(data, checksum)
            file.write(data)

        for name, (spool, dtype) in self._spools.items():
            stored = self._narrowed.get(name, dtype)
            layout[name] = stored.str, file.tell(), self.length(name)
            spool.seek(0)
            while data := spool.read(_PIECE):
                put(np.frombuffer(data, dtype).astype(stored, copy=False).tobytes())
                yield
            put(bytes(-file.tell() % _ALIGNMENT))
        offset = file.tell()
        put(described := json.dumps([header, layout]).encode())
        file.write(_TRAILER.pack(offset, zlib.crc32(described), checksum))

    def in_memory(self, header: Mapping[str, Any]) -> "ArrayFile":
        for _ in self.write(buffer := io.BytesIO(), header):
            pass
        return ArrayFile.of(buffer.getvalue())

    def _new_spool(self) -> IO[bytes]:
        if self._folder is None:
            return io.BytesIO()
        return tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(self._folder))


@dataclass(frozen=True, eq=False)
class ArrayFile:
    header: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    checksum: int
    path: Path | None = None  # if it is mapped

    @classmethod
    def of(cls, content: bytes | mmap.mmap, path: Path | None = None) -> Self:
        offset, of_header, checksum = _TRAILER.unpack(content[-_TRAILER.size :])
        if zlib.crc32(described := content[offset : -_TRAILER.size]) != of_header:
            raise ValueError("the header is damaged")
        header, layout = json.loads(described)
        arrays = {
            name: np.frombuffer(content, dtype, length, start)
            for name, (dtype, start, length) in layout.items()
        }
        return cls(header, arrays, checksum, path)

    @classmethod
    def mapped(cls, path: Path, check: bool = True, private: bool = False) -> Self | None:
        """`None` if the file is gone or damaged. A `private` one may be changed in memory."""
        try:
            with path.open("rb") as file:
                access = mmap.ACCESS_COPY if private else mmap.ACCESS_READ
                mapped = cls.of(content := mmap.mmap(file.fileno(), 0, access=access), path)
                if check and _checksum(file, len(content) - _TRAILER.size) != mapped.checksum:
                    return None
                return mapped
        except (OSError, ValueError, struct.error):
            return None

    def json(self, name: str) -> Any:
        return json.loads(self.arrays[name].tobytes())


def _checksum(file: IO[bytes], size: int) -> int:
    """It is read and not mapped, so that what no search needs takes no memory."""
    checksum = 0
    for start in range(0, size, _PIECE):
        checksum = zlib.crc32(file.read(min(_PIECE, size - start)), checksum)
    return checksum
