import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.cql_oracle import Generator
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.features.study.queries import joins, matcher
from workbench.features.study.queries.cql import parse_query
from workbench.features.study.queries.query import QueryError

LONG_SUBJECT = "the valve that feeds it"
EXAMPLES = {
    "pump": ["pump"],
    "THE PUMP": ["the pump"],
    '"the pump"': ["the pump"],
    "pump*": ["pump", "pumps"],
    "the * that": ["the valve that"],
    "we|they": ["We", "they"],
    "don’t leak": ["do n't leak"],
    "(": ["("],
    "seal (A)": ["seal ( A )"],
    "within": [],
    '[word="we|they"]': ["they"],
    '[word="we|they"%c]': ["We", "they"],
    "[word=“we”%c]": ["We"],
    "[word='they']": ["they"],
    r'[word="Z\w+"]': ["Zoë"],
    r'[word="z[\w]\w"%c]': ["Zoë"],
    '"zoe"%cd': ["Zoë"],
    '"Zoe\u0308"': ["Zoë"],
    '"("%l': ["("],
    '[lemma="pump"]': ["pump", "pumps"],
    '[tag="PRON" & word!="it"]': ["We", "they"],
    '[tag="REL" | !(tag!="AUX")]': ["that", "do", "Who"],
    '[tag="@verb"] "n\'t"': ["do n't"],
    '[tag="ADJ"]+ [tag="NOUN"]': ["big red pumps"],
    '"the"%c []{1,2} "pumps"': ["The big red pumps"],
    '"\\." []': [],
    '[tag="PRON|REL"] within <subject/>': ["that", "it", "We", "they", "Who"],
    '[tag="PRON"] !within <object/>': ["We", "they"],
    "feeds within <subject/>": ["feeds"],
    "pump* within <subject/>": ["pump", "pumps"],
    "it within <object>": ["it"],
    '"it" within subject;': ["it"],
    "'<object> [] </object>'": ["it"],
    "<relative_clause>": ["that feeds it"],
    "<subject/> containing <verb/>": [LONG_SUBJECT, "Who wins"],
    "<subject> [] </subject>": ["that", "We", "they", "Who"],
    "<subject> []{4,} </subject>": [LONG_SUBJECT, "The big red pumps"],
    '<subject> [tag="DET"]': ["the", "the", "The"],
    '</subject> [tag="AUX"]': ["do"],
    '<subject clause="main" head_tag="NOUN"/>': [LONG_SUBJECT, "The big red pumps"],
    '<subject clause="other" head="they|who"%c/>': ["they", "Who"],
    '[word=="."] </s>': ["."] * 5,
    '[word!=="." & tag=="OTHER"]': ["(", ")"],
    'n:[lemma="pump"]': ["pump", "pumps"],
    '1:[tag="ADJ"]+ 2:"pumps"': ["big red pumps"],
    '"the"%c @[tag="ADJ"]': ["The big"],
    's:<subject/> v:@("think" | "left")': ["We think", "they left"],
    'n:"pump"': ["pump"],
    "{pump}": ["pump", "pumps"],
    '[tag="ADJ"] {pump}': ["red pumps"],
    "p?mp?*": ["pumps"],
    "don't within <s/>": ["do n't"],
    '[head="object"]': ["prime", "it", "seal"],
    '[main_head="subject"]': ["valve", "pumps", "We", "wins"],
    '<object clause="main"/>': ["the seal ( A )"],
    "<relative_clause/>": ["that feeds it"],
    '<"relative clause"/>': ["that feeds it"],
    "<s> []": ["When", "The", "Check", "We", "Who"],
    '<verb/> within <doc genre="pers.*"/>': ["think", "left", "wins", "matters"],
    "<subject/> <verb/> <object/>": ["the pump loses its prime", "that feeds it"],
}


def test_each_construct_finds_what_the_manual_says(corpus):
    assert {query: corpus.found(query) for query in EXAMPLES} == EXAMPLES


def test_paired_edges_are_one_span_s_and_nested_spans_are_each_a_hit(corpus):
    assert corpus.found("<subject> []* </subject>") == corpus.found("<subject/>")
    assert corpus.found("<subject/>")[-2:] == ["Who", "Who wins"]


