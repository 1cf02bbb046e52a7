import pickle
import sys

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import fold, lower_case, unaccented
from workbench.corpus.retagging import retag
from workbench.corpus.treebank import TreeWord, ud_tag
from workbench.languages import ENGLISH, get_language
from workbench.languages.alphabet import alphabetical
from workbench.languages.codes import search
from workbench.languages.universal import universal_tagset


@pytest.mark.parametrize(
    ("typed", "code", "name", "encodings"),
    [
        ("tr", "tr", "Turkish", ("cp1254",)),
        ("DE_at", "de-AT", "German (AT)", ("cp1252",)),
        ("rus", "ru", "Russian", ("cp1251",)),
        ("hebrew", "he", "Hebrew", ("cp1255",)),
        ("zh", "zh", "Chinese", ("gb18030",)),
        ("zh-TW", "zh-TW", "Chinese (TW)", ("cp950",)),
        ("sr-Latn", "sr-Latn", "Serbian (Latn)", ("cp1250",)),
        ("tl", "tl", "Tagalog", ("cp1252",)),
        ("hi", "hi", "Hindi", ()),
        ("qaa-x-valley", "qaa-x-valley", "qaa-x-valley", ("cp1252",)),
        ("x-mine", "x-mine", "x-mine", ("cp1252",)),
    ],
)
def test_any_code_gives_a_language_with_the_shared_defaults(typed, code, name, encodings):
    language = pickle.loads(pickle.dumps(get_language(typed)))
    assert (language.code, language.name, language.encodings[:1]) == (code, name, encodings)
    assert language.tagset() == universal_tagset()
    assert not (language.word_list() or language.rules_file or language.checks_agreement)
    assert language.splitter.tokenise("Ka ta, ni.") == ("Ka", "ta", ",", "ni", ".")


@pytest.mark.parametrize("typed", ["en-GB", "eng", "English"])
def test_varieties_of_english_have_its_package(typed):
    language = get_language(typed)
    assert language.is_english
    assert (language.splitter, language.tagset) == (ENGLISH.splitter, ENGLISH.tagset)


@pytest.mark.parametrize("typed", ["", "Germann", "de!", "d", "12", "de-" * 100, "русский", "../x"])
def test_what_is_no_code_is_refused(typed):
    with pytest.raises(WorkbenchError, match="BCP 47"):
        get_language(typed)


def test_letters_lose_strokes_as_they_lose_accents():
    assert unaccented("ışık Łódź søn việt λόγος 한국") == "isik Lodz son viet λογος 한국"


@pytest.mark.parametrize(
    ("typed", "code"),
    [("tur", "tr"), ("ger", "de"), ("de", "de"), ("warlp", "wbp"), ("Greek", "el"), ("qab", "qab")],
)
def test_a_language_is_found_by_its_name_or_code(typed, code):
    assert search(typed)[0][1] == code


def test_folding_follows_the_language():
    assert fold("Straße") == fold("STRASSE")
    assert fold("ΛΌΓΟΣ") == fold("λόγος")
    assert fold("Cafe\u0301") == fold("CAFÉ") == "café"
    assert fold("İSTANBUL") == fold("I\u0307stanbul", "tr") == "istanbul"
    assert fold("SIK", "tr") == fold("sık", "tr") != fold("sik", "tr") == fold("SIK", "de")
    assert [lower_case(word) for word in ("Straße", "ΛΌΓΟΣ")] == ["straße", "λόγος"]


@pytest.mark.parametrize(
    ("upos", "features", "tag"),
    [
        ("NOUN", "Case=Acc|Gender=Fem|Number=Plur", "NOUN-ACC-PL"),
        ("NOUN", "Case=Ine|Number=Sing", "NOUN-OBL"),
        ("PROPN", "Case=Erg", "PROPN-ERG"),
        ("VERB", "Number=Sing|Person=3", "VERB-SG"),
        ("VERB", "Number=Sing|VerbForm=Part", "VERB-PTCP"),
        ("NOUN", "_", "NOUN"),
        ("PART", "Polarity=Neg", "PART"),
    ],
)
def test_the_universal_tags_keep_their_features(upos, features, tag):
    assert ud_tag(universal_tagset(), TreeWord("x", upos, "_", features, -1, "root")) == tag


def test_a_tag_that_is_its_own_fine_tag_can_be_renamed_and_merged():
    renamed = retag(universal_tagset(), "NOUN", "N")
    assert (renamed.tagset.fine["N"][0], renamed.fine_tags) == ("N", {"NOUN": "N"})
    assert retag(renamed.tagset, "N", "NOUN").tagset == universal_tagset()
    merged = retag(universal_tagset(), "PROPN", "NOUN")
    assert "PROPN" not in merged.tagset.coarse
    assert merged.tagset.coarse["PROPN-NOM"] == "NOUN"


def test_without_pyicu_accented_letters_still_sort_beside_their_own(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu", None)
    assert sorted(["zima", "Dům", "čaj"], key=alphabetical("cs")) == ["čaj", "Dům", "zima"]
