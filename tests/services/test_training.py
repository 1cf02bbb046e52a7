"""The API, the command line, Train's runs and background learning set training up alike."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.splits import Method, Split
from workbench.formats import read_text
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.services.learning import BackgroundTraining
from workbench.services.runs.experiment import run_plan
from workbench.services.runs.parser_lab import data_for
from workbench.services.runs.plan import Plan
from workbench.store.model_file import load_model, shipped_model
from workbench.store.project import Project


def tagged(noun, kind, origin=Origin.MARKED, document=""):
    gold = Annotation(kind, ("DET", "NOUN"), origin=origin)
    return Sentence(("The", noun), gold, document=document, metadata={"source": document})


def test_every_way_to_train_learns_from_the_same_sentences(project, tmp_path):
    set_aside = tagged("blick", Kind.OUT_OF_SCOPE, Origin.ACCEPTED)
    finish(project.sentences.add([tagged("wug", Kind.TAGS_ONLY), set_aside]))
    (test := tmp_path / "test.brackets").write_text("[ It/PRON ] hums/VERB")
    plan = Plan(split=Split(Method.FILE, file=str(test)))
    run = finish(run_plan(plan, data_for(project, plan))).model
    assert BackgroundTraining.of(project).corpus[-1].words == ("The", "wug")
    workbench.train(project.path, net="hodyne").save(tmp_path / "api.npz")
    CliRunner().invoke(app, ["train", str(project.path), "-o", str(tmp_path / "cli.npz")])
    for model in load_model(tmp_path / "api.npz"), load_model(tmp_path / "cli.npz"):
        assert model.lexicon.counts == run.lexicon.counts
        assert model.weights().values.tolist() == run.weights().values.tolist()
    assert "wug" in run.lexicon.counts and "blick" not in run.lexicon.counts


@pytest.mark.parametrize(
    "split", [Split(Method.DOCUMENTS), Split(Method.GROUP, field="source", value="a")]
)
def test_no_sentence_of_a_tested_document_is_trained_on(split):
    [marked] = read_text("[ It/PRON ] hums/VERB")
    corpus = []
    for name in "ab":
        corpus.append(tagged(name, Kind.TAGS_ONLY, document=name))
        corpus.append(replace(corpus[-1], words=(name, "hums"), annotation=marked.annotation))
    [(train, [tested])] = split.divide(corpus)
    assert train == [sentence for sentence in corpus if sentence.document != tested.document]


def test_a_run_of_every_label_on_untagged_english_starts_from_the_english_model(tmp_path):
    spans, checked = (LabelledSpan("place", (0, 1)),), frozenset({"place"})
    gold = Annotation(Kind.TAGS_ONLY, (None,), spans=spans, checked=checked)
    with Project.create(tmp_path / "untagged.hypertag") as project:
        finish(project.sentences.add([Sentence(("Here",), gold)]))
        every_label = Plan(Settings(Net.STRUCTURED, spans=SpanChoice.ALL))
        assert data_for(project, every_label).start is shipped_model()
        assert data_for(project, Plan(Settings(Net.STRUCTURED))).start is None
