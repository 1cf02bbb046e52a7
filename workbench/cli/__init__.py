"""The `hypertag` command. Each subcommand is a thin module that loads its work when called."""

import gc
import io
import multiprocessing
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench import __version__
from workbench.cli import codes, languages, rules
from workbench.cli.analyse import analyse
from workbench.cli.check import check
from workbench.cli.compare import compare
from workbench.cli.console import inform, show_compiling
from workbench.cli.evaluate import evaluate
from workbench.cli.export import export
from workbench.cli.import_ import import_files
from workbench.cli.layers import layers
from workbench.cli.parse import parse
from workbench.cli.predict import predict
from workbench.cli.regress import regress
from workbench.cli.restore import restore
from workbench.cli.search import search
from workbench.cli.study import fields, study
from workbench.cli.train import train
from workbench.cli.window import open_window
from workbench.core.errors import WorkbenchError
from workbench.core.processes import OBJECTS_A_COLLECTION
from workbench.features.compile_ahead import EVERYTHING, PARSER, compile_ahead

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hypertag {__version__}")
        raise typer.Exit


@app.callback()
def hypertag(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Annotate, parse and count constituents, with rules and readable nets.

    With no command, or with a project's path alone, it opens the window.
    """


app.command("open", hidden=True)(open_window)
app.command()(parse)
app.command()(analyse)
app.command()(layers)
app.command()(train)
app.command()(evaluate)
app.command()(compare)
app.command()(check)
app.command()(search)
app.command()(study)
app.command()(regress)
app.command()(fields)
app.command()(predict)
app.command("import")(import_files)
app.command()(export)
app.command()(restore)
app.add_typer(codes.app, name="codes")
app.add_typer(languages.app, name="languages")
app.add_typer(rules.app, name="rules")


def _arguments() -> list[str]:
    """A lone argument that is no command, but looks like a file, is a project to open."""
    given = sys.argv[1:]
    commands = getattr(typer.main.get_command(app), "commands", {})
    if len(given) == 1 and given[0] not in commands and not given[0].startswith("-"):
        is_project = Path(given[0]).suffix or Path(given[0]).is_file()
        return ["open", *given] if is_project else given
    return given or ["open"]


def main() -> None:
    multiprocessing.freeze_support()
    for stream in sys.stdout, sys.stderr:  # On Windows a pipe would get the old code page.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = _arguments()
    if arguments[0] == "open":
        compile_ahead(*EVERYTHING)
    else:
        gc.set_threshold(OBJECTS_A_COLLECTION)
        compile_ahead(PARSER)
        show_compiling()
    try:
        status = app(arguments, prog_name="hypertag", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        inform(f"hypertag: {' '.join(message.split())} (--help lists the choices)")
        status = 2
    except WorkbenchError as error:
        status = f"hypertag: {error}"
    except OSError as error:  # of the output, which must not be flushed again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has had all that it wants.
        status = None if isinstance(error, BrokenPipeError) else f"hypertag: {error}"
    sys.exit(status)
