"""A study as a report, which says what was searched, with which model, and what was found."""

from dataclasses import replace
from datetime import date

from workbench.core.direction import is_right_to_left
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study import summary
from workbench.features.study.hits import Hits
from workbench.features.study.lines import lines
from workbench.features.study.method import method_of_search, rests_on_parses
from workbench.features.study.regression import views, wording
from workbench.features.study.regression.fitting import fit
from workbench.features.study.regression.of_hits import design_of
from workbench.features.study.statistics.association import collocates, keywords
from workbench.features.study.statistics.correction import correct
from workbench.features.study.statistics.cross_table import count
from workbench.features.study.statistics.group_figures import distribution_figure, estimates_figure
from workbench.features.study.statistics.group_views import (
    caution,
    corrected_count,
    corrected_finding,
    finding,
    group_table,
    method,
    progress,
)
from workbench.features.study.statistics.groups import NO_GROUPS, compare
from workbench.features.study.studies import Study
from workbench.reporting.figures import Column, Section, Sections, Table
from workbench.store.project import Project

_ROWS = 50
_BOOTSTRAP = (
    "Uncorrected intervals are from a bootstrap of whole documents, with Hesterberg's expanded "
    "percentiles."
)


def study_report(project: Project, hits: Hits, study: Study) -> Steps[Sections]:
    """A part that cannot be made, such as a comparison of one group, says why in its place."""
    with project.snapshot() as checked:  # It refuses a damaged project.
        sections: dict[str, Section] = {"What was searched": _searched(checked, hits)}
    tables = {
        "Counts": lambda: count(hits, study.counts).table(_ROWS),
        "Collocates": lambda: collocates(hits, study.collocates, _ROWS),
        "Keywords": lambda: keywords(hits, study.keywords, _ROWS),
        "Lines": lambda: _lines(project, hits, study),
    }
    sections |= yield from _method_and_model(project, hits, study)
    sections |= yield from _comparison(project, hits, study)
    for heading, make in tables.items():
        yield Progress("Counting")
        try:
            sections[heading] = [make()]
        except WorkbenchError as error:
            sections[heading] = [_not_made(error)]
    return sections


def _searched(project: Project, hits: Hits) -> Section:
    layer, subcorpus = hits.index.layer, hits.subcorpus
    size = int(hits.scope.sum()), int(hits.tokens_searched.sum())
    rows = {
        "Project": project.path.name,
        "Query": hits.query,
        "Subcorpus": f"{subcorpus.name}: {subcorpus}" if subcorpus else "the whole corpus",
        "Searched": "{:,} sentences, {:,} tokens".format(*size),
        "Found": summary.extent(hits),
        "Hits read from": summary.provenance(hits) or "no analysis",
        "Parser": f"{layer.model}, which parsed on {layer.created:%Y-%m-%d}" if layer else "none",
        "Made": str(date.today()),
    }
    table = Table("The study", (Column("Item"), Column("Value")), list(rows.items()))
    note = summary.why_analyse(project, hits)
    return [table, *([f"{note}."] if note else [])]


def _method_and_model(project: Project, hits: Hits, study: Study) -> Steps[Sections]:
    """The paragraph of method follows the hits from the query to the model's cases."""
    search = method_of_search(project, hits)
    definitions = [(each.name, each.expression) for each in hits.variables]
    variables = Table("Variables", (Column("Name"), Column("Definition")), definitions)
    defined = [variables] if definitions else []
    if study.regression.outcome is None:
        return {"Method": [search, *defined]}
    try:
        model = yield from fit(design := design_of(hits, study.regression))
    except WorkbenchError as error:
        return {"Method": [search, *defined], "Regression": [_not_made(error)]}
    paragraph = f"{search} {wording.summary(design, 'hit')} {wording.method(design)}"
    if rests_on_parses(hits):
        paragraph += " The model is not corrected for the parser's errors."
    tables = views.coefficient_table(model), *views.random_tables(model)
    files = "An R script that gives the same model lies beside this page, with its table of hits."
    return {
        "Method": [paragraph, *defined, files],
        "Regression": [*model.cautions, views.forest_plot(model), *wording.effects(model), *tables],
    }


def _comparison(project: Project, hits: Hits, study: Study) -> Steps[Sections]:
    """If the study compares nothing, its corrected count is still given."""
    settings = replace(study.compare, field=study.compare.field or NO_GROUPS)
    try:
        compared = yield from compare(hits, settings)
        correction = yield from correct(project, compared)
    except WorkbenchError as error:
        return {"Comparison": [_not_made(error)]}
    texts = [corrected_count(compared, correction)]
    if measured := corrected_finding(compared, correction):
        texts.append(f"The measure is {compared.measure.title}. {measured}")
    texts += [progress(correction), method(correction)]
    corrected = {"Corrected counts": [" ".join(filter(None, texts))]}
    if study.compare.field is None:
        return corrected
    figures = [estimates_figure(compared, correction), distribution_figure(compared)]
    said = " ".join(filter(None, [finding(compared), caution(compared), _BOOTSTRAP]))
    return {"Comparison": [said, *figures, group_table(compared, correction)], **corrected}


def _lines(project: Project, hits: Hits, study: Study) -> Table:
    size = min(study.lines.sample or _ROWS, len(hits))
    shown = hits.arranged(replace(study.lines, sample=size))
    drawn = list(lines(project, shown))
    # From the right, the columns are turned round, and spans' English labels would break the text.
    mirrored = 2 * sum(is_right_to_left(line.sentence.words) for line in drawn) > len(drawn)
    step, (left, right) = (-1, ("After", "Before")) if mirrored else (1, ("Before", "After"))
    columns = [Column("Where"), Column("Analysis"), Column(left, 0), Column("Hit"), Column(right)]
    marks_spans = not mirrored and not hits.is_of_parts  # They are no part of a tree pattern.
    rows = [(line.place, str(line.source), *line.parts(marks_spans)[::step]) for line in drawn]
    caption = f"{size:,} of {len(hits):,}, drawn at random with the seed {study.lines.seed}."
    return Table("Concordance", columns, rows, caption if size < len(hits) else "")


def _not_made(error: WorkbenchError) -> str:
    return f"Left out: {error}."
