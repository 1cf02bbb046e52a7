"""`--trees` on the command line and in the API, from training to the validator."""

import gc
import json
import subprocess
import sys
import unicodedata
import zipfile

import pytest
from typer.testing import CliRunner

import workbench
from tests.toy_treebank import toy_conllu, toy_sentences
from workbench.cli import app
from workbench.core.errors import WorkbenchError
from workbench.store.project import Project

COLUMNS = ["lemmas", "upos", "feats", "governors", "relations"]
ODD_TEXT = (
    "Cafe\u0301 owners can't, won't\u00a0and shouldn’t pay 1\u202f000 $ (or 5%)... \n\n"
    "_ | # = \\ a_b\n\n#hashtag\n\n!!!\n\nSo\tmany   spaces\u2028here,and\u200bthere\u00ad.\n\n"
    "😀 👩\u200d👩\u200d👧 שלום 你好。 http://a.example/x?y=1|2 “Quoted—text”\n\n"
    "\u0301 x\x07y\x85z \x1f.\n\n"
) + "and " * 300


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(gc, "set_threshold", lambda _: None)
    return command


def command(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has a project of the toy language, a model of its trees, and a file of new sentences."""
    folder = tmp_path_factory.mktemp("trees")
    (folder / "train.conllu").write_text(toy_conllu(150))
    (folder / "new.conllu").write_text(toy_conllu(30, seed=1))
    command("import", folder / "p.hypertag", folder / "train.conllu", "--language", "qaa")
    trained = command("train", folder / "p.hypertag", "--trees", "-o", folder / "m.npz")
    assert " relations, with the arcs of 150 sentences" in trained.stderr
    return folder


def complaints(text, path):
    """What the UD validator's level 2 holds against the text."""
    path.write_bytes(text.encode())  # so that Windows leaves the ends of lines as they are
    arguments = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "2", path]
    report = subprocess.run(arguments, capture_output=True, text=True).stderr
    return "" if "PASSED" in report else report


def test_json_gains_the_five_columns_and_changes_nothing_else(run, folder):
    asked = "parse", folder / "new.conllu", "--model", folder / "m.npz", "--format", "jsonl"
    with_trees, without = (
        list(map(json.loads, run(*asked, *more).stdout.splitlines()))
        for more in (["--trees"], ["--spans", "all"])
    )
    assert [{k: v for k, v in own.items() if k not in COLUMNS} for own in with_trees] == without
    for record in with_trees:
        assert {len(record[name]) for name in COLUMNS} == {len(record["words"])}
        assert record["governors"].index(None) == record["relations"].index("root")


def test_a_treebanks_own_answers_give_way_to_the_models(run, folder, tmp_path):
    rows = [line.split("\t") for line in toy_conllu(30, seed=1).split("\n") if line[:1] != "#"]
    wrong = ([*r[:2], "no", "X", "own", "No=Way", "0", "no", *r[8:]] if r[0] else r for r in rows)
    (tmp_path / "in.conllu").write_text("\n".join(map("\t".join, wrong)))
    text = run("parse", tmp_path / "in.conllu", "--model", folder / "m.npz", "--trees").stdout
    assert "\tno\t" not in text and "No=Way" not in text and "\town\t" in text
    assert not complaints(text, tmp_path / "out.conllu")


def test_odd_text_gives_valid_trees(run, folder, tmp_path):
    for model in ["--model", folder / "m.npz"], []:
        text = run("parse", "-", "--trees", *model, stdin=ODD_TEXT.encode()).stdout_bytes.decode()
        assert unicodedata.normalize("NFC", ODD_TEXT[:5]) in text
        assert not complaints(text, tmp_path / "out.conllu")


def enhanced_conllu():
    rows = [line.split("\t") for line in toy_conllu(2, seed=1).split("\n")]
    enhanced = ([*r[:8], f"{r[6]}:{r[7]}:more", r[9]] if r[1:] else r for r in rows)
    return "\n".join(map("\t".join, enhanced))


