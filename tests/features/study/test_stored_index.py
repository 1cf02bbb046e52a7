"""The index on the disk is a cache: whatever happens, it gives what a fresh reading gives."""

import contextlib
import io
import os
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import workbench
from tests.five_trees import conllu
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study import chunk_reader, indexer, stored_splitter
from workbench.features.study.indexer import Indexer
from workbench.formats import read_sentences
from workbench.store import array_file, index_folder
from workbench.store.index_folder import IndexFolder
from workbench.store.project import Project
from workbench.store.sentences import CORPUS

OBJECTS = "pattern { V -[obj]-> O }"


@pytest.fixture(autouse=True)
def chunks_read(monkeypatch):
    """A toy corpus is stored as a large one is. The list gains the ids of each chunk read."""
    monkeypatch.setattr(indexer, "WORTH_STORING", 1)
    monkeypatch.setattr(chunk_reader, "CHUNK", 4)
    read, calls = chunk_reader.read_flat, []

    def counting(database, ids, *others, **options):
        calls.append(ids)
        return read(database, ids, *others, **options)

    monkeypatch.setattr(chunk_reader, "read_flat", counting)
    return calls


@pytest.fixture
def stored(make_corpus, nested, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(conllu(), encoding="utf-8")
    corpus = make_corpus(*nested, *read_sentences(path), *(Sentence(s.words) for s in nested))
    corpus.parse(dict(zip([1, 2, 3, 4, 5, 11, 12, 13, 14, 15], nested * 2, strict=True)))
    assert len(corpus.search(OBJECTS)) == 1
    return corpus


def files(project):
    return sorted(IndexFolder(project.path).path.iterdir())


def relabel(project):
    """The one object becomes an oblique."""
    old = project.sentences[10].annotation
    relations = tuple(relation.replace("obj", "obl") for relation in old.relations)
    project.sentences.annotate(10, replace(old, relations=relations))


def aged(project):
    """The path of the project, whose last edit is now too old to be confused with the next."""
    past = project.path.stat().st_mtime_ns - 5_000_000_001
    os.utime(project.path, ns=(past, past))
    return project.path


def contents(index):
    """All that an index says, in terms that do not depend on its numberings."""

    def of(analysis):
        forms, values = index.vocabulary.forms, index.column_values
        return (
            [index.tag_names[tag] for tag in analysis.tags],
            [(index.labels[label], *rest) for label, *rest in analysis.spans.tolist()],
            [forms[lemma] for lemma in analysis.column("lemmas")],
            analysis.column("governors").tolist(),
            [[values[n] for n in analysis.column(name)] for name in ("upos", "feats", "relations")],
        )

    words = [index.vocabulary.forms[word] for word in index.words]
    parts = {label: index.sources([label]).tolist() for label in index.labels}
    columns = {name: index.fields.column(name) for name in index.fields.names}
    fields = {name: [own.values[n] for n in own.codes] for name, own in columns.items()}
    return index.ids.tolist(), words, of(index.analysis), of(index.parsed()), parts, fields


def afresh(project, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(IndexFolder, "_files", lambda *_: [])
        patch.setattr(IndexFolder, "prepare", lambda _: False)
        return contents(finish(Indexer(project).index()))


def from_the_file(path):
    with Project.for_searching(path) as project:
        return contents(finish(Indexer(project).index()))


def test_any_edits_leave_the_index_as_a_fresh_reading_is(stored, nested, monkeypatch):
    project, draw = stored.project, random.Random(3)
    sentences = project.sentences

    def some_id():
        return draw.choice(sentences.catalogue.ids.tolist())

    def retag():
        sentence = sentences[some_id()]
        if sentence.annotation:
            tags = (draw.choice(["NOUN", "ADV"]), *sentence.annotation.tags[1:])
            sentences.annotate(sentence.id, replace(sentence.annotation, tags=tags, fine_tags=None))

    edits = (
        *[retag] * 3,
        lambda: sentences.annotate(some_id(), None),
        lambda: sentences.delete([some_id()]),
        lambda: stored.add(draw.choice(nested), Sentence(("new", str(draw.random())))),
        lambda: project.documents.update({"letter": {"year": str(draw.random())}}, "Set"),
        lambda: stored.parse({11: nested[0], 12: nested[1]}),
        *[project.history.undo] * 2,
        project.history.redo,
    )
    for _ in range(40):
        draw.choice(edits)()
        expected = afresh(project, monkeypatch)
        assert contents(stored.index) == expected
        if draw.random() < 0.3:  # Another program searches meanwhile, and then again.
            assert from_the_file(aged(project)) == from_the_file(project.path) == expected


def test_only_what_has_changed_is_read_again(stored, chunks_read, monkeypatch):
    project, before = stored.project, files(stored.project)
    chunks_read.clear()
    relabel(project)
    assert not stored.search(OBJECTS)
    assert (chunks_read, files(project)) == ([[9, 10, 11, 12]], before)  # It wrote nothing.
    with pytest.warns(UserWarning, match="left out"):
        assert workbench.search(aged(project), OBJECTS) == []
    assert chunks_read == [[9, 10, 11, 12]] * 2
    monkeypatch.setattr("workbench.store.database.Database.snapshot", None)
    monkeypatch.setattr(indexer, "read_digests", None)
    genres = workbench.search(project.path, "pump", count_by="genre")
    assert [genre["value"] for genre in genres if genre["hits"]] == ["technical", "news", ""]
    assert len(chunks_read) == 2


def test_a_damaged_index_is_made_again(stored, monkeypatch):
    expected, draw = afresh(stored.project, monkeypatch), random.Random(4)
    stored.project.close()
    path = aged(stored.project)
    for turn in range(16):
        assert from_the_file(path) == expected
        file = files(stored.project)[turn % 2]
        data, place = bytearray(file.read_bytes()), draw.randrange(file.stat().st_size)
        data[place] ^= 1 << draw.randrange(8)
        file.unlink()
        file.write_bytes([data, data, data[:place], b""][turn // 2 % 4])
        assert from_the_file(path) == expected


def test_a_restored_project_is_not_taken_for_the_one_that_was_indexed(stored, tmp_path):
    path, earlier = aged(stored.project), tmp_path / "earlier"
    shutil.copy2(path, earlier)
    relabel(stored.project)
    stored.project.close()
    later = from_the_file(aged(stored.project))
    shutil.copy2(earlier, path)
    assert from_the_file(path) == from_the_file(earlier) != later


def test_damage_to_the_project_is_still_refused_and_never_outlives_its_mending(stored, tmp_path):
    stored.project.close()
    sound, path = from_the_file(aged(stored.project)), stored.project.path
    shutil.copy(path, tmp_path / "backup")
    with contextlib.closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE sentences SET words = replace(words, 'pump', 'dump')")
    with pytest.raises(WorkbenchError, match="damaged"):
        from_the_file(aged(stored.project))
    shutil.rmtree(IndexFolder(path).path)
    with Project(path) as project:  # The window indexes what it finds.
        assert "dump" in finish(Indexer(project).index()).vocabulary.forms
    shutil.copy(tmp_path / "backup", path)
    assert from_the_file(path) == sound


def test_a_file_that_was_written_a_moment_ago_has_no_seal(stored, monkeypatch):
    path = stored.project.path
    monkeypatch.setattr(index_folder.time, "time_ns", lambda: path.stat().st_mtime_ns + 10**6)
    assert index_folder.seal_of(path) is None


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_it_is_as_private_as_the_project_and_forgets_what_is_deleted(stored):
    project = stored.project
    for mode, of_folder in (0o640, 0o750), (0o600, 0o700):
        project.path.chmod(mode)
        from_the_file(aged(project))
        assert [stat.S_IMODE(file.stat().st_mode) for file in files(project)] == [mode] * 2
        assert stat.S_IMODE(files(project)[0].parent.stat().st_mode) == of_folder
    assert any(b"Seals" in file.read_bytes() for file in files(project))
    project.sentences.delete([7])
    assert not files(project)
    assert not stored.search("Seals")
    assert [
        b"seal" in f.read_bytes() and b"Seals" not in f.read_bytes() for f in files(project)
    ] == [True]


def test_only_an_edit_that_takes_words_away_costs_the_stored_index(stored):
    project = stored.project

    def holds(word):
        return any(word in file.read_bytes() for file in files(project))

    finish(project.sentences.add([Sentence(("Gaskets", "perish"))]))
    relabel(project)
    assert holds(b"Seals") and stored.search("Gaskets") and holds(b"Gaskets")
    project.history.undo()
    assert holds(b"Gaskets")
    project.history.undo()  # of the import
    assert not holds(b"Gaskets")
    assert stored.search("Seals") and holds(b"Seals")
    with project.history.edit("Edit the words", *CORPUS, sentence=12):
        project.sentences.reword(12, Sentence(("Rings", *project.sentences[12].words[1:])))
    assert not files(project)


def test_a_field_that_is_removed_leaves_the_index_at_once(stored):
    project = stored.project
    from_the_file(aged(project))
    finish(Indexer(project).index())
    assert any(b"personal" in file.read_bytes() for file in files(project))
    project.documents.update({"letter": {"genre": None}}, "Remove a field")
    assert not any(b"personal" in file.read_bytes() for file in files(project))


@pytest.mark.parametrize("obstacle", ["a file", "a link", "a full disk"])
def test_a_search_needs_no_room_for_its_index(stored, obstacle, tmp_path, monkeypatch):
    expected, folder = afresh(stored.project, monkeypatch), IndexFolder(stored.project.path).path
    shutil.rmtree(folder)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "own.words").touch()

    def refuse(*_, **__):
        raise OSError("No space left on device")

    if obstacle == "a file":
        folder.touch()
    elif obstacle == "a link":
        folder.symlink_to(elsewhere)
    else:
        monkeypatch.setattr(array_file.tempfile, "SpooledTemporaryFile", refuse)
    assert from_the_file(aged(stored.project)) == expected
    assert [path.name for path in elsewhere.iterdir()] == ["own.words"]


def test_a_disk_that_fills_while_the_index_is_written_changes_nothing(stored, monkeypatch):
    expected, write = afresh(stored.project, monkeypatch), array_file.ArrayWriter.write
    monkeypatch.setattr(array_file, "_PIECE", 16)
    for room in range(1, 200, 11):

        def cut_short(writer, file, header, room=room):
            for count, _ in enumerate(write(writer, file, header)):
                if count == room and not isinstance(file, io.BytesIO):
                    raise OSError("No space left on device")
                yield

        monkeypatch.setattr(array_file.ArrayWriter, "write", cut_short)
        shutil.rmtree(IndexFolder(stored.project.path).path)
        assert from_the_file(stored.project.path) == expected


def test_any_changed_bit_of_a_header_is_noticed(tmp_path):
    with array_file.ArrayWriter() as writer:
        writer.append("numbers", np.arange(16, dtype=np.int32))
        list(writer.write(sound := io.BytesIO(), {"format": 1}))
    for bit in range(8 * 64, 8 * sound.tell()):
        data = bytearray(sound.getvalue())
        data[bit // 8] ^= 1 << bit % 8
        (path := tmp_path / "damaged").write_bytes(data)
        assert array_file.ArrayFile.mapped(path) is None


def test_a_reading_that_was_stopped_goes_on_from_there(stored, chunks_read):
    shutil.rmtree(IndexFolder(stored.project.path).path)
    chunks_read.clear()
    own = Indexer(stored.project)
    with contextlib.closing(own.index()) as steps:
        next(steps), next(steps), next(steps)
    assert len(finish(own.index()).ids) == sum(map(len, chunks_read)) == 15


def test_the_splitter_of_queries_is_learned_once(make_corpus, tmp_path, monkeypatch):
    words = ("1-2 du _ _ _ _ _ _", "1 de de ADP _ _ 3 case", "2 le le DET _ _ 3 det")
    rows = ("\t".join([*row.split(), "_", "_"]) for row in (*words, "3 pain pain NOUN _ _ 0 root"))
    (path := tmp_path / "fr.conllu").write_text("# text = du pain\n" + "\n".join(rows) + "\n\n")
    corpus = make_corpus(*workbench.read(path, language="fr"), language="fr")
    assert len(workbench.search(corpus.project.path, "du pain")) == 1
    monkeypatch.setattr(stored_splitter, "project_language", None)
    assert len(workbench.search(corpus.project.path, "du pain")) == 1


def test_a_search_does_not_import_the_compiler(stored):
    script = (
        "import sys; from workbench.cli import main\n"
        "try: main()\n"
        "finally: print('numba' in sys.modules)"
    )
    arguments = "search", stored.project.path, OBJECTS, "--count-by", "V.lemma"
    printed = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True).stdout
    assert b"see" in printed and printed.split()[-1] == b"False"
