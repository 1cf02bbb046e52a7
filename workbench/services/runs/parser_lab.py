"""Runs that train a parser. Each keeps what it was trained on, so it can be repeated exactly."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.steps import Progress, Steps
from workbench.corpus.one_label import as_subjects, require_label
from workbench.corpus.splits import Method, Split
from workbench.formats import read_sentences
from workbench.models.model import Model
from workbench.models.settings import Net, SpanChoice
from workbench.reporting.figures import Column
from workbench.reporting.measures import LEAD, measure_columns
from workbench.reporting.run_result import BASELINE_COLOUR, GAIN, RunResult
from workbench.services.in_use import SHIPPED, is_english, project_model, stored_model
from workbench.services.rule_sources import sources_of
from workbench.services.runs.experiment import Result, TrainingData, run_plan
from workbench.services.runs.lab import Lab, Outcome, RunSettings
from workbench.services.runs.plan import Plan
from workbench.services.runs.run_files import run_files, stored_training_data
from workbench.services.subcorpora import find_subcorpus
from workbench.store.project import Project
from workbench.store.runs import Run


class ParserLab(Lab):
    name = "parser"
    listed = (LEAD, GAIN, "seconds")

    def work(self, project: Project, settings: RunSettings) -> Steps[Outcome]:
        plan = Plan.from_dict(settings)
        yield Progress("Reading the corpus")
        outcome, _ = yield from _run(plan, data_for(project, plan))
        return outcome

    def repeat(self, project: Project, run: Run) -> Steps[Outcome]:
        plan = Plan.from_dict(run.record["settings"])
        yield Progress("Reading the corpus")
        data = _with_models(stored_training_data(project, run), project, plan)
        outcome, result = yield from _run(plan, data)
        same = _same_weights(result.model, project.runs.model(run.id))
        remark = f"It repeats “{run.name}”, and reached {'the same' if same else 'other'} weights."
        return replace(outcome, remarks=[remark, *outcome.remarks], stamp=run.stamp)

    def columns(self, runs: Sequence[RunResult]) -> dict[str, Column]:
        names = [name for run in runs for name in run.measures]
        return measure_columns({run.label for run in runs}, names)

    def describe(self, settings: RunSettings) -> dict[str, str]:
        return Plan.from_dict(settings).describe()

    def colour(self, settings: RunSettings) -> str:
        return Plan.from_dict(settings).colour

    def test_of(self, settings: RunSettings) -> Hashable:
        plan = Plan.from_dict(settings)
        return plan.split, plan.subcorpus, plan.settings.label

    def result(self, name: str, record: Mapping[str, Any], test: str = "") -> RunResult:
        run, settings = (
            super().result(name, record, test),
            Plan.from_dict(record["settings"]).settings,
        )
        net = Net(record.get("net", settings.net))  # One that goes on keeps its start's net.
        if run.measures.get("no_subject") is not None and not net.whole_sentence:
            run = replace(run, notes={**run.notes, "no_subject": "cannot answer"})
        if scores := record.get("shipped"):
            # A run of every label has scores that the others lack, so its baseline is named apart.
            name = SHIPPED + ", every label" * (settings.spans is SpanChoice.ALL)
            run = replace(run, baseline=RunResult(name, BASELINE_COLOUR, {}, test=test, **scores))
        return replace(run, label=settings.label, flattered=record.get("flattered", False))


def training_data(project: Project, split: Split | None = None) -> TrainingData:
    """The project as it is now, with the test file if `split` names one."""
    with project.snapshot() as snapshot:
        data = TrainingData(snapshot.sentences.annotated(), snapshot.lexicon(), snapshot.rules)
    if split is None or split.method is not Method.FILE:
        return data
    read = read_sentences(Path(split.file), data.lexicon.tagset, language=data.lexicon.language)
    tested = enumerate(read, 1)
    return replace(data, test_file=[replace(sentence, id=-place) for place, sentence in tested])


def data_for(project: Project, plan: Plan) -> TrainingData:
    """The project as `plan` reads it: its subcorpus, its label, and the models that it needs."""
    with project.snapshot() as snapshot:
        data, label = training_data(snapshot, plan.split), plan.settings.label
        corpus = data.corpus
        if plan.subcorpus:
            chosen = set(find_subcorpus(snapshot, plan.subcorpus).ids(snapshot).tolist())
            corpus = [sentence for sentence in corpus if sentence.id in chosen]
    require_label(corpus, label)
    data = replace(
        data, corpus=as_subjects(corpus, label), test_file=as_subjects(data.test_file, label)
    )
    return _with_models(data, project, plan)


def _with_models(data: TrainingData, project: Project, plan: Plan) -> TrainingData:
    data = replace(data, rule_sources=sources_of(project, data.rules.enabled)[0])
    if plan.start is not None:
        data = replace(data, start=stored_model(project, plan.start.run))
    if is_english(project) and not plan.settings.label:
        data = replace(data, shipped=project_model(project, None))
    return data


def _run(plan: Plan, data: TrainingData) -> Steps[tuple[Outcome, Result]]:
    yield Progress("Dividing the corpus")
    result = yield from run_plan(plan, data)
    yield Progress("Storing")
    remarks = data.warnings([answer.sentence for answer in result.answers]) + result.remarks
    return Outcome(result.scores, run_files(data, result), remarks), result


def _same_weights(first: Model, second: Model) -> bool:
    ours, theirs = first.to_arrays(), second.to_arrays()
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[k], theirs[k]) for k in ours)
