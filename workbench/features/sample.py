"""The project that the first launch opens. `data/rebuild_sample.py` makes it."""

import contextlib
import lzma
from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.files import replacing
from workbench.core.paths import DATA, user_folder
from workbench.corpus.sentence import Sentence
from workbench.formats import read_sentences
from workbench.store.project import Project
from workbench.store.schema import SUFFIX

SHIPPED_SAMPLE = DATA / f"sample{SUFFIX}.xz"


def sample_path() -> Path:
    return user_folder() / f"Sample{SUFFIX}"


def is_sample(project: Project) -> bool:
    return project.path.resolve() == sample_path().resolve()


def manuals() -> list[Sentence]:
    """The sentences that are left for the user to annotate, then the annotated ones."""
    fresh = [
        replace(sentence, document="to try", document_metadata={"genre": "manual"})
        for sentence in read_sentences(DATA / "starter-unannotated.txt")
    ]
    return fresh + read_sentences(DATA / "starter-manuals.brackets")


def starter_sentences() -> list[Sentence]:
    """Manuals, stories and news, told apart by the field `genre`."""
    return [*manuals(), *read_sentences(DATA / "starter-prose.brackets")]


def create_sample(path: Path) -> Project:
    """A copy of the shipped project: the starter sentences, their parses and three runs."""
    if path.exists():
        raise WorkbenchError(f"{path}: it exists already; choose another name")
    with contextlib.suppress(OSError):  # Writing the file reports it.
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(lzma.decompress(SHIPPED_SAMPLE.read_bytes()))
    return Project(path)
