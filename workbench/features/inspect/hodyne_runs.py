"""A project's Hodyne runs: what each was tested on, and the plan for the next."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.splits import Method, Split
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Prohibition
from workbench.grammar.vocabulary import written_label
from workbench.models.settings import Net, Tuples
from workbench.services.in_use import ModelSource
from workbench.services.runs.parser_lab import ParserLab, data_for
from workbench.services.runs.plan import Plan
from workbench.services.runs.run_files import stored_answers
from workbench.store.project import Project
from workbench.store.runs import Run

_TUPLES_OF_SIZE = {2: Tuples.PAIRS, 3: Tuples.TRIPLES}


def hodyne_runs(project: Project) -> list[Run]:
    """The project's Hodyne runs, the newest first."""
    runs = reversed(project.runs.all(ParserLab.name))
    return [run for run in runs if _plan_of(project, run).settings.net is Net.HODYNE]


def run_to_compare(project: Project, source: ModelSource) -> int | None:
    """The newest other run that has weights to read, and if possible for the same kind of input."""
    runs = reversed(project.runs.all(ParserLab.name))
    nets = {run.id: _plan_of(project, run).settings.net for run in runs}
    own = nets.get(source) if isinstance(source, int) else None
    reads_words = own is None or own.whole_sentence
    others = [run for run, net in nets.items() if run != source and net is not Net.MLP]
    return min(others, key=lambda run: nets[run].whole_sentence != reads_words, default=None)


def held_out(project: Project, run: Run, corpus: Sequence[Sentence]) -> list[Sentence] | None:
    """The run's test sentences, and those that its split holds out now. `None` if that is all."""
    plan = _plan_of(project, run)
    split = plan.split
    if split.method is Method.FOLDS:
        return None
    tested = [answer.sentence for answer in stored_answers(project, run)]
    if split.method is not Method.FILE:
        with contextlib.suppress(WorkbenchError):  # too few sentences are left to divide
            tested += split.divide(corpus, label=plan.label)[0].test
    return tested


def next_plan(project: Project, released: Sequence[Rule] = ()) -> tuple[Plan, str]:
    """The last Hodyne's plan, changed as needed to train and to meet the released tuples.

    With it comes a warning if the test is another, or else "".
    """
    plan, warning = next((_plan_of(project, run) for run in hodyne_runs(project)), Plan()), ""
    if wanted := {_TUPLES_OF_SIZE[len(r.symbols)] for r in released if isinstance(r, Prohibition)}:
        tuples = plan.settings.tuples if wanted == {plan.settings.tuples} else Tuples.BOTH
        # With the tags given, no wrong string would hold a wrong tag.
        settings = replace(plan.settings, tuples=tuples, given_tags=False)
        labels = {written_label(label.name): label.name for label in project.labels.all}
        plan = replace(plan, settings=replace(settings, label=labels.get(released[0].label, "")))
    if plan.split != (usual := Split()):
        try:
            same_test = Plan(split=plan.split)
            data_for(project, same_test).folds(same_test)
        except WorkbenchError as error:
            plan = replace(plan, split=usual)
            warning = (
                f"this Hodyne is tested on {usual.share}% held out, "
                f"since the last one's test cannot be used: {error}"
            )
    return plan, warning


def _plan_of(project: Project, run: Run) -> Plan:
    with project.database.decoding():
        return Plan.from_dict(run.record["settings"])
