"""Parsed analyses, which lie beside the checked ones in layers.

The project's own models can make theirs again, so only the latest are kept. Another parser's layer
has its name, and stays until the user removes it.
"""

import itertools
import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeAlias

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.database import Database
from workbench.store.history import History
from workbench.store.values import Values

SAMPLES = "samples"
"""The setting that lists Study's samples. Each needs the layer that it was drawn from."""
_CHOSEN = "parser in use"
_KEPT = 2  # The layer before the latest shows what a new model or rule has changed.
_BATCH = 500

ParseRow: TypeAlias = tuple[object, ...]


def parse_row(sentence: int, parse: Parse) -> ParseRow:
    return sentence, fingerprint(parse.words), *rows.pack_parse(parse)


def parse_rows(sentences: Sequence[int], parses: ParseColumns) -> list[ParseRow]:
    packed = zip(sentences, parses["words"], rows.pack_parses(parses), strict=True)
    return [(sentence, fingerprint(words), *row) for sentence, words, row in packed]


@dataclass(frozen=True)
class ParsedLayer:
    """One model's parses of the corpus."""

    id: int
    model: str
    created: datetime
    stamp: Mapping[str, str]  # what the parses depend on, by which they are known to be stale
    is_imported: bool = False  # It is another parser's, whose name is `model`.

    @property
    def labels(self) -> frozenset[str]:
        """Those that the model looked for."""
        return frozenset(json.loads(self.stamp.get("labels", "[]")))

    @property
    def lacks(self) -> frozenset[str]:
        """Of the tags and the main subject, those that another parser did not give."""
        return frozenset(json.loads(self.stamp.get("lacks", "[]")))


