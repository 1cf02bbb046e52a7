"""Rules that name words, word lists, constituents and labels, against a regular expression."""

import itertools
import random
import re

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import LabelledSpan, main_subject
from workbench.corpus.tagset import Tag, Tagset, UdMapping, default_tagset
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rule_editing import relabelling, without_word_list, word_list
from workbench.grammar.rule_file import parse_rule, read_rules, write_rules
from workbench.grammar.rules import Rules, WordList
from workbench.grammar.simple_rules import simple_rules
from workbench.grammar.strings import string_of
from workbench.grammar.tails import tail_tags
from workbench.languages.universal import universal_tagset

TOY, ENGLISH = Tagset("toy", tuple(map(Tag, "ABC"))), default_tagset()
HEAD = "limit pre-subject none\nlimit subject none\nlist $xy = x y\n"
TOKENS = {"A": " .A", "B": " .B", "*": " .[ABC]", '"x"': " x.", '"z"': " z.", "$xy": " [xy]."}
PARTS = {
    "pre-subject": r"{}.* \[",
    "subject": r"\[.*{}.* \]",
    "predicate": r"\].*{}",
    "no-subject": r"^[^\[]*{}[^\[]*$",
}
MODALS = Rules(word_lists=(WordList("modals", ("shall", "may")),))
VOCABULARY = MODALS.vocabulary(ENGLISH, ["subject", "verb", "object", "relative clause"])


def random_case(seed, parts=tuple(PARTS)):
    """Some words with their candidate tags, and some rules, each with its regular expression."""
    rng, rules = random.Random(seed), {}
    for _ in range(rng.randint(1, 3)):
        symbols = rng.choices([*TOKENS, "[", "]"], k=rng.randint(2, 3))
        if rng.random() < 0.3:
            token, part = rng.choice(list(TOKENS)), rng.choice(parts)
            rules[f"{token} in {part}"] = PARTS[part].format(TOKENS[token])
        else:
            symbols[0] = "<" if rng.random() < 0.15 else symbols[0]
            rules[" ".join(symbols)] = "".join(TOKENS.get(s, " \\" + s) for s in symbols)
    words = rng.choices("xXyzw", k=rng.randint(1, 5))
    return words, [tuple(rng.sample("ABC", rng.randint(1, 2))) for _ in words], rules


def forbids(patterns, words, tags, span):
    tokens = [word.lower() + tag for word, tag in zip(words, tags, strict=True)]
    text = " " + " ".join(string_of(tokens, span))
    return any(re.search(pattern, text) for pattern in patterns)


def spans_of(words):
    return itertools.combinations(range(len(words) + 1), 2)


def test_violations_and_the_lattice_agree_with_the_expressions():
    pruned = 0
    for seed in range(300):
        words, options, patterns = random_case(seed)
        rules, allowed = read_rules(HEAD + "limit past 9\n" + "\n".join(patterns), TOY), set()
        for tags, span in itertools.product(itertools.product(*options), [None, *spans_of(words)]):
            forbidden = forbids(patterns.values(), words, tags, span)
            assert bool(rules.violations(TOY, words, tags, main_subject(span))) == forbidden
            allowed |= {string_of(tags, span)} if span and not forbidden else set()
            pruned += forbidden
        both = Lattice.of(CompiledRules.of(TOY, rules), [[("A",)], options], words=[["x"], words])
        assert set(both.of_sentence(1).sample(500)) == allowed, seed
    assert pruned > 2000


def test_a_cut_string_gets_a_tail_just_if_the_rules_allow_one():
    outcomes = set()
    for seed in range(300):
        words, options, patterns = random_case(seed)
        rules = read_rules(HEAD + "limit past 1\n" + "\n".join(patterns), TOY)
        lattice = Lattice.of(CompiledRules.of(TOY, rules), [options], words=[words])
        strings = lattice.sample(4)
        for at, span in enumerate(map(tuple, strings.spans().tolist())):
            head = strings.tags(at)
            tails = itertools.product(*options[len(head) :])
            allowed = [t for t in tails if not forbids(patterns.values(), words, head + t, span)]
            found = tail_tags(lattice, 0, strings[at])
            assert found in (allowed or [None])
            likeliest = tuple(tags[0] for tags in options[len(head) :])
            assert (found == likeliest) == (likeliest in allowed)
            assert lattice.grammar.binds_tails or found == likeliest
            outcomes.add("none" if found is None else found == likeliest)
    assert outcomes == {"none", True, False}


