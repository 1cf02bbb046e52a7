import itertools
import random

import pytest

from workbench.corpus import span_editing as editing
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan, check_spans, whole

# The valve that feeds it shuts
MAIN = LabelledSpan("subject", (0, 5), 1, 0)
SHUTS = LabelledSpan("verb", (5, 6), 5, 0)
FEEDS = LabelledSpan("verb", (3, 4), 3, 1)


def random_span(rng):
    first, head, last = sorted(rng.choices(range(12), k=3))
    return LabelledSpan(rng.choice([*CLAUSE_LABELS, "topic"]), (first, last + 1), head)


def assert_possible(spans):
    check_spans(spans, 12)
    for a, b in itertools.combinations(spans, 2):
        own, other = set(range(*a.span)), set(range(*b.span))
        if a.label == b.label == "topic":
            assert not own & other
        elif a.label == b.label:
            assert a.clause != b.clause and (own < other or other < own or not own & other)


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_edits_leaves_possible_spans(seed):
    rng, spans, earlier = random.Random(seed), (), ()
    for _ in range(40):
        new = editing.in_a_clause(spans, random_span(rng))
        earlier, spans = spans, editing.with_span(spans, new)
        assert new in spans and (new.clause is None) == (new.label == "topic")
        if new.clause is not None and rng.random() < 0.5:
            moved = editing.in_next_clause(spans, new)
            others = editing.without_span(spans, new)
            spans = editing.with_main_clause(editing.with_span(others, moved), moved.clause)
            assert len(spans) == len(others) + 1
        assert_possible(spans)
        merged = editing.with_suggestions(spans, earlier, CLAUSE_LABELS)
        assert_possible(merged)
        assert set(spans) <= set(merged)


def test_a_new_span_joins_the_nearest_clause_that_lacks_its_label():
    that = editing.in_a_clause((MAIN, FEEDS, SHUTS), LabelledSpan("subject", (2, 3), 2))
    assert that.clause == 1
    assert editing.in_a_clause((FEEDS, SHUTS), MAIN._replace(clause=None)) == MAIN
    assert editing.in_a_clause((), FEEDS._replace(clause=None)).clause == 0


def test_a_span_with_the_same_head_takes_the_old_ones_place():
    shorter = editing.in_a_clause((MAIN, SHUTS), LabelledSpan("subject", (0, 2), 1))
    assert editing.with_span((MAIN, SHUTS), shorter) == (MAIN._replace(span=(0, 2)), SHUTS)


def test_suggestions_take_the_numbers_of_the_checked_clauses():
    parsed = (LabelledSpan("verb", (3, 4), 3, 7), LabelledSpan("object", (4, 5), 4, 7))
    found = editing.with_suggestions((FEEDS, SHUTS), parsed, ["object"])
    assert found == (FEEDS, LabelledSpan("object", (4, 5), 4, 1), SHUTS)


@pytest.mark.parametrize(
    ("text", "stored", "shown"),
    [
        ("Research on writing ( L2 ) grows", (0, 5), (0, 6)),
        ("( The pump ) hums", (1, 3), (1, 3)),
        ("“ Big ” pumps hum", (1, 4), (0, 4)),
        ('The word ( " pump " ) is short', (0, 5), (0, 7)),
        ('" The pump " hums', (1, 3), (1, 3)),
    ],
)
def test_a_span_is_shown_with_the_brackets_and_quotes_that_it_opens(text, stored, shown):
    assert whole(text.split(), stored) == shown
