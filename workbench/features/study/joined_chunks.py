"""The chunks of a whole corpus end to end, in a file from which each can be had again."""

import functools
import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Ints, Numbering
from workbench.corpus.analysis import UD_COLUMNS
from workbench.features.study.chunks import Chunk, Numberings, joined, shifted
from workbench.features.study.index import SPAN, AnalysisArrays
from workbench.store.array_file import ArrayFile, ArrayWriter

_OF_SENTENCES = ("ids", "digests", "lengths", "checked_parts", "parsed_parts")
_PARSED = "parsed "
"""Before the names of the parses' arrays. They hold only the chunks that have an annotation."""
_FEW_VALUES = 16_000  # So many fit in two bytes, with room for those that corrections bring.
_BOUNDS = ("ids", "words", "spans", f"{_PARSED}tags", f"{_PARSED}spans")


class _Renumbering:
    """New numbers for the items that are still used, in the order in which they first occur.

    So a deleted word leaves no trace, and the numbers do not depend on the corpus's history.
    """

    def __init__(self, old: Numbering[Any]) -> None:
        self._old, self._used, self._new = old, [0], np.zeros(1, np.int32)

    def __call__(self, numbers: Ints) -> Ints:
        if (lacking := len(self._old) - len(self._new)) > 0:
            self._new = np.append(self._new, np.full(lacking + len(self._new), -1, np.int32))
        unseen, firsts = np.unique(numbers[self._new[numbers] < 0], return_index=True)
        unseen = unseen[np.argsort(firsts)]
        self._new[unseen] = len(self._used) + np.arange(len(unseen))
        self._used += unseen.tolist()
        return self._new[numbers]

    def items(self) -> list[Any]:
        old = list(self._old)
        return [old[number] for number in self._used]


class ChunkJoiner:
    """Adds chunks to a writer, and keeps none of them."""

    def __init__(self, writer: ArrayWriter, numberings: Numberings) -> None:
        self._writer, self._labels = writer, numberings.labels
        self._words, self._tags = _Renumbering(numberings.words), _Renumbering(numberings.tags)
        self._values = _Renumbering(numberings.values)

    def add(self, chunk: Chunk) -> None:
        writer = self._writer
        writer.append("bounds", self._bounds())
        writer.append("model parts", np.array([chunk.model_parts], np.int64))
        for name in _OF_SENTENCES:
            writer.append(name, getattr(chunk, name))
        writer.append("words", self._words(chunk.words))
        self._add_analysis("", chunk.analysis)
        if chunk.parsed is not chunk.analysis:
            self._add_analysis(_PARSED, chunk.parsed)

    def end(self) -> None:
        writer, has_few_values = self._writer, len(self._values.items()) < _FEW_VALUES
        writer.append("bounds", self._bounds())
        for prefix, name in itertools.product(("", _PARSED), ("tags", *UD_COLUMNS)):
            if prefix + name in writer:
                writer.append(prefix + name, np.zeros(0, np.int32), writer.length(f"{prefix}tags"))
                if name in ("tags", "governors") or (name != "lemmas" and has_few_values):
                    writer.narrow(prefix + name, np.int16)
        writer.put_json("forms", self._words.items())
        writer.put_json("names", [self._tags.items(), self._values.items(), list(self._labels)])

    def _bounds(self) -> Ints:
        return np.array([self._writer.length(name) for name in _BOUNDS], np.int64)

    def _add_analysis(self, prefix: str, analysis: AnalysisArrays) -> None:
        writer = self._writer
        start = writer.length(f"{prefix}tags")
        writer.append(f"{prefix}tags", self._tags(analysis.tags))
        writer.append(f"{prefix}spans", shifted(analysis.spans, start).view(np.int32))
        for name in UD_COLUMNS:
            if (numbers := analysis.columns.get(name)) is not None:
                if name != "governors":
                    numbers = (self._words if name == "lemmas" else self._values)(numbers)
                writer.append(prefix + name, numbers, start)


@dataclass(frozen=True, eq=False)
class WholeCorpus:
    """What an index is made of: `Chunk`'s arrays for all the sentences, and what they number."""

    ids: Ints
    digests: Ints
    lengths: Ints
    checked_parts: Ints
    parsed_parts: Ints
    words: Ints
    analysis: AnalysisArrays
    model_parts: list[int]  # of each chunk
    forms: list[str]
    tag_names: list[str]
    values: list[str | None]
    labels: list[str]


