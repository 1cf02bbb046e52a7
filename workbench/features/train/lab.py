"""Runs that train a parser. Each keeps what it was trained on, so it can be repeated exactly."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.splits import Method, Split
from workbench.corpus.tagset import Tagset
from workbench.features.runs.lab import Lab, Outcome, RunSettings
from workbench.features.train.cases import Answer
from workbench.features.train.experiment import MEASURES, Result, TrainingData, run_plan
from workbench.features.train.plan import Plan
from workbench.formats import read_sentences
from workbench.grammar.rules import Rules
from workbench.models.model import Model
from workbench.store.project import Project
from workbench.store.rows import pack_annotation, unpack_annotation
from workbench.store.runs import MODEL_FILE, Run
from workbench.store.shipped import shipped_lexicon

_CORPUS, _TEST_FILE, _GRAMMAR, _ANSWERS = "corpus", "test file", "grammar", "answers"


class ParserLab(Lab):
    name = "parser"
    columns = MEASURES
    listed = ("correct_a", "head", "seconds")

    def work(self, project: Project, settings: RunSettings) -> Steps[Outcome]:
        plan = Plan.from_dict(settings)
        yield Progress("Reading the corpus")
        outcome, _ = yield from _run(plan, training_data(project, plan.split))
        return outcome

    def repeat(self, project: Project, run: Run) -> Steps[Outcome]:
        plan = Plan.from_dict(run.record["settings"])
        yield Progress("Reading the corpus")
        outcome, result = yield from _run(plan, _stored_training_data(project, run))
        same = _same_weights(result.model, project.runs.model(run.id))
        remark = f"It repeats “{run.name}”, and reached {'the same' if same else 'other'} weights."
        return replace(outcome, remarks=[remark, *outcome.remarks], stamp=run.stamp)

    def describe(self, settings: RunSettings) -> dict[str, str]:
        return Plan.from_dict(settings).describe()

    def colour(self, settings: RunSettings) -> str:
        return Plan.from_dict(settings).colour


def training_data(project: Project, split: Split | None = None) -> TrainingData:
    """The project as it is now, with the test file if `split` names one."""
    data = project.consistently(
        lambda: TrainingData(project.sentences.annotated(), project.lexicon(), project.rules)
    )
    if split is None or split.method is not Method.FILE:
        return data
    return replace(data, test_file=read_sentences(Path(split.file), project.tagset))


def stored_answers(project: Project, run: Run) -> list[Answer]:
    with project.database.decoding():
        return [
            Answer(_sentence(sentence), unpack_annotation(found), verdict)
            for sentence, found, verdict in _read(project, run, _ANSWERS)
        ]


def _run(plan: Plan, data: TrainingData) -> Steps[tuple[Outcome, Result]]:
    from workbench.store.model_file import model_to_bytes

    yield Progress("Dividing the corpus")
    result = yield from run_plan(plan, data)
    lexicon, answers = data.lexicon, result.answers
    contents: dict[str, Iterable[object]] = {
        _CORPUS: map(_row, data.corpus),
        _TEST_FILE: map(_row, data.test_file),
        _GRAMMAR: [lexicon.tagset.to_dict(), lexicon.edits, data.rules.to_dict()],
        _ANSWERS: ((_row(a.sentence), pack_annotation(a.found), a.verdict) for a in answers),
    }
    yield Progress("Storing")
    files = {name: _pack(rows) for name, rows in contents.items()}
    files[MODEL_FILE] = model_to_bytes(result.model)
    remarks = data.warnings(result.evaluation.sentences) + result.remarks
    return Outcome(result.measures, files, result.intervals, remarks), result


def _pack(rows: Iterable[object]) -> bytes:
    # A line at a time, since one large call would hold the GIL and stall the window.
    return zlib.compress("\n".join(map(json.dumps, rows)).encode(), 1)


def _stored_training_data(project: Project, run: Run) -> TrainingData:
    with project.database.decoding():
        tagset, edits, rules = _read(project, run, _GRAMMAR)
        corpus, test = (list(map(_sentence, _read(project, run, f))) for f in (_CORPUS, _TEST_FILE))
        edits = {word: tuple(tags) for word, tags in edits.items()}
        lexicon = replace(shipped_lexicon(Tagset.from_dict(tagset)), edits=edits)
        return TrainingData(corpus, lexicon, Rules.from_dict(rules), test)


def _read(project: Project, run: Run, name: str) -> Iterator[Any]:
    try:
        lines = zlib.decompress(project.runs.file(run.id, name)).splitlines()
    except zlib.error as error:
        raise project.database.damaged() from error
    return (json.loads(line) for line in lines)


def _row(sentence: Sentence) -> tuple[object, ...]:
    return sentence.id, sentence.document, sentence.words, pack_annotation(sentence.annotation)


def _sentence(row: Sequence[Any]) -> Sentence:
    number, document, words, annotation = row
    return Sentence(tuple(words), unpack_annotation(annotation), document=document, id=number)


def _same_weights(first: Model, second: Model) -> bool:
    ours, theirs = first.to_arrays(), second.to_arrays()
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[k], theirs[k]) for k in ours)
