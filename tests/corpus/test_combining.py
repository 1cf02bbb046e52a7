from dataclasses import replace

from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.combining import combined, contradict
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan

# When it stops, pumps shut valves
TAGS = ("SUB", "PRON", "VERB", "COMMA", "NOUN", "VERB", "NOUN")
BLANK = (None,) * len(TAGS)
SPANS = IT, STOPS, PUMPS, SHUT, VALVES = (
    LabelledSpan("subject", (1, 2), 1, 2),
    LabelledSpan("verb", (2, 3), 2, 2),
    LabelledSpan("subject", (4, 5), 4, 0),
    LabelledSpan("verb", (5, 6), 5, 0),
    LabelledSpan("object", (6, 7), 6, 0),
)
WHOLE = Annotation(Kind.DECLARATIVE, TAGS, spans=SPANS, checked=frozenset(CLAUSE_LABELS))
MAIN_ONLY = Annotation(Kind.DECLARATIVE, TAGS, (4, 5), 4)
NO_OBJECT = Annotation(Kind.TAGS_ONLY, BLANK, checked=frozenset({"object"}))


def test_what_adds_nothing_changes_nothing():
    assert combined(WHOLE, WHOLE) == combined(MAIN_ONLY, WHOLE) == WHOLE
    assert combined(WHOLE, MAIN_ONLY) == combined(WHOLE, None) == WHOLE


def test_only_the_parts_that_were_checked_are_replaced():
    assert combined(NO_OBJECT, WHOLE) == replace(WHOLE, spans=SPANS[:4])
    assert combined(NO_OBJECT, MAIN_ONLY) == replace(MAIN_ONLY, checked=NO_OBJECT.checked)
    subjectless = combined(Annotation(Kind.NO_SUBJECT, BLANK), WHOLE)
    assert (subjectless.kind, subjectless.spans) == (Kind.NO_SUBJECT, (IT, STOPS, SHUT, VALVES))


def test_the_verb_follows_a_subject_that_becomes_the_main_one():
    spans = combined(Annotation(Kind.DECLARATIVE, BLANK, (1, 2), 1), WHOLE).spans
    assert [span.clause for span in spans] == [0, 0, 1, 1, 1]


def test_a_suggestion_that_was_set_aside_is_neither_kept_nor_contradicted():
    aside = Annotation(Kind.OUT_OF_SCOPE, ("OTHER",) * 7, (0, 1), 0, origin=Origin.ACCEPTED)
    assert combined(NO_OBJECT, aside) == replace(NO_OBJECT, kind=Kind.OUT_OF_SCOPE)
    assert not contradict(aside, WHOLE)
    taken = combined(aside, MAIN_ONLY)
    assert (taken.kind, taken.tags, taken.tags_checked) == (Kind.OUT_OF_SCOPE, TAGS, True)


def test_only_what_both_have_looked_for_can_contradict():
    assert not contradict(NO_OBJECT, MAIN_ONLY) and not contradict(MAIN_ONLY, WHOLE)
    assert not contradict(MAIN_ONLY.with_subject((4, 5), None), WHOLE)
    assert contradict(NO_OBJECT, WHOLE) and contradict(WHOLE, NO_OBJECT)
    assert contradict(Annotation(Kind.NO_SUBJECT, BLANK), WHOLE)
    assert contradict(MAIN_ONLY.with_subject((1, 2), 1), WHOLE)
