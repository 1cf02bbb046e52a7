"""What every trained parser promises, and so does its model file."""

import functools
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, finish
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import MAX_WORDS
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.testing import evaluate
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Prohibition, Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.explanation import contest, ranked_parses
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.store.model_file import model_from_bytes, model_to_bytes

SETTINGS = {net.value: Settings(net, epochs=20) for net in Net} | {
    "conjugate gradients": Settings(Net.LMS, epochs=20, conjugate_gradients=True)
}
TEXT = "When the pump stops , the pressure in the pipes will fall quickly ."
WORDS = tuple(TEXT.split())


@pytest.fixture(scope="module")
def split(small_corpus):
    test = small_corpus[::5]
    tested = {sentence.words for sentence in test}
    return [sentence for sentence in small_corpus if sentence.words not in tested], test


@pytest.fixture(scope="module")
def lexicon(split):
    """Only the words that the corpus uses are listed, so that model files are quick to write."""
    whole = Lexicon.from_word_list(default_tagset())
    used = {word.lower() for sentence in itertools.chain(*split) for word in sentence.words}
    return replace(whole, listed={w: tags for w, tags in whole.listed.items() if w in used})


@pytest.fixture(scope="module")
def trained(split, lexicon):
    @functools.cache
    def run(settings):
        taught, test = split
        records = []
        model = finish(train(taught, settings, lexicon, default_rules(), test), records.append)
        return model, [record for record in records if isinstance(record, Epoch)]

    return run


@pytest.fixture(params=SETTINGS.values(), ids=list(SETTINGS))
def settings(request):
    return request.param


@pytest.fixture
def model(trained, settings):
    return trained(settings)[0]


def test_it_finds_most_subjects_and_heads_in_new_text(model, split):
    scores = finish(evaluate(model, split[1])).measures
    assert scores["correct_a"] > 50 and scores["head"] > 50
    assert not any(map(model.lexicon.has_seen, split[1]))


def test_training_reports_curves_for_both_sets(trained, settings):
    _, epochs = trained(settings)
    assert {"train correct_a", "test correct_a"} <= {name for e in epochs for name in e.measures}
    assert all(0 <= score <= 100 for epoch in epochs for score in epoch.measures.values())
    assert all(1 <= epoch.number <= epoch.limit for epoch in epochs)
    assert [epoch.seconds for epoch in epochs] == sorted(epoch.seconds for epoch in epochs)


def test_the_seed_decides_the_weights_and_test_sentences_have_no_say(settings, split, lexicon):
    taught, test = split[0][:40], split[1][:20]

    def arrays(seed, start, tested):
        short = replace(settings, seed=seed, epochs=3)
        model = finish(train(taught, short, start, default_rules(), tested))
        return {name: array.tobytes() for name, array in model.to_arrays().items()}

    assert arrays(1, lexicon, ()) == arrays(1, lexicon.including(test), test)
    assert arrays(1, lexicon, ()) != arrays(2, lexicon, ())


def test_one_sentence_is_enough_to_train_on_and_none_is_not(settings, split, lexicon):
    one = next(sentence for sentence in split[0] if sentence.declarative)
    model = finish(train([one], settings, lexicon, default_rules()))
    assert 0 <= model.parse([WORDS])[0].confidence <= 1
    others = [sentence for sentence in split[0] if not sentence.declarative]
    with pytest.raises(WorkbenchError, match="no sentence has a marked subject"):
        finish(train([*others, replace(one, annotation=None)], settings, lexicon, Rules()))


def test_any_words_get_a_whole_parse(model):
    odd = [["."], ["[", "]", "<"], ["水", "🙂", "x" * 999], ["that"] * MAX_WORDS, WORDS]
    for words, parse in zip(odd, model.parse(odd), strict=True):
        assert parse.words == tuple(words) and len(parse.tags) == len(words)
        assert tuple(model.tagset.coarse[tag] for tag in parse.fine_tags) == parse.tags
        assert parse.accepted().subject == parse.subject  # An annotation checks span and head.
        assert (parse.head is None) == (parse.subject is None)
        assert np.isfinite(parse.gamma) and 0 <= parse.confidence <= 1
    assert model.parse([]) == []


def test_a_question_is_flagged(model):
    (parse,) = model.parse([["Does", "the", "pump", "run", "?"]])
    assert parse.kind is Kind.QUESTION


def test_sentences_parse_alike_together_alone_and_on_threads(model, split):
    sentences = [sentence.words for sentence in split[1][:30]]
    with ThreadPoolExecutor(3) as pool:
        alone = [parse for (parse,) in pool.map(model.parse, ([s] for s in sentences))]
    for one, other in zip(alone, model.parse(sentences), strict=True):
        assert (one.accepted(), one.gamma) == (other.accepted(), approx(other.gamma))


