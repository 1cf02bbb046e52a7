"""`Rules.violations` is the lattice's oracle, so here it meets cases that are spelled out."""

import json

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import main_subject
from workbench.corpus.tagset import default_tagset
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rule_file import default_rules, read_rules
from workbench.grammar.rules import Limits, Prohibition, Rules

TAGSET = default_tagset()
CLAUSE = SemiLocalRule("@clause-opener", "@verb")


def broken(rules, string, whole=False):
    symbols = string.split()
    subject = (symbols.index("["), symbols.index("]") - 1) if "[" in symbols else None
    tags = [None if symbol == "?" else symbol for symbol in symbols if symbol not in "[]"]
    found = rules.violations(TAGSET, ["w"] * len(tags), tags, main_subject(subject), whole)
    return [violation.message for violation in found]


@pytest.mark.parametrize(
    ("rule", "string", "forbidden"),
    [
        ("VERB VERB", "[ NOUN ] VERB VERB", True),
        ("VERB VERB", "[ NOUN ] AUX VERB", False),
        ("VERB VERB", "[ NOUN VERB ] VERB", False),
        ("VERB VERB", "VERB VERB", True),
        ("VERB VERB", "[ NOUN ] ADV ADV VERB VERB", False),
        ("< [ NOUN", "[ NOUN ] VERB", True),
        ("< [ NOUN", "ADV [ NOUN ] VERB", False),
        ("[ * ]", "[ PRON ] VERB", True),
        ("NOUN * VERB", "[ NOUN ] VERB", False),
        ("@verb ]", "[ NOUN PASTP ] VERB", True),
        ("[ * ]", "[ ? ] VERB", False),
    ],
)
def test_prohibitions(rule, string, forbidden):
    symbols = tuple(rule.split())
    assert broken(Rules((Prohibition(symbols),)), string) == [f"the prohibition {rule}"] * forbidden
    assert not broken(Rules((Prohibition(symbols, enabled=False),)), string)


@pytest.mark.parametrize(
    ("string", "forbidden"),
    [
        ("[ NOUN REL NOUN VERB ] VERB", False),
        ("[ NOUN REL NOUN ] VERB", True),
        ("SUB PRON AUX ADJ [ NOUN ] VERB", False),
        ("SUB [ NOUN VERB ] VERB", True),
        ("[ NOUN REL VERB SUB NOUN ] VERB", True),
        ("[ NOUN ] VERB SUB NOUN", False),
        ("[ NOUN REL ? ] VERB", False),
    ],
)
def test_a_clause_needs_its_verb_before_its_own_constituent_closes(string, forbidden):
    assert len(broken(Rules((CLAUSE,)), string)) == forbidden


@pytest.mark.parametrize(
    ("string", "is_allowed"),
    [
        ("SUB ADJ [ PRON ] VERB", True),
        ("SUB ADV [ PRON ] VERB", True),
        ("SUB PREP NOUN COMMA [ PRON ] VERB", True),
        ("SUB [ DET ADJ NOUN ] VERB COMMA PRON VERB", False),
    ],
)
def test_the_shipped_rule_allows_a_clause_without_a_verb(string, is_allowed):
    assert (not broken(default_rules(), string)) == is_allowed
    assert broken(Rules((CLAUSE,)), string)


def test_a_semi_local_rule_with_several_closers_is_typed_and_stored():
    rules = read_rules("after sub need @verb OR adj", TAGSET)
    assert [str(rule) for rule in rules.listed] == ["after SUB need @verb or ADJ"]
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules
    for text in ("after SUB need VERB or", "after SUB need VERB and ADJ"):
        with pytest.raises(WorkbenchError, match="after A need B"):
            read_rules(text, TAGSET)


def test_limits_name_what_is_too_long_and_a_whole_string_has_none():
    rules = Rules((Prohibition(("DET", "DET")),), limits=Limits(1, 2, 1))
    assert not broken(rules, "ADV [ ADJ NOUN ] VERB DET DET")
    long = "ADV ADV [ DET ADJ NOUN ] VERB DET DET"
    assert broken(rules, long) == [
        "the pre-subject has 2 words, and the limit is 1",
        "the subject has 3 words, and the limit is 2",
    ]
    assert broken(rules, long, whole=True) == ["the prohibition DET DET"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Prohibition(("VERB",)), "2 or 3 symbols"),
        (lambda: Limits(subject=0), "subject limit"),
        (lambda: Limits(pre_subject=-1), "pre-subject limit"),
        (lambda: Limits(past=0), "past"),
        (lambda: Rules((CLAUSE,) * 5), "at most 4"),
        (lambda: Rules((Prohibition(("VERB", "VREB")),)).check(TAGSET), "VREB is no tag"),
    ],
)
def test_senseless_rules_are_refused(make, cause):
    with pytest.raises(WorkbenchError, match=cause):
        make()


def test_the_default_rules_have_reasons_and_the_papers_limits_and_survive_json():
    rules = default_rules()
    assert rules.listed and all(rule.reason for rule in rules.listed)
    assert rules.limits == Limits(15, 12, 3)
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules


def test_the_default_rules_forbid_under_two_percent_of_real_strings(treebank):
    golds = [sentence.annotation for sentence in treebank("ewt-ud-dev") if sentence.declarative]
    lost = [g for g in golds if default_rules().violations(TAGSET, g.tags, g.tags, g.spans)]
    assert len(lost) < 0.02 * len(golds)
