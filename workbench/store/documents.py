"""The metadata of documents, which sentences name."""

import json
import unicodedata
from collections.abc import Iterable, Mapping

from workbench.corpus.folding import composed
from workbench.corpus.sentence import Metadata
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.database import Database
from workbench.store.history import History

SOURCE_PATH = ""
"""Under this name, which no field can have, a document keeps the path that it was imported from."""


class Documents:
    def __init__(self, database: Database, history: History) -> None:
        self._database, self._history = database, history

    def metadata(self, names: Iterable[str]) -> dict[str, Metadata]:
        """By name, for those of the documents that have any."""
        query = f"SELECT name, metadata FROM documents WHERE name {rows.AMONG}"
        found = self._database.rows(query, (rows.pack(list(names)),))
        with self._database.decoding():
            return {name: composed_fields(json.loads(metadata)) for name, metadata in found}

    def source_paths(self) -> dict[str, str]:
        """By name, the file of each imported document, as a path from the project's folder."""
        found = self._database.rows("SELECT name, metadata FROM documents")
        with self._database.decoding():
            return {name: json.loads(metadata).get(SOURCE_PATH, "") for name, metadata in found}

    def update(self, fields: Mapping[str, Mapping[str, str | None]], label: str) -> None:
        """Set these fields of each named document, and keep its others. `None` removes a field."""
        with self._history.edit(label, Topic.METADATA) as sql:
            for name, patch in fields.items():
                sql.execute(
                    "INSERT INTO documents (name, metadata) VALUES (:name, json_patch('{}', :new)) "
                    "ON CONFLICT (name) DO UPDATE SET metadata = json_patch(metadata, :new)",
                    {"name": name, "new": rows.pack(in_both_forms(patch))},
                )


def in_both_forms(patch: Mapping[str, str | None]) -> dict[str, str | None]:
    """The patch, which also removes a field that an earlier release stored decomposed."""
    decomposed = dict.fromkeys(unicodedata.normalize("NFD", name) for name in patch)
    return decomposed | {composed(name): value for name, value in patch.items()}


def composed_fields(stored: Metadata) -> dict[str, str]:
    """Earlier releases stored names and values with their accents as the file had them."""
    return {
        composed(name): composed(value) for name, value in stored.items() if name != SOURCE_PATH
    }
