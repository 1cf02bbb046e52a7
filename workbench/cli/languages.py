"""`hypertag languages`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import console, options
from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.reporting.figures import Table
    from workbench.store.base_models import BaseModel

app = typer.Typer(help="Add a language from a treebank, and manage the languages' models.")

Code = Annotated[str, typer.Argument(help="A BCP 47 code or a name, such as de or German.")]


@app.command("list")
def list_languages(
    code: Annotated[
        str | None, typer.Argument(help="Show this language's model, scores and treebanks.")
    ] = None,
    available: Annotated[
        bool, typer.Option("--available", help="List the languages that have a treebank.")
    ] = False,
) -> None:
    """List the languages that have a model. Nothing is downloaded."""
    from workbench.features.languages import report
    from workbench.languages import get_language
    from workbench.languages.catalogue import treebanks_of
    from workbench.store.base_models import base_model, base_models

    if code is None:
        _print_table(report.available_table() if available else report.models_table(base_models()))
        return
    language = get_language(code)
    if base := base_model(language.code):
        _describe(base)
    else:
        print(f"{language.name} has no model yet.")
    if treebanks := treebanks_of(language.code):
        print()
        _print_table(report.treebanks_table(treebanks))
    else:
        print("Universal Dependencies has no treebank of it with text.")


@app.command()
def add(
    code: Code,
    treebank: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Learn from this CoNLL-U file, folder or archive, and download nothing. "
            "Repeat it for several files.",
            callback=lambda paths: options.expand_wildcards(paths or []),
        ),
    ] = None,
    download: Annotated[
        str, typer.Option(metavar="NAME", help="Download this treebank, not the recommended one.")
    ] = "",
) -> None:
    """Download a treebank, learn the language from it, and keep the model for all projects."""
    from workbench.features.languages.adding import add_language, source_for
    from workbench.features.languages.download import DownloadError, host_of
    from workbench.languages.catalogue import Treebank

    source = source_for(code, treebank or (), download)
    if isinstance(source, Treebank):
        about = f"{source.words:,} words, {source.licence}"
        console.inform(f"Downloading {source.title} ({about}) from {host_of(source)}.")
    try:
        base = console.run(add_language(code, source))
    except DownloadError as error:
        raise WorkbenchError(f"{error}; --treebank FILE learns from a copy of your own") from error
    _describe(base)


@app.command()
def remove(code: Code) -> None:
    """Delete a language's model. Projects keep the models that they have learned from it."""
    from workbench.store.base_models import remove_base_model

    print(f"Removed the {remove_base_model(code).name}.")


@app.command()
def split(project: Path) -> None:
    """Split a project's unchecked text again, by its language's model. A backup is made first."""
    from workbench.features.languages.resplitting import split_after_backup
    from workbench.store.project import Project

    with Project(project) as opened:
        outcome = console.run(split_after_backup(opened))
    print(outcome)
    if outcome.before:
        print("“hypertag analyse” parses the new sentences, and “hypertag restore” has the old.")


def _describe(base: "BaseModel") -> None:
    from workbench.features.languages import report

    card = base.card()
    print(f"{base.name} ({base.code}): {base.path or 'it comes with the program'}")
    print(report.provenance(card), *card.remarks, sep="\n")
    if card.scores:
        print(f"\n{(table := report.scores_table(card)).title}:")
        _print_table(table)


def _print_table(table: "Table") -> None:
    from workbench.reporting.table_files import to_text

    print(to_text(table).rstrip("\n"))
