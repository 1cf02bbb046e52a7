"""The project's single values, such as its tagset and its rules, stored by name as JSON."""

import json
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from workbench.corpus.tagset import Tagset
from workbench.store.database import Database

Value = TypeVar("Value")


class Values:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._decoded: dict[str, tuple[str, Any]] = {}

    @property
    def tagset(self) -> Tagset:
        return self.decoded("tagset", Tagset.from_dict)

    def decoded(self, name: str, decode: Callable[[Any], Value]) -> Value:
        """The value as an object, which is the same one for as long as the value is."""
        text = self.text(name)
        if (known := self._decoded.get(name)) is None or known[0] != text:
            with self._database.decoding():
                known = self._decoded[name] = text, decode(json.loads(text))
        value: Value = known[1]
        return value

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
