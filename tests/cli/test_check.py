import json

import workbench
from tests.toy_english import plant, toy_conllu, toy_rows


def test_a_broken_rule_is_listed_as_text_as_records_and_by_the_api(hypertag, tmp_path):
    rows = toy_rows(6)
    first, second = (plant(rows[place], "det", relation="obj") for place in (1, 4))
    (tmp_path / "toy.conllu").write_text(toy_conllu(rows))
    hypertag("import", "toy.hypertag", "toy.conllu", "--language", "sv")
    added = hypertag("rules", "add", "toy.hypertag", "* -[obj]-> DET")
    assert "No obj is a determiner." in added.stderr
    assert "contradict * -[obj]-> DET: 2" in added.stderr

    listed = hypertag("check", "toy.hypertag", "--format", "jsonl")
    records = list(map(json.loads, listed.stdout.splitlines()))
    assert [(each["words"], each["word"], each["found"]) for each in records] == [
        ([row[0] for row in rows[1]], first, "obj"),
        ([row[0] for row in rows[4]], second, "obj"),
    ]
    assert workbench.check(tmp_path / "toy.hypertag", limit=1) == records[:1]
    heading, reason = hypertag("check", "toy.hypertag", "--limit", "1").stdout.splitlines()
    assert heading.startswith(f"Sentence 2: *{rows[1][0][0]}* ")
    assert reason.strip() == records[0]["reason"]


def test_a_candidate_on_arcs_is_printed_rejected_and_imported(hypertag, tmp_path):
    (tmp_path / "toy.conllu").write_text(toy_conllu(toy_rows(80)))
    hypertag("import", "toy.hypertag", "toy.conllu", "--language", "sv")
    wanted = "rules", "candidates", "toy.hypertag", "--arcs", "--limit", "2", "--format"
    first, second = map(json.loads, hypertag(*wanted, "jsonl").stdout.splitlines())
    assert hypertag("rules", "reject", "toy.hypertag", first["rule"]).returncode == 0
    (tmp_path / "best.rules").write_text(hypertag(*wanted, "rules").stdout, encoding="utf-8")
    hypertag("rules", "import", "toy.hypertag", "best.rules")
    table = hypertag("rules", "list", "toy.hypertag", "--usage", "--format", "jsonl").stdout
    listed = {each["rule"]: each for each in map(json.loads, table.splitlines())}
    assert first["rule"] not in listed and listed[second["rule"]]["conflicts"] == 0
