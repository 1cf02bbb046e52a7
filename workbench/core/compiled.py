"""The decorators for compiled code: free of the GIL, and cached safely."""

import contextlib
import functools
import hashlib
import inspect
import os
import secrets
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from workbench.core import compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_BUNDLED = _PACKAGE / "kernels"  # Only the bundle has this folder.
_LONGEST_CACHE_NAME = 100
"""The most characters that numba adds to the path of a cache folder. Windows allows 259 in all."""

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
        if (folder := _folder_of(function)) is None:
            return cast(Function, jit())
        usual = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{CacheLocator.__name__}"
        try:
            dispatcher = jit(cache=True)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = usual
    _survive_cache_faults(dispatcher, functools.cache(jit), folder)
    return cast(Function, dispatcher)


def thin_kernel(function: Function) -> Function:
    """A kernel that mostly calls others. Its callers take in its source, since numba would
    otherwise optimise all that it calls once more."""
    return kernel(function, inline="always")


def inner(function: Function) -> Function:
    """For a small part of a kernel, which is compiled into it. Python calls it as it stands."""
    _digest(function)
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


class CacheLocator:
    """Tells numba where a kernel is cached. Unlike numba's own, it lets that folder be moved."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> Self:
        return cls(function)

    def get_cache_path(self) -> str:
        return str(_folder_of(self._function))

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return _digest(self._function)

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Watcher(event.Listener):
    _begun = _depth = 0  # One kernel's compiling compiles those that it calls.

    def on_start(self, _: object) -> None:
        self._begun, self._depth = self._begun + 1, self._depth + 1
        compiling.announce(self._begun)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if not self._depth:
            compiling.announce(0)


event.register("numba:compile", _Watcher())


def _survive_cache_faults(dispatcher: Any, uncached: Callable[[], Any], folder: Path) -> None:
    """Let a full disk or a damaged cache file cost only the time to compile.

    numba calls `compile` for each new signature, from Python and from other kernels alike. That
    reads the cache, compiles, keeps the result and writes the cache, and lets every error through.
    """
    compile_with_cache = dispatcher.compile

    def compile_in_any_case(signature: Any) -> Any:
        try:
            return compile_with_cache(signature)
        except NumbaError:
            raise
        except Exception:  # A damaged pickle may raise anything.
            arguments = tuple(getattr(signature, "args", signature))
            if arguments not in dispatcher.overloads:  # It was the reading that failed.
                uncached().compile(signature)
                dispatcher.add_overload(uncached().overloads[arguments])
                shutil.rmtree(folder, ignore_errors=True)
            return dispatcher.overloads[arguments].entry_point

    dispatcher.compile = compile_in_any_case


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


def _folder_of(function: Callable[..., Any]) -> Path | None:
    return _cache_folder(Path(inspect.getfile(function)), _digest(function))


@functools.cache
def _cache_folder(source: Path, digest: str) -> Path | None:
    """The folder for the module's present kernels, or `None` if none can be written."""
    root = _PACKAGE if source.is_relative_to(_PACKAGE) else source.parent
    module = _hash(os.fsencode(source.relative_to(root).as_posix()))
    user = platformdirs.user_cache_path("hypertag", appauthor=False) / _hash(os.fsencode(root))
    # A bundle may be signed, so nothing is written into it.
    parents = [user] if _BUNDLED.is_dir() else [root / "__pycache__", user]
    for parent in [Path(numba.config.CACHE_DIR)] if numba.config.CACHE_DIR else parents:
        folder = parent / f"{module}-{digest}"
        if _takes_long_names(folder):
            for outdated in set(parent.glob(f"{module}-*")) - {folder}:
                shutil.rmtree(outdated, ignore_errors=True)
            if not any(folder.glob("*")):
                _copy_bundled(folder)
            return folder
    return None


def _copy_bundled(folder: Path) -> None:
    with contextlib.suppress(OSError):  # What is not copied is compiled.
        for file in (_BUNDLED / folder.name).glob("*"):
            shutil.copyfile(file, folder / file.name)


def _takes_long_names(folder: Path) -> bool:
    """Whether the longest cache file can be written there.

    It does not use `tempfile`, which on Windows before Python 3.13 tries two billion names in a
    folder that is closed to the user.
    """
    probe = folder / secrets.token_hex(_LONGEST_CACHE_NAME // 2)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def _hash(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=5).hexdigest()
