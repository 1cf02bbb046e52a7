"""The `hypertag` command. Each subcommand is a thin module that loads its work when called."""

import os
import sys

import typer

from workbench.errors import WorkbenchError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def hypertag() -> None:
    """Find subjects and heads with rules and readable nets."""


def main() -> None:
    try:
        app(prog_name="hypertag")
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except WorkbenchError as error:
        sys.exit(f"hypertag: {error}")
