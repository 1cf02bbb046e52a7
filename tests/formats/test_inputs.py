"""The sample files, as they are and as other people and programs would save them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from workbench.formats import read_sentences, read_text

INPUTS = Path(__file__).parents[1] / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
BINARY = (".docx", ".odt", ".xlsx", ".pdf", ".zip", ".gz")
TEXT_FILES = [name for name in EXPECTED if not name.endswith(BINARY)]
# Their syntax has a letter case, and allows no title above it.
MARKUP = (
    ".eaf",
    ".flextext",
    ".xml",
    ".html",
    ".rtf",
    ".cha",
    ".vtt",
    ".jsonl",
    ".md",
    ".csv",
    ".tsv",
)
BY_CAPITALS = ("no-space.txt", "footnote-number.txt")  # Only a capital shows their sentences.
TYPED_FILES = [name for name in TEXT_FILES if not name.endswith(MARKUP + BY_CAPITALS)]
ENCODINGS = {"windows-1252.txt": "cp1252", "utf-16.txt": "utf-16"}


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n"))).encode()


VARIANTS = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "in a code fence": lambda text: f"```text\n{text}\n```\n".encode(),
    "padded": each_line(lambda line: f"{line}\0\0"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "ansi": lambda text: text.encode("cp1252"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines round it": lambda text: f"\n \n{text}\n\n\t\n".encode(),
    "spaces after": each_line(lambda line: f"{line}  "),
    "tabs after": each_line(lambda line: f"{line}\t"),
    "spaces before": each_line(lambda line: f"  {line}"),
    "double spaces": each_line(lambda line: line.replace(" ", "  ")),
    "spaces by tabs": each_line(lambda line: line.replace("\t", " \t ")),
    "spaces for tabs": each_line(lambda line: line.replace("\t", "    ")),
}


def text_of(name):
    return (INPUTS / name).read_text(encoding=ENCODINGS.get(name, "utf-8-sig"))


def check(name, sentences, case=str):
    wanted = EXPECTED[name]["sentences"]
    form = "".join if EXPECTED[name].get("compare") == "characters" else list
    assert [form(s.words) for s in sentences] == [form(map(case, e["words"])) for e in wanted]
    for sentence, expected in zip(sentences, wanted, strict=True):
        if "subject" in expected:
            assert sentence.annotation.subject == (expected["subject"] and (*expected["subject"],))


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_reads_as_expected(name):
    problems = []
    check(name, read_sentences(INPUTS / name, warn=problems.append))
    lines = {"no-separator.conllu": [6], "short-row.conllu": [6], "windows-1252.txt": [0]}
    assert [problem.line for problem in problems] == lines.get(name, [])


@pytest.mark.parametrize("variant", VARIANTS)
def test_samples_saved_otherwise(variant, tmp_path):
    for name in TEXT_FILES:
        if variant == "ansi" and name.startswith(("scripts-", "invisible-")):
            continue
        if variant in ("spaces before", "in a code fence") and name.endswith(".md"):
            continue
        if variant == "double spaces" and name.endswith((".rtf", "no-space.txt")):
            continue
        path = tmp_path / name.upper()
        path.write_bytes(VARIANTS[variant](text_of(name)))
        check(name, read_sentences(path, warn=id))


@pytest.mark.parametrize("name", TEXT_FILES)
def test_format_is_told_from_content_alone(name):
    check(name, read_text(text_of(name), warn=id))


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("name", TYPED_FILES)
def test_samples_in_another_letter_case(name, case):
    sentences = read_text(case(text_of(name)), warn=id)
    check(name, sentences, case)
    original = read_text(text_of(name), warn=id)
    as_typed = dict.fromkeys(["lemmas", "xpos", "feats", "relations"])
    for one, other in zip(sentences, original, strict=True):
        found, wanted = (s.annotation and replace(s.annotation, **as_typed) for s in (one, other))
        assert found == wanted


@pytest.mark.parametrize("name", [name for name in TYPED_FILES if not name.endswith(".txt")])
def test_a_title_above_annotated_data_is_no_sentence(name, tmp_path):
    (tmp_path / name).write_text(f"Pump corpus, May 2020\n\n{text_of(name)}", encoding="utf-8")
    check(name, read_sentences(tmp_path / name, warn=id))


def test_every_valid_case_of_the_validator_is_accepted(shared):
    for path in (shared / "conllu-format-cases").iterdir():
        sentences = read_sentences(path)
        assert len(sentences) == path.read_text(encoding="utf-8").count("# sent_id")