def test_a_labels_forbidden_spans_are_those_that_break_its_rules():
    for seed in range(300):
        words, options, patterns = random_case(seed, ["subject"])
        patterns = {text: p for text, p in patterns.items() if re.search(r"[\[\]]| in ", text)}
        text = re.sub(r"[\[\]]", r"\g<0>:object", "\n".join(patterns)).replace("subject", "object")
        rules, tags = read_rules(HEAD + text, TOY), [tags[0] for tags in options]
        mask = rules.forbidden_spans(TOY, "object", words, tags)
        assert (mask is None) == (not patterns)
        assert rules.forbidden_spans(TOY, "verb", words, tags) is None
        for span in spans_of(words) if patterns else ():
            forbidden = forbids(patterns.values(), words, tags, span)
            assert mask[span] == forbidden, seed
            spans = (LabelledSpan("object", span),)
            assert bool(rules.violations(TOY, words, tags, spans)) == forbidden
            assert not rules.violations(TOY, words, tags, main_subject(span))
            as_subject = rules.for_label("object")
            assert bool(as_subject.violations(TOY, words, tags, main_subject(span))) == forbidden


@pytest.mark.parametrize(
    ("typed", "text", "meaning"),
    [
        ('"Of"]', '"of" ]', "No main subject ends with “of”."),
        ('["it"]', '[ "it" ]', "No main subject is just “it”."),
        ("“SHALL” IN Subject", '"shall" in subject', "No subject holds “shall”."),
        ('"in" in presubject', '"in" in pre-subject', "“in” before the main subject"),
        (
            "@finite in no subject",
            "@finite in no-subject",
            "an auxiliary or a main verb and no main",
        ),
        ("$Modals in predicate", "$modals in predicate", "a word of $modals (may, shall) after"),
        ('"of" ]object', '"of" ]:object', "No object ends with “of”."),
        ("[:verb pron ]", "[:verb PRON ]:verb", "No verb is just a pronoun."),
        ("[verb]", "[ VERB ]", "No main subject is just a main verb."),
        ("* in relative clause", "* in relative_clause", "No relative clause holds any word."),
        ('"," [ DET', '"," [ DET', "starts with a determiner, right after “,”."),
        ("< [ *", "< [ *", "starts with any word at the start of the sentence."),
        (r'"\"" ] "n’t"', r'''"\"" ] "n't"''', """ends with “"”, right before “n't”"""),
        ("DET VERB", "DET VERB", "has a determiner and then a main verb, with no edge of the"),
        ("< ing", "< ING", "No sentence starts with an -ing form, outside the main subject."),
        ("< [", "< [", "No main subject opens the sentence."),
        ("< PRON [", "< PRON [", "comes right after a pronoun at the start of the sentence."),
        ("] @open except questions", "] @open except questions", "content word, except in a qu"),
        ("after rel need aux", "after REL need AUX", "word without an auxiliary after it."),
        ("verb -[det]-> *", "VERB -[det]-> *", "No det depends on a main verb."),
        ("* -[root]-> det", "* -[root]-> DET", "No root is a determiner."),
        ("* -[det]-> * after", "* -[det]-> * after", "No det stands after its governor."),
        ("comma -> num", "COMMA -[*]-> NUM", "No word that is a number depends on a comma."),
        ("to -[^obj]-> *", "TO -[^obj]-> *", "has any relation but obj and depends on an infin"),
        ("at most 1 obj per aux", "at most one obj for AUX", "if that governor is an auxiliary."),
    ],
)
def test_a_rule_is_read_as_it_is_typed_and_said_in_words(typed, text, meaning):
    rule = parse_rule(typed, VOCABULARY)
    assert str(rule) == text
    assert meaning in str(rule.in_words(VOCABULARY))
    assert parse_rule(text, VOCABULARY) == rule


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("shall in subject", 'a word goes in double quotes, as "shall"'),
        ('"in front" ]', "its own pair of double quotes"),
        ('"" ]', "its own pair of double quotes"),
        ('"shall" in subjet', "after “in” comes one of pre-subject, subject, .*relative_clause"),
        ("DET NOUN in subject", "before “in” comes one word"),
        ("$modal ]", r"no word list \$modal; did you mean \$modals"),
        ("ADP ]", r"did you mean PREP\?"),
        ("* -[case]-> propn", r"did you mean NOUN\?"),
        ("MODAL ]", r"did you mean AUX\?"),
        ("DET ]:topic", "“topic” is no label"),
        ("[:verb * ]:object", "one label only"),
        ('after "if" need @verb', "not hypertags or words"),
    ],
)
def test_a_mistake_is_named(typed, cause):
    with pytest.raises(WorkbenchError, match=cause):
        parse_rule(typed, VOCABULARY)


