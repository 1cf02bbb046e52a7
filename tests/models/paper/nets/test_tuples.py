from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.corpus.tagset import default_tagset
from workbench.grammar.strings import Strings
from workbench.models.paper.tuples import Examples, TupleSpace
from workbench.models.settings import Tuples

SYMBOLS = ("A", "B", "<", "[", "]")
SIZES = {Tuples.PAIRS: (2,), Tuples.TRIPLES: (3,), Tuples.BOTH: (2, 3)}

strings = st.lists(
    st.lists(st.sampled_from(SYMBOLS), min_size=1, max_size=9).map(tuple), max_size=6
)


def tuples_in(string, sizes=(2, 3)):
    return {string[at : at + size] for size in sizes for at in range(len(string) - size + 1)}


def decoded(space, vectors):
    bounds = zip(vectors.offsets, vectors.offsets[1:], strict=False)
    return [sorted(map(space.tuple_of, vectors.numbers[a:b].tolist())) for a, b in bounds]


def test_the_english_tagset_gives_the_papers_number_of_inputs():
    space = TupleSpace(default_tagset().symbols)
    assert space.size == len(set(map(space.tuple_of, range(space.size)))) == 11_132


@given(strings, st.sampled_from(Tuples))
def test_a_vector_holds_each_tuple_of_its_string_once(written, tuples):
    space = TupleSpace(SYMBOLS, tuples)
    found = decoded(space, space.vectors(Strings.of(SYMBOLS, written)))
    assert found == [sorted(tuples_in(string, SIZES[tuples])) for string in written]


@given(strings, strings)
def test_joined_examples_keep_their_rows_and_are_tallied_by_class(correct, wrong):
    space = TupleSpace(SYMBOLS)
    joined = Examples.joined(
        [
            Examples(space.vectors(Strings.of(SYMBOLS, part)), np.full(len(part), is_correct))
            for part, is_correct in ((correct, True), (wrong, False))
        ]
    )
    tail = joined.batch(len(correct), 99)
    assert decoded(space, tail.vectors) == [sorted(tuples_in(string)) for string in wrong]
    for counts, part in zip(joined.frequencies(space.size), (correct, wrong), strict=True):
        found = {space.tuple_of(number): counts[number] for number in np.flatnonzero(counts)}
        assert found == Counter(held for string in part for held in tuples_in(string))


def test_a_step_of_the_lattice_scores_its_triple_and_the_pair_that_ends_it():
    space = TupleSpace(SYMBOLS)
    weights = np.random.default_rng(0).normal(size=space.size)
    weight_of = {space.tuple_of(number): weight for number, weight in enumerate(weights)}
    for cell, score in np.ndenumerate(space.scores(weights)):
        triple = tuple(SYMBOLS[number] for number in cell)
        assert score == weight_of[triple] + weight_of[triple[1:]]
