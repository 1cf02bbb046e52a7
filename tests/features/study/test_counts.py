import csv
import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.features.study.exports import tidy_texts
from workbench.features.study.statistics.association import (
    KeywordSettings,
    collocates,
    keywords,
)
from workbench.features.study.statistics.collocation import CollocateSettings
from workbench.features.study.statistics.counts import frequencies
from workbench.features.study.variables.finding import find_variable
from workbench.services.subcorpora import Subcorpus


def counts(hits, by):
    return {record["value"]: record["hits"] for record in frequencies(hits, by).records()}


def numbers(hits, name):
    return find_variable(hits, name).of(hits).numbers.tolist()


def plain(*texts, **fields):
    return [Sentence(tuple(text.split()), **fields) for text in texts]


def g_squared(*cells):
    return chi2_contingency(np.reshape(cells, (2, 2)), False, "log-likelihood").statistic


def test_hits_are_counted_by_what_they_say(corpus):
    hits = corpus.search("<subject/>")
    assert counts(corpus.search("the"), "word") == {"the": 4}
    assert counts(corpus.search("the"), "form") == {"the": 3, "The": 1}
    assert counts(corpus.search("pump*"), "lemma") == {"pump": 2}
    assert list(counts(hits, "tag").items())[:2] == [("REL", 2), ("PRON", 2)]
    assert counts(hits, "head_tag") == {"NOUN": 3, "REL": 2, "PRON": 2, "VERB": 1}
    assert counts(hits, "head_lemma")["pump"] == 2
    assert list(counts(hits, "length").items()) == [("1", 4), ("2", 2), ("4", 1), ("5", 1)]
    assert counts(corpus.search("the *"), "head") == {"pump": 1, "": 3}
    with pytest.raises(WorkbenchError, match=r"word, form, .* document, genre"):
        frequencies(hits, "gerne")


def test_a_field_s_rate_is_of_its_own_tokens_and_a_value_without_hits_is_listed(corpus):
    assert list(frequencies(corpus.search("the"), "genre").records()) == [
        {"value": "technical", "hits": 4, "words": 29, "per_million": 4e6 / 29},
        {"value": "personal", "hits": 0, "words": 11, "per_million": 0},
    ]


@pytest.mark.parametrize(
    ("query", "tokens"),
    [
        ('"the" within <s genre="technical"/>', 29),
        ('"the" !within <s genre="personal"/>', 29),
        ('[] !within (<s genre="personal"/> | <s document="none"/>)', 29),
        ('[] within (<s genre="personal"/> containing "We")', 11),
        ('<s genre="personal"> []', 11),
        ('<s genre="personal"/> | "the"', 40),
        ('[] !within (<s genre="personal"/> containing "We")', 40),
    ],
)
def test_a_query_that_keeps_to_a_field_s_sentences_is_a_rate_of_their_tokens(corpus, query, tokens):
    assert {record["words"] for record in frequencies(corpus.search(query), "word").records()} == {
        tokens
    }


def test_dispersion_is_gries_s_deviation_of_proportions(make_corpus):
    texts = {"a": "x x x y", "b": "x y y y y y", "c": "z y"}
    corpus = make_corpus(*(plain(text, document=name)[0] for name, text in texts.items()))
    hits = corpus.search("*")
    table = frequencies(hits, "word").table()
    for (value, count, *_, documents, dp), key in zip(table.rows, table.keys, strict=True):
        found = [Counter(text.split())[value] for text in texts.values()]
        gaps = (abs(n / count - size / 12) for n, size in zip(found, (4, 6, 2), strict=True))
        assert (documents, dp) == (np.count_nonzero(found), pytest.approx(sum(gaps) / 2))
        assert corpus.texts(key.pick(hits)) == [value] * count


