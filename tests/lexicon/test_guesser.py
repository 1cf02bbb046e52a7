import pytest
from pytest import approx

from workbench.corpus.tagset import Tag, Tagset
from workbench.lexicon.guesser import Guesser

TAGSET = Tagset("toy", tuple(map(Tag, "NVDXM")), classes={"open": ("N", "V")})


def guesser_of(words_by_tag, times=1):
    counts = {word: {tag: times} for tag, words in words_by_tag.items() for word in words.split()}
    return Guesser(TAGSET, counts, {})


def test_without_evidence_the_open_tags_share_evenly():
    assert guesser_of({}).guess("zorp", ()) == {"N": 0.5, "V": 0.5}


def test_common_words_say_nothing_of_unknown_ones():
    assert guesser_of({"D": "the"}, times=4).guess("blithe", ()) == {"N": 0.5, "V": 0.5}
    assert "D" in guesser_of({"D": "the"}, times=3).guess("blithe", ())


def test_each_sharper_clue_is_smoothed_by_the_vaguer_one():
    guesser = guesser_of({"V": "ab cb db", "N": "ax"})
    # Lower case: (3 + 4 × 1/2) / (4 + 4) = 5/8. Then "b": (3 + 4 × 5/8) / (3 + 4) = 11/14.
    assert guesser.guess("zz", ()) == approx({"V": 5 / 8, "N": 3 / 8})
    assert guesser.guess("zb", ()) == approx({"V": 11 / 14, "N": 3 / 14})
    # Then "ab": (1 + 4 × 11/14) / (1 + 4) = 29/35.
    assert guesser.guess("zab", ()) == approx({"V": 29 / 35, "N": 6 / 35})


@pytest.mark.parametrize(
    ("word", "tag"), [("zorped", "V"), ("Zorped", "N"), ("3.14", "D"), ("=>", "X"), ("A4", "M")]
)
def test_shape_and_ending_decide(word, tag):
    rare = {"V": "oiled fixed used", "N": "Fred Ted Ned", "D": "1 2,5 70 8", "X": "% & ++ ~"}
    shares = guesser_of(rare | {"M": "B2 x86 3rd M8"}).guess(word, ())
    assert max(shares, key=shares.get) == tag


def test_a_tag_in_the_word_list_is_never_guessed_away():
    listed = {f"{'a' * length}s": ("N", "V") for length in range(1, 200)}
    shares = Guesser(TAGSET, {word: {"N": 1} for word in listed}, listed).guess("baas", ("N", "V"))
    assert shares["N"] > shares["V"] > 0.05
