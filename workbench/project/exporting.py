"""Writing a project's corpus to a file."""

from pathlib import Path

from workbench.formats.writing import save, write_sentences
from workbench.project.project import Project
from workbench.steps import Steps


def export_to(project: Project, path: Path, format: str) -> Steps[None]:
    yield from save(path, write_sentences(format, project.sentences), len(project.sentences))
