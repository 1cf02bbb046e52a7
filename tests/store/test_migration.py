"""Format 1 becomes the present format. The fixture was written by release 1.0.0."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.store import backups, format_1, format_2, schema
from workbench.store.project import Project

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.hypertag"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FIXTURE, tmp_path))


def rows(path, query):
    with contextlib.closing(sqlite3.connect(path)) as sql:
        return sql.execute(query).fetchall()


def dump(path):
    return [rows(path, f"SELECT * FROM {table}") for table in format_1.TABLES]


@pytest.mark.parametrize("writable", [True, False])
def test_every_annotation_is_what_the_old_rows_say(path, writable):
    stored = rows(
        path,
        "SELECT s.id, words, kind, first, past, head FROM sentences s "
        "JOIN annotations ON sentence = s.id AND annotator = '' ORDER BY position",
    )
    with Project(path, writable) as project:
        assert project.language == "en"
        found = [(s.id, s.words, s.annotation) for s in project.sentences.annotated()]
    assert [(n, words, a.kind, a.subject, a.head, a.checked) for n, words, a in found] == [
        (n, tuple(json.loads(words)), kind, past and (first, past), head, frozenset())
        for n, words, kind, first, past, head in stored
    ]


def test_a_writer_keeps_the_old_file_as_a_backup_that_never_rotates_out(path):
    with Project(path) as project:
        for number in range(3, 4 + backups.KEPT):
            project.sentences.delete([number])
            finish(backups.back_up(project.database))
    assert rows(path, "PRAGMA user_version") == [(schema.VERSION,)]
    [old] = [backup for backup in backups.backups_of(path) if backup.remark]
    assert (rows(old.path, "PRAGMA user_version"), dump(old.path)) == ([(1,)], dump(FIXTURE))


def test_a_reader_leaves_the_file_and_its_folder_as_they_are(path):
    with Project(path, writable=False) as project:
        assert len(project.sentences) == 32
    assert (path.read_bytes(), list(path.parent.iterdir())) == (FIXTURE.read_bytes(), [path])


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    def fail(sql):
        raise WorkbenchError("the disk is full")

    monkeypatch.setattr(format_2, "set_all_checksums", fail)
    with pytest.raises(WorkbenchError, match="full"):
        Project(path)
    assert (rows(path, "PRAGMA user_version"), dump(path)) == ([(1,)], dump(FIXTURE))


def test_without_a_backup_there_is_no_migration(path):
    path.with_name(f"{path.name}.backups").write_text("in the folder's way")
    with pytest.raises(WorkbenchError):
        Project(path)
    assert rows(path, "PRAGMA user_version") == [(1,)]


def test_fields_with_combining_accents_are_composed(tmp_path):
    path = shutil.copy(FIXTURE.with_name("format-2-trees.hypertag"), tmp_path)
    decomposed = json.dumps({"ro\u0302le": "Rene\u0301e"}, ensure_ascii=False)
    with contextlib.closing(sqlite3.connect(path)) as sql, sql:
        for table in "sentences", "documents":
            sql.execute(f"UPDATE {table} SET metadata = ?", (decomposed,))
    with Project(path) as project:
        first = project.sentences[1]
    assert first.metadata == first.document_metadata == {"r\u00f4le": "Ren\u00e9e"}


def test_a_question_that_release_1_left_unmarked_is_not_taken_to_have_no_subject(path):
    with contextlib.closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE annotations SET kind = 'question', first = NULL, head = NULL")
    with Project(path) as project:
        assert not project.sentences[1].annotation.main_subject_checked
