from dataclasses import replace

import pytest

from workbench.core.steps import finish
from workbench.corpus.splits import Method, Split
from workbench.features.inspect.hodyne_runs import held_out, next_plan
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.candidates import find_candidates
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.grammar.rules import Prohibition
from workbench.grammar.strings import string_of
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
    blind = find_candidates(
        project.runs.model(run.id),
        CorpusStrings(train, project.lexicon().without(test)),
        Inspection(project).english,
    )
    assert [replace(c, excludes=0, prunes=0) for c in ranking.candidates] == [
        replace(c, excludes=0, prunes=0) for c in blind
    ]
    assert ranking.set_aside == len(test)
    whole = [" ".join(string_of(s.annotation.tags, s.annotation.subject)) for s in train + test]
    counts = [sum(f" {' '.join(c.symbols)} " in f" {s} " for s in whole) for c in blind]
    assert [c.excludes for c in ranking.candidates] == counts != [c.excludes for c in blind]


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
    assert [replace(c, prunes=0) for c in ranking.candidates] == [
        replace(c, prunes=0)
        for c in find_candidates(
            inspection.model(run.id), inspection.corpus_strings(), inspection.english
        )
    ]
    assert "flatter" in ranking.basis


def test_the_next_plan_changes_only_what_a_release_needs(project):
    assert next_plan(project) == (Plan(), "")
    pairs = replace(QUICK, tuples=Tuples.PAIRS)
    trained(project, last := Plan(replace(pairs, given_tags=True), Split(share=30)))
    assert next_plan(project) == (last, "")
    assert next_plan(project, [PAIR]) == (replace(last, settings=pairs), "")
    assert next_plan(project, [PAIR, TRIPLE]) == (replace(last, settings=QUICK), "")
