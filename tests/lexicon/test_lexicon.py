import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from workbench.corpus.analysis import Kind
from workbench.corpus.retagging import from_english, retag
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.languages.english.word_list import english_words
from workbench.lexicon.lexicon import Lexicon

TAGSET = default_tagset()
EMPTY = Lexicon(TAGSET)
COUNTED = Lexicon(
    TAGSET,
    {
        "the": {"DET": 990, "PRON-SG": 1},
        "leaks": {"VERB-SG": 60, "NOUN-PL": 40},
        "bill": {"NOUN-SG": 50},
        "Bill": {"NAME-SG": 50},
        "n't": {"ADV": 90},
    },
)


def tagged(text):
    words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(words, Annotation(Kind.TAGS_ONLY, tuple(tag or None for tag in tags)))


def test_candidates_come_likeliest_first_and_rare_slips_are_left_out():
    assert COUNTED.candidates("leaks") == ("VERB", "NOUN")
    assert COUNTED.fine_candidates("leaks") == ("VERB-SG", "NOUN-PL")
    assert COUNTED.candidates("the") == ("DET",)
    assert "PRON" in COUNTED.candidates("the", floor=0)
    assert COUNTED.candidates("leaks", floor=1) == ("VERB",)


def test_a_words_own_case_counts_most_and_typographic_marks_do_not_matter():
    assert COUNTED.fine_candidates("Bill") == ("NAME-SG", "NOUN-SG")
    assert COUNTED.fine_candidates("bill") == ("NOUN-SG", "NAME-SG")
    assert COUNTED.candidates("THE") == ("DET",)
    assert COUNTED.candidates("n’t") == ("ADV",)
    assert COUNTED.knows("N’T") and not COUNTED.knows("zorp")


def test_refining_picks_the_words_own_fine_tag_or_else_the_tags_first():
    assert [COUNTED.refine("leaks", tag) for tag in ("NOUN", "PRON")] == ["NOUN-PL", "PRON-SG"]
    assert COUNTED.fine_tags(tagged("leaks/VERB the/")) == ("VERB-SG", None)
    assert COUNTED.fine_tags(Sentence(("leaks",))) == (None,)


def test_an_uncounted_word_is_refined_as_the_tagset_names_it():
    assert [EMPTY.refine(word, "AUX") for word in ("Are", "must")] == ["AUX-PL", "MODAL"]
    assert Lexicon(TAGSET, {"you": {"PRON-SG": 1}}).refine("you", "PRON") == "PRON-SG"


@pytest.mark.parametrize("word", ["", " ", "zorp", "İ", "水", "🙂", "3½", "x" * 5000])
def test_any_word_has_a_candidate_and_shares_that_add_up(word):
    for lexicon in (EMPTY, COUNTED):
        assert set(lexicon.candidates(word)) & set(TAGSET.names)
        assert sum(share for _, share in lexicon.likelihoods(word)) == approx(1)


def test_an_edit_names_all_of_a_words_tags_in_any_case():
    edited = replace(COUNTED, edits={"leaks": ("NOUN", "ADJ"), "zorp": ("CONJ",)})
    assert edited.fine_candidates("Leaks") == ("NOUN-PL", "ADJ")
    assert edited.candidates("zorp") == ("CONJ",) and edited.knows("Zorp")


def test_a_wording_is_counted_once_and_can_be_taken_out_again():
    first, second = tagged("oil/NOUN drips/VERB ,/"), tagged("oil/VERB it/PRON")
    both = EMPTY.including([first, first, second, Sentence(("bare",))]).including([second])
    assert both.counts["oil"] == {"NOUN-SG": 1, "VERB-BASE": 1}
    assert set(both.counts) == {"oil", "drips", "it"}
    rest = both.without([first, tagged("it/PRON oil/VERB")])
    assert rest.to_dict() == EMPTY.including([second]).to_dict()
    assert [rest.has_seen(first), rest.has_seen(second), both.has_seen(first)] == [
        False,
        True,
        True,
    ]
    assert not EMPTY.counts


