"""Giving tags and labels other names in every annotation and mark. For use inside an edit."""

import functools
import json
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from workbench.corpus.marks import Marks
from workbench.corpus.spans import Spans, in_order
from workbench.store import rows
from workbench.store.database import Database

NewName: TypeAlias = Callable[[str | None], str | None]
"""Gives a name's new name, or `None` if whatever bears it is to be removed."""


def rename_tags(database: Database, tag: NewName, fine_tag: NewName) -> None:
    def in_column(rename: NewName) -> Callable[[str | None], str | None]:
        cached = functools.cache(rename)
        return lambda packed: packed and rows.pack_tags(list(map(cached, rows.unpack_tags(packed))))

    def in_marks(old: Marks) -> Marks:
        tags = {word: new for word, name in old.tags.items() if (new := tag(name))}
        return replace(old, tags=tags)

    with database.transaction() as sql:
        sql.create_function("retag", 1, in_column(tag))
        sql.create_function("retag_fine", 1, in_column(fine_tag))
        sql.execute("UPDATE annotations SET tags = retag(tags), fine_tags = retag_fine(fine_tags)")
        _update_marks(sql, in_marks)


def rename_label(database: Database, old: str, new: str | None) -> None:
    def in_names(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, (new if name == old else name for name in names)))

    def in_spans(spans: Spans) -> Spans:
        return in_order(s._replace(label=name) for s in spans for name in in_names((s.label,)))

    def in_marks(marks: Marks) -> Marks:
        labels = in_names(marks.labels)
        return replace(marks, spans=in_spans(marks.spans) if labels else (), labels=labels)

    with database.transaction() as sql:
        sql.create_function("relabel", 1, lambda s: rows.pack_spans(in_spans(rows.unpack_spans(s))))
        sql.create_function("recheck", 1, lambda s: rows.pack(sorted(in_names(json.loads(s)))))
        sql.execute(
            "UPDATE annotations SET spans = relabel(spans), checked = recheck(checked) "
            "WHERE instr(spans || checked, ?)",
            (rows.pack(old),),
        )
        _update_marks(sql, in_marks)


def _update_marks(sql: sqlite3.Connection, change: Callable[[Marks], Marks]) -> None:
    sql.create_function("remark", 1, lambda s: rows.pack_marks(change(rows.unpack_marks(s))))
    sql.execute("UPDATE sentences SET marks = remark(marks) WHERE marks IS NOT NULL")
