import csv
import json
import re
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.cli.compare import compare
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.services.runs.plan import VARIANTS
from workbench.store.project import Project


@pytest.fixture
def make_project(tmp_path):
    def make(sentences):
        with Project.create(tmp_path / "R&D.hypertag") as project:
            finish(project.sentences.add(sentences))
        return project.path

    return make


def test_it_writes_every_table_and_figure_with_one_page(
    real_program, make_project, small_corpus, tmp_path
):
    pytest.importorskip("PySide6.QtGui", exc_type=ImportError)
    folder = tmp_path / "new" / "report"
    options = "--sample", "20", "--epochs", "1", "--given-tags"
    done = real_program("compare", make_project(small_corpus[:28]), "-o", folder, *options)
    assert (done.returncode, done.stdout.strip()) == (0, str(folder / "report.html"))
    page = (folder / "report.html").read_text("utf-8")
    assert "<h1>R&amp;D: " in page
    files = {path.name for path in folder.iterdir()} - {"report.html", ".hypertag-report.json"}
    assert set(re.findall(r'href="([^#"]+)"', page)) == files
    for kind, numbers, suffixes in (
        ("table", range(1, 11), {"csv", "tex"}),
        ("figure", (2, 3, 4, 6, 8, 9, 10), {"pdf", "svg", "png", "csv"}),
    ):
        for number in numbers:
            assert {path.suffix[1:] for path in folder.glob(f"{kind}-{number}-*")} == suffixes
    for path in folder.glob("*.svg"):
        assert ElementTree.parse(path).find(".//{*}text") is not None

    def rows(name):
        return list(csv.reader((folder / f"{name}.csv").read_text("utf-8").splitlines()))[1:]

    names = [f"{net}, tags given" for net in VARIANTS]
    assert [row[0] for row in rows("comparison-of-runs")] == [*names, "English model"]
    assert rows("table-1-corpus-statistics")[0] == ["Declarative sentences", "20"]


def test_with_nothing_annotated_it_says_so_and_writes_nothing(make_project, tmp_path):
    with pytest.raises(WorkbenchError, match="annotate some"):
        compare(make_project([Sentence(("Raw",))]), tmp_path / "report")
    assert not (tmp_path / "report").exists()


def test_one_label_is_trained_scored_and_parsed_in_the_subjects_place(make_project, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    tags, spans = ("PRON", "VERB", "DET", "NOUN", "STOP"), (LabelledSpan("object", (2, 4)),)
    gold = Annotation(Kind.DECLARATIVE, tags, (0, 1), spans=spans, checked=frozenset(["object"]))
    nouns = ["dog", "cat", "valve", "pump", "door", "seal"]
    project = make_project([Sentence(("She", "saw", "the", noun, "."), gold) for noun in nouns])
    model, text = tmp_path / "object.npz", tmp_path / "text.txt"
    run("train", project, "--label", "object", "-o", model)
    scores = json.loads(run("evaluate", project, "--model", model, "--format", "json"))
    assert (scores["declaratives"], scores["correct_a"]) == (6, 100)
    text.write_text("He opened the window.")
    assert json.loads(run("parse", text, "--model", model, "--format", "jsonl"))["subject"] == [
        2,
        4,
    ]
    with pytest.raises(WorkbenchError, match="labelled “topic”"):
        run("compare", project, "--label", "topic", "-o", tmp_path / "report")
