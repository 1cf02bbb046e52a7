"""A project's catalogue and fields as its index keeps them, for as long as it is unchanged."""

import functools

from workbench.services.fields import Coded, Fields
from workbench.store.array_file import ArrayFile, ArrayWriter
from workbench.store.catalogue import Catalogue
from workbench.store.project import Project

_ARRAYS = ("ids", "states", "document_numbers", "checked_numbers")


def write_fields(writer: ArrayWriter, fields: Fields) -> None:
    catalogue = fields.catalogue
    for name in _ARRAYS:
        writer.append(name, getattr(catalogue, name))
    writer.put_json("catalogue", [catalogue.documents, list(map(sorted, catalogue.checked))])
    for owner, columns in ("documents", fields.of_documents), ("sentences", fields.of_sentences):
        writer.put_json(owner, {name: column.values for name, column in columns.items()})
        for name, column in columns.items():
            writer.append(f"{owner} {name}", column.codes)


class StoredFields(Fields):
    def __init__(self, project: Project, file: ArrayFile) -> None:
        self._file = file
        ids, states, document_numbers, checked_numbers = (file.arrays[name] for name in _ARRAYS)
        documents, checked = file.json("catalogue")
        parts = list(map(frozenset, checked))
        super().__init__(
            project, Catalogue(ids, states, document_numbers, documents, checked_numbers, parts)
        )

    @functools.cached_property
    def of_documents(self) -> dict[str, Coded]:
        return self._columns("documents")

    @functools.cached_property
    def of_sentences(self) -> dict[str, Coded]:
        return self._columns("sentences")

    def _columns(self, owner: str) -> dict[str, Coded]:
        stored = self._file.json(owner).items()
        return {name: Coded(own, self._file.arrays[f"{owner} {name}"]) for name, own in stored}
