"""The decorators for compiled code: free of the GIL, and cached safely."""

import functools
import hashlib
import inspect
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.runtime import rtsys
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` with numba on its first call.

    A kernel may use the kernels and constants of any file in its folder that has kernels.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # Code with bounds checks must never be served from, or left in, the unchecked cache.
    if not (numba.config.BOUNDSCHECK or numba.config.DISABLE_JIT):
        _cache(compiled, Path(inspect.getfile(function)).parent)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """For a part of a kernel that makes no array. Python calls it as it stands.

    It counts no references to its arrays and needs no wrapper, so it runs and compiles faster.
    """
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
    return cast(Function, register_jitable(**options)(function))


def watch(tell: Callable[[bool], object]) -> None:
    """Have `tell` told, on the compiling thread, when compiling begins and when it ends."""
    _watcher.tell = tell


class _Watcher(event.Listener):
    tell: Callable[[bool], object] = bool
    _depth = 0  # One kernel's compiling compiles those that it calls.

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self.tell(True)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if not self._depth:
            self.tell(False)


_watcher = _Watcher()
event.register("numba:compile", _watcher)


def _cache(compiled: Any, folder: Path) -> None:
    try:
        compiled.enable_caching()
    except RuntimeError:  # No cache folder is writable, so each start compiles afresh.
        return
    cache, files = compiled._cache, compiled._cache._cache_file
    # numba watches only the kernel's own file, and would miss a change in a helper's.
    files._source_stamp = _stamp(folder)
    files._load_index = functools.partial(_index, files._load_index)
    cache.load_overload = functools.partial(_load, cache)


def _index(read: Callable[[], object]) -> object:
    """An older version's index may name types that are gone, and a crash may cut one short."""
    try:
        return read()
    except (AttributeError, ImportError, TypeError, EOFError, pickle.UnpicklingError):
        return {}


def _load(cache: Any, signature: object, context: object) -> object:
    """numba would first import its whole compiler and SciPy, which doubles the start-up time."""
    rtsys.initialize(context)
    with cache._guard_against_spurious_io_errors():
        return cache._load_overload(signature, context)


@functools.cache
def _stamp(folder: Path) -> bytes:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    compiled = (text for text in sources if b"@kernel" in text or b"@inner" in text)
    return hashlib.sha256(b"".join(compiled)).digest()