def test_it_comes_back_from_json():
    lexicon = replace(COUNTED, listed={"run": ("VERB-BASE",)}, edits={"oil": ("NOUN",)})
    lexicon = lexicon.including([tagged("café/NOUN")])
    again = Lexicon.from_dict(TAGSET, json.loads(json.dumps(lexicon.to_dict())))
    assert again.to_dict() == lexicon.to_dict()


def test_the_word_list_gives_each_form_its_own_tags():
    words = english_words()
    assert words["leaks"] == {"NNS", "VBZ"}
    assert words["leaked"] == {"VBD", "VBN"}
    assert words["took"] == {"VBD"}
    assert "NNS" not in words["oil"]
    assert set(Lexicon.from_word_list(TAGSET).candidates("Leaks")) == {"NOUN", "VERB"}


def test_another_languages_tagset_gets_no_english_words():
    lexicon = Lexicon.from_word_list(Tagset("toy", (Tag("N"), Tag("V"))))
    assert not lexicon.knows("leaks")
    assert lexicon.candidates("leaks") == ("N", "V")


def test_the_candidates_hold_99_percent_of_the_tags_of_new_text(treebank):
    lexicon = Lexicon.from_word_list(TAGSET).including(treebank("ewt-ud-train"))
    found = [
        (tag, lexicon.candidates(word))
        for sentence in treebank("ewt-ud-dev")
        for word, tag in zip(sentence.words, sentence.annotation.tags, strict=True)
    ]
    assert sum(tag in options for tag, options in found) > 0.99 * len(found)
    assert sum(len(options) for _, options in found) < 1.7 * len(found)


TOKENS = st.tuples(
    st.sampled_from(["leaks", "Leaks", "peaks", "bill", "Bill", "mill", "4b", "’s"]),
    st.sampled_from(["NOUN", "VERB", "ADJ"]),
)
TEXTS = st.lists(st.lists(TOKENS.map("/".join), min_size=1, max_size=3).map(" ".join), max_size=8)


@given(TEXTS, TEXTS, st.integers(0, 8))
def test_a_recounted_lexicon_answers_as_one_that_was_counted_afresh(first, second, dropped):
    old = Lexicon(TAGSET, COUNTED.including(map(tagged, first)).counts)
    new = old.including(map(tagged, second)).without(map(tagged, second[:dropped]))
    new = replace(new, counts={word: tags for word, tags in new.counts.items() if word != "mill"})
    afresh = Lexicon(TAGSET, new.counts)
    assert new.any_case == afresh.any_case
    for word in ("leaks", "Bill", "mill", "freaks", "Chill", "7c"):
        assert new.likelihoods(word) == afresh.likelihoods(word)
    assert old.any_case == Lexicon(TAGSET, old.counts).any_case


@pytest.mark.parametrize("now", ["oil/ drips/", "oil/VERB drips/NOUN"])
def test_taking_a_sentence_out_removes_the_tags_that_were_counted(now):
    other = EMPTY.including([tagged("oil/VERB it/PRON")])
    both = other.including([tagged("oil/NOUN drips/VERB")])
    stored = Lexicon.from_dict(TAGSET, json.loads(json.dumps(both.to_dict())))
    assert stored.without([tagged(now)]).to_dict() == other.to_dict()


def test_a_sentence_whose_counted_tags_are_unknown_is_never_called_unseen():
    data = EMPTY.including([sentence := tagged("oil/NOUN drips/VERB")]).to_dict()
    del data["seen_tags"]
    rest = Lexicon.from_dict(TAGSET, data).without([sentence])
    assert rest.has_seen(sentence) and rest.knows("drips")


def test_a_retagged_lexicon_can_still_take_a_sentence_out():
    merged = retag(TAGSET, "DET", "ADJ").tagset
    lexicon = EMPTY.including([sentence := tagged("the/DET old/ADJ oil/NOUN")])
    ours = lexicon.retagged(merged, from_english(merged))
    assert ours.counts["the"] == {"ADJ": 1} and not ours.without([sentence]).counts
