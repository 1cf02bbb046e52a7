"""Subcorpora: filters on the sentences' fields, saved in the project by name."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import composed
from workbench.services.fields import Fields, shown_value
from workbench.store.changes import Topic
from workbench.store.project import Project

_KEY = "subcorpora"
_VALUES_NAMED = 12


@dataclass(frozen=True)
class Subcorpus:
    """The sentences that have one of the given values in each of the given fields."""

    name: str
    fields: Mapping[str, tuple[str, ...]]

    def __str__(self) -> str:
        return "; ".join(
            f"{name} is {' or '.join(map(shown_value, values))}"
            for name, values in self.fields.items()
        )

    def mask(self, fields: Fields) -> Mask:
        keep = np.ones(len(fields.catalogue.ids), np.bool_)
        for name, values in self.fields.items():
            keep &= fields.column(name).having(*values)
        return keep

    def ids(self, project: Project) -> NDArray[np.int64]:
        """The sentences' ids in corpus order. This reads the metadata, so use a worker."""
        fields = Fields(project)
        return fields.catalogue.ids[self.mask(fields)]


def subcorpora(project: Project) -> dict[str, Subcorpus]:
    return {
        name: Subcorpus(name, {field: tuple(values) for field, values in fields.items()})
        for name, fields in (project.values.get(_KEY) or {}).items()
    }


def save_subcorpus(project: Project, subcorpus: Subcorpus) -> None:
    """A saved subcorpus of the same name is replaced."""
    if not subcorpus.name.strip():
        raise WorkbenchError("give the subcorpus a name")
    if not subcorpus.fields or not all(subcorpus.fields.values()):
        raise WorkbenchError("choose at least one value of a field")
    with project.history.edit("Save subcorpus", Topic.SUBCORPORA):
        saved = project.values.get(_KEY) or {}
        project.values.put(_KEY, saved | {subcorpus.name: dict(subcorpus.fields)})


def delete_subcorpus(project: Project, name: str) -> None:
    with project.history.edit("Delete subcorpus", Topic.SUBCORPORA):
        saved = project.values.get(_KEY) or {}
        project.values.put(_KEY, {other: saved[other] for other in saved if other != name})


def find_subcorpus(project: Project, name: str) -> Subcorpus:
    """The saved subcorpus of that name, or one written out as `genre=news,fiction`."""
    saved = subcorpora(project)
    if name in saved:
        return saved[name]
    field, equals, written = (part.strip() for part in composed(name).partition("="))
    if not equals:
        known = f"choose one of {', '.join(saved)}, or " if saved else ""
        raise WorkbenchError(f"there is no subcorpus “{name}”; {known}write FIELD=VALUE")
    present = set(map(composed, Fields(project).column(field).values))
    values = [written] if written in present else [part.strip() for part in written.split(",")]
    for value in values:
        if value not in present:
            some = ", ".join(sorted(filter(None, present))[:_VALUES_NAMED])
            raise WorkbenchError(f"no sentence's {field} is “{value}”; its values include {some}")
    return Subcorpus(name, {field: tuple(values)})
