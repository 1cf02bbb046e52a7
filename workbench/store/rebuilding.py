"""What the migrations from one project format to the next share."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from workbench.store import schema

RowConverter: TypeAlias = Callable[[Sequence[Any]], list[Any]]


def rebuild(
    sql: sqlite3.Connection,
    tables: Mapping[str, str],
    computed: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """Give the project these tables, with the values of the old columns of the same names.

    `computed` has, by table and column, the SQL that gives a new column from the old row.
    """
    last_ids = sql.execute("SELECT name, seq FROM sqlite_sequence").fetchall()
    for table, statement in zip(tables, schema.statements(tables), strict=True):
        if not (old := _column_types(sql, table)):
            sql.execute(statement)
            continue
        sql.execute(f"CREATE TEMP TABLE former AS SELECT * FROM {table}")
        sql.execute(f"DROP TABLE {table}")
        sql.execute(statement)
        # The cast mends a value whose type has been damaged.
        kept = _column_types(sql, table).items()
        values = {name: f"CAST({name} AS {kind})" for name, kind in kept if name in old}
        values |= (computed or {}).get(table, {})
        sql.execute(
            f"INSERT INTO {table} ({', '.join(values)}) "
            f"SELECT {', '.join(values.values())} FROM former"
        )
        sql.execute("DROP TABLE former")
    for table, last_id in last_ids:  # A run may name a sentence that has been deleted since.
        sql.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        sql.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last_id))


def convert_parser_runs(
    sql: sqlite3.Connection, sentence: RowConverter, annotation: RowConverter
) -> None:
    """A parser's run keeps its sentences and answers as compressed lines of JSON."""

    def answer(row: Sequence[Any]) -> list[Any]:
        return [sentence(row[0]), annotation(row[1]), row[2]]

    converters = {"corpus": sentence, "test file": sentence}
    converters |= {"answers": answer, "shipped answers": answer}
    query = "SELECT f.id, f.name FROM run_files f JOIN runs ON run = runs.id WHERE lab = 'parser'"
    for number, name in sql.execute(query).fetchall():
        if name in converters:
            [(content,)] = sql.execute("SELECT content FROM run_files WHERE id = ?", (number,))
            # A damaged run must not lock the user out of the rest. It is reported when it is read.
            with contextlib.suppress(zlib.error, ValueError, TypeError, LookupError):
                rows = map(converters[name], map(json.loads, zlib.decompress(content).splitlines()))
                content = zlib.compress("\n".join(map(json.dumps, rows)).encode(), 1)
                sql.execute("UPDATE run_files SET content = ? WHERE id = ?", (content, number))


def _column_types(sql: sqlite3.Connection, table: str) -> dict[str, str]:
    return dict(sql.execute("SELECT name, type FROM pragma_table_info(?, 'main')", (table,)))
