import csv
import json

import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app


def run(*arguments, stdin=""):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


@pytest.fixture
def hedges(tmp_path, small_corpus):
    """A project of records with only words and spans."""
    lines = []
    for number, sentence in enumerate(small_corpus[:60]):
        hedge = [["I", "think"], ["We", "believe"], []][number % 3]
        spans = [{"label": "hedge", "span": [0, 2]}] if hedge else []
        lines.append(json.dumps({"words": [*hedge, *sentence.words], "spans": spans}))
    (records := tmp_path / "hedges.jsonl").write_text("\n".join(lines))
    assert run("import", tmp_path / "hedges.hypertag", records).exit_code == 0
    return tmp_path / "hedges.hypertag"


def test_parse_writes_every_span_only_when_asked():
    text = "When it stops, the valve loses its oil."
    plain, full = (
        json.loads(run("parse", "-", "--format", "jsonl", *flags, stdin=text).stdout)
        for flags in ((), ("--spans", "all"))
    )
    (parse,) = workbench.load().parse(text, spans="all")
    assert "spans" not in plain and plain["subject"] == full["subject"] == list(parse.subject)
    assert len(parse.spans) > 1 and full["spans"] == [
        {"label": label, "span": list(span), "head": head, "clause": clause}
        for label, span, head, clause in parse.spans
    ]
    table = run("parse", "-", "--format", "csv", "--spans", "all", stdin=text).stdout
    header, row = csv.reader(table.splitlines())
    assert len(header) == len(row) and parse.spans[-1].label in row[header.index("spans")]


def test_an_own_label_goes_from_records_to_parses(hedges, tmp_path):
    model = tmp_path / "hedges.npz"
    trained = run("train", hedges, "--spans", "all", "-o", model)
    assert "going on from english with 60 of 60" in trained.stderr and "hedge" in trained.stderr
    flags = "--model", model, "--spans", "all", "--format", "jsonl"
    record = json.loads(run("parse", "-", *flags, stdin="I think the fan is loud.").stdout)
    assert [span["span"] for span in record["spans"] if span["label"] == "hedge"] == [[0, 2]]
    scores = json.loads(run("evaluate", hedges, "--model", model, "--format", "json").stdout)
    assert scores["hedge_f1"] > 95 and "main_subject" not in scores


def test_a_net_of_the_papers_cannot_learn_every_label(hedges):
    with pytest.raises(workbench.WorkbenchError, match="only the structured net"):
        workbench.train(hedges, net="hodyne", spans="all")
    with pytest.raises(workbench.WorkbenchError, match="“main” or “all”"):
        workbench.load().parse("It leaks.", spans="every")
