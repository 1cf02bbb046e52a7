"""Subcorpora: filters on the sentences' fields, saved in the project by name."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import composed
from workbench.languages.alphabet import alphabetical
from workbench.services.fields import Fields, shown_value
from workbench.services.numbers import Range
from workbench.store.changes import Topic
from workbench.store.project import Project

_KEY = "subcorpora"
_VALUES_NAMED = 12
_WRITTEN = re.compile(r"(.*?)([<>]?=)(.*)", re.DOTALL)


@dataclass(frozen=True)
class Subcorpus:
    """The sentences that have, in each field, one of the values or a number in the range."""

    name: str
    fields: Mapping[str, tuple[str, ...] | Range]

    def __str__(self) -> str:
        return "; ".join(
            f"{name} is {own if isinstance(own, Range) else ' or '.join(map(shown_value, own))}"
            for name, own in self.fields.items()
        )

    @property
    def conditions(self) -> dict[str, list[str]]:
        """What it asks of each field, in a form that two alike in all but name have in common."""
        return {
            name: [str(own)] if isinstance(own, Range) else sorted(own)
            for name, own in self.fields.items()
        }

    def mask(self, fields: Fields) -> Mask:
        keep = np.ones(len(fields.catalogue.ids), np.bool_)
        for name, own in self.fields.items():
            if isinstance(own, Range):
                keep &= own.holds(fields.numbers(name))
            else:
                keep &= fields.column(name).having(*own)
        return keep

    def ids(self, project: Project) -> NDArray[np.int64]:
        """The sentences' ids in corpus order. This reads the metadata, so use a worker."""
        fields = Fields(project)
        return fields.catalogue.ids[self.mask(fields)]


def subcorpora(project: Project) -> dict[str, Subcorpus]:
    return {
        name: Subcorpus(
            name, {f: Range(**v) if isinstance(v, dict) else tuple(v) for f, v in fields.items()}
        )
        for name, fields in (project.values.get(_KEY) or {}).items()
    }


def save_subcorpus(project: Project, subcorpus: Subcorpus) -> None:
    """A saved subcorpus of the same name is replaced."""
    if not subcorpus.name.strip():
        raise WorkbenchError("give the subcorpus a name")
    if not subcorpus.fields or not all(subcorpus.fields.values()):
        raise WorkbenchError("choose at least one value of a field")
    _refuse_backwards(subcorpus)
    record = {f: asdict(v) if isinstance(v, Range) else v for f, v in subcorpus.fields.items()}
    with project.history.edit("Save subcorpus", Topic.SUBCORPORA):
        saved = project.values.get(_KEY) or {}
        project.values.put(_KEY, saved | {subcorpus.name: record})


def delete_subcorpus(project: Project, name: str) -> None:
    with project.history.edit("Delete subcorpus", Topic.SUBCORPORA):
        saved = project.values.get(_KEY) or {}
        project.values.put(_KEY, {other: saved[other] for other in saved if other != name})


def find_subcorpus(project: Project, name: str) -> Subcorpus:
    """The saved subcorpus of that name, or one written out as `genre=news,fiction`.

    A numeric field may be given a range: `age=20..39`, `age>=60` or `age<=19`.
    """
    saved = subcorpora(project)
    if name in saved:
        return saved[name]
    if not (found := _WRITTEN.fullmatch(composed(name))):
        known = f"choose one of {', '.join(saved)}, or " if saved else ""
        forms = "FIELD=VALUE, or a range such as age=20..39 or age>=60"
        raise WorkbenchError(f"there is no subcorpus “{name}”; {known}write {forms}")
    field, sign, written = map(str.strip, found.groups())
    fields = Fields(project)
    present = set(map(composed, fields.column(field).values))
    span = Range.read({">=": f"{written}..", "<=": f"..{written}"}.get(sign, written))
    if sign != "=" or (span and written not in present):
        fields.numbers(field)  # It refuses a field that is not numeric.
        if span is None:
            raise WorkbenchError(f"“{written}” is not a number")
        _refuse_backwards(ranged := Subcorpus(name, {field: span}))
        return ranged
    values = [written] if written in present else [part.strip() for part in written.split(",")]
    for value in values:
        if value not in present:
            some = ", ".join(
                sorted(filter(None, present), key=alphabetical(project.language))[:_VALUES_NAMED]
            )
            raise WorkbenchError(f"no sentence's {field} is “{value}”; its values include {some}")
    return Subcorpus(name, {field: tuple(values)})


def _refuse_backwards(subcorpus: Subcorpus) -> None:
    for name, own in subcorpus.fields.items():
        if isinstance(own, Range) and own.is_backwards:
            raise WorkbenchError(f"no {name} can be {own}; put the smaller number first")
