"""Starts the bundled program, which has no console when it is opened by a double click."""

import multiprocessing
import os
import sys
from pathlib import Path

from workbench.cli import main

if __name__ == "__main__":
    os.environ.setdefault("NUMBA_CPU_NAME", "generic")  # The bundled kernels are compiled for it.
    multiprocessing.freeze_support()
    has_console = sys.stderr is not None
    if not has_console:
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    try:
        main()
    except SystemExit as end:
        if has_console or not isinstance(end.code, str):
            raise
        from workbench.ui.shell.faults import show_refusal

        show_refusal(end.code.removeprefix("hypertag: "))
        sys.exit(1)
