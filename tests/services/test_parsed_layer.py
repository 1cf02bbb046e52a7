import json
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.checked import Origin
from workbench.corpus.labels import Label
from workbench.corpus.marks import Marks
from workbench.corpus.spans import LabelledSpan, main_subject
from workbench.features.parse.sending import CorrectionConflict, store_parse
from workbench.formats import read_text
from workbench.grammar.rules import Prohibition, Rules
from workbench.models.explanation import ranked_parses
from workbench.services import analyser, in_use
from workbench.services import parsed_layer as layer
from workbench.services.label_edits import add_label
from workbench.services.parsed_layer import ParseChange
from workbench.store.model_file import save_model

NO_ARTICLE_FIRST = Rules((Prohibition(("[", "DET")), Prohibition(("[", "OTHER"))))


def test_parses_lie_beside_the_checked_analyses_and_go_stale(project):
    finish(project.sentences.add(read_text("The new pump hums.")))
    before = list(project.sentences)
    made = finish(layer.analyse(project))
    assert list(project.sentences) == before and made.model == "English model"
    assert project.parses.of(made, before)[-1].subject == (0, 3)
    project.sentences.annotate(1, None)
    assert layer.out_of_date(project, made) == []
    project.set_rules(NO_ARTICLE_FIRST)
    finish(project.sentences.add(read_text("It stops.")))
    assert layer.out_of_date(project, made) == ["rules", "sentences"]
    project.history.undo(), project.history.undo()
    assert layer.out_of_date(project, made) == []


@pytest.mark.parametrize("on_a_thread", [False, True], ids=["command line", "window"])
def test_other_cores_give_the_same_parses_under_the_projects_rules(
    project, monkeypatch, on_a_thread
):
    monkeypatch.setattr(analyser, "_BATCH", len(project.sentences) // 6)
    project.set_rules(NO_ARTICLE_FIRST)
    alone = finish(layer.analyse(project, jobs=1))
    steps = layer.analyse(project, jobs=2)
    with ThreadPoolExecutor() as threads:
        shared = threads.submit(finish, steps).result() if on_a_thread else finish(steps)
    sentences = list(project.sentences)
    assert project.parses.of(shared, sentences) == project.parses.of(alone, sentences)
    assert not multiprocessing.active_children()


def test_an_analysis_can_stop_after_the_spans(project):
    sentences = list(project.sentences)
    whole = project.parses.of(finish(layer.analyse(project)), sentences)
    quick = project.parses.of(finish(layer.analyse(project, trees=False)), sentences)
    assert [parse.spans for parse in quick] == [parse.spans for parse in whole]
    assert all(parse.arcs for parse in whole) and not any(parse.arcs for parse in quick)


def test_a_cancelled_analysis_stores_nothing(project):
    steps = layer.analyse(project)
    next(record for record in steps if record.done)
    steps.close()
    assert project.parses.layers() == []


def test_changes_are_known_as_broken_or_mended_only_where_checked(project):
    finish(project.sentences.add(read_text("The new pump hums.")))
    finish(layer.analyse(project))
    project.set_rules(NO_ARTICLE_FIRST)
    for known in ParseChange.BROKEN, ParseChange.MENDED:
        finish(layer.analyse(project))
        found = finish(layer.changes(project, *project.parses.layers()))
        assert found == {1: known, 2: known, 4: ParseChange.UNCHECKED}
        project.history.undo()


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (((0, 2), 0), ((0, 2), 1), ParseChange.HEAD),
        (((0, 2), 1), ((0, 2), 0), ParseChange.HEAD),
        (((0, 1), 0), ((1, 2), 1), ParseChange.NEITHER),
        (((1, 2), 1), ((0, 2), 0), ParseChange.MENDED),
    ],
)
def test_a_parse_is_mended_when_its_spans_become_right_whatever_its_head(
    project, before, after, change
):
    [number] = finish(project.sentences.add(read_text("[ The/DET { fan/NOUN } ] hums/VERB")))
    [parse] = in_use.model_in_use(project).parse([project.sentences[number].words])
    for subject, head in before, after:
        stored = [(number, replace(parse, spans=main_subject(subject, head)))]
        finish(project.parses.add("a model", {}, iter(stored)))
    assert finish(layer.changes(project, *project.parses.layers())) == {number: change}


def test_a_sent_parse_replaces_a_correction_only_when_told_and_keeps_the_tags(project):
    known, model = project.sentences[3], in_use.model_in_use(project)
    [parse] = ranked_parses(model, known.words, Marks(0, 2, tags={0: "ADJ"}), count=1)
    typed = replace(known, id=None, annotation=None)
    with pytest.raises(CorrectionConflict):
        store_parse(project, typed, parse, "parse", Origin.MARKED)
    assert project.sentences[3] == known
    assert store_parse(project, typed, parse, "parse", Origin.MARKED, overwrite=True) == 3
    found = project.sentences[3].annotation
    assert (found.subject, found.tags) == ((0, 2), known.annotation.tags)


def test_a_sent_parse_is_checked_only_for_the_labels_that_its_model_sought(project):
    [number] = finish(project.sentences.add(read_text("The new pump moves oil.")))
    sentence = project.sentences[number]
    [parse] = project.parses.of(finish(layer.analyse(project)), [sentence])
    add_label(project, Label("place", "gold", ""))
    with pytest.raises(WorkbenchError, match="has not learned place"):
        store_parse(project, sentence, parse, "parse", Origin.MARKED)
    project.labels.show(["object", "place"])
    store_parse(project, sentence, parse, "parse", Origin.MARKED)
    assert project.sentences[number].annotation.checked == {"object"}
    headed = [replace(parse, spans=(LabelledSpan("object", (3, 5), head, 0),)) for head in (3, 4)]
    store_parse(project, project.sentences[number], headed[0], "parse", Origin.MARKED, True)
    with pytest.raises(CorrectionConflict):
        store_parse(project, project.sentences[number], headed[1], "parse", Origin.MARKED)


def test_the_commands_use_the_projects_rules_or_a_model_file(
    project, tmp_path, hodyne, monkeypatch
):
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    save_model(hodyne, tmp_path / "h.npz")
    (tmp_path / "text.txt").write_text("The new pump hums.")

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    def parsed():
        return json.loads(run("parse", tmp_path / "text.txt", "--project", path, "--format=jsonl"))

    path = project.path
    assert (parsed()["subject"], parsed()["rules_relaxed"]) == ([0, 3], False)
    project.set_rules(NO_ARTICLE_FIRST)
    assert parsed()["subject"] != [0, 3]
    project.set_rules(Rules((Prohibition(("*", "*")),)))
    assert (parsed()["subject"], parsed()["rules_relaxed"]) == ([0, 3], True)
    project.history.undo()
    project.close()
    assert run("analyse", path, "--model", tmp_path / "h.npz") == "Sentences parsed by h.npz: 3\n"
    assert "Changed since the analysis by h.npz" in run("analyse", path)
