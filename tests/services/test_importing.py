import shutil
from pathlib import Path

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.formats.conllu_source import rows_of
from workbench.formats.inputs import Input, find_inputs
from workbench.services.exporting import export_to
from workbench.services.import_report import Duplicates
from workbench.services.importing import Import
from workbench.store.project import Project


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "test.hypertag") as created:
        yield created


def add(project, text, duplicates=Duplicates.IMPORTED):
    work = Import(project, [Input.pasted(text)])
    finish(work.run(duplicates))
    return len(work.added)


def test_a_preview_tells_all_and_adds_nothing(project, tmp_path):
    text = "[ It/PRON ] ran/QQ\nGo/QQ\n[ a\nGo/VERB\nIs [ {it} ] hot ?"
    inputs = [Input.pasted(text), *find_inputs([tmp_path / "absent.txt"])]
    report = finish(Import(project, inputs).preview())
    kinds = {"declarative": 1, "no subject": 2, "question": 1}
    assert report.counts == {"all": 4, "other duplicates": 1, **kinds}
    assert (report.unmapped, report.first_use["QQ"].line) == ({"QQ": 2}, 1)
    assert [(problem.line, problem.lost) for problem in report.problems] == [(3, True), (0, True)]
    assert [(file.format, file.refused) for file in report.files] == [
        ("Bracketed subjects", False),
        ("", True),
    ]
    assert not len(project.sentences)


def test_duplicates(project):
    text = "It runs. It runs. It stops."
    assert add(project, text) == 3
    assert add(project, text) == 0
    assert add(project, "[It] runs.") == 1  # It brings an annotation.
    assert (
        add(project, "It [stops]. {\n[It] stops.\n[Oil] drips.\n[Oil] drips.", Duplicates.ALL) == 1
    )
    assert add(project, text, Duplicates.NONE) == 3


@pytest.mark.parametrize(("language", "kind"), [("en", "inverted"), ("ga", "declarative")])
def test_only_english_puts_a_verb_first_sentence_out_of_scope(tmp_path, language, kind):
    text = "1\tTagann\t_\tVERB\t_\t_\t0\troot\t_\t_\n2\tsé\t_\tPRON\t_\t_\t1\tnsubj\t_\t_\n"
    with Project.create(tmp_path / "test.hypertag", language=language) as project:
        assert [add(project, text), add(project, text)] == [1, 0]
        assert project.sentences[1].annotation.kind == kind


def test_further_labels_join_the_sentence_that_is_there(project):
    main, labelled = "[It] leaks oil.", "[It] [:verb/0 {leaks}] oil."
    assert [add(project, text) for text in (labelled, labelled, main)] == [1, 0, 0]
    assert add(project, "[It] leaks [:object/0 {oil}].") == 0
    assert project.sentences[1].annotation.labels == {"subject", "verb", "object"}
    assert add(project, labelled) == 0
    project.history.undo()
    assert project.sentences[1].annotation.labels == {"subject", "verb"}
    assert add(project, "[It] leaks [:verb/0 {oil}].") == 1  # It disagrees.


def test_a_treebank_gives_its_spans_to_a_project_of_release_1(tmp_path):
    fixture = Path(__file__).parents[1] / "fixtures" / "format-1.hypertag"
    with Project(shutil.copy(fixture, tmp_path)) as old:
        [tree] = old.sentences.each([1], sources=True)
        assert (
            add(old, "\n".join([f"# newdoc id = {tree.document}", *map("\t".join, rows_of(tree))]))
            == 0
        )
        assert [span.label for span in old.sentences[1].annotation.spans] == ["subject", "verb"]


def test_a_failed_or_stopped_import_adds_nothing(project, tmp_path):
    long = Input.pasted("It runs. " * 3_000)
    with pytest.raises(WorkbenchError, match=r"absent\.txt"):
        finish(Import(project, [long, *find_inputs([tmp_path / "absent.txt"])]).run())
    steps = Import(project, [long]).run()
    assert [next(steps).done for _ in range(2)] == [500, 1_000]
    steps.close()
    assert not list(project.sentences)


def test_an_export_replaces_a_file_only_when_whole_and_never_a_project(project, tmp_path):
    add(project, "It runs.")
    (path := tmp_path / "out.jsonl").write_text("old")
    steps = export_to(project, path, "jsonl")
    next(steps)
    steps.close()
    assert path.read_text() == "old"
    with pytest.raises(WorkbenchError, match="project"):
        finish(export_to(project, project.path, "jsonl"))
