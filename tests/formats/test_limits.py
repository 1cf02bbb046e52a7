"""Input that is huge, endless or mangled gets problems or one error, and never a fault."""

import io
import itertools
import pickle
import random
import sys
import tracemalloc
import types
import zipfile
from pathlib import Path

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.formats import limits, read_sentences, read_text
from workbench.formats.decoding import BLOCK
from workbench.formats.inputs import Input, find_inputs
from workbench.formats.reading import batches, read
from workbench.formats.registry import FORMATS, writers
from workbench.formats.writing import write_sentences

INPUTS = Path(__file__).parents[1] / "inputs"
BINARY = (".docx", ".odt", ".xlsx", ".pdf", ".zip", ".gz")
SPLINTERS = [
    *"()[]{}<>\"'\\/_#\t\n\r ,;.-=|²\x0b\x85\xad\u2028",
    "\n\n",
    "0",
    "-1",
    "9" * 5000,
    "null",
    '"<',
    '>"',
]


def mangled(text, chance):
    for _ in range(chance.randint(1, 5)):
        at, other = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        patch = chance.choice([chance.choice(SPLINTERS), "", text[other : other + 20]])
        text = text[:at] + patch + text[at + chance.choice([0, 0, 1, 1, 8]) :]
    return text


def survives(source):
    """Whatever is read can be written in every format."""
    try:
        items = list(read(source, default_tagset()))
    except WorkbenchError as error:
        items = [error]
    sentences = [item for item in items if isinstance(item, Sentence)]
    assert not any("\n" in str(item) for item in items if not isinstance(item, Sentence))
    for format in writers("corpus"):
        "".join(write_sentences(format, sentences)).encode()
    return len(sentences)


def fuzz(rounds, seed):
    chance, corpus = random.Random(seed), read_sentences(INPUTS, warn=id)
    texts = [
        path.read_text("utf-8", "replace")
        for path in sorted(INPUTS.iterdir())
        if path.suffix not in BINARY
    ]
    texts += ["".join(write_sentences(format, corpus[2:8])) for format in writers("corpus")] * 3
    for _ in range(rounds):
        format = chance.choice(["", chance.choice(list(FORMATS))])
        yield survives(Input("fuzz", text=mangled(chance.choice(texts), chance), format=format))


def test_mangled_text():
    assert sum(map(bool, fuzz(rounds=600, seed=1))) > 200


def test_mangled_bytes(tmp_path):
    chance = random.Random(2)
    for name in [
        *(path.name for path in sorted(INPUTS.iterdir()) if path.suffix in BINARY),
        "utf-16.txt",
        "windows-1252.txt",
    ] * 10:
        data = bytearray((INPUTS / name).read_bytes())
        data[-chance.randint(1, min(len(data), 1_500))] = chance.randrange(256)
        (tmp_path / name).write_bytes(data)
        assert survives(Input(name, tmp_path / name)) <= 6


@pytest.mark.parametrize(
    "unit", ["word ", "a", "the word,\n", "(", "a/B ", "[", '"', "1.", "a-", "\\"]
)
def test_a_megabyte_without_a_sentence_end_is_refused(unit):
    with pytest.raises(WorkbenchError, match=r"line 1: .*limit"):
        read_text(unit * (1_000_000 // len(unit)))


def test_a_sentence_over_the_limit_costs_only_itself():
    problems = []
    sentences = read_text("It runs.\n\n" + "on " * 3_000 + "\n\nIt stops.", warn=problems.append)
    assert [sentence.text for sentence in sentences] == ["It runs.", "It stops."]
    assert [(problem.line, problem.lost) for problem in problems] == [(3, True)]


def test_deep_nesting():
    def tree(depth):
        return "(S " * (depth - 1) + "(NN oil)" + ")" * (depth - 1)

    assert read_text(tree(3) + "\n" + tree(limits.MAX_NESTING))[1].words == ("oil",)
    with pytest.raises(WorkbenchError, match="line 2: brackets nest"):
        read_text(tree(3) + "\n" + tree(limits.MAX_NESTING + 1))
    with pytest.raises(WorkbenchError, match="nests too deep"):
        read_text('{"words": ' + "[" * 100_000)


def test_a_file_or_an_archive_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "big.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_DOCUMENT_BYTES + 1))
    for name in ("big.txt", "big.docx"):
        with pytest.raises(WorkbenchError, match="over the limit"):
            read_sentences(tmp_path / name)


def test_an_archive_that_understates_its_size_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_DOCUMENT_BYTES))
        archive.infolist()[0].file_size = 100
    read_sentences(INPUTS / "manual.docx")  # so that no import is measured
    tracemalloc.start()
    with pytest.raises(WorkbenchError, match="damaged"):
        read_sentences(tmp_path / "a.docx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < limits.MAX_DOCUMENT_BYTES / 10


@pytest.mark.parametrize(
    ("format", "unit"),
    [
        ("", b"Oil drips.\n"),
        ("", b"Oil drips. "),
        ("tokenized", b"Oil drips .\n"),
        ("", b"Oil/NN drips/VBZ ./.\n"),
    ],
)
def test_standard_input_is_read_as_a_stream(monkeypatch, format, unit):
    stream = io.BytesIO(unit * 1_000_000)
    monkeypatch.setattr(sys, "stdin", types.SimpleNamespace(buffer=stream))
    [source] = find_inputs(["-"], format)
    first = list(itertools.islice(read(source, default_tagset()), 2_000))
    assert {sentence.words for sentence in first} == {("Oil", "drips", ".")}
    assert stream.tell() < 16 * BLOCK


def test_batches_of_a_long_wrapped_text_cut_no_sentence(tmp_path):
    (tmp_path / "long.txt").write_text("Ask Dr.\nLi about it.\n" * 28_000)
    sent = [pickle.dumps(each) for each in batches(*find_inputs([tmp_path]), default_tagset())]
    items = [item for batch in sent for item in pickle.loads(batch)()]
    texts = [item.text for item in items if isinstance(item, Sentence)]
    assert len(sent) > 3
    assert texts == ["Ask Dr. Li about it."] * 28_000
