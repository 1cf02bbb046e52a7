"""`hypertag import`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli import console, options
from workbench.core.wording import counted

if TYPE_CHECKING:
    from workbench.services.import_report import Report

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
    parsed: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The analyses are this parser's, and are not checked."),
    ] = None,
    checked: Annotated[
        bool, typer.Option("--checked", help="A person has checked the analyses.")
    ] = False,
    jobs: options.Jobs = None,
    text_in: options.TextIn = "",
    sheet: options.SheetOption = "",
    lines: options.Lines = None,
    encoding: options.Encoding = "",
    language: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", help="A new project's language, in BCP 47. The default is en."
        ),
    ] = None,
    word_list: Annotated[
        bool, typer.Option("--word-list", help="The files list words and tags, for the lexicon.")
    ] = False,
) -> None:
    """Add the sentences of files to a project: all of them or, on an error, none."""
    from workbench.core.steps import finish
    from workbench.formats.inputs import PERSON, Choices, find_inputs
    from workbench.services.import_report import Duplicates
    from workbench.services.importing import Import, parser_name
    from workbench.services.language import require_language
    from workbench.store.backups import back_up
    from workbench.store.project import Project

    if checked and parsed is not None:
        raise typer.BadParameter("give only one of --parsed and --checked")
    made_by = PERSON if checked else "" if parsed is None else parser_name(parsed)
    choices = Choices(text_in, sheet, lines or "", encoding, made_by)
    inputs = find_inputs(files, format or "", choices)
    duplicates = Duplicates(skip_duplicates)
    if word_list and preview:
        raise typer.BadParameter("a word list has no preview", param_hint="--word-list")
    is_new, is_kept = not project.exists(), False
    if is_new:
        opened = Project.create(project, language="en" if language is None else language)
    else:
        opened = Project(project, writable=not preview)
    try:
        with opened:
            require_language(opened, language)
            if not preview and (damage := finish(back_up(opened.database))):
                console.warn(f"{damage}; “hypertag restore --mend” saves all that is sound")
            if word_list:
                from workbench.features.annotate.word_list import import_word_lists

                print(import_word_lists(opened, inputs))
                is_kept = True
                return
            work = Import(opened, inputs, jobs)
            report = console.run(work.preview() if preview else work.run(duplicates))
            is_kept, in_use = work.added is not None, opened.parses.in_use()
    finally:
        if is_new and not is_kept:
            project.unlink()
    _warn(report)
    verb = "Would import" if preview else "Imported"
    print(f"{verb} {counted(report.to_add(duplicates))} into {project}")
    _list(report, duplicates.groups)
    for parser in report.parsers:
        print(f"Parsed by {parser}, and not checked: {counted(report.makers[parser])}")
        if not preview and not (in_use and in_use.is_imported and in_use.model == parser):
            print(
                f"To count these parses, run: hypertag layers PROJECT --use {shlex.quote(parser)}"
            )
    if report.other_words:
        print(f"Fitted to the project's words, which differ: {counted(report.other_words)}")


def _warn(report: "Report") -> None:
    for problem in report.problems[:_MOST_WARNINGS]:
        console.warn(problem.with_outcome)
    if report.problem_count > _MOST_WARNINGS:
        console.warn(f"and {counted(report.problem_count - _MOST_WARNINGS, 'more problem')}")
    for tag, count in report.unmapped.most_common(_MOST_WARNINGS):
        console.warn(f"{report.first_use[tag]} ({counted(count, 'time')})")


def _list(report: "Report", left_out: tuple[str, ...]) -> None:
    from workbench.services.import_report import ATTACHED, COMPLETED, duplicates_in_words

    formats = dict.fromkeys(file.format for file in report.files if file.format)
    if formats:
        print(f"Read as: {'; '.join(formats)}")
    if report.fields:
        print(f"Fields: {', '.join(report.fields)}")
    if report.renaming:
        print(report.renaming)
    for guess in report.guesses.values():
        if len(guess.possible) > 1 and guess.choice in ("text_in", "sheet"):
            option, possible = guess.choice.replace("_", "-"), ", ".join(guess.possible)
            print(f"Read with --{option} {guess.taken} (of {possible})")
    for kind in report.kinds:
        print(f"{report.counts[kind]:>9,}  {kind}")
    for group in report.duplicate_groups:
        is_left_out = group in left_out and group not in (COMPLETED, ATTACHED)
        said = duplicates_in_words(group, report.counts[group])
        print(f"Of these, {said}{' (left out)' if is_left_out else ''}")
