"""UAS, LAS, UPOS, features and lemmas, against the scorer of the CoNLL 2018 shared task."""

import io
import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from udtools import udeval

from tests.toy_treebank import toy_sentences
from workbench.corpus.analysis import ROOT
from workbench.corpus.checked import TREE
from workbench.evaluation.annotator_agreement import agreement_on_arcs, differences
from workbench.evaluation.intervals import clustered_size, sign_flip_test
from workbench.evaluation.paired import PairedComparison
from workbench.evaluation.scores import ParserScores
from workbench.formats.writing import write_sentences

THEIR_NAMES = {"uas": "UAS", "las": "LAS", "upos": "UPOS", "feats": "UFeats", "lemmas": "Lemmas"}
SENTENCES = [replace(sentence, id=number) for number, sentence in enumerate(toy_sentences(60))]


def spoiled(gold, chosen, share):
    """The annotation with about this share of the cells of each column changed."""

    def changed(cells, *others):
        return [chosen.choice(others)(cell) if chosen.random() < share else cell for cell in cells]

    root = gold.governors.index(ROOT)
    return replace(
        gold,
        governors=changed(gold.governors, lambda old: old if old == ROOT else root),
        relations=changed(gold.relations, lambda _: "dep", lambda old: old.split(":")[0] + ":x"),
        upos=changed(gold.upos, lambda _: "X"),
        feats=changed(gold.feats, lambda _: "", lambda old: f"{old}|Typo=Yes".lstrip("|")),
        lemmas=changed(gold.lemmas, lambda old: old and old.upper()),
    )


def scores_of(sentences, share, seed=0):
    chosen = random.Random(seed)
    return ParserScores.of(
        sentences, [spoiled(s.annotation, chosen, share) for s in sentences], [TREE]
    )


def test_the_scores_are_those_of_the_shared_task(treebank):
    # The task counts a word without a lemma as right, and we leave it out.
    sentences = [s for s in treebank("ewt-ud-dev")[:400] if all(s.lemmas)]
    scores = scores_of(sentences, 0.3)
    system = [replace(a.sentence, annotation=a.analysis) for a in scores.answers]
    texts = ("".join(write_sentences("conllu", own)) for own in (sentences, system))
    theirs = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "-", {}) for text in texts))
    for measure, name in THEIR_NAMES.items():
        assert 50 < scores.measures[measure] == pytest.approx(100 * theirs[name].f1)
        assert scores.measures[measure] < 95


def test_only_checked_cells_count_and_a_missing_answer_is_wrong():
    whole = SENTENCES[0].annotation
    rest = (None,) * (len(whole.tags) - 2)
    gold = replace(
        whole, governors=(1, 2, *rest), relations=("det", None, *rest), upos=None, feats=None
    )
    answer = replace(whole, governors=(1, ROOT, *whole.governors[2:]), lemmas=None)
    measures = ParserScores.of([replace(SENTENCES[0], annotation=gold)], [answer], [TREE]).measures
    assert {m: measures[m] for m in THEIR_NAMES if m in measures} == {
        "uas": 50,
        "las": 100,
        "lemmas": 0,
    }


def test_trees_are_scored_only_when_asked():
    assert "las" not in ParserScores.of(SENTENCES, [s.annotation for s in SENTENCES]).measures


def test_a_paired_difference_counts_words_and_its_interval_is_the_bootstraps():
    better, worse = scores_of(SENTENCES, 0.1), scores_of(SENTENCES, 0.4, seed=1)
    pair = PairedComparison.between(better.answers, worse.answers, "las")
    assert pair.difference == pytest.approx(better.measures["las"] - worse.measures["las"])
    samples = np.random.default_rng(0).choice(np.array(pair.leads), (4000, 60)).sum(axis=1)
    bootstrap = np.percentile(100 * samples[:, 0] / samples[:, 1], [2.5, 97.5])
    assert pair.interval == pytest.approx(bootstrap, abs=0.6) and pair.p < 0.001
    assert PairedComparison.between(better.answers, better.answers, "las").p == 1


def test_the_sign_flip_test_is_near_the_exact_one():
    leads = [3, 1, -1, 2, 1, 1, -2, 4, 1, 2, -1, 1]
    sums = np.array(list(itertools.product((1, -1), repeat=len(leads)))) @ leads
    assert sign_flip_test(leads) == pytest.approx(np.mean(abs(sums) >= sum(leads)), abs=0.05)
    assert sign_flip_test([5, 5, 5, 5, 0]) == 0.125


def test_words_that_fail_together_count_as_one():
    assert clustered_size([(10, 10), (0, 10)] * 50) == pytest.approx(99)


def test_annotators_are_compared_on_the_arcs_that_both_gave():
    own = SENTENCES[0].annotation
    rest = (None,) * (len(own.tags) - 3)
    theirs = replace(own, governors=(2, 2, ROOT, *rest), relations=("det", "obj", "root", *rest))
    agreed = agreement_on_arcs([(own, theirs), (own, replace(own, governors=None))])
    assert (agreed.sentences, round(agreed.span), round(agreed.head)) == (1, 33, 67)
    assert agreed.kappa == pytest.approx((2 / 3 - 2 / 9) / (1 - 2 / 9))
    assert differences(own, theirs) == ["arcs"]
    assert not differences(own, replace(own, relations=(*own.relations[:3], *rest), lemmas=None))
