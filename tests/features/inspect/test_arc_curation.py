"""Rules on arcs in a project: what they name, what contradicts them, and edits of the tagset."""

import pytest

from tests.toy_english import plant, toy_rows, toy_sentences
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.tagset import Tag
from workbench.features.annotate.tagset_edits import merge_tag, put_tag
from workbench.features.inspect import curation
from workbench.features.inspect.rules.usage import redundancies
from workbench.grammar.rule_editing import RuleDecision
from workbench.store.project import Project


@pytest.fixture
def project(tmp_path):
    rows = toy_rows(12)
    plant(rows[2], "nsubj", relation="obj")
    plant(rows[5], "det", relation="spec")
    with Project.create(tmp_path / "trees.hypertag") as created:
        finish(created.sentences.add(toy_sentences(rows)))
        yield created


def add(project, *texts):
    curation.add_rules(project, [curation.read_rule(project, text) for text in texts])


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("at most one obj", [3]),
        ("at most one obj for NOUN", []),
        ("@verb -[obj]-> * before", [3]),
        ("* -[^det]-> DET", [6]),
        ('* -[root]-> "."', []),
    ],
)
def test_the_checked_trees_that_contradict_a_rule(project, text, ids):
    rule = curation.read_rule(project, text)
    assert [sentence.id for sentence in curation.contradicting(project, [rule])] == ids


def test_a_rule_can_name_the_projects_own_relation_and_outlives_it(project):
    add(project, "* -[spec]-> *")
    project.sentences.delete([6])
    assert project.sentences.relations().isdisjoint({"spec"})
    curation.remove_rules(project, [curation.read_rule(project, "* -[spec]-> *")])
    with pytest.raises(WorkbenchError, match="“spec” is no relation"):
        add(project, "* -[spec]-> *")


def test_an_unusual_subtype_gets_a_warning(project):
    def caution(text):
        return curation.caution(project, [curation.read_rule(project, text)])

    assert caution("* -[nsubj:pas]-> DET").endswith("nsubj:pas; did you mean nsubj:pass?")
    assert not caution("* -[nsubj:pass|obl:*|spec]-> DET")


def test_they_follow_a_tag_that_is_renamed_or_merged(project):
    add(project, "VERB -[det]-> DET after", "at most one det for NOUN")
    put_tag(project, Tag("ART"), [], was="DET")
    merge_tag(project, "NOUN", "PRON")
    texts = ["at most one det for PRON", "VERB -[det]-> ART after"]
    assert list(map(str, project.rules.on_arcs)) == texts


def test_adding_one_leaves_the_verdict_on_the_pair_of_its_ends(project):
    curation.decide(project, [("VERB", "DET")], RuleDecision.REJECTED)
    add(project, "VERB -[det]-> DET")
    assert project.verdicts == {("VERB", "DET"): RuleDecision.REJECTED}


def test_a_wider_rule_makes_one_redundant(project):
    add(project, "VERB -[obl:agent]-> DET after", "@verb -[obl:*]-> *", "VERB DET")
    add(project, "at most one obj for VERB", "at most one iobj|obj")
    assert redundancies(project.rules, project.tagset) == {
        "VERB -[obl:agent]-> DET after": "@verb -[obl:*]-> *",
        "at most one obj for VERB": "at most one iobj|obj",
    }
