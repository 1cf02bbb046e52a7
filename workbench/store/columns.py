"""Many sentences as flat lists, which are read several times faster than `Sentence` objects."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Ints
from workbench.corpus.analysis import UD_COLUMNS
from workbench.corpus.sentence import fingerprint
from workbench.store.checksums import is_hurt
from workbench.store.database import Database
from workbench.store.rows import AMONG, STANDING, UNTAGGED, pack, unpack_all, unpack_standing

_NO_ROW, _HURT = -1, -2  # in place of a checksum
# They are odd, so that a change of any one checksum changes the sum, even where that overflows.
_MIXERS = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85], np.int64)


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
    digests: Ints  # as `read_digests` gives them
    words: list[list[str]]
    annotations: FlatAnalyses
    checked_parts: list[frozenset[str]]  # of each annotation
    parses: FlatAnalyses


def read_flat(
    database: Database, ids: Sequence[int], layer: int | None, check: bool
) -> FlatSentences:
    """The sentences of `ids` that exist, in that order, with their parses in `layer`.

    With `check`, a damaged row gives its sentence a digest that no sound row has, so that what is
    made of it is never taken for the sound row's.
    """
    analysis = ", ".join(["tags", "fine_tags", "spans", *UD_COLUMNS])

    def checksum(table: str) -> str:
        hurt = is_hurt(database.connection, table) if check else "false"
        return f"CASE WHEN {hurt} THEN {_HURT} ELSE checksum END"

    def by_id(query: str, *values: object) -> dict[int, Sequence[Any]]:
        return {row[0]: row[1:] for row in database.rows(query, (pack(ids), *values))}

    with database.lock:
        sentences = by_id(
            f"SELECT id, words, {checksum('sentences')} FROM sentences WHERE id {AMONG}"
        )
        own = f"FROM annotations WHERE sentence {AMONG} AND annotator = ''"
        annotations = by_id(
            f"SELECT sentence, {STANDING}, {analysis}, {checksum('annotations')} {own}"
        )
        of_layer = f"FROM parses WHERE sentence {AMONG} AND layer = ?"
        parses = by_id(
            f"SELECT sentence, wording, {analysis}, {checksum('parses')} {of_layer}", layer
        )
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
        tables = sentences, annotations, parses
        digests = _digests([[t[n][-1] if n in t else _NO_ROW for n in present] for t in tables])
        return FlatSentences(
            present, digests, words, _flat(annotated), checked_parts, _flat(parsed)
        )


def read_digests(database: Database, ids: Ints, layer: int | None) -> Ints:
    """For each sentence, a number that changes with it, with its annotation and with its parse.

    It is made of the rows' checksums, so it is the same after an undo, and in a copy or a backup.
    """
    tables = (
        "sentences ON sentences.id = value",
        "annotations ON sentence = value AND annotator = ''",
        "parses ON sentence = value AND layer = ?2",
    )
    columns = ", ".join(
        f"(SELECT json_group_array(coalesce(CAST(checksum AS INTEGER), {_NO_ROW})) "
        f"FROM json_each(?1) LEFT JOIN {table})"
        for table in tables
    )
    [packed] = database.rows(f"SELECT {columns}", (pack(ids.tolist()), layer))
    with database.decoding():
        return _digests(unpack_all(packed))


def _digests(checksums: list[list[int]]) -> Ints:
    """From those of the sentences, of their annotations and of their parses."""
    return np.asarray(_MIXERS @ np.array(checksums, np.int64))


def read_metadata(database: Database, ids: Sequence[int]) -> dict[int, dict[str, str]]:
    """By id, the fields of those of the sentences that have any of their own."""
    query = f"SELECT id, metadata FROM sentences WHERE id {AMONG} AND metadata IS NOT NULL"
    rows = database.rows(query, (pack(ids),))
    with database.decoding():
        fields = unpack_all([row[1] for row in rows])
    return {row[0]: own for row, own in zip(rows, fields, strict=True)}


def _flat(rows: dict[int, Sequence[Any]]) -> FlatAnalyses:
    """`rows` are by their sentence's place, and have one value on each side of their analysis."""
    if not rows:
        return FlatAnalyses([], [], [], {})
    _, tags, fine_tags, spans, *ud_columns, _ = zip(*rows.values(), strict=True)
    columns = {
        name: FlatColumn(
            list(itertools.compress(rows, packed)),
            unpack_all([cells[1:-1] for cells in packed if cells]),  # without their own brackets
        )
        for name, packed in zip(UD_COLUMNS, ud_columns, strict=True)
        if any(packed)
    }
    finest = " ".join(map(_finest, tags, fine_tags)).split(" ")
    return FlatAnalyses(list(rows), finest, unpack_all(spans), columns)


def _finest(tags: str, fine_tags: str | None) -> str:
    if fine_tags is None or UNTAGGED not in fine_tags:
        return fine_tags or tags
    pairs = zip(tags.split(" "), fine_tags.split(" "), strict=True)
    return " ".join([tag if fine == UNTAGGED else fine for tag, fine in pairs])
