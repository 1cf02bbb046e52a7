"""Project format 1: its tables, and their conversion to format 2."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

from workbench.formats.conllu_comments import fields_of
from workbench.store import schema
from workbench.store.rows import pack

TABLES = {
    "settings": "id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, value TEXT NOT NULL",
    "sentences": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, position REAL NOT NULL, words TEXT NOT NULL, "
        "text TEXT NOT NULL, document TEXT NOT NULL, skipped INTEGER NOT NULL DEFAULT 0, "
        "flagged INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '', marks TEXT"
    ),
    "sources": (
        "id INTEGER PRIMARY KEY REFERENCES sentences, format TEXT NOT NULL, lines TEXT NOT NULL"
    ),
    "annotations": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, sentence INTEGER NOT NULL REFERENCES sentences, "
        "annotator TEXT NOT NULL, kind TEXT NOT NULL, tags TEXT NOT NULL, fine_tags TEXT, "
        "first INTEGER, past INTEGER, head INTEGER, name_words TEXT NOT NULL, "
        "settled INTEGER NOT NULL DEFAULT 0, UNIQUE (sentence, annotator)"
    ),
    "runs": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, lab TEXT NOT NULL, name TEXT NOT NULL, "
        "created TEXT NOT NULL, stamp TEXT NOT NULL, record TEXT NOT NULL"
    ),
    "run_files": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL REFERENCES runs, "
        "name TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (run, name)"
    ),
}

_REBUILT = {
    "settings": "*",
    "sentences": "*, NULL, NULL, NULL",
    "annotations": (
        "id, sentence, annotator, kind, tags, fine_tags, spans(first, past, head), name_words, "
        "'[]', '', '', settled"
    ),
}
"""Each changed table's new row, from the old one."""


def to_format_2(sql: sqlite3.Connection) -> None:
    """For use inside a transaction. Ids and stamps stay, so no run goes out of date."""
    sql.create_function("spans", 3, _spans)
    last_ids = dict(sql.execute("SELECT name, seq FROM sqlite_sequence"))
    for table, row in _REBUILT.items():
        sql.execute(f"CREATE TEMP TABLE converted AS SELECT {row} FROM {table}")
        sql.execute(f"DROP TABLE {table}")
        sql.execute(*schema.statements({table: schema.TABLES[table]}))
        sql.execute(f"INSERT INTO {table} SELECT * FROM converted")
        sql.execute("DROP TABLE converted")
        if table in last_ids:  # A run may name a sentence that has been deleted since.
            sql.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            sql.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last_ids[table]))
    for statement in schema.statements({t: c for t, c in schema.TABLES.items() if t not in TABLES}):
        sql.execute(statement)
    sql.execute("INSERT INTO settings (name, value) VALUES ('language', '\"en\"')")
    _read_kept_lines(sql)
    _convert_runs(sql)


def _read_kept_lines(sql: sqlite3.Connection) -> None:
    """Fields and lemmas, from CoNLL-U. An export would take a missing field for a deleted one."""
    query = "SELECT id, document, lines FROM sources JOIN sentences USING (id) WHERE format = ?"
    for number, document, text in sql.execute(f"{query} ORDER BY id", ("conllu",)):
        lines = list(filter(None, str(text).split("\n")))
        own, of_document = fields_of(lines)
        cells = [
            row[2] for line in lines if len(row := line.split("\t")) > 2 and row[0].isdecimal()
        ]
        lemmas = [None if cell == "_" else cell for cell in cells]
        sql.execute(
            "UPDATE sentences SET metadata = ?, lemmas = ? WHERE id = ?",
            (pack(own) if own else None, pack(lemmas) if any(lemmas) else None, number),
        )
        if of_document:
            insert = "INSERT OR IGNORE INTO documents (name, metadata) VALUES (?, ?)"
            sql.execute(insert, (document, pack(of_document)))


def _spans(first: int | None, past: int | None, head: int | None) -> str:
    spans = [] if first is None else [["subject", first, past, head, 0]]
    return json.dumps(spans, separators=(",", ":"))


def _convert_runs(sql: sqlite3.Connection) -> None:
    """A parser's run keeps its sentences as compressed lines of JSON, with their annotations."""
    files = sql.execute(
        "SELECT f.id, f.name FROM run_files f JOIN runs ON run = runs.id "
        "WHERE lab = 'parser' AND f.name IN ('corpus', 'test file', 'answers')"
    )
    for number, name in files.fetchall():
        [(content,)] = sql.execute("SELECT content FROM run_files WHERE id = ?", (number,))
        # A damaged run must not lock the user out of the rest. It is reported when it is read.
        with contextlib.suppress(zlib.error, ValueError, TypeError, LookupError):
            rows = map(json.loads, zlib.decompress(content).splitlines())
            lines = map(json.dumps, map(_answer if name == "answers" else _sentence, rows))
            content = zlib.compress("\n".join(lines).encode(), 1)
            sql.execute("UPDATE run_files SET content = ? WHERE id = ?", (content, number))


def _annotation(row: Sequence[Any]) -> list[Any]:
    kind, tags, fine_tags, first, past, head, name_words = row
    return [kind, tags, fine_tags, _spans(first, past, head), name_words, "[]", "", ""]


def _sentence(row: Sequence[Any]) -> list[Any]:
    return [*row[:3], _annotation(row[3])]


def _answer(row: Sequence[Any]) -> list[Any]:
    return [_sentence(row[0]), _annotation(row[1]), row[2]]
