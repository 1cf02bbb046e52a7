import json
import sys

import pytest

from workbench.cli import main
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.models.settings import Net, Settings, Stage, Tuples
from workbench.store.model_file import load_model, save_model
from workbench.store.project import Project

READER = DATA / "little-reader.brackets"
SCORES = ("correct_a", "correct_b", "correct_c", "correct_d", "head", "no_subject")


@pytest.fixture(scope="module")
def originals(tmp_path_factory, small_corpus, hodyne):
    folder = tmp_path_factory.mktemp("originals")
    with Project.create(folder / "p.hypertag") as project:
        finish(project.sentences.add(small_corpus[:40]))
    Project.create(folder / "bare.hypertag").close()
    save_model(hodyne, folder / "m.npz")
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    return files | {
        "cut.npz": files["m.npz"][:-200],
        "cut.hypertag": files["p.hypertag"][:5000],
        "empty.txt": b"",
        "plain.txt": b"The pump leaks.\n",
        "broken.conllu": b"# text = Oil\n1\tOil\n",
    }


@pytest.fixture
def command(originals, tmp_path, monkeypatch, capsys):
    """Runs the program in this process, among copies of `originals`. Gives exit, output, errors."""
    for name, data in originals.items():
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["hypertag", *line.split(), *map(str, more)])
        try:
            main()
        except SystemExit as end:
            return end.code or 0, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


def test_the_real_program_trains_and_then_scores(command, real_program):
    trained = real_program("train", "p.hypertag", "--net", "perceptron", "-o", "new.npz")
    assert (trained.returncode, trained.stdout) == (0, "")
    assert "Head stage: epoch" in trained.stderr and "Wrote new.npz: Perceptron" in trained.stderr
    scored = real_program("evaluate", READER, "--model", "new.npz", "--format", "json")
    scores = json.loads(scored.stdout)
    assert (scores["sentences"], scores["declaratives"], scored.stderr) == (115, 109, "")
    assert all(0 <= scores[name] <= 100 for name in SCORES) and scores["correct_a"] > 50


def test_the_model_that_a_training_goes_on_from_is_never_lost(command, originals, tmp_path):
    code, _, said = command("train p.hypertag --from m.npz -o ./m.npz --epochs 1")
    assert code == 0 and "kept as m before.npz" in said
    assert (tmp_path / "m before.npz").read_bytes() == originals["m.npz"]
    assert (tmp_path / "m.npz").read_bytes() != originals["m.npz"]


def test_every_option_reaches_the_model_and_an_old_model_is_replaced(command, tmp_path):
    (tmp_path / "m.npz").rename(tmp_path / "old")
    code, _, said = command(
        "train p.hypertag -o old --net mlp --tuples pairs --threshold 0.9 --given-tags --seed 7"
        " --stage subject --epochs 2 --conjugate-gradients --random-start --hidden 3"
    )
    expected = Settings(Net.MLP, Tuples.PAIRS, 0.9, True, 7, Stage.SUBJECT, 2, True, False, 3)
    assert (code, load_model(tmp_path / "old").settings) == (0, expected)
    assert [line.partition("warning: ")[2] for line in said.splitlines() if "warning" in line] == [
        "--conjugate-gradients has no effect without --net lms",
        "the threshold is a percentage, so training stops at 0.9%",
    ]


def test_the_text_report_has_the_figures_of_the_json(command):
    _, text, _ = command("evaluate --model m.npz --given-tags", READER)
    scores = json.loads(command("evaluate --model m.npz --given-tags --format json", READER)[1])
    assert scores["correct_a"] == scores["correct_c"]
    for name in SCORES:
        label = name.replace("correct_", "correct-").replace("_", " ")
        (line,) = (line for line in text.splitlines() if line.startswith(label))
        assert float(line[len(label) :].split("%")[0]) == pytest.approx(scores[name], abs=0.06)


def test_scoring_the_training_sentences_draws_a_warning(command):
    code, text, said = command("evaluate --model m.npz", DATA / "starter-manuals.brackets")
    assert code == 0 and "has seen 459 of these 459" in said and "the length limits" in text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train absent.hypertag -o m.npz", "absent.hypertag: no such project"),
        ("train empty.txt -o m.npz", "empty.txt: "),
        ("train cut.hypertag -o m.npz", "cut.hypertag: "),
        ("train bare.hypertag -o m.npz", "bare.hypertag: no sentence has a marked subject"),
        ("train p.hypertag -o p.hypertag", "that is the project"),
        ("train p.hypertag -o bare.hypertag", "bare.hypertag: it exists and is no model"),
        ("train p.hypertag -o plain.txt", "plain.txt: it exists and is no model"),
        ("train p.hypertag -o .", "it is a folder"),
        ("train p.hypertag -o absent/m.npz", "its folder does not exist"),
        ("train p.hypertag -o m.npz --threshold 101", "threshold"),
        ("train p.hypertag -o m.npz --seed -1", "seed"),
        ("evaluate absent.conllu --model m.npz", "absent.conllu: "),
        ("evaluate empty.txt --model m.npz", "empty.txt: "),
        ("evaluate plain.txt --model m.npz", "plain.txt: no sentence is annotated"),
        ("evaluate broken.conllu --model m.npz", "broken.conllu, line 2"),
        ("evaluate plain.txt --model absent.npz", "absent.npz: cannot read it"),
        ("evaluate plain.txt --model cut.npz", "cut.npz: it is not a model file, or it is damaged"),
        ("evaluate plain.txt --model p.hypertag", "p.hypertag: it is not a model file"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(command, originals, tmp_path, line, cause):
    message, out, said = command(line)
    assert cause in message and "\n" not in message and not out + said
    assert {name: (tmp_path / name).read_bytes() for name in originals} == originals


def test_training_goes_on_from_a_model_and_keeps_its_net(command, tmp_path):
    for start, net in ("english", Net.STRUCTURED), ("m.npz", Net.HODYNE):
        status, _, errors = command(f"train p.hypertag --from {start} -o new.npz")
        assert not status and f"going on from {start} with" in errors
        assert load_model(tmp_path / "new.npz").settings.net is net
    assert "is a hodyne net, not lms" in command("train p.hypertag --from m.npz --net lms -o x")[0]
    assert "no sentence is annotated" in command("train bare.hypertag --from english -o x")[0]
    assert "absent.npz: cannot read it" in command("train p.hypertag --from absent.npz -o x")[0]
