"""The shipped model, as a user meets it."""

import itertools
import statistics

import pytest
from pytest import approx

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.evaluation.testing import evaluate
from workbench.grammar.rules import Prohibition, Rules
from workbench.models.calibration import expected_error
from workbench.models.explanation import contest, ranked_parses
from workbench.store.model_file import SHIPPED_MODEL

DEV = ("ewt-ud-dev", "gum-ud-dev", "lines-ud-dev")


MARKED = [
    "[ The old { pump } ] leaks .",
    "When the pump stops , [ the { pressure } in the pipes ] falls quickly .",
    "[ The { bolts } that hold the cover in place ] must be tightened every month .",
    "[ A { report } published by the ministry on Friday ] said that prices had risen .",
    '" We have no plans to sell , " [ the { chairman } ] said .',
    "[ { Cleaning } the filter ] takes ten minutes .",
    "[ { There } ] are two valves .",
    "Close the valve before you start the engine .",
    "Routine maintenance of the cooling system",
    "No , thanks .",
]


def bracketed(found):
    words = list(found.words)
    if found.subject:
        words[found.head] = f"{{ {words[found.head]} }}"
        words.insert(found.subject[1], "]")
        words.insert(found.subject[0], "[")
    return " ".join(words)


def test_it_mostly_finds_subject_and_head_or_their_absence(parse):
    parses = [parse(" ".join(w for w in marked.split() if w not in "[]{}")) for marked in MARKED]
    wrong = set(map(bracketed, parses)) - set(MARKED)
    assert len(wrong) <= 1, wrong
    assert all((found.kind is Kind.NO_SUBJECT) == (found.subject is None) for found in parses)


def test_questions_and_most_inverted_sentences_are_flagged(parse):
    inverted = (
        '" The pump is leaking , " said the engineer .',
        "Here is the report .",
        "Attached are the drawings for the new pump .",
    )
    assert parse("Does the pump leak ?").kind is Kind.QUESTION
    assert sum(parse(text).kind is Kind.INVERTED for text in inverted) >= 2


def test_it_has_no_length_limits(english, parse):
    before = "When the oil in the sump of the engine at the back of the boat is too cold to flow ,"
    subject = "the pressure in the long pipe between the pump in the bilge and the tank on the deck"
    found, first = parse(f"{before} {subject} is low ."), len(before.split())
    assert found.subject == (first, first + len(subject.split()))
    assert len(list(english.rules.limits.exceeded(found.subject))) == 2
    assert not english.violations(found)


def test_the_named_weights_of_a_parse_add_up_to_its_gamma(english, small_corpus):
    weights = dict(zip(english.weights().names, english.weights().values, strict=True))
    assert len(weights) == len(english.weights().names)
    for sentence in small_corpus[::40]:
        for parse in ranked_parses(english, sentence.words, count=4):
            parts = [(part.name, part.value) for part in english.parts(parse)]
            assert sum(value for _, value in parts) == approx(parse.gamma, abs=1e-3)
            for name, value in parts if parse.proposal is None else ():
                assert name.startswith("lexicon") or abs(value) == approx(abs(weights[name]))


def test_any_span_that_a_user_drags_out_is_explained(english, parse):
    winner, forbidden = parse("If it leaks , the pump 's seal needs work ."), 0
    for first, end in itertools.combinations(range(len(winner.words) + 1), 2):
        (rival,) = ranked_parses(english, winner.words, Marks(first, end), count=1)
        result = contest(english, winner, rival)
        assert rival.subject == (first, end)
        assert bool(result.violations) == rival.rules_relaxed
        assert result.violations or winner.gamma - rival.gamma >= 0
        assert sum(value for _, value in result.differences) == approx(
            winner.gamma - rival.gamma, abs=1e-3
        )
        forbidden += bool(result.violations)
    assert 0 < forbidden < 60


def test_a_tag_that_the_lexicon_lacks_is_explained_too(english, parse):
    winner = parse("The pump leaks .")
    (rival,) = ranked_parses(english, winner.words, Marks(tags={0: "VERB", 1: "ADV"}), count=1)
    result = contest(english, winner, rival)
    assert rival.tags[:2] == ("VERB", "ADV") and winner.gamma - rival.gamma > 0
    assert sum(value for _, value in result.differences) == approx(
        winner.gamma - rival.gamma, abs=1e-3
    )


@pytest.mark.parametrize("ban", ["[ DET", "NOUN ] VERB", "NOUN NOUN", "< VERB", "] @verb"])
def test_no_parse_breaks_a_prohibition_without_saying_so(english, small_corpus, ban):
    strict = english.using(Rules((Prohibition(tuple(ban.split())),)))
    sentences = [sentence.words for sentence in small_corpus]
    assert any(map(strict.violations, english.parse(sentences)))
    parses = strict.parse(sentences)
    assert all(bool(strict.violations(parse)) == parse.rules_relaxed for parse in parses)
    assert sum(parse.rules_relaxed for parse in parses) < len(parses) / 2


def test_rules_that_leave_nothing_are_set_aside(english, parse):
    words = ["The", "pump", "leaks", "."]
    (found,) = english.using(Rules((Prohibition(("*", "*")), Prohibition(("*", "]"))))).parse(
        [words]
    )
    assert found.rules_relaxed and found.subject == parse(" ".join(words)).subject


def test_the_quick_search_seldom_misses_what_the_exact_one_finds(english, small_corpus):
    rankings = (english.first.lattice.ranked(s.words, Marks(), 2) for s in small_corpus)
    assert sum(ranked[-1].gamma > ranked[0].gamma for ranked in rankings) <= 2


def test_only_the_winner_counts_as_yes_for_correct_d(english):
    right, wrong = (
        Sentence(("It", "works"), Annotation(Kind.DECLARATIVE, (None, None), span))
        for span in ((0, 1), (1, 2))
    )
    free = english.using(Rules())  # Two words have four spans, if “no subject” is one.
    assert free.signs([right]) == (4, 3, 4)
    assert free.signs([right, wrong]) == (6, 6, 8)


def test_a_full_cache_of_words_changes_no_parse(english, small_corpus, monkeypatch):
    sentences = [sentence.words for sentence in small_corpus[:60]]
    monkeypatch.setattr("workbench.lexicon.word_cache._MOST_WORDS", 20)
    forgetful = english.using()
    assert forgetful.parse(sentences) == english.parse(sentences)
    assert len(forgetful.first.lattice._batcher._rows) <= 20


def test_it_is_small_and_was_not_taught_the_starter_corpus(english, small_corpus):
    assert SHIPPED_MODEL.stat().st_size < 40e6
    assert not any(map(english.lexicon.has_seen, small_corpus))
    assert finish(evaluate(english, small_corpus)).measures["correct_a"] > 90


def test_its_accuracy_and_confidence_on_the_dev_treebanks(english, treebank):
    results = [finish(evaluate(english, treebank(name))) for name in DEV]
    assert statistics.mean(result.measures["correct_a"] for result in results) >= 91
    assert statistics.mean(result.measures["head"] for result in results) >= 91.5
    assert results[0].measures["no_subject"] >= 92
    for result in results:
        answers = [answer for answer in result.answers if answer.sentence.in_scope]
        right = [answer.verdict["main_subject"] for answer in answers]
        confidences = [answer.analysis.confidence for answer in answers]
        assert expected_error(confidences, right) < 5
        doubted = [is_right for c, is_right in zip(confidences, right, strict=True) if c < 0.8]
        assert statistics.mean(doubted) < 0.8  # A constant confidence could be calibrated too.
