"""A project's index, kept in step with its edits, and on the disk between searches."""

import functools
import threading
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints, Numbering
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.checked import TAGS
from workbench.features.study.chunk_reader import FORMAT, READING, ChunkReader
from workbench.features.study.index import FINE_TAGS, Index
from workbench.features.study.joined_chunks import JoinedChunks, WholeCorpus
from workbench.features.study.stored_fields import StoredFields, write_fields
from workbench.features.study.stored_splitter import query_language
from workbench.features.study.vocabulary import WordForms
from workbench.languages import get_language
from workbench.services.fields import Fields
from workbench.store.array_file import ArrayFile, ArrayWriter
from workbench.store.base_models import base_lexicon
from workbench.store.catalogue import Catalogue
from workbench.store.changes import Change, Topic
from workbench.store.columns import read_digests
from workbench.store.index_folder import FIELDS, KINDS, SPLITTER, WORDS, IndexFolder
from workbench.store.parses import ParsedLayer
from workbench.store.project import Project

FIRST_LOOK = 5_000
"""Sentences to search while the rest of a large corpus is read or searched."""
WORTH_STORING = 1_000
"""Fewer sentences than these are read in a moment, and have no index on the disk."""
HUGE = 200_000
"""In more sentences than these, even a search of the index keeps its first lines waiting."""
_ANALYSES = frozenset((Topic.SENTENCES, Topic.ANNOTATIONS, Topic.TAGSET, Topic.PARSES))
WATCHED = _ANALYSES | {Topic.METADATA, Topic.LABELS}
_DIGESTS_AT_ONCE = 20_000


