"""A study as a report, which says what was searched, with which model, and what was found."""

from dataclasses import replace
from datetime import date

from workbench.core.direction import is_right_to_left
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study import summary
from workbench.features.study.hits import Hits
from workbench.features.study.lines import lines
from workbench.features.study.statistics.association import collocates, keywords
from workbench.features.study.statistics.correction import correct
from workbench.features.study.statistics.cross_table import count
from workbench.features.study.statistics.group_views import (
    caution,
    finding,
    group_figure,
    group_table,
)
from workbench.features.study.statistics.groups import compare
from workbench.features.study.studies import Study
from workbench.reporting.figures import Column, Section, Sections, Table
from workbench.store.project import Project

TIDY_FILE = "hits.csv"
_ROWS = 50


def study_report(project: Project, hits: Hits, study: Study) -> Steps[Sections]:
    """A part that cannot be made, such as a comparison of one group, says why in its place."""
    with project.snapshot() as checked:  # It refuses a damaged project.
        sections: dict[str, Section] = {"What was searched": _method(checked, hits)}
    tables = {
        "Counts": lambda: count(hits, study.counts).table(_ROWS),
        "Collocates": lambda: collocates(hits, study.collocates, _ROWS),
        "Keywords": lambda: keywords(hits, study.keywords, _ROWS),
        "Lines": lambda: _lines(project, hits, study),
    }
    if study.compare.field is not None:
        sections["Comparison"] = yield from _or_why_not(_comparison(hits, study))
    sections["Corrected counts"] = yield from _or_why_not(_correction(project, hits, study))
    for heading, make in tables.items():
        yield Progress("Counting")
        try:
            sections[heading] = [make()]
        except WorkbenchError as error:
            sections[heading] = [_not_made(error)]
    return sections


def _method(project: Project, hits: Hits) -> Section:
    layer, subcorpus = hits.index.layer, hits.subcorpus
    size = int(hits.scope.sum()), int(hits.tokens_searched.sum())
    rows = {
        "Project": project.path.name,
        "Query": hits.query,
        "Subcorpus": f"{subcorpus.name}: {subcorpus}" if subcorpus else "the whole corpus",
        "Searched": "{:,} sentences, {:,} tokens".format(*size),
        "Found": summary.extent(hits),
        "Hits read from": summary.provenance(hits) or "no analysis",
        "Model": f"{layer.model}, which parsed on {layer.created:%Y-%m-%d}" if layer else "none",
        "Made": str(date.today()),
    }
    table = Table("The study", (Column("Item"), Column("Value")), list(rows.items()))
    note = summary.why_analyse(project, hits)
    sifting = [str(hits.coding.attrition)] if hits.coding else []
    return [table, *sifting, *([f"{note}."] if note else [])]


def _comparison(hits: Hits, study: Study) -> Steps[Section]:
    compared = yield from compare(hits, study.compare)
    return [
        f"{finding(compared)} {caution(compared)}".strip(),
        group_figure(compared),
        group_table(compared),
    ]


def _correction(project: Project, hits: Hits, study: Study) -> Steps[Section]:
    correction = yield from correct(project, hits, study.correct)
    if correction.sample is None:
        return [correction.message]
    drawn = f"{correction.message} The sample's seed is {correction.sample.seed}."
    return [drawn, correction.table] if correction.table else [drawn]


def _lines(project: Project, hits: Hits, study: Study) -> Table:
    size = min(study.lines.sample or _ROWS, len(hits))
    shown = hits.arranged(replace(study.lines, sample=size))
    drawn = list(lines(project, shown))
    # From the right, the columns are turned round, and spans' English labels would break the text.
    mirrored = 2 * sum(is_right_to_left(line.sentence.words) for line in drawn) > len(drawn)
    step, (left, right) = (-1, ("After", "Before")) if mirrored else (1, ("Before", "After"))
    columns = [Column("Where"), Column("Analysis"), Column(left, 0), Column("Hit"), Column(right)]
    rows = [(line.place, str(line.source), *line.parts(not mirrored)[::step]) for line in drawn]
    caption = f"{size:,} of {len(hits):,}, drawn at random with the seed {study.lines.seed}."
    return Table("Concordance", columns, rows, caption if size < len(hits) else "")


def _or_why_not(steps: Steps[Section]) -> Steps[Section]:
    try:
        return (yield from steps)
    except WorkbenchError as error:
        return [_not_made(error)]


def _not_made(error: WorkbenchError) -> str:
    return f"Left out: {error}."
