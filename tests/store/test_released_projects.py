"""A project that a release wrote opens whole. The fixture is never made again."""

import shutil
from pathlib import Path

import pytest

from workbench.core.steps import finish
from workbench.corpus.marks import Marks
from workbench.features.inspect.curation import find_rule
from workbench.features.predict.lab import PredictionLab, stored_experiment
from workbench.formats.writing import write_sentences
from workbench.grammar.rule_editing import RuleDecision
from workbench.services.in_use import model_in_use
from workbench.services.runs.lab import stored_epochs
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.run_files import stored_answers
from workbench.store.project import Project
from workbench.store.sentences import Notes

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.hypertag"


@pytest.fixture
def old(tmp_path):
    with Project(shutil.copy(FIXTURE, tmp_path)) as project:
        yield project


def test_its_sentences_notes_and_second_annotator(old):
    tree, raw = old.sentences.each([1, 2], sources=True)
    assert (len(old.sentences), len(old.sentences.annotated()), old.place) == (32, 31, 2)
    assert (tree.annotation.tags, tree.annotation.subject) == (("NOUN", "VERB", "STOP"), (0, 1))
    assert "fan-1" in str(tree.source)
    assert (raw.written, raw.annotation) == ("The naïve grommet splits.", None)
    assert old.sentences.notes(2) == Notes(Marks(0, 3, tags={2: "NOUN"}), True, True, "Ask about ï")
    assert old.sentences.annotations_of(1)["Second pass"].subject == (0, 2)


def test_its_lexicon_rules_and_verdicts(old):
    assert old.lexicon_edits == {"grommet": ("NOUN",)}
    assert find_rule(old, "DET POSS").reason == "Only a noun owns"
    assert old.verdicts == {("DET", "VERB"): RuleDecision.REJECTED}


def test_its_parser_run_still_parses_and_can_be_repeated(old):
    [run] = old.runs.all(ParserLab.name)
    answers = stored_answers(old, run)
    parses = model_in_use(old).parse([answer.sentence.words for answer in answers])
    assert answers and [p.subject for p in parses] == [a.analysis.subject for a in answers]
    assert stored_epochs(old, run) and not old.stamp.changed_since(run.stamp)
    measures = finish(ParserLab().repeat(old, run)).scores["measures"]
    assert measures.keys() >= {
        name for name, score in run.record["measures"].items() if score is not None
    }


def test_its_prediction_runs(old):
    runs = old.runs.all(PredictionLab.name)
    assert [run.name for run in runs] == ["Elman", "RCC", "Bigram"]
    for run in runs:
        assert stored_experiment(old, run.id).measures == pytest.approx(run.record["measures"])


def test_its_comments_become_fields_and_are_exported_as_before(old):
    [tree] = old.sentences.each([1], sources=True)
    comments = [line for line in tree.source.lines.split("\n") if line[0] == "#"]
    assert tree.metadata["sent_id"] == "fan-1"
    assert "".join(write_sentences("conllu", [tree])).startswith("\n".join(comments) + "\n1\t")
