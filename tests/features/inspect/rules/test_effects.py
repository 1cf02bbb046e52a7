import random
from dataclasses import replace

import pytest

from workbench.corpus.sentence import fingerprint
from workbench.features.inspect.rules.effects import Effect, UnseenParses
from workbench.grammar.rule_editing import adding, alone, removing
from workbench.grammar.rule_file import read_rules
from workbench.grammar.rules import Prohibition
from workbench.store.model_file import shipped_model

RULES = '[ DET NOUN\nafter DET need ADJ\n"is" in predicate\n[ * ]\n@verb in subject\nTO TO\n< * *'


@pytest.fixture(params=["hodyne", "structured"])
def model(request, hodyne):
    unaware = hodyne.using(lexicon=replace(hodyne.lexicon, seen={}))
    return unaware if request.param == "hodyne" else shipped_model()


def test_an_effect_is_that_of_parsing_everything_twice(model, small_corpus):
    sentences = [sentence for sentence in small_corpus[::8] if sentence.in_scope]
    unseen, rng = UnseenParses(model, sentences), random.Random(0)
    pool, found = read_rules(RULES, model.tagset).listed, set()

    def right(rules):
        parses = model.using(rules).parse([sentence.words for sentence in sentences])
        pairs = zip(sentences, parses, strict=True)
        return {s.words for s, parse in pairs if parse.subject == s.annotation.subject}

    for _ in range(12):
        table = adding(model.rules, rng.sample(pool, rng.randint(0, 4)))
        tried = rng.sample(pool, rng.randint(1, 2))
        before, after = right(removing(table, tried)), right(adding(table, tried))
        effect = unseen.effect(table, tried)
        assert {change.sentence.words for change in effect.mended} == after - before
        assert {change.sentence.words for change in effect.broken} == before - after
        found |= set(str(effect).split()[::2])
    assert found >= {"mends", "breaks"}


def test_a_rule_is_already_obeyed_only_if_it_forbids_no_parse(small_corpus):
    model = shipped_model()
    unseen = UnseenParses(model, small_corpus[:40])
    [obeyed] = read_rules("TO TO TO", model.tagset).listed
    [harmful] = read_rules('"the" in subject', model.tagset).listed
    assert str(unseen.effect(model.rules, [obeyed])) == "already obeyed"
    assert "breaks" in str(unseen.effect(model.rules, [harmful]))
    assert str(Effect.pooled([Effect(3), Effect(2, still_right=1)])) == "breaks none"
    assert str(Effect(3, still_wrong=2)) == "alters 2 mistakes"


def test_sentences_that_the_model_or_the_rule_came_from_are_left_out(hodyne, small_corpus):
    table, english = hodyne.rules, UnseenParses(shipped_model(), small_corpus[:40])
    tried = alone(table, read_rules("[ DET", hodyne.tagset).listed).listed
    assert UnseenParses(hodyne, small_corpus).effect(table, tried) == Effect(0)
    assert str(Effect(0)) == "untested"
    whole = english.effect(table, tried)
    rest = english.effect(table, tried, {fingerprint(whole.broken[0].sentence.words)})
    assert (rest.sentences, len(rest.broken)) == (whole.sentences - 1, len(whole.broken) - 1)


def test_the_effect_is_what_parsing_everything_twice_shows(treebank):
    model, corpus = shipped_model(), treebank("gum-ud-dev")[::3]
    sentences = [s for s in corpus if not model.lexicon.has_seen(s)]
    unseen, table = UnseenParses(model, sentences), model.rules

    def right_under(rules):
        parses = model.using(rules).parse([s.words for s in sentences])
        return [p.subject == s.annotation.subject for p, s in zip(parses, sentences, strict=True)]

    changes = 0
    for rule in (table.semi_local[0], Prohibition(("REL", "]")), Prohibition(("AUX", "["))):
        before, after = right_under(removing(table, [rule])), right_under(adding(table, [rule]))
        pairs = list(zip(before, after, strict=True))
        expected = pairs.count((False, True)), pairs.count((True, False))
        effect = unseen.effect(table, [rule])
        assert (len(effect.mended), len(effect.broken)) == expected
        changes += sum(expected)
    assert changes > 5
