"""The project's sentences and its own annotations of them."""

import contextlib
import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.analysis import Cells
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Metadata, Sentence, Source
from workbench.corpus.ud_columns import with_columns_of
from workbench.formats.conllu_source import source_under_tree
from workbench.store import appending, rows
from workbench.store.appending import PackedSentence
from workbench.store.catalogue import Catalogue, read_catalogue
from workbench.store.changes import Change, Topic
from workbench.store.database import Database
from workbench.store.documents import Documents
from workbench.store.history import History
from workbench.store.labels import Labels
from workbench.store.rows import AMONG
from workbench.store.schema import OWN
from workbench.store.values import Values

_BATCH = 500  # so few that another thread never waits long for its turn
_JOINED = (
    "sentences s LEFT JOIN annotations ON sentence = s.id AND annotator = '' "
    "LEFT JOIN sources ON sources.id = s.id"
)
_GONE = "that sentence is no longer in the project"
CORPUS = (Topic.SENTENCES, Topic.ANNOTATIONS, Topic.COLLEAGUES, Topic.METADATA, Topic.LABELS)


@dataclass(frozen=True)
class Notes:
    """What an annotator keeps beside a sentence. None of it is trained on."""

    marks: Marks = NO_MARKS  # made, but not yet accepted
    skipped: bool = False
    flagged: bool = False
    note: str = ""


