"""Random queries, each with a brute-force matcher that shares no code with the product's.

A matcher says whether it matches the words `first` to `end` of a sentence, and tries every way.
"""

import functools
import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, whole

Matches = Callable[[int, int, int], bool]  # of a sentence's place, first and end
Passes = Callable[[int, int], bool]  # of a sentence's place and a word's
_STRATEGIES = ("standard", "longest", "shortest", "traditional", "all")


class Query(NamedTuple):
    text: str
    matches: Matches
    takes_spans: bool = False
    elastic: bool = False  # A repetition outside its spans can be longer or shorter.
    strategy: str = ""


class Generator:
    """The sentences are checked for every label that they have."""

    def __init__(self, sentences: Sequence[Sentence], seed: int) -> None:
        self._sentences, self._random = sentences, random.Random(seed)
        self._spans = [
            [found._replace(span=whole(s.words, found.span)) for found in s.annotation.spans]
            for s in sentences
        ]
        self._labels = sorted({found.label for spans in self._spans for found in spans})

    def query(self) -> Query:
        query = self._filtered(2) if self._random.random() < 0.4 else self._chain(2)
        if strategy := self._random.choice(("",) * 4 + _STRATEGIES):
            return query._replace(text=f"(?{strategy}) {query.text}", strategy=strategy)
        return query

    def hits(self, query: Query) -> list[tuple[int, int, int]]:
        found = []
        for place, sentence in enumerate(self._sentences):
            stretches = _stretches(query.matches, place, len(sentence.words))
            found += [(place, a, b) for a, b in _chosen(stretches, query)]
        return found

    def _filtered(self, depth: int) -> Query:
        within, negated = self._random.random() < 0.5, self._random.random() < 0.25
        own, other = self._chain(depth - 1), self._region() if within else self._chain(0)

        @functools.cache
        def others(place: int) -> list[tuple[int, int]]:
            return _stretches(other.matches, place, len(self._sentences[place].words))

        def matches(place: int, a: int, b: int) -> bool:
            related = (c <= a and b <= d if within else a <= c and d <= b for c, d in others(place))
            return a < b and own.matches(place, a, b) and any(related) != negated

        relation = "!" * negated + ("within" if within else "containing")
        return Query(f"{own.text} {relation} {other.text}", matches, own.takes_spans, own.elastic)

    def _chain(self, depth: int) -> Query:
        parts = [self._item(depth) for _ in range(self._random.choice((1, 1, 2, 2, 3)))]
        return functools.reduce(_followed, parts)

    def _item(self, depth: int) -> Query:
        kinds = [self._word] * 6 + [self._region, self._edge]
        if depth:
            kinds += [lambda: self._group(depth), lambda: self._enclosed(depth)]
        item = self._random.choice(kinds)()
        if self._random.random() < 0.3:
            signs = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{1,3}": (1, 3)}
            sign = self._random.choice(list(signs))
            matches, elastic = _repeated(item.matches, *signs[sign]), item.elastic or sign != "{2}"
            return Query(item.text + sign, matches, item.takes_spans, elastic)
        return item

    def _group(self, depth: int) -> Query:
        if self._random.random() < 0.25:
            inner = self._filtered(depth - 1)
            return inner._replace(text=f"({inner.text})")
        one, other = self._chain(depth - 1), self._chain(depth - 1)
        return Query(
            f"({one.text} | {other.text})",
            lambda *stretch: one.matches(*stretch) or other.matches(*stretch),
            one.takes_spans or other.takes_spans,
            one.elastic or other.elastic,
        )

    def _word(self) -> Query:
        text, passes = ("", lambda *_: True) if self._random.random() < 0.25 else self._condition(2)
        return Query(f"[{text}]", lambda place, a, b: b == a + 1 and passes(place, a))

    def _condition(self, depth: int) -> tuple[str, Passes]:
        kind = self._random.choice("tttttt&|!" if depth else "t")
        if kind == "t":
            return self._test("word", "lemma", "tag", "head")
        (text, one), (more, other) = self._condition(depth - 1), self._condition(depth - 1)
        if kind == "!":
            return f"!{text}", lambda *word: not one(*word)
        combine = all if kind == "&" else any
        return f"({text} {kind} {more})", lambda *word: combine((one(*word), other(*word)))

    def _test(self, *attributes: str, prefix: str = "") -> tuple[str, Passes]:
        attribute, equal = self._random.choice(attributes), self._random.random() < 0.8
        if attribute == "head":
            label = self._random.choice(self._labels)
            return f'head="{label}"', lambda place, word: any(
                (found.label, found.head) == (label, word) for found in self._spans[place]
            )
        picked = (self._random.choice(self._sentences) for _ in range(self._random.randint(1, 3)))
        values = [self._random.choice(_column(sentence, attribute))[0] for sentence in picked]
        prefixes = attribute != "tag" and self._random.random() < 0.3
        pattern = "|".join(re.escape(v[:1]) + ".*" if prefixes else re.escape(v) for v in values)
        folded = self._random.random() < 0.4
        fits = re.compile(pattern, re.IGNORECASE * folded).fullmatch
        quoted = pattern.replace('"', '\\"')
        return (
            f'{prefix}{attribute}{"=" if equal else "!="}"{quoted}"{"%c" * folded}',
            lambda p, word: any(map(fits, _column(self._sentences[p], attribute)[word])) == equal,
        )

    def _span_kind(self) -> tuple[str, str, Callable[[int], list[LabelledSpan]]]:
        label, main = self._random.choice(self._labels), self._random.random() < 0.3
        text, passes = self._test("word", "tag", prefix="head_")
        if self._random.random() < 0.7:
            text, passes = "", lambda *_: True

        def spans(place: int) -> list[LabelledSpan]:
            labelled = (found for found in self._spans[place] if found.label == label)
            return [s for s in labelled if (not main or s.clause == 0) and passes(place, s.head)]

        return label, f"{label} {text}" + ' clause="main"' * main, spans

    def _region(self) -> Query:
        _, text, spans = self._span_kind()
        return Query(f"<{text}/>", lambda p, a, b: any(s.span == (a, b) for s in spans(p)), True)

    def _edge(self) -> Query:
        """In brackets with a word, so that it does not pair up with another."""
        label, word = self._random.choice(self._labels), self._word()
        side = self._random.randrange(2)

        def matches(place: int, a: int, b: int) -> bool:
            return a == b and any(
                s.label == label and s.span[side] == a for s in self._spans[place]
            )

        parts = [Query(f"<{'/' * side}{label}>", matches), word]
        chain = _followed(*self._random.sample(parts, 2))
        return chain._replace(text=f"({chain.text})")

    def _enclosed(self, depth: int) -> Query:
        (label, text, spans), inner = self._span_kind(), self._chain(depth - 1)
        return Query(
            f"(<{text}> {inner.text} </{label}>)",
            lambda p, a, b: any(s.span == (a, b) for s in spans(p)) and inner.matches(p, a, b),
            True,
        )


