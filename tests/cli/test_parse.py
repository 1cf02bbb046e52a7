import csv
import gc
import io
import json
import multiprocessing
import subprocess
import sys
from pathlib import Path

import conllu
import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import MAX_WORDS
from workbench.features.parse.stream import parse_stream
from workbench.formats import read_sentences
from workbench.formats.inputs import Input
from workbench.store.model_file import shipped_model

pytestmark = pytest.mark.usefixtures("ship_taught_model")
TESTS = Path(__file__).parents[1]
TEXT = "The old pump leaks. Close the valve. The valves is wet.\n"


@pytest.fixture
def parse(monkeypatch):
    """The command in this process, which is much quicker than starting another."""
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(gc, "set_threshold", lambda _: None)

    def run(*arguments, stdin=TEXT):
        return CliRunner().invoke(
            app, ["parse", *map(str, arguments)], stdin, catch_exceptions=False
        )

    return run


@pytest.fixture(scope="module")
def long_file(tmp_path_factory, small_corpus):
    path = tmp_path_factory.mktemp("long") / "long.txt"
    lines = (f"{' '.join(s.words)} {turn}\n" for turn in range(14) for s in small_corpus)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def test_it_writes_utf8_whatever_the_locale(real_program, taught_model):
    done = real_program("parse", "-", "--model", taught_model, stdin=TEXT + "The café is open.")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "[ The old { pump } ] leaks .",
        "Close the valve .",
        "[ The { valves } ] is wet .\t# “valves” is plural, but “is” is singular",
        "[ The { café } ] is open .",
    ]


def test_json_lines_have_the_documented_fields(parse):
    first, second, third = map(json.loads, parse("-", "--format", "jsonl").stdout.splitlines())
    assert first["words"] == ["The", "old", "pump", "leaks", "."]
    assert first["tags"] == ["DET", "ADJ", "NOUN", "VERB", "STOP"]
    assert (first["subject"], first["head"], first["warnings"]) == ([0, 3], 2, [])
    assert (second["subject"], second["head"]) == (None, None)
    assert isinstance(first["gamma"], float) and 0.5 < third["confidence"] <= 1


def test_other_programs_read_its_conllu_and_csv(parse):
    sentences = conllu.parse(parse("-", "--format", "conllu").stdout)
    assert [sentence.metadata["text"] for sentence in sentences] == TEXT.replace(
        ". ", ".\n"
    ).splitlines()
    rows = csv.DictReader(io.StringIO(parse("-", "--format", "csv").stdout))
    assert [row["subject"] for row in rows] == ["The old pump", "", "The valves"]


def test_tokenized_lines_are_taken_as_they_are(parse):
    output = parse(
        "-", "--tokenized", "--format=jsonl", stdin="It's wet. So am I\n\n# a/b\n"
    ).stdout
    words = [json.loads(line)["words"] for line in output.splitlines()]
    assert words == [["It's", "wet.", "So", "am", "I"], ["#", "a/b"]]


@pytest.mark.parametrize(
    "name", sorted(json.loads((TESTS / "inputs" / "expected.json").read_bytes()))
)
def test_it_reads_every_format(parse, name):
    done = parse(TESTS / "inputs" / name, "--format", "jsonl")
    wanted = read_sentences(TESTS / "inputs" / name, warn=id)
    assert [tuple(json.loads(line)["words"]) for line in done.stdout.splitlines()] == [
        s.words for s in wanted
    ]


def test_another_model_can_be_named(parse):
    model = TESTS / "fixtures" / "format-1-hodyne.npz"
    theirs, ours = (parse("-", "--format=jsonl", *more).stdout for more in (["--model", model], []))
    assert theirs != ours and len(theirs.splitlines()) == 3


def test_a_bad_sentence_costs_only_itself(parse):
    done = parse("-", "--tokenized", stdin=f"It leaks .\n{'a ' * (MAX_WORDS + 1)}\nIt drips .")
    assert done.stdout == "[ { It } ] leaks .\n[ { It } ] drips .\n"
    assert done.stderr.count("\n") == 1 and "line 2: the sentence has 2,001 words" in done.stderr


def test_nothing_in_gives_nothing_out_but_nothing_readable_is_an_error(parse):
    done = parse("-", "--format", "csv", stdin="")
    assert (done.exit_code, done.stdout) == (0, "") and "no sentences" in done.stderr
    with pytest.raises(WorkbenchError, match=r"line 1: .* no sentence could be read"):
        parse("-", "--tokenized", stdin="a " * (MAX_WORDS + 1))


def test_a_missing_file_is_one_line(real_program):
    done = real_program("parse", "absent.txt", "--format", "csv")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "absent.txt: cannot read it" in done.stderr


@pytest.mark.parametrize("start_method", ["", "spawn"])
def test_workers_change_nothing_in_the_output(parse, long_file, start_method, taught_model):
    script = f"""
import multiprocessing, workbench.cli
multiprocessing.set_start_method({start_method!r} or None)
workbench.cli.main()"""
    options = str(long_file), "--tokenized", "--format=conllu", f"--model={taught_model}"
    shared = subprocess.check_output([sys.executable, "-c", script, "parse", *options, "--jobs=2"])
    assert shared == parse(*options, "--jobs=1").stdout_bytes
    names = [line for line in shared.splitlines() if line.startswith(b"# sent_id")]
    assert len(set(names)) == long_file.read_bytes().count(b"\n")


def test_it_reads_only_a_little_ahead_and_its_workers_end_with_it(monkeypatch):
    line = b"The pressure in the pipes of the old pump falls quickly .\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(text := io.BytesIO(line * 200_000)))
    pieces = parse_stream([Input("long", format="tokenized")], shipped_model(), "text", jobs=2)
    written = sum(next(pieces).sentences for _ in range(8))
    assert multiprocessing.active_children() and written < text.tell() / len(line) < 4 * written
    pieces.close()
    assert not multiprocessing.active_children()


def test_what_was_read_before_a_fault_is_written(long_file, tmp_path):
    inputs = [Input("long", long_file, format="tokenized"), Input("absent", tmp_path / "absent")]
    counts = []
    with pytest.raises(WorkbenchError, match="absent: cannot read it"):
        for piece in parse_stream(inputs, shipped_model(), "text", jobs=2):
            counts.append(piece.sentences)
    assert sum(counts) == long_file.read_bytes().count(b"\n")


def test_a_reader_that_has_enough_ends_it_quietly(long_file):
    command = [sys.executable, TESTS.parent / "main.py", "parse", long_file, "--tokenized"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(400_000)
        process.stdout.close()
        assert process.stderr.read() == b""
