"""Counting *l'eau* as two words where a project holds it as one, as release 2.0.0 stored it.

Only the index is changed. A word that came with a lemma is as its file meant it, and stays whole.
"""

import itertools
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints, Numbering, ranges
from workbench.features.study.chunks import Chunk
from workbench.features.study.index import AT_ROOT, NO_HEAD, AnalysisArrays
from workbench.languages.splitting.elision import elides, host_place, split_elisions
from workbench.store.columns import FlatSentences


def with_elisions_split(
    chunk: Chunk, batch: FlatSentences, numbering: Numbering[str], language: str
) -> Chunk:
    """The chunk is of `batch`. A token's tag, and its being a head, go to its host."""
    if not elides(language):
        return chunk
    tokens = list(itertools.chain.from_iterable([*words, ""] for words in batch.words))
    has_checked_lemma = np.zeros(len(tokens), np.bool_)
    if lemmas := batch.annotations.columns.get("lemmas"):
        starts = np.cumsum(chunk.lengths + 1) - chunk.lengths - 1
        positions = ranges(starts[lemmas.places], chunk.lengths[lemmas.places])
        has_checked_lemma[positions] = list(map(bool, lemmas.cells))
    parts = [
        [token] if has_lemma else split_elisions(token, language)
        for token, has_lemma in zip(tokens, has_checked_lemma.tolist(), strict=True)
    ]
    sizes = np.fromiter(map(len, parts), np.int64)
    if (sizes == 1).all():
        return chunk
    firsts = np.concatenate([[0], np.cumsum(sizes)])  # each token's new position
    hosts = firsts[:-1] + list(map(host_place, parts))

    def at_hosts(values: Ints) -> Ints:
        moved = np.zeros(firsts[-1], values.dtype)
        moved[hosts] = values
        return moved

    analyses = []
    for analysis in chunk.analysis, chunk.parsed:
        spans = analysis.spans.copy()
        spans["first"], spans["end"] = firsts[spans["first"]], firsts[spans["end"]]
        spans["head"] = np.where(spans["head"] == NO_HEAD, NO_HEAD, hosts[spans["head"]])
        columns = dict(analysis.columns)
        if "lemmas" in columns:  # A model's lemma of the whole token is none of its host's.
            columns["lemmas"] = np.where(sizes > 1, 0, columns["lemmas"])
        if "governors" in columns:
            distances = np.where(columns["governors"] == AT_ROOT, 0, columns["governors"])
            stretched = hosts[np.arange(len(hosts)) + distances] - hosts
            columns["governors"] = columns["governors"] + (stretched - distances).astype(np.int32)
        moved = {name: at_hosts(numbers) for name, numbers in columns.items()}
        analyses.append(AnalysisArrays(at_hosts(analysis.tags), spans, moved))
    return replace(
        chunk,
        lengths=np.diff(firsts[np.cumsum(chunk.lengths + 1)], prepend=0) - 1,
        words=numbering.encode(itertools.chain(*parts)).astype(chunk.words.dtype),
        analysis=analyses[0],
        parsed=analyses[0] if chunk.parsed is chunk.analysis else analyses[1],
    )
