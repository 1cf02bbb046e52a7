import itertools
import math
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


def marked(parse):
    return [(s.label, " ".join(parse.words[slice(*s.span)]), s.clause) for s in parse.spans]


def under(model, *texts):
    vocabulary = model.rules.vocabulary(model.tagset)
    added = tuple(parse_rule(text, vocabulary) for text in texts)
    return model.using(replace(model.rules, listed=model.rules.listed + added))


@pytest.fixture(scope="module")
def manual_parses(english, small_corpus):
    return english.parse([sentence.words for sentence in small_corpus], until=Level.LABELS)


def test_clauses_nest_and_the_main_one_is_number_0(english):
    assert marked(parsed(english, NESTED)) == [
        ("subject", "the pump", 1),
        ("verb", "loses", 1),
        ("object", "its seal", 1),
        ("subject", "the man who controls them", 0),
        ("subject", "who", 2),
        ("verb", "controls", 2),
        ("object", "them", 2),
        ("verb", "leave", 0),
    ]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Where did the old man put the keys ?", "the old man"),
        ("Who opened the valve ?", "Who"),
        ("Here is a list of the parts .", "a list of the parts"),
        ('" It is broken , " said the engineer .', "the engineer"),
    ],
)
def test_the_main_subject_is_found_wherever_it_stands(english, text, subject):
    words = text.split()
    found = parsed(english, text), english.parse([words])[0], ranked_parses(english, words)[0]
    assert [" ".join(words[slice(*parse.subject)]) for parse in found] == [subject] * 3
    assert len(found[1].spans) == 1
    assert found[1].confidence == pytest.approx(found[2].confidence, abs=1e-4)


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
    parts = english.parts(parse, parse.spans[2])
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


def test_a_span_that_the_user_marks_gets_its_head_and_clause(english):
    parse = parsed(english, NESTED)
    for span in parse.spans:
        without = replace(parse, spans=tuple(own for own in parse.spans if own != span))
        assert english.complete_span(without, span.label, span.span) == span
    odd = LabelledSpan("object", (0, len(parse.words)), None, 1)
    assert sum(part.value for part in english.parts(parse, odd)) < -5


def test_rules_bind_every_label(english):
    ruled = under(english, '[:object "its"', '"controls" in verb', '"the" "pump" ]:subject')
    parse = parsed(ruled, NESTED)
    assert not ruled.violations(parse) and not parse.rules_relaxed
    lost = set(marked(parsed(english, NESTED))) - set(marked(parse))
    assert {words for _, words, _ in lost} >= {"its seal", "controls", "the pump"}
    options = ruled.alternatives(parse, LabelledSpan("object", (4, 6), 5, 1))
    assert all(span is None or span.span[0] != 4 for _, span, _ in options)


def test_a_rule_for_the_main_subject_binds_a_question(english):
    ruled, words = under(english, '[ "the"'), ["Did", "the", "old", "man", "leave", "?"]
    (parse,) = ruled.parse([words])
    assert parse.subject != (1, 4) and not ruled.violations(parse)
    assert ranked_parses(ruled, words)[0].subject == parse.subject


def test_agreement_is_checked_in_every_clause(english):
    wrong = parsed(english, "The pump stops because the old seals has a crack .")
    assert [(found.head, found.verb) for found in wrong.disagreements] == [(6, 7)]
    question = parsed(english, "Does the pumps need oil ?")
    assert [(found.head, found.verb) for found in question.disagreements] == [(2, 0)]
    assert not parsed(english, "Does the pump need oil ?").disagreements
    assert not parsed(english, "The pumps that are old stop when they are wet .").disagreements


def test_accuracy_on_a_treebank(english, treebank):
    scores = finish(score(english, treebank("ewt-ud-dev"), english.labels)).measures
    assert scores["f1 subject"] > 92 and scores["f1 object"] > 73 and scores["f1 verb"] > 94
    assert scores["main_subject"] > 93
