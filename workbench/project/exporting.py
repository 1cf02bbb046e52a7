"""Writing a project's corpus to a file."""

from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.formats.writing import save, write_sentences
from workbench.project.project import Project
from workbench.project.schema import SUFFIX
from workbench.steps import Steps


def export_to(project: Project, path: Path, format: str) -> Steps[None]:
    if path.suffix.lower() == SUFFIX or path.resolve() == project.path.resolve():
        raise WorkbenchError(f"{path}: that is the name of a project; choose another")
    yield from save(path, write_sentences(format, project.sentences), len(project.sentences))
