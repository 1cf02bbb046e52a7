from dataclasses import replace

import numpy as np
import pytest

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.inspect.rules.conflicts import beyond_limits, conflicts
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.effects import Effect
from workbench.features.inspect.rules.preview import Preview
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Limits, Rules

RULES = [
    "NOUN ]",
    "[ * ]",
    "DET @open NOUN",
    "< DET",
    "after DET need NOUN",
    '[ "the"',
    "DET in subject",
]


def rows(listing):
    return [listing.row(place) for place in range(len(listing.ids))]


def test_a_word_rule_has_an_example_in_every_long_sentence(small_corpus, hodyne):
    long = [s for s in small_corpus if s.declarative and len(s.words) > 20][:12]
    rule = parse_rule('"the" ]', Rules().vocabulary(hodyne.tagset))
    examples = rows(Preview(CorpusStrings(long, hodyne.lexicon), Rules(), [rule]).pruned)
    assert {each.words[each.subject[1] - 1].lower() for (each,) in examples} == {"the"}


@pytest.mark.parametrize("text", RULES)
def test_the_pruned_strings_are_those_that_listing_finds(text, hodyne, short_strings, every_string):
    corpus_strings, rule = short_strings, parse_rule(text, Rules().vocabulary(hodyne.tagset))
    sentences = [sentence for sentence in corpus_strings.sentences if sentence.declarative]
    before, after = (
        [every_string(sentence, corpus_strings.lexicon, rules) for sentence in sentences]
        for rules in (hodyne.rules, adding(hodyne.rules, [rule]))
    )
    pruned = [old - new for old, new in zip(before, after, strict=True) if old != new]
    preview = Preview(corpus_strings, hodyne.rules, [rule])
    assert pruned
    assert preview.median == tuple(np.median(list(map(len, each))) for each in (before, after))
    for (example,), lost in zip(rows(preview.pruned), pruned, strict=True):
        assert example.string in lost
        assert example.lit


@pytest.mark.parametrize("text", RULES)
def test_every_sentence_that_a_rule_excludes_is_listed(text, hodyne, corpus_strings):
    rule = parse_rule(text, Rules().vocabulary(hodyne.tagset))
    alone = Rules().only([rule])
    expected = [
        sentence.words
        for sentence, gold in zip(corpus_strings.sentences, corpus_strings.gold, strict=True)
        if alone.violations(corpus_strings.tagset, sentence.words, gold.tags, gold.spans)
    ]
    assert expected
    assert [
        row[0].words for row in rows(Preview(corpus_strings, hodyne.rules, [rule]).excluded)
    ] == expected


def test_a_conflict_marks_its_words_and_skips_untagged_ones_and_disabled_rules(hodyne):
    words = ("If", "so", "the", "pump", "runs", "when", "hot")
    tags = ("SUB", "ADV", "DET", "NOUN", "VERB", "SUB", None)
    corpus_strings = CorpusStrings(
        [Sentence(words, Annotation(Kind.DECLARATIVE, tags, (2, 4)))], hodyne.lexicon
    )

    def lit(text, enabled=True):
        rule = replace(parse_rule(text, Rules().vocabulary(hodyne.tagset)), enabled=enabled)
        return [example.lit for (example,) in rows(conflicts(corpus_strings, Rules((rule,))))]

    assert lit("NOUN ] @verb") == [{3, "]", 4}]
    assert lit('"PUMP" in subject') == [{3}]
    assert lit("after SUB need @verb") == [{0}]
    assert lit("VERB SUB *") == lit("SUB [") == lit("SUB ADV", enabled=False) == []
    ((example,),) = rows(beyond_limits(corpus_strings, Limits(1, 5)))
    assert example.caption == "The pre-subject has 2 words, and the limit is 1"


def test_a_project_with_nothing_annotated_has_an_empty_preview(hodyne):
    corpus_strings = CorpusStrings([], hodyne.lexicon)
    preview = Preview(
        corpus_strings, hodyne.rules, [parse_rule("DET VERB", Rules().vocabulary(hodyne.tagset))]
    )
    listings = preview.pruned, preview.excluded, *preview.parses(Effect(0))
    assert (preview.prunes, [listing.ids for listing in listings]) == (0, [[]] * 4)
