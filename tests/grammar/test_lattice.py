"""Each dynamic programme against brute force, which lists strings and asks `Rules.violations`."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.spans import main_subject
from workbench.corpus.tagset import Tag, Tagset
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.grammar.strings import string_of

TAGSET = Tagset("toy", tuple(map(Tag, "ABCD")), classes={"early": ("A", "B")})
UNLIMITED = Rules(limits=Limits(None, None, 3))

tags = st.sampled_from(TAGSET.names)
patterns = st.sampled_from((*TAGSET.symbols, "@early"))
sentences = st.lists(
    st.lists(tags, min_size=1, max_size=3, unique=True).map(tuple), min_size=1, max_size=5
)
rule_sets = st.builds(
    lambda tuples, semi_local, limits: Rules(tuples + semi_local, limits),
    st.lists(
        st.builds(
            Prohibition,
            st.lists(patterns, min_size=2, max_size=3).map(tuple),
            enabled=st.booleans(),
        ),
        max_size=5,
    ).map(tuple),
    st.lists(st.builds(SemiLocalRule, patterns, patterns, enabled=st.booleans()), max_size=4).map(
        tuple
    ),
    st.builds(
        Limits, st.none() | st.integers(0, 4), st.none() | st.integers(1, 5), st.integers(1, 4)
    ),
)
places = st.none() | st.integers(0, 5)
mark_sets = st.just(NO_MARKS) | st.builds(
    Marks, places, places, places, tags=st.dictionaries(st.integers(0, 4), tags, max_size=2)
)


def brute_force(words, rules, marks=NO_MARKS):
    """Every allowed string, with its subject."""
    options = [(marks.tags[i],) if i in marks.tags else tags for i, tags in enumerate(words)]
    return {
        string_of(chosen, (first, end), rules.limits.past): (first, end)
        for first, end in itertools.combinations(range(len(words) + 1), 2)
        if marks.start in (None, first) and marks.end in (None, end)
        if marks.head is None or first <= marks.head < end
        for chosen in itertools.product(*options[: end + rules.limits.past])
        if not rules.violations(TAGSET, chosen, chosen, main_subject((first, end)), whole=False)
    }


def lattice_of(words, rules, marks=NO_MARKS):
    return Lattice.of(CompiledRules.of(TAGSET, rules), [words], [marks])


def random_scores(seed):
    """Small whole numbers, so that sums are exact and ties are common."""
    return np.random.default_rng(seed).integers(-3, 4, (len(TAGSET.symbols),) * 3).astype(float)


def total(scores, string):
    numbers = [TAGSET.symbols.index(symbol) for symbol in ("<", *string)]
    return sum(scores[tuple(numbers[i : i + 3])] for i in range(len(numbers) - 2))


@settings(max_examples=150)
@given(sentences, rule_sets, mark_sets)
def test_counting_and_listing_match_brute_force(words, rules, marks):
    expected, lattice = brute_force(words, rules, marks), lattice_of(words, rules, marks)
    assert lattice.counts().tolist() == [len(expected)]
    listed = lattice.sample(len(expected) + 1)
    assert sorted(listed) == sorted(expected)
    assert [tuple(span) for span in listed.spans()] == [expected[string] for string in listed]


@given(sentences, rule_sets, mark_sets, st.integers(1, 8), st.integers(0, 99))
def test_a_sample_holds_distinct_allowed_strings(words, rules, marks, count, seed):
    expected, lattice = brute_force(words, rules, marks), lattice_of(words, rules, marks)
    sample = list(lattice.sample(count, seed))
    assert len(set(sample)) == len(sample) == min(count, len(expected))
    assert set(sample) <= set(expected)
    assert sample == list(lattice.sample(count, seed))


def test_samples_are_even():
    words, rules = (
        [("A", "B"), ("A", "C", "D"), ("B",), ("C", "D")],
        Rules((Prohibition(("A", "]")),)),
    )
    drawn = Counter(Lattice.of(CompiledRules.of(TAGSET, rules), [words] * 10_000).sample(1))
    assert set(drawn) == set(brute_force(words, rules))
    assert chisquare(list(drawn.values())).pvalue > 0.01


@settings(max_examples=100)
@given(sentences, rule_sets, mark_sets, st.integers(1, 30), st.integers(0, 99))
def test_the_k_best_match_brute_force(words, rules, marks, count, seed):
    expected, scores = brute_force(words, rules, marks), random_scores(seed)
    found = list(lattice_of(words, rules, marks).best(scores, count))
    assert len(set(found)) == len(found) and set(found) <= set(expected)
    sums = sorted((total(scores, string) for string in expected), reverse=True)
    assert [total(scores, string) for string in found] == sums[:count]


@settings(max_examples=100)
@example([("A",), ("A",)], UNLIMITED, NO_MARKS, 1, 3, 0)
@given(sentences, rule_sets, mark_sets, st.integers(1, 3), st.integers(1, 6), st.integers(0, 99))
def test_the_best_placements_match_brute_force(words, rules, marks, count, placements, seed):
    expected, scores = brute_force(words, rules, marks), random_scores(seed)

    def sums_by_span(strings):
        sums = {}
        for string in strings:
            sums.setdefault(expected[string], []).append(total(scores, string))
        return sums

    every = sums_by_span(expected)
    found = sums_by_span(lattice_of(words, rules, marks).best(scores, count, placements))
    assert [sums[0] for sums in found.values()] == sorted(map(max, every.values()))[::-1][
        :placements
    ]
    assert found == {span: sorted(every[span], reverse=True)[:count] for span in found}


@given(sentences, rule_sets, st.integers(1, 6), st.integers(0, 99))
def test_normalised_placements_rank_by_sum_over_root_of_length(words, rules, placements, seed):
    expected, scores = brute_force(words, rules), random_scores(seed)

    def value(string):
        return total(scores, string) / np.sqrt(len(string) - 1)

    best = {
        span: value(string) for string, span in sorted(expected.items(), key=lambda e: value(e[0]))
    }
    found = list(lattice_of(words, rules).best(scores, 1, placements, normalised=True))
    assert len({expected[string] for string in found}) == len(found)
    assert list(map(value, found)) == pytest.approx(sorted(best.values())[::-1][:placements])


@given(st.lists(sentences, max_size=5), rule_sets)
def test_sentences_together_are_as_sentences_alone(batch, rules):
    lattice = Lattice.of(CompiledRules.of(TAGSET, UNLIMITED), batch).under(
        CompiledRules.of(TAGSET, rules)
    )
    alone = [lattice_of(words, rules) for words in batch]
    counts = lattice.counts().tolist()
    assert counts == [one.counts()[0] for one in alone]
    best = lattice.best(random_scores(0), 3)
    for index, one in enumerate(alone):
        assert list(best.take(best.sentences == index)) == list(one.best(random_scores(0), 3))


def test_a_long_ambiguous_sentence_is_counted_without_listing():
    words = [("A", "B", "C")] * 200
    expected = sum(end * 3 ** min(end + 3, 200) for end in range(1, 201))
    assert lattice_of(words, UNLIMITED).counts()[0] == pytest.approx(expected)


def test_a_sentence_with_more_strings_than_a_float_holds_is_still_sampled_and_searched():
    lattice = lattice_of([("A", "B", "C")] * 2000, UNLIMITED)
    for strings in (lattice.sample(3), lattice.best(random_scores(0), 3)):
        assert len(set(strings)) == 3
        for index, (_, end) in enumerate(strings.spans()):
            assert len(strings.tags(index)) == min(end + 3, 2000)
