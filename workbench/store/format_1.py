"""Project format 1: its tables, and their conversion to format 2."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from workbench.formats.conllu_comments import fields_of
from workbench.store import format_2
from workbench.store.rebuilding import convert_parser_runs, rebuild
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


def to_format_2(sql: sqlite3.Connection) -> None:
    """For use inside a transaction. Ids and stamps stay, so no run goes out of date."""
    sql.create_function("spans", 3, _spans)
    added = {"spans": "spans(first, past, head)", "checked": "'[]'", "origin": "''", "queue": "''"}
    rebuild(sql, format_2.TABLES, {"annotations": added})
    sql.execute("INSERT INTO settings (name, value) VALUES ('language', '\"en\"')")
    _recover_fields(sql)
    convert_parser_runs(sql, _run_sentence, _run_annotation)


def _recover_fields(sql: sqlite3.Connection) -> None:
    """From the comments of CoNLL-U. An export would take a missing field for a deleted one."""
    query = "SELECT id, document, lines FROM sources JOIN sentences USING (id) WHERE format = ?"
    for number, document, text in sql.execute(f"{query} ORDER BY id", ("conllu",)):
        own, of_document = fields_of(list(filter(None, text.split("\n"))))
        if own:
            sql.execute("UPDATE sentences SET metadata = ? WHERE id = ?", (pack(own), number))
        if of_document:
            insert = "INSERT OR IGNORE INTO documents (name, metadata) VALUES (?, ?)"
            sql.execute(insert, (document, pack(of_document)))


def _spans(first: int | None, past: int | None, head: int | None) -> str:
    spans = [] if first is None else [["subject", first, past, head, 0]]
    return json.dumps(spans, separators=(",", ":"))


def _run_annotation(row: Sequence[Any]) -> list[Any]:
    kind, tags, fine_tags, first, past, head, name_words = row
    return [kind, tags, fine_tags, _spans(first, past, head), name_words, "[]", "", ""]


def _run_sentence(row: Sequence[Any]) -> list[Any]:
    return [*row[:3], _run_annotation(row[3])]
