import os
from dataclasses import replace

import pytest

from tests.toy_treebank import toy_sentences
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.checking.finding import check_project
from workbench.features.predict.source import TextSource
from workbench.features.train.outlook import starts
from workbench.models.settings import Net, Settings
from workbench.services import in_use, learning, parsed_layer
from workbench.services.runs.parser_lab import data_for
from workbench.services.runs.plan import Plan
from workbench.services.suggester import suggester_in_use
from workbench.store.base_models import base_model, remove_base_model
from workbench.store.project import Project


@pytest.fixture
def austrian(tmp_path):
    with Project.create(tmp_path / "at.hypertag", language="de-AT") as project:
        finish(project.sentences.add(Sentence(s.words) for s in toy_sentences(3, seed=7)))
        yield project


def test_it_serves_a_project_that_was_made_before_it(austrian, add_toy_language):
    assert suggester_in_use(austrian) is None and not starts(austrian)
    add_toy_language()
    assert in_use.name_in_use(austrian) == "German model" and austrian.lexicon().knows("se")
    assert list(starts(austrian)) == ["German model, adapted"]
    layer = finish(parsed_layer.analyse(austrian))
    parses = austrian.parses.of(layer, list(austrian.sentences))
    assert [parse.subject for parse in parses] == [(0, 2)] * 3 and all(p.arcs for p in parses)
    assert not parsed_layer.out_of_date(austrian, layer)
    os.utime(base_model("de").path, ns=(1, 1))  # as when it is replaced
    assert parsed_layer.out_of_date(austrian, layer) == ["model"]
    remove_base_model("de")
    with pytest.raises(WorkbenchError, match="add its language"):
        finish(parsed_layer.analyse(austrian))
    assert all(austrian.parses.of(layer, list(austrian.sentences)))


def test_it_tags_a_file_that_predict_reads(austrian, add_toy_language, tmp_path):
    add_toy_language()
    (path := tmp_path / "text.txt").write_text("se bafoa gevibed .", "utf-8")
    text = finish(TextSource(str(path)).read(austrian))
    assert [sentence.words for sentence in text.lines] == [("se", "bafoa", "gevibed")]


def test_it_checks_a_few_trees_and_is_the_baseline_of_runs(austrian, add_toy_language):
    add_toy_language()
    right = toy_sentences(1, seed=8)[0]
    wrong = replace(right.annotation, relations=("obj", *right.annotation.relations[1:]))
    finish(austrian.sentences.add([replace(right, annotation=wrong)]))
    assert finish(check_project(austrian))[0].word == 0
    data = data_for(austrian, Plan(Settings(Net.STRUCTURED)))
    assert (data.baseline_name, data.baseline.lexicon.language.code) == ("German model", "de")


def test_a_project_adapts_it_when_it_comes_and_keeps_that_when_it_goes(austrian, add_toy_language):
    finish(austrian.sentences.add(toy_sentences(3, seed=8)))
    assert finish(parsed_layer.analyse(austrian)).model == "Your model 1"
    add_toy_language()
    assert finish(parsed_layer.analyse(austrian)).model == "Your model 2"
    assert austrian.runs.get(austrian.parsing_run).record["start name"] == "German model"
    assert not learning.predates_base(austrian)
    remove_base_model("de")
    finish(learning.learn(austrian))
    austrian.sentences.delete(austrian.sentences.catalogue.annotated().tolist())
    finish(learning.learn(austrian))
    assert in_use.name_in_use(austrian) == "Your model 2"
    assert len(in_use.model_in_use(austrian).lexicon.seen) > 30
