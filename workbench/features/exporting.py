"""Writing a project's corpus to a file."""

from pathlib import Path

from workbench.core.steps import Steps
from workbench.formats.writing import save, write_sentences
from workbench.store.project import Project


def export_to(project: Project, path: Path, format: str) -> Steps[None]:
    yield from save(path, write_sentences(format, project.sentences), len(project.sentences))
