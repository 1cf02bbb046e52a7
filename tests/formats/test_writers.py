import csv
import io
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import conllu
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.tagset import default_tagset
from workbench.formats import read_sentences, read_text
from workbench.formats.inputs import Input
from workbench.formats.reading import read
from workbench.formats.registry import writers
from workbench.formats.writing import write_sentences

INPUTS = Path(__file__).parents[1] / "inputs"


def written(format, corpus):
    return "".join(write_sentences(format, corpus))


def again(format, corpus):
    return list(read(Input("text", text=written(format, corpus), format=format), default_tagset()))


def essence(sentence):
    said = sentence.annotation
    return sentence.words, said and (said.kind, said.tags, said.subject, said.head)


@pytest.mark.parametrize("format", writers("corpus"))
def test_a_treebank_survives_each_format_without_a_suffix_to_tell_it(format, treebank):
    corpus = treebank("ewt-ud-dev")
    back = read_text(written(format, corpus))
    assert [(s.words, s.annotation.tags) for s in back] == [
        (s.words, s.annotation.tags) for s in corpus
    ]
    if format in ("conllu", "jsonl"):
        assert [replace(s, source=None) for s in back] == [replace(s, source=None) for s in corpus]


def without_marks(text):
    lines = []
    for line in text.split("\n"):
        if line[:1].isdigit():
            *columns, misc = line.split("\t")
            kept = [part for part in misc.split("|") if not part.startswith("Ht")]
            line = "\t".join([*columns, "|".join(kept) or "_"])
        lines.append(line)
    return "\n".join(lines)


def test_conllu_keeps_all_that_came_in_and_takes_a_correction():
    path = INPUTS / "multiword-token.conllu"
    [sentence] = read_sentences(path)
    annotation = Annotation(Kind.DECLARATIVE, ("NOUN",) * 4, (0, 2), 1)
    corrected = replace(sentence, annotation=annotation, **sentence.annotation.ud_columns)
    text = written("conllu", [corrected])
    assert without_marks(text) == path.read_text(encoding="utf-8")
    assert conllu.parse(text)[0][0]["misc"].items() >= {"Gloss": "it", "HtSubject": "Yes"}.items()
    assert essence(read_text(text)[0]) == essence(corrected)
    assert written("conllu", read_text(text)) == text


def is_valid(path, level):
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", str(level), path]
    return "PASSED" in subprocess.run(command, capture_output=True, text=True).stderr


def test_valid_conllu_comes_back_whole_and_valid(shared, treebank, tmp_path):
    cases = sorted((shared / "conllu-format-cases").iterdir())
    for path in [*cases, *(shared / "treebanks").glob("*-dev.conllu")]:
        text = written("conllu", read_sentences(path))
        assert without_marks(text) == path.read_text(encoding="utf-8")
    corpus = treebank("ewt-ud-dev")[:300] + read_sentences(cases[1])
    (tmp_path / "out.conllu").write_text(written("conllu", corpus), encoding="utf-8")
    assert is_valid(tmp_path / "out.conllu", level=3)


def test_sentences_without_trees_are_well_formed_conllu(small_corpus, tmp_path):
    corpus = small_corpus + read_sentences(INPUTS / "curly-quotes.txt")
    (tmp_path / "out.conllu").write_text(written("conllu", corpus), encoding="utf-8")
    assert is_valid(tmp_path / "out.conllu", level=1)


def test_a_cg3_stream_keeps_every_reading_and_text_line():
    path = INPUTS / "text-between-cohorts.cg3"
    [sentence] = read_sentences(path)
    assert sentence.annotation.tags == (None, None, "STOP")
    assert path.read_text(encoding="utf-8") in written("cg3", [sentence])
    chosen = replace(
        sentence, annotation=Annotation(Kind.DECLARATIVE, ("NOUN", "VERB", "STOP"), (0, 1), 0)
    )
    assert written("cg3", [chosen]).count('\t"') == 5
    assert essence(again("cg3", [chosen])[0]) == essence(chosen)


