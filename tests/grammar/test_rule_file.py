import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import default_rules, parse_rule, read_rules, write_rules
from workbench.grammar.rules import Limits, Prohibition, Rules

TAGSET = default_tagset()
ODD_TAGS = ["NN", "nn", ",", "(", ")", "#", "PRP$", "''", "OFF", "AFTER", "need", "<x>", "a,b"]
ODD = Tagset("odd", tuple(map(Tag, ODD_TAGS)))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" det \t Verb ", "DET VERB"),
        ("Prohibit: DET\N{NO-BREAK SPACE}VERB", "DET VERB"),
        ("(VERB, VERB)", "VERB VERB"),
        ("( verb, ], verb )", "VERB ] VERB"),
        ("DET;VERB;;", "DET VERB"),
        ("[*]", "[ * ]"),
        ("<[POSS", "< [ POSS"),
        ("det @VERB", "DET @verb"),
        ("After rel needs @verb", "after REL need @verb"),
    ],
)
def test_a_rule_is_read_as_people_type_it(typed, meant):
    assert str(parse_rule(typed, Rules().vocabulary(TAGSET))) == meant


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("prohibit DET", "2 or 3 symbols.*not 1"),
        ("off", "2 or 3 symbols.*not 0"),
        ("[DET, VERB]", "2 or 3 symbols.*not 4"),
        ("DET VREB", "“VREB” is no tag.*did you mean VERB"),
        ("DET nominal", "did you mean @nominal"),
        ("NOUN , VERB", "“,” is no tag"),
        ("My own table of rules", "“My” is no tag"),
        ("DET <", "can only come first"),
        ("after REL VERB", "reads “after A need B”"),
        ("after [ need VERB", "not hypertags"),
        ("limit subject twelve", "a limit reads"),
        ("limit past none", "a limit reads"),
        ("limit subject " + "9" * 5000, "a limit reads"),
        ("limit subject 0", "1 word or more"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_line_is_refused_with_its_number_and_cause(line, cause):
    with pytest.raises(WorkbenchError, match=f"^line 3: .*{cause}"):
        read_rules(f"# Mine\r\n\r\n{line}\r\nTO TO", TAGSET)


def test_one_semi_local_rule_too_many_is_refused_at_its_line():
    lines = [f"after {tag} need VERB" for tag in ("REL", "SUB", "TO", "DET", "REL", "ADJ")]
    with pytest.raises(WorkbenchError, match="line 6: at most 4"):
        read_rules("\n".join(lines), TAGSET)


@pytest.mark.parametrize(
    ("notes", "reason", "origin"),
    [
        ("", "", "user"),
        ("# never seen", "never seen", "user"),
        ("# reason: none", "reason: none", "user"),
        ('reason="see #4" # check', "see #4", "user"),
        ("Reason = “no such pair”", "no such pair", "user"),
        ("reason='odd' origin=Lyon 1996", "odd", "Lyon 1996"),
        ("reason: its origin: unknown", "its origin: unknown", "user"),
        ('reason="as in "the runs", say"', 'as in "the runs", say', "user"),
        (r'origin="C:\My rules"', "", r"C:\My rules"),
        (r'reason="\ud800"', "?", "user"),
    ],
)
def test_notes_are_read_however_they_are_quoted(notes, reason, origin):
    rules = read_rules(f"\tOff det verb {notes}  ", TAGSET)
    assert rules.listed == (Prohibition(("DET", "VERB"), reason, origin, enabled=False),)


def test_limits_that_the_text_does_not_state_stay():
    text = "Limit presubject: None\nlimit past = 2  # enough"
    assert read_rules(text, TAGSET, Rules(limits=Limits(5, 6, 7))).limits == Limits(None, 6, 2)


def test_punctuation_that_is_a_tag_separates_nothing():
    assert parse_rule("NN , nn", Rules().vocabulary(ODD)).symbols == ("NN", ",", "nn")
    with pytest.raises(WorkbenchError, match="“NN,” is no tag"):
        parse_rule("NN, nn", Rules().vocabulary(ODD))


tags = st.sampled_from([*ODD_TAGS, "*"])
texts = st.text() | st.lists(st.sampled_from(['"', "\\", " origin=", " #", "\n"])).map("".join)
notes = texts, texts.filter(bool), st.booleans()
tuples = st.lists(tags | st.sampled_from("[]"), min_size=2, max_size=3).map(tuple)


@given(
    st.lists(st.builds(Prohibition, tuples, *notes), max_size=5),
    st.lists(st.builds(SemiLocalRule, tags, tags, *notes), max_size=2),
    st.builds(Limits, st.none() | st.integers(0, 99), st.none() | st.integers(1, 99)),
)
def test_any_table_comes_back_as_it_was_written(prohibitions, semi_local, limits):
    rules = Rules(limits=limits).only(prohibitions + semi_local)
    assert read_rules(write_rules(rules), ODD) == rules


def test_a_new_rule_is_one_line_of_a_diff():
    more = adding(default_rules(), [Prohibition(("DET", "VERB"), "two\nlines")])
    before, after = (write_rules(rules).splitlines() for rules in (default_rules(), more))
    assert [line for line in difflib.ndiff(before, after) if line[0] != " "] == [
        r'+ prohibit DET VERB  origin="user"  reason="two\nlines"'
    ]
