"""Queries on raw text: as people type them, in other languages, and in other tools' syntax."""

import random
import re
import shutil
from pathlib import Path

import pytest

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.search import SentenceFilter
from workbench.features.study.hits import Order, search_project
from workbench.features.study.lines import lines
from workbench.features.study.queries.patterns import matching
from workbench.features.study.queries.query import QueryError
from workbench.features.study.queries.query import Test as Condition
from workbench.features.study.statistics.association import CollocateSettings, collocates
from workbench.features.study.statistics.counts import frequencies
from workbench.features.study.studies import Study, save_study, studies
from workbench.languages import get_language
from workbench.store.project import Project


@pytest.fixture
def raw(make_corpus):
    def make(*texts, language="en"):
        return make_corpus(*map(get_language(language).splitter.sentence, texts), language=language)

    return make


def counted(corpus, query, by):
    return {row["value"]: row["hits"] for row in frequencies(corpus.search(query), by).records()}


def test_alternatives_are_words_or_phrases_and_are_split_as_the_text_is(raw):
    corpus = raw(
        "It is kind of old, sort of loud, and a kind word.",
        "I don't know, he won’t stay, and we do not care.",
        "He said so, she said no, and he left John's well-made boat.",
    )
    expected = {
        "kind of|sort of": ["kind of", "sort of"],
        "kind of | sort of|word": ["kind of", "sort of", "word"],
        "kind|kind of": ["kind of", "kind"],
        "don't|won't": ["do n't", "wo n’t"],
        "do not|don't": ["do n't", "do not"],
        "don't know|won't stay": ["do n't know", "wo n’t stay"],
        "*n't": ["do n't", "wo n’t"],
        "w*n't": ["wo n’t"],
        "J*'s well-*": ["John 's well - made"],
        "he|she said": ["He said", "she said"],
        "(he|she) said": ["He said", "she said"],
        "he | she said": ["he", "He", "she said", "he"],
        "(kind of|sort of) (old|loud)": ["kind of old", "sort of loud"],
        "a (kind|) word": ["a kind word"],
        "|".join(f"w{n}" for n in range(500)) + "|boat": ["boat"],
    }
    assert {query: corpus.found(query) for query in expected} == expected


def test_alternatives_that_the_corpus_has_in_both_readings_are_not_guessed(raw):
    corpus = raw("The big dog saw a small dog.", "I do don't, " + "do not, " * 10)
    with pytest.raises(QueryError, match=r"the \(big\|small\) dog, or the big \| small dog"):
        corpus.search("the big|small dog")
    with pytest.raises(QueryError, match="two ways"):
        corpus.search("do not|don't")


def test_a_gap_gives_each_start_its_earliest_end(raw):
    """Python's lazy and greedy repetitions are the oracle, on words of one letter."""
    generator = random.Random(1)
    texts = ["".join(generator.choices("abc", k=12)) for _ in range(40)]
    corpus = raw(*map(" ".join, texts))
    for query, expression in {
        '"a" []* "b"': "a.*?b",
        '"a" []{1,3} "b"': "a.{1,3}?b",
        '"a"+ []? "c"+': "a+?.??c",
        '(?longest) "a" []* "b"': "a.*b",
    }.items():
        expected = []
        for text in texts:
            reached = 0
            for match in re.finditer(f"(?=({expression}))", text):
                if match.end(1) > reached:
                    expected.append(" ".join(match[1]))
                    reached = match.end(1)
        assert corpus.found(query) == expected, query


# What release 2.0.0 counted for each study that it saved in the fixture.
COUNTS_OF_RELEASE_2 = {
    '"it"%c []* "was"': 1,
    '[tag="ADJ"]+': 1,
    '"the"%c []{0,2};': 7,
    """'[tag="DET"] [tag="ADJ"]*'""": 5,
    '"big" | "big" "dog" | "dog" "and"': 4,
    '[word=="p.*"]': 3,
    '"==" []': 1,
    "<subject/> []* <verb/>": 12,
    "[]? <subject/>": 12,
    "<subject/> <verb/>": 7,
    "<subject> []{2,} </subject>": 4,
    "[]+ within <subject/>": 6,
    "he|she said": 2,
    "the big|small dog": 2,
    "cat | a": 1,
    "pump*": 2,
    "we|they": 2,
    '"the big"': 3,
}


def test_a_study_of_release_2_keeps_its_counts(tmp_path):
    fixture = Path(__file__).parents[2] / "fixtures" / "format-2-studies.hypertag"
    with Project(Path(shutil.copy(fixture, tmp_path))) as project:
        old = studies(project)
        counts = {name: len(finish(search_project(project, old[name].query))) for name in old}
        assert counts == COUNTS_OF_RELEASE_2
        for name, study in old.items():
            save_study(project, name, study)
        save_study(project, "new", Study('"it"%c []* "was"'))
        assert studies(project) == old | {"new": Study('"it"%c []* "was"')}


