from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.labels import Label, captions, new_label
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.evaluation.annotator_agreement import agreement_by_label, differences
from workbench.services.label_edits import add_label, change_label
from workbench.store.sentences import Notes

WORDS = ("In", "town", "it", "rained", "at", "noon")


def marked(*spans, checked=("place",)):
    found = tuple(LabelledSpan(label, span) for label, span in spans)
    return Annotation(Kind.TAGS_ONLY, (None,) * 6, spans=found, checked=frozenset(checked))


@pytest.fixture
def number(project):
    annotation = marked(("place", (0, 2)), ("time", (4, 6)), checked=("place", "time"))
    [added] = finish(project.sentences.add([Sentence(WORDS, annotation)]))
    return added


def test_an_import_makes_its_labels_with_colours_and_keys_of_their_own(project, number):
    assert project.labels.own == (Label("place", "pink", "p"), Label("time", "gold", "t"))
    project.history.undo()
    assert project.labels.own == ()


def test_a_label_that_is_added_late_is_checked_in_no_sentence(project, number):
    add_label(project, Label("hedge", "sky", "h"))
    catalogue = project.sentences.catalogue
    assert project.labels.shown == ("hedge",)
    assert (catalogue.done(["hedge"]).sum(), catalogue.done(["place"]).sum()) == (0, 1)


def test_a_new_name_reaches_spans_marks_and_the_choice(project, number):
    place = LabelledSpan("place", (0, 1))
    project.sentences.set_notes(1, Notes(Marks(spans=(place,), labels=("place",))))
    project.labels.show(["place"])
    change_label(project, "place", Label("où"))
    expected = marked(("où", (0, 2)), ("time", (4, 6)), checked=("où", "time"))
    assert (project.sentences[number].annotation, project.labels.shown) == (expected, ("où",))
    assert project.sentences.notes(1).marks.spans == (place._replace(label="où"),)


def test_removing_a_label_takes_its_spans_until_it_is_undone(project, number):
    before = project.sentences[number]
    change_label(project, "time", None)
    assert project.sentences[number].annotation == marked(("place", (0, 2)))
    project.history.undo()
    assert (project.sentences[number], len(project.labels.own)) == (before, 2)


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        (Label("verb"), "already"),
        (Label(""), "cannot name"),
        (Label("<b>"), "cannot name"),
        (Label("setting", key="s"), "that of “subject”"),
        (Label("setting", key="7"), "one letter"),
    ],
)
def test_a_bad_label_is_refused(project, label, cause):
    with pytest.raises(WorkbenchError, match=cause):
        add_label(project, label)


def test_captions_tell_labels_apart():
    found = captions(["relative clause", "relator", "topic", "subject"])
    assert (found["relative clause"], found["relator"]) == ("relati", "relato")
    assert (found["topic"], found["subject"]) == ("topic", "S")


def test_agreement_is_by_label_and_only_where_both_looked():
    own = marked(("place", (0, 2)), ("place", (4, 6)), ("time", (4, 6)), checked=("place", "time"))
    theirs = marked(("place", (0, 2)))
    found = agreement_by_label([(own, theirs), (own, replace(theirs, checked=frozenset()))])
    assert (list(found), found["place"].sentences) == (["place"], 1)
    assert found["place"].span == pytest.approx(100 * 2 * 1 / (2 + 1))
    assert differences(own, theirs) == ["place"]


def test_a_label_named_in_another_script_gets_a_free_key():
    assert new_label("זמן", [Label("aim", key="a")]).key == "b"
