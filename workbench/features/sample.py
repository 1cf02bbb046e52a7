"""The project that the first launch opens."""

import contextlib
from dataclasses import replace
from pathlib import Path

from workbench.core.paths import DATA, user_folder
from workbench.core.steps import finish
from workbench.formats import read_sentences
from workbench.store.project import Project
from workbench.store.schema import SUFFIX


def sample_path() -> Path:
    return user_folder() / f"Sample{SUFFIX}"


def create_sample(path: Path) -> Project:
    """The starter corpus, opening at the sentences that are left for the user to annotate."""
    with contextlib.suppress(OSError):  # Creating the project reports it.
        path.parent.mkdir(parents=True, exist_ok=True)
    fresh = [
        replace(s, document="to try") for s in read_sentences(DATA / "starter-unannotated.txt")
    ]
    sentences = fresh + read_sentences(DATA / "starter-manuals.brackets")
    project = Project.create(path)
    finish(project.sentences.add(sentences))
    project.history.forget()
    return project
