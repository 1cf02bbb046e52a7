"""The metadata of documents, which sentences name."""

import json
from collections.abc import Iterable, Mapping

from workbench.corpus.sentence import Metadata
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.database import Database
from workbench.store.history import History


class Documents:
    def __init__(self, database: Database, history: History) -> None:
        self._database, self._history = database, history

    def metadata(self, names: Iterable[str]) -> dict[str, Metadata]:
        """By name, for those of the documents that have any."""
        query = f"SELECT name, metadata FROM documents WHERE name {rows.AMONG}"
        found = self._database.rows(query, (rows.pack(list(names)),))
        with self._database.decoding():
            return {name: json.loads(metadata) for name, metadata in found}

    def source_paths(self) -> dict[str, str]:
        """By name, the file of each imported document, as a path from the project's folder."""
        return dict(self._database.rows("SELECT name, source_path FROM documents"))

    def set_source_paths(self, paths: Mapping[str, str]) -> None:
        """For use inside an edit."""
        with self._database.transaction() as sql:
            sql.executemany(
                "INSERT INTO documents (name, metadata, source_path) VALUES (?, '{}', ?) "
                "ON CONFLICT (name) DO UPDATE SET source_path = excluded.source_path",
                paths.items(),
            )

    def update(self, fields: Mapping[str, Mapping[str, str | None]], label: str) -> None:
        """Set these fields of each named document, and keep its others. `None` removes a field."""
        with self._history.edit(label, Topic.METADATA) as sql:
            for name, patch in fields.items():
                sql.execute(
                    "INSERT INTO documents (name, metadata) VALUES (:name, json_patch('{}', :new)) "
                    "ON CONFLICT (name) DO UPDATE SET metadata = json_patch(metadata, :new)",
                    {"name": name, "new": rows.pack(dict(patch))},
                )
