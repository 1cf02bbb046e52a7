"""Spans, the labels that were checked, and fields go out and come back."""

import json
from dataclasses import replace

import conllu
import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.spans import LabelledSpan
from workbench.formats import read_text
from workbench.formats.writing import write_sentences

FORMATS = ("jsonl", "csv", "conllu", "brackets")


def written(format, corpus):
    return "".join(write_sentences(format, corpus))


def essence(sentence):
    said = sentence.annotation
    analysis = said.kind, set(said.spans), said.checked
    return sentence.words, analysis, sentence.metadata, sentence.document_metadata


@pytest.mark.parametrize("format", FORMATS)
def test_a_treebank_comes_back(format, treebank):
    corpus = treebank("gum-ud-dev")[::8]
    back = read_text(written(format, [replace(each, source=None) for each in corpus]))
    assert list(map(essence, back)) == list(map(essence, corpus))
    assert format == "brackets" or [s.lemmas for s in back] == [s.lemmas for s in corpus]


def test_main_subjects_alone_are_written_as_the_first_release_wrote_them():
    corpus = read_text("[The {pump}] stops/VERB.", format="brackets")
    assert {format: written(format, corpus) for format in FORMATS} == {
        "jsonl": '{"words": ["The", "pump", "stops", "."], "tags": [null, null, "VERB", null], '
        '"subject": [0, 2], "head": 1, "kind": "declarative", "fine_tags": [null, null, null, null]'
        ', "name_words": [], "document": "Pasted text", "text": "The pump stops."}\n',
        "csv": "sentence,subject,head,kind,words,tags,subject_start,head_index,document\r\n"
        "The pump stops.,The pump,pump,declarative,The pump stops .,_ _ VERB _,0,1,"
        "Pasted text\r\n",
        "conllu": "# newdoc id = Pasted text\n# sent_id = hypertag-1\n# text = The pump stops.\n"
        + "1 The - HtSubject=Yes|HtKind=declarative\n2 pump - HtSubject=Head\n"
        "3 stops - SpaceAfter=No|HtTag=VERB\n4 . - _\n\n".replace(" - ", " _" * 7 + " ").replace(
            " ", "\t"
        ),
        "brackets": "# document: Pasted text\n[ The { pump } ] stops/VERB .\n",
    }


def records(*spans):
    return "\n".join(json.dumps({"words": ["Oil", "drips", "here"], "spans": s}) for s in spans)


def test_a_record_with_spans_is_checked_for_every_label_in_its_file():
    place, topic = ({"label": label, "span": [2, 3]} for label in ("place", "topic"))
    said = [each.annotation for each in read_text(records([], [place], [topic]))]
    assert {(s.kind, s.checked, s.tags, s.origin) for s in said} == {
        (Kind.TAGS_ONLY, frozenset({"place", "topic"}), (None,) * 3, Origin.IMPORTED)
    }
    assert said[1].spans == (LabelledSpan("place", (2, 3)),)


def test_spans_tell_the_main_subject_and_the_kind():
    subject, verb = {"label": "subject", "span": [1, 2]}, {"label": "verb", "span": [0, 1]}
    said = [each.annotation for each in read_text(records([subject, verb], [verb], [subject]))]
    assert [(each.kind, each.subject) for each in said] == [
        (Kind.INVERTED, (1, 2)),
        (Kind.NO_SUBJECT, None),
        (Kind.VERBLESS, (1, 2)),
    ]


@pytest.mark.parametrize(
    ("span", "cause"),
    [
        ({"span": [0, 1]}, "a span must be like"),
        ({"label": "x", "span": [0, True]}, "a span must be like"),
        ({"label": "x", "span": [2, 4]}, "outside the sentence"),
        ({"label": "x", "span": [0, 1], "head": 2}, "head lies outside"),
        ({"label": "x", "span": [0, 1], "clause": -1}, "a clause has a number"),
    ],
)
def test_a_bad_span_is_named(span, cause):
    with pytest.raises(WorkbenchError, match=f"line 1: .*{cause}"):
        read_text(records([span]))


def test_typed_labels(saved):
    read = saved("a.txt", "[It] leaks.\n[Oil] drips [:place on [:thing {it}]].")
    assert read.brackets[1] == "[ { Oil } ] drips [:place on [:thing { it } ] ] ."
    assert read.sentences[0].annotation.checked == {"subject", "place", "thing"}


@pytest.mark.parametrize("format", ["jsonl", "csv", "conllu", "text"])
def test_parses_of_every_label(as_parsed, format):
    [sentence] = read_text("[It] [:verb/0 {leaks}] [:object/0 {oil}]", format="brackets")
    text = as_parsed(format, [sentence])
    assert read_text(text, warn=id)[0].annotation.spans == sentence.annotation.spans


ROW = "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n"
COMMENTED = (
    f"# newdoc\n# meta::genre = news\n# sent_id = 1\n# speaker = Li\n# text_es = Ve\n{ROW}"
    f"# sent_id = 2\n{ROW}# newdoc\n# sent_id = 1\n{ROW}{ROW}"
)


def test_comments_are_fields_and_a_bare_newdoc_starts_a_document(saved):
    read = saved("a.conllu", COMMENTED)
    assert [each.document for each in read.sentences] == ["a-1", "a-1", "a-2", "a-2"]
    assert read.field("genre") == ["news", "news", None, None]
    assert read.sentences[0].metadata == {"sent_id": "1", "speaker": "Li", "translation": "Ve"}
    assert read.field("speaker")[1] is None


def test_an_export_has_unique_ids_and_the_edited_fields(saved):
    first, *rest = saved("a.conllu", COMMENTED).sentences
    fields = {"sent_id": "1", "translation": "Anda"}
    edited = replace(first, metadata=fields, document_metadata={"genre": "talk", "year": "1990"})
    parsed = conllu.parse(written("conllu", [edited, *rest] * 2))
    assert len({each.metadata["sent_id"] for each in parsed}) == 8
    assert parsed[0].metadata == fields | {
        "newdoc": None,
        "meta::genre": "talk",
        "meta::year": "1990",
    }


@pytest.mark.parametrize("format", ["jsonl", "csv", "conllu"])
def test_reading_a_models_output_says_that_nobody_checked_it(saved, as_parsed, format):
    [sentence] = read_text("[It] leaks.", format="brackets")
    [warning] = saved("a.txt", as_parsed(format, [sentence] * 2)).problems
    assert "no person has checked" in warning
