"""`hypertag codes`"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli import console, options
from workbench.core.wording import counted

if TYPE_CHECKING:
    from workbench.store.project import Project

app = typer.Typer(help="Code hits by hand, discard false ones, and compare two coders.")

StudyName = Annotated[str | None, typer.Option("--study", metavar="NAME", help="A saved study.")]
Query = Annotated[str | None, typer.Option(help="A query, in place of a saved study.")]
Ids = Annotated[list[str], typer.Argument(help="Hits' ids, from the column hit_id.")]


@app.command("list")
def list_columns(project: Path) -> None:
    """Print the coded columns, with their values, their keys and how many hits have each."""
    from workbench.features.study.coding.columns import column_table
    from workbench.reporting.table_files import to_text

    with _opened(project) as opened:
        print(to_text(column_table(opened)), end="")


@app.command()
def add(
    project: Path,
    column: str,
    values: Annotated[list[str], typer.Argument(help="As human, or with its key as human=h.")],
    about: Annotated[str, typer.Option(metavar="PART", help="The named word it describes.")] = "",
) -> None:
    """Add a column to code, or give a column more values."""
    from workbench.features.study.coding.columns import add_values

    pairs = [(t[:-2], t[-1]) if len(t) > 2 and t[-2] == "=" else (t, "") for t in values]
    with _opened(project, writable=True) as opened:
        add_values(opened, column, pairs, about)


@app.command()
def remove(project: Path, column: str) -> None:
    """Delete a column, with all its codes."""
    from workbench.features.study.coding.columns import delete_column

    with _opened(project, writable=True) as opened:
        delete_column(opened, column)


@app.command("set")
def set_codes(
    project: Path,
    column: str,
    value: Annotated[str, typer.Argument(help="One of the column's, or '' to clear the code.")],
    ids: Ids,
) -> None:
    """Give hits a code."""
    from workbench.features.study.coding.edits import set_code
    from workbench.features.study.coding.sheets import places_of_ids

    with _opened(project, writable=True) as opened:
        set_code(opened, places_of_ids(opened, ids), column, value)


@app.command()
def discard(
    project: Path,
    ids: Ids,
    study: StudyName = None,
    query: Query = None,
    restore: Annotated[bool, typer.Option("--restore", help="Bring them back instead.")] = False,
) -> None:
    """Discard false hits from one study."""
    from workbench.features.study.coding.edits import set_discarded
    from workbench.features.study.coding.sheets import places_of_ids
    from workbench.features.study.running import chosen_study

    with _opened(project, writable=True) as opened:
        lists = chosen_study(opened, study, query).discard_lists
        set_discarded(opened, places_of_ids(opened, ids), lists, not restore)


@app.command()
def export(
    project: Path,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A CSV file.")] = None,
    study: StudyName = None,
    query: Query = None,
    thin: options.Thin = 0,
    seed: Annotated[int, typer.Option(min=0, help="For --thin.")] = 1,
    blind: Annotated[
        bool, typer.Option("--blind", help="Leave your codes out, for a second coder.")
    ] = False,
) -> None:
    """Write the hits as a sheet to code in a spreadsheet."""
    from workbench.features.study import summary
    from workbench.features.study.coding.sheet_writing import save_sheet, sheet_texts
    from workbench.features.study.running import chosen_study, run_study

    with _opened(project) as opened:
        hits = console.run(run_study(opened, chosen_study(opened, study, query, thin, seed))).kept
        if output is None:
            sys.stdout.writelines(sheet_texts(opened, hits, blind))
        else:
            console.run(save_sheet(output, opened, hits, blind))
        console.inform(summary.overview(hits))


@app.command("import")
def import_sheet(
    project: Path,
    table: Annotated[Path, typer.Argument(help="CSV, TSV or a workbook, with the hits' ids.")],
    coder: Annotated[str, typer.Option(metavar="NAME", help="A second coder's name.")] = "",
    study: StudyName = None,
    query: Query = None,
    sheet: options.SheetOption = "",
    encoding: options.Encoding = "",
) -> None:
    """Read codes back by the hits' ids. To discard hits too, name their study or query."""
    from workbench.features.study.coding.sheets import import_codes
    from workbench.features.study.running import chosen_study
    from workbench.formats.inputs import Choices

    with _opened(project, writable=True) as opened:
        lists = chosen_study(opened, study, query).discard_lists if study or query else ()
        read = import_codes(opened, table, coder, lists, Choices(sheet=sheet, encoding=encoding))
    console.inform(read)
    for warning in read.warnings:
        console.warn(warning)


@app.command()
def agreement(
    project: Path,
    coder: str,
    study: StudyName = None,
    query: Query = None,
    format: Annotated[Literal["text", "json"], typer.Option()] = "text",
) -> None:
    """Print kappa with a second coder and the differences, in one study or in all."""
    from workbench.features.study.coding.agreement import coder_agreement
    from workbench.features.study.running import chosen_study, run_study
    from workbench.reporting.table_files import to_text

    with _opened(project) as opened:
        hits = None
        if study or query:
            hits = console.run(run_study(opened, chosen_study(opened, study, query))).kept
        compared = coder_agreement(opened, coder, hits)
    if format == "json":
        print(json.dumps(compared.record(), ensure_ascii=False))
    else:
        print(to_text(compared.table()), to_text(compared.difference_table()), sep="\n", end="")


@app.command()
def lost(
    project: Path,
    study: StudyName = None,
    query: Query = None,
    carry: Annotated[
        bool, typer.Option("--carry", help="Copy their codes to the hits that are there now.")
    ] = False,
    format: Annotated[Literal["text", "jsonl"], typer.Option()] = "text",
) -> None:
    """List the coded hits that a study's query does not find."""
    from workbench.features.study.coding.lost import carry_over, lost_hits, lost_records, lost_table
    from workbench.features.study.running import chosen_study, run_study
    from workbench.reporting.table_files import to_text

    with _opened(project, writable=carry) as opened:
        sifted = console.run(run_study(opened, chosen_study(opened, study, query)))
        if carry:
            count = carry_over(opened, lost_hits(opened, sifted), sifted.lists)
            console.inform(f"Carried over the codes of {counted(count, 'hit')}.")
        listed = lost_hits(opened, sifted)
        if format == "text":
            print(to_text(lost_table(opened, listed)), end="")
            return
        for record in lost_records(opened, listed):
            print(json.dumps(record, ensure_ascii=False))


def _opened(path: Path, writable: bool = False) -> "Project":
    from workbench.store.project import Project

    return Project(path, writable)
