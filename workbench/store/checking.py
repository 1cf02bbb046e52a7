"""Whether a project file is sound: its structure, and that what it holds is possible."""

import contextlib
import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.labels import BUILT_IN
from workbench.corpus.spans import check_spans
from workbench.store import rows
from workbench.store.database import Database
from workbench.store.values import Values

_BATCH = 500
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError)


def find_damage(path: Path) -> Steps[str]:
    """What is wrong with the file, or nothing. A changed letter of a word cannot be told."""
    try:
        with contextlib.closing(Database(path, writable=False)) as database:
            yield from _check(database)
    except _DamageError as error:
        return str(error)
    except (WorkbenchError, *_UNREADABLE):
        return "its structure is broken"
    return ""


class _DamageError(Exception):
    pass


def _check(database: Database) -> Steps[None]:
    if database.rows("PRAGMA integrity_check(1)") != [("ok",)]:
        raise _DamageError("its structure is broken")
    if database.rows("SELECT 1 FROM pragma_foreign_key_check LIMIT 1"):
        raise _DamageError("a part of it belongs to no sentence or run")
    for query in "value FROM settings", "metadata FROM documents", "record FROM runs":
        for (text,) in database.rows(f"SELECT {query}"):
            json.loads(text)
    for created, stamp in database.rows("SELECT created, stamp FROM runs"):
        datetime.fromisoformat(created), json.loads(stamp)
    values = Values(database)
    tagset, labels = values.tagset, {label.name for label in BUILT_IN}
    labels.update(name for name, *_ in values.get("labels") or ())
    for done, (number, marks, *row) in enumerate(_sentences(database)):
        if not done % _BATCH:
            yield Progress("Checking the project", done)
        try:
            annotation, marks = rows.unpack_annotation(row[6:]), rows.unpack_marks(marks)
            sentence = rows.unpack_sentence(number, row[:6], annotation, None, {})
            tagset.require(marks.tags.values())
            check_spans(marks.spans, len(sentence.words))
            if annotation:
                tagset.require(annotation.tags, annotation.fine_tags or ())
                if unknown := annotation.labels - labels:
                    raise WorkbenchError(f"the project has no label “{min(unknown)}”")
        except (WorkbenchError, *_UNREADABLE) as error:
            cause = error if isinstance(error, WorkbenchError) else "it cannot be read"
            raise _DamageError(f"in sentence {_place(database, number):,}, {cause}") from error


def _sentences(database: Database) -> Iterator[Any]:
    """A row for each annotator of each sentence."""
    with database.explaining():
        yield from database.connection.execute(
            f"SELECT s.id, marks, {rows.SENTENCE_COLUMNS}, {rows.ANNOTATION_COLUMNS} "
            "FROM sentences s LEFT JOIN annotations ON sentence = s.id"
        )


def _place(database: Database, number: int) -> int:
    own = "SELECT position FROM sentences WHERE id = ?"
    return int(
        database.rows(f"SELECT count(*) FROM sentences WHERE position <= ({own})", (number,))[0][0]
    )
