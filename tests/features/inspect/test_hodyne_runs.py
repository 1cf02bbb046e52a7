from dataclasses import replace

import pytest

from workbench.core.steps import finish
from workbench.corpus.splits import Method, Split
from workbench.features.inspect.curation import contradicting
from workbench.features.inspect.hodyne_runs import held_out, next_plan
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.candidates import recommended
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.ranking import Ranking
from workbench.grammar.rules import Prohibition
from workbench.models.settings import Settings, Stage, Tuples
from workbench.services.runs.lab import carry_out
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.project import Project

QUICK = Settings(stage=Stage.SUBJECT, epochs=3)
PAIR, TRIPLE = Prohibition(("DET", "VERB")), Prohibition(("[", "*", "]"))


@pytest.fixture
def project(tmp_path, small_corpus):
    with Project.create(tmp_path / "work.hypertag") as created:
        finish(created.sentences.add(small_corpus[:40]))
        yield created


def trained(project, plan):
    done = finish(carry_out(ParserLab(), project, plan.to_dict()))
    number = project.runs.add(ParserLab.name, "Hodyne", done.stamp, done.record, done.files)
    return project.runs.get(number)


def test_test_sentences_count_as_exclusions_but_have_no_say_in_the_ranking(project):
    run, corpus = trained(project, Plan(QUICK)), project.sentences.annotated()
    ((train, test),) = Split().divide(corpus)
    ranking = Inspection(project).ranking(run.id)
    evidence = CorpusStrings(train, project.lexicon().without(test))
    hodyne, english = project.runs.model(run.id), Inspection(project).english
    blind = list(Ranking(hodyne, evidence, english).candidates())
    assert [c.rule for c in ranking.candidates] == [c.rule for c in blind]
    assert ranking.set_aside == len(test)
    assert not any(c.excludes for c in recommended(ranking.candidates))
    counts = [len(contradicting(project, [c.rule])) for c in blind[:200]]
    assert (
        [c.excludes for c in ranking.candidates[:200]]
        == counts
        != [c.excludes for c in blind[:200]]
    )


def test_new_sentences_that_the_next_run_would_test_on_are_held_out_too(project, small_corpus):
    run, earlier = trained(project, Plan(QUICK)), Split().divide(project.sentences.annotated())
    finish(project.sentences.add(small_corpus[40:80]))
    corpus = project.sentences.annotated()
    expected = {s.id for fold in earlier + Split().divide(corpus) for s in fold.test}
    assert {s.id for s in held_out(project, run, corpus)} == expected


def test_folds_leave_nothing_to_rank_on_so_the_ranking_warns(project):
    run = trained(project, Plan(QUICK, Split(Method.FOLDS, folds=2)))
    inspection = Inspection(project)
    ranking = inspection.ranking(run.id)
    on_all = Ranking(inspection.model(run.id), inspection.corpus_strings(), inspection.english)
    assert [c.rule for c in ranking.candidates] == [c.rule for c in on_all.candidates()]
    assert "flatter" in ranking.basis


def test_the_next_plan_changes_only_what_a_release_needs(project):
    assert next_plan(project) == (Plan(), "")
    pairs = replace(QUICK, tuples=Tuples.PAIRS)
    trained(project, last := Plan(replace(pairs, given_tags=True), Split(share=30)))
    assert next_plan(project) == (last, "")
    assert next_plan(project, [PAIR]) == (replace(last, settings=pairs), "")
    assert next_plan(project, [PAIR, TRIPLE]) == (replace(last, settings=QUICK), "")


def test_a_stored_ranking_needs_no_strings_until_the_corpus_changes(
    project, small_corpus, monkeypatch
):
    run, inspection = trained(project, Plan(QUICK)), Inspection(project)
    inspection.store_ranking(run.id)
    with monkeypatch.context() as patched:
        patched.delattr(Inspection, "corpus_strings")
        assert Inspection(project).ranking(run.id) == inspection.ranking(run.id)
    earlier = inspection.ranking(run.id)
    finish(project.sentences.add(small_corpus[40:60]))
    assert Inspection(project).ranking(run.id).sources > earlier.sources


def test_an_effect_is_cross_validated_on_the_net_that_is_asked_for(project):
    run, inspection = trained(project, Plan(QUICK)), Inspection(project)
    tried = [Prohibition(("[", "DET"))]
    effect = finish(inspection.effect(run.id, project.rules, tried))
    assert effect.basis == "Hodyne, cross-validated on 40 sentences"
    assert len(effect.broken) > 3
    assert effect == finish(inspection.effects(run.id, project.rules, tried))["[ DET"]
    english = finish(inspection.effect(None, project.rules, tried))
    assert english.basis.startswith("the English model, in ")
