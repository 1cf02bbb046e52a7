import csv
import json
from collections import Counter
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import workbench
from tests.toy_datives import QUERY, datives
from workbench.cli import app
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study import indexer
from workbench.features.study.studies import Study, save_study
from workbench.store.project import Project


@pytest.fixture
def path(project):
    """The three annotated sentences, and a fourth that has no analysis."""
    words = ("The", "valve", "=", "[", "1", "]")
    note = Sentence(words, text="The valve = [1]", document="note")
    finish(project.sentences.add([replace(note, document_metadata={"genre": "memo"})]))
    project.close()
    return project.path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_search_writes_a_hit_a_line_and_says_what_lacks_an_analysis(path):
    result = run("search", path, "valve", "--sort", "right")
    assert [line.split("\t")[1:] for line in result.stdout.splitlines()] == [
        ["not analysed", "The", "valve", "= [1]"],
        ["checked", "⟦subject The old", "valve⟧", "leaks ."],
    ]
    assert result.stdout.startswith("note:1\t")
    assert "warning" not in result.stderr
    result = run("search", path, "<subject/>", "--format", "jsonl")
    records = list(map(json.loads, result.stdout.splitlines()))
    assert [record["hit"] for record in records] == ["the pressure", "The old valve", "Belts"]
    assert records[1]["spans"] == [{"label": "subject", "span": [0, 3], "head": 2, "clause": 0}]
    assert "1 of 4 sentences is left out" in result.stderr
    assert "hypertag analyse" in result.stderr
    with pytest.warns(UserWarning, match="no analysis"):
        assert workbench.search(path, "<subject/>") == records


def test_search_says_when_the_rules_have_changed_since_the_parses(path):
    run("analyse", path)
    assert "warning" not in run("search", path, "<subject/>").stderr
    run("rules", "add", path, '"valve" in subject')
    assert "before the rules changed" in run("search", path, "<subject/>").stderr
    assert "warning" not in run("search", path, "valve").stderr


def test_search_counts_in_each_format(path):
    expected = [
        {"value": "", "hits": 2, "words": 16, "per_million": 125_000},
        {"value": "memo", "hits": 1, "words": 6, "per_million": 1e6 / 6},
    ]
    outputs = {
        format: run("search", path, "the", "--count-by", "genre", "--format", format).stdout
        for format in ("text", "csv", "jsonl")
    }
    assert list(map(json.loads, outputs["jsonl"].splitlines())) == expected
    assert outputs["csv"].splitlines()[:2] == ["value,hits,words,per_million", ",2,16,125000.0"]
    assert outputs["text"].splitlines()[2].split()[:2] == ["memo", "1"]
    assert workbench.search(path, "the", count_by="genre", subcorpus="genre=memo") == expected[1:]


def test_lines_that_are_written_early_are_the_same_lines(path, monkeypatch):
    arguments = "search", path, "the", "--format", "csv"
    whole = run(*arguments).stdout
    monkeypatch.setattr(indexer, "FIRST_LOOK", 1)
    assert run(*arguments).stdout == whole
    assert len(run("search", path, '[] within <s genre="memo"/>').stdout.splitlines()) == 6


def test_text_stays_text_in_a_spreadsheet(path):
    [row] = csv.DictReader(
        run(
            "search", path, "valve", "--format", "csv", "--subcorpus", "genre=memo"
        ).stdout.splitlines()
    )
    assert row["right"] == "'= [1]"


def test_a_mistake_quotes_the_query_up_to_its_place(path):
    with pytest.raises(workbench.WorkbenchError, match=r'character 11 \(“\[word="a" tag”\)'):
        run("search", path, '[word="a" tag="DET"]')


def test_fields_joins_a_table_and_export_takes_a_subcorpus(path, tmp_path):
    (table := tmp_path / "about.csv").write_text("name,year\nnote,1999\n")
    assert "1999" in run("fields", path, "--join", table).stdout
    exported = run("export", path, "--format", "jsonl", "--subcorpus", "year=1999").stdout
    assert "year = 1999" in run("export", path).stdout
    assert [json.loads(line)["words"][2] for line in exported.splitlines()] == ["="]


def test_train_takes_a_subcorpus(path, tmp_path):
    with pytest.raises(workbench.WorkbenchError, match="no sentence has a marked subject"):
        run("train", path, "-o", tmp_path / "model.npz", "--subcorpus", "genre=memo")


def test_study_runs_a_saved_study_again(path, tmp_path, real_program):
    pytest.importorskip("PySide6.QtGui", exc_type=ImportError)
    with Project(path) as project:
        save_study(project, "Subjects <all>", Study("<subject/>"))
    result = real_program("study", path, "Subjects <all>", "-o", "out")
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "&lt;subject/&gt;" in page
    assert "3 hits" in page
    assert len((tmp_path / "out" / "hits.csv").read_text(encoding="utf-8").splitlines()) == 4


def test_search_takes_variables_as_the_api_does(tmp_path):
    made = [each for each in datives(40) if each.theme]
    with Project.create(path := tmp_path / "datives.hypertag") as project:
        finish(project.sentences.add([each.sentence for each in made]))

    def records(*arguments):
        output = run("search", path, *arguments, "--format", "jsonl").stdout
        return list(map(json.loads, output.splitlines()))

    crossed = records(QUERY, "--count-by", "V.lemma", "--cross-by", "e.label")
    assert {(r["value"], r["second_value"] == "iobj"): r["hits"] for r in crossed} == Counter(
        (each.verb, each.double) for each in made
    )
    assert workbench.search(path, QUERY, count_by="V.lemma", cross_by="e.label") == crossed
    themes = 'T:[word="book|map|key"]'  # It reads no tree, but its variable does.
    weighed = records(themes, "--variable", "weight=T.length", "--subcorpus", "age>=28")
    lengths = [each.theme_length for each in made if each.age != "9"]
    assert [record["variables"]["weight"] for record in weighed] == lengths
    options = {"variables": {"weight": "T.length"}, "subcorpus": "age>=28"}
    assert workbench.search(path, themes, **options) == weighed
    whether = 'whether { R -> P; P [lemma="to"] }'
    table = run("search", path, QUERY, "--variable", f"to={whether}", "--format", "csv").stdout
    assert [row["to"] == "0" for row in csv.DictReader(table.splitlines())] == [
        d.double for d in made
    ]
    assert run("search", path, QUERY, "--cross-by", "genre").exit_code == 2

    def rows(*arguments):
        return list(csv.DictReader(run("search", path, QUERY, *arguments).stdout.splitlines()))

    lines, tidy = (rows("--variable", "delta(T, V)", "--format", f) for f in ("csv", "tidy"))
    assert lines == [{name: row[name] for name in lines[0]} for row in tidy]
    counts = rows("--count-by", "delta(T, V)", "--format", "csv")
    deltas = Counter(row["delta_T_V"] for row in tidy)
    assert {row["value"]: int(row["hits"]) for row in counts} == deltas and "-2" in deltas
