import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus import editing
from workbench.corpus.sentence import Sentence
from workbench.corpus.tokens import Token, from_tokens, tokens_of

HEBREW = from_tokens(
    [Token("והילד", ("ו", "ה", "ילד")), Token("ישן", ("ישן",)), Token("בבית", ("ב", "בית"))],
    "והילד ישן בבית",
)


@pytest.mark.parametrize(
    ("text", "words", "written"),
    [
        ("Er ist im Haus in Ulm.", "Er ist in dem Haus in Ulm .", "Er ist im im Haus in Ulm ."),
        (
            "Le toit des amis, les uns",
            "Le toit de les amis , les uns",
            "Le toit des des amis , les uns",
        ),
        ("« Va au »", "« Va à le »", "« Va au au »"),
        ("Au sud du", "À le sud de le", "Au Au sud du du"),
        ("It won't.", "It wo n't .", "It wo n't ."),
        ("(1) It ran.", "It ran .", "It ran ."),
    ],
)
def test_words_are_found_in_the_text_even_where_it_contracts_them(text, words, written):
    offsets = Sentence(tuple(words.split()), text=text).offsets
    assert [text[start:end] for start, end in offsets] == written.split()


def test_edits_keep_the_other_multiword_tokens():
    [split] = editing.split_word(HEBREW, 3, ["י", "שן"])
    assert [token.written for token in split.sentence.multiword_tokens] == ["והילד", "בבית"]
    first, second = (part.sentence for part in editing.split_sentence(HEBREW, 3))
    assert second.offsets == ((0, 3), (4, 8), (4, 8))
    assert editing.merge_sentences(first, second)[0].sentence == HEBREW
    typed = Sentence(("והילד", "קרא", "בבית"), text="והילד קרא בבית")
    assert editing.rewrite(HEBREW, typed)[0].sentence.offsets == HEBREW.offsets


def test_a_contraction_can_be_made_and_unmade():
    whole = Sentence(("près", "du", "pont"), text="près du pont")
    [split] = editing.split_word(whole, 1, ["de", "+", "le"])
    assert tokens_of(split.sentence)[1] == ("du", ("de", "le"))
    assert editing.merge_words(split.sentence, (1, 3))[0].sentence == whole


def test_a_multiword_token_is_not_torn_apart():
    assert tokens_of(editing.merge_words(HEBREW, (1, 3))[0].sentence)[0] == ("והילד", ("ו", "הילד"))
    with pytest.raises(WorkbenchError, match="multiword token"):
        editing.merge_words(HEBREW, (2, 4))
    with pytest.raises(WorkbenchError, match="begins the second"):
        editing.split_sentence(HEBREW, 1)
