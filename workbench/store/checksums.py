"""A checksum on every row, by which a changed bit on the disk is noticed.

Triggers keep them, so no code that writes has to think of them.
"""

import sqlite3
import zlib
from collections.abc import Iterator

from workbench.store import schema

_FIXED_POINT = 2**24  # SQLite's versions write a real number's last digits differently.


def keep_checksums(sql: sqlite3.Connection) -> None:
    """From now on, each row that this connection writes gets its checksum."""
    for table in schema.TABLES:
        set_checksum = (
            f"BEGIN UPDATE {table} SET checksum = {checksum_of(sql, table, 'new')} "
            "WHERE id = new.id; END"
        )
        # A row that undo puts back has its checksum. One that was damaged keeps its old checksum
        # through an update, or renaming a tag would pass all the damage as sound.
        sql.execute(
            f"CREATE TEMP TRIGGER {table}_inserted AFTER INSERT ON main.{table} "
            f"WHEN new.checksum IS NULL {set_checksum}"
        )
        sql.execute(
            f"CREATE TEMP TRIGGER {table}_updated "
            f"AFTER UPDATE OF {', '.join(content_columns(sql, table))} ON main.{table} "
            f"WHEN old.checksum = {checksum_of(sql, table, 'old')} {set_checksum}"
        )


def set_all_checksums(sql: sqlite3.Connection) -> None:
    """Give a checksum to every row of a new or a migrated project."""
    for table in schema.TABLES:
        sql.execute(f"UPDATE {table} SET checksum = {checksum_of(sql, table, table)}")


def content_columns(sql: sqlite3.Connection, table: str) -> dict[str, str]:
    """The type of each column but the checksum, by name."""
    query = "SELECT name, type FROM pragma_table_info(?, 'main') WHERE name != 'checksum'"
    return dict(sql.execute(query, (table,)))


def checksum_of(sql: sqlite3.Connection, table: str, row: str) -> str:
    """The SQL that computes the checksum of `row`, which is a name for a row of `table`.

    It covers each value's type too, since one bit tells text from bytes.
    """
    parts = (
        f"(typeof({cell}) || coalesce({value}, ''))" for cell, value in _cells(sql, table, row)
    )
    return f"crc32(CAST({' || '.join(parts)} AS BLOB))"


def is_hurt(sql: sqlite3.Connection, table: str) -> str:
    """The SQL condition that a row of `table` does not match its checksum.

    `printf` joins a row's cells in little more than half the time of `||`, but it cuts a value
    at a zero byte. So the rows that it fails are tried again with `checksum_of`.
    """
    parts = [f"typeof({cell}), {value}" for cell, value in _cells(sql, table, table)]
    quick = f"crc32(CAST(printf('{'%s%s' * len(parts)}', {', '.join(parts)}) AS BLOB))"
    return f"checksum IS NOT {quick} AND checksum IS NOT {checksum_of(sql, table, table)}"


def _cells(sql: sqlite3.Connection, table: str, row: str) -> Iterator[tuple[str, str]]:
    """The SQL for each cell of the row, and for the value of it that the checksum covers."""
    for name, column_type in content_columns(sql, table).items():
        cell = f"{row}.{name}"
        value = f"CAST({cell} * {_FIXED_POINT} AS INTEGER)" if column_type == "REAL" else cell
        yield cell, value


def add_crc32(sql: sqlite3.Connection) -> None:
    sql.create_function("crc32", 1, zlib.crc32, deterministic=True)
