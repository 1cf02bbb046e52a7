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
            metavar="FIELD",
            help="Count the hits by a field such as document, or by word, form, lemma, tag, head, "
            "head_lemma, head_tag, length or analysis.",
        ),
    ] = None,
    format: Annotated[
        Literal["text", "csv", "jsonl", "tidy"],
        typer.Option(help="tidy is CSV with each hit's ids, measures and fields."),
    ] = "text",
    subcorpus: options.SubcorpusOption = None,
    sort: Annotated[
        Literal["corpus", "left", "hit", "right"], typer.Option(help="The order of the lines.")
    ] = "corpus",
    sample: Annotated[int, typer.Option(min=0, help="Draw so many lines at random.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="For --sample.")] = 1,
) -> None:
    """List a query's hits in their context, or count them."""
    from workbench.features.study import exports, summary
    from workbench.features.study.hits import Hits, LineSettings, search_project
    from workbench.features.study.statistics.counts import countable, frequencies
    from workbench.store.project import Project

    if count_by is not None and (format == "tidy" or sample):
        raise typer.BadParameter(
            "it goes with neither --sample nor --format tidy", None, None, "--count-by"
        )
    written = 0

    def write(hits: Hits) -> None:
        nonlocal written
        shown = hits.arranged(LineSettings(sort, sample, seed))
        if format == "tidy":
            texts = exports.tidy_texts(shown)
        elif count_by is None:
            texts = exports.line_texts(opened, shown, format, written)
        else:
            texts = exports.count_texts(frequencies(hits, count_by), format)
        sys.stdout.writelines(texts)
        sys.stdout.flush()
        written = len(hits)

    streams = count_by is None and format != "tidy" and sort == "corpus" and not sample
    with Project(project, writable=False) as opened:
        if streams:  # A progress bar would be drawn among the lines.
            hits = finish(search_project(opened, query, subcorpus, early=write))
        else:
            hits = console.run(search_project(opened, query, subcorpus))
        write(hits := countable(hits, count_by))
        console.inform(summary.overview(hits))
        if cause := summary.why_analyse(opened, hits):
            advice = f"; run “hypertag analyse {project}”" if summary.analysing_helps(hits) else ""
            console.warn(cause + advice)
