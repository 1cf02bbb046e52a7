"""ICU's breakers, refined by what a project's checked sentences show."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from workbench.core.batches import batched
from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import Span
from workbench.corpus.tokens import Token
from workbench.languages.splitting import sentence_ends
from workbench.languages.splitting.choices import (
    LEARNING,
    FeatureWeights,
    KnownChoice,
    fit,
    read_weights,
)
from workbench.languages.splitting.elision import split_elisions
from workbench.languages.splitting.multiword import Analyses
from workbench.languages.splitting.shapes import generalised
from workbench.languages.splitting.splitter import Splitter, Words
from workbench.languages.splitting.tokens import Gaps, icu_tokens, spaced_parts

_FOLDS = 5
_BATCH = 1_000
_MOST_CHARACTERS = 250_000  # that weights are fitted to; every sentence's tokens are counted


@dataclass(frozen=True, eq=False)
class IcuSplitter(Splitter):
    learns = True

    code: str
    analyses: Analyses = field(default_factory=lambda: Analyses({}))
    sentence_weights: FeatureWeights = field(default_factory=dict)
    token_weights: FeatureWeights = field(default_factory=dict)
    word_weights: FeatureWeights = field(default_factory=dict)

    def sentence_spans(self, text: str) -> Iterator[Span]:
        known = self.analyses.tokens
        return sentence_ends.sentence_spans(text, self.code, known, self.sentence_weights)

    def split(self, text: str) -> Words:
        spans = [part for span in self._token_spans(text) for part in self._unelided(text, *span)]
        tokens = [text[start:end] for start, end in spans]
        analyses = list(self.analyses.words_of(tokens, self.word_weights))
        words = tuple(itertools.chain.from_iterable(analyses))
        if len(words) == len(tokens):
            return words, None
        return words, tuple(span for span, own in zip(spans, analyses, strict=True) for _ in own)

    def _token_spans(self, text: str) -> list[Span]:
        if not self.token_weights:
            return icu_tokens(text, self.code)
        return self._gaps(text).tokens(self.token_weights)

    def _unelided(self, text: str, start: int, end: int) -> Iterable[Span]:
        """A token that the checked sentences have stays as they have it."""
        words = split_elisions(text[start:end], self.code)
        if len(words) == 1 or generalised(text[start:end]) in self.analyses.tokens:
            return [(start, end)]
        return itertools.pairwise(itertools.accumulate(map(len, words), initial=start))

    def trained(self, sentences: Sequence[Sentence]) -> Steps[Splitter]:
        """Each fold is described by the tokens of the others, so that new words are met too."""
        blank, checked = IcuSplitter(self.code), list[_Checked]()
        for batch in batched((each for each in sentences if each.annotation and each.text), _BATCH):
            yield LEARNING
            checked += map(blank._checked, batch)
        if not (usable := [each for each in checked if each.tokens]):
            return self
        step = -(-sum(len(each.text) for each in usable) // _MOST_CHARACTERS)
        size = -(-len(usable) // _FOLDS)
        ends, gaps, words = list[KnownChoice](), list[KnownChoice](), list[KnownChoice]()
        for first in range(0, len(usable), size):
            yield LEARNING
            fold = usable[first : first + size : step]
            rest = usable[:first] + usable[first + size :]
            others = IcuSplitter(self.code, self._analyses_with(rest))
            texts = [each.text for each in fold]
            ends += sentence_ends.examples(texts, self.code, others.analyses.tokens)
            for each in fold:
                yield LEARNING
                gaps += others._gaps(each.text).examples(each.spans)
                words += others.analyses.examples(each.tokens)
        earlier, fitted = (self.sentence_weights, self.token_weights, self.word_weights), []
        for examples, weights in zip((ends, gaps, words), earlier, strict=True):
            fitted.append((yield from fit(examples, weights)))
        return IcuSplitter(self.code, self._analyses_with(usable), *fitted)

    def to_dict(self) -> dict[str, Any]:
        return {
            "tokens": self.analyses.to_list(),
            "weights": [self.sentence_weights, self.token_weights, self.word_weights],
        }

    def restored(self, data: Mapping[str, Any]) -> "IcuSplitter":
        ends, gaps, words = map(read_weights, data["weights"])
        return IcuSplitter(self.code, Analyses.from_list(data["tokens"]), ends, gaps, words)

    @functools.cached_property
    def _spaced_parts(self) -> Set[str]:
        return spaced_parts(self.analyses.tokens)

    def _analyses_with(self, sentences: Sequence["_Checked"]) -> Analyses:
        return self.analyses.including(token for each in sentences for token in each.tokens)

    def _gaps(self, text: str) -> Gaps:
        return Gaps(text, self.code, self.analyses.tokens, self._spaced_parts)

    def _checked(self, sentence: Sentence) -> "_Checked":
        """Words that meet where no token can end, between two letters, count as one token."""
        text, gaps = sentence.text, set(self._gaps(sentence.text).inner)
        spans: list[Span] = []
        analyses: list[tuple[str, ...]] = []
        for word, (start, end) in zip(sentence.words, sentence.offsets, strict=True):
            if start == end:  # The text lacks the word.
                return _Checked(text, [], [])
            if spans and (start < spans[-1][1] or (start == spans[-1][1] and start not in gaps)):
                spans[-1] = spans[-1][0], end
                analyses[-1] += (word,)
            else:
                spans.append((start, end))
                analyses.append((word,))
        written = (text[start:end] for start, end in spans)
        tokens = [
            Token(a, own if own[1:] else (a,)) for a, own in zip(written, analyses, strict=True)
        ]
        return _Checked(text, spans, tokens)


@dataclass(frozen=True)
class _Checked:
    text: str
    spans: Sequence[Span]
    tokens: Sequence[Token]
