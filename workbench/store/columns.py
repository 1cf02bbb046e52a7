"""Many sentences as flat lists, which are read several times faster than `Sentence` objects."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from workbench.corpus.sentence import fingerprint
from workbench.store.database import Database
from workbench.store.rows import AMONG, STANDING, UNTAGGED, pack, unpack_all, unpack_standing


class FlatColumn(NamedTuple):
    places: list[int]  # in the batch, of the sentences that have the column
    cells: list[Any]  # of all their words, end to end


@dataclass(frozen=True)
class FlatAnalyses:
    """The annotations of a batch of sentences, or their parses."""

    places: list[int]  # in the batch, of the sentences that have one
    tags: list[str]  # of all their words, end to end: the fine tag, where there is one
    spans: list[list[list[Any]]]  # for each sentence: label, first, end, head and clause
    columns: dict[str, FlatColumn]  # those that were asked for, if any of the sentences has them


@dataclass(frozen=True)
class FlatSentences:
    ids: list[int]
    words: list[list[str]]
    annotations: FlatAnalyses
    checked_parts: list[frozenset[str]]  # of each annotation
    parses: FlatAnalyses


def read_flat(
    database: Database, ids: Sequence[int], layer: int | None, columns: Sequence[str]
) -> FlatSentences:
    """The sentences of `ids` that exist, in that order, with their parses in `layer`.

    Tags and spans are always read. `columns` names those of `UD_COLUMNS` to read as well.
    """
    analysis = ", ".join(["tags", "fine_tags", "spans", *columns])

    def by_id(query: str, *values: object) -> dict[int, Sequence[Any]]:
        return {row[0]: row[1:] for row in database.rows(query, (pack(ids), *values))}

    with database.lock:
        sentences = by_id(f"SELECT id, words FROM sentences WHERE id {AMONG}")
        own = f"FROM annotations WHERE sentence {AMONG} AND annotator = ''"
        annotations = by_id(f"SELECT sentence, {STANDING}, {analysis} {own}")
        of_layer = f"FROM parses WHERE sentence {AMONG} AND layer = ?"
        parses = by_id(f"SELECT sentence, wording, {analysis} {of_layer}", layer)
    with database.decoding():
        present = [number for number in ids if number in sentences]
        words = unpack_all([sentences[number][0] for number in present])
        annotated = {place: annotations[n] for place, n in enumerate(present) if n in annotations}
        parsed = {
            place: parses[number]
            for place, number in enumerate(present)
            if number in parses and parses[number][0] == fingerprint(words[place])
        }
        checked_parts = [unpack_standing(row[0]).checked_parts for row in annotated.values()]
        return FlatSentences(
            present, words, _flat(annotated, columns), checked_parts, _flat(parsed, columns)
        )


def read_metadata(database: Database, ids: Sequence[int]) -> dict[int, dict[str, str]]:
    """By id, the fields of those of the sentences that have any of their own."""
    query = f"SELECT id, metadata FROM sentences WHERE id {AMONG} AND metadata IS NOT NULL"
    rows = database.rows(query, (pack(ids),))
    with database.decoding():
        fields = unpack_all([row[1] for row in rows])
    return {row[0]: own for row, own in zip(rows, fields, strict=True)}


def _flat(rows: dict[int, Sequence[Any]], names: Sequence[str]) -> FlatAnalyses:
    """`rows` are by their sentence's place, and have one value before their analysis."""
    if not rows:
        return FlatAnalyses([], [], [], {})
    _, tags, fine_tags, spans, *ud_columns = zip(*rows.values(), strict=True)
    columns = {
        name: FlatColumn(
            list(itertools.compress(rows, packed)),
            unpack_all([cells[1:-1] for cells in packed if cells]),  # without their own brackets
        )
        for name, packed in zip(names, ud_columns, strict=True)
        if any(packed)
    }
    finest = " ".join(map(_finest, tags, fine_tags)).split(" ")
    return FlatAnalyses(list(rows), finest, unpack_all(spans), columns)


def _finest(tags: str, fine_tags: str | None) -> str:
    if fine_tags is None or UNTAGGED not in fine_tags:
        return fine_tags or tags
    pairs = zip(tags.split(" "), fine_tags.split(" "), strict=True)
    return " ".join([tag if fine == UNTAGGED else fine for tag, fine in pairs])
