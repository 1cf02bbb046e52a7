"""`hypertag layers`"""

from pathlib import Path
from typing import Annotated

import typer


def layers(
    project: Path,
    use: Annotated[
        str | None, typer.Option(metavar="NAME", help="Count and suggest this parser's analyses.")
    ] = None,
    use_own: Annotated[
        bool, typer.Option("--use-own", help="Go back to the project's own parser.")
    ] = False,
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Delete this parser's analyses.")
    ] = None,
) -> None:
    """List the stored parses by parser, and choose those that are in use."""
    from workbench.core.wording import counted
    from workbench.store.project import Project

    if use is not None and use_own:
        raise typer.BadParameter("give only one of --use and --use-own")
    with Project(project, writable=use_own or (use, remove) != (None, None)) as opened:
        parses = opened.parses
        if use is not None or use_own:
            parses.use(use)
        if remove is not None:
            parses.remove(remove)
        in_use = parses.in_use()
        for layer in (*parses.layers()[:1], *parses.imported()):
            origin = "imported" if layer.is_imported else "own"
            cells = layer.model, origin, counted(parses.count(layer))
            print(*cells, *(["in use"] if layer == in_use else []), sep="\t")
