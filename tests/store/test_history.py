import contextlib
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.retagging import retag
from workbench.corpus.sentence import Annotation
from workbench.features.annotate import tagset_edits
from workbench.features.annotate.revising import revise
from workbench.formats import read_text
from workbench.grammar.rules import Prohibition
from workbench.store import schema
from workbench.store.catalogue import read_catalogue
from workbench.store.changes import Topic
from workbench.store.sentences import Notes


def contents(project):
    read = project.database.rows
    return {table: read(f"SELECT * FROM {table} ORDER BY id") for table in schema.EDITED_TABLES}


def rename(project, was, name):
    tagset = project.tagset
    new = next(tag for tag in retag(tagset, was, name).tagset.tags if tag.name == name)
    tagset_edits.put_tag(project, new, (), was)


def edit_at_random(project, rng):
    store = project.sentences
    ids = store.catalogue.ids.tolist()
    number = rng.choice(ids)
    sentence, tags = store[number], project.tagset.names
    rule = Prohibition((rng.choice(tags), rng.choice(tags)))
    rules = replace(project.rules, listed=(*project.rules.listed, rule))
    tagged = tuple(rng.choices(tags, k=len(sentence.words)))
    edits = [
        lambda: finish(store.add(read_text("It hums. Open the lid."))),
        lambda: store.annotate(number, Annotation(Kind.DECLARATIVE, tagged, (0, 1), 0)),
        lambda: store.annotate(number, None),
        lambda: store.set_notes(number, Notes(Marks(head=0), flagged=True, note=str(rng.random()))),
        lambda: project.set_rules(rules),
        lambda: project.set_word_tags("pump", rng.sample(tags, 2)),
        lambda: tagset_edits.merge_tag(project, *rng.sample(tags, 2)),
    ]
    if len(sentence.words) > 1:
        edits.append(lambda: revise(project, [number], editing.split_sentence(sentence, 1), "Cut"))
    if len(ids) > 2:
        merged = editing.merge_sentences(store[ids[0]], store[ids[1]])
        edits += [lambda: store.delete([number]), lambda: revise(project, ids[:2], merged, "Join")]
    rng.choice(edits)()


@pytest.mark.parametrize("seed", range(8))
def test_undo_and_redo_pass_through_every_state(project, seed):
    rng, states = random.Random(seed), [contents(project)]
    for _ in range(20):
        edit_at_random(project, rng)
        states.append(contents(project))
    for state in reversed(states[:-1]):
        project.history.undo()
        assert contents(project) == state
        kept, read = project.sentences.catalogue, read_catalogue(project.database)
        assert (list(kept.ids), list(kept.states)) == (list(read.ids), list(read.states))
    assert project.history.undo() is None
    for state in states[1:]:
        project.history.redo()
        assert contents(project) == state


def test_undo_during_a_rename_waits_and_takes_back_the_rename(project):
    project.sentences.annotate(3, Annotation(Kind.NO_SUBJECT, ("NOUN", "NOUN", "STOP")))
    corrected, asked = contents(project), threading.Event()

    def undo():
        asked.set()
        return project.history.undo()

    with ThreadPoolExecutor() as pool:
        with project.history.edit("Rename NOUN", *Topic):
            undoing = pool.submit(undo)
            asked.wait()
            assert not wait([undoing], timeout=0.05).done
            rename(project, "NOUN", "N")
        assert undoing.result().label == "Rename NOUN"
    assert contents(project) == corrected


@pytest.mark.parametrize("seed", range(6))
def test_edits_undos_and_redos_on_several_threads_never_interleave(project, seed):
    first, history = contents(project), project.history
    misfits = []

    def check(_change):
        known = {*project.tagset.names, None}
        misfits.extend(s for s in project.sentences.annotated() if set(s.annotation.tags) - known)

    def fail_half_way(rng):
        with history.edit("Fail"):
            edit_at_random(project, rng)
            time.sleep(rng.random() / 500)
            raise WorkbenchError("stopped")

    def rename_slowly(rng):
        with history.edit("Rename", *Topic):
            time.sleep(rng.random() / 200)
            rename(project, rng.choice(project.tagset.names), f"T{rng.getrandbits(30)}")

    def work(rng):
        for _ in range(15):
            with contextlib.suppress(WorkbenchError):  # Another thread may have overtaken it.
                rng.choice(
                    [
                        lambda: edit_at_random(project, rng),
                        lambda: rename_slowly(rng),
                        lambda: fail_half_way(rng),
                        history.undo,
                        history.redo,
                    ]
                )()

    history.listeners.append(check)
    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [random.Random(seed * 10 + thread) for thread in range(3)]))
    last, steps = contents(project), 0
    while history.undo():
        steps += 1
    assert contents(project) == first
    for _ in range(steps):
        history.redo()
    assert (contents(project), misfits) == (last, [])


def test_a_part_of_an_edit_that_fails_leaves_the_rest(project):
    with project.history.edit("Outer"):
        project.sentences.delete([1])
        with pytest.raises(WorkbenchError), project.history.edit("Inner"):
            project.sentences.delete([2])
            project.sentences.annotate(3, Annotation(Kind.NO_SUBJECT, ("NOUN", "RIDDLE", "STOP")))
    assert list(project.sentences.catalogue.ids) == [2, 3]


def test_a_new_edit_ends_redo(project):
    project.sentences.delete([1])
    project.history.undo()
    project.sentences.delete([2])
    assert project.history.redo() is None
    assert list(project.sentences.catalogue.ids) == [1, 3]


def test_an_edit_that_fails_leaves_no_trace(project):
    before = contents(project)
    with pytest.raises(WorkbenchError, match="have 1 tags"), project.history.edit("Both"):
        project.sentences.delete([1])
        project.sentences.annotate(2, Annotation(Kind.NO_SUBJECT, ("NOUN",)))
    assert (contents(project), project.history.to_undo) == (before, None)


def test_a_stopped_import_adds_nothing(project):
    before, steps = contents(project), project.sentences.add(read_text("It hums. " * 1200))
    next(steps)
    steps.close()
    assert contents(project) == before


def test_undo_passes_over_a_run_that_ended_meanwhile(project):
    stamp = project.stamp
    project.sentences.annotate(1, None)
    assert project.stamp.changed_since(stamp) == ["corpus"]
    run = project.runs.add("parser", "One", stamp, {}, {"file": b"1"})
    project.history.undo()
    assert (project.runs.file(run, "file"), project.stamp) == (b"1", stamp)


def test_a_setting_is_redone_although_the_program_has_set_it_meanwhile(project):
    with project.history.edit("Choose"):
        project.values.put("choice", "the user's")
    project.history.undo()
    with project.history.edit("Choose", undoable=False):
        project.values.put("choice", "the program's")
    project.history.redo()
    assert project.values.get("choice") == "the user's"
    project.history.undo()
    assert project.values.get("choice") == "the program's"
