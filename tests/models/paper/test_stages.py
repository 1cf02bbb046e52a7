"""The strings that each stage learns from, and how it chooses among them."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import default_tagset
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.grammar.strings import Strings
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.selector import RankedStrings
from workbench.models.paper.training_set import TrainingSet
from workbench.models.settings import Stage

LEXICON = Lexicon(
    default_tagset(),
    {"pumps": {"NOUN-PL": 90, "VERB-SG": 50}, "leak": {"VERB-PL": 99}, "old": {"ADJ": 99}},
)


def sentence_of(words, tags, subject, head=None):
    return Sentence(tuple(words.split()), Annotation(Kind.DECLARATIVE, tags, subject, head))


def classes(training_set):
    """Each string that the training set gives, and whether it counts as correct."""
    strings = training_set.sample()
    found = dict(
        zip(map(" ".join, strings), training_set.is_correct(strings).tolist(), strict=True)
    )
    assert len(found) == len(strings)
    return found


def test_a_short_sentence_teaches_all_its_strings():
    sentence = sentence_of("pumps leak", ("NOUN", "VERB"), (0, 1))
    wrong = ["[ VERB ] VERB", "[ NOUN VERB ]", "[ VERB VERB ]", "NOUN [ VERB ]", "VERB [ VERB ]"]
    assert classes(TrainingSet.of_subjects([sentence, Sentence(("old",))], LEXICON, Rules())) == {
        "< [ NOUN ] VERB": True
    } | {f"< {string}": False for string in wrong}
    assert len(classes(TrainingSet.of_subjects([sentence], LEXICON, Rules(), given_tags=True))) == 3


def test_a_tag_that_nobody_gave_makes_no_string_wrong():
    sentence = sentence_of("pumps leak", (None, "VERB"), (0, 1))
    found = classes(TrainingSet.of_subjects([sentence], LEXICON, Rules()))
    assert found["< [ NOUN ] VERB"] and "< [ VERB ] VERB" not in found


def test_the_correct_string_is_taught_even_if_nothing_allows_it():
    sentence = sentence_of("old pumps leak", ("DET", "NOUN", "VERB"), (0, 2))
    rules = Rules((Prohibition(("*", "]")),), limits=Limits(subject=1))
    assert classes(TrainingSet.of_subjects([sentence], LEXICON, rules)) == {
        "< [ DET NOUN ] VERB": True
    }


def test_the_head_stage_reads_the_subject_alone_in_fine_tags():
    marked = sentence_of("leak old pumps leak", ("VERB", "ADJ", "NOUN", "VERB"), (1, 3), 2)
    headless = replace(marked, annotation=replace(marked.annotation, head=None))
    assert classes(TrainingSet.of_heads([headless, marked], LEXICON)) == {
        "[ ADJ { NOUN-PL } ]": True,
        "[ { ADJ } NOUN-PL ]": False,
    }


def test_the_head_stage_has_weights_of_its_own(hodyne):
    weights = hodyne.weights(Stage.HEAD)
    weight = dict(zip(weights.names, weights.values, strict=True))
    assert weight["{ NOUN-PL"] > weight["{ ADJ"]


def test_hodyne_links_a_tuple_only_to_the_classes_that_it_was_seen_in(hodyne):
    weights = hodyne.weights()
    assert np.array_equal(np.isnan(weights.yes), weights.in_correct == 0)
    assert np.array_equal(np.isnan(weights.no), weights.in_wrong == 0)
    assert np.isnan(weights.yes).any()


def test_the_winner_is_nearly_always_the_best_of_all_strings_by_exact_gamma(hodyne, small_corpus):
    selector = hodyne.subject_selector
    training_set = TrainingSet.of_subjects(
        small_corpus, hodyne.lexicon, hodyne.rules, given_tags=True
    )
    every, best = training_set.lattice.sample(200), np.full(len(training_set), -np.inf)
    assert len(every) == training_set.lattice.counts().sum()
    np.maximum.at(best, every.sentences, selector.net.gammas(selector.space.vectors(every)))
    ranking = selector.rank(training_set.lattice)
    assert np.isclose(ranking.gammas[ranking.winning], best).mean() > 0.98


def test_a_margin_is_the_lead_over_the_best_rival_of_the_same_sentence():
    strings = Strings(("<",), np.zeros((6, 1), np.int8), np.array([0, 0, 0, 2, 3, 3]))
    ranking = RankedStrings(strings, np.array([5.0, 3, -1, 7, 1, 0.5]))
    assert ranking.margins == approx([2, -2, -6, 0, 0.5, -0.5])


def test_rules_that_leave_no_string_are_set_aside_and_the_parse_says_so(hodyne):
    words = [["The", "pump", "is", "dry", "."]]
    (parse,) = hodyne.using(Rules((Prohibition(("*", "]")),))).parse(words)
    assert (parse.subject, parse.head, parse.rules_relaxed) == ((0, 2), 1, True)
    assert not hodyne.parse(words)[0].rules_relaxed


def test_a_sentence_without_words_is_refused(hodyne):
    with pytest.raises(WorkbenchError, match="no words"):
        hodyne.parse([["Oil"], []])


def test_the_head_is_checked_against_the_verb(hodyne):
    agreeing, clashing = hodyne.parse([["The", "pumps", v, "dry", "."] for v in ("are", "is")])
    assert agreeing.disagreement is None
    assert (clashing.disagreement.head, clashing.disagreement.verb) == (1, 2)
