"""Parsed analyses. They are a model's, lie beside the checked ones, and can be made again."""

import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeAlias

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.models.parse import Parse
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.database import Database
from workbench.store.history import History
from workbench.store.values import Values

SAMPLES = "samples"
"""The setting that lists Study's samples. Each needs the layer that it was drawn from."""
_KEPT = 2  # The layer before the latest shows what a new model or rule has changed.
_BATCH = 500

ParseRow: TypeAlias = tuple[object, ...]


def parse_row(sentence: int, parse: Parse) -> ParseRow:
    return sentence, fingerprint(parse.words), *rows.pack_parse(parse)


@dataclass(frozen=True)
class ParsedLayer:
    """One model's parses of the corpus."""

    id: int
    model: str
    created: datetime
    stamp: Mapping[str, str]  # what the parses depend on, by which they are known to be stale

    @property
    def labels(self) -> frozenset[str]:
        """Those that the model looked for."""
        return frozenset(json.loads(self.stamp.get("labels", "[]")))


class Parses:
    """Storing a layer is no step of undo."""

    def __init__(self, database: Database, history: History, values: Values) -> None:
        self._database, self._history, self._values = database, history, values

    def layers(self) -> list[ParsedLayer]:
        """Those that the project's own models made, the latest first."""
        query = "SELECT id, model, created, stamp FROM layers WHERE name IS NULL ORDER BY id DESC"
        found = self._database.rows(query)
        with self._database.decoding():
            return [
                ParsedLayer(number, model, datetime.fromisoformat(created), json.loads(stamp))
                for number, model, created, stamp in found
            ]

    def add(
        self, model: str, stamp: Mapping[str, str], parses: Iterable[tuple[int, Parse]]
    ) -> Steps[ParsedLayer]:
        """Store the parse of each sentence id as a new layer or, on an error or a stop, nothing."""
        return self.add_rows(model, stamp, itertools.starmap(parse_row, parses))

    def add_rows(
        self, model: str, stamp: Mapping[str, str], packed: Iterable[ParseRow]
    ) -> Steps[ParsedLayer]:
        """The same, for parses that `parse_row` has packed already, as in another process."""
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
                    sql.execute("DELETE FROM parses WHERE layer = ?", (old.id,))
                    sql.execute("DELETE FROM layers WHERE id = ?", (old.id,))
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
