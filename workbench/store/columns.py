"""Many sentences as flat lists, which are read several times faster than `Sentence` objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.corpus.sentence import fingerprint
from workbench.store.database import Database
from workbench.store.rows import AMONG, UNTAGGED, pack, unpack_all

_QUERY = """
SELECT s.id, words, a.lemmas, a.kind, checked, a.tags, a.fine_tags, a.spans,
    wording, p.fine_tags, p.spans
FROM json_each(?) wanted CROSS JOIN sentences s ON s.id = wanted.value
    LEFT JOIN annotations a ON a.sentence = s.id AND annotator = ''
    LEFT JOIN parses p ON p.layer = ? AND p.sentence = s.id
ORDER BY wanted.key
"""


@dataclass(frozen=True)
class Analyses:
    """The checked analyses of a batch of sentences, or the parsed ones."""

    places: list[int]  # in the batch, of the sentences that have one
    tags: list[str]  # of all their words, end to end: the fine tag, where there is one
    spans: list[list[list[Any]]]  # for each sentence: label, first, end, head and clause


@dataclass(frozen=True)
class Batch:
    ids: list[int]
    words: list[list[str]]
    lemmas: list[list[str | None] | None]
    checked: Analyses
    kinds: list[str]  # one for each checked analysis
    labels_checked: list[list[str]]
    parsed: Analyses


def read_batch(database: Database, ids: Sequence[int], layer: int | None) -> Batch:
    """Those of `ids` that exist, in that order, with their parses in `layer`."""
    rows = database.rows(_QUERY, (pack(ids), layer))
    with database.decoding():
        words = unpack_all([row[1] for row in rows])
        checked = [place for place, row in enumerate(rows) if row[3] is not None]
        parsed = [
            place
            for place, row in enumerate(rows)
            if row[8] is not None and row[8] == fingerprint(words[place])
        ]
        return Batch(
            [row[0] for row in rows],
            words,
            unpack_all([row[2] or "null" for row in rows]),
            _analyses(checked, [(_finest(*rows[n][5:7]), rows[n][7]) for n in checked]),
            [rows[place][3] for place in checked],
            unpack_all([rows[place][4] for place in checked]),
            _analyses(parsed, [rows[place][9:] for place in parsed]),
        )


def read_metadata(database: Database, ids: Sequence[int]) -> dict[int, dict[str, str]]:
    """By id, the fields of those of the sentences that have any of their own."""
    query = f"SELECT id, metadata FROM sentences WHERE id {AMONG} AND metadata IS NOT NULL"
    rows = database.rows(query, (pack(ids),))
    with database.decoding():
        fields = unpack_all([row[1] for row in rows])
    return {row[0]: own for row, own in zip(rows, fields, strict=True)}


def _analyses(places: list[int], rows: Sequence[Sequence[str]]) -> Analyses:
    if not rows:
        return Analyses([], [], [])
    tags, spans = zip(*rows, strict=True)
    return Analyses(places, " ".join(tags).split(" "), unpack_all(spans))


def _finest(tags: str, fine_tags: str | None) -> str:
    if fine_tags is None or UNTAGGED not in fine_tags:
        return fine_tags or tags
    pairs = zip(tags.split(" "), fine_tags.split(" "), strict=True)
    return " ".join([tag if fine == UNTAGGED else fine for tag, fine in pairs])
