"""The program that test_nothing_lost kills. It confirms each edit once the edit has returned."""

import itertools

from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.store.project import Project
from workbench.store.sentences import Notes

IMPORTED_AT_ONCE = 600
RUN_FILE = bytes(range(256)) * 1000


def annotation_for(turn):
    return Annotation(Kind.DECLARATIVE, ("NOUN", "VERB", "STOP"), (0, 1 + turn % 3), 0)


def edit_until_killed(path, pipe):
    project = Project(path)
    store = project.sentences
    pipe.send(("opened", 0))
    for turn in itertools.count(1):
        store.set_notes(1, Notes(note=str(turn)))
        pipe.send(("notes", turn))
        batch = [Sentence(("It", "hums", "."), document=str(turn))] * IMPORTED_AT_ONCE
        ids = finish(store.add(batch))
        pipe.send(("imports", turn))
        store.annotate(ids[0], annotation_for(turn))
        pipe.send(("annotations", turn))
        project.runs.add("test", str(turn), project.stamp, {}, {"a": RUN_FILE, "b": RUN_FILE})
        pipe.send(("runs", turn))
