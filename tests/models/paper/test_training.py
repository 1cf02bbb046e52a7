from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import MAX_TAGS, Tag, Tagset
from workbench.evaluation.testing import evaluate
from workbench.grammar.rules import Prohibition, Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.stage_training import StageSets, train_stage
from workbench.models.paper.training_set import TrainingSet
from workbench.models.paper.tuples import TupleSpace
from workbench.models.settings import Net, Settings, Stage, Tuples
from workbench.models.training import train


@pytest.fixture
def trained(hodyne, small_corpus):
    def run(sentences=small_corpus[:60], rules=hodyne.rules, watch=None, **settings):
        return finish(train(sentences, Settings(**settings), hodyne.lexicon, rules), watch)

    return run


def annotated(sentences, **changes):
    return [replace(s, annotation=replace(s.annotation, **changes)) for s in sentences]


@pytest.mark.parametrize(
    ("tuples", "sizes"), [(Tuples.PAIRS, {2}), (Tuples.TRIPLES, {3}), (Tuples.BOTH, {2, 3})]
)
def test_both_stages_read_the_tuples_that_were_chosen(trained, tuples, sizes):
    model = trained(tuples=tuples, epochs=3)
    assert [set(map(len, model.weights(stage).tuples)) for stage in Stage] == [sizes, sizes]


def test_there_is_no_head_stage_if_it_is_declined_or_no_head_is_marked(trained, small_corpus):
    for model in (trained(stage=Stage.SUBJECT), trained(annotated(small_corpus[:60], head=None))):
        result = finish(evaluate(model, small_corpus[60:90]))
        assert "head" not in result.measures and result.measures["correct_a"] > 0
        with pytest.raises(WorkbenchError, match="without the head stage"):
            model.weights(Stage.HEAD)


def test_a_low_threshold_ends_each_stage_early_and_the_limit_ends_it_at_last(trained):
    def last_epochs(**settings):
        records = []
        trained(watch=records.append, net=Net.LMS, epochs=4, **settings)
        return {record.stage: record.number for record in records if isinstance(record, Epoch)}

    assert last_epochs(threshold=10) == {Stage.SUBJECT: 1, Stage.HEAD: 1}
    assert last_epochs(threshold=100) == {Stage.SUBJECT: 4, Stage.HEAD: 4}


def test_a_net_that_was_given_tags_takes_each_words_likeliest_in_new_text(trained, small_corpus):
    model = trained(given_tags=True)
    for parse in model.parse([sentence.words for sentence in small_corpus[60:90]]):
        assert parse.tags == tuple(model.lexicon.candidates(word)[0] for word in parse.words)


def test_it_trains_on_subjects_without_tags_and_under_rules_that_allow_nothing(trained):
    words = ("The", "pump", "is", "dry", ".")
    sentence = Sentence(words, Annotation(Kind.DECLARATIVE, (None,) * 5, (0, 2), 1))
    for rules in (Rules(), Rules((Prohibition(("*", "]")),))):
        (parse,) = trained([sentence] * 8, rules).parse([words])
        assert (parse.subject, parse.head) == ((0, 2), 1)


def test_another_tagset_and_word_order_are_learned():
    def sentence(verb, subject):
        words = (verb, *subject.split(), "!")
        tags = ("V", *("N" if word.islower() else "A" for word in words[1:-1]), "P")
        return Sentence(words, Annotation(Kind.DECLARATIVE, tags, (1, len(words) - 1), 1))

    training = [sentence(v, s) for v in ("rhed", "cwsg") for s in ("ci", "cath DU", "ci MAWR DU")]
    lexicon = Lexicon.from_word_list(Tagset("verb first", tuple(map(Tag, "VNAP"))))
    model = finish(train(training, Settings(given_tags=True), lexicon, Rules()))
    (parse,) = model.parse([["rhed", "cath", "MAWR", "!"]])
    assert (parse.subject, parse.head) == ((1, 3), 1)


def test_the_largest_tagset_fits():
    names = [f"T{number}" for number in range(MAX_TAGS)]
    tagset, words = Tagset("large", tuple(map(Tag, names))), ("a", "b", "c", "d")
    sentence = Sentence(words, Annotation(Kind.DECLARATIVE, tuple(names[-4:]), (1, 3), 2))
    model = finish(train([sentence], Settings(epochs=5), Lexicon(tagset), Rules()))
    assert model.parse([words])[0].accepted().subject == (1, 3)
    assert ("T118", "]", "T119") in model.weights().tuples


@pytest.fixture(scope="module")
def sets(hodyne, small_corpus):
    training, validation = (
        TrainingSet.of_subjects(part, hodyne.lexicon, hodyne.rules)
        for part in (small_corpus[:100], small_corpus[100:200])
    )
    return StageSets(Stage.SUBJECT, [training], training, validation, validation)


def test_the_best_judged_epoch_is_kept_rather_than_the_last(sets):
    fell = False
    for seed in range(3):
        records = []
        settings = Settings(Net.PERCEPTRON, seed=seed, epochs=12, threshold=100)
        selector = finish(train_stage(sets, settings, 0.0), records.append)
        curve = [r.measures["test correct_a"] for r in records if isinstance(r, Epoch)]
        ranking = selector.rank(sets.validation.lattice, 3)
        placed = sets.validation.is_placed(ranking.strings)[ranking.winning]
        assert 100 * int(placed.sum()) / len(sets.validation) == max(curve)
        fell |= curve[-1] < max(curve)
    assert fell


def test_later_rounds_add_wrong_strings_and_never_a_second_correct_one(sets):
    opening = TupleSpace(sets.validation.correct.symbols)
    openings = [n for n in range(opening.pairs) if opening.tuple_of(n)[0] == "<"]
    (correct, sampled), (still_correct, with_mined) = (
        finish(train_stage(sets, Settings(epochs=epochs), 0.0)).frequencies[:, openings].sum(axis=1)
        for epochs in (1, 20)
    )
    assert correct == still_correct == len(sets.training[0])
    assert with_mined > 1.5 * sampled
