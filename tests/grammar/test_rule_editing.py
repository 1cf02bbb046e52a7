from dataclasses import replace

import pytest

from workbench.corpus.tagset import default_tagset
from workbench.errors import WorkbenchError
from workbench.grammar.rule_editing import adding, listed, parse_rule, removing, replacing
from workbench.grammar.rules import Prohibition, Rules, SemiLocalRule

TAGSET = default_tagset()
FIRST, SECOND = Prohibition(("DET", "VERB")), Prohibition(("[", "*", "]"))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (" det  Verb ", FIRST),
        ("prohibit DET VERB", FIRST),
        ("[ * ]", SECOND),
        ("after rel need @verb", SemiLocalRule("REL", "@verb")),
    ],
)
def test_a_typed_rule_is_read(text, rule):
    assert parse_rule(text, TAGSET) == rule


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "2 or 3 symbols"),
        ("prohibit DET", "2 or 3 symbols"),
        ("DET NOUN VERB ADV", "2 or 3 symbols"),
        ("DET VREB", "VREB is no tag"),
        ("DET @verbs", "@verbs is no tag"),
        ("DET <", "can only come first"),
    ],
)
def test_a_mistyped_rule_is_refused_with_its_cause(text, cause):
    with pytest.raises(WorkbenchError, match=cause):
        parse_rule(text, TAGSET)


def test_a_table_holds_each_rule_once_and_keeps_its_order():
    rules, noted = Rules((FIRST, SECOND)), replace(FIRST, reason="why")
    assert listed(adding(rules, [noted])) == (noted, SECOND)
    assert listed(removing(rules, [noted])) == (SECOND,)
    assert listed(replacing(rules, FIRST, Prohibition(("TO", "TO"))))[0].symbols == ("TO", "TO")
    with pytest.raises(WorkbenchError, match="already"):
        replacing(rules, FIRST, SECOND)