@pytest.mark.skipif(not shutil.which("vislcg3"), reason="vislcg3 is not installed")
def test_a_stream_survives_vislcg3(small_corpus, tmp_path):
    (tmp_path / "idle.cg3").write_text('DELIMITERS = "<.>" ;\nSELECT (NOTHING) ;\n')
    command = ["vislcg3", "--grammar", tmp_path / "idle.cg3"]
    ran = subprocess.run(
        command, input=written("cg3", small_corpus), capture_output=True, encoding="utf-8"
    )
    assert list(map(essence, read_text(ran.stdout))) == list(map(essence, small_corpus))


@pytest.mark.parametrize("word", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1"])
def test_no_csv_cell_is_a_formula(as_parsed, word):
    said = Annotation(Kind.DECLARATIVE, ("NOUN",), (0, 1), 0)
    sentence = Sentence((word,), said, f" {word}", word)
    text = written("csv", [sentence]) + as_parsed("csv", [sentence], warning=word)
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row if word in cell]
    assert len(cells) == 10
    assert all(cell.startswith("'") for cell in cells)


@given(st.lists(st.lists(st.text('a",][\\\n\0%{\u2028é', min_size=1), min_size=1), min_size=1))
@settings(derandomize=True, max_examples=50, suppress_health_check=list(HealthCheck), deadline=None)
def test_json_that_is_written_in_columns_is_what_json_itself_writes(as_parsed, wordings):
    sentences, wanted = [], ""
    for words in map(tuple, wordings):
        spans = (LabelledSpan(words[0], (0, len(words))),)
        said = Annotation(Kind.NO_SUBJECT, words, spans=spans, checked=frozenset(words[:1]))
        sentences.append(Sentence(words, said))
        record = {
            "words": words,
            "tags": words,
            "subject": None,
            "head": None,
            "kind": "no subject",
        }
        record |= {"spans": [spans[0]._asdict()], "gamma": 1.0, "confidence": 1.0, "warnings": []}
        record |= {"rules_relaxed": False, "text": " ".join(words)}
        wanted += json.dumps(record, ensure_ascii=False).replace("\u2028", r"\u2028") + "\n"
    assert as_parsed("jsonl", sentences) == wanted


def test_parses_in_each_format(as_parsed):
    [sentence] = read_text("Pumps leaks.")
    said = Annotation(Kind.DECLARATIVE, ("NOUN", "VERB", "STOP"), (0, 1), 0)
    parsed, formats = [replace(sentence, annotation=said)], ("text", "jsonl", "conllu", "csv")
    text = {format: as_parsed(format, parsed, -1.5, 0.25, "they disagree") for format in formats}
    assert text["text"] == "[ { Pumps } ] leaks .\t# they disagree\n"
    wanted = {"subject": [0, 1], "head": 0, "gamma": -1.5, "confidence": 0.25}
    assert json.loads(text["jsonl"]).items() >= wanted.items()
    assert float(next(csv.DictReader(io.StringIO(text["csv"])))["gamma"]) == -1.5
    assert float(conllu.parse(text["conllu"])[0][0]["misc"]["HtConfidence"]) == 0.25
    assert all(read_text(each)[0].annotation.subject == (0, 1) for each in text.values())
    assert all(read_text(each)[0].words == sentence.words for each in text.values())


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_multiword_tokens_come_back_with_their_offsets(format):
    french = ("Il", "parle", "de", "le", "vin"), ((0, 2), (3, 8), (9, 11), (9, 11), (12, 15))
    corpus = [
        Sentence(french[0], text="Il parle du vin", given_offsets=french[1]),
        Sentence(("ב", "בית", "גדול"), text="בבית גדול", given_offsets=((0, 4), (0, 4), (5, 9))),
        Sentence(("Oil", "drips"), text="Oil drips"),
    ]
    found = [(each.words, each.given_offsets, each.metadata) for each in again(format, corpus)]
    assert found == [(each.words, each.given_offsets, {}) for each in corpus]
    assert "multiword" not in written(format, corpus[2:])
