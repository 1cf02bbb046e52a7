"""Other parsers' analyses, gathered during an import and then stored as named layers."""

import contextlib
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from workbench.corpus.checked import MAIN_SUBJECT, TAGS
from workbench.corpus.sentence import Annotation
from workbench.models.parse import Parse
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.database import Staging
from workbench.store.parses import ParseRow, parse_row
from workbench.store.project import Project

_COLUMNS = f"wording, {rows.PARSE_COLUMNS}"
_BATCH = 500


class ImportedParses:
    def __init__(self, project: Project, staged: Staging) -> None:
        self._project, self._staged = project, staged
        self._waiting: list[ParseRow] = []
        self._labels = defaultdict[str, set[str]](set)  # by parser
        self._parts = defaultdict[str, set[str]](set)

    @classmethod
    @contextlib.contextmanager
    def gathering(cls, project: Project) -> Iterator["ImportedParses"]:
        with project.database.staging(f"parser, sentence, {_COLUMNS}") as staged:
            yield cls(project, staged)

    def add(self, parser: str, number: int, words: Sequence[str], analysis: Annotation) -> None:
        """`number` is a sentence's id or, for the nth sentence that the import adds, minus n."""
        known = analysis.kind, analysis.tags, analysis.fine_tags, analysis.spans
        parse = Parse(*known, tuple(words), math.nan, math.nan, **analysis.ud_columns)  # type: ignore[arg-type]
        self._waiting.append((parser, *parse_row(number, parse)))
        self._labels[parser] |= analysis.checked
        given = {TAGS: any(analysis.tags), MAIN_SUBJECT: analysis.main_subject_checked}
        self._parts[parser].update(part for part, is_given in given.items() if is_given)
        if len(self._waiting) >= _BATCH:
            self._flush()

    def store(self, added: range) -> None:
        """A parser's earlier layer gives way to a new one, with the parses that were not replaced.

        So a layer never changes, and whatever was derived from it stays true of it.
        """
        self._flush()
        if not self._labels:
            return
        parses, created = self._project.parses, datetime.now(UTC).isoformat(timespec="seconds")
        with self._project.history.edit("Import parses", Topic.PARSES, undoable=False) as sql:
            for parser, labels in self._labels.items():
                old, lacks = parses.named(parser), {TAGS, MAIN_SUBJECT} - self._parts[parser]
                if old:
                    labels, lacks = labels | old.labels, lacks & old.lacks
                    sql.execute("UPDATE layers SET name = NULL WHERE id = ?", (old.id,))
                stamp = {"labels": json.dumps(sorted(labels)), "lacks": json.dumps(sorted(lacks))}
                [(layer,)] = sql.execute(
                    "INSERT INTO layers (name, model, created, stamp) VALUES (?, ?, ?, ?) "
                    "RETURNING id",
                    (parser, parser, created, json.dumps(stamp)),
                )
                if old:
                    sql.execute("UPDATE parses SET layer = ? WHERE layer = ?", (layer, old.id))
                    sql.execute("DELETE FROM layers WHERE id = ?", (old.id,))
                sql.execute(
                    f"INSERT OR REPLACE INTO parses (layer, sentence, {_COLUMNS}) "
                    f"SELECT ?, iif(sentence < 0, ? - sentence, sentence), {_COLUMNS} "
                    f"FROM {self._staged.table} WHERE parser = ?",
                    (layer, added.start - 1, parser),
                )
            if not (parses.layers() or parses.chosen()):
                parses.use(parser)

    def _flush(self) -> None:
        if self._waiting:
            self._staged.add(self._waiting)
            self._waiting = []