def _chosen(stretches: list[tuple[int, int]], query: Query) -> list[tuple[int, int]]:
    """The matches of one sentence that are hits, as docs/queries.md defines them."""
    if query.strategy == "all" or (query.takes_spans and not query.elastic):
        return stretches
    pick = max if query.strategy == "longest" else min
    kept = [(a, b) for a, b in stretches if b == pick(d for c, d in stretches if c == a)]
    if query.strategy == "traditional":
        return kept
    if query.strategy == "shortest":
        return [(a, b) for a, b in kept if not any(a < c and d <= b for c, d in kept)]
    if query.takes_spans:
        return [(a, b) for a, b in kept if not any(c < a and b == d for c, d in kept)]
    return [(a, b) for a, b in kept if not any(c < a and b <= d for c, d in kept)]


def _column(sentence: Sentence, attribute: str) -> list[tuple[str, ...]]:
    """Each word's values: a tag and its fine tag both answer to `tag`. Apostrophes are alike."""
    tags, fine_tags = sentence.annotation.tags, sentence.annotation.fine_tags
    columns = {
        "word": [sentence.words],
        "lemma": [sentence.lemmas],
        "tag": [tags, fine_tags or tags],
    }
    rows = zip(*columns[attribute], strict=True)
    return [tuple(value.replace("’", "'") for value in row) for row in rows]


def _stretches(matches: Matches, place: int, length: int) -> list[tuple[int, int]]:
    return [(a, b) for a in range(length) for b in range(a + 1, length + 1) if matches(place, a, b)]


def _followed(one: Query, other: Query) -> Query:
    first, second = functools.cache(one.matches), functools.cache(other.matches)
    return Query(
        f"{one.text} {other.text}",
        lambda p, a, b: any(first(p, a, m) and second(p, m, b) for m in range(a, b + 1)),
        one.takes_spans or other.takes_spans,
        one.elastic or other.elastic,
    )


def _repeated(once: Matches, least: int, most: int) -> Matches:
    once = functools.cache(once)

    @functools.cache
    def matches(place: int, a: int, b: int, done: int = 0) -> bool:
        if done >= least and a == b:
            return True
        middles = range(a + (done >= least), b + 1) if done < most else ()
        return any(once(place, a, m) and matches(place, m, b, done + 1) for m in middles)

    return matches