class Sentences:
    """Every method is safe on any thread. Those that read all sentences belong on a worker."""

    def __init__(
        self,
        database: Database,
        history: History,
        values: Values,
        documents: Documents,
        labels: Labels,
    ) -> None:
        self._documents, self._labels = documents, labels
        self._database, self._history, self._values = database, history, values
        self._catalogue: Catalogue | None = None
        self._relations = "", frozenset[str]()  # with the stamp of the corpus that had them
        history.listeners.append(self._keep_catalogue)

    @property
    def catalogue(self) -> Catalogue:
        if self._catalogue is None:
            with self._database.lock:  # or an edit could come between the reading and the keeping
                self._catalogue = read_catalogue(self._database)
        return self._catalogue

    def __len__(self) -> int:
        return len(self.catalogue.ids)

    def ids(self) -> list[int]:
        """Their ids in corpus order. Unlike the catalogue, these are not read again after edits."""
        ordered = "SELECT id FROM sentences ORDER BY position, id"
        [(ids,)] = self._database.rows(f"SELECT json_group_array(id) FROM ({ordered})")
        return list(json.loads(ids))

    def __contains__(self, number: int) -> bool:
        return bool(self._database.rows("SELECT 1 FROM sentences WHERE id = ?", (number,)))

    def __iter__(self) -> Iterator[Sentence]:
        """The sentences in corpus order, with the lines that they came from, as an export needs."""
        return self.each(self.catalogue.ids.tolist(), sources=True)

    def __getitem__(self, number: int) -> Sentence:
        """The sentence with this id."""
        for sentence in self.each([number]):
            return sentence
        raise WorkbenchError(_GONE)

    def annotated(self) -> list[Sentence]:
        """The sentences with an annotation of any kind, in corpus order."""
        return list(self.each(self.catalogue.annotated().tolist()))

    def latest_annotated(self, count: int) -> list[Sentence]:
        """The sentences that were annotated most recently, the latest last."""
        query = f"SELECT sentence FROM annotations WHERE annotator = ? AND {rows.HAS_MARKS}"
        latest = self._database.rows(f"{query} ORDER BY id DESC LIMIT ?", (OWN, count))
        return list(self.each([number for (number,) in reversed(latest)]))

    def annotations_of(self, number: int) -> dict[str, Annotation | None]:
        """The sentence's own annotation and its colleagues', by annotator."""
        query = f"SELECT annotator, {rows.ANNOTATION_COLUMNS} FROM annotations WHERE sentence = ?"
        stored = self._database.rows(query, (number,))
        with self._database.decoding():
            return {row[0]: rows.unpack_annotation(row[1:]) for row in stored}

    def each(self, ids: Sequence[int], sources: bool = False) -> Iterator[Sentence]:
        """The sentences with these ids that exist, in order. Only an export needs `sources`."""
        source = "format, lines" if sources else "NULL, NULL"
        fields = f"s.id, {source}, {rows.SENTENCE_COLUMNS}, {rows.ANNOTATION_COLUMNS}"
        for batch in batched(map(int, ids), _BATCH):
            query = f"SELECT {fields} FROM {_JOINED} WHERE s.id {AMONG}"
            found = {row[0]: row for row in self._database.rows(query, (json.dumps(batch),))}
            documents = self._documents.metadata({row[5] for row in found.values()})
            with self._database.decoding():
                sentences = [_sentence(found[n], documents) for n in batch if n in found]
            yield from sentences

    def written(self, ids: Sequence[int]) -> dict[int, str]:
        """`Sentence.written` for each of these ids that exists, without reading the rest."""
        query = f"SELECT id, text, words FROM sentences WHERE id {AMONG}"
        found = self._database.rows(query, (json.dumps(list(ids)),))
        with self._database.decoding():
            return {number: text or " ".join(json.loads(words)) for number, text, words in found}

    def source_lines(self, ids: Sequence[int], format: str) -> Iterator[str]:
        """`Source.lines` for those of these sentences that came in that format, in any order."""
        query = f"SELECT lines FROM sources WHERE format = ? AND id {AMONG}"
        for batch in batched(ids, _BATCH):
            yield from (row[0] for row in self._database.rows(query, (format, json.dumps(batch))))

    def wordings(self) -> Iterator[tuple[int, list[str], str, str]]:
        """Each sentence's id, words, text and note, by id: far quicker than whole sentences."""
        for batch in self._scan("words, text, note"):
            with self._database.decoding():
                words = rows.unpack_all([row[1] for row in batch])
            yield from ((row[0], own, *row[2:]) for row, own in zip(batch, words, strict=True))

    def taggings(self) -> Iterator[tuple[int, Cells]]:
        """The id and the tags of each sentence that the user has annotated, by id."""
        for batch in self._scan("tags"):
            yield from ((number, rows.unpack_tags(tags)) for number, tags in batch if tags)

    def relations(self) -> frozenset[str]:
        """Those of the checked trees. They are kept, since the rule editor asks at every key."""
        if (stamp := self._values.text("corpus")) != self._relations[0]:
            names = set[str | None]()
            for batch in self._scan("relations"):
                with self._database.decoding():
                    names.update(*rows.unpack_all([packed for _, packed in batch if packed]))
            self._relations = stamp, frozenset(filter(None, names))
        return self._relations[1]

    def wordings_digest(self) -> str:
        """A hash that changes whenever a sentence is added, deleted or reworded."""
        digest = hashlib.sha256()
        for row in itertools.chain.from_iterable(self._scan("words")):
            digest.update(ascii(row).encode())
        return digest.hexdigest()[:16]

    def untouched(self) -> frozenset[int]:
        """The ids of the sentences of running text that nobody has worked on.

        They have no annotation, mark or note, no other parser's analysis, and no `GIVEN_WORDS`.
        """
        attached = (
            "SELECT sentence FROM annotations "
            "UNION SELECT id FROM sources UNION SELECT sentence FROM parses "
            "WHERE layer IN (SELECT id FROM layers WHERE name IS NOT NULL)"
        )
        [(ids,)] = self._database.rows(
            "SELECT json_group_array(id) FROM sentences WHERE text != '' AND marks IS NULL "
            f"AND NOT (skipped OR flagged) AND note = '' AND id NOT IN ({attached})"
        )
        return frozenset(json.loads(ids))

    def notes(self, number: int) -> Notes:
        query = "SELECT marks, skipped, flagged, note FROM sentences WHERE id = ?"
        for marks, skipped, flagged, note in self._database.rows(query, (number,)):
            with self._database.decoding():
                return Notes(rows.unpack_marks(marks), bool(skipped), bool(flagged), note)
        return Notes()

    def set_notes(self, number: int, notes: Notes, label: str = "Mark") -> None:
        with self._history.edit(label, Topic.NOTES, sentence=number) as sql:
            self._values.tagset.require(notes.marks.tags.values())
            sql.execute(
                "UPDATE sentences SET marks = ?, skipped = ?, flagged = ?, note = ? WHERE id = ?",
                (rows.pack_marks(notes.marks), notes.skipped, notes.flagged, notes.note, number),
            )

    def annotate(
        self,
        number: int,
        annotation: Annotation | None,
        label: str = "Annotate",
        marks: Marks = NO_MARKS,
    ) -> None:
        """Store the annotation, or remove it. It ends a skip, and leaves only these marks.

        The sentence keeps its lemmas, features and tree, as far as they still apply.
        """
        with self._history.edit(label, Topic.ANNOTATIONS, Topic.NOTES, sentence=number) as sql:
            self.correct([(number, annotation)])
            update = "UPDATE sentences SET marks = ?, skipped = 0 WHERE id = ?"
            sql.execute(update, (rows.pack_marks(marks), number))

    def correct(self, given: Sequence[tuple[int, Annotation | None]]) -> None:
        """Store the user's own annotations, each with what still applies of the one before."""
        tagset, old = self._values.tagset, {s.id: s for s in self.each([n for n, _ in given])}
        self.replace_own(
            [(n, with_columns_of(old[n], new, tagset) if n in old else new) for n, new in given]
        )

    def replace_own(self, given: Sequence[tuple[int, Annotation | None]]) -> None:
        """Store just these annotations. A file's enhanced dependencies follow their trees."""
        new = dict(given)
        with self._database.transaction() as sql:
            for old in list(self.each(list(new), sources=True)):
                source = source_under_tree(old, new[old.id or 0])
                if source and source != old.source:
                    sql.execute("UPDATE sources SET lines = ? WHERE id = ?", (source.lines, old.id))
            self.store_annotations(OWN, given)

    def store_annotations(
        self, annotator: str, given: Sequence[tuple[int, Annotation | None]]
    ) -> None:
        """By sentence id, for use inside an edit.

        They may predate another edit, so they are checked against the words and the tagset.
        """
        with self._database.transaction() as sql:
            query = f"SELECT id, words FROM sentences WHERE id {AMONG}"
            words = dict(sql.execute(query, (json.dumps([number for number, _ in given]),)))
            tagset, labels = self._values.tagset, set[str]()
            for number, annotation in given:
                if number not in words:
                    raise WorkbenchError(_GONE)
                with self._database.decoding():
                    stored = tuple(json.loads(words[number]))
                if annotation := Sentence(stored, annotation).annotation:
                    tagset.require(annotation.tags, annotation.fine_tags or ())
                    labels |= annotation.labels
            self._labels.include(labels)
            sql.executemany(
                "DELETE FROM annotations WHERE sentence = ? AND annotator = ?",
                [(number, annotator) for number, _ in given],
            )
            sql.executemany(
                f"INSERT INTO annotations (sentence, annotator, {rows.ANNOTATION_COLUMNS}) "
                f"VALUES (?, ?, {rows.placeholders(rows.ANNOTATION_COLUMNS)})",
                [(n, annotator, *rows.pack_annotation(each)) for n, each in given if each],
            )
            if annotator == OWN:
                self._values.restamp_corpus()

    def add(self, sentences: Iterable[Sentence], label: str = "Import") -> Steps[range]:
        """Append all the sentences or, on an error or a stop, none. Returns their ids."""
        with self.gathering() as new:
            yield from new.gather(map(PackedSentence.of, sentences))
            return self.append(new, label)

    @contextlib.contextmanager
    def gathering(self) -> Iterator[appending.NewSentences]:
        """A place for sentences to wait, so that the project is free until they are appended."""
        with self._database.staging(appending.COLUMNS) as staged:
            yield appending.NewSentences(staged)

    def append(
        self, new: appending.NewSentences, label: str, source_paths: Mapping[str, str] | None = None
    ) -> range:
        """Returns their ids. `source_paths` has the file of each document."""
        if not new.count:
            return range(0)
        with self._history.edit(label, *CORPUS, bulky=new.are_many) as sql:
            self._values.tagset.require(new.tags, new.fine_tags)
            self._labels.include(new.labels)
            self._documents.update(new.documents, label)
            self._documents.set_source_paths(source_paths or {})
            ids = new.append(sql)
            if new.annotated:
                self._values.restamp_corpus()
        return ids

    def update_metadata(
        self, ids: Sequence[int], fields: Mapping[str, str | None], label: str
    ) -> None:
        """Set these fields of each sentence, and keep its others. `None` removes a field."""
        with self._history.edit(label, Topic.METADATA, bulky=len(ids) > _BATCH) as sql:
            sql.execute(
                "UPDATE sentences SET metadata = nullif(json_patch(coalesce(metadata, '{}'), ?), "
                f"'{{}}') WHERE id {AMONG}",
                (rows.pack(dict(fields)), json.dumps(list(map(int, ids)))),
            )

    def find(self, words: Sequence[str]) -> Sentence | None:
        """The first sentence that has these words."""
        query = "SELECT id FROM sentences WHERE words = ? LIMIT 1"
        found = self._database.rows(query, (rows.pack(words),))
        return self[found[0][0]] if found else None

    def delete(self, ids: Sequence[int]) -> None:
        label = "Delete sentence" if len(ids) == 1 else "Delete sentences"
        only = int(ids[0]) if len(ids) == 1 else None
        listed = (json.dumps(list(map(int, ids))),)
        with self._history.edit(label, *CORPUS, sentence=only, bulky=len(ids) > _BATCH) as sql:
            if sql.execute(f"DELETE FROM annotations WHERE sentence {AMONG}", listed).rowcount:
                self._values.restamp_corpus()
            sql.execute(f"DELETE FROM codes WHERE sentence {AMONG}", listed)
            for table in ("sources", "sentences"):
                sql.execute(f"DELETE FROM {table} WHERE id {AMONG}", listed)

    def reword(self, number: int, sentence: Sentence) -> None:
        """Give a sentence other words and another source. For use inside an edit."""
        columns = rows.SENTENCE_COLUMNS
        with self._database.transaction() as sql:
            sql.execute(
                f"UPDATE sentences SET ({columns}) = ({rows.placeholders(columns)}) WHERE id = ?",
                (*PackedSentence.of(sentence).row, number),
            )
            sql.execute("DELETE FROM sources WHERE id = ?", (number,))
            if source := sentence.source:
                insert = "INSERT INTO sources (id, format, lines) VALUES (?, ?, ?)"
                sql.execute(insert, (number, source.format, source.lines))

    def repeat(self, number: int) -> int:
        """Add the sentence's words again just after it, and return their id. For use in an edit."""
        with self._database.transaction() as sql:
            [(here,)] = sql.execute("SELECT position FROM sentences WHERE id = ?", (number,))
            later = "WHERE position > ?"
            [(following,)] = sql.execute(f"SELECT min(position) FROM sentences {later}", (here,))
            position = (here + (following or here + 2)) / 2
            if position in (here, following):  # Many splits have used up the numbers between.
                sql.execute(f"UPDATE sentences SET position = position + 1 {later}", (here,))
                position = here + 0.5
            [(added,)] = sql.execute(
                "INSERT INTO sentences (position, words, text, document) "
                "SELECT ?, words, text, document FROM sentences WHERE id = ? RETURNING id",
                (position, number),
            )
        return int(added)

    def _scan(self, columns: str) -> Iterator[list[Any]]:
        query = f"SELECT s.id, {columns} FROM {_JOINED} WHERE s.id > ? ORDER BY s.id"
        last = 0
        while batch := self._database.rows(f"{query} LIMIT {_BATCH * 10}", (last,)):
            last = batch[-1][0]
            yield batch

    def _keep_catalogue(self, change: Change) -> None:
        if self._catalogue is None or not change.topics & {
            Topic.SENTENCES,
            Topic.ANNOTATIONS,
            Topic.NOTES,
        }:
            return
        if change.sentence is None or Topic.SENTENCES in change.topics:
            self._catalogue = read_catalogue(self._database)
        else:
            self._catalogue.update(self._database, change.sentence)


def _sentence(row: Sequence[Any], documents: Mapping[str, Metadata]) -> Sentence:
    source = None if row[1] is None else Source(*row[1:3])
    annotation = rows.unpack_annotation(row[8:])
    return rows.unpack_sentence(row[0], row[3:8], annotation, source, documents.get(row[5], {}))
