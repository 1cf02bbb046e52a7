"""Rebuild english-rule-counts.json.gz: python data/rebuild_rule_counts.py en_ewt-ud-train.conllu"""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import console
from workbench.core.errors import WorkbenchError
from workbench.features.inspect.rules.english_counts import (
    SHIPPED_COUNTS,
    count_rules,
    write_counts,
)
from workbench.formats import read_sentences


def rebuild(
    treebank: Annotated[Path, typer.Argument(help="UD English EWT's training file.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = SHIPPED_COUNTS,
) -> None:
    """Count the sentences that break each simple rule."""
    try:
        sentences = read_sentences(treebank)
        write_counts(counts := count_rules(sentences), output)
    except WorkbenchError as error:
        raise SystemExit(str(error)) from error
    console.inform(f"Wrote {output}: {len(counts):,} rules, from {len(sentences):,} sentences.")


if __name__ == "__main__":
    typer.run(rebuild)