def test_hits_equal_a_brute_force_matcher_s(make_corpus, nested, monkeypatch):
    monkeypatch.setattr(matcher, "BLOCK", 100)  # so that there are several
    monkeypatch.setattr(joins, "_ALLOWANCE", 10**6)
    sentences = [replace(s, lemmas=tuple(w.lower()[:4] for w in s.words)) for s in nested]
    for place, sentence in enumerate(sentences):
        spans = tuple(s for s in sentence.annotation.spans if s.head is not None)
        sentences[place] = replace(sentence, annotation=replace(sentence.annotation, spans=spans))
    corpus, generator, fruitful = make_corpus(*sentences), Generator(sentences, seed=1), 0
    for _ in range(250):
        query = generator.query()
        hits = corpus.search(query.text)
        starts = hits.index.starts[hits.sentences]
        found = zip(hits.sentences, hits.starts - starts, hits.ends - starts, strict=True)
        assert list(found) == generator.hits(query), query.text
        fruitful += len(hits) > 0
    assert fruitful > 80


MISTAKES = {
    '[word="we"': ('"we"'[-1], "needs ]"),
    '[word="we" tag="PRON"]': ("tag", "& or |"),
    "[word=we]": ("we", "double quotes"),
    '[word="we]': ('"we]', "never closed"),
    "[NOUN]": ("]", "needs ="),
    '[wrod="we"]': ('wrod="we"', "it has word, lemma"),
    '[tag="NN"]': ('tag="NN"', "there are DET NOUN"),
    '[word="(we"]': ('word="(we"', "faulty"),
    '"we"%i': ("%i", "flags"),
    "[] within": ("n", "should stand here"),
    "<subjcet/>": ("subjcet", "there are subject, verb, object, relative_clause, s"),
    "<subject": ("t", "/>"),
    '<subject clause="first"/>': ('clause="first"', '"main" or "other"'),
    '[] within <s gerne="x"/>': ('gerne="x"', "has document, genre"),
    "[]{3,2}": ("{3,2}", "above the second"),
    "</subject>": ("subject", "needs a word beside it"),
    "([] []": ("]", "needs )"),
    "[] ]": ("]", "cannot stand here"),
}


def test_a_mistake_is_pointed_at(corpus):
    for query, (place, advice) in MISTAKES.items():
        with pytest.raises(QueryError) as caught:
            corpus.search(query)
        assert query[slice(*caught.value.place)] == place, query
        assert advice in str(caught.value), query
        assert f"at character {caught.value.place[0] + 1}" in str(caught.value)


@given(st.lists(st.sampled_from([*'[]<>/"(){}|&!=*+?%,2 \\“', "word", "within", "subject"])))
def test_any_text_is_a_query_or_a_clear_mistake(pieces):
    with contextlib.suppress(QueryError):
        assert parse_query("".join(pieces))


def test_no_query_runs_away(make_corpus, monkeypatch):
    monkeypatch.setattr(joins, "_ALLOWANCE", 4)
    corpus = make_corpus(Sentence(("a" * 200,) * 300))
    assert len(corpus.search('[word="(a*)*b"]')) == 0
    assert len(corpus.search("(?longest) []* []* []* []")) == 1
    assert len(corpus.search(r'"(\b|\Ba*)*b"')) == 0
    for query in ("(" * 12 + "[] []?" + ")*" * 12, f"(([]?){{{MAX_WORDS}}}){{{MAX_WORDS}}}"):
        with pytest.raises(WorkbenchError, match="too many ways"):
            corpus.search(query)
    limits = {"(" * 900 + "[]" + ")?" * 900: "nested", '"a" ' * 201: "terms", "a" * 10_001: "limit"}
    limits |= {r'"(\w?){300}"': "too large", r'"\w{1000}"': "too large"}
    for query, cause in limits.items():
        with pytest.raises(QueryError, match=cause):
            corpus.search(query)


def test_case_is_folded_as_the_language_does(make_corpus):
    sentence = Sentence(("IRMAK", "İzmir", "Straße"))
    turkish = make_corpus(sentence, language="tr")
    assert turkish.found('"ı.*"%c') == ["IRMAK"]
    assert turkish.found('"i.*"%c') == ["İzmir"]
    assert make_corpus(sentence).found("STRASSE") == ["Straße"]


def test_a_phrase_without_spaces_is_found_however_the_corpus_cuts_it(make_corpus):
    cuts = ("北京 大学 很 大", "北京大学 很大", "北 京 大学", "南京 大学")
    corpus = make_corpus(*(Sentence(tuple(cut.split())) for cut in cuts), language="zh")
    assert corpus.found("北京大学") == ["北京 大学", "北京大学", "北 京 大学"]


def test_lemmas_are_the_file_s_or_else_the_dictionary_s(make_corpus):
    given = Sentence(("saw", "mice"), lemmas=("saw", None))
    corpus = make_corpus(given, Sentence(("mice", "went")))
    assert corpus.found('[lemma="saw|mouse|go"]') == ["saw", "mice", "mice", "went"]
    assert make_corpus(Sentence(("Mice",)), language="yo").found('[lemma="mice"]') == ["Mice"]