def test_collocates_stay_in_the_sentence_and_count_each_word_once(make_corpus):
    corpus = make_corpus(
        *plain("strong tea , tea", "Strong tea", "strong", "weak coffee is strong")
    )
    hits = corpus.search("tea")
    table = collocates(hits, CollocateSettings(before=3, after=1))
    [(word, near, total, dice, likelihood, information, t)] = table.rows
    expected = 4 * 3 / 11  # of 11 words, three are in a window: two “strong” and the comma
    assert (word, near, total) == ("strong", 2, 4)
    assert dice == pytest.approx(14 + math.log2(2 * 2 / (3 + 4)))
    assert likelihood == pytest.approx(g_squared(2, 1, 2, 6))
    assert information == pytest.approx(math.log2(2 / expected))
    assert t == pytest.approx((2 - expected) / math.sqrt(2))
    assert "logDice" in table.caption
    assert len(table.keys[0].pick(hits)) == 3


def test_keywords_set_a_subcorpus_against_the_rest(make_corpus):
    news = plain("the vote , the vote , a vote", document="news")
    corpus = make_corpus(*news, *plain("the cat saw the vote and the dog", document="tale"))
    hits = corpus.search("the", Subcorpus("News", {"document": ("news",)}))
    table = keywords(hits, KeywordSettings(of_hits=False))
    assert [row[0] for row in table.rows] == ["a", "vote"]
    expected = (3, 375_000, 1, 125_000, g_squared(3, 5, 1, 7), math.log2(3))
    assert table.rows[1][1:] == pytest.approx(expected)
    assert corpus.texts(table.keys[1].pick(hits)) == ["vote"] * 3
    with pytest.raises(WorkbenchError, match="choose a subcorpus"):
        keywords(corpus.search("the"), KeywordSettings(of_hits=False))


def test_a_span_s_weight(corpus):
    hits = corpus.search('<subject clause="main"/> | <object clause="main"/>')
    expected = {
        "words": [5, 4, 3, 1, 2],
        "pronoun_head": [0, 0, 0, 1, 0],
        "noun_head": [1, 1, 1, 0, 0],
        "words_after_head": [3, 0, 1, 0, 0],
        "clause_inside": [1, 0, 0, 0, 1],
    }
    assert {name: numbers(hits, name) for name in expected} == expected
    assert np.isnan(numbers(corpus.search("big red"), "noun_head")).all()


def test_without_marked_verbs_a_finite_verb_shows_a_clause(make_corpus):
    texts = (
        "[S0 Pumps/NOUN* that/REL leak/VERB ] fail/VERB",
        "[S0 Worn/PASTP pumps/NOUN ] fail/VERB",
    )
    corpus = make_corpus(*(make_corpus.marked(text, checked=()) for text in texts))
    assert numbers(corpus.search("<subject/>"), "clause_inside") == [1, 0]


def test_the_tidy_table_has_a_row_for_each_span(corpus):
    corpus.project.documents.update({"manual": {"text": "=1+1"}}, "Edit")
    rows = list(csv.DictReader(tidy_texts(corpus.project, corpus.search("<subject/>"))))
    assert len(rows) == 8
    expected = (
        "document=manual; sentence=1; sentence_id=1; sentence_length=14; first=7; end=12; "
        "head_index=8; label=subject; clause=0; main_clause=1; analysis=checked; "
        "text=the valve that feeds it; lemmas=the valve that feed it; tags=DET NOUN REL VERB PRON; "
        "head=valve; head_lemma=valve; head_tag=NOUN; words=5; pronoun_head=0; noun_head=1; "
        "words_after_head=3; clause_inside=1; left=When the pump loses its prime ,; "
        "hit=the valve that feeds it; right=shuts .; "
        "sentence_text=When the pump loses its prime , the valve that feeds it shuts .; "
        "previous_sentence=; next_sentence=The big red pumps do n't leak .; "
        "hit_id=s1w25n19-rqrn; genre=technical; field_text='=1+1"
    )
    assert "; ".join(map("=".join, rows[1].items())) == expected
