"""`hypertag search`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli import console, options
from workbench.core.steps import finish


def search(
    project: Path,
    query: Annotated[
        str, typer.Argument(help="""A word, a phrase, or CQL: '[tag="PRON"] within <subject/>'""")
    ],
    count_by: Annotated[
        str | None,
        typer.Option(
            metavar="VARIABLE",
            help="Count the hits by a variable: a field such as genre, a part's property such as "
            "V.lemma, or word, lemma, tag, head or length.",
        ),
    ] = None,
    cross_by: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="Cross the counts with this variable.")
    ] = None,
    unit: Annotated[
        Literal["hits", "share", "row-share", "column-share", "per-million"],
        typer.Option(help="What the cells of a crossed table show, in the text format."),
    ] = "hits",
    variable: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]EXPRESSION",
            help="Give each hit this variable too, as in weight=O.length. It may be repeated.",
        ),
    ] = None,
    format: Annotated[
        Literal["text", "csv", "jsonl", "tidy"],
        typer.Option(help="tidy is CSV with each hit's id, context, variables and fields."),
    ] = "text",
    subcorpus: options.SubcorpusOption = None,
    sort: Annotated[
        Literal["corpus", "left", "hit", "right"], typer.Option(help="The order of the lines.")
    ] = "corpus",
    sample: Annotated[int, typer.Option(min=0, help="Draw so many lines at random.")] = 0,
    thin: options.Thin = 0,
    seed: Annotated[int, typer.Option(min=0, help="For --sample and --thin.")] = 1,
) -> None:
    """List a query's hits in their context, or count them."""
    from workbench.features.study import exports, summary
    from workbench.features.study.coding.columns import coded_columns
    from workbench.features.study.coding.sifting import sift
    from workbench.features.study.coding.state import CodingSettings
    from workbench.features.study.hits import Hits, LineSettings, search_project
    from workbench.features.study.statistics.counts import CountSettings, countable
    from workbench.features.study.statistics.cross_table import count
    from workbench.features.study.variables.defining import with_written
    from workbench.store.project import Project

    if count_by is not None and (format == "tidy" or sample):
        raise typer.BadParameter(
            "it goes with neither --sample nor --format tidy", None, None, "--count-by"
        )
    if cross_by is not None and count_by is None:
        raise typer.BadParameter("it needs --count-by", None, None, "--cross-by")
    if unit != "hits" and (cross_by is None or format != "text"):
        raise typer.BadParameter("it needs --cross-by and the text format", None, None, "--unit")
    if variable and count_by is None and format == "text":
        raise typer.BadParameter("it needs --count-by or another format", None, None, "--variable")
    written, variables = 0, variable or []

    def write(hits: Hits) -> None:
        nonlocal written
        shown = hits.arranged(LineSettings(sort, sample, seed))
        if format == "tidy":
            texts = exports.tidy_texts(opened, shown)
        elif count_by is None:
            texts = exports.line_texts(opened, shown, format, written)
        else:
            texts = exports.count_texts(
                count(hits, CountSettings(count_by, cross_by, unit)), format
            )
        sys.stdout.writelines(texts)
        sys.stdout.flush()
        written = len(hits)

    def kept(found: Hits) -> Hits:
        return sift(opened, found, CodingSettings(thin, seed)).kept

    streams = count_by is None and format != "tidy" and sort == "corpus" and not (sample or thin)
    with Project.for_searching(project) as opened:
        # The first hits would not tell which coded columns the later ones bring to the header.
        streams &= not variables and (format == "text" or not coded_columns(opened))
        if streams:  # A progress bar would be drawn among the lines.
            hits = finish(search_project(opened, query, subcorpus, lambda h: write(kept(h))))
        else:
            hits = console.run(search_project(opened, query, subcorpus))
        write(hits := countable(with_written(kept(hits), variables), count_by, cross_by))
        console.inform(summary.overview(hits))
        if cause := summary.why_analyse(opened, hits):
            advice = f"; run “hypertag analyse {project}”" if summary.analysing_helps(hits) else ""
            console.warn(cause + advice)
