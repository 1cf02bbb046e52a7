"""`hypertag [PROJECT]`"""

from pathlib import Path
from typing import Annotated

import typer


def open_window(project: Annotated[Path | None, typer.Argument()] = None) -> None:
    """Open the window."""
    from workbench.ui.shell.system_libraries import require_libraries

    require_libraries(window=True)
    from workbench.ui.shell.launch import run_window

    raise typer.Exit(run_window(project))