@pytest.mark.parametrize(
    "names",
    ["plain.txt enhanced.conllu", "enhanced.conllu plain.txt", "plain.txt -", "both.zip"],
)
def test_parses_have_deps_in_every_sentence_or_in_none(run, folder, tmp_path, monkeypatch, names):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.txt").write_text("se baba fobet .")
    (tmp_path / "enhanced.conllu").write_text(enhanced := enhanced_conllu())
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.writestr("a.txt", "se baba fobet .")
        archive.writestr("b.conllu", enhanced)

    def rows(text):
        return [line.split("\t") for line in text.split("\n") if line[:1].isdigit()]

    options = "--model", folder / "m.npz", "--trees"
    text = run("parse", *names.split(), *options, stdin=enhanced).stdout
    assert not complaints(text, tmp_path / "out.conllu")
    kept = [row[8] for row in rows(text) if row[8] != f"{row[6]}:{row[7]}"]
    assert kept == [row[8] for row in rows(enhanced)]
    assert len(rows(text)) == len(kept) + 4
    assert {row[8] for row in rows(run("parse", "plain.txt", *options).stdout)} == {"_"}


def test_an_export_has_deps_in_every_sentence_or_in_none(run, tmp_path):
    (tmp_path / "plain.conllu").write_text(toy_conllu(3))
    (tmp_path / "enhanced.conllu").write_text(enhanced_conllu())

    def deps_after_importing(name):
        run("import", tmp_path / "p.hypertag", tmp_path / name)
        text = run("export", tmp_path / "p.hypertag").stdout
        assert not complaints(text, tmp_path / "out.conllu")
        return [line.split("\t")[8] for line in text.split("\n") if line[:1].isdigit()]

    alone = deps_after_importing("plain.conllu")
    assert set(alone) == {"_"}
    mixed = deps_after_importing("enhanced.conllu")
    assert mixed[:3] == ["2:det", "3:nsubj", "0:root"]
    assert all(deps.endswith(":more") for deps in mixed[len(alone) :])


def test_a_format_without_a_place_for_trees_says_so(run, folder):
    model = "--model", folder / "m.npz"
    result = run("parse", "-", *model, "--trees", "--format", "text", stdin="se baba fobet .")
    assert "text has no place for trees; use conllu or jsonl" in result.stderr


def test_a_model_without_trees_is_refused(run, taught_model):
    with pytest.raises(WorkbenchError, match="learned no trees; train one with --trees"):
        run("parse", "-", "--trees", "--model", taught_model, stdin="It leaks.")
    with pytest.raises(WorkbenchError, match="learned no trees"):
        workbench.load(taught_model).parse("It leaks.", trees=True)


def test_training_refuses_trees_that_it_cannot_learn(small_corpus):
    with pytest.raises(WorkbenchError, match="no sentence has a tree to learn"):
        workbench.train(small_corpus, trees=True)
    with pytest.raises(WorkbenchError, match="only the structured net learns trees"):
        workbench.train(toy_sentences(5), trees=True, net="hodyne", language="qaa")


def test_the_command_and_the_api_give_the_same_scores(run, folder):
    asked = "evaluate", folder / "new.conllu", "--model", folder / "m.npz"
    printed = json.loads(run(*asked, "--format", "json").stdout)
    scores = workbench.load(folder / "m.npz").evaluate(toy_sentences(30, seed=1))
    for name in "uas", "las", "upos", "feats", "lemmas":
        assert 90 < printed[name] == round(scores[name], 2)
    assert "\nLAS " in run(*asked).stdout


def test_analyse_stores_all_that_the_model_gives_and_exports_none_of_it(run, folder, tmp_path):
    sentences = toy_sentences(5, seed=1)
    (tmp_path / "a.txt").write_text("\n\n".join(sentence.text for sentence in sentences))
    run("import", path := tmp_path / "p.hypertag", tmp_path / "a.txt", "--language", "qaa")
    run("analyse", path, "--model", folder / "m.npz")
    with Project(path, writable=False) as project:
        stored = project.parses.of(project.parses.layers()[0], list(project.sentences))
    parses = workbench.load(folder / "m.npz").parse_words([s.words for s in sentences], trees=True)
    for kept, parse in zip(stored, parses, strict=True):
        assert list(kept.ud_columns) == COLUMNS and kept.ud_columns == parse.ud_columns
        assert kept.arc_confidences == pytest.approx(parse.arc_confidences, abs=0.001)
    lemma = parses[0].lemmas[2]
    assert lemma != parses[0].words[2] and workbench.search(path, f'[lemma="{lemma}"]')
    assert "nsubj" not in run("export", path).stdout
