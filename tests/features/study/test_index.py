from dataclasses import replace

import numpy as np
import pytest

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.study import chunk_reader, summary
from workbench.features.study.hits import Order
from workbench.features.study.indexer import Indexer
from workbench.features.study.lines import lines

PARSED = "[S0 We/PRON ] [V0 think/VERB ] [S1 they/PRON ] [V1 saw/VERB ] [O1 it/PRON ]"


@pytest.fixture
def mixed(make_corpus):
    """One sentence four times: checked, checked for its main subject, parsed, and neither."""
    gold = make_corpus.marked("We/PRON think/VERB [S0 they/NOUN ] [V0 saw/VERB ] it/PRON")
    main_only = replace(gold, annotation=replace(gold.annotation, checked=frozenset()))
    corpus = make_corpus()
    ids = corpus.add(gold, main_only, Sentence(gold.words), Sentence(gold.words))
    corpus.parse(dict.fromkeys(ids[:3], make_corpus.marked(PARSED)))
    return corpus


def read(corpus, query):
    found = lines(corpus.project, corpus.search(query))
    return [(line.number, line.parts()[1], str(line.source)) for line in found]


def test_each_label_is_read_from_the_checked_analysis_or_else_the_parsed(mixed):
    assert read(mixed, "<subject/>") == [
        (1, "they", "checked"),
        (2, "they", "partly checked"),
        (3, "We", "parsed"),
        (3, "they", "parsed"),
    ]
    assert read(mixed, '<subject clause="main"/>')[1] == (2, "they", "checked")
    assert read(mixed, "<object/>") == [(2, "it", "parsed"), (3, "it", "parsed")]
    assert read(mixed, '[tag="NOUN"]') == [(1, "they", "checked"), (2, "they", "checked")]
    assert read(mixed, "it")[-1] == (4, "it", "not analysed")


def test_the_summary_says_what_was_read_and_what_could_not_be(mixed):
    hits = mixed.search("<subject/>")
    assert summary.overview(hits) == (
        "4 hits · 266,666.7 per million tokens · in 1 of 1 document · "
        "1 checked, 1 partly checked, 2 parsed (model: toy)"
    )
    assert summary.unanalysed(hits).startswith(
        "1 of 4 sentences is left out of the hits and the tokens, with no analysis of “subject”"
    )
    assert not summary.unanalysed(mixed.search("it"))


def test_parses_in_an_earlier_tagset_are_left_out(mixed):
    mixed.parse({3: mixed.marked("We/OLD think/OLD they/OLD saw/OLD it/OLD")})
    hits = mixed.search('[tag!="PRON"]')
    assert "no longer has, such as OLD" in summary.unanalysed(hits)
    assert hits.scope.tolist() == [True, True, False, False]


def test_where_only_main_subjects_are_known_they_are_all_the_subjects(make_corpus):
    corpus = make_corpus(make_corpus.marked("[S0 It/PRON ] leaks/VERB", checked=()))
    assert read(corpus, "<subject/>") == [(1, "It", "checked")]
    assert not summary.unanalysed(corpus.search("<subject/>"))
    assert "“object” spans" in summary.unanalysed(corpus.search("<object/>"))


def test_a_question_that_nobody_marked_takes_its_subject_from_the_parse(make_corpus):
    parsed, corpus = make_corpus.marked("Is/AUX [S0 it/PRON ]"), make_corpus()
    [number] = corpus.add(Sentence(parsed.words, Annotation(Kind.QUESTION, ("AUX", None))))
    corpus.parse({number: parsed})
    assert read(corpus, '<subject head_tag="PRON"/>') == [(1, "it", "parsed")]


def test_a_correction_reads_one_chunk_again_and_gives_what_a_fresh_reading_does(
    make_corpus, nested, monkeypatch
):
    monkeypatch.setattr(chunk_reader, "CHUNK", 3)
    corpus = make_corpus(*nested * 4)
    sentences, history = corpus.project.sentences, corpus.project.history
    assert len(corpus.search("<subject/>")) == 32
    edits = (
        lambda: sentences.annotate(7, None),
        lambda: sentences.delete([4]),
        history.undo,
        history.undo,
    )
    for edit, subjects in zip(edits, (31, 29, 31, 32), strict=True):
        edit()
        assert len(list(corpus.indexer.index())) == 1
        assert len(corpus.search("<subject/>")) == subjects
        kept, fresh = corpus.index, finish(Indexer(corpus.project).index())
        assert np.array_equal(kept.ids, fresh.ids)
        assert np.array_equal(kept.analysis.spans, fresh.analysis.spans)


def test_edits_made_while_the_corpus_is_read_are_not_missed(make_corpus, nested, monkeypatch):
    monkeypatch.setattr(chunk_reader, "CHUNK", 2)
    corpus = make_corpus(*nested)
    steps = corpus.indexer.index()
    next(steps), next(steps)
    corpus.project.sentences.annotate(1, None)
    corpus.project.sentences.delete([4])
    index = finish(steps)
    assert index.ids.tolist() == [1, 2, 3, 5]
    assert corpus.found("<subject/>") == ["The big red pumps", "Who", "Who wins"]


def test_an_empty_project_has_no_hits(make_corpus):
    hits = make_corpus().search('<subject/> | [lemma="a"]')
    assert summary.overview(hits).startswith("0 hits")


def test_lines_are_as_written_and_spans_are_not_the_text_s_brackets(make_corpus):
    sentence = make_corpus.marked("See/VERB [O0 fig./NOUN* [/OTHER 2/NUM ] ]/OTHER ./STOP")
    corpus = make_corpus(replace(sentence, text="See\tfig. [2].", document="a"))
    [line] = lines(corpus.project, corpus.search("2"))
    assert (line.place, line.parts()) == ("a:1", ("See fig. [", "2", "]."))
    assert line.parts(marked=True) == ("See ⟦object fig. [", "2", "]⟧.")


def test_lines_sort_outwards_from_the_hit_and_a_seed_fixes_their_sample(make_corpus):
    texts = ("b a x c", "x B", "a B x a", "c A x")
    hits = make_corpus(*(Sentence(tuple(text.split())) for text in texts)).search("x")
    assert hits.ordered(Order.LEFT).sentences.tolist() == [1, 0, 3, 2]
    assert hits.ordered(Order.RIGHT).sentences.tolist() == [3, 2, 1, 0]
    samples = [tuple(hits.sampled(2, seed).sentences) for seed in range(12)]
    assert samples[3] == tuple(hits.sampled(2, 3).sentences)
    assert len(set(samples)) > 3
    assert all(first < second for first, second in samples)
