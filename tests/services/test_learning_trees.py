"""Trees in background learning, in learning curves and in the parsed layer."""

from dataclasses import replace

import pytest

from tests.toy_treebank import toy_sentences
from workbench.core.steps import finish, recording
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.features.annotate.payoff import StartingModel, acceptance, changed_suggestions
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.features.train.learning_curve import learning_curves, learning_figure
from workbench.models.settings import Net, Settings
from workbench.services import held_out, in_use
from workbench.services.accuracy import summarise
from workbench.services.learning import learn
from workbench.services.parsed_layer import ParseChange, analyse, changes
from workbench.services.runs.experiment import run_plan
from workbench.services.runs.parser_lab import data_for
from workbench.services.runs.plan import Plan
from workbench.services.suggester import suggester_of
from workbench.store.project import Project


@pytest.fixture
def toy(tmp_path):
    with Project.create(tmp_path / "toy.hypertag", language="qaa") as project:
        yield project


def renamed(sentence, old, new):
    relations = [new if own == old else own for own in sentence.annotation.relations]
    return replace(sentence, annotation=replace(sentence.annotation, relations=relations))


def test_trees_are_learned_once_arcs_are_checked(toy):
    bare = {"governors": None, "relations": None}
    spans_alone = [replace(s, annotation=replace(s.annotation, **bare)) for s in toy_sentences(30)]
    finish(toy.sentences.add(spans_alone))
    finish(learn(toy))
    assert not in_use.model_in_use(toy).relations

    finish(toy.sentences.add(toy_sentences(170, seed=1)))
    finish(learn(toy))
    toy.labels.show_trees()
    assert "iobj" in (model := in_use.model_in_use(toy)).relations
    assert finish(summarise(toy, model)).verdict.startswith("arcs right ")


def test_a_model_whose_trees_are_worse_does_not_take_over_and_they_show_as_broken(toy, monkeypatch):
    monkeypatch.setattr(held_out, "NEVER_HELD_OUT", 0)
    ids = finish(toy.sentences.add(toy_sentences(120)))
    finish(learn(toy))
    first, before = toy.parsing_run, finish(analyse(toy))
    # The spans stay as they are, so only the arcs can tell the two models apart.
    training, held = held_out.divided(toy.sentences.latest_annotated(len(ids)), ())
    toy.sentences.correct([(s.id, renamed(s, "det", "clf").annotation) for s in training])
    finish(learn(toy))
    assert toy.parsing_run == first and in_use.declined_run(toy)

    in_use.use_model(toy, in_use.declined_run(toy).id)
    after = finish(analyse(toy))
    assert not finish(changes(toy, after, before))
    toy.labels.show_trees()
    outcomes = finish(changes(toy, after, before))
    assert {outcomes[sentence.id] for sentence in held} == {ParseChange.BROKEN}
    assert {outcomes[sentence.id] for sentence in training} == {ParseChange.MENDED}


def test_a_corrected_subtype_counts_as_a_change(toy):
    finish(toy.sentences.add(toy_sentences(30)))
    finish(learn(toy))
    toy.labels.show_trees()
    before, old = finish(analyse(toy)), suggester_of(toy, in_use.model_in_use(toy))
    unseen = [renamed(s, "det", "det:art") for s in toy_sentences(5, seed=1)]
    marked = [replace(s, annotation=replace(s.annotation, origin=Origin.MARKED)) for s in unseen]
    finish(toy.sentences.add(marked))
    assert acceptance(toy, StartingModel("old", old)).start_right == [False] * 5

    corrected = [(s.id, renamed(s, "det", "det:art").annotation) for s in toy.sentences]
    toy.sentences.correct(corrected)
    finish(toy.sentences.add(replace(s, annotation=None) for s in toy_sentences(3, seed=2)))
    finish(learn(toy))
    outcomes = finish(changes(toy, finish(analyse(toy)), before))
    assert list(outcomes.values()) == [ParseChange.MENDED] * 30
    new = suggester_of(toy, in_use.model_in_use(toy))
    assert len(finish(changed_suggestions(toy, old, new)).parses) == 3


def test_the_learning_curve_of_trees_is_of_their_arcs(toy):
    finish(toy.sentences.add(toy_sentences(50)))
    plan = Plan(Settings(Net.STRUCTURED, trees=True))
    [curve] = curves = finish(learning_curves({"Trees": plan}, lambda own: data_for(toy, own)))
    figure = learning_figure(curves)
    assert figure.y.label == "Arcs right" and figure.series[0].y[-1] == curve.last.measures["las"]
    assert not any(own.settings.trees for own in plan.for_every_net())


def test_a_runs_curve_ends_at_its_scores(toy):
    sentences = toy_sentences(100)
    finish(
        toy.sentences.add([renamed(s, "det", "clf") if len(s.text) % 3 else s for s in sentences])
    )
    plan, epochs = Plan(Settings(Net.STRUCTURED, trees=True)), []
    scores = finish(recording(run_plan(plan, data_for(toy, plan)), epochs)).scores.measures
    first, _, last = (epoch.measures for epoch in epochs if epoch.stage == "tree")
    assert last == pytest.approx({"test uas": scores["uas"], "test las": scores["las"]})
    assert list(first) == ["test uas"] and scores["las"] < 99


def test_partial_trees_alone_are_trained_on_and_scored(toy):
    def partial(sentence):
        gold = sentence.annotation
        columns = {name: (*getattr(gold, name)[:-1], None) for name in ("governors", "relations")}
        return replace(sentence, annotation=Annotation(Kind.TAGS_ONLY, gold.tags, **columns))

    finish(toy.sentences.add(list(map(partial, toy_sentences(80)))))
    plan = Plan(Settings(Net.STRUCTURED, trees=True))
    assert finish(run_plan(plan, data_for(toy, plan))).scores.measures["las"] > 90


def test_arcs_that_were_accepted_without_tags_or_a_subject_are_learned(toy):
    sentences = toy_sentences(30)
    ids = finish(toy.sentences.add([replace(s, annotation=None) for s in sentences]))
    for number, sentence in zip(ids, sentences, strict=True):
        draft = TreeDraft(toy.sentences[number], labels=CLAUSE_LABELS, tagset=toy.tagset)
        for arc in sentence.annotation.arcs[:3]:
            draft = draft.with_arc(*arc)
        toy.sentences.annotate(number, draft.without_guesses())
    assert len(toy.sentences.annotated()) == 30 and toy.sentences[ids[0]].annotation.has_marks
    finish(learn(toy))
    assert {"det", "nsubj"} < set(in_use.model_in_use(toy).relations)
