"""The project's single values, such as its tagset and its rules, stored by name as JSON."""

import json
import secrets
from typing import Any

from workbench.store.database import Database


class Values:
    def __init__(self, database: Database) -> None:
        self._database = database

    def text(self, name: str) -> str:
        found = self._database.rows("SELECT value FROM settings WHERE name = ?", (name,))
        return str(found[0][0]) if found else "null"

    def get(self, name: str) -> Any:
        with self._database.decoding():
            return json.loads(self.text(name))

    def put(self, name: str, value: object) -> None:
        with self._database.transaction() as sql:
            sql.execute(
                "INSERT INTO settings (name, value) VALUES (?, ?) "
                "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                (name, json.dumps(value)),
            )

    def restamp_corpus(self) -> None:
        """Undo brings the former stamp back with the former corpus."""
        self.put("corpus", secrets.token_hex(8))