class Parses:
    """Storing a layer is no step of undo."""

    def __init__(self, database: Database, history: History, values: Values) -> None:
        self._database, self._history, self._values = database, history, values

    def layers(self) -> list[ParsedLayer]:
        """Those that the project's own models made, the latest first."""
        return [layer for layer in self._all() if not layer.is_imported]

    def imported(self) -> list[ParsedLayer]:
        """Those of other parsers, the latest first."""
        return [layer for layer in self._all() if layer.is_imported]

    def named(self, parser: str | None) -> ParsedLayer | None:
        return next((layer for layer in self.imported() if layer.model == parser), None)

    def chosen(self) -> ParsedLayer | None:
        """The layer of the other parser that the user has chosen in place of the project's own."""
        return self.named(parser) if (parser := self._values.get(_CHOSEN)) else None

    def in_use(self) -> ParsedLayer | None:
        """The one that is counted: the chosen one, or the latest of our own, or any other."""
        return self.chosen() or next(iter(self.layers() or self.imported()), None)

    def use(self, parser: str | None) -> None:
        """Choose another parser by its name or, with `None`, the project's own."""
        with self._history.edit("Choose the parser", Topic.PARSES):
            self._values.put(_CHOSEN, None if parser is None else self._required(parser).model)

    def remove(self, parser: str) -> None:
        with self._history.edit("Remove parses", Topic.PARSES, undoable=False) as sql:
            _delete(sql, layer := self._required(parser))
            if self._values.get(_CHOSEN) == layer.model:
                self._values.put(_CHOSEN, None)

    def count(self, layer: ParsedLayer) -> int:
        query = "SELECT count(*) FROM parses JOIN sentences s ON s.id = sentence WHERE layer = ?"
        return int(self._database.rows(query, (layer.id,))[0][0])

    def add(
        self, model: str, stamp: Mapping[str, str], parses: Iterable[tuple[int, Parse]]
    ) -> Steps[ParsedLayer]:
        """Store the parse of each sentence id as a new layer or, on an error or a stop, nothing."""
        return self.add_rows(model, stamp, itertools.starmap(parse_row, parses))

    def add_rows(
        self, model: str, stamp: Mapping[str, str], packed: Iterable[ParseRow]
    ) -> Steps[ParsedLayer]:
        """The same, for parses that `parse_rows` has packed already, as in another process."""
        columns = f"sentence, wording, {rows.PARSE_COLUMNS}"
        with self._database.staging(columns) as staged:
            for batch in batched(packed, _BATCH):
                staged.add(batch)
                yield Progress("Parsing", staged.count)
            created = datetime.now(UTC).isoformat(timespec="seconds")
            with self._history.edit("Store parses", Topic.PARSES, undoable=False) as sql:
                [(layer,)] = sql.execute(
                    "INSERT INTO layers (model, created, stamp) VALUES (?, ?, ?) RETURNING id",
                    (model, created, json.dumps(stamp)),
                )
                sql.execute(
                    f"INSERT INTO parses (layer, {columns}) SELECT ?, * FROM {staged.table}",
                    (layer,),
                )
                sampled = {sample["layer"] for sample in self._values.get(SAMPLES) or ()}
                for old in [each for each in self.layers()[_KEPT:] if each.id not in sampled]:
                    _delete(sql, old)
                if self._values.get(_CHOSEN):  # Whoever analyses the corpus wants the new parses.
                    self._values.put(_CHOSEN, None)
                return self.layers()[0]

    def of(self, layer: ParsedLayer, sentences: Sequence[Sentence]) -> list[Parse | None]:
        """`None` for a sentence that was added or reworded after the layer was made."""
        query = (
            f"SELECT sentence, wording, {rows.PARSE_COLUMNS} FROM parses "
            f"WHERE layer = ? AND sentence {rows.AMONG}"
        )
        ids, labels = json.dumps([sentence.id for sentence in sentences]), layer.labels
        found = {row[:2]: row[2:] for row in self._database.rows(query, (layer.id, ids))}
        with self._database.decoding():
            stored = (found.get((s.id, fingerprint(s.words))) for s in sentences)
            return [
                rows.unpack_parse(sentence.words, row, labels) if row else None
                for sentence, row in zip(sentences, stored, strict=True)
            ]

    def confidences(
        self, layer: ParsedLayer, ids: Sequence[int]
    ) -> dict[int, tuple[float | None, list[float]]]:
        """By id, the probability of the main subject and that of each arc, where they are known."""
        query = (
            "SELECT sentence, confidence, probabilities FROM parses "
            f"WHERE layer = ? AND sentence {rows.AMONG}"
        )
        found = self._database.rows(query, (layer.id, json.dumps(ids)))
        with self._database.decoding():
            return {n: (own, json.loads(arcs)["arcs"] if arcs else []) for n, own, arcs in found}

    def fill(self, layer: ParsedLayer, later: ParsedLayer) -> None:
        """Give a layer the parses of a `later` one for the sentences added or reworded since."""
        columns = f"sentence, wording, {rows.PARSE_COLUMNS}"
        with self._history.edit("Store parses", Topic.PARSES, undoable=False) as sql:
            sql.execute(
                f"INSERT OR REPLACE INTO parses (layer, {columns}) SELECT :old, {columns} "
                "FROM parses WHERE layer = :new AND (sentence, wording) NOT IN "
                "(SELECT sentence, wording FROM parses WHERE layer = :old)",
                {"old": layer.id, "new": later.id},
            )

    def differing(self, first: ParsedLayer, second: ParsedLayer) -> list[int]:
        """The ids of the sentences whose spans, tags or trees differ, in corpus order."""
        query = (
            "SELECT s.id FROM parses a JOIN parses b USING (sentence, wording) "
            "JOIN sentences s ON s.id = a.sentence WHERE a.layer = ? AND b.layer = ? "
            "AND (a.spans != b.spans OR a.tags != b.tags OR a.governors != b.governors "
            "OR a.relations != b.relations) ORDER BY s.position, s.id"
        )
        return [number for (number,) in self._database.rows(query, (first.id, second.id))]

    def _all(self) -> list[ParsedLayer]:
        query = "SELECT id, model, created, stamp, name IS NOT NULL FROM layers ORDER BY id DESC"
        found = self._database.rows(query)
        with self._database.decoding():
            return [
                ParsedLayer(
                    n, model, datetime.fromisoformat(created), json.loads(stamp), bool(name)
                )
                for n, model, created, stamp, name in found
            ]

    def _required(self, parser: str) -> ParsedLayer:
        if (layer := self.named(parser)) is None:
            names = ", ".join(f"“{each.model}”" for each in self.imported()) or "none"
            raise WorkbenchError(
                f"no imported parses are named “{parser}”; the project has {names}"
            )
        return layer


def _delete(sql: sqlite3.Connection, layer: ParsedLayer) -> None:
    sql.execute("DELETE FROM parses WHERE layer = ?", (layer.id,))
    sql.execute("DELETE FROM layers WHERE id = ?", (layer.id,))
