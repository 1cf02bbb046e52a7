import itertools
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.grammar.rule_editing import adding, impossible_tuples, removing, replacing
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.strings import string_of

FIRST, SECOND = Prohibition(("DET", "VERB")), Prohibition(("[", "*", "]"))


def test_a_table_holds_each_rule_once_and_keeps_its_order():
    rules, noted = Rules((FIRST, SECOND)), replace(FIRST, reason="why")
    assert adding(rules, [noted]).listed == (noted, SECOND)
    assert removing(rules, [noted]).listed == (SECOND,)
    assert replacing(rules, FIRST, Prohibition(("TO", "TO"))).listed[0].symbols == ("TO", "TO")
    with pytest.raises(WorkbenchError, match="already"):
        replacing(rules, FIRST, SECOND)


def test_just_the_tuples_that_no_string_holds_are_futile():
    spans = [None, *itertools.combinations(range(9), 2)]
    strings = [string_of(["DET"] * 8, span) for span in spans]
    for size in (2, 3):
        held = {string[at : at + size] for string in strings for at in range(len(string))}
        for symbols in itertools.product(["<", "[", "]", "DET"], repeat=size):
            assert bool(impossible_tuples([Prohibition(symbols)])) == (symbols not in held), symbols
    assert not impossible_tuples([SECOND, Prohibition(("]", "@verb"))])
    assert "“] * [” (or 1 more" in impossible_tuples(
        map(Prohibition, [("]", "*", "["), ("[", "]")])
    )
