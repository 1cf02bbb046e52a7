import csv
import json

import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.studies import Study, save_study
from workbench.store.project import Project

TEXTS = "We gave the dog a bone .", "They gave up .", "She gave Zoë a key .", "He gave it back ."


@pytest.fixture
def path(tmp_path):
    with Project.create(tmp_path / "work.hypertag") as project:
        finish(project.sentences.add(Sentence(tuple(text.split())) for text in TEXTS))
        save_study(project, "datives", Study("gave"))
        save_study(project, "half", Study("gave", coding=CodingSettings(sample=2, seed=3)))
    return tmp_path / "work.hypertag"


@pytest.fixture
def run(path):
    """In this process, since starting the program for each of so many commands would be slow."""

    def run_(command, *arguments):
        words = [*command.split(), path, *arguments]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run_


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_hits_are_coded_discarded_and_compared_from_the_command_line(run, tmp_path):
    run("codes add", "animacy", "human", "animal=x")
    run("codes add", "animacy", "thing")
    ids = [row["hit_id"] for row in rows(run("codes export", "--study", "datives"))]
    run("codes set", "animacy", "human", ids[0], ids[2])
    run("codes discard", ids[1], "--study", "datives")
    assert ["animacy", "human", "h", "2"] in map(str.split, run("codes list").splitlines())
    counts = rows(run("search", "gave", "--count-by", "animacy", "--format", "csv"))
    assert [row["value"] + row["hits"] for row in counts] == ["human2", "animal0", "thing0", "2"]

    run("study", "datives", "-o", tmp_path / "report")
    tidy = rows((tmp_path / "report" / "hits.csv").read_text("utf-8-sig"))
    assert [row["animacy"] for row in tidy] == ["human", "human", ""]
    assert "1 was discarded, which left 3" in next((tmp_path / "report").glob("*.html")).read_text()

    (sheet := tmp_path / "b.csv").write_text(f"hit_id,animacy\n{ids[0]},x\n{ids[2]},human\n")
    run("codes import", sheet, "--coder", "B")
    compared = json.loads(run("codes agreement", "B", "--format", "json"))
    assert compared["columns"][0]["agreed"] == 1
    assert [(d["hit_id"], d["theirs"]) for d in compared["differences"]] == [(ids[0], "animal")]
    assert "We ⟦gave⟧ the dog" in run("codes agreement", "B", "--study", "datives")

    left = run("codes lost", "--query", "gave the", "--carry", "--format", "jsonl")
    assert json.loads(left)["sentence"] == "She ⟦gave⟧ Zoë a key ."


def test_search_draws_the_sample_of_a_study_and_leaves_out_its_own_discards(run):
    def ids(*arguments):
        return [row["hit_id"] for row in rows(run("search", *arguments, "--format", "tidy"))]

    sample = [row["hit_id"] for row in rows(run("codes export", "--study", "half"))]
    assert ids("gave", "--thin", "2", "--seed", "3") == sample
    run("codes discard", sample[0], "--query", "gave")
    assert sample[0] not in ids("gave") and len(run("search", "gave").splitlines()) == 3
    assert sample[0] in ids('"gave"')


def test_the_api_codes_as_the_command_line_does(path, tmp_path):
    coding = workbench.coding(path, study="datives")
    coding.add_column("animacy", {"human": "", "animal": "x"})
    ids = [hit["hit_id"] for hit in coding.hits()]
    coding.set("animacy", "animal", ids[0])
    coding.discard([ids[1]])
    assert coding.counts() == {"found": 4, "drawn": 4, "thinned": 0, "discarded": 1, "kept": 3}
    coding.export(tmp_path / "sheet.csv")
    assert coding.read(tmp_path / "sheet.csv", coder="B") == {"animacy": 1}
    assert coding.agreement("B")["columns"][0]["agreed"] == 1
    wider = workbench.coding(path, query="gave the")
    assert [hit["heir"] for hit in wider.lost()] == [wider.hits()[0]["hit_id"]]
    assert wider.carry_over() == 1 and wider.hits()[0]["animacy"] == "animal"
    with pytest.raises(workbench.WorkbenchError, match="no hit with the id"):
        coding.set("animacy", "human", [ids[0].replace("s1", "s2")])
    coding.remove_column("animacy")
    assert coding.columns() == {}
