"""Damage that SQLite cannot tell is noticed, named, kept out of the backups, and mended."""

import contextlib
import os
import random
import shutil
import sqlite3
from pathlib import Path

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.annotate.tagset_edits import merge_tag
from workbench.formats import read_sentences
from workbench.services.exporting import export_to
from workbench.store import backups, schema
from workbench.store.checking import find_damage
from workbench.store.mending import mend
from workbench.store.project import Project
from workbench.store.sentences import Notes

FIXTURES = Path(__file__).parents[1] / "fixtures"


def spoil(path, change):
    with contextlib.closing(sqlite3.connect(path)) as sql, sql:
        assert sql.execute(f"UPDATE {change}").rowcount


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as sql:
        return [sql.execute(f"SELECT * FROM {table}").fetchall() for table in schema.TABLES]


@pytest.mark.parametrize(
    ("change", "damage"),
    [
        ("annotations SET tags = 'VERB VERB STOP' WHERE sentence = 3", "sentence 3 (“Belts slip"),
        ("sentences SET words = replace(words, 'valve', 'value')", "in sentence 2 (“The old value"),
        ("sentences SET text = CAST(text AS BLOB) WHERE id < 3", "”), sentence 2 ("),
        ("sentences SET words = CAST(x'ff' AS TEXT) WHERE id = 1", "in sentence 1 ("),
        ("annotations SET sentence = 9 WHERE sentence = 3", "lost its sentence"),
        ("settings SET value = '\"eo\"' WHERE name = 'language'", "settings"),
    ],
)
def test_a_file_that_fails_its_check_pushes_out_no_good_backup(project, change, damage):
    assert finish(backups.back_up(project.database)) == ""
    [good] = backups.backups_of(project.path)
    spoil(project.path, change)
    for _ in range(backups.KEPT + 1):
        os.utime(project.path, (2e9, 2e9))
        assert damage in finish(backups.back_up(project.database))
    failed, *others = backups.backups_of(project.path)
    assert (failed.remark, others) == ("failed its check", [good])
    with pytest.raises(WorkbenchError, match="damaged"):
        Project(project.path, writable=False)
    with pytest.raises(WorkbenchError, match="damaged"):
        finish(export_to(project, project.path.with_suffix(".jsonl"), "jsonl"))


def test_a_zero_byte_is_no_damage_and_hides_none_behind_it(project):
    project.database.rows("UPDATE sentences SET note = ? WHERE id = 2", ("before\0after",))
    assert find_damage(project.path) == ""
    spoil(project.path, "sentences SET note = 'before' || char(0) || 'later' WHERE id = 2")
    assert "in sentence 2 (" in find_damage(project.path)


def test_no_flipped_bit_changes_the_content_unseen(project):
    finish(project.sentences.add(read_sentences(FIXTURES / "trees.conllu")))
    project.close()
    whole, expected, rng = project.path.read_bytes(), contents(project.path), random.Random(0)
    used = [place for place, byte in enumerate(whole) if byte]
    noticed = 0
    for place in rng.sample(used, 150):
        data = bytearray(whole)
        data[place] ^= 1 << rng.randrange(8)
        project.path.write_bytes(data)
        if find_damage(project.path):
            noticed += 1
        else:
            assert contents(project.path) == expected
    assert noticed > 100


def test_edits_and_their_undoing_leave_every_checksum_right(project):
    project.sentences.set_notes(1, Notes(note="ask"))
    merge_tag(project, "ADJ", "NOUN")
    project.sentences.delete([2])
    for step in [project.history.undo] * 3 + [project.history.redo] * 3:
        assert step() and find_damage(project.path) == ""


def test_an_edit_of_every_row_does_not_hide_damage(project):
    spoil(project.path, "annotations SET spans = replace(spans, '0,3,2', '1,3,2')")
    merge_tag(project, "ADJ", "NOUN")
    assert "sentence 2" in find_damage(project.path)
    project.history.undo()
    assert "sentence 2" in find_damage(project.path)
    project.sentences.annotate(2, project.sentences[2].annotation)
    assert find_damage(project.path) == ""


def test_mending_takes_hurt_rows_from_a_backup_and_keeps_the_work_since(project):
    finish(backups.back_up(project.database))
    project.sentences.set_notes(3, Notes(note="written since"))
    project.sentences.set_notes(1, Notes(note="also written since"))
    sound = list(project.sentences)
    spoil(project.path, "sentences SET words = replace(words, 'l', 'm') WHERE id > 1")
    spoil(project.path, "annotations SET checksum = checksum + 1 WHERE sentence = 1")
    path, lost = mend(project.path)
    assert lost == "sentence 3 (“Bemts smip .”)"
    with Project(path, writable=False) as mended:
        assert list(mended.sentences) == sound[:2]
        assert mended.sentences.notes(1).note == "also written since"
    assert find_damage(project.path)


def test_a_project_without_its_tagset_cannot_be_mended(project):
    spoil(project.path, "settings SET value = replace(value, 'DET', 'DEU') WHERE name = 'tagset'")
    with pytest.raises(WorkbenchError, match="cannot be mended"):
        mend(project.path)
    assert not list(project.path.parent.glob("*mended*"))


@pytest.mark.parametrize(
    "change",
    [
        "annotations SET tags = replace(tags, 'CONJ', 'CONK')",
        "sources SET lines = replace(lines, '3\tdrills', '3\bdrills')",
        "sources SET lines = replace(lines, 'drills', CAST(x'ff' AS TEXT))",
    ],
)
def test_damage_from_before_there_were_checksums_is_still_found(tmp_path, change):
    path = Path(shutil.copy(FIXTURES / "format-2-trees.hypertag", tmp_path))
    spoil(path, change)
    Project(path).close()
    assert (
        find_damage(path)
        == "the project is damaged in sentence 2 (“Belts drive drills and chains…”)"
    )
    with Project(mend(path).path) as mended:
        assert len(mended.sentences) == 4


def test_a_damaged_count_of_ids_does_not_stop_an_import(project):
    spoil(project.path, "sqlite_sequence SET seq = 1 WHERE name = 'sentences'")
    assert finish(project.sentences.add(read_sentences(FIXTURES / "trees.conllu"))) == range(4, 8)
