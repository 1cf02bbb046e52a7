"""What is drawn of a sentence: its words, tags, spans and tree, and what to point out."""

import itertools
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.corpus.analysis import ROOT, Analysis, Arc, Cells, Governors
from workbench.corpus.sentence import MultiwordToken, Sentence
from workbench.corpus.spans import HasSpans, LabelledSpan, Span, Spans
from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.strings import string_of
from workbench.models.parse import Parse
from workbench.services.shown import UNSURE
from workbench.ui.theme import theme


@dataclass(frozen=True, slots=True)
class MarkedTree:
    """Arcs to draw above the words, and further columns to write under their tags."""

    governors: Governors
    relations: Cells  # `None` is drawn as missing, and "" not at all
    unsure: Collection[int] = ()  # Each arc goes by its dependant.
    marked: Collection[int] = ()  # the arcs that the user has just fixed
    guessed: Collection[int] = ()  # a model's arcs, which are paler than a person's
    columns: Mapping[str, Cells] = field(default_factory=dict)  # any of `WORD_COLUMNS`
    typed: Collection[tuple[str, int]] = ()  # the cells of those that the user has just fixed

    @classmethod
    def of(cls, analysis: Analysis, morphology: bool = False) -> "MarkedTree":
        """Under a tag stands any UPOS that is named otherwise, and perhaps lemma and features."""
        blank = (None,) * len(analysis.tags)
        pairs = zip(analysis.upos or blank, analysis.tags, strict=True)
        columns: dict[str, Cells] = {"upos": tuple(None if a == b else a for a, b in pairs)}
        if morphology:
            columns |= {"lemmas": analysis.lemmas or blank, "feats": analysis.feats or blank}
        confidences = analysis.arc_confidences if isinstance(analysis, Parse) else ()
        return cls(
            analysis.governors or blank,
            analysis.relations or blank,
            unsure={word for word, each in enumerate(confidences) if each < UNSURE},
            guessed=range(len(confidences)),
            columns=columns,
        )

    @classmethod
    def of_arcs(cls, arcs: Sequence[Arc], length: int) -> "MarkedTree":
        """Just these arcs, pointed out, over a sentence of so many words."""
        governors = {arc.word: arc.governor for arc in arcs}
        relations = {arc.word: arc.relation for arc in arcs}
        return cls(
            tuple(map(governors.get, range(length))),
            tuple(relations.get(word, "") for word in range(length)),
            marked=governors.keys(),
        )

    def differing_from(self, other: "MarkedTree") -> "MarkedTree":
        """With the arcs and cells pointed out for which `other` has something else."""

        def differing(ours: Sequence[object], theirs: Sequence[object]) -> set[int]:
            pairs = enumerate(zip(ours, theirs, strict=False))
            return {word for word, pair in pairs if pair[0] != pair[1] and None not in pair}

        arcs = differing(self.governors, other.governors)
        arcs |= differing(self.relations, other.relations)
        cells = {
            (name, word)
            for name, own in self.columns.items()
            for word in differing(own, other.columns.get(name, ()))
        }
        return replace(self, marked=arcs, typed=cells, unsure=(), guessed=())

    def read_out(self, words: Sequence[str]) -> str:
        arcs = zip(words, self.governors, self.relations, strict=True)
        return "; ".join(
            f"{word}: {relation or '?'}" + ("" if governor == ROOT else f" of {words[governor]}")
            for word, governor, relation in arcs
            if governor is not None
        )


