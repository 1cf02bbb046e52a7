import pytest

from workbench.corpus.sentence import Annotation, Kind
from workbench.corpus.spans import LabelledSpan
from workbench.models.span_scoring import main_subject_score, span_scores


def analysis(kind, *spans, checked=()):
    marked = tuple(LabelledSpan(label, span, None, clause) for label, span, clause in spans)
    return Annotation(kind, (None,) * 9, spans=marked, checked=frozenset(checked))


def test_a_label_is_scored_by_exact_spans_and_only_where_it_was_checked():
    first, second, other = ("place", (0, 2), None), ("place", (4, 6), None), ("place", (4, 7), None)
    golds = [analysis(Kind.TAGS_ONLY, first, second, checked=["place"]), analysis(Kind.TAGS_ONLY)]
    found = [analysis(Kind.TAGS_ONLY, first, other, ("place", (8, 9), None))] * 2
    ((label, score),) = span_scores(golds, found).items()
    assert (label, score) == ("place", (1, 3, 2))
    assert (score.precision, score.recall, score.f1) == pytest.approx((100 / 3, 50, 40))


def test_the_main_subject_counts_in_every_kind_of_sentence_that_says_where_it_is():
    main, embedded = ("subject", (1, 2), 0), ("subject", (1, 2), 1)
    golds = [
        analysis(Kind.QUESTION, main),
        analysis(Kind.QUESTION, embedded, checked=["subject"]),
        analysis(Kind.NO_SUBJECT),
        analysis(Kind.INVERTED, main),
        analysis(Kind.TAGS_ONLY),
    ]
    found = [analysis(Kind.DECLARATIVE, main)] * 4 + [analysis(Kind.NO_SUBJECT)]
    assert main_subject_score(golds, found) == 50
    assert main_subject_score(golds[-1:], found[-1:]) is None
