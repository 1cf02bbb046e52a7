"""`hypertag import`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli import console, options

if TYPE_CHECKING:
    from workbench.features.importing import Report

_MOST_WARNINGS = 100


def import_files(
    project: Annotated[Path, typer.Argument(help="It is created if need be.")],
    files: options.Files,
    format: Annotated[
        options.InputFormat | None, typer.Option(help="Read them as this, whatever they look like.")
    ] = None,
    skip_duplicates: Annotated[
        Literal["imported", "all", "none"],
        typer.Option(help="Leave out sentences that were imported before, or every repeat."),
    ] = "imported",
    preview: Annotated[bool, typer.Option("--preview", help="Report, but add nothing.")] = False,
    text_in: options.TextIn = "",
    sheet: options.Sheet = "",
    lines: options.Lines = None,
    encoding: options.Encoding = "",
) -> None:
    """Add the sentences of files to a project: all of them or, on an error, none."""
    from workbench.features.importing import Duplicates, Import, counted
    from workbench.formats.inputs import Choices, find_inputs
    from workbench.store.backups import back_up
    from workbench.store.project import Project

    inputs = find_inputs(files, format or "", Choices(text_in, sheet, lines or "", encoding))
    duplicates = Duplicates(skip_duplicates)
    is_new, added = not project.exists(), None
    opened = Project.create(project) if is_new else Project(project, writable=not preview)
    try:
        with opened:
            work = Import(opened, inputs)
            if preview:
                report = console.run(work.preview())
            else:
                back_up(opened.database)
                report, added = console.run(work.run(duplicates)), work.added
    finally:
        if is_new and added is None:
            project.unlink()
    _warn(report)
    verb = "Would import" if preview else "Imported"
    print(f"{verb} {counted(report.to_add(duplicates))} into {project}")
    _list(report, duplicates.groups)


def _warn(report: "Report") -> None:
    from workbench.features.importing import counted

    for problem in report.problems[:_MOST_WARNINGS]:
        console.warn(f"{problem}{'; left out' * problem.lost}")
    if report.problem_count > _MOST_WARNINGS:
        console.warn(f"and {counted(report.problem_count - _MOST_WARNINGS, 'more problem')}")
    for tag, count in report.unmapped.most_common(_MOST_WARNINGS):
        console.warn(f"{report.first_use[tag]} ({counted(count, 'time')})")


def _list(report: "Report", left_out: tuple[str, ...]) -> None:
    formats = dict.fromkeys(file.format for file in report.files if file.format)
    print(f"Read as: {'; '.join(formats)}")
    for guess in report.guesses.values():
        if len(guess.possible) > 1 and guess.choice in ("text_in", "sheet"):
            option, possible = guess.choice.replace("_", "-"), ", ".join(guess.possible)
            print(f"Read with --{option} {guess.taken} (of {possible})")
    for group in report.groups[1:]:
        print(f"{report.counts[group]:>9,}  {group}{' (left out)' * (group in left_out)}")