class JoinedChunks:
    """A chunk is known by its number. `patches` are chunks that take the place of stored ones."""

    def __init__(self, file: ArrayFile) -> None:
        self.file, self._arrays = file, file.arrays
        self._bounds = self._arrays["bounds"].reshape(-1, len(_BOUNDS)).tolist()
        ids = self._arrays["ids"]
        self.numbers = {int(ids[b[0]]): n for n, b in enumerate(self._bounds) if b[0] < len(ids)}
        """Each chunk's number, by the id of its first sentence."""

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @functools.cached_property
    def numberings(self) -> Numberings:
        """Those of the stored chunks. They grow as further chunks are read."""
        tags, values, labels = (Numbering(*names) for names in self.file.json("names"))
        return Numberings(Numbering(*self._forms), tags, values, labels)

    def of_sentences(self, name: str, number: int) -> Ints:
        return self._arrays[name][self._bounds[number][0] : self._bounds[number + 1][0]]

    def chunk(self, number: int) -> Chunk:
        _, words, spans, parsed_words, parsed_spans = self._slices(number)
        parsed = analysis = _analysis(self._arrays, "", words, spans)
        if parsed_words.start < parsed_words.stop:
            parsed = _analysis(self._arrays, _PARSED, parsed_words, parsed_spans)
        return Chunk(
            words=self._arrays["words"][words],
            analysis=analysis,
            parsed=parsed,
            model_parts=int(self._arrays["model parts"][number]),
            **{name: self.of_sentences(name, number) for name in _OF_SENTENCES},
        )

    def parsed(self, patches: Mapping[int, Chunk]) -> AnalysisArrays:
        return joined([(patches.get(n) or self.chunk(n)).parsed for n in range(len(self))])

    def admits(self, number: int, patch: Chunk) -> bool:
        """Whether the patch has the stored chunk's words, and columns that fit the file's."""
        has_columns = all(
            name in self._arrays and own.max(initial=0) <= np.iinfo(self._arrays[name].dtype).max
            for name, own in patch.analysis.columns.items()
        )
        return has_columns and np.array_equal(patch.words, self.chunk(number).words)

    def whole(self) -> WholeCorpus:
        return self._whole(self._arrays, self._forms, *self.file.json("names"))

    def patched(self, patches: Mapping[int, Chunk]) -> WholeCorpus | None:
        """Only the pages that change are copied. `None` if the file cannot be mapped again."""
        path = self.file.path
        if path is None or not (file := ArrayFile.mapped(path, check=False, private=True)):
            return None
        arrays, spans, copied = dict(file.arrays), list[Ints](), 0
        for number, patch in sorted(patches.items()):
            sentences, words, own_spans, *_ = self._slices(number)
            for name in _OF_SENTENCES:
                arrays[name][sentences] = getattr(patch, name)
            arrays["model parts"][number] = patch.model_parts
            arrays["tags"][words] = patch.analysis.tags
            for name in arrays.keys() & UD_COLUMNS:
                arrays[name][words] = patch.analysis.column(name)
            spans.append(arrays["spans"][copied : own_spans.start])
            spans.append(shifted(patch.analysis.spans, words.start).view(np.int32))
            copied = own_spans.stop
        arrays["spans"] = np.concatenate([*spans, arrays["spans"][copied:]])
        own = self.numberings
        forms = self._forms if len(own.words) == len(self._forms) else list(own.words)
        return self._whole(arrays, forms, list(own.tags), list(own.values), list(own.labels))

    @functools.cached_property
    def _forms(self) -> list[str]:
        return list(self.file.json("forms"))

    def _slices(self, number: int) -> list[slice]:
        return list(map(slice, self._bounds[number], self._bounds[number + 1]))

    @staticmethod
    def _whole(arrays: Mapping[str, Ints], *names: Any) -> WholeCorpus:
        columns = {name: arrays[name] for name in UD_COLUMNS if name in arrays}
        analysis = AnalysisArrays(arrays["tags"], arrays["spans"].view(SPAN), columns)
        ids, digests, lengths, checked, parsed = (arrays[name] for name in _OF_SENTENCES)
        parts = arrays["model parts"].tolist()
        return WholeCorpus(
            ids, digests, lengths, checked, parsed, arrays["words"], analysis, parts, *names
        )


def _analysis(
    arrays: Mapping[str, Ints], prefix: str, words: slice, spans: slice
) -> AnalysisArrays:
    columns = {name: arrays[prefix + name][words] for name in UD_COLUMNS if prefix + name in arrays}
    own_spans = shifted(arrays[f"{prefix}spans"][spans].view(SPAN), -words.start)
    return AnalysisArrays(arrays[f"{prefix}tags"][words], own_spans, columns)
