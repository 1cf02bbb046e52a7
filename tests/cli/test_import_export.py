import json
from pathlib import Path

import pytest

INPUTS = Path(__file__).parents[1] / "inputs"


def test_import_then_export(real_program, tmp_path):
    imported = real_program(
        "import", "p.hypertag", INPUTS / "short-row.conllu", "-", stdin="A café."
    )
    assert imported.returncode == 0
    assert "Imported 3 sentences" in imported.stdout
    assert "short-row.conllu, line 6" in imported.stderr
    lines = real_program("export", "p.hypertag", "--format", "jsonl").stdout.splitlines()
    found = [(each["words"][1], each["subject"]) for each in map(json.loads, lines)]
    assert found == [("valve", [0, 2]), ("drips", [0, 1]), ("café", None)]
    real_program("export", "p.hypertag", "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").startswith("sentence,")
    assert "Imported 0 sentences" in real_program("import", "p.hypertag", "out.csv").stdout


@pytest.mark.parametrize("name", ["absent.txt", "empty.txt", "broken.conllu"])
def test_a_failed_import_says_one_line_and_leaves_no_project(hypertag, tmp_path, name):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "broken.conllu").write_text("1\tOil\n")
    failed = hypertag("import", "p.hypertag", name)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert name in failed.stderr
    assert not list(tmp_path.glob("*hypertag*"))


def test_an_empty_treebank_is_valid_and_a_preview_creates_nothing(hypertag, tmp_path):
    (tmp_path / "empty.conllu").touch()
    assert hypertag("import", "p.hypertag", "empty.conllu").returncode == 0
    assert (
        "Would import 3"
        in hypertag("import", "q.hypertag", INPUTS / "manual.docx", "--preview").stdout
    )
    assert not (tmp_path / "q.hypertag").exists()


def test_an_ambiguous_file_names_its_option(hypertag, tmp_path):
    (tmp_path / "a.csv").write_text("Frage,Antwort\nDoes the old pump leak?,Oil drips.\n")
    guessed = hypertag("import", "p.hypertag", "a.csv", "--preview")
    assert "Frage" in guessed.stderr and "--text-in" in guessed.stderr
    assert "--text-in Frage (of Frage, Antwort)" in guessed.stdout
    parsed = hypertag("parse", "a.csv", "--text-in", "Antwort")
    words = [word for word in parsed.stdout.split() if word not in "[{}]"]
    assert (words, parsed.stderr) == (["Oil", "drips", "."], "")


def test_duplicates_are_told_apart_from_the_kinds_that_add_up_to_the_whole(hypertag, tmp_path):
    (tmp_path / "a.brackets").write_text("[It] runs.\n[It] runs.\nGo/VERB\n", encoding="utf-8")
    first, again = (hypertag("import", "p.hypertag", "a.brackets").stdout for _ in range(2))
    kinds = ["        2  declarative", "        1  no subject"]
    assert first.splitlines()[2:] == [*kinds, "Of these, 1 repeats another sentence"]
    assert again.splitlines()[2:] == [*kinds, "Of these, 3 were imported before (left out)"]
