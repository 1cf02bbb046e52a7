"""`hypertag study` and `hypertag fields`"""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import console, options


def study(
    project: Path,
    name: Annotated[str, typer.Argument(help="As it was saved in the Study workspace.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the report.")],
) -> None:
    """Run a saved study again, and write its report, its tidy table and any R script."""
    from workbench.cli import report
    from workbench.features.study.report import study_report
    from workbench.features.study.report_files import report_files
    from workbench.features.study.running import run_study
    from workbench.features.study.studies import find_study
    from workbench.store.project import Project

    with Project(project, writable=False) as opened:
        saved = find_study(opened, name)
        hits = console.run(run_study(opened, saved)).kept
        files = report_files(opened, hits, saved.regression)
        page = report.write(output, name, study_report(opened, hits, saved), attachments=files)
    print(page)


def fields(
    project: Path,
    join: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="First give what each row names the row's fields."),
    ] = None,
    key: Annotated[
        str,
        typer.Option(
            metavar="COLUMN[=FIELD]",
            help="The table's column that names documents, or values of a field.",
        ),
    ] = "",
    sheet: options.SheetOption = "",
    encoding: options.Encoding = "",
) -> None:
    """List a project's fields and subcorpora."""
    from workbench.features.study.field_views import field_table
    from workbench.features.study.table_join import join_table
    from workbench.formats.inputs import Choices
    from workbench.reporting.table_files import to_text
    from workbench.services.fields import Fields
    from workbench.services.subcorpora import subcorpora
    from workbench.store.project import Project

    if join is None and (key or sheet or encoding):
        raise typer.BadParameter("--key, --sheet and --encoding need a table", param_hint="--join")
    with Project(project, writable=join is not None) as opened:
        if join is not None:
            console.inform(join_table(opened, join, Choices(sheet=sheet, encoding=encoding), key))
        print(to_text(field_table(Fields(opened))), end="")
        for name, subcorpus in subcorpora(opened).items():
            print(f"Subcorpus “{name}”: {subcorpus}")
