"""Project format 2: its tables, and their conversion to format 3."""

import contextlib
import functools
import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import UD_COLUMNS, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.folding import composed
from workbench.corpus.tagset import Tagset
from workbench.formats.conllu_source import CONLLU, take_columns
from workbench.store import rows, schema
from workbench.store.checksums import set_all_checksums
from workbench.store.rebuilding import convert_parser_runs, rebuild

_ID = "id INTEGER PRIMARY KEY AUTOINCREMENT"
_ANALYSIS = "kind TEXT NOT NULL, tags TEXT NOT NULL, fine_tags TEXT, spans TEXT NOT NULL"
TABLES = {
    "settings": f"{_ID}, name TEXT NOT NULL UNIQUE, value TEXT NOT NULL",
    "documents": f"{_ID}, name TEXT NOT NULL UNIQUE, metadata TEXT NOT NULL",
    "sentences": (
        f"{_ID}, position REAL NOT NULL, words TEXT NOT NULL, "
        "text TEXT NOT NULL, document TEXT NOT NULL, skipped INTEGER NOT NULL DEFAULT 0, "
        "flagged INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '', marks TEXT, "
        "metadata TEXT, lemmas TEXT, offsets TEXT"
    ),
    "sources": (
        "id INTEGER PRIMARY KEY REFERENCES sentences, format TEXT NOT NULL, lines TEXT NOT NULL"
    ),
    "annotations": (
        f"{_ID}, sentence INTEGER NOT NULL REFERENCES sentences, annotator TEXT NOT NULL, "
        f"{_ANALYSIS}, name_words TEXT NOT NULL, checked TEXT NOT NULL, origin TEXT NOT NULL, "
        "queue TEXT NOT NULL, settled INTEGER NOT NULL DEFAULT 0, UNIQUE (sentence, annotator)"
    ),
    "runs": (
        f"{_ID}, lab TEXT NOT NULL, name TEXT NOT NULL, "
        "created TEXT NOT NULL, stamp TEXT NOT NULL, record TEXT NOT NULL"
    ),
    "run_files": (
        f"{_ID}, run INTEGER NOT NULL REFERENCES runs, "
        "name TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (run, name)"
    ),
    "layers": f"{_ID}, model TEXT NOT NULL, created TEXT NOT NULL, stamp TEXT NOT NULL",
    "parses": (
        "layer INTEGER NOT NULL REFERENCES layers, sentence INTEGER NOT NULL, "
        f"wording INTEGER NOT NULL, {_ANALYSIS}, gamma REAL NOT NULL, confidence REAL NOT NULL, "
        "rules_relaxed INTEGER NOT NULL, PRIMARY KEY (layer, sentence)"
    ),
}
_UNREADABLE = (WorkbenchError, ValueError, TypeError, LookupError, AttributeError)


def to_format_3(sql: sqlite3.Connection) -> None:
    """For use inside a transaction. Ids and stamps stay, so no run or parse goes out of date."""
    sql.execute(
        "CREATE TEMP TABLE with_columns AS SELECT id, words, lemmas, lines "
        "FROM sentences LEFT JOIN (SELECT id, lines FROM sources WHERE format = ?) USING (id) "
        "WHERE coalesce(lemmas, lines) IS NOT NULL",
        (CONLLU,),
    )
    rebuild(sql, schema.TABLES)
    # Format 1 kept no origins, and left the subjects of such sentences unmarked, as files do.
    sql.execute(
        "UPDATE annotations SET origin = ? WHERE origin = '' AND kind IN (?, ?, ?)",
        (Origin.IMPORTED, Kind.QUESTION, Kind.INVERTED, Kind.VERBLESS),
    )
    sql.text_factory = functools.partial(bytes.decode, errors="surrogateescape")
    try:
        for number, words, lemmas, lines in sql.execute("SELECT * FROM with_columns"):
            with contextlib.suppress(*_UNREADABLE):
                _recover_columns(sql, number, len(json.loads(words)), lemmas, lines)
        _compose_fields(sql)
        with contextlib.suppress(*_UNREADABLE):
            _merge_corrections(sql)
        damaged = list(_damaged_sentences(sql))
    finally:
        sql.text_factory = str
    sql.execute("DROP TABLE with_columns")
    convert_parser_runs(sql, _run_sentence, _run_annotation)
    set_all_checksums(sql)
    sql.executemany("UPDATE sentences SET checksum = 0 WHERE id = ?", damaged)


