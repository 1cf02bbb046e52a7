from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.features.inspect.rules.preview import Preview
from workbench.features.inspect.rules.trace import Trace
from workbench.features.inspect.rules.usage import measure_usage, redundancies
from workbench.grammar.bans import banned_triples
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Limits, Prohibition, Rules

TAGSET = default_tagset()


def table(*texts):
    return adding(Rules(), [parse_rule(text, Rules().vocabulary(TAGSET)) for text in texts])


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["DET VERB", "DET VERB ]", "[ DET VERB"], {"DET VERB ]": 0, "[ DET VERB": 0}),
        (["DET VERB", "DET @verb"], {"DET VERB": 1}),
        (["* *", "DET ]", "DET NOUN ]"], {"DET NOUN ]": 0}),
        (["REL ]", "@relative ]"], {"@relative ]": 0}),
        (["after REL need @verb", "after @clause-opener need VERB"], {"after REL need @verb": 1}),
        (["after REL need VERB", "after @clause-opener need @verb", "REL VERB"], {}),
        (["after REL need VERB or ADJ", "after REL need VERB"], {"after REL need VERB or ADJ": 1}),
        (['"of" ]', "* ]", '"of" ]:object', '"of" "it"'], {'"of" ]': 1}),
        (["VERB in subject", "@verb in subject", "VERB in predicate"], {"VERB in subject": 1}),
    ],
)
def test_a_rule_is_redundant_where_another_forbids_all_that_it_does(texts, expected):
    assert redundancies(table(*texts), TAGSET) == {text: texts[at] for text, at in expected.items()}


def test_the_shipped_semi_local_rule_spares_questions_and_so_covers_no_rule_of_the_user():
    wide, narrow = table("after @clause-opener need @verb", "after REL need @verb").listed
    assert redundancies(Rules((wide, narrow)), TAGSET) == {str(narrow): str(wide)}
    assert redundancies(Rules((replace(wide, origin="default"), narrow)), TAGSET) == {}


def test_a_disabled_rule_makes_no_other_redundant():
    wide, narrow = table("DET *", "DET VERB").listed
    assert redundancies(Rules((replace(wide, enabled=False), narrow)), TAGSET) == {}


SLOT = st.sampled_from(["REL", "SUB", "@relative", "@clause-opener", "*", "]"])


@given(st.lists(st.lists(SLOT, min_size=2, max_size=3).map(tuple).map(Prohibition), max_size=6))
def test_dropping_the_redundant_rules_forbids_the_same_strings(prohibitions):
    rules = Rules().only(prohibitions)
    needed = [rule for rule in rules.listed if str(rule) not in redundancies(rules, TAGSET)]

    def forbidden(kept):
        banned = banned_triples(Rules().only(kept).bans(TAGSET), TAGSET.symbols)
        return banned | banned.all(axis=0)[:, :, None]

    assert np.array_equal(forbidden(needed), forbidden(rules.listed))


def test_how_often_a_rule_fires_is_close_to_the_exact_share(corpus_strings):
    rules = table("DET ]", "[ @verb", "after PREP need NOUN", '"the" ]')
    usage = finish(measure_usage(corpus_strings, rules))
    for rule in rules.listed:
        had, has = corpus_strings.counts(Rules()), corpus_strings.counts(Rules((rule,)))
        exact = 100 * np.mean(1 - has / had)
        assert exact > 1
        assert usage[str(rule)].prunes == pytest.approx(exact, abs=0.7)  # 4 standard errors
        assert usage[str(rule)].prunes == Preview(corpus_strings, rules, [rule]).prunes


def test_a_trace_counts_and_lists_the_strings_round_each_rule(short_strings, every_string):
    lexicon = short_strings.lexicon
    sentence = next(s for s in short_strings.sentences if s.annotation.tags[:2] == ("DET", "NOUN"))
    rules = replace(
        table("after DET need NOUN", '"the" ]', "[ @verb", "DET NOUN"), limits=Limits(2, 3)
    )
    trace = Trace(sentence, lexicon, rules)
    stages = [
        Rules(limits=Limits(None, None)),
        *(rules.only(rules.listed[:count]) for count in range(5)),
    ]
    strings = [every_string(sentence, lexicon, stage) for stage in stages]
    assert [step.forbids_correct for step in trace.steps] == [False] * 4 + [True]
    for place, step in enumerate(trace.steps):
        before, after = strings[place : place + 2]
        assert (step.before, step.after) == (len(before), len(after))
        for listing, expected in zip(trace.strings(place), (before - after, after), strict=True):
            found = {listing.row(at)[0].string for at in range(len(listing.ids))}
            assert found <= expected
            assert bool(found) == bool(expected)


def test_a_long_sentence_is_traced_in_round_numbers_and_a_longer_one_refused(hodyne):
    trace = Trace(Sentence(("that", "saw") * 100), hodyne.lexicon, hodyne.rules)
    assert "e+" in trace.table().text(0, 1)
    with pytest.raises(WorkbenchError, match="up to 250 words"):
        Trace(Sentence(("saw",) * 251), hodyne.lexicon, hodyne.rules)
