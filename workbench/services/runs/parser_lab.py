"""Runs that train a parser. Each keeps what it was trained on, so that it can be repeated."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.steps import Progress, Steps
from workbench.corpus.splits import Method
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.word_scores import LAS
from workbench.formats import read_sentences
from workbench.models.model import Model
from workbench.models.one_label import checked_for, require_label
from workbench.models.settings import Net
from workbench.reporting.figures import Column
from workbench.reporting.measures import run_columns
from workbench.reporting.run_result import BASELINE_COLOUR, GAIN, RunResult
from workbench.services.in_use import base_name, base_of, project_model, stored_model
from workbench.services.rule_sources import sources_of
from workbench.services.runs.experiment import RunData, run_plan
from workbench.services.runs.lab import Lab, RunOutcome, RunSettings
from workbench.services.runs.plan import Plan
from workbench.services.runs.record import run_record, score_remarks
from workbench.services.runs.run_files import run_files, stored_training_data
from workbench.store.project import Project
from workbench.store.runs import Run


class ParserLab(Lab):
    name = "parser"
    listed = (LEAD, GAIN, LAS)

    def work(self, project: Project, settings: RunSettings) -> Steps[RunOutcome]:
        plan = Plan.from_dict(settings)
        yield Progress("Reading the corpus")
        outcome, _ = yield from _run(plan, data_for(project, plan))
        return outcome

    def repeat(self, project: Project, run: Run) -> Steps[RunOutcome]:
        plan = Plan.from_dict(run.record["settings"])
        yield Progress("Reading the corpus")
        data = _with_models(stored_training_data(project, run), project, plan)
        outcome, model = yield from _run(plan, data)
        same = _same_weights(model, project.runs.model(run.id))
        remark = f"It repeats “{run.name}”, and reached {'the same' if same else 'other'} weights."
        return replace(outcome, remarks=[remark, *outcome.remarks], stamp=run.stamp)

    def columns(self, runs: Sequence[RunResult]) -> dict[str, Column]:
        return run_columns(runs)

    def describe(self, settings: RunSettings) -> dict[str, str]:
        return Plan.from_dict(settings).describe()

    def colour(self, settings: RunSettings) -> str:
        return Plan.from_dict(settings).colour

    def test_of(self, settings: RunSettings) -> Hashable:
        plan = Plan.from_dict(settings)
        return plan.split, plan.subcorpus, plan.label

    def result(self, name: str, record: Mapping[str, Any], test: str = "") -> RunResult:
        run = super().result(name, record, test)
        plan = Plan.from_dict(record["settings"])
        settings = plan.settings
        net = Net(record.get("net", settings.net))  # Fine-tuning keeps the start's net.
        if run.measures.get("no_subject") is not None and not net.whole_sentence:
            run = replace(run, notes={**run.notes, "no_subject": "cannot answer"})
        if scores := record.get("shipped"):
            name = record.get("baseline name", "English model")  # the only one of older releases
            # A run of labels or trees has further scores, so its baseline is named apart.
            name = f"{name}, {plan.scope}" if plan.scope else name
            run = replace(run, baseline=RunResult(name, BASELINE_COLOUR, {}, test=test, **scores))
        return replace(run, label=settings.label, flattered=record.get("flattered", False))


def data_for(project: Project, plan: Plan) -> RunData:
    """The project as `plan` reads it: its subcorpus, its label, its test file and its models."""
    data, label = RunData.of_project(project, subcorpus=plan.subcorpus), plan.label
    require_label(data.corpus, label)
    test_file = []
    if plan.split.method is Method.FILE:
        tagset, language = data.lexicon.tagset, data.lexicon.language
        read = read_sentences(Path(plan.split.file), tagset, language=language)
        test_file = [replace(sentence, id=-place) for place, sentence in enumerate(read, 1)]
    corpus, test_file = checked_for(data.corpus, label), checked_for(test_file, label)
    return _with_models(replace(data, corpus=corpus, test_file=test_file), project, plan)


def _with_models(data: RunData, project: Project, plan: Plan) -> RunData:
    data = replace(data, rule_sources=sources_of(project, data.rules.enabled)[0])
    if plan.start is not None:
        data = replace(data, start=stored_model(project, plan.start.run))
    data = replace(data, baseline_name=base_name(project))
    if base_of(project) and not plan.label:
        data = replace(data, baseline=project_model(project, None))
    return data.with_start_for(plan.settings)


def _run(plan: Plan, data: RunData) -> Steps[tuple[RunOutcome, Model]]:
    yield Progress("Dividing the corpus")
    tested = yield from run_plan(plan, data)
    record, shipped = yield from run_record(plan, data, tested)
    yield Progress("Storing")
    remarks = data.warnings(tested.scores.sentences) + score_remarks(plan, tested.scores)
    if data.start and not plan.start:
        remarks.append(
            f"No sentence has tags, so it started from the {data.baseline_name}, which gives them."
        )
    return RunOutcome(record, run_files(data, tested, shipped), remarks), tested.model


def _same_weights(first: Model, second: Model) -> bool:
    ours, theirs = first.to_arrays(), second.to_arrays()
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[k], theirs[k]) for k in ours)