def test_no_two_tags_are_put_into_the_same_words():
    twins = Tagset(
        "twins", (Tag("N1"), Tag("N2")), ud=tuple(UdMapping(t, ("NOUN",)) for t in ("N1", "N2"))
    )
    for tagset in ENGLISH, universal_tagset(), twins:
        described = set(map(Rules().vocabulary(tagset).described, tagset.names))
        assert len(described) == len(tagset.names)


def test_penns_tag_in_still_makes_triples():
    vocabulary = Rules().vocabulary(Tagset("penn", tuple(map(Tag, ["NN", "IN", "VERB", "$", ":"]))))
    for typed in ("nn in nn", "nn in verb", "$ in $", "in ] :"):
        assert parse_rule(typed, vocabulary).symbols == tuple(typed.upper().split())
    assert str(parse_rule("in in subject", vocabulary)) == "IN in subject"


def test_a_file_keeps_words_and_lists_whatever_they_hold():
    text = 'off $odd "#" # why\nlist Odd = Shall, "#" 1,000 "," "\\"" # five\n"reason=" in object'
    rules = read_rules(text, ENGLISH)
    assert rules.word_lists == (WordList("odd", ("shall", "#", "1,000", ",", '"')),)
    assert [(str(r), r.reason) for r in rules.listed] == [
        ('"reason=" in object', ""),
        ('$odd "#"', "why"),
    ]
    assert read_rules(write_rules(rules), ENGLISH) == rules == Rules.from_dict(rules.to_dict())
    with pytest.raises(WorkbenchError, match="delete the rule first"):
        without_word_list(rules, "$odd")
    with pytest.raises(WorkbenchError, match="cannot name a word list"):
        word_list("my list", "a")


@pytest.mark.parametrize(
    ("language", "named", "word", "matches"),
    [
        ("de", "Straße", "STRASSE", True),
        ("tr", "ılık", "ILIK", True),
        ("tr", "ilik", "ILIK", False),
    ],
)
def test_letter_case_is_the_languages(language, named, word, matches):
    rules = read_rules(f'"{named}" in subject', TOY, Rules(language=language))
    assert bool(rules.violations(TOY, [word], [None], main_subject((0, 1)))) == matches


def test_a_word_list_is_named_and_typed_in_any_script():
    assert word_list("क्रिया", "है، था") == WordList("क्रिया", ("है", "था"))
    rules = read_rules('list $क्रिया = 的，了、"，"\n$क्रिया ]', TOY)
    assert rules.word_lists[0].words == ("的", "了", "，")
    assert rules.violations(TOY, ["了"], ["A"], main_subject((0, 1)))
    assert read_rules(write_rules(rules), TOY) == rules


def test_rules_follow_their_label_when_it_is_renamed_or_deleted():
    rules = read_rules('"x" in object\nA ]:object\nA ]', TOY)
    renamed = ['"x" in my_theme', "A ]:my_theme", "A ]"]
    assert list(map(str, relabelling(rules, "object", "my theme").listed)) == renamed
    assert list(map(str, relabelling(rules, "object", None).listed)) == ["A ]"]


@pytest.mark.parametrize("label", ["", "object"])
def test_an_analysis_breaks_each_of_its_simple_rules(label):
    words, tags, span = ["X", "y", "a b", "z"], ["A", "B", None, "C"], (1, 2)
    spans = (LabelledSpan(label, span),) if label else main_subject(span)
    rules = Rules().only(simple_rules(words, tags, span, label))
    assert len(rules.violations(TOY, words, tags, spans)) == len(rules.listed) > 10


def test_a_bare_word_gets_a_hint_at_quotes_even_if_it_looks_like_a_tag():
    for word in "there", "the":
        with pytest.raises(WorkbenchError, match=f'double quotes, as "{word}"'):
            parse_rule(f"{word} in subject", VOCABULARY)


def test_a_rule_that_spares_questions_is_read_stored_and_checked():
    rules = read_rules("] pron stop Except Questions", ENGLISH)
    assert [str(rule) for rule in rules.listed] == ["] PRON STOP except questions"]
    assert read_rules(write_rules(rules), ENGLISH) == Rules.from_dict(rules.to_dict()) == rules
    tags, subject = ["AUX", "PRON", "PRON", "STOP"], main_subject((1, 2))
    assert rules.violations(ENGLISH, ["Is", "this", "yours", "."], tags, subject)
    assert not rules.violations(ENGLISH, ["Is", "this", "yours", "?"], tags, subject)
    with pytest.raises(WorkbenchError, match="names a label"):
        parse_rule("PREP ]:object except questions", VOCABULARY)
