"""A sentence that lacks what a query reads is in neither the hits nor the tokens."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import workbench
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.annotate.search import done
from workbench.features.study.hits import search_project
from workbench.features.study.index import AT_ROOT
from workbench.features.study.statistics.association import (
    CollocateSettings,
    KeywordSettings,
    collocates,
    keywords,
)
from workbench.features.study.statistics.counts import frequencies
from workbench.features.study.statistics.groups import CompareSettings, compare
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.whole_hit import pronoun_tags
from workbench.formats import read_sentences
from workbench.services.subcorpora import Subcorpus

TREES = Path(__file__).parents[2] / "fixtures" / "trees.conllu"
QUERIES = ["<subject/>", '[tag="NOUN"]', '[tag!="NOUN"]', '"the" !within <object/>']


def in_group(sentences, group, number):
    fields = {"document": f"{group}{number}", "document_metadata": {"group": group}}
    return [replace(sentence, **fields) for sentence in sentences]


@pytest.fixture
def corpora(make_corpus, nested):
    """Two identical groups, and the same with unanalysed copies added to one of them."""
    analysed = [s for group in "ab" for n in range(6) for s in in_group(nested[n % 3 :], group, n)]
    raw = [Sentence(s.words) for s in nested]
    added = [s for n in range(6, 9) for s in in_group(raw, "b", n)] + in_group(raw, "b", 0)
    return make_corpus(*analysed), make_corpus(*analysed, *added)


@pytest.mark.parametrize("query", QUERIES)
def test_unanalysed_sentences_change_no_table(corpora, query):
    def tables(corpus):
        hits, part = corpus.search(query), corpus.search(query, Subcorpus("A", {"group": ("a",)}))
        compared = finish(compare(hits, CompareSettings("group", first="a")))
        assert compared.contrast.effect.value == pytest.approx(1)
        return [
            *(frequencies(hits, by).table().rows for by in ("group", "document", "word", "tag")),
            collocates(hits, CollocateSettings()).rows,
            keywords(hits, KeywordSettings()).rows,
            keywords(part, KeywordSettings(of_hits=False)).rows,
            [group.documents for group in compared.groups],
        ]

    assert tables(corpora[0]) == tables(corpora[1])


def test_counting_words_by_their_tags_leaves_out_those_that_have_none(corpora):
    whole, mixed = (corpus.project.path for corpus in corpora)
    with pytest.warns(UserWarning, match="20 of 68 sentences are left out"):
        by_tag = workbench.search(mixed, "the", count_by="tag")
    assert by_tag == workbench.search(whole, "the", count_by="tag")
    assert len(workbench.search(mixed, "the")) > len(workbench.search(whole, "the"))


def test_a_sentence_has_its_tags_if_only_punctuation_lacks_one(make_corpus):
    corpus = make_corpus(
        *(
            Sentence(("Oil", "drips", "."), Annotation(Kind.TAGS_ONLY, tags))
            for tags in [("NOUN", "VERB", None), ("NOUN", None, "STOP")]
        )
    )
    assert corpus.search('[tag="NOUN"]').scope.tolist() == [True, False]


@pytest.mark.parametrize(
    ("kind", "subject", "origin", "main_subject", "tags"),
    [
        (Kind.OUT_OF_SCOPE, (0, 1), Origin.ACCEPTED, False, False),
        (Kind.OUT_OF_SCOPE, (0, 1), Origin.MARKED, False, True),
        (Kind.QUESTION, None, Origin.MARKED, True, True),
        (Kind.QUESTION, None, Origin.IMPORTED, False, True),
        (Kind.INVERTED, (0, 1), Origin.IMPORTED, True, True),
        (Kind.TAGS_ONLY, None, Origin.MARKED, False, True),
    ],
)
def test_annotate_study_and_training_agree_on_what_is_checked(
    make_corpus, kind, subject, origin, main_subject, tags
):
    annotation = Annotation(kind, ("NOUN", "STOP"), subject, origin=origin)
    corpus = make_corpus(sentence := Sentence(("Oil", "?"), annotation))
    assert (annotation.main_subject_checked, annotation.tags_checked) == (main_subject, tags)
    hits = corpus.search("<subject/>")
    assert (hits.scope[0], len(hits)) == (main_subject, bool(main_subject and subject))
    assert len(corpus.search('[tag="NOUN"]')) == tags
    assert any(corpus.project.lexicon().fine_tags(sentence)) == tags
    assert done(corpus.project)[0] == (main_subject or kind is Kind.OUT_OF_SCOPE)


def test_the_index_has_the_columns_of_a_treebank(make_corpus):
    trees = read_sentences(TREES)
    corpus = make_corpus(Sentence(("Raw", "words")), *trees)
    assert corpus.found('[deprel="nsubj:pass"] [upos="AUX" & feats=".*Tense=Past.*"]') == [
        "vice was"
    ]
    assert corpus.found('[xpos!="NN.*|VB.*" & upos="ADJ"]') == ["old"]
    assert corpus.search('[upos!="NOUN"]').scope.tolist() == [False, *[True] * len(trees)]
    expected = [0, 0, 0]
    for sentence in trees:
        governors = enumerate(sentence.annotation.governors)
        expected += [AT_ROOT if to == ROOT else to - word for word, to in governors] + [0]
    assert corpus.index.analysis.column("governors").tolist() == expected


@pytest.mark.parametrize(
    "query",
    [
        '[upos!="NOUN"]',
        '[deprel="nsubj:pass"] [upos="AUX" & feats=".*Tense=Past.*"]',
        '<subject/> containing [!(xpos="NN.*" | lemma="be")]',
    ],
)
def test_a_single_search_reads_the_columns_that_its_query_tests(make_corpus, query):
    corpus = make_corpus(Sentence(("Raw", "words")), *read_sentences(TREES))
    hits = finish(search_project(corpus.project, query))
    assert corpus.texts(hits) == corpus.found(query) != []
    assert hits.scope.tolist() == corpus.search(query).scope.tolist()


def test_a_query_and_the_tidy_table_mean_the_same_by_a_pronoun(corpus):
    tags = "|".join(pronoun_tags(corpus.project.tagset))
    subjects = corpus.search("<subject/>")
    found = corpus.found(f'<subject head_tag="{tags}"/>')
    assert found == corpus.texts(
        subjects[find_variable(subjects, "pronoun_head").of(subjects).numbers == 1]
    )
    assert found == ["that", "We", "they", "Who"]


def test_log_dice_counts_pairs_of_one_hit_and_one_word(make_corpus):
    rng = random.Random(0)
    sentences = [tuple(rng.choices("xaabc", k=rng.randint(1, 9))) for _ in range(40)]
    sentences += [("z", "z", "x", "z", "z")] * 60
    hits = make_corpus(*map(Sentence, sentences)).search("x")
    for word, _, total, dice, *_ in collocates(hits, CollocateSettings(2, 2)).rows:
        pairs = {
            ((n, hit), (n, near))
            for n, words in enumerate(sentences)
            for hit in range(len(words))
            for near in range(max(hit - 2, 0), min(hit + 3, len(words)))
            if (words[hit], words[near]) == ("x", word)
        }
        together = min(len(set(side)) for side in zip(*pairs, strict=True))
        assert dice == pytest.approx(14 + np.log2(2 * together / (len(hits) + total)))
        assert dice <= 14
