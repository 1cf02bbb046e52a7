import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tokens import Token, from_tokens, tokens_of
from workbench.languages import get_language
from workbench.languages.splitting.choices import Option, fit, yes_or_no


def checked(marked):
    """`|` parts tokens without a space, `_` is a space in one, and `du=de+le` has two words."""
    text, tokens = [], []
    for chunk in marked.split():
        parts = [part.replace("_", " ").partition("=") for part in chunk.split("|")]
        tokens += [Token(form, tuple((words or form).split("+"))) for form, _, words in parts]
        text.append("".join(form for form, _, _ in parts))
    sentence = from_tokens(tokens, " ".join(text))
    annotation = Annotation(Kind.NO_SUBJECT, (None,) * len(sentence.words))
    return Sentence(sentence.words, annotation, sentence.text, given_offsets=sentence.given_offsets)


def trained(code, *marked):
    return finish(get_language(code).splitter.trained([checked(each) for each in marked]))


@pytest.fixture(scope="module")
def french():
    return trained(
        "fr",
        "L'|eau coule du=de+le toit|.",
        "Il parle de l'|arbre du=de+le voisin|.",
        "Le chap. Deux compte 10_000 mots|.",
        "Elle voit l'|oiseau et l'|âne|.",
        "Lisez le chap. Trois et ses 2_500 notes|.",
        "Le vent du=de+le nord souffle sur l'|île|.",
    )


def sentences(splitter, text):
    return [text[start:end] for start, end in splitter.sentence_spans(text)]


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("hi", "वह घर गया।|क्या तुम आओगे?|हाँ।"),
        ("ar", "أين هو؟|هو هنا، في البيت.|حسنا."),
        ("el", "Πού είσαι;|Εδώ."),
        ("de", "Dr. Weber kam.|Er traf J. Klein.|„Gut.“|Sie ging."),
        ("fr", "Il dit : « Viens ! »|Elle vint."),
        ("qaa", "𝒳 ta ni.|Ka 𝒴 mo."),
    ],
)
def test_sentences_are_found_before_anything_is_checked(code, marked):
    assert sentences(get_language(code).splitter, marked.replace("|", " ")) == marked.split("|")


def test_chinese_quotes_stay_with_their_sentences():
    marked = "下雨了。|“你来吗？”|他没说。"
    assert sentences(get_language("zh").splitter, marked.replace("|", "")) == marked.split("|")


def test_clitics_contractions_and_spaced_numbers_are_learned(french):
    sentence = french.sentence("Du pont, l'enfant voit 30 000 toits.")
    words = "De|le|pont|,|l'|enfant|voit|30 000|toits|."
    assert sentence.words == tuple(words.split("|"))
    assert sentence.offsets[:3] == ((0, 2), (0, 2), (3, 7))
    assert sentence.multiword_tokens == (((0, 2), "Du"),)


def test_an_abbreviation_is_learned(french):
    text = "Voir le chap. Cinq. Il est court."
    assert len(sentences(get_language("fr").splitter, text)) == 3
    assert sentences(french, text) == ["Voir le chap. Cinq.", "Il est court."]
    assert french.tokenise("Voir le chap. Cinq.") == ("Voir", "le", "chap.", "Cinq", ".")


def test_a_clitic_is_cut_from_a_new_host():
    hosts = ["kala", "pesu", "tomi", "ruka", "sefo", "lani", "moku", "wate"]
    splitter = trained("qaa", *(f"{host}|nga ti bo|." for host in hosts))
    assert splitter.tokenise("hirunga ti bo.") == ("hiru", "nga", "ti", "bo", ".")


def test_words_are_learned_in_a_script_without_spaces():
    assert get_language("zh").splitter.tokenise("图书馆很大。") == ("图书", "馆", "很大", "。")
    splitter = trained(
        "zh", "我|去|图书馆|。", "图书馆|很|大|。", "他|很|大|方|。", "他|在|图书馆|。"
    )
    assert splitter.tokenise("新图书馆很大。") == ("新", "图书馆", "很", "大", "。")


def test_what_was_learned_can_be_stored(french):
    restored = get_language("fr").splitter.restored(json.loads(json.dumps(french.to_dict())))
    text = "Du chap. Six, l'un lit 4 000 mots."
    assert restored.split(text) == french.split(text) != get_language("fr").splitter.split(text)


def test_unchecked_sentences_teach_nothing():
    splitter = get_language("fr").splitter
    assert finish(splitter.trained([Sentence(("l'", "eau"), text="l'eau")])) is splitter


@settings(max_examples=60, deadline=None, derandomize=True)
@given(text=st.text("dul'İ 10.?»\u0301\u200d我们का😀\n\xa0", max_size=30) | st.text(max_size=30))
def test_every_character_lies_in_one_token(french, text):
    for splitter in french, get_language("fr").splitter:
        found = [splitter.sentence(each) for each in sentences(splitter, text)]
        written = "".join(token.written for sentence in found for token in tokens_of(sentence))
        assert "".join(written.split()) == "".join(text.split())


def test_fitting_can_be_cancelled_between_its_iterations(monkeypatch):
    ended = []

    def endless(*_, callback, **__):
        try:
            while True:
                callback(None)
        except StopIteration:
            ended.append(True)

    monkeypatch.setattr("scipy.optimize.minimize", endless)
    steps = fit([yes_or_no(Option(0.0, ["a"]), True)], {})
    assert len(list(itertools.islice(steps, 2))) == 2
    steps.close()
    assert ended
