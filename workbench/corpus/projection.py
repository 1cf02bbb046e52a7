"""Carrying an analysis over to the same text, split into other words."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.corpus.analysis import ROOT, Governors
from workbench.corpus.folding import composed
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.tokens import tokens_of

_PART_OF_A_WORD = "dep"


def characters_of(text: str) -> str:
    """What every parser keeps of a text. A word may hold a space, and accents may be composed."""
    return composed("".join(text.split()))


def projected(analysis: Annotation, source: Sentence, target: Sentence) -> Annotation:
    """The analysis of `source` for the words of `target`, which has the same characters.

    Where several words become one, it takes the analysis of the highest in the tree. Where a word
    is cut, its middle piece takes its place, and the others depend on that one.
    """
    old, new = _edges(source), _edges(target)
    becomes = [_word_at(new, (start + end) / 2) for start, end in itertools.pairwise(old)]
    origins = [_word_at(old, (start + end) / 2) for start, end in itertools.pairwise(new)]
    governors = analysis.governors or (None,) * len(becomes)
    for word in sorted(range(len(becomes)), key=lambda word: -_depth(governors, word)):
        origins[becomes[word]] = word
    columns: dict[str, Any] = {
        name: [cells[origin] for origin in origins]
        for name in ("tags", "fine_tags", *analysis.ud_columns)
        if (cells := getattr(analysis, name))
    }
    for word, origin in enumerate(origins):
        if analysis.lemmas and composed(target.words[word]) != composed(source.words[origin]):
            columns["lemmas"][word] = None
        if becomes[origin] != word:
            for name, cell in ("governors", becomes[origin]), ("relations", _PART_OF_A_WORD):
                if name in columns:
                    columns[name][word] = cell
        elif (governor := governors[origin]) is not None and governor != ROOT:
            columns["governors"][word] = becomes[governor]

    def moved(span: LabelledSpan) -> LabelledSpan:
        own = range(*span.span)
        words = [becomes[word] for word in own]
        words += [word for word, origin in enumerate(origins) if origin in own]
        head = None if span.head is None else becomes[span.head]
        return span._replace(span=(min(words), max(words) + 1), head=head)

    cells = {name: tuple(column) for name, column in columns.items()}
    return replace(analysis, spans=tuple(map(moved, analysis.spans)), name_words=(), **cells)


def _edges(sentence: Sentence) -> list[float]:
    """Where the words begin and end, in characters. Those of one token share it equally."""
    tokens = tokens_of(sentence)
    sizes = (len(characters_of(written)) / len(words) for written, words in tokens for _ in words)
    return list(itertools.accumulate(sizes, initial=0.0))


def _word_at(edges: Sequence[float], place: float) -> int:
    return min(bisect.bisect(edges, place), len(edges) - 1) - 1


def _depth(governors: Governors, word: int) -> int:
    depth = 0
    while (governor := governors[word]) is not None and governor != ROOT:
        word, depth = governor, depth + 1
    return depth
