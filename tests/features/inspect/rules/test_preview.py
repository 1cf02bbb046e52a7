import random
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.steps import finish
from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.features.inspect.rules.conflicts import beyond_limits, conflicts
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.preview import Preview
from workbench.features.inspect.rules.reparsing import Reparser
from workbench.grammar.rule_editing import NO_RULES, adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Limits, Rules

RULES = ["NOUN ]", "[ * ]", "DET @open NOUN", "< DET", "after DET need NOUN"]


def rows(listing):
    return [listing.row(place) for place in range(len(listing.ids))]


@pytest.mark.parametrize("text", RULES)
def test_the_pruned_strings_are_those_that_listing_finds(text, hodyne, short_strings, every_string):
    corpus_strings, rule = short_strings, parse_rule(text, hodyne.tagset)
    sentences = [sentence for sentence in corpus_strings.sentences if sentence.declarative]
    before, after = (
        [every_string(sentence, corpus_strings.lexicon, rules) for sentence in sentences]
        for rules in (hodyne.rules, adding(hodyne.rules, [rule]))
    )
    pruned = [old - new for old, new in zip(before, after, strict=True) if old != new]
    preview = Preview(corpus_strings, hodyne.rules, [rule])
    assert preview.strings == sum(map(len, pruned)) > 0
    assert preview.median == tuple(np.median(list(map(len, each))) for each in (before, after))
    for (example,), lost in zip(rows(preview.pruned), pruned, strict=True):
        assert example.string in lost
        assert example.lit


@pytest.mark.parametrize("text", RULES)
def test_every_sentence_that_a_rule_excludes_is_listed(text, hodyne, corpus_strings):
    rule = parse_rule(text, hodyne.tagset)
    alone = adding(NO_RULES, [rule])
    expected = [
        sentence.words
        for sentence, gold in zip(corpus_strings.sentences, corpus_strings.gold, strict=True)
        if alone.violations(corpus_strings.tagset, gold.tags, gold.subject, whole=True)
    ]
    assert expected
    assert [
        row[0].words for row in rows(Preview(corpus_strings, hodyne.rules, [rule]).excluded)
    ] == expected


@pytest.mark.parametrize("text", ["[ DET NOUN", "after DET need ADJ"])
def test_fixed_and_broken_parses_are_those_of_parsing_everything_again(
    text, hodyne, corpus_strings
):
    rule, words = parse_rule(text, hodyne.tagset), [s.words for s in corpus_strings.sentences]

    def right(rules):
        parses = zip(hodyne.using(rules).parse_all(words), corpus_strings.gold, strict=True)
        return [parse.subject == gold.subject for parse, gold in parses]

    verdicts = list(
        zip(words, right(hodyne.rules), right(adding(hodyne.rules, [rule])), strict=True)
    )
    fixed, broken = finish(
        Preview(corpus_strings, hodyne.rules, [rule]).parses(Reparser(hodyne, corpus_strings))
    )
    assert broken.ids
    assert [row[0].words for row in rows(fixed)] == [w for w, old, new in verdicts if new > old]
    assert [row[0].words for row in rows(broken)] == [w for w, old, new in verdicts if new < old]


def test_a_rule_fixes_the_parses_that_it_forbids_to_go_wrong(hodyne):
    words, tags = ("It", "runs", "."), ("PRON", "VERB", "STOP")
    corpus_strings = CorpusStrings(
        [Sentence(words, Annotation(Kind.DECLARATIVE, tags, (1, 2)))], hodyne.lexicon
    )
    tried = [parse_rule(text, hodyne.tagset) for text in ("< [", "< * *", "[ * *")]
    fixed, broken = finish(
        Preview(corpus_strings, NO_RULES, tried).parses(Reparser(hodyne, corpus_strings))
    )
    ((without, with_them),) = rows(fixed)
    assert (without.subject, with_them.subject, broken.ids) == ((0, 1), (1, 2), [])


def test_a_conflict_marks_its_words_and_skips_untagged_ones_and_disabled_rules(hodyne):
    words = ("If", "so", "the", "pump", "runs", "when", "hot")
    tags = ("SUB", "ADV", "DET", "NOUN", "VERB", "SUB", None)
    corpus_strings = CorpusStrings(
        [Sentence(words, Annotation(Kind.DECLARATIVE, tags, (2, 4)))], hodyne.lexicon
    )

    def lit(text, enabled=True):
        rule = replace(parse_rule(text, hodyne.tagset), enabled=enabled)
        return [example.lit for (example,) in rows(conflicts(corpus_strings, [rule]))]

    assert lit("NOUN ] @verb") == [{3, "]", 4}]
    assert lit("after SUB need @verb") == [{0}]
    assert lit("VERB SUB *") == lit("SUB [") == lit("SUB ADV", enabled=False) == []
    ((example,),) = rows(beyond_limits(corpus_strings, Limits(1, 5)))
    assert example.caption == "The pre-subject has 2 words, and the limit is 1"


def test_a_project_with_nothing_annotated_has_an_empty_preview(hodyne):
    corpus_strings = CorpusStrings([], hodyne.lexicon)
    preview = Preview(corpus_strings, hodyne.rules, [parse_rule("DET VERB", hodyne.tagset)])
    listings = (
        preview.pruned,
        preview.excluded,
        *finish(preview.parses(Reparser(hodyne, corpus_strings))),
    )
    assert (preview.strings, [listing.ids for listing in listings]) == (0, [[]] * 4)


def test_parses_are_right_whichever_tables_came_before(hodyne, short_strings):
    reparser, rng = Reparser(hodyne, short_strings), random.Random(0)
    words = [sentence.words for sentence in short_strings.sentences if sentence.declarative]
    rules, seen = [parse_rule(text, hodyne.tagset) for text in RULES], set()
    for _ in range(25):
        table = adding(rng.choice([hodyne.rules, Rules()]), rng.sample(rules, rng.randint(0, 2)))
        table = replace(table, limits=rng.choice([Limits(), Limits(), Limits(15, 1)]))
        subjects = [parse.subject for parse in finish(reparser.under(table))]
        assert subjects == [parse.subject for parse in hodyne.using(table).parse_all(words)]
        seen.add(tuple(subjects))
    assert len(seen) > 5