class Indexer:
    """`note` must be told of each change. Any thread may call any method."""

    def __init__(self, project: Project, layer: ParsedLayer | None = None) -> None:
        """The index takes the parses of `layer` or, by default, of that in use, which is stored."""
        self._project, self._layer = project, layer
        self._changes: list[Change] = []
        self._reading = threading.Lock()
        self._updating: Steps[None] | None = None
        self._reader: ChunkReader | None = None
        self._digests: tuple[Ints, Ints] | None = None  # the sentences' ids, and their digests
        self._corrected = set[int]()  # the ids of those whose digests have changed since
        self._vocabulary = WordForms([], project.language)
        # Its splitter takes seconds to learn, so one correction does not make it learn again.
        self._language = functools.cache(lambda: query_language(project))
        self._fields: Fields | None = None
        self._index: Index | None = None

    def note(self, change: Change) -> None:
        if change.topics & WATCHED:
            self._changes.append(change)

    @property
    def is_large(self) -> bool:
        """Whether the corpus may take so long that its start is worth searching first."""
        return len(self._catalogue.ids) > (HUGE if self._sealed_fields else 2 * FIRST_LOOK)

    def first_look(self) -> Steps[Index]:
        """The start of the corpus, in a time that does not depend on its size."""
        while True:
            with self._project.database.lock:
                catalogue, reader = _beginning(self._catalogue, FIRST_LOOK), self._new_reader()
            ids = catalogue.ids
            stored = yield from reader.join(ids, reader.runs(ids, ids), None)
            if np.array_equal((whole := stored.whole()).ids, ids):
                fields = Fields(self._project, catalogue)
                vocabulary = WordForms(whole.forms, self._project.language)
                return self._index_of(reader, stored, whole, vocabulary, fields)
            self._require_notice()

    def index(self) -> Steps[Index]:
        """The corpus as it is now. If this is stopped, the next call goes on from there."""
        while not self._reading.acquire(timeout=0.05):
            yield Progress(READING)
        try:
            while self._index is None or self._changes or self._updating:
                updating, self._updating = self._updating or self._update(), None
                if (record := next(updating, None)) is not None:
                    self._updating = updating
                    yield record
            return self._index
        finally:
            self._reading.release()

    @property
    def _folder(self) -> IndexFolder:
        return IndexFolder(self._project.path)

    @functools.cached_property
    def _sealed(self) -> ArrayFile | None:
        """The stored fields, if the project's file has not changed since they were stored."""
        seal = self._project.seal
        return self._folder.read(FIELDS, {"seal": seal, "format": FORMAT}) if seal else None

    @functools.cached_property
    def _sealed_fields(self) -> Fields | None:
        return StoredFields(self._project, self._sealed) if self._sealed else None

    @property
    def _catalogue(self) -> Catalogue:
        return (self._sealed_fields or self._project.sentences).catalogue

    def _new_reader(self) -> ChunkReader:
        return ChunkReader(self._project, self._layer or self._project.parses.in_use())

    def _update(self) -> Steps[None]:
        """Make the index, unless an edit comes between."""
        with self._project.database.lock:  # An edit has been noted before it lets go.
            self._forget_what_changed()
            catalogue, reader = self._catalogue, self._new_reader()
        if self._reader and self._reader.key == reader.key and reader.suits(self._reader.labels):
            reader.stored, reader.patches = self._reader.stored, self._reader.patches
        else:
            reader.adopt(self._folder.read(WORDS, reader.key))
            self._digests = None
            if not self._sealed:
                self._folder.discard_outdated_fields()
        self._reader = reader
        ids, stored = catalogue.ids, reader.stored
        if stored and self._sealed and self._sealed.header["words"] == stored.file.checksum:
            whole = stored.whole()
        else:
            stored, whole = yield from self._brought_up_to_date(reader, ids)
        if not np.array_equal(whole.ids, ids):
            self._require_notice()
            return
        self._digests, self._corrected = (whole.ids, whole.digests), set()
        if whole.forms != self._vocabulary.forms:
            self._vocabulary = WordForms(whole.forms, self._project.language)
        fields = self._fields or self._sealed_fields or Fields(self._project, catalogue)
        self._fields = fields
        yield from self._seal(stored, fields)
        self._index = self._index_of(reader, stored, whole, self._vocabulary, fields)

    def _require_notice(self) -> None:
        """Sentences are missing. An edit by this program says so, but another program's cannot."""
        if not self._changes:
            raise WorkbenchError("sentences were deleted during the search; try again")

    def _forget_what_changed(self) -> None:
        while self._changes:
            change, self._index = self._changes.pop(), None
            if change.topics & {Topic.SENTENCES, Topic.METADATA}:
                self._fields = None
            if change.topics & _ANALYSES and change.sentence is None:
                self._digests = None
                self._language.cache_clear()
            elif change.topics & _ANALYSES and change.sentence is not None:
                self._corrected.add(change.sentence)

    def _brought_up_to_date(
        self, reader: ChunkReader, ids: Ints
    ) -> Steps[tuple[JoinedChunks, WholeCorpus]]:
        digests = (yield from self._read_digests(reader, ids)) if reader.stored else ids
        runs = reader.runs(ids, digests)
        if reader.stored and (yield from reader.patch(ids, digests, runs)):
            stored = reader.stored
            if whole := stored.patched(reader.patches) if reader.patches else stored.whole():
                return stored, whole
        folder = self._folder if self._layer is None else None
        stored = yield from reader.join(ids, runs, folder if len(ids) >= WORTH_STORING else None)
        if folder:  # They may hold what has been deleted.
            folder.discard(*([SPLITTER] if stored.file.path else KINDS))
        return stored, stored.whole()

    def _read_digests(self, reader: ChunkReader, ids: Ints) -> Steps[Ints]:
        layer = reader.layer.id if reader.layer else None
        if self._digests is not None and np.array_equal(self._digests[0], ids):
            digests = self._digests[1].copy()
            places = np.flatnonzero(np.isin(ids, list(self._corrected)))
        else:
            digests, places = np.zeros(len(ids), np.int64), np.arange(len(ids))
        for start in range(0, len(places), _DIGESTS_AT_ONCE):
            if start:
                yield Progress(READING)
            own = places[start : start + _DIGESTS_AT_ONCE]
            digests[own] = read_digests(self._project.database, ids[own], layer)
        return digests

    def _seal(self, stored: JoinedChunks, fields: Fields) -> Steps[None]:
        """Record that the project's file is sound and that the stored words are of it."""
        project, sealed = self._project, self._sealed
        if self._layer or not (project.seal and project.is_checked and stored.file.path):
            return
        if not (sealed and sealed.header["words"] == stored.file.checksum):
            header = {"seal": project.seal, "format": FORMAT, "words": stored.file.checksum}
            with ArrayWriter() as writer:
                write_fields(writer, fields)
                yield from self._folder.write(FIELDS, writer, header)

    def _index_of(
        self,
        reader: ChunkReader,
        stored: JoinedChunks,
        whole: WholeCorpus,
        vocabulary: WordForms,
        fields: Fields,
    ) -> Index:
        labels, layer = Numbering(*whole.labels), reader.layer
        labels.encode(reader.labels)
        model_parts = int(np.bitwise_or.reduce(whole.model_parts))
        for label in layer.labels & labels.keys() if layer else ():
            model_parts |= 1 << labels[label]  # It was sought, even if never found.
        for part in layer.lacks if layer else ():
            model_parts &= ~(1 << labels[part])
        if not all(parts & 1 << labels[TAGS] for parts in whole.model_parts):
            model_parts &= ~(1 << labels[TAGS])
        if model_parts & 1 << labels[TAGS]:
            model_parts |= 1 << labels[FINE_TAGS]
        tagset = self._project.tagset
        return Index(
            ids=whole.ids,
            starts=np.concatenate([[0], np.cumsum(whole.lengths + 1)]),
            words=whole.words,
            analysis=whole.analysis,
            parsed=functools.partial(stored.parsed, reader.patches),
            checked_parts=whole.checked_parts,
            parsed_parts=whole.parsed_parts & model_parts,
            vocabulary=vocabulary,
            tag_names=list(dict.fromkeys([*whole.tag_names, *tagset.fine_names])),
            column_values=[value or "" for value in whole.values],
            labels=list(labels),
            tagset=tagset,
            layer=layer,
            fields=fields,
            language=self._language,
            lexicon=functools.partial(base_lexicon, tagset, get_language(self._project.language)),
            anchors=self._project.codes.anchors(),
        )


def _beginning(catalogue: Catalogue, count: int) -> Catalogue:
    documents = catalogue.document_numbers[:count]  # They are numbered in the corpus's order.
    return replace(
        catalogue,
        ids=catalogue.ids[:count],
        states=catalogue.states[:count],
        document_numbers=documents,
        documents=catalogue.documents[: int(documents.max(initial=-1)) + 1],
        checked_numbers=catalogue.checked_numbers[:count],
    )
