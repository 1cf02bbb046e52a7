"""The project that the first launch opens."""

import contextlib
from dataclasses import replace
from pathlib import Path

from workbench.core.paths import DATA, user_folder
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.formats import read_sentences
from workbench.store.project import Project
from workbench.store.schema import SUFFIX


def sample_path() -> Path:
    return user_folder() / f"Sample{SUFFIX}"


def manuals() -> list[Sentence]:
    """The sentences that are left for the user to annotate, then the annotated ones."""
    fresh = [
        replace(sentence, document="to try", document_metadata={"genre": "manual"})
        for sentence in read_sentences(DATA / "starter-unannotated.txt")
    ]
    return fresh + read_sentences(DATA / "starter-manuals.brackets")


def create_sample(path: Path) -> Project:
    """Manuals, stories and news, told apart by the field `genre`."""
    with contextlib.suppress(OSError):  # Creating the project reports it.
        path.parent.mkdir(parents=True, exist_ok=True)
    project = Project.create(path)
    finish(project.sentences.add([*manuals(), *read_sentences(DATA / "starter-prose.brackets")]))
    project.history.forget()
    return project
