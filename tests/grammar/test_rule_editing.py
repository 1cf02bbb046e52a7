from dataclasses import replace

import pytest

from workbench.errors import WorkbenchError
from workbench.grammar.rule_editing import adding, listed, removing, replacing
from workbench.grammar.rules import Prohibition, Rules

FIRST, SECOND = Prohibition(("DET", "VERB")), Prohibition(("[", "*", "]"))


def test_a_table_holds_each_rule_once_and_keeps_its_order():
    rules, noted = Rules((FIRST, SECOND)), replace(FIRST, reason="why")
    assert listed(adding(rules, [noted])) == (noted, SECOND)
    assert listed(removing(rules, [noted])) == (SECOND,)
    assert listed(replacing(rules, FIRST, Prohibition(("TO", "TO"))))[0].symbols == ("TO", "TO")
    with pytest.raises(WorkbenchError, match="already"):
        replacing(rules, FIRST, SECOND)
