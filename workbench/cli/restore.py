"""`hypertag restore`"""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import console
from workbench.core.errors import WorkbenchError


def restore(
    project: Path,
    number: Annotated[int | None, typer.Argument(help="As listed; 1 is the newest.")] = None,
    mend: Annotated[
        bool, typer.Option("--mend", help="Copy the project, with its damaged parts from backups.")
    ] = False,
) -> None:
    """List a project's backups, or copy one to a new project beside it."""
    from workbench.store import backups, mending

    if mend:
        if number is not None:
            raise typer.BadParameter("--mend reads every backup, so it takes no number")
        mended = mending.mend(project)
        if mended.loss:
            console.warn(mended.loss)
        print(mended.path)
        return
    found = backups.backups_of(project)
    if not found:
        raise WorkbenchError(f"{project}: it has no backups")
    if number is None:
        for place, backup in enumerate(found, 1):
            print(f"{place}  {backup}")
    elif 1 <= number <= len(found):
        print(backups.restore(project, found[number - 1]))
    else:
        raise WorkbenchError(f"{project}: its backups are numbered 1 to {len(found)}, not {number}")
