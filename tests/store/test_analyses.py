"""Spans, metadata and parses go into a project and come back."""

from dataclasses import replace

from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.features.annotate.revising import revise

WORDS = ("Valves", "that", "leak", "waste", "hot", "water")
SPANS = (
    LabelledSpan("subject", (0, 3), 0, 0),
    LabelledSpan("subject", (1, 2), 1, 1),
    LabelledSpan("verb", (2, 3), 2, 1),
    LabelledSpan("verb", (3, 4), 3, 0),
    LabelledSpan("a “topic”", (4, 6)),
    LabelledSpan("object", (4, 6), 5, 0),
)
SENTENCE = Sentence(
    WORDS,
    Annotation(Kind.DECLARATIVE, (None,) * 6, spans=SPANS, checked=frozenset(CLAUSE_LABELS)),
    document="Plumbing",
    metadata={"speaker": "A"},
    document_metadata={"genre": "manual"},
    lemmas=("valve", *WORDS[1:]),
)


def test_a_sentence_comes_back_whole(project):
    [number] = finish(project.sentences.add([SENTENCE]))
    stored = project.sentences[number]
    assert stored == replace(SENTENCE, id=number)
    assert (stored.annotation.subject, stored.annotation.origin) == ((0, 3), Origin.IMPORTED)


def test_a_documents_fields_are_patched_and_undone(project):
    [number] = finish(project.sentences.add([SENTENCE]))
    project.documents.update({"Plumbing": {"genre": None, "year": "1990"}}, "Edit fields")
    assert project.sentences[number].document_metadata == {"year": "1990"}
    project.history.undo()
    assert project.sentences[number].document_metadata == {"genre": "manual"}


def test_all_spans_follow_a_split_word(project):
    [number] = finish(project.sentences.add([SENTENCE]))
    revise(project, [number], editing.split_word(SENTENCE, 1, ["th", "at"]), "Split")
    found = project.sentences[number].annotation
    assert [each.span for each in found.spans] == [(0, 4), (1, 3), (3, 4), (4, 5), (5, 7), (5, 7)]
    assert found.checked == set(CLAUSE_LABELS)


def test_parses_lie_beside_annotations_and_lapse_when_words_change(project, hodyne):
    sentences, stamp = list(project.sentences), project.stamp
    parses = hodyne.parse([sentence.words for sentence in sentences])
    for name in ("first", "second", "third"):
        layer = finish(project.parses.add(name, {}, zip((1, 2, 3), parses, strict=True)))
    assert [each.model for each in project.parses.layers()] == ["third", "second"]
    assert [p.spans for p in project.parses.of(layer, sentences)] == [p.spans for p in parses]
    assert (list(project.sentences), project.stamp) == (sentences, stamp)
    assert project.history.to_undo is None
    revise(project, [3], editing.split_word(sentences[2], 0, ["Be", "lts"]), "Split")
    assert project.parses.of(layer, [project.sentences[3]]) == [None]
