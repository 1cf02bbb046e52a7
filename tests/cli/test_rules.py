import json
import zipfile

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.grammar.rule_file import default_rules, read_rules, write_rules
from workbench.store.model_file import save_model
from workbench.store.project import Project


@pytest.fixture
def rules(tmp_path, monkeypatch, small_corpus):
    """Runs a subcommand on a project of the starter corpus, in this process, which is quicker."""
    monkeypatch.chdir(tmp_path)
    with Project.create("p.hypertag") as project:
        finish(project.sentences.add(small_corpus))

    def run(command, *arguments):
        return CliRunner().invoke(
            app, ["rules", command, "p.hypertag", *arguments], catch_exceptions=False
        )

    return run


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_program_adds_lists_and_removes_a_rule(rules, real_program):
    assert real_program("rules", "add", "p.hypertag", "det verb").stdout == "Added DET VERB\n"
    rules("add", "DET", "VERB", "--reason", "Γ < 0")
    listed = real_program("rules", "list", "p.hypertag")
    assert listed.stdout.endswith('prohibit DET VERB  origin="user"  reason="Γ < 0"\n')
    rules("remove", "(DET, VERB)")
    assert rules("list").stdout == write_rules(default_rules())
    failed = real_program("rules", "remove", "p.hypertag", "DET", "VERB")
    assert failed.returncode == 1
    assert failed.stderr == "hypertag: p.hypertag: it has no rule DET VERB\n"


def test_a_rule_that_annotations_contradict_is_kept_with_a_warning(rules, small_corpus):
    golds = [sentence.annotation for sentence in small_corpus if sentence.declarative]
    count = sum(gold.tags[gold.subject[0]] == "ING" for gold in golds)
    assert f"contradict [ ING: {count}, as in: Running the" in rules("add", "[", "ING").stderr
    assert (
        rules("add", "[ ING POSS").stderr
        == "No main subject starts with an -ing form and then a possessive ’s.\n"
    )
    *_, pair, triple = records(rules("list", "--usage", "--format", "jsonl"))
    assert (pair["tuple"], pair["conflicts"], pair["covered_by"]) == (["[", "ING"], count, None)
    assert pair["fires"] > triple["fires"]
    assert triple["covered_by"] == "[ ING"


def test_word_lists_are_kept_named_and_exported(rules, tmp_path):
    assert rules("words", "modals", "Shall,", "should").stdout == "Words in $modals: 2\n"
    assert rules("words", "$modals").stdout == "shall\nshould\n"
    assert rules("add", "$modals", "in", "subject").stdout == "Added $modals in subject\n"
    rules("export", "-o", "mine.rules")
    rules("remove", "$modals in subject")
    rules("words", "modals", "--remove")
    assert rules("list").stdout == write_rules(default_rules())
    rules("import", "mine.rules")
    assert "list $modals = shall should\n" in rules("list").stdout
    record = records(rules("list", "--usage", "--format", "jsonl"))[1]
    assert (record["rule"], record["breaks"]) == ("$modals in subject", 0)
    assert record["unseen"] > 100
    assert not record["source_known"]


def test_candidates_come_best_first_less_those_that_are_decided(rules, hodyne, tmp_path):
    def best(form):
        return rules("candidates", "--model", "m.npz", "--format", form, "--limit", "3")

    save_model(hodyne, tmp_path / "m.npz")
    first, second, third = found = records(best("jsonl"))
    assert [record["rank"] for record in found] == [1, 2, 3]
    rules("add", *first["tuple"])
    rules("reject", *second["tuple"])
    assert best("text").stdout.splitlines()[1].split()[: 1 + len(third["tuple"])] == [
        "3",
        *third["tuple"],
    ]
    rules("reject", "--undo", *second["tuple"])
    (tmp_path / "best.rules").write_text(best("rules").stdout, encoding="utf-8")
    assert "Rules read: 3." in rules("import", "best.rules").stdout
    accepted = records(rules("list", "--format", "jsonl"))[-3]
    assert (accepted["tuple"], accepted["origin"]) == (second["tuple"], "m.npz")
    assert rules("remove", *second["tuple"]).stdout == f"Removed {second['rule']}\n"


def test_no_recommended_rule_takes_in_a_rejected_tuple(rules, hodyne, tmp_path):
    def recommended():
        done = rules("candidates", "--model", "m.npz", "--recommended", "--format", "rules")
        return [rule.symbols for rule in read_rules(done.stdout, hodyne.tagset).listed]

    save_model(hodyne, tmp_path / "m.npz")
    wide = next(symbols for symbols in recommended() if "@open" in symbols)
    rules("reject", *(hodyne.tagset.expand(symbol)[0] for symbol in wide))
    assert (left := recommended()) and wide not in left


def test_an_export_is_text_or_a_grammar_that_says_what_it_leaves_out(rules, tmp_path):
    rules("add", "DET VERB")
    rules("export", "-o", "mine.rules")
    done = rules("export", "-o", "mine.cg3")
    grammar = (tmp_path / "mine.cg3").read_text(encoding="utf-8")
    assert "REMOVE (VERB) IF (-1C (DET)) ;" in grammar
    assert rules("export", "--format", "cg3").stdout == grammar
    assert "left out [ POSS" in done.stderr
    assert "last reading" in done.stderr
    rules("add", "TO TO")
    rules("import", "mine.rules", "--replace")
    assert rules("export").stdout == (tmp_path / "mine.rules").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "DET", "VREB"], "did you mean VERB"),
        (["reject", '"of" ]'], "a pair or triple of tags"),
        (["import", "absent.rules"], "absent.rules: cannot read it"),
        (["import", "p.hypertag"], "this is a project, and a file of plain text is needed"),
        (["export", "-o", "p.hypertag"], "the project itself"),
        (["export", "-o", "absent/mine.rules"], "cannot write it"),
        (["candidates"], "no Hodyne run"),
        (["candidates", "--model", "absent.npz"], "absent.npz"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(rules, arguments, cause):
    with pytest.raises(WorkbenchError, match=cause):
        rules(*arguments)
    assert rules("list").stdout == write_rules(default_rules())


def test_rules_in_a_word_file_are_refused_for_that_cause(rules):
    with zipfile.ZipFile("mine.docx", "w") as file:
        file.writestr("word/document.xml", "DET VERB")
    with pytest.raises(WorkbenchError, match="an office document or an archive"):
        rules("import", "mine.docx")


def test_a_tuple_that_no_string_holds_draws_a_warning(rules, tmp_path):
    assert "no string can hold “] [”" in rules("add", "] [").stderr
    assert """split into the words "do" "n't\"""" in rules("add", '"Don\'t" ]').stderr
    assert "split" not in rules("add", '"n\'t" "\'s" "e.g."').stderr
    (tmp_path / "odd.rules").write_text("TO TO\n< DET ]\n")
    assert "no string can hold “< DET ]”" in rules("import", "odd.rules").stderr


@pytest.mark.parametrize("symbols", [["DET", "VERB"], ["[", "TO", "TO"], ["COMMA", "]", "TO"]])
def test_a_tuple_is_taken_as_json(rules, symbols):
    rules("add", json.dumps(symbols, separators=(",", ":")))
    assert records(rules("list", "--format", "jsonl"))[-1]["tuple"] == symbols
    assert rules("remove", json.dumps(symbols)).stdout == f"Removed {' '.join(symbols)}\n"
