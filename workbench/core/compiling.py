"""Tells those who ask when kernels are being compiled. It does not load the compiler itself."""

from collections.abc import Callable

_watchers: list[Callable[[int], object]] = []


def watch(tell: Callable[[int], object]) -> None:
    """Have `tell` called with the number of each function that begins to compile, and with 0
    when compiling ends. It is called on the compiling thread."""
    if tell not in _watchers:
        _watchers.append(tell)


def announce(step: int) -> None:
    for tell in _watchers:
        tell(step)
