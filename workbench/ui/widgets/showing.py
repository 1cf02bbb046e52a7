"""The guard that every override of `showEvent` needs."""

import contextlib
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def reporting_faults() -> Iterator[None]:
    """Report an exception as a fault of the program, and go on.

    If it escaped from `showEvent`, PySide 6.12 would free that method as the next widget is shown,
    and the program would crash without a word.
    """
    try:
        yield
    except Exception as fault:
        sys.excepthook(type(fault), fault, fault.__traceback__)
