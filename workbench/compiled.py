"""The one decorator for compiled code: free of the GIL, and cached safely."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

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


def _cache(compiled: Any, folder: Path) -> None:
    try:
        compiled.enable_caching()
    except RuntimeError:  # No cache folder is writable, so each start compiles afresh.
        return
    # numba watches only the kernel's own file, and would miss a change in a helper's.
    compiled._cache._cache_file._source_stamp = _stamp(folder)


@functools.cache
def _stamp(folder: Path) -> bytes:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"@kernel" in text)).digest()
