import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency, fisher_exact

from tests.toy_datives import QUERY, datives
from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.features.study.statistics.association import collocates
from workbench.features.study.statistics.attraction import OF_COLLEXEMES, Contingency
from workbench.features.study.statistics.collocation import CollocateSettings, Method

MADE = datives()
FACTS = [each for each in MADE if each.theme]


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*(each.sentence for each in MADE))


def by_scipy(a, b, c, d):
    """The four measures of collexemes, in the order of their columns."""
    table, sign = [[a, b], [c, d]], 1 if a * d >= b * c else -1
    return pytest.approx(
        [
            sign * chi2_contingency(table, False, "log-likelihood").statistic,
            -sign * math.log10(fisher_exact(table, "greater" if sign > 0 else "less").pvalue),
            math.log((a + 0.5) * (d + 0.5) / (b + 0.5) / (c + 0.5)),
            a / (a + b) - c / (c + d),
        ],
        abs=1e-7,
    )


def measures(a, b, c, d):
    table = Contingency(a, a + b, a + c, a + b + c + d)
    return np.column_stack([measure.of(table) for measure in OF_COLLEXEMES]).tolist()


def test_the_measures_are_scipy_s_on_random_tables():
    chance = np.random.default_rng(1)
    cells = chance.integers([0, 1, 1, 0], [9, 60, 40, 3000], (60, 4))
    for scores, own in zip(measures(*cells.T), cells.tolist(), strict=True):
        assert scores == by_scipy(*own)


def test_a_p_value_too_small_for_a_float_still_has_its_logarithm():
    ways = sum(math.comb(700, k) * math.comb(138_000, 1000 - k) for k in range(460, 701))
    expected = math.log10(math.comb(138_700, 1000)) - math.log10(ways)
    [[_, strength, *_]] = measures(*np.array([[460], [540], [240], [137_460]]))
    assert strength == pytest.approx(expected)
    assert expected > 400


def test_a_slot_is_set_against_the_words_of_its_class(corpus):
    hits = corpus.search("pattern { V -[iobj]-> R; V -> X }")  # Each verb is in several hits.
    settings = CollocateSettings(lemmas=True, method=Method.SIMPLE, slot="V", least=1)
    table = collocates(hits, settings)
    inside, every = Counter(d.verb for d in FACTS if d.double), Counter(d.verb for d in MADE)
    assert [row[0] for row in table.rows] == ["give", "show", "send", "bring"]
    for (verb, *numbers), key in zip(table.rows, table.keys, strict=True):
        a, size, c = inside[verb], inside.total(), every[verb] - inside[verb]
        assert numbers[:3] == pytest.approx([a, every[verb], every[verb] * size / len(MADE)])
        assert numbers[3:] == by_scipy(a, size - a, c, len(MADE) - size - c)
        assert len(set(key.pick(hits).sentences)) == a
    assert "Ranked by Log-likelihood" in table.caption
    assert f"all {len(MADE)} words tagged VERB" in table.caption


def test_distinctive_collexemes_tell_the_two_datives_apart(corpus):
    hits = corpus.search(QUERY)
    settings = CollocateSettings(
        lemmas=True,
        method=Method.DISTINCTIVE,
        slot="V",
        by="e.label",
        first="iobj",
        measure="Fisher's exact test",
    )
    table = collocates(hits, settings)
    one, other = (Counter(d.verb for d in FACTS if d.double is own) for own in (True, False))
    assert {row[:2] for row in table.rows[:2]} == {("give", "iobj"), ("bring", "obl")}
    for (verb, _, a, c, *scores), key in zip(table.rows, table.keys, strict=True):
        assert (a, c, len(key.pick(hits))) == (one[verb], other[verb], a + c)
        assert scores == by_scipy(a, one.total() - a, c, other.total() - c)
    assert "Fisher's exact test" in table.caption
    with pytest.raises(WorkbenchError, match="do not differ in V"):
        collocates(hits, CollocateSettings(method=Method.DISTINCTIVE, slot="V", by="V.upos"))


def test_a_sketch_weighs_each_pair_within_its_relation(corpus):
    triples = Counter()
    for own in (each.sentence.annotation for each in MADE):
        for word, governor, relation in own.arcs:
            name = "obl (to)" if relation == "obl" else relation
            if relation not in ("root", "punct"):
                triples[own.lemmas[governor], name, own.lemmas[word]] += 1
                triples[own.lemmas[word], f"is {name} of", own.lemmas[governor]] += 1
    for node in "give", "pilot":
        hits = corpus.search(f'[lemma="{node}"]')
        table = collocates(hits, CollocateSettings(lemmas=True, method=Method.RELATION, least=1))
        assert {(node, r, w): n for w, r, n, *_ in table.rows} == {
            triple: n for triple, n in triples.items() if triple[0] == node
        }
        for (word, relation, together, in_all, dice, *_), key in zip(
            table.rows, table.keys, strict=True
        ):
            size = sum(n for triple, n in triples.items() if triple[:2] == (node, relation))
            assert in_all == sum(
                n for triple, n in triples.items() if triple[1:] == (relation, word)
            )
            assert dice == pytest.approx(14 + math.log2(2 * together / (size + in_all)))
            assert 0 < len(key.pick(hits)) <= together


def test_without_a_slot_or_trees_the_cause_is_named(make_corpus):
    corpus = make_corpus(Sentence(("raw", "words")))
    with pytest.raises(WorkbenchError, match="name the one that you mean"):
        collocates(corpus.search("raw words"), CollocateSettings(method=Method.SIMPLE))
    with pytest.raises(WorkbenchError, match="has a tree"):
        collocates(corpus.search("raw"), CollocateSettings(method=Method.RELATION))


def test_the_words_between_a_pattern_s_named_words_are_near_it_and_not_in_it(corpus):
    hits = corpus.search("pattern { V -[iobj]-> R }")
    near = collocates(hits, CollocateSettings(before=0, after=0))
    doubles = [d for d in FACTS if d.double]
    assert {row[0]: row[1] for row in near.rows} == {
        "the": len(doubles),
        "old": sum(d.recipient_length - 2 for d in doubles),
    }
