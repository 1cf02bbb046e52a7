from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish, recording
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan, main_subject
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.scorer import judge
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.testing import evaluate, score, score_sheet
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.parse import Parse
from workbench.models.settings import Net, Settings
from workbench.services.training import TrainingData

WORDS = ("Then", "Ada", "Byron", "has", "oiled", "the", "pump", ".")
TAGS = ("ADV", "NOUN", "NOUN", "AUX", "PASTP", "DET", "NOUN", "STOP")
GOLD = Annotation(Kind.DECLARATIVE, TAGS, (1, 3), 1, name_words=(2,))
ALL = {"correct_a", "correct_b", "correct_c", "head"}


def parse_of(subject=(1, 3), head=1, mistagged=None):
    tags = tuple("OTHER" if index == mistagged else tag for index, tag in enumerate(TAGS))
    return Parse(Kind.DECLARATIVE, tags, tags, main_subject(subject, head), WORDS, 0.0, 1.0)


def scores_of(golds, analyses, labels=()):
    return ParserScores.of([Sentence(WORDS, gold) for gold in golds], analyses, labels)


def analysis(kind, *spans, checked=()):
    marked = tuple(LabelledSpan(label, span, None, clause) for label, span, clause in spans)
    return Annotation(kind, (None,) * len(WORDS), spans=marked, checked=frozenset(checked))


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
    verdict = judge(GOLD, parse)
    assert verdict.pop("main_subject") == verdict["correct_a"]
    assert verdict == {measure: measure not in wrong for measure in ALL}


def test_what_nobody_annotated_is_not_judged():
    bare = Annotation(Kind.DECLARATIVE, (None,) * len(WORDS), (1, 3))
    assert judge(bare, parse_of(mistagged=1)) == {"correct_a": True, "main_subject": True}


def test_each_percentage_is_of_the_sentences_that_it_applies_to():
    heading = Annotation(Kind.NO_SUBJECT, TAGS)
    parses = [parse_of(), parse_of(None, None), parse_of(), parse_of()]
    scores = scores_of([GOLD] * 2 + [heading] * 4, parses[:2] + parses)
    others = {"no_subject": 25, "main_subject": 100 / 3}
    assert scores.measures == dict.fromkeys(ALL, 50) | others


def test_the_papers_measures_count_only_sentences_in_scope(hodyne):
    unchecked = [Sentence(WORDS), Sentence(WORDS, replace(GOLD, kind=Kind.OUT_OF_SCOPE))]
    with pytest.raises(WorkbenchError, match="no sentence is annotated"):
        finish(score_sheet(hodyne, unchecked))
    question = Sentence(WORDS, replace(GOLD, kind=Kind.QUESTION))
    heading = Sentence(WORDS, Annotation(Kind.NO_SUBJECT, TAGS))
    sheet = finish(score_sheet(hodyne, [*unchecked, question, heading]))
    scored = {name for name, percent in sheet.measures.items() if percent is not None}
    assert (sheet.in_scope, scored) == ([heading], {"no_subject", "main_subject"})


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
    assert (result.measures[measure], result.excluded) == (0, {cause: 2})


def test_given_tags_put_the_lexicon_aside(hodyne):
    model = hodyne.using(lexicon=replace(hodyne.lexicon, edits={"ada": ("ADJ",)}))
    result = finish(evaluate(model, [Sentence(WORDS, GOLD)], given_tags=True))
    assert (result.answers[0].analysis.tags, result.excluded) == (TAGS, {})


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
    scores = finish(evaluate(model, [sentence], given_tags=True)).measures
    assert (scores["correct_d"], scores["always_no"]) == (100 * right / 6, 100 * 5 / 6)


def test_batches_lose_no_sentence(hodyne, small_corpus):
    result = finish(evaluate(hodyne, small_corpus))
    assert [answer.analysis.words for answer in result.answers] == [s.words for s in small_corpus]
    correct_strings = result.signs.strings - result.signs.wrong_strings
    assert correct_strings == sum(sentence.declarative for sentence in small_corpus)


def test_a_label_is_scored_by_exact_spans_and_only_where_it_was_checked():
    first, second, other = ("place", (0, 2), None), ("place", (4, 6), None), ("place", (4, 7), None)
    golds = [analysis(Kind.TAGS_ONLY, first, second, checked=["place"]), analysis(Kind.TAGS_ONLY)]
    found = [analysis(Kind.TAGS_ONLY, first, other, ("place", (7, 8), None))] * 2
    ((label, score),) = scores_of(golds, found, ["place", "time"]).tallies.items()
    assert (label, score) == ("place", (1, 3, 2))
    assert (score.missed, score.made_up, score.f1) == (1, 2, 40)


def test_the_main_subject_counts_in_every_kind_of_sentence_that_says_where_it_is():
    main, embedded = ("subject", (1, 2), 0), ("subject", (1, 2), 1)
    golds = [
        analysis(Kind.QUESTION, main),
        analysis(Kind.QUESTION, embedded, checked=["subject"]),
        analysis(Kind.NO_SUBJECT),
        analysis(Kind.INVERTED, main),
        analysis(Kind.TAGS_ONLY),
    ]
    found = [analysis(Kind.DECLARATIVE, main)] * 4 + [analysis(Kind.NO_SUBJECT)]
    assert scores_of(golds, found).measures["main_subject"] == 50
    assert scores_of(golds[-1:], found[-1:]).measures == {}


def test_the_curve_of_training_ends_at_the_scorers_figures(small_corpus):
    data = TrainingData(small_corpus[:30], Lexicon(default_tagset()), Rules())
    test, epochs = small_corpus[30:90], []
    steps = data.train(Settings(Net.STRUCTURED, epochs=1), test, curves=True)
    scores = finish(score(finish(recording(steps, epochs)), test)).measures
    for measure in "correct_a", "head":
        assert epochs[-1].measures[f"test {measure}"] == pytest.approx(scores[measure])