@dataclass(frozen=True, slots=True)
class MarkedSentence(HasSpans):
    """Sets hold word indices, and `[` or `]` for the main subject's hypertags."""

    words: Sequence[str]
    tags: Sequence[str | None] = ()  # `None` is drawn as missing, and "" not at all
    spans: Spans = ()
    lit: frozenset[int | str | LabelledSpan] = frozenset()  # highlighted
    pinned: frozenset[int] = frozenset()  # tags that the user has fixed
    doubted: frozenset[int] = frozenset()  # words that a warning is about
    faded_from: int | None = None  # where the string is cut
    suggested: bool = False  # a guess that nobody has accepted: the bands are pale
    settled: Collection[LabelledSpan] = ()  # the spans that are no guess all the same
    current: LabelledSpan | None = None  # the span that is being worked on
    labels: Collection[str] | None = None  # to draw, in place of those that the user has chosen
    multiword: Sequence[MultiwordToken] = ()
    unspaced: Collection[int] | None = None  # words with no space before them, if that is known
    tree: MarkedTree | None = None

    @classmethod
    def of(cls, source: Sentence | Parse, trees: bool = False) -> "MarkedSentence":
        """With `trees`, a parse that has a tree is drawn with it."""
        if isinstance(source, Parse):
            clash = source.disagreement
            doubted = frozenset((clash.head, clash.verb) if clash else ())
            labels = source.labels if source.only_label else None  # It has nothing else to show.
            tree = MarkedTree.of(source) if trees and source.arcs else None
            words, tags = source.words, source.tags
            return cls(words, tags, source.spans, doubted=doubted, labels=labels, tree=tree)
        gold = source.annotation
        drawn = cls(source.words, gold.tags, gold.spans) if gold else cls(source.words)
        return drawn.written_as(source)

    @property
    def labels_drawn(self) -> Collection[str]:
        """None means the main subject alone."""
        return theme().labels_shown if self.labels is None else self.labels

    @property
    def spans_drawn(self) -> Spans:
        if labels := self.labels_drawn:
            return tuple(found for found in self.spans if found.label in labels)
        return tuple(found for found in self.spans if found.is_main_subject)

    def written_as(self, sentence: Sentence) -> "MarkedSentence":
        """With that sentence's multiword tokens and spacing, which a parse does not know of."""
        return replace(self, multiword=sentence.multiword_tokens, unspaced=_unspaced(sentence))

    def lighting(self, symbols: Sequence[str]) -> "MarkedSentence":
        """With every occurrence of a tuple highlighted."""
        string = string_of(self.tags, self.subject)
        places = string_of(range(len(self.tags)), self.subject)
        starts = [i for i in range(len(string)) if string[i : i + len(symbols)] == tuple(symbols)]
        found = frozenset(place for i in starts for place in places[i : i + len(symbols)])
        return replace(self, lit=found - {START})

    def differing_from(self, other: "MarkedSentence") -> "MarkedSentence":
        """With the tags, hypertags, head, further spans and arcs that `other` lacks highlighted."""
        pairs = enumerate(zip(self.tags, other.tags, strict=False))
        lit = set[int | str | LabelledSpan](i for i, (a, b) in pairs if a and b and a != b)
        edges = zip((OPEN, CLOSE), self.subject or (), other.subject or (-1, -1), strict=False)
        lit |= {hypertag for hypertag, own, theirs in edges if own != theirs}
        if self.subject == other.subject and self.head not in (None, other.head):
            lit.add(self.head or 0)
        shared = {found[:3] for found in other.spans}
        lit |= {s for s in self.spans if not s.is_main_subject and s[:3] not in shared}
        tree = self.tree.differing_from(other.tree) if self.tree and other.tree else self.tree
        return replace(self, lit=frozenset(lit), tree=tree)

    def up_to(self, end: int) -> "MarkedSentence":
        """With the words from `end` on left out."""
        if end >= len(self.words) - 1:
            return self
        multiword = tuple(token for token in self.multiword if token.words[1] <= end)
        spans = tuple(found for found in self.spans if found.span[0] < end)
        words = (*self.words[:end], "…")
        return replace(
            self, words=words, spans=spans, faded_from=end, multiword=multiword, tree=None
        )

    def around(self, span: Span, head: int | None, context: int) -> "MarkedSentence":
        """Only the head, and so many words on both sides of each edge of the span."""
        near = (range(edge - context, edge + context) for edge in span)
        kept = {head, *itertools.chain(*near)}
        kept |= {i for i in range(len(self.words)) if {i - 1, i + 1} <= kept | {-1}}
        places = [i for i in range(len(self.words)) if i in kept or i - 1 in kept or not i]
        new: dict[Any, int] = {old: place for place, old in enumerate(places) if old in kept}

        def moved(words: Span) -> Span:
            return new[words[0]], new[words[1] - 1] + 1

        def is_kept(words: Span) -> bool:
            return words[0] in new and words[1] - 1 in new

        spans = (s for s in self.spans if is_kept(s.span))
        tokens = (t for t in self.multiword if is_kept(t.words))
        return MarkedSentence(
            [self.words[i] if i in new else "…" for i in places],
            [self.tags[i] if i in new else "" for i in places if self.tags],
            tuple(s._replace(span=moved(s.span), head=new.get(s.head)) for s in spans),
            frozenset(new.get(each, each) for each in self.lit if each in (OPEN, CLOSE, *new)),
            labels=self.labels,
            multiword=[t._replace(words=moved(t.words)) for t in tokens],
            unspaced=self.unspaced and {new[i] for i in self.unspaced if {i - 1, i} <= new.keys()},
        )

    def __str__(self) -> str:
        spans, named = self.spans_drawn, bool(self.labels_drawn)
        heads = {found.head for found in spans}
        words = [f"{{ {word} }}" if i in heads else word for i, word in enumerate(self.words)]
        for found in reversed(spans):
            first, end = found.span
            words[first] = f"{OPEN}{found.label if named else ''} {words[first]}"
            if end <= len(words):
                words[end - 1] += f" {CLOSE}"
        return " ".join(words) + (f"\n{self.tree.read_out(self.words)}" if self.tree else "")


def _unspaced(sentence: Sentence) -> set[int] | None:
    """Only beside punctuation, so that the words of a script without spaces stay apart."""
    if not sentence.text:
        return None
    words, offsets = sentence.words, sentence.offsets
    touching = (i for i in range(1, len(words)) if offsets[i - 1][1] == offsets[i][0])
    return {
        i
        for i in touching
        if any(unicodedata.category(sign)[0] in "PS" for sign in words[i - 1][-1:] + words[i])
    }
