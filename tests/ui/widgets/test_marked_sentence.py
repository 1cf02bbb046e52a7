from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import main_subject
from workbench.ui.widgets.marked_sentence import MarkedSentence


def test_a_long_span_is_cut_down_to_its_edges_and_its_head():
    words = "abcdefghijklmnopqrs"
    shown = MarkedSentence(words, words.upper(), main_subject((4, 15), 9), lit=frozenset({0, 14}))
    short = shown.around((4, 15), 9, 1)
    assert str(short) == "… d [ e … { j } … o ] p …"
    assert [short.tags[word] for word in short.lit] == ["O"]


def test_words_are_spaced_as_they_were_written():
    words = ("Top", "-", "level", "is", "n't", "-", "new")
    assert MarkedSentence.of(Sentence(words, text="Top-level isn't - new")).unspaced == {1, 2, 4}
    assert MarkedSentence.of(Sentence(("我", "来", "。"), text="我来。")).unspaced == {2}
