"""New sentences: packed as rows in any process, gathered, and then appended in one edit."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Metadata, Sentence, Source
from workbench.store import rows
from workbench.store.checksums import checksum_of, content_columns
from workbench.store.database import Staging

COLUMNS = f"annotated, {rows.SENTENCE_COLUMNS}, format, lines, {rows.ANNOTATION_COLUMNS}"
_BATCH = 500
_NO_SOURCE, _NO_ANNOTATION = (None, None), rows.pack_annotation(None)


class PackedSentence(NamedTuple):
    """A sentence as it is stored. It is sent between processes far sooner than a `Sentence`."""

    words: str
    text: str
    document: str
    metadata: Metadata
    document_metadata: Metadata
    offsets: str | None
    source: tuple[Any, ...]
    annotation: tuple[Any, ...]
    labels: tuple[str, ...]  # those of the annotation

    @classmethod
    def of(cls, sentence: Sentence) -> "PackedSentence":
        source, annotation, offsets = sentence.source, sentence.annotation, sentence.given_offsets
        return cls(
            rows.pack_cells(sentence.words),
            sentence.text,
            sentence.document,
            sentence.metadata,
            sentence.document_metadata,
            rows.pack(offsets) if offsets else None,
            (source.format, source.lines) if source else _NO_SOURCE,
            rows.pack_annotation(annotation),
            tuple(annotation.labels) if annotation else (),
        )

    @property
    def kind(self) -> str | None:
        """That of its annotation, if it has one."""
        kind: str | None = self.annotation[0]
        return kind

    @property
    def row(self) -> tuple[object, ...]:
        """Its values for `rows.SENTENCE_COLUMNS`."""
        metadata = rows.pack(dict(self.metadata)) if self.metadata else None
        return self.words, self.text, self.document, metadata, self.offsets

    def unpacked(self) -> Sentence:
        return Sentence(
            tuple(json.loads(self.words)),
            rows.unpack_annotation(self.annotation),
            self.text,
            self.document,
            None if self.source == _NO_SOURCE else Source(*self.source),
            metadata=self.metadata,
            document_metadata=self.document_metadata,
            given_offsets=rows.unpack_offsets(self.offsets),
        )

    def without_analysis(self) -> "PackedSentence":
        """Its lines in the file go too: they hold more of the analysis, and would be exported."""
        return self._replace(source=_NO_SOURCE, annotation=_NO_ANNOTATION, labels=())


class NewSentences:
    """Sentences that wait in a staging table, and what the project must know of them."""

    def __init__(self, staged: Staging) -> None:
        self._staged = staged
        self.tags, self.fine_tags, self.labels = set[str](), set[str](), set[str]()
        self.documents: dict[str, Metadata] = {}
        self.annotated = 0  # Each row has the count so far, which numbers its annotation.

    @property
    def count(self) -> int:
        return self._staged.count

    @property
    def are_many(self) -> bool:
        return self.count > _BATCH

    def gather(self, sentences: Iterable[PackedSentence]) -> Steps[None]:
        for batch in batched(sentences, _BATCH):
            self._add(batch)
            yield Progress(f"Read {self.count:,} sentences", self.count)

    def _add(self, sentences: Sequence[PackedSentence]) -> None:
        staged_rows, tags, fine_tags = [], [], []
        for sentence in sentences:
            if sentence.document_metadata:
                self.documents[sentence.document] = sentence.document_metadata
            kind, own_tags, own_fine_tags = sentence.annotation[:3]
            if kind:
                self.annotated += 1
                self.labels.update(sentence.labels)
                tags.append(own_tags)
                fine_tags.append(own_fine_tags or "")
            staged_rows.append(
                (self.annotated, *sentence.row, *sentence.source, *sentence.annotation)
            )
        self._staged.add(staged_rows)
        self.tags |= rows.distinct_tags(tags)
        self.fine_tags |= rows.distinct_tags(fine_tags)

    def append(self, sql: sqlite3.Connection) -> range:
        """Copy them into the project, and return their ids. For use inside an edit."""
        last = _last_id(sql, "sentences")
        [(place,)] = sql.execute("SELECT coalesce(max(position), 0.0) FROM sentences")
        number = f"rowid + {last}"
        unworked = {"skipped": "0", "flagged": "0", "note": "''", "marks": "NULL"}
        self._copy(sql, "sentences", {"id": number, "position": f"rowid + {place!r}", **unworked})
        self._copy(sql, "sources", {"id": number}, where="format IS NOT NULL")
        own = {
            "id": f"annotated + {_last_id(sql, 'annotations')}",
            "sentence": number,
            "annotator": "''",
            "origin": f"iif(origin = '', '{Origin.IMPORTED}', origin)",
            "settled": "0",
        }
        self._copy(sql, "annotations", own, where="kind IS NOT NULL")
        return range(last + 1, last + 1 + self._staged.count)

    def _copy(
        self, sql: sqlite3.Connection, table: str, values: Mapping[str, str], where: str = "true"
    ) -> None:
        """`values` has the SQL for each column that is not taken from the staged row as it is.

        The rows come with their checksums, since the trigger would write each a second time.
        """
        columns = content_columns(sql, table)
        cells = ", ".join(f"{values.get(name, name)} AS {name}" for name in columns)
        sql.execute(
            f"INSERT INTO {table} (checksum, {', '.join(columns)}) "
            f"SELECT {checksum_of(sql, table, 'added')}, * "
            f"FROM (SELECT {cells} FROM {self._staged.table} WHERE {where}) AS added"
        )


def _last_id(sql: sqlite3.Connection, table: str) -> int:
    """No checksum covers SQLite's own count, so it is not trusted alone."""
    counted = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
    [(last,)] = sql.execute(f"SELECT max(coalesce(max(id), 0), ({counted})) FROM {table}", (table,))
    return int(last)
