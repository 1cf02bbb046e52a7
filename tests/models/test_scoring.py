from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.corpus.spans import main_subject
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.models.parse import Parse
from workbench.models.scoring import evaluate, judge, percentages

WORDS = ("Then", "Ada", "Byron", "has", "oiled", "the", "pump", ".")
TAGS = ("ADV", "NOUN", "NOUN", "AUX", "PASTP", "DET", "NOUN", "STOP")
GOLD = Annotation(Kind.DECLARATIVE, TAGS, (1, 3), 1, name_words=(2,))
ALL = {"correct_a", "correct_b", "correct_c", "head"}


def parse_of(subject=(1, 3), head=1, mistagged=None):
    tags = tuple("OTHER" if index == mistagged else tag for index, tag in enumerate(TAGS))
    return Parse(Kind.DECLARATIVE, tags, tags, main_subject(subject, head), WORDS, 0.0, 1.0)


@pytest.mark.parametrize(
    ("parse", "wrong"),
    [
        (parse_of(), set()),
        (parse_of(mistagged=0), {"correct_c"}),
        (parse_of(mistagged=2), {"correct_b", "correct_c"}),
        (parse_of(mistagged=5), {"correct_c"}),
        (parse_of(mistagged=6), set()),
        (parse_of(head=2), set()),
        (parse_of((0, 3)), ALL - {"head"}),
        (parse_of((0, 3), head=0), ALL),
        (parse_of(None, None), ALL),
    ],
)
def test_each_measure_asks_what_it_should(parse, wrong):
    assert judge(GOLD, parse) == {measure: measure not in wrong for measure in ALL}


def test_what_nobody_annotated_is_not_judged():
    bare = Annotation(Kind.DECLARATIVE, (None,) * len(WORDS), (1, 3))
    assert judge(bare, parse_of(mistagged=1)) == {"correct_a": True}


def test_each_percentage_is_of_the_sentences_that_it_applies_to():
    heading = Annotation(Kind.NO_SUBJECT, TAGS)
    parses = [parse_of(), parse_of(None, None), parse_of(), parse_of()]
    verdicts = [judge(GOLD, parse) for parse in parses[:2]] + [judge(heading, p) for p in parses]
    assert percentages(verdicts) == dict.fromkeys(ALL, 50) | {"no_subject": 25}


def test_only_sentences_in_scope_are_scored(hodyne):
    others = [Sentence(WORDS), Sentence(WORDS, replace(GOLD, kind=Kind.QUESTION))]
    with pytest.raises(WorkbenchError, match="no sentence is annotated"):
        finish(evaluate(hodyne, others))
    heading = Sentence(WORDS, Annotation(Kind.NO_SUBJECT, TAGS))
    result = finish(evaluate(hodyne, [*others, heading]))
    assert result.sentences == [heading]
    assert {name for name, score in result.scores.items() if score is not None} == {"no_subject"}


@pytest.mark.parametrize(
    ("rules", "edits", "cause", "measure"),
    [
        (Rules(limits=Limits(subject=1)), {}, "the length limits", "correct_a"),
        (Rules((Prohibition(("ADV", "[")),)), {}, "the prohibition ADV [", "correct_c"),
        (Rules(), {"ada": ("ADJ",)}, "a tag that the lexicon lacks", "correct_b"),
    ],
)
def test_a_string_out_of_reach_is_an_error_with_its_cause(hodyne, rules, edits, cause, measure):
    model = hodyne.using(rules, replace(hodyne.lexicon, edits=edits))
    result = finish(evaluate(model, [Sentence(WORDS, GOLD)] * 2))
    assert (result.scores[measure], result.excluded) == (0, {cause: 2})


def test_given_tags_put_the_lexicon_aside(hodyne):
    model = hodyne.using(lexicon=replace(hodyne.lexicon, edits={"ada": ("ADJ",)}))
    result = finish(evaluate(model, [Sentence(WORDS, GOLD)], given_tags=True))
    assert (result.parses[0].tags, result.excluded) == (TAGS, {})


def test_correct_d_counts_the_signs_of_all_strings_of_a_short_sentence(hodyne):
    tags = ("PRON", "VERB", "STOP")
    sentence = Sentence(("It", "leaks", "."), Annotation(Kind.DECLARATIVE, tags, (0, 1)))
    model = hodyne.using(Rules())
    every = [
        replace(parse_of(), tags=tags, spans=main_subject((first, end)))
        for first in range(3)
        for end in range(first + 1, 4)
    ]
    right = sum(
        (sum(part.value for part in model.parts(parse)) > 0) == (parse.subject == (0, 1))
        for parse in every
    )
    scores = finish(evaluate(model, [sentence], given_tags=True)).scores
    assert (scores["correct_d"], scores["always_no"]) == (100 * right / 6, 100 * 5 / 6)


def test_batches_lose_no_sentence(hodyne, small_corpus):
    result = finish(evaluate(hodyne, small_corpus))
    assert [parse.words for parse in result.parses] == [s.words for s in small_corpus]
    correct_strings = result.signs.strings - result.signs.wrong_strings
    assert correct_strings == sum(sentence.declarative for sentence in small_corpus)
