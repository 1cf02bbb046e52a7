"""Bringing a corpus's joined chunks up to date, by reading only those whose rows have changed."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.steps import Progress, Steps
from workbench.features.study.chunks import Chunk, Numberings, chunk_of
from workbench.features.study.elisions import with_elisions_split
from workbench.features.study.joined_chunks import ChunkJoiner, JoinedChunks
from workbench.store.array_file import ArrayFile, ArrayWriter
from workbench.store.columns import read_flat
from workbench.store.index_folder import WORDS, IndexFolder
from workbench.store.parses import ParsedLayer
from workbench.store.project import Project

CHUNK = 500
"""Sentences that are read at a time, and so are read again when one of them is corrected."""
READING = "Reading the corpus"
FORMAT = 3
"""Raise it whenever the same rows would give another chunk, so that stored ones are read again."""
_MOST_PATCHES = 50
_COPIED_AT_ONCE = 20  # chunks


class Run(NamedTuple):
    """The places of the sentences of one chunk."""

    first: int
    end: int
    number: int | None  # of the stored chunk with the same sentences
    is_stale: bool


class ChunkReader:
    """It reads one layer, and is made anew whenever its `key` would change."""

    def __init__(self, project: Project, layer: ParsedLayer | None) -> None:
        self._project, self.layer = project, layer
        self._language, self._tagset = project.language, project.tagset
        self.key = {
            "format": FORMAT,
            "language": self._language,
            "tags": {tag: list(fine) for tag, fine in self._tagset.fine.items()},
            "layer": layer and [layer.id, layer.created.isoformat()],
        }
        """All that a chunk depends on, besides its rows."""
        self.labels = [label.name for label in project.labels.all]
        self.stored: JoinedChunks | None = None
        self.patches: Mapping[int, Chunk] = {}
        """By number, the chunks that have been read since, and that are in memory alone."""

    def adopt(self, file: ArrayFile | None) -> None:
        if file is not None and self.suits(file.header["labels"]):
            self.stored, self.patches = JoinedChunks(file), {}

    def suits(self, labels: list[str]) -> bool:
        """Whether chunks that were read with these labels will do: none has been taken away."""
        return set(labels) <= set(self.labels)

    def runs(self, ids: Ints, digests: Ints) -> list[Run]:
        """The sentences in chunks, which are the stored ones wherever those still fit."""
        runs, place, stored = list[Run](), 0, self.stored
        numbers = stored.numbers if stored else {}
        beginnings = np.append(np.flatnonzero(np.isin(ids, list(numbers))), len(ids))
        while place < len(ids):
            if stored and (number := numbers.get(int(ids[place]))) is not None:
                end = place + len(own := stored.of_sentences("ids", number))
                # A short last chunk takes in what is added, so that chunks do not dwindle.
                is_short = len(own) < CHUNK // 2 and end < len(ids) and int(ids[end]) not in numbers
                if np.array_equal(own, ids[place:end]) and not is_short:
                    is_same = np.array_equal(
                        stored.of_sentences("digests", number), digests[place:end]
                    )
                    runs.append(Run(place, place := end, number, not is_same))
                    continue
            end = min(place + CHUNK, int(beginnings[np.searchsorted(beginnings, place, "right")]))
            runs.append(Run(place, place := end, None, True))
        return runs

    def patch(self, ids: Ints, digests: Ints, runs: list[Run]) -> Steps[bool]:
        """Take in a few corrections without writing the file, and say whether that was all."""
        stale, stored = [run for run in runs if run.is_stale], self.stored
        if stored is None or [run.number for run in runs] != list(range(len(stored))):
            return False
        may_patch = self._project.writable and stored.file.path and len(stale) <= _MOST_PATCHES
        if stale and not may_patch:
            return False
        patches = {}
        for first, end, number, _ in stale:
            assert number is not None
            chunk = self.patches.get(number)
            if chunk is None or not np.array_equal(chunk.digests, digests[first:end]):
                yield Progress(READING, first, len(ids))
                chunk = self._read(ids[first:end], stored.numberings)
            if not stored.admits(number, chunk):
                return False
            patches[number] = chunk
        self.patches = patches
        return True

    def join(self, ids: Ints, runs: list[Run], folder: IndexFolder | None) -> Steps[JoinedChunks]:
        """Write the chunks afresh: to the folder or, if there is none or it is full, to memory."""
        header = self.key | {"labels": self.labels}
        numberings = self.stored.numberings if self.stored else Numberings()
        file = None
        if folder is not None and folder.prepare():
            with contextlib.suppress(OSError), ArrayWriter(folder.path) as writer:
                yield from self._gather(ids, runs, ChunkJoiner(writer, numberings), numberings)
                file = yield from folder.write(WORDS, writer, header)
                file = file or writer.in_memory(header)
        if file is None:
            with ArrayWriter() as writer:
                yield from self._gather(ids, runs, ChunkJoiner(writer, numberings), numberings)
                file = writer.in_memory(header)
        self.stored, self.patches = JoinedChunks(file), {}
        return self.stored

    def _gather(
        self, ids: Ints, runs: list[Run], joiner: ChunkJoiner, numberings: Numberings
    ) -> Iterator[Progress]:
        for count, (first, end, number, is_stale) in enumerate(runs, 1):
            if is_stale or count % _COPIED_AT_ONCE == 0:
                yield Progress(READING, first, len(ids))
            if self.stored is None or number is None or is_stale:
                joiner.add(self._read(ids[first:end], numberings))
            else:
                joiner.add(self.stored.chunk(number))
        if not runs:
            joiner.add(self._read(ids, numberings))
        joiner.end()

    def _read(self, ids: Ints, numberings: Numberings) -> Chunk:
        database = self._project.database
        layer = self.layer.id if self.layer else None
        batch = read_flat(database, ids.tolist(), layer, not self._project.is_checked)
        with database.decoding():
            chunk = chunk_of(batch, numberings, self._tagset)
        return with_elisions_split(chunk, batch, numberings.words, self._language)
