"""Concordance lines: each hit in its sentence, as that was written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.core.batches import batched
from workbench.corpus.analysis import ROOT, Cells, Governors
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, Span, Spans
from workbench.features.study.hits import Hits
from workbench.features.study.index import AT_ROOT, NO_CLAUSE, NO_HEAD, Index, Provenance
from workbench.store.project import Project

_BATCH = 500
_NEIGHBOURS = 2  # sentences on each side
_OTHER_SPACE = re.compile(r"[^\S ]")


@dataclass(frozen=True)
class ConcordanceLine:
    sentence: Sentence
    number: int  # of the sentence in its document, from 1
    span: Span  # the hit's words
    source: Provenance
    tags: tuple[str | None, ...]
    spans: Spans
    checked_spans: frozenset[LabelledSpan]
    text: str  # the sentence's, on one line
    offsets: tuple[Span, ...]  # of each word in `text`
    runs: tuple[Span, ...] = ()  # of the hit's own words. A tree pattern's may have gaps.
    named: Mapping[str, int] = field(default_factory=dict)  # the word of each part that it has

    @property
    def place(self) -> str:
        return f"{self.sentence.document}:{self.number}".removeprefix(":")

    def characters(self, span: Span) -> Span:
        return self.offsets[span[0]][0], self.offsets[span[1] - 1][1]

    def parts(self, marked: bool = False) -> tuple[str, str, str]:
        """The left context, the hit and the right context. `marked` adds ⟦label spans⟧."""
        pieces = list(self.text)
        for labelled in reversed(self.spans if marked else ()):
            first, end = self.characters(labelled.span)
            pieces[first] = f"⟦{labelled.label} {pieces[first]}"
            pieces[end - 1] += "⟧"
        first, end = self.characters(self.span)
        left, hit, right = pieces[:first], pieces[first:end], pieces[end:]
        return "".join(left).strip(), "".join(hit), "".join(right).strip()

    def record(self) -> dict[str, Any]:
        """The line as a row of a table."""
        return {
            "document": self.sentence.document,
            "sentence": self.number,
            "analysis": str(self.source),
            **dict(zip(("left", "hit", "right"), self.parts(), strict=True)),
        }

    def full_record(self) -> dict[str, Any]:
        """The line with its words, tags and spans, as it is written to JSON."""
        spans = [
            {"label": label, "span": list(span), "head": head, "clause": clause}
            for label, span, head, clause in self.spans
        ]
        words, tags = list(self.sentence.words), list(self.tags)
        return self.record() | {
            "span": list(self.span),
            "words": words,
            "tags": tags,
            "spans": spans,
        }


@dataclass(frozen=True)
class Context:
    """What is shown beside a line: the sentences round it in its document, and any tree."""

    before: Sequence[Sentence]
    after: Sequence[Sentence]
    governors: Governors = ()
    relations: Cells = ()


def lines(project: Project, hits: Hits, rows: range | None = None) -> Iterator[ConcordanceLine]:
    """The lines of the hits in `rows`, or of all hits. Only their sentences are read."""
    for batch in batched(range(len(hits)) if rows is None else rows, _BATCH):
        places = hits.sentences[batch].tolist()
        ids = hits.index.ids[places].tolist()
        stored = {sentence.id: sentence for sentence in project.sentences.each(list({*ids}))}
        runs = hits[np.array(batch)].word_runs()
        for row, place, number, own in zip(batch, places, ids, runs, strict=True):
            yield _line(hits, row, place, stored.get(number), own)


def context_of(project: Project, hits: Hits, row: int) -> Context:
    index, place = hits.index, int(hits.sentences[row])
    sides = []
    for side in 0, 1:
        places = [place]
        while len(places) <= _NEIGHBOURS and (following := index.neighbours[places[-1], side]) >= 0:
            places.append(int(following))
        sides.append(list(project.sentences.each(index.ids[places[1:]].tolist())))
    words = slice(index.starts[place], index.starts[place + 1] - 1)
    steps = index.analysis.columns.get("governors", np.zeros(0))[words].tolist()
    if not any(steps):
        return Context(sides[0][::-1], sides[1])
    governors = (ROOT if n == AT_ROOT else word + n if n else None for word, n in enumerate(steps))
    relations = (index.column_values[n] for n in index.analysis.column("relations")[words].tolist())
    return Context(sides[0][::-1], sides[1], tuple(governors), tuple(relations))


def _line(
    hits: Hits, row: int, place: int, stored: Sentence | None, runs: tuple[Span, ...]
) -> ConcordanceLine:
    index = hits.index
    start, end = index.starts[place : place + 2].tolist()
    words = tuple(map(index.vocabulary.forms.__getitem__, index.words[start : end - 1].tolist()))
    if stored and stored.words != words and "".join(stored.words) == "".join(words):
        # The index has split an elision. The text is the same, and the words are found in it.
        stored = replace(stored, words=words, annotation=None, given_offsets=None)
    if stored is None or stored.words != words:  # It has been edited since the search.
        documents = index.fields.documents
        stored = Sentence(words, document=documents.values[documents.codes[place]])
    offsets, text = stored.offsets, stored.written
    if any(first == last for first, last in offsets):
        offsets, text = Sentence(words).offsets, " ".join(words)
    tags = index.tags.codes[start : end - 1].tolist()
    spans = _spans(index, place)
    return ConcordanceLine(
        stored,
        int(index.numbers_in_document[place]),
        (int(hits.starts[row]) - start, int(hits.ends[row]) - start),
        Provenance(hits.sources[row]),
        tuple([index.tags.values[tag] if tag else None for tag in tags]),
        tuple(spans),
        frozenset(span for span, is_checked in spans.items() if is_checked),
        _OTHER_SPACE.sub(" ", text),
        offsets,
        runs,
        {name: int(own[row]) - start for name, own in hits.parts.items() if own[row] >= 0},
    )


def _spans(index: Index, place: int) -> dict[LabelledSpan, bool]:
    """The sentence's spans, and whether each is checked."""
    start, rows = int(index.starts[place]), slice(*index.first_spans[place : place + 2])
    return {
        LabelledSpan(
            index.labels[label],
            (first - start, end - start),
            None if head == NO_HEAD else head - start,
            None if clause == NO_CLAUSE else clause,
        ): bool(checked)
        for label, first, end, head, clause, checked in index.analysis.spans[rows].tolist()
    }
