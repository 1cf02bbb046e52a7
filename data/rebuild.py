"""Rebuild english.npz: python data/rebuild.py en_ewt-ud-train.conllu"""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import console
from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import default_tagset
from workbench.formats import read_sentences
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.model_file import SHIPPED_MODEL, save_model


def rebuild(
    treebank: Annotated[Path, typer.Argument(help="UD English EWT's training file.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = SHIPPED_MODEL,
) -> None:
    """Train the structured net from this file and the word list alone."""
    try:
        sentences, lexicon = read_sentences(treebank), Lexicon.from_word_list(default_tagset())
        model = console.run(train(sentences, Settings(Net.STRUCTURED), lexicon, default_rules()))
        save_model(model, output)
    except WorkbenchError as error:
        raise SystemExit(str(error)) from error
    console.inform(f"Wrote {output} from {len(sentences):,} sentences.")


if __name__ == "__main__":
    typer.run(rebuild)
