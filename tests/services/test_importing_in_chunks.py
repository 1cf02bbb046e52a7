"""CoNLL-U in chunks is read as if it were whole, and the number of cores changes no import."""

import multiprocessing
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from workbench.core.steps import finish
from workbench.corpus.tagset import default_tagset
from workbench.formats import conllu_chunks
from workbench.formats.inputs import Input, find_inputs
from workbench.formats.reading import UnreadBatch, batches
from workbench.formats.registry import FORMATS
from workbench.services import import_reading
from workbench.services.importing import Import
from workbench.store.checksums import is_hurt
from workbench.store.project import Project

TABLES = ("documents", "sentences", "sources", "annotations", "parses")
COMMENTS = (
    "# newdoc",
    "# newdoc id = manual",
    "#NEWDOC id = memo",
    "# meta::genre = letter",
    "# meta::genre = news",
    "# newdoc\n",
    "# speaker = A",
)


def rows(noun, upos="NOUN", xpos="NNS", head=2, misc="_"):
    return (
        f"1\t{noun}\t{noun}\t{upos}\t{xpos}\t_\t{head}\tnsubj\t_\t{misc}\n"
        "2\thum\thum\tVERB\tVBP\t_\t0\troot\t_\t_\n"
    )


def treebank(seed, count=240):
    """Plain sentences, and a few of each sort that bears on how later ones are read."""
    chance, blocks = random.Random(seed), []
    for number in range(count):
        noun = f"pumps{chance.randrange(count)}"
        odd = (
            rows(noun, head=9),
            rows(noun, head=1),
            rows(noun).replace("2\thum", "3\thum"),
            rows(noun) + rows("fans"),
            rows(noun, "_", chance.choice(["NN1", "NP", "NNP", "XYZ"])),
            rows(noun, misc="HtKind=unannotated") if number > 220 else rows(noun) + "\n",
            "# generator = Oracle\n" * (number > 180) + rows(noun),
        )
        comment = f"{chance.choice(COMMENTS)}\n" if chance.random() < 0.15 else ""
        body = chance.choice(odd) if chance.random() < 0.15 else rows(noun)
        blocks.append(f"{comment}# sent_id = {number}\n{body}")
    return "\n".join(blocks)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(conllu_chunks, "_SENTENCES", 7)
    monkeypatch.setattr(import_reading, "_TASK_CHARACTERS", 2_000)


def read_whole(monkeypatch):
    monkeypatch.setitem(FORMATS, "conllu", replace(FORMATS["conllu"], cut=None))


def items(text):
    cut = list(batches(Input.pasted(text, "conllu"), default_tagset()))
    unread = sum(isinstance(batch, UnreadBatch) for batch in cut)
    return [item for batch in reversed(cut) for item in reversed(batch())], unread


def outcome(path, inputs, jobs):
    with Project.create(path) as project:
        reports = [finish(Import(project, inputs, jobs).preview())]
        reports += [finish(Import(project, inputs[:count], jobs).run()) for count in (1, -1)]
        with project.database.transaction() as sql:
            for table in TABLES:
                assert not sql.execute(
                    f"SELECT 1 FROM {table} WHERE {is_hurt(sql, table)}"
                ).fetchall()
        return reports, [project.database.rows(f"SELECT * FROM {table}") for table in TABLES]


@pytest.mark.parametrize("seed", range(12))
def test_chunks_can_be_read_in_any_order(seed, monkeypatch):
    in_chunks, unread = items(treebank(seed))
    read_whole(monkeypatch)
    assert unread > 10
    assert (in_chunks, 0) == items(treebank(seed))


def test_every_core_gives_the_same_project_and_report(tmp_path):
    (tmp_path / "a.conllu").write_text(treebank(1))
    (tmp_path / "b.txt").write_text("Pumps hum. Fans turn.")
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("one.conllu", treebank(2))
        archive.writestr("bad.conllu", "\n".join([rows("a")] * 20 + [rows("a", head=9)] * 1_100))
        archive.writestr("empty.conllu", "")
        archive.writestr("two.conllu", treebank(3))
    inputs = find_inputs(tmp_path / name for name in ("a.conllu", "b.txt", "c.zip", "absent.txt"))
    one, two = (outcome(tmp_path / f"{jobs}.hypertag", inputs, jobs) for jobs in (1, 2))
    with ThreadPoolExecutor() as thread:  # as the window does, whose processes are spawned
        window = thread.submit(outcome, tmp_path / "window.hypertag", inputs, 2).result()
    assert one == two == window
    (preview, *_), tables = one
    assert all(tables)
    assert [file.refused for file in preview.files] == [False, False, False, True]
    assert any("1,000 bad sentences" in problem.message for problem in preview.problems)


def test_cancelling_ends_the_processes_and_adds_nothing(tmp_path):
    before = set(multiprocessing.active_children())
    source = Input.pasted("\n".join(rows(f"pumps{number}") for number in range(4_000)), "conllu")
    with Project.create(tmp_path / "a.hypertag") as project:
        steps = Import(project, [source], jobs=2).run()
        next(steps)
        assert set(multiprocessing.active_children()) > before
        steps.close()
        assert set(multiprocessing.active_children()) == before
        assert not len(project.sentences)
