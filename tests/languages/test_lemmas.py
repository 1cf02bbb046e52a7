"""The dictionary's lemmas, with and without a tag."""

import pytest

from workbench.languages.lemmas import lemma_dictionary

ENGLISH = """
    thinking VERB - think | singing VERB - sing | hoping VERB - hope | hopping VERB - hop
    lying VERB - lie | tried VERB - try | used VERB - use | passes VERB - pass | went VERB - go
    felt VERB Tense=Past feel | felt NOUN Number=Sing felt | left VERB - leave | left ADJ - left
    found VERB Number=Plur|Tense=Past find | found VERB VerbForm=Inf found | saw NOUN - saw
    leaves NOUN - leaf | leaves VERB - leave | men NOUN - man | meeting NOUN - meeting
    ’s AUX - be | 's PART - 's | n't PART - not | tired ADJ - tired | bigger ADJ - big
    Bills PROPN - Bills | Bills NOUN Number=Plur bill | thinking - - think
    putting VERB - put | added VERB - add | travelled VERB - travel | gone VERB - go
"""


@pytest.mark.parametrize("case", ENGLISH.strip().replace(" | ", "\n").splitlines())
def test_an_english_lemma_goes_by_the_tag(case):
    word, upos, feats, lemma = (cell.strip("-") for cell in case.split())
    assert lemma_dictionary("en").lemma(word, upos, feats) == lemma


@pytest.mark.parametrize(
    ("code", "word", "upos", "lemma"),
    [
        ("hr", "kućama", "NOUN", "kuća"),
        ("no", "bilene", "NOUN", "bil"),
        ("sv", "Hans", "PROPN", "Hans"),
        ("qaa", "Zomba", "NOUN", "zomba"),
    ],
)
def test_other_languages_reach_their_dictionaries(code, word, upos, lemma):
    assert lemma_dictionary(code).lemma(word, upos) == lemma
