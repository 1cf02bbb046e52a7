import random
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation, Kind
from workbench.features.annotate import tagset_edits
from workbench.features.annotate.revising import revise
from workbench.formats import read_text
from workbench.grammar.rules import Prohibition
from workbench.store import schema
from workbench.store.catalogue import read_catalogue
from workbench.store.sentences import Notes


def contents(project):
    return {t: project.database.rows(f"SELECT * FROM {t} ORDER BY id") for t in schema.TABLES}


def edit_at_random(project, rng):
    store = project.sentences
    ids = store.catalogue.ids.tolist()
    number = rng.choice(ids)
    sentence, tags = store[number], project.tagset.names
    rule = Prohibition((rng.choice(tags), rng.choice(tags)))
    rules = replace(project.rules, prohibitions=(*project.rules.prohibitions, rule))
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
