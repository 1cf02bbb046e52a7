"""`hypertag analyse`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import console, options


def analyse(
    project: Path,
    model: Annotated[
        Path | None, typer.Option(help="A model file. The default is the project's model in use.")
    ] = None,
    trees: Annotated[
        bool, typer.Option(help="Without trees, lemmas and features it is three times as fast.")
    ] = True,
    jobs: options.Jobs = None,
) -> None:
    """Store a parse of every sentence, beside the checked analyses."""
    from workbench.services import parsed_layer as layer
    from workbench.store.project import Project

    with Project(project) as opened:
        made = console.run(layer.analyse(opened, model, trees, jobs))
        print(f"Sentences parsed by {made.model}: {len(opened.sentences):,}")
        for earlier in opened.parses.layers()[1:]:
            counts = Counter(console.run(layer.changes(opened, made, earlier)).values())
            listed = ", ".join(f"{counts[k]:,} {k.value}" for k in layer.ParseChange if counts[k])
            print(f"Changed since the analysis by {earlier.model}: {listed or 'none'}")
