import itertools
import random
import shutil
import subprocess

import pytest

from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.grammar.cg3_grammar import cg3_grammar
from workbench.grammar.rule_file import default_rules, read_rules
from workbench.grammar.rules import Prohibition, Rules

TAGSET = default_tagset()


def banning(*tuples, **notes):
    return Rules(tuple(Prohibition(tuple(text.split()), **notes) for text in tuples))


@pytest.fixture
def vislcg3(tmp_path):
    """Runs a grammar over sentences, each a list of its words' readings."""
    if not shutil.which("vislcg3"):
        pytest.skip("vislcg3 is not installed (Debian's package cg3 has it)")

    def run(grammar, sentences, before=""):
        """Every word is w, but for one that may come `before` the first sentence."""
        (path := tmp_path / "rules.cg3").write_text(grammar.text, encoding="utf-8")
        cohorts = [
            '"<w>"\n' + "".join(f'\t"w" {tag}\n' for tag in readings) if readings else '"<.>"\n'
            for sentence in sentences
            for readings in (*sentence, ())
        ]
        cohorts.insert(0, f'"<{before}>"\n\t"x" ADV\n' * bool(before))
        done = subprocess.run(
            ["vislcg3", "-g", path], input="".join(cohorts), capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return [
            [[line[5:] for line in word.splitlines() if line.startswith('\t"w"')] for word in words]
            for words in (text.split('"<w>"')[1:] for text in done.stdout.split('"<.>"')[:-1])
        ]

    return run


def test_a_pair_becomes_a_removal_and_its_mirror():
    lines = cg3_grammar(banning("DET VERB"), TAGSET).text.splitlines()
    assert lines[-2:] == ["REMOVE (VERB) IF (-1C (DET)) ;", "REMOVE (DET) IF (1C (VERB)) ;"]


def test_what_is_left_out_is_named_with_its_cause():
    rules = banning("[ VERB", "< POSS", "DET VERB").listed
    rules += banning("TO TO", enabled=False).listed
    grammar = cg3_grammar(Rules((*rules, *default_rules().semi_local)), TAGSET)
    assert grammar.exported == 1
    assert [line.split(":")[0] for line in grammar.left_out] == [
        "after @clause-opener need @verb or ADJ or ADV or COMMA",
        "[ VERB",
        "< POSS",
        "TO TO",
    ]
    assert all(f"# Left out: {line}" in grammar.text for line in grammar.left_out)


def test_vislcg3_removes_banned_readings_but_never_the_last(vislcg3):
    grammar = cg3_grammar(banning("DET @verb", "PREP * TO"), TAGSET)
    cases = [
        ([["DET"], ["NOUN", "VERB", "AUX"]], [["DET"], ["NOUN"]]),
        ([["DET", "PRON"], ["VERB", "AUX"]], [["PRON"], ["VERB", "AUX"]]),
        ([["DET", "PRON"], ["NOUN", "VERB"]], [["DET", "PRON"], ["NOUN", "VERB"]]),
        ([["DET"], ["VERB"]], [["DET"], ["VERB"]]),
        ([["PREP"], ["NOUN", "ADJ"], ["TO", "PREP"]], [["PREP"], ["NOUN", "ADJ"], ["PREP"]]),
    ]
    assert vislcg3(grammar, [before for before, _ in cases]) == [after for _, after in cases]


def test_vislcg3_keeps_every_tagging_that_the_rules_allow(vislcg3):
    rng, tags = random.Random(0), ["DET", "NOUN", "VERB", "ADJ", "AUX"]
    rules = banning("DET VERB", "ADJ DET", "AUX @verb NOUN", "NOUN * ADJ")
    sentences = [[rng.sample(tags, rng.randint(1, 2)) for _ in range(5)] for _ in range(200)]
    pruned = vislcg3(cg3_grammar(rules, TAGSET), sentences)

    def allowed(sentence):
        return {t for t in itertools.product(*sentence) if not rules.violations(TAGSET, t, t, ())}

    assert sum(before != after for before, after in zip(sentences, pruned, strict=True)) > 50
    assert list(map(allowed, pruned)) == list(map(allowed, sentences))


def test_a_users_text_stays_text(vislcg3):
    odd = ["PRP$", "(", ")", ";", "#", "a\\b", '"', "''", "OR", "Ä"]
    tagset = Tagset("odd", tuple(map(Tag, ["A", "Z", "/a/i", *odd])))
    reason = "one\nREMOVE (Z) ;\rREMOVE (Z) ;\u2028REMOVE (Z) ;\0"
    grammar = cg3_grammar(banning(*(f"A {tag}" for tag in [*odd, "/a/i"]), reason=reason), tagset)
    assert grammar.left_out == ["A /a/i: CG-3 would not read /a/i as a plain tag"]
    found = vislcg3(grammar, [[["A"], ["Z", tag, "other"]] for tag in odd])
    assert found == [[["A"], ["Z", "other"]]] * len(odd)


@pytest.mark.parametrize("word", ["the", "THE", "a", "Ä", '"', "(", "a\\b", "#", "then"])
def test_vislcg3_reads_words_and_word_lists_in_any_case(vislcg3, word):
    text = 'list $odd = a ä "\\"" ( a\\b "#"\n"the" VERB\n$odd VERB\n"a" "b"\n"a" in subject'
    grammar = cg3_grammar(read_rules(text, TAGSET), TAGSET)
    assert [line.split(":")[0] for line in grammar.left_out] == ['"a" in subject', '"a" "b"']
    left = ["NOUN", "VERB"] if word == "then" else ["NOUN"]
    assert vislcg3(grammar, [[["NOUN", "VERB"]]], word) == [[left]]


def test_a_table_with_nothing_to_export_still_gives_a_grammar(vislcg3):
    grammar = cg3_grammar(default_rules(), TAGSET)
    assert vislcg3(grammar, [[["DET"], ["NOUN", "VERB"]]]) == [[["DET"], ["NOUN", "VERB"]]]