FOREIGN = {
    '(meet "pump" "stops" -3 3)': "“meet”",
    '(meet [word="pump"] [word="stops"] 1 2)': "“meet”",
    'meet "pump" "stops" -3 3': "“meet”",
    "(meet pump stops -3 3)": "“meet”",
    '(union (meet "a" "b" 1 1) "pump")': "“meet”",
    '(union "pump" "stops")': "“union”",
    'MU(meet "pump" "stops" s)': "MU",
    'TAB "pump" "stops"': "TAB",
    '"pump" | "stops" cut 5': "“cut”",
    "pump cut 5;": "“cut”",
    '"pump" []* "stops" within 3 s': "with a number",
    '"pump" []* "stops" within 5': "with a number",
    "pump within s": "within <s/>",
    '"pump" expand to s': "expand to",
    '"pump" expand left to s': "expand to",
    "a:[] b:[] :: a.word = b.word": "global constraint",
    "1:[] 2:[] & 1.tag = 2.tag": "global constraint",
    "pump <<3>> stops": "proximity",
    "pump >>s>> stops": "proximity",
    '"pump" [: word="stops" :]': "look-ahead",
    '"pump(?!s)"': "look-ahead",
    "/region[np]": "macro",
    '[lemma contains "be"]': "test of a set",
    '"pump" sort by word': "further command",
    '"pump"; "stops"': "further command",
    "p[u,a]mp": "[a,b]",
    "_NN": "_TAG",
    "pump_NN*": "_TAG",
    "the _{N}": "_TAG",
    "{pump/N}": "{ }",
    "{pump}_NN": "_TAG",
    "the + stops": "wildcard +",
    "pum+|stops": "wildcard +",
    "pum?": "wildcard ?",
    "pump.*": "regular expression",
    "pump:d": ":c or :d",
    "pump%c": "flag",
    "e--mail": "--",
    "the (old)? pump": "repetition",
    "the (old|new)? pump": "repetition",
    "pump(s|ed)": "brackets",
    "'pump' 'stops'": "quoted word",
    '"the" $nouns': "word list",
    '"pump" # a note': "comment",
    "pump {2}": "{ }",
    '~"pump"': "thesaurus",
    "lemma:be": "attribute",
    '"[:alpha:]+"': "two pairs",
    '(?greedy) "pump"': "(?longest)",
}


def test_other_tools_syntax_is_named(raw):
    corpus = raw("The pump stops.")
    for query, name in FOREIGN.items():
        with pytest.raises(QueryError) as caught:
            corpus.search(query)
        assert name in caught.value.cause, query


def test_text_that_looks_like_syntax_is_found(raw):
    corpus = raw("Meet the union to cut 5 jobs within 3 days, so why?", "C++ is 1 + 1 in my_VAR.")
    texts = ["meet", "union", "cut", "cut 5", "within 3 days", "?", "why?", "C++", "+", "my_VAR"]
    assert {text: len(corpus.search(text)) for text in texts} == dict.fromkeys(texts, 1)
    assert corpus.found('"to" cut []') == ["to cut 5"]
    assert corpus.found('meet [word="the"]') == ["Meet the"]
    assert corpus.found('[word="cut 5|::|Meet"]') == ["Meet"]
    assert corpus.found("expand") == []


WORDS = ["été", "Été", "étés", "ÉTÉ", "l'été", "дом", "घर", "हिंदी", "٣", "«", "a_b", "ß", "x-é"]


@pytest.mark.parametrize(
    "pattern",
    [
        r"\bété\b",
        r".*\bété",
        r".*\Bt\B.*",
        r"\b\w+\b",
        r".+\b.+",
        r"[^\W\d]+",
        r"\D",
        r"[\W]",
        r"\S+",
    ],
)
def test_classes_and_boundaries_are_python_s_in_any_script(pattern):
    words = [word for word in WORDS if word != "हिंदी"]  # Python's \w lacks its vowel signs.
    expected = [bool(re.fullmatch(pattern, word)) for word in words]
    assert any(expected)
    assert matching(Condition("word", pattern), words, "").tolist() == expected


@pytest.mark.parametrize(
    ("pattern", "flags", "expected"),
    [
        ("[[:lower:]]+", "", "été étés дом ß"),
        ("[[:upper:]][[:lower:]]+", "", "Été"),
        ("[[:upper:]]{3}", "c", "été Été ÉTÉ дом"),
        ("[[:alpha:]]+", "", "été Été étés ÉTÉ дом घर हिंदी ß"),
        ("[[:^alpha:]]", "", "٣ «"),
        ("[^[:alnum:]]|[[:digit:]]", "", "٣ «"),
        (".*[[:punct:]].*", "", "l'été « a_b x-é"),
        (r"\bहिंदी\b", "", "हिंदी"),
        (r"\bETE\b", "cd", "été Été ÉTÉ"),
        ("l[’]e\u0301.*|ß?", "c", "l'été ß"),
        (r"l\x{2019}\Qét\E.", "", "l'été"),
    ],
)
def test_named_classes_know_every_script(pattern, flags, expected):
    passes = matching(Condition("word", pattern, flags), WORDS, "")
    assert [word for word, passed in zip(WORDS, passes, strict=True) if passed] == expected.split()


