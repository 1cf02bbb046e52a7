import pytest

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.repeated_split import (
    WordSplit,
    sentences_to_split,
    split_everywhere,
)


@pytest.mark.parametrize(
    ("word", "typed", "other", "pieces"),
    [
        ("l'eau", "l' eau", "L’Inde", "L’ Inde"),
        ("l'eau", "l' eau", "l'", ""),
        ("l'eau", "l' eau", "d'eau", ""),
        ("celui-ci", "celui -ci", "celle-ci", "celle -ci"),
        ("wasi=pi", "wasi =pi", "urqu=pi", "urqu =pi"),
        ("cannot", "can not", "Cannot", "Can not"),
        ("cannot", "can not", "candle", ""),
        ("du", "de + le", "Du", "De + le"),
        ("Du", "De + le", "du", "de + le"),
        ("du", "de + le", "dur", ""),
    ],
)
def test_a_clitic_comes_off_any_word_and_another_split_keeps_to_its_own(word, typed, other, pieces):
    assert " ".join(WordSplit(word, tuple(typed.split()), "fr").pieces_of(other)) == pieces


def test_a_contraction_becomes_a_multiword_token_once(project):
    [number] = finish(project.sentences.add([Sentence(("du", "pain", "du"), text="du pain du")]))
    split = WordSplit("du", ("de", "+", "le"), "fr")
    assert sentences_to_split(project, split) == ([number], [])
    assert split_everywhere(project, split, [number]) == 2
    sentence = project.sentences[number]
    assert (sentence.words, sentence.text) == (("de", "le", "pain", "de", "le"), "du pain du")
    assert [token.written for token in sentence.multiword_tokens] == ["du", "du"]