def _compose_fields(sql: sqlite3.Connection) -> None:
    """Format 2 kept accents as the file had them, so one value could count as two."""
    for table in "documents", "sentences":
        for number, fields in sql.execute(f"SELECT id, metadata FROM {table}").fetchall():
            with contextlib.suppress(*_UNREADABLE):
                if fields and not fields.isascii():
                    tidied = {composed(k): composed(v) for k, v in json.loads(fields).items()}
                    update = f"UPDATE {table} SET metadata = ? WHERE id = ?"
                    sql.execute(update, (rows.pack(tidied), number))


def _merge_corrections(sql: sqlite3.Connection) -> None:
    """A study had one measure to compare and another to correct. Now it has one for both.

    If the user chose them differently, the corrected one becomes a study of its own.
    """
    for (text,) in sql.execute("SELECT value FROM settings WHERE name = 'studies'").fetchall():
        earlier, studies = json.loads(text), {}
        for name, study in earlier.items():
            studies[name], correct, compare = study, study.pop("correct"), study["compare"]
            is_alike = correct["measure"] == compare["measure"]
            if correct["field"] in (None, compare["field"]) and is_alike:
                continue
            own = {"field": correct["field"] or "", "measure": correct["measure"]}
            if compare["field"] is None:  # The comparison was never looked at.
                study["compare"] = own
            elif correct != {"measure": "rate", "field": None}:  # Every study gives that count.
                while name in earlier or name in studies:
                    name += ", corrected"
                studies[name] = study | {"compare": own}
        sql.execute("UPDATE settings SET value = ? WHERE name = 'studies'", (json.dumps(studies),))


def _damaged_sentences(sql: sqlite3.Connection) -> Iterator[tuple[int]]:
    """Format 2 had no checksums, so its damage shows only in values that are impossible.

    Such a sentence must not get a right checksum, or every later check would pass it.
    """
    try:
        [(tagset,)] = sql.execute("SELECT value FROM settings WHERE name = 'tagset'")
        require_tags = Tagset.from_dict(json.loads(tagset)).require
    except _UNREADABLE:  # Opening the project reports it.
        return
    for number, marks, form, lines, *row in sql.execute(
        f"SELECT s.id, marks, format, lines, {rows.SENTENCE_COLUMNS}, {rows.ANNOTATION_COLUMNS} "
        "FROM sentences s LEFT JOIN sources USING (id) LEFT JOIN annotations ON sentence = s.id"
    ):
        try:
            rows.pack([marks, lines, *row]).encode()
            annotation = rows.unpack_annotation(row[5:])
            sentence = rows.unpack_sentence(number, row[:5], annotation, None, {})
            require_tags(rows.unpack_marks(marks).tags.values())
            if annotation:
                require_tags(annotation.tags, annotation.fine_tags or ())
            if form == CONLLU:
                take_columns(lines.split("\n"), len(sentence.words))
        except _UNREADABLE:
            yield (number,)


def _recover_columns(
    sql: sqlite3.Connection, number: int, length: int, lemmas: str | None, lines: str | None
) -> None:
    """Move the lemmas, and the tags, features and tree of stored lines, into the annotation."""
    columns, rest = take_columns(lines.split("\n"), length) if lines else ({}, "")
    if lemmas:
        columns["lemmas"] = json.loads(lemmas)
    if not columns:
        return
    sql.execute(
        "INSERT INTO annotations (sentence, annotator, kind, tags, spans, name_words, checked, "
        f"origin, queue, {', '.join(columns)}) "
        f"VALUES (?, '', ?, ?, '[]', '', '[]', ?, ''{', ?' * len(columns)}) "
        "ON CONFLICT (sentence, annotator) DO UPDATE SET "
        + ", ".join(f"{name} = excluded.{name}" for name in columns),
        (
            number,
            Kind.TAGS_ONLY,
            rows.pack_tags([None] * length),
            Origin.IMPORTED,
            *map(rows.pack, columns.values()),
        ),
    )
    if lines:
        sql.execute("UPDATE sources SET lines = ? WHERE id = ?", (rest, number))


def _run_annotation(row: Sequence[Any], lines: str = "") -> list[Any]:
    columns = take_columns(lines.split("\n"), len(row[1].split(" ")))[0] if lines else {}
    packed = (rows.pack(columns[name]) if name in columns else None for name in UD_COLUMNS)
    return [*row[:4], *packed, *row[4:]]


def _run_sentence(row: Sequence[Any]) -> list[Any]:
    """Only a sentence that was trained on has its source, which holds its tree."""
    number, document, words, annotation, *extra = row
    fields, source, *_ = *extra, None, None  # A run that was made in format 1 has neither.
    lines = source[1] if source and source[0] == CONLLU else ""
    return [number, document, words, _run_annotation(annotation, lines), fields or {}]