def test_given_tags_are_kept_even_if_the_lexicon_lacks_them(model):
    given = [None] * len(WORDS)
    given[2], given[-1] = "NUM", "CONJ"
    (parse,) = model.parse([WORDS], [given])
    assert (parse.tags[2], parse.tags[-1]) == ("NUM", "CONJ")


def test_alternatives_are_distinct_placements_led_by_the_winner(model):
    (winner,), ranked = model.parse([WORDS]), ranked_parses(model, WORDS, count=5)
    assert (ranked[0].accepted(), ranked[0].gamma) == (winner.accepted(), approx(winner.gamma))
    assert len({parse.subject for parse in ranked}) == 5
    assert [parse.gamma for parse in ranked] == sorted((p.gamma for p in ranked), reverse=True)
    assert not any(map(model.violations, ranked))


def test_each_alternative_is_the_parse_that_its_placement_forces(model):
    for parse in ranked_parses(model, WORDS):
        [forced] = ranked_parses(model, WORDS, Marks.of(parse.subject, parse.head))
        assert (forced.accepted(), forced.gamma) == (parse.accepted(), approx(parse.gamma))


def test_alternatives_obey_marks(model):
    def under(**marks):
        return ranked_parses(model, WORDS, Marks(**marks))

    assert {parse.subject[0] for parse in under(start=1)} == {1}
    assert {parse.subject[1] for parse in under(end=3)} == {3}
    assert {parse.head for parse in under(head=9)} == {9}
    assert {parse.tags[6] for parse in under(tags={6: "ING"})} == {"ING"}
    assert [(p.subject, p.head) for p in under(start=5, end=10, head=8)] == [((5, 10), 8)]
    assert [(p.subject, p.kind) for p in under(no_subject=True)] == [(None, Kind.NO_SUBJECT)]


def test_the_differences_between_two_parses_add_up_to_the_margin(model):
    winner, *rivals = ranked_parses(model, WORDS)
    assert rivals
    for rival in rivals:
        result = contest(model, winner, rival)
        assert sum(value for _, value in result.differences) == approx(
            winner.gamma - rival.gamma, abs=1e-4
        )


def test_a_prohibition_is_obeyed_and_named_when_a_mark_overrides_it(model):
    ban = Prohibition(("[", "DET"))
    (free,) = ranked_parses(model, WORDS, Marks(5, 10))
    strict = model.using(Rules((ban,)))
    for parse in ranked_parses(strict, WORDS):
        assert parse.subject is None or parse.tags[parse.subject[0]] != "DET"
    [forced] = ranked_parses(strict, WORDS, Marks(5, 10, tags={5: "DET"}), count=1)
    lost = contest(strict, strict.parse([WORDS])[0], forced)
    assert forced.rules_relaxed and [found.rule for found in lost.violations] == [ban]
    assert ranked_parses(model, WORDS, Marks(5, 10)) == [free] and not free.rules_relaxed


def test_an_edited_lexicon_is_obeyed(model):
    edited = model.using(lexicon=replace(model.lexicon, edits={"pressure": ("NUM",)}))
    assert edited.parse([WORDS])[0].tags[6] == "NUM" != model.parse([WORDS])[0].tags[6]


def test_its_weights_have_names_unless_a_layer_is_hidden(model):
    if model.settings.net is Net.MLP:
        with pytest.raises(WorkbenchError, match="hidden layer"):
            model.weights()
    else:
        weights = model.weights()
        assert len(set(weights.names)) == len(weights.tuples) == len(weights.values) > 100


def test_its_file_parses_as_it_does(model, split):
    sentences = [sentence.words for sentence in split[1]]
    again = model_from_bytes(model_to_bytes(model))
    assert (again.settings, again.rules) == (model.settings, model.rules)
    assert again.parse(sentences) == model.parse(sentences)


def test_arrays_that_do_not_fit_are_refused(model):
    arrays = model.to_arrays()
    for name, array in arrays.items():
        damaged = [{key: kept for key, kept in arrays.items() if key != name}]
        damaged.append({**arrays, name: np.zeros((2, 3, 5), array.dtype)})
        if array.size and array.dtype.kind == "f":
            damaged.append({**arrays, name: np.full_like(array, np.nan)})
        for case in damaged:
            with pytest.raises((ValueError, KeyError)):
                model.from_arrays(model.settings, model.lexicon, model.rules, case)
