"""Whatever the net, a rule holds unless no string is left, and then the parse says so."""

import pytest

from workbench.corpus.marks import Marks
from workbench.grammar.rule_file import read_rules
from workbench.models.explanation import ranked_parses
from workbench.store.model_file import load_model, save_model, shipped_model

TEXT = "The pump runs on oil and water all day but nobody knows"
RULES = [
    '"the" in subject',
    '"the" in predicate',
    "list $be = is are be\n$be in predicate\n@verb in no-subject",
    'NOUN ]\n[ "a"',
    '"the" NOUN\nDET in pre-subject',
    "DET NOUN",
]


@pytest.fixture(params=["hodyne", "structured"])
def model(request, hodyne):
    return hodyne if request.param == "hodyne" else shipped_model()


@pytest.mark.parametrize("text", RULES)
def test_a_parse_breaks_a_rule_just_where_it_says_so(model, small_corpus, text):
    rules, words = read_rules(text, model.tagset), [s.words for s in small_corpus[::6]]

    def breaks(parse):
        return bool(rules.violations(model.tagset, parse.words, parse.tags, parse.spans))

    bound = model.using(rules)
    free, parses = model.parse(words), bound.parse(words)
    assert [breaks(parse) for parse in parses if not parse.rules_relaxed].count(True) == 0
    assert any(breaks(old) and not new.rules_relaxed for old, new in zip(free, parses, strict=True))
    for parse in parses[:10]:
        assert all(p.rules_relaxed or not breaks(p) for p in ranked_parses(bound, parse.words))
    if model.settings.net.whole_sentence:  # It has no limits that could leave it no string.
        assert all(breaks(parse) for parse in parses if parse.rules_relaxed)


def test_a_word_far_past_the_cut_moves_the_subject(model):
    words = [
        "The",
        "pump",
        "runs",
        "on",
        "oil",
        "and",
        "water",
        "all",
        "day",
        "but",
        "nobody",
        "knows",
    ]
    bound = model.using(read_rules('"but" in predicate\n* in no-subject', model.tagset))
    (parse,) = bound.parse([words])
    assert parse.subject[1] > words.index("but")
    assert not parse.rules_relaxed
    assert parse.gamma == pytest.approx(sum(part.value for part in bound.parts(parse)), abs=1e-3)
    assert ranked_parses(bound, words, Marks(no_subject=True))[0].rules_relaxed


def test_with_no_string_left_the_parse_is_the_free_one_and_says_so(model):
    parts = "pre-subject", "subject", "predicate", "no-subject"
    rules = read_rules("\n".join(f'"pump" in {part}' for part in parts), model.tagset)
    sentences = [["The", "PUMP", "is", "worn", "."], ["It", "runs"]]
    (caught, other), (free, _) = (each.parse(sentences) for each in (model.using(rules), model))
    assert caught.subject == free.subject == (0, 2)
    assert (caught.rules_relaxed, other.rules_relaxed) == (True, False)


def test_a_model_file_keeps_its_word_rules(hodyne, tmp_path):
    bound = hodyne.using(read_rules(RULES[2], hodyne.tagset))
    save_model(bound, tmp_path / "m.npz")
    assert load_model(tmp_path / "m.npz").rules == bound.rules


def test_a_rule_that_spares_questions_binds_the_statements_beside_them(model):
    texts = "Is the pump yours ?", "The pump is worn .", "Which pump leaks ?"
    sentences, free = [text.split() for text in texts], model.using(read_rules("", model.tagset))
    rules = read_rules("NOUN ] except questions\n[ REL except questions", model.tagset)
    before, after = free.parse(sentences), model.using(rules).parse(sentences)
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, True]
    assert ranked_parses(model.using(rules), sentences[2])[0].subject == before[2].subject
