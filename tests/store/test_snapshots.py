"""A long read sees one state of the project, and a long write survives Save as."""

import json
import sqlite3
import threading
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.annotate import tagset_edits
from workbench.formats import read_text
from workbench.models.parse import Parse
from workbench.services.exporting import export_to
from workbench.store.project import Project
from workbench.store.sentences import Notes

MANY = 1200  # more than two batches


def many_sentences():
    return read_text("[ { Belts/NOUN } ] slip/VERB ./STOP\n") * MANY


def first_tags(project):
    return {
        sentence.annotation.tags[0] for sentence in project.sentences if len(sentence.words) == 3
    }


def rename_nouns(project):
    [noun] = [tag for tag in project.tagset.tags if tag.name == "NOUN"]
    tagset_edits.put_tag(project, replace(noun, name="NAMEWORD"), (), was="NOUN")


def test_an_export_holds_the_state_in_which_it_began(project, tmp_path):
    finish(project.sentences.add(many_sentences()))
    steps = export_to(project, tmp_path / "out.jsonl", "jsonl")
    next(steps)
    rename_nouns(project)
    project.sentences.delete(range(600, 700))
    finish(steps)
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["tags"][0] for line in lines[3:]] == ["NOUN"] * MANY
    assert first_tags(project) == {"NAMEWORD"}


def test_another_program_reads_the_state_that_it_opened_and_holds_up_no_edit(project):
    with Project(project.path, writable=False) as reader:
        rename_nouns(project)
        assert first_tags(reader) == {"NOUN"}
        assert "NOUN" in reader.tagset.names


def test_snapshots_taken_during_edits_are_each_of_one_state(project, monkeypatch):
    finish(project.sentences.add(many_sentences()))
    rename_nouns(project)
    take = project.database.snapshot
    monkeypatch.setattr(project.database, "snapshot", lambda: take(pages_at_once=1))

    def edit():
        for _ in range(10):
            project.history.undo()
            project.history.redo()

    editor = threading.Thread(target=edit)
    editor.start()
    for _ in range(5):
        with project.snapshot() as snapshot:
            assert first_tags(snapshot) == {"NOUN", "NAMEWORD"} & set(snapshot.tagset.names)
    editor.join()


def test_a_snapshot_inside_an_edit_shows_that_edit(project):
    with project.history.edit("Note"):
        project.sentences.set_notes(1, Notes(note="new"))
        with project.snapshot() as snapshot:
            assert snapshot.sentences.notes(1).note == "new"


def test_an_import_and_an_analysis_end_in_the_copy_that_save_as_made(project, tmp_path):
    sentences, original = many_sentences(), project.path
    ids = finish(project.sentences.add(sentences))
    words, gold = sentences[0].words, sentences[0].annotation
    parse = Parse(
        kind=gold.kind,
        spans=gold.spans,
        tags=gold.tags,
        fine_tags=gold.tags,
        words=words,
        gamma=1,
        confidence=1,
    )
    tasks = [
        project.parses.add("model", {}, ((number, parse) for number in ids)),
        project.sentences.add(sentences),
    ]
    for task in tasks:
        next(task)
    project.save_as(tmp_path / "copy.hypertag")
    layer, added = map(finish, tasks)
    assert all(project.parses.of(layer, list(project.sentences.each(ids))))
    assert (len(added), len(project.sentences)) == (MANY, 3 + 2 * MANY)
    with Project(original) as left:
        assert (len(left.sentences), left.parses.layers()) == (3 + MANY, [])


def test_a_failed_move_keeps_the_lock_against_a_second_writer(project, tmp_path):
    with Project.create(tmp_path / "busy.hypertag") as busy, pytest.raises(WorkbenchError):
        project.database.move_to(busy.path)
    with pytest.raises(WorkbenchError, match="open in another window"):
        Project(project.path)


def test_too_old_an_sqlite_is_named(project, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    for attempt in lambda: Project(project.path), lambda: Project.create(tmp_path / "new.hypertag"):
        with pytest.raises(WorkbenchError, match=r"need SQLite 3\.36 .* has 3\.34\.1;"):
            attempt()
    assert not (tmp_path / "new.hypertag").exists()
