"""Giving many sentences or documents one value of a field."""

from collections.abc import Iterable, Sequence

from workbench.core.errors import WorkbenchError
from workbench.formats.fields import as_stored
from workbench.services.fields import DOCUMENT
from workbench.store.project import Project

MAX_NAME = 80


def set_document_field(project: Project, documents: Iterable[str], name: str, value: str) -> None:
    """An empty value takes the field away. It is one step of undo."""
    patch = {field_name(name): as_stored(value) or None}
    project.documents.update(dict.fromkeys(documents, patch), "Edit field")


def set_sentence_field(project: Project, ids: Sequence[int], name: str, value: str) -> None:
    patch = {field_name(name): as_stored(value) or None}
    project.sentences.update_metadata(ids, patch, "Edit field")


def field_name(typed: str) -> str:
    name = as_stored(typed)
    if not name or len(name) > MAX_NAME:
        raise WorkbenchError(f"a field's name has 1 to {MAX_NAME} characters")
    if name == DOCUMENT:
        raise WorkbenchError("“document” is the document's name; call the field something else")
    return name
