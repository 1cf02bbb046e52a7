"""What the keys store counts as checked only where a person has vouched for it."""

from dataclasses import replace

import pytest

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.features.study.indexer import Indexer
from workbench.formats import read_sentences, read_text
from workbench.services.exporting import export_to
from workbench.store.project import Project

[QUESTION] = read_text("Does the old pump work?")
WORDS = ("The", "valve", "shuts", "it", ".")
TAGS = ("DET", "NOUN", "VERB", "PRON", "STOP")
SPANS = (
    LabelledSpan("subject", (0, 2), 1, 0),
    LabelledSpan("verb", (2, 3), 2, 0),
    LabelledSpan("object", (3, 4), 3, 0),
)
EVERY_CLAUSE = frozenset(CLAUSE_LABELS)
COLUMNS = {
    "lemmas": ("the", "valve", "shut", "it", "."),
    "governors": (1, 2, -1, 2, 2),
    "relations": ("det", "nsubj", "root", "obj", "punct"),
}


@pytest.fixture
def annotating(make_window, settle):
    def annotating(sentence, labels=()):
        window = make_window([sentence])
        window.session.project.labels.show(labels)
        settle()
        return window.workspace("Annotate").annotator

    return annotating


def stored(annotator):
    return annotator.project.sentences[1].annotation


def listed_as(annotator, status):
    annotator.worklist.status.setCurrentText(status)
    return annotator.worklist.ids.tolist() == [1]


def test_setting_aside_stores_nothing_of_the_suggestion(annotating, press):
    annotator = annotating(QUESTION)
    assert "scope" not in annotator.marking.view.verdict.text()
    press("Q")
    assert stored(annotator) == Annotation(Kind.OUT_OF_SCOPE, (None,) * 6)
    assert not stored(annotator).checked_parts
    assert listed_as(annotator, "Out of scope")


def test_setting_aside_keeps_the_tags_that_a_person_gave(annotating, press):
    annotator = annotating(QUESTION)
    press("Home", "O", "Q")
    assert stored(annotator) == Annotation(Kind.OUT_OF_SCOPE, ("OTHER", *[None] * 5))
    assert stored(annotator).tags_checked and not stored(annotator).main_subject_checked


def test_a_sentence_stays_set_aside_until_an_alternative_is_accepted(annotating, press):
    annotator = annotating(QUESTION)
    suggested = annotator.marking.draft.answer()
    press("Q", "Return", "Shift+Return")
    assert stored(annotator) == Annotation(Kind.OUT_OF_SCOPE, (None,) * 6)
    press("2", "Return")
    assert stored(annotator) == suggested and stored(annotator).main_subject_checked


def test_the_suggestion_that_an_older_release_set_aside_is_never_vouched_for(annotating, press):
    old = Annotation(Kind.OUT_OF_SCOPE, ("OTHER",) * 5, (3, 4), 3, origin=Origin.ACCEPTED)
    annotator = annotating(Sentence(WORDS, old), ["object"])
    press("Return")
    assert stored(annotator).checked == {"object"} and not stored(annotator).main_subject_checked
    assert stored(annotator).tags != old.tags


def test_an_accepted_question_is_checked_and_not_out_of_scope(annotating, press):
    annotator = annotating(QUESTION)
    press("Home", "Right", "[", "Right", "Right", "]", "Return")
    assert (stored(annotator).kind, stored(annotator).subject) == (Kind.QUESTION, (1, 4))
    assert listed_as(annotator, "With a subject") and not listed_as(annotator, "Out of scope")


def test_an_imported_question_without_a_subject_is_still_to_do(annotating, press):
    unmarked = replace(QUESTION, annotation=Annotation(Kind.QUESTION, (None,) * 6))
    annotator = annotating(unmarked, ["object"])
    press("Return")
    assert not stored(annotator).main_subject_checked
    annotator.project.labels.show(())
    annotator.marking.refresh()
    assert annotator.marking.view.verdict.text().startswith("Suggested")


def test_a_question_marked_no_subject_stays_checked(annotating, press, tmp_path):
    annotator = annotating(QUESTION)
    press("0", "Return")
    assert listed_as(annotator, "No subject")
    assert finish(Indexer(annotator.project).index()).checked({"<main subject>"}).all()
    for name in ("brackets", "conllu", "jsonl", "csv", "cg3"):
        finish(export_to(annotator.project, path := tmp_path / f"out.{name}", name))
        with Project.create(tmp_path / f"{name}.hypertag") as other:
            finish(other.sentences.add(read_sentences(path)))
            again = other.sentences[1].annotation
            assert again.main_subject_checked and again.subject is None, name


@pytest.mark.parametrize(
    ("labels", "keys", "ruled_out"),
    [
        ((), ["Home", "Right", "[", "Return"], [0]),
        ((), ["Q"], []),
        (CLAUSE_LABELS, ["Shift+Tab", "Del", "Return"], [3]),
    ],
)
def test_accepting_keeps_the_lemmas_and_the_arcs_that_still_fit(
    annotating, press, labels, keys, ruled_out
):
    old = Annotation(Kind.DECLARATIVE, TAGS, spans=SPANS, checked=EVERY_CLAUSE, **COLUMNS)
    annotator = annotating(Sentence(WORDS, old), labels)
    assert "in part" not in annotator.marking.view.verdict.text()
    press(*keys)
    assert stored(annotator) != old and stored(annotator).lemmas == old.lemmas
    assert stored(annotator).arcs == [arc for arc in old.arcs if arc.word not in ruled_out]
