"""The decorators for compiled code: free of the GIL, and cached safely."""

import functools
import hashlib
import inspect
import os
import pickle
import shutil
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_digests: dict[str, str] = {}  # by module
_setting_cache = threading.Lock()


def kernel(function: Function, inline: str = "never") -> Function:
    """Compile `function` with numba on its first call.

    numba would miss a change to a helper or a constant in another file. So each module's kernels
    are cached in a folder that is named by the hash of all that they can use.
    """
    jit = functools.partial(numba.njit, function, inline=inline, nogil=True, error_model="numpy")
    # Code with bounds checks must never be served from, or left in, the unchecked cache.
    if numba.config.BOUNDSCHECK or numba.config.DISABLE_JIT:
        return cast(Function, jit())
    with _setting_cache:
        folder = _cache_folder(Path(inspect.getfile(function)), _digest(function))
        if folder is None:
            return cast(Function, jit())
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return cast(Function, jit(cache=True))
        finally:
            numba.config.CACHE_DIR = usual


def thin_kernel(function: Function) -> Function:
    """A kernel that mostly calls others. Its callers take in its source, since numba would
    otherwise optimise all that it calls once more."""
    return kernel(function, inline="always")


def inner(function: Function) -> Function:
    """For a small part of a kernel, which is compiled into it. Python calls it as it stands."""
    _digest(function)
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


def watch(tell: Callable[[int], object]) -> None:
    """Have `tell` called with the number of each function that begins to compile, and with 0
    when compiling ends. It is called on the compiling thread."""
    _watcher.tell = tell


class _Watcher(event.Listener):
    tell: Callable[[int], object] = int
    _begun = _depth = 0  # One kernel's compiling compiles those that it calls.

    def on_start(self, _: object) -> None:
        self._begun, self._depth = self._begun + 1, self._depth + 1
        self.tell(self._begun)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if not self._depth:
            self.tell(0)


_watcher = _Watcher()
event.register("numba:compile", _watcher)


def _digest(function: Callable[..., Any]) -> str:
    """A hash of the source of the function's module, and of all that its kernels can use.

    It is taken at the module's first kernel, when the module's imports are done.
    """
    if function.__module__ not in _digests:
        names = function.__globals__
        used = [(n, _identity(value)) for n, value in names.items() if not n.startswith("__")]
        sources = Path(__file__).read_bytes(), Path(inspect.getfile(function)).read_bytes()
        _digests[function.__module__] = _hash(b"".join((*sources, repr(used).encode())))
    return _digests[function.__module__]


def _identity(value: object) -> object:
    """What compiled code would take from this global, in a form that is the same in every run."""
    if isinstance(value, np.ndarray | np.generic):
        return str(value.dtype), value.tolist()
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, tuple):
        return list(map(_identity, value))
    if isinstance(value, type):
        return value, getattr(value, "_fields", ())
    if inspect.ismodule(value):
        constants = ((name, each) for name, each in vars(value).items() if name.isupper())
        is_ours = value.__name__.startswith("workbench.")
        return _digests.get(value.__name__) or (is_ours and _identity(tuple(constants)))
    return _digests.get(getattr(value, "__module__", ""))


@functools.cache
def _cache_folder(source: Path, digest: str) -> Path | None:
    """The folder for the module's present kernels, or `None` if none can be written."""
    chosen, user = numba.config.CACHE_DIR, platformdirs.user_cache_dir("hypertag")
    for parent in [chosen] if chosen else [str(source.parent / "__pycache__"), user]:
        folder = Path(parent, f"{source.stem}-{_hash(os.fsencode(source))}", digest)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            _prune(folder)
        except OSError:
            continue
        return folder
    return None


def _prune(folder: Path) -> None:
    """Delete the kernels of other sources, and any pickle that a crash has cut short."""
    for other in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(other, ignore_errors=True)
    for path in folder.glob("*/*.nb[ic]"):
        if not path.read_bytes().endswith(pickle.STOP):
            path.unlink(missing_ok=True)


def _hash(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=6).hexdigest()
