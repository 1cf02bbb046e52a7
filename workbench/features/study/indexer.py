"""Reading a project into an index, and keeping that in step with the edits."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, finish
from workbench.corpus.analysis import UD_COLUMNS
from workbench.corpus.checked import TAGS
from workbench.features.study.chunks import Chunk, Numberings, chunk_of, joined
from workbench.features.study.elisions import with_elisions_split
from workbench.features.study.index import Index
from workbench.features.study.vocabulary import WordForms
from workbench.services.fields import Fields
from workbench.services.language import project_language
from workbench.store.catalogue import Catalogue
from workbench.store.changes import Change, Topic
from workbench.store.columns import read_flat
from workbench.store.parses import ParsedLayer
from workbench.store.project import Project

CHUNK = 500
"""Sentences that are read at a time, and so are read again when one of them is corrected."""
FIRST_LOOK = 5_000
"""Sentences to search while the rest of a large corpus is read."""
_ANALYSES = frozenset((Topic.SENTENCES, Topic.ANNOTATIONS, Topic.TAGSET, Topic.PARSES))
WATCHED = _ANALYSES | {Topic.METADATA, Topic.LABELS}


class Indexer:
    """`note` must be told of each change. Any thread may call either method."""

    def __init__(
        self,
        project: Project,
        layer: ParsedLayer | None = None,
        columns: Sequence[str] = UD_COLUMNS,
    ) -> None:
        """The index takes the parses of `layer` or, by default, of that in use.

        Most of the time of reading a treebank goes to its `columns`, so one search names few.
        """
        self._project, self._layer, self._columns = project, layer, columns
        self._changes: list[Change] = []
        self._reading = threading.Lock()
        self._numberings = Numberings()
        self._chunks: dict[int, Chunk] = {}  # by the id of their first sentence
        self._vocabulary = WordForms([], project.language)
        # Its splitter takes seconds to learn, so one correction does not make it learn again.
        self._language = functools.cache(lambda: finish(project_language(project)))
        self._fields: Fields | None = None
        self._index: Index | None = None

    def note(self, change: Change) -> None:
        if change.topics & WATCHED:
            self._changes.append(change)

    @property
    def is_large(self) -> bool:
        """Whether the corpus takes so long to read that its start is worth searching first."""
        return len(self._project.sentences) > 2 * FIRST_LOOK

    def index(self, first_look: bool = False) -> Steps[Index]:
        """The corpus as it is now or, for a `first_look`, only its start."""
        while not self._reading.acquire(timeout=0.05):
            yield Progress("Reading the corpus")
        try:
            while self._index is None or self._changes:
                self._forget_what_changed()
                with self._project.database.lock:  # An edit has been noted before it lets go.
                    catalogue, settled = self._project.sentences.catalogue, not self._changes
                    layer = self._layer or self._project.parses.in_use()
                if not settled:
                    continue
                ids = catalogue.ids[: FIRST_LOOK if first_look else None]
                chunks = yield from self._read(ids, layer)
                if sum(len(chunk.ids) for chunk in chunks) < len(ids):
                    if not self._changes:
                        raise WorkbenchError("sentences were deleted during the search; try again")
                    continue
                if len(ids) < len(catalogue.ids):
                    if self._changes:  # The chunks may be of two states of the project.
                        continue
                    fields = Fields(self._project, _beginning(catalogue, len(ids)))
                    return self._joined(chunks, layer, fields)
                self._chunks = {int(chunk.ids[0]): chunk for chunk in chunks}
                self._fields = self._fields or Fields(self._project, catalogue)
                self._index = self._joined(chunks, layer, self._fields)
            return self._index
        finally:
            self._reading.release()

    def _forget_what_changed(self) -> None:
        while self._changes:
            change, self._index = self._changes.pop(), None
            if change.topics & {Topic.SENTENCES, Topic.METADATA}:
                self._fields = None
            if change.topics & _ANALYSES and change.sentence is None:
                self._chunks, self._numberings = {}, Numberings()
                self._language.cache_clear()
            elif change.topics & _ANALYSES:
                kept = self._chunks.items()
                self._chunks = {n: chunk for n, chunk in kept if change.sentence not in chunk.ids}

    def _read(self, ids: Ints, layer: ParsedLayer | None) -> Steps[list[Chunk]]:
        """Chunks that hold these sentences in order. Those that are still right are kept."""
        numbers, chunks, place = ids.tolist(), list[Chunk](), 0
        layer_id = layer.id if layer else None
        while place < len(numbers):
            chunk = self._chunks.get(numbers[place])
            if chunk is None or not np.array_equal(chunk.ids, ids[place : place + len(chunk.ids)]):
                yield Progress("Reading the corpus", place, len(numbers))
                last = min(place + CHUNK, len(numbers))
                end = next((n for n in range(place + 1, last) if numbers[n] in self._chunks), last)
                batch = read_flat(
                    self._project.database, numbers[place:end], layer_id, self._columns
                )
                with self._project.database.decoding():
                    chunk = chunk_of(batch, self._numberings)
                words, language = self._numberings.words, self._project.language
                chunk = with_elisions_split(chunk, batch.words, words, language)
                if len(chunk.ids) < end - place:
                    break
                self._chunks[numbers[place]] = chunk
            chunks.append(chunk)
            place += len(chunk.ids)
        return chunks

    def _joined(self, chunks: list[Chunk], layer: ParsedLayer | None, fields: Fields) -> Index:
        numberings = self._numberings
        chunks = chunks or [chunk_of(read_flat(self._project.database, [], None, ()), numberings)]
        if (forms := list(numberings.words)) != self._vocabulary.forms:
            self._vocabulary = WordForms(forms, self._project.language)
        numberings.labels.encode(label.name for label in self._project.labels.all)
        model_parts = np.bitwise_or.reduce([chunk.model_parts for chunk in chunks])
        for label in layer.labels & numberings.labels.keys() if layer else ():
            model_parts |= 1 << numberings.labels[label]  # It was sought, even if never found.
        for part in layer.lacks if layer else ():
            model_parts &= ~(1 << numberings.labels[part])
        tagset = self._project.tagset
        if not tagset.coarse.keys() >= set(list(numberings.tags)[1:]):
            # A tag has been renamed or merged since the parses, so they would count it as none.
            model_parts &= ~(1 << numberings.labels[TAGS])
        lengths = np.concatenate([chunk.lengths for chunk in chunks])
        return Index(
            ids=np.concatenate([chunk.ids for chunk in chunks]),
            starts=np.concatenate([[0], np.cumsum(lengths + 1)]),
            words=np.concatenate([chunk.words for chunk in chunks]),
            analysis=joined([chunk.analysis for chunk in chunks]),
            parsed=joined([chunk.parsed for chunk in chunks]),
            checked_parts=np.concatenate([chunk.checked_parts for chunk in chunks]),
            parsed_parts=np.concatenate([chunk.has_parse for chunk in chunks]) * model_parts,
            vocabulary=self._vocabulary,
            tag_names=list(numberings.tags),
            columns_read=self._columns,
            column_values=[value or "" for value in numberings.values],
            labels=list(numberings.labels),
            tagset=tagset,
            layer=layer,
            fields=fields,
            language=self._language,
            anchors=self._project.codes.anchors(),
        )


def _beginning(catalogue: Catalogue, count: int) -> Catalogue:
    return replace(
        catalogue,
        ids=catalogue.ids[:count],
        states=catalogue.states[:count],
        document_numbers=catalogue.document_numbers[:count],
    )
