"""Stored runs. A lab decides what its records and files hold."""

import json
import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any
from weakref import WeakValueDictionary

from workbench.core.errors import WorkbenchError
from workbench.models.model import Model
from workbench.store.changes import Topic
from workbench.store.database import Database
from workbench.store.history import History

MODEL_FILE = "model"
"""The name under which a run keeps its parser, in the format of a model file."""

_GONE = "that run is no longer in the project"


@dataclass(frozen=True)
class Stamp:
    """The state of everything that a run depends on."""

    corpus: str
    rules: str
    tagset: str
    lexicon: str

    def changed_since(self, earlier: "Stamp") -> list[str]:
        """The names of the parts that differ."""
        return [part for part, state in asdict(self).items() if state != getattr(earlier, part)]


@dataclass(frozen=True, eq=False)
class Run:
    id: int
    lab: str
    name: str
    created: datetime
    stamp: Stamp
    record: Mapping[str, Any]  # small, since every list of runs reads it


class Runs:
    def __init__(self, database: Database, history: History) -> None:
        self._database, self._history = database, history
        # A model holds about 50 MB, so only those in use and the latest two stay in memory.
        self._models, self._latest = WeakValueDictionary[int, Model](), deque[Model](maxlen=2)
        self._reading = threading.Lock()

    def all(self, lab: str) -> list[Run]:
        """The oldest first."""
        return self._select("lab", lab)

    def get(self, number: int) -> Run | None:
        return next(iter(self._select("id", number)), None)

    def file(self, number: int, name: str) -> bytes:
        query = "SELECT content FROM run_files WHERE run = ? AND name = ?"
        for (content,) in self._database.rows(query, (number, name)):
            if not isinstance(content, bytes):
                raise self._database.damaged()
            return content
        raise WorkbenchError(_GONE)

    def model(self, number: int) -> Model:
        from workbench.store.model_file import model_from_bytes

        with self._reading:  # Threads that read it together would each get a copy.
            model = self._models.get(number) or model_from_bytes(self.file(number, MODEL_FILE))
            self.remember(number, model)
            return model

    def remember(self, number: int, model: Model) -> None:
        """Have `model` return this object, which has its tables ready, while it is in memory."""
        self._models[number] = model
        if not any(model is known for known in tuple(self._latest)):
            self._latest.append(model)

    def add(
        self,
        lab: str,
        name: str,
        stamp: Stamp,
        record: Mapping[str, Any],
        files: Mapping[str, bytes],
    ) -> int:
        """No step of undo: a run that ends in the background must not be what Undo takes back."""
        created = datetime.now(UTC).isoformat(timespec="seconds")
        row = (lab, name, created, json.dumps(asdict(stamp)), json.dumps(record))
        with self._history.edit("Store run", Topic.RUNS, undoable=False) as sql:
            [(number,)] = sql.execute(
                "INSERT INTO runs (lab, name, created, stamp, record) VALUES (?, ?, ?, ?, ?) "
                "RETURNING id",
                row,
            )
            sql.executemany(
                "INSERT INTO run_files (run, name, content) VALUES (?, ?, ?)",
                [(number, *file) for file in files.items()],
            )
        return int(number)

    def rename(self, number: int, name: str) -> None:
        with self._history.edit("Rename run", Topic.RUNS) as sql:
            sql.execute("UPDATE runs SET name = ? WHERE id = ?", (name, number))

    def delete(self, *numbers: int) -> None:
        keys = [(number,) for number in numbers]
        with self._history.edit("Delete run", Topic.RUNS, Topic.PARSING_MODEL) as sql:
            sql.executemany("DELETE FROM run_files WHERE run = ?", keys)
            sql.executemany("DELETE FROM runs WHERE id = ?", keys)

    def _select(self, column: str, value: object) -> list[Run]:
        query = "SELECT id, lab, name, created, stamp, record FROM runs"
        found = self._database.rows(f"{query} WHERE {column} = ? ORDER BY id", (value,))
        with self._database.decoding():
            return [_run(*row) for row in found]


def _run(number: int, lab: str, name: str, created: str, stamp: str, record: str) -> Run:
    when = datetime.fromisoformat(created)
    return Run(number, lab, name, when, Stamp(**json.loads(stamp)), json.loads(record))
