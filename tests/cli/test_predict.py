import json

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.core.errors import WorkbenchError
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.formats import read_sentences
from workbench.store.project import Project

READER = DATA / "little-reader.brackets"


def predict(*arguments):
    return CliRunner().invoke(app, ["predict", *map(str, arguments)], catch_exceptions=False).stdout


def scores(*arguments):
    return json.loads(predict(*arguments, "--format", "json"))


@pytest.fixture
def cats(tmp_path):
    def write(content):
        (tmp_path / "text.cats").write_text(content)
        return tmp_path / "text.cats"

    return write


def test_a_cats_file_is_read_whole_and_every_fourth_line_is_the_test(cats):
    path = cats("NN VB\nNN VB\nNN VB\nPR VB\n" * 2)
    found = scores(path, "--model", "ngram", "--order", 2)
    assert (found["train"], found["test"]) == (100, pytest.approx(100 / 3))
    assert scores(path, "--model", "ngram", "--order", 2, "--test", "none")["test"] is None
    with pytest.raises(WorkbenchError, match="8 too short"):
        predict(path, "--min-words", 3)


@pytest.mark.parametrize("name", ["reader.hypertag", "reader.db"])
def test_a_project_scores_as_the_corpus_that_it_holds(tmp_path, name):
    with Project.create(tmp_path / name) as project:
        finish(project.sentences.add(read_sentences(READER)))
        assert scores(project.path, "--model", "ngram") == scores(READER, "--model", "ngram")


def test_plain_text_is_tagged_by_the_shipped_parser(tmp_path):
    (tmp_path / "text.txt").write_text("The dog has a bone. The cat sees a bird. " * 4)
    found = scores(tmp_path / "text.txt", "--model", "ngram", "--order", 4)
    assert (found["sentences"], found["train"], found["test"]) == (8, 100, 100)


def test_a_sentence_that_cannot_be_read_is_counted_and_named(tmp_path):
    (tmp_path / "a.brackets").write_text(READER.read_text() + "[ open/ADJ to/PREP end/NOUN\n")
    [(reason, count)] = scores(tmp_path / "a.brackets", "--model", "ngram")["left_out"].items()
    assert "line 132" in reason and count == 1


def test_the_nets_beat_a_bigram_on_the_reader_and_rcc_memorises_it():
    bigram = scores(READER, "--model", "ngram", "--order", 2)
    elman, rcc = (scores(READER, "--model", model) for model in ("elman", "rcc"))
    assert elman["hidden"] == 9 and elman["test"] > bigram["test"] + 5
    assert rcc["hidden"] <= 45 and rcc["train"] >= 99 and rcc["shuffled"] < 65


def test_a_sweep_prints_each_size():
    printed = predict(READER, "--test", "sweep", "--hidden", 3, "--seeds", 2, "--regime", "5@0.1")
    rows = [line.split() for line in printed.splitlines()[-3:]]
    assert [(row[0], row[-1]) for row in rows] == [("1", "2"), ("2", "2"), ("3", "2")]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("AR NN\nAR XX VB\n", [], "text.cats, line 2: unknown category “XX”"),
        ("AR NN VB\n" * 3, [], "too small to split"),
        ("", [], "no sentence"),
        ("AR NN VB\nPR VB\nNN VB JJ\n" * 30, ["--regime", "50@500"], "diverged"),
    ],
)
def test_a_mistake_names_its_cause(cats, content, options, cause):
    with pytest.raises(WorkbenchError, match=cause):
        predict(cats(content), *options)


def test_a_mistake_is_one_line_on_standard_error(cats, hypertag):
    ended = hypertag("predict", cats("AR XX\n"))
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1)


def test_the_papers_filter_draws_a_warning_when_it_leaves_out_most(tmp_path):
    long = "The results that we report here differ from those of every earlier study. "
    (tmp_path / "paper.txt").write_text(long * 5 + "The dog has a bone. " * 4)
    arguments = ["predict", str(tmp_path / "paper.txt"), "--model", "ngram"]
    assert "leaves out 5 sentences and keeps 4" in CliRunner().invoke(app, arguments).stderr
    assert CliRunner().invoke(app, [*arguments, "--max-words", "0"]).stderr == ""


def test_options_that_the_model_has_no_use_for_draw_a_warning(cats):
    def warnings(*options):
        arguments = ["predict", str(cats("NN VB\n" * 8)), "--model", "ngram", *options]
        return CliRunner().invoke(app, arguments).stderr

    assert "no notice of --hidden, --reset" in warnings("--hidden", "5", "--reset")
    assert warnings("--order", "2") == ""
