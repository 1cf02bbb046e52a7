import itertools
import math
import operator
from dataclasses import replace

import pytest

from workbench.core.steps import finish
from workbench.corpus.marks import Marks
from workbench.corpus.spans import LabelledSpan, check_spans, in_order
from workbench.evaluation.testing import score
from workbench.grammar.rule_file import parse_rule
from workbench.models.explanation import contest, ranked_parses
from workbench.models.model import Level

NESTED = "When the pump loses its seal , the man who controls them will leave ."


def parsed(model, text):
    return model.parse([text.split()], until=Level.LABELS)[0]


def under(model, *texts):
    vocabulary = model.rules.vocabulary(model.tagset)
    added = tuple(parse_rule(text, vocabulary) for text in texts)
    return model.using(replace(model.rules, listed=model.rules.listed + added))


@pytest.fixture(scope="module")
def manual_parses(english, small_corpus):
    return english.parse([sentence.words for sentence in small_corpus], until=Level.LABELS)


def test_clauses_nest_and_the_main_one_is_number_0(manual_parses):
    nested = [
        (outer, inner)
        for parse in manual_parses
        for outer, inner in itertools.combinations(parse.spans, 2)
        if inner.span[1] <= outer.span[1]
    ]
    assert sum(outer.is_main_subject for outer, _ in nested) > 10
    assert all(inner.clause != 0 for _, inner in nested)


def test_the_main_subject_is_mostly_found_wherever_it_stands(english):
    subjects = {
        "Where did the old man put the keys ?": "the old man",
        "Who opened the valve ?": "Who",
        "Is the pump running ?": "the pump",
        "Can you help me ?": "you",
        "Here is a list of the parts .": "a list of the parts",
        '" It is broken , " said the engineer .': "the engineer",
    }
    parses = english.parse([text.split() for text in subjects])
    found = [" ".join(parse.words[slice(*parse.subject or (0, 0))]) for parse in parses]
    assert sum(map(operator.ne, found, subjects.values())) <= 1, found


def test_spans_are_well_formed_and_do_not_depend_on_the_batch(english, manual_parses):
    for parse in manual_parses:
        check_spans(parse.spans, len(parse.words))
        assert parse.spans == in_order(parse.spans)
        parts = [(span.label, span.clause) for span in parse.spans]
        assert len(set(parts)) == len(parts)
        for one, other in itertools.combinations((span.span for span in parse.spans), 2):
            assert one[1] <= other[0] or other[1] <= one[1]
    for parse in manual_parses[::40]:
        assert english.parse([parse.words], until=Level.LABELS) == [parse]


def test_alternatives_are_probabilities_that_the_weights_explain(english):
    parse = parsed(english, NESTED)
    for span in parse.spans:
        options = english.alternatives(parse, span)
        chances = [option.probability for option in options]
        assert options[0].span == span and len(options) > 1
        assert chances == sorted(chances, reverse=True) and sum(chances) <= 1 + 1e-6
        assert chances[0] == pytest.approx(parse.confidence_of(span), abs=0.05)
        for other, rival, chance in options[1:]:
            same_head = rival.head == span.head if rival else span.label == "verb"
            if same_head and not span.is_main_subject:
                why = contest(english, parse, other)
                total = sum(difference.value for difference in why.differences)
                assert total == pytest.approx(math.log(chances[0] / chance), abs=1e-3)


def test_why_names_the_weights_that_the_inspector_lists(english):
    parse = parsed(english, NESTED)
    weights = english.weights(label="object")
    listed = set(zip(weights.names, weights.values.tolist(), strict=True))
    parts = english.parts(parse, LabelledSpan("object", (4, 6), 5, 1))
    assert [part.name for part in parts if (part.name, part.value) not in listed] == [
        "object starts: the other places for it",
        "object ends: the other places for it",
        "object of verb: other verbs",
    ]
    assert any("“its”" in part.name for part in parts)


@pytest.mark.parametrize("marks", [Marks(start=0), Marks(end=7), Marks(head=6), Marks(0, 8, 7)])
def test_marks_bind_the_alternatives_of_a_question(english, marks):
    words = ["Did", "the", "old", "man", "open", "the", "valve", "?"]
    best, (fitting, *others) = (
        ranked_parses(english, words)[0],
        ranked_parses(english, words, marks),
    )
    for parse in (fitting, *others):
        wanted = marks.start, marks.end, marks.head
        assert all(
            a in (None, b) for a, b in zip(wanted, (*parse.subject, parse.head), strict=True)
        )
    why = contest(english, best, fitting)
    assert sum(part.value for part in why.differences) == pytest.approx(
        best.gamma - fitting.gamma, abs=1e-3
    )


def test_a_span_that_the_user_marks_gets_its_head_and_clause(english, manual_parses):
    restored = [
        english.complete_span(parse.exchanging(span, None), span.label, span.span) == span
        for parse in manual_parses[::30]
        for span in parse.spans
    ]
    assert sum(restored) > 0.85 * len(restored)
    parse = parsed(english, NESTED)
    odd = LabelledSpan("object", (0, len(parse.words)), None, 1)
    assert sum(part.value for part in english.parts(parse, odd)) < -5


def test_rules_bind_every_label(english):
    ruled = under(english, '[:object "its"', '"controls" in verb', '"the" "pump" ]:subject')
    parse = parsed(ruled, NESTED)
    assert not ruled.violations(parse) and not parse.rules_relaxed
    assert ruled.violations(parsed(english, NESTED)) and len(parse.spans) > 2
    options = ruled.alternatives(parse, LabelledSpan("object", (4, 6), 5, 1))
    assert all(span is None or span.span[0] != 4 for _, span, _ in options)


def test_a_rule_for_the_main_subject_binds_a_question(english):
    ruled, words = under(english, '[ "the"'), ["Did", "the", "old", "man", "leave", "?"]
    (parse,) = ruled.parse([words])
    assert parse.subject != (1, 4) and not ruled.violations(parse)
    assert ranked_parses(ruled, words)[0].subject == parse.subject


def test_agreement_is_checked_in_every_clause(english):
    clashes = {
        "The pump stops because the old seals has a crack .": [(6, 7)],
        "He says that the valves is open .": [(4, 5)],
        "Does the pumps need oil ?": [(2, 0)],
        "Are the tank full ?": [(2, 0)],
        "Does the pump need oil ?": [],
        "The pumps that are old stop when they are wet .": [],
    }
    found = [[(d.head, d.verb) for d in parsed(english, text).disagreements] for text in clashes]
    assert sum(map(operator.ne, found, clashes.values())) <= 1, found


def test_accuracy_on_a_treebank(english, treebank):
    scores = finish(score(english, treebank("ewt-ud-dev"), english.labels)).measures
    assert scores["f1 subject"] > 92 and scores["f1 object"] > 73 and scores["f1 verb"] > 94
    assert scores["main_subject"] > 93
