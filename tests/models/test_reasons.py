import itertools
import re

import pytest

from workbench.corpus.marks import Marks
from workbench.features.parse.alternatives import explain
from workbench.grammar.rules import Prohibition
from workbench.grammar.vocabulary import with_label, word_symbol
from workbench.models.explanation import contest, ranked_parses
from workbench.models.reasons import reasons
from workbench.store.model_file import shipped_model

SHORT = "The seals on the lid hold the oil ."
LONG = "The pressure in the long narrow pipes under the floor of the old engine room falls ."


@pytest.fixture(params=["english", "hodyne"])
def model(request):
    return shipped_model() if request.param == "english" else request.getfixturevalue("hodyne")


def test_the_alternatives_are_probabilities_in_order(model, small_corpus):
    for sentence in small_corpus[::12]:
        chances = [parse.confidence for parse in ranked_parses(model, sentence.words)]
        assert chances == sorted(chances, reverse=True)
        assert chances[-1] >= 0 and sum(chances) <= 1 + 1e-9


def test_reasons_share_out_the_margin_and_quote_their_words(model, small_corpus):
    for sentence in small_corpus[::25]:
        winner, *rivals = ranked_parses(model, sentence.words, count=4)
        for rival in rivals:
            found, margin = reasons(contest(model, winner, rival), 99), winner.gamma - rival.gamma
            slack = 0.1 * abs(found[0].value) + 0.2  # The slightest are left out.
            assert sum(reason.value for reason in found) == pytest.approx(margin, abs=slack)
            assert reasons(contest(model, winner, rival)) == found[:4]
            for text, value, words in found:
                assert round(value, 1) != 0
                assert not words or any(sentence.words[word] in text for word in words)


@pytest.mark.parametrize("labels", [(), ("subject",), ("object",), ("verb",)])
def test_reasons_state_true_facts_and_none_twice(labels, small_corpus):
    neighbours = re.compile(r"“(\w+)” comes just (before|after) [\w\- ]*“(\w+)”")
    texts, checked = [], 0
    for sentence in small_corpus[::10]:
        found = [reason.text for reason in explain(shipped_model(), sentence.words, labels).reasons]
        assert len(set(found)) == len(found)
        texts += found
        for word, side, other in neighbours.findall(" ".join(found)):
            checked += 1
            pair = (word, other) if side == "before" else (other, word)
            assert pair in itertools.pairwise(sentence.words)
    without_a_fact = sum(text.startswith("All in all") for text in texts)
    assert checked and without_a_fact < len(texts) / 10


def test_a_word_with_two_readings_gets_a_reason_of_its_own():
    model, words = shipped_model(), ["The", "oil", "leaks", "stopped", "yesterday", "."]
    [winner], [rival] = (
        ranked_parses(model, words, Marks(0, end, tags={2: tag}), 1)
        for end, tag in ((3, "NOUN"), (2, "VERB"))
    )
    found = reasons(contest(model, winner, rival), 99)
    [reason] = (each for each in found if " than " in each.text)
    classes = "a noun than a verb" if reason.value > 0 else "a verb than a noun"
    assert 2 in reason.words and reason.text.endswith(f"is more likely to be {classes}")


@pytest.mark.parametrize("labels", [(), ("subject",), ("object",)])
def test_a_rule_that_decided_the_parse_is_named(labels):
    model, words = shipped_model(), SHORT.split()
    free = explain(model, words, labels)
    assert free.overruled is None and not free.violations
    span = free.chosen.span
    label = span.label if labels else ""
    rule = Prohibition((with_label("[", label), word_symbol(words[span.span[0]], "en")))
    ruled = explain(model.using(model.rules.only([*model.rules.listed, rule])), words, labels)
    assert ruled.chosen.span != span and ruled.ranked[1].span.span == span.span
    assert [violation.rule for violation in ruled.rules_against(1)] == [rule]
    assert ruled.verdict.startswith("A rule decided this") and str(rule) in ruled.verdict


def test_a_length_limit_is_named_where_it_may_have_cut_the_subject(hodyne):
    long, short = hodyne.parse([LONG.split(), ["The", "pump", "leaks", "."]])
    assert "12" in hodyne.limit_notes(long)[0] and not hodyne.limit_notes(short)
    assert not shipped_model().limit_notes(long)