def test_apostrophes_and_composed_letters_are_alike_in_queries_and_counts(make_corpus):
    words = ("n't", "n’t", "nʼt", "café", "cafe\u0301")
    corpus = make_corpus(Sentence(words, lemmas=words))
    for query in ("n't", "n’t", '"n\'t"', '"n’t"%c', '[word=="n’t"]', '".’."', '[lemma="n’t"]'):
        assert len(corpus.search(query)) == 3, query
    assert counted(corpus, "[]", "word") == counted(corpus, "[]", "lemma") == {"n't": 3, "café": 2}
    assert counted(corpus, "[]", "form") == {"n't": 1, "n’t": 1, "nʼt": 1, "café": 2}


def test_collocates_and_annotate_s_find_fold_apostrophes_too(raw):
    corpus = raw("We don't.", "We don’t.")
    rows = collocates(corpus.search("do"), CollocateSettings(before=0)).rows
    assert [row[:2] for row in rows] == [("n't", 2)]
    assert len(SentenceFilter(text="DON’T").scope(corpus.project)) == 2


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "L'eau qu’il a aujourd'hui jusqu'à", "L' eau qu’ il a aujourd'hui jusqu' à"),
        ("fr-CA", "quelqu'un d'autre", "quelqu'un d' autre"),
        ("it", "Dell'acqua c'è un’altra O'Hara", "Dell' acqua c' è un’ altra O'Hara"),
        ("ca", "L'aigua porta'l d'aquí", "L' aigua porta 'l d' aquí"),
        ("de", "geht's d'accord", "geht's d'accord"),
    ],
)
def test_elisions_count_alike_in_new_text_and_in_text_stored_whole(
    raw, make_corpus, language, text, words
):
    assert get_language(language).splitter.tokenise(text) == tuple(words.split())
    old = make_corpus(Sentence(tuple(text.split()), text=text), language=language)
    for corpus in raw(text, language=language), old:
        assert corpus.found("[]") == words.split()
        assert corpus.found(text) == [words]
        assert corpus.index.lengths.tolist() == [len(words.split())]
        shown = [line.parts()[1] for line in lines(corpus.project, corpus.search("[]"))]
        assert shown == words.split()


def test_an_analysis_follows_its_words_when_an_elision_is_split(make_corpus):
    text = "[S0 L'eau/NOUN* ] [V0 touche/VERB* ] [O0 l'île/NOUN* d'Yeu/NOUN ] ./PUNCT"
    given = Sentence(("d'abord",), lemmas=("d'abord",))
    corpus = make_corpus(given, make_corpus.marked(text), make_corpus.marked(text), language="fr")
    assert corpus.found("<subject/> | <object/>") == ["L' eau", "l' île d' Yeu"] * 2
    assert corpus.found('[tag="NOUN"]') == ["eau", "île", "Yeu"] * 2
    assert counted(corpus, "<object/>", "head") == {"île": 2}
    assert corpus.found("d'abord") == ["d'abord"]


def test_a_word_has_each_of_its_lemmas(make_corpus):
    corpus = make_corpus(Sentence(("lay", "lie", "|"), lemmas=("lay|lie", "|lie|", "|")))
    assert corpus.found('[lemma="lie"]') == ["lay", "lie"]
    assert corpus.found('[lemma!="la."]') == ["lie", "|"]
    assert corpus.found('[lemma=="|"]') == ["|"]


def test_a_language_s_code_finds_its_dictionary(make_corpus):
    for codes, word, lemma in (
        ("hr bs sr-Latn-RS sh", "kuće", "kuća"),
        ("no nb-NO", "husene", "hus"),
        ("ekk", "majad", "maja"),
    ):
        for code in codes.split():
            corpus = make_corpus(Sentence((word,)), language=code)
            assert corpus.found(f'[lemma="{lemma}"]') == [word], code


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("cs", "cena čaj dům hora chata zima"),
        ("sv", "Apa zon åka äta öl"),
        ("de", "Apfel Äther Öl Ozean Zug"),
        ("tr", "hız ırmak Işık iğne İzmir"),
        ("es", "nube ñu oso"),
        ("qaa", "2 10 eau été zoo"),
    ],
)
def test_lines_are_sorted_by_the_language_s_alphabet(make_corpus, language, words):
    corpus = make_corpus(Sentence(tuple(reversed(words.split()))), language=language)
    assert corpus.texts(corpus.search("[]").ordered(Order.HIT)) == words.split()


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("we can|will", r"write we \(can\|will\), or we can \| will"),
        ('"don\'t"', 'write "do" "n\'t"'),
        ('[] within <s document="Notes"/>', "one is “notes”"),
    ],
)
def test_a_query_that_would_mislead_is_refused_with_advice(make_corpus, query, advice):
    words = ("We", "can", "go", ",", "but", "they", "will", "stay", "if", "you", "do", "n't")
    corpus = make_corpus(Sentence(words, document="notes"))
    with pytest.raises(QueryError, match=advice):
        corpus.search(query)
    assert corpus.found('"won\'t"') == corpus.found("won't") == []
