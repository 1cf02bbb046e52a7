"""What is drawn of a sentence: its words, tags and spans, and what to point out among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from workbench.corpus.sentence import MultiwordToken, Sentence
from workbench.corpus.spans import HasSpans, LabelledSpan, Spans
from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.strings import string_of
from workbench.models.parse import Parse
from workbench.ui.theme import theme


@dataclass(frozen=True, slots=True)
class MarkedSentence(HasSpans):
    """Sets hold word indices, and `[` or `]` for the main subject's hypertags."""

    words: Sequence[str]
    tags: Sequence[str | None] = ()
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

    @classmethod
    def of(cls, source: Sentence | Parse) -> "MarkedSentence":
        if isinstance(source, Parse):
            clash = source.disagreement
            doubted = frozenset((clash.head, clash.verb) if clash else ())
            return cls(source.words, source.tags, source.spans, doubted=doubted)
        gold = source.annotation
        tags, spans = (gold.tags, gold.spans) if gold else ((), ())
        return cls(source.words, tags, spans, multiword=source.multiword_tokens)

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
        """With that sentence's multiword tokens, which a parse does not know of."""
        return replace(self, multiword=sentence.multiword_tokens)

    def lighting(self, symbols: Sequence[str]) -> "MarkedSentence":
        """With every occurrence of a tuple highlighted."""
        string = string_of(self.tags, self.subject)
        places = string_of(range(len(self.tags)), self.subject)
        starts = [i for i in range(len(string)) if string[i : i + len(symbols)] == tuple(symbols)]
        found = frozenset(place for i in starts for place in places[i : i + len(symbols)])
        return replace(self, lit=found - {START})

    def differing_from(self, other: "MarkedSentence") -> "MarkedSentence":
        """With the tags, hypertags, head and further spans that `other` lacks highlighted."""
        pairs = enumerate(zip(self.tags, other.tags, strict=False))
        lit = set[int | str | LabelledSpan](i for i, (a, b) in pairs if a and b and a != b)
        edges = zip((OPEN, CLOSE), self.subject or (), other.subject or (-1, -1), strict=False)
        lit |= {hypertag for hypertag, own, theirs in edges if own != theirs}
        if self.subject == other.subject and self.head not in (None, other.head):
            lit.add(self.head or 0)
        shared = {found[:3] for found in other.spans}
        lit |= {s for s in self.spans if not s.is_main_subject and s[:3] not in shared}
        return replace(self, lit=frozenset(lit))

    def up_to(self, end: int) -> "MarkedSentence":
        """With the words from `end` on left out."""
        if end >= len(self.words) - 1:
            return self
        multiword = tuple(token for token in self.multiword if token.words[1] <= end)
        spans = tuple(found for found in self.spans if found.span[0] < end)
        words = (*self.words[:end], "…")
        return replace(self, words=words, spans=spans, faded_from=end, multiword=multiword)

    def from_word(self, first: int) -> "MarkedSentence":
        """With the words before `first` left out, and what marks them. It has no tags."""
        if first <= 1:
            return replace(self, tags=())
        spans = tuple(found.shifted(1 - first) for found in self.spans if found.span[0] >= first)
        multiword = tuple(
            MultiwordToken((a + 1 - first, b + 1 - first), written)
            for (a, b), written in self.multiword
            if a >= first
        )
        words = ("…", *self.words[first:])
        return MarkedSentence(words, spans=spans, labels=self.labels, multiword=multiword)

    def __str__(self) -> str:
        spans, named = self.spans_drawn, bool(self.labels_drawn)
        heads = {found.head for found in spans}
        words = [f"{{ {word} }}" if i in heads else word for i, word in enumerate(self.words)]
        for found in reversed(spans):
            first, end = found.span
            words[first] = f"{OPEN}{found.label * named} {words[first]}"
            if end <= len(words):
                words[end - 1] += f" {CLOSE}"
        return " ".join(words)
