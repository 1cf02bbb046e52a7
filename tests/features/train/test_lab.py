from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.splits import Method, Split
from workbench.features.runs.lab import carry_out, stored_epochs
from workbench.features.train.lab import ParserLab, stored_answers
from workbench.features.train.plan import Plan
from workbench.grammar.rules import Rules
from workbench.models.scoring import percentages
from workbench.models.settings import Net, Settings
from workbench.store.project import Project


@pytest.fixture
def project(tmp_path, small_corpus):
    with Project.create(tmp_path / "runs.hypertag") as project:
        finish(project.sentences.add(small_corpus[:60]))
        yield project


def store(project, plan, original=None):
    done = finish(carry_out(ParserLab(), project, plan.to_dict(), original))
    return project.runs.get(project.runs.add("parser", "run", done.stamp, done.record, done.files))


def test_a_stored_run_has_its_curves_and_the_answers_behind_its_scores(project):
    run = store(project, Plan(Settings(epochs=2)))
    answers = stored_answers(project, run)
    scores = percentages(answer.verdict for answer in answers)
    assert scores == {name: run.record["measures"][name] for name in scores}
    assert all(project.sentences[a.sentence.id].annotation == a.gold for a in answers)
    assert {epoch.stage for epoch in stored_epochs(project, run)} == {"subject", "head"}


@pytest.mark.parametrize("net", [Net.PERCEPTRON, Net.STRUCTURED])
def test_a_run_repeats_to_the_same_weights_whatever_has_changed_since(project, net):
    plan = Plan(Settings(net, epochs=2, seed=7))
    project.set_word_tags("engine", ["NOUN", "VERB"])
    run = store(project, plan)
    project.sentences.delete([sentence.id for sentence in project.sentences][:20])
    project.set_rules(Rules())
    project.set_word_tags("engine", ["ADJ"])
    repeated, afresh = store(project, plan, run), store(project, plan)
    weights = [project.runs.model(r.id).weights().values.tolist() for r in (run, repeated, afresh)]
    assert weights[0] == weights[1] != weights[2]
    assert "reached the same weights" in repeated.record["remarks"][0]
    assert project.stamp.changed_since(repeated.stamp) == ["corpus", "rules", "lexicon"]


def test_a_test_file_is_read_once_and_kept_with_the_run(project, tmp_path):
    path = tmp_path / "reader.brackets"
    path.write_bytes((DATA / "little-reader.brackets").read_bytes())
    plan = Plan(Settings(epochs=1), Split(Method.FILE, file=str(path)))
    run = store(project, plan)
    path.unlink()
    assert {answer.sentence.id for answer in stored_answers(project, run)} == {None}
    assert stored_answers(project, store(project, plan, run)) == stored_answers(project, run)
    with pytest.raises(WorkbenchError, match=r"reader\.brackets"):
        store(project, replace(plan, seeds=2))
