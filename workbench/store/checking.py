"""Whether a project file is as it was written, and which parts of it are not."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.core.wording import shortened
from workbench.store import schema
from workbench.store.checksums import is_hurt
from workbench.store.database import Database
from workbench.store.rows import AMONG, pack

HurtRows: TypeAlias = Mapping[str, Sequence[int]]
"""By table, the ids of the rows that do not match their checksums."""

BROKEN = "the project is damaged: its structure is broken"
_NAMED = 8
_SENTENCE_IDS = {"sentences": "id", "sources": "id", "annotations": "sentence", "codes": "sentence"}
_OTHER_PARTS = {
    "settings": "the project's settings, such as its tagset and rules",
    "documents": "the fields of a document",
    "runs": "a run",
    "run_files": "a run",
    "layers": "the stored parses",
    "parses": "the stored parses",
}


def find_damage(path: Path) -> str:
    """What is wrong with the file, or nothing."""
    try:
        with contextlib.closing(Database(path, writable=False)) as database:
            return damage_in(database)
    except WorkbenchError:
        return BROKEN


def damage_in(database: Database) -> str:
    """What is wrong with a project of the present format, or nothing. It reads all of it."""
    if not is_whole(database):
        return BROKEN
    hurt = hurt_rows(database)
    return f"the project is damaged in {described(database, hurt)}" if hurt else ""


def is_whole(database: Database) -> bool:
    """Whether SQLite's own pages and indexes are sound. No checksum covers those."""
    return database.rows("PRAGMA integrity_check(1)") == [("ok",)]


def hurt_rows(database: Database) -> HurtRows:
    hurt = {}
    for table in schema.TABLES:
        condition = is_hurt(database.connection, table)
        if ids := database.rows(f"SELECT id FROM {table} WHERE {condition}"):
            hurt[table] = [number for (number,) in ids]
    return hurt


def described(database: Database, hurt: HurtRows) -> str:
    """The hurt sentences by their numbers in the corpus and their first words, and other parts."""
    sentences = [
        number
        for table, column in _SENTENCE_IDS.items()
        for (number,) in database.rows(
            f"SELECT CAST({column} AS INTEGER) FROM {table} WHERE id {AMONG}",
            (pack(hurt.get(table, ())),),
        )
    ]
    numbered = database.rows(
        "SELECT place, CAST(words AS BLOB) FROM (SELECT id, words, row_number() OVER "
        f"(ORDER BY position, id) AS place FROM sentences) WHERE id {AMONG} ORDER BY place",
        (pack(sentences),),
    )
    parts = [f"sentence {place:,} (“{_beginning(words)}”)" for place, words in numbered[:_NAMED]]
    if len(numbered) > _NAMED:
        parts.append(f"{len(numbered) - _NAMED:,} more sentences")
    parts += dict.fromkeys(_OTHER_PARTS[table] for table in hurt if table in _OTHER_PARTS)
    return ", ".join(parts) or "an annotation that has lost its sentence"


def _beginning(words: bytes | None) -> str:
    """The stored words may no longer be JSON, or even text."""
    text = (words or b"").decode(errors="replace").strip('["]').replace('","', " ")
    return shortened("".join(filter(str.isprintable, text)), 30)
