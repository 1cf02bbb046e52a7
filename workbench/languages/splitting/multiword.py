"""The words inside a token: contractions such as *du*, and clitics that are written with a host."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from workbench.corpus.tokens import Token
from workbench.languages.splitting.choices import FeatureWeights, KnownChoice, Option, score
from workbench.languages.splitting.shapes import generalised, shape

TokenWords: TypeAlias = tuple[str, ...]

_LONGEST_AFFIX = 8
_UNSEEN, _WHOLE = 0.1, 0.5  # what a new analysis counts for, and a token's being one word


class Affix(NamedTuple):
    written: str
    words: TokenWords


_NONE = Affix("", ())


@dataclass(frozen=True)
class Analyses:
    """How often each token had each analysis. New tokens are cut at the clitics seen in these."""

    counts: Mapping[str, Mapping[TokenWords, int]]  # by the token in lower case

    def including(self, tokens: Iterable[Token]) -> "Analyses":
        counts: dict[str, Counter[TokenWords]] = {}
        for written, words in tokens:
            if (token := _lower(written)) not in counts:
                counts[token] = Counter(self.counts.get(token, ()))
            counts[token][tuple(map(_lower, words))] += 1
        return Analyses({**self.counts, **counts})

    def to_list(self) -> list[Any]:
        return [[token, *pair] for token, found in self.counts.items() for pair in found.items()]

    @classmethod
    def from_list(cls, rows: Iterable[Sequence[Any]]) -> "Analyses":
        counts: dict[str, dict[TokenWords, int]] = {}
        for token, words, times in rows:
            if not (words and all(word.strip() for word in words) and times > 0):
                raise ValueError("a token has no words")
            counts.setdefault(token, {})[tuple(words)] = int(times)
        return cls(counts)

    @functools.cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset(map(generalised, self.counts))

    @functools.cached_property
    def any_multiword(self) -> bool:
        return any(len(words) > 1 for found in self.counts.values() for words in found)

    def words_of(self, tokens: Sequence[str], weights: FeatureWeights) -> Iterator[TokenWords]:
        """The words of each token of a sentence."""
        for place, token in enumerate(tokens):
            options = self._options(tokens, place) if self.any_multiword else {}
            best = max(options, key=lambda words: score(weights, options[words]), default=())
            yield _in_the_case_of(token, best) if len(best) > 1 else (token,)

    def examples(self, sentence: Sequence[Token]) -> Iterator[KnownChoice]:
        tokens = [written for written, _ in sentence]
        for place, (_, words) in enumerate(sentence):
            options = self._options(tokens, place)
            if (right := tuple(map(_lower, words))) in options:
                yield list(options.values()), list(options).index(right)

    def _options(self, tokens: Sequence[str], place: int) -> dict[TokenWords, Option]:
        """Each analysis that the token may have; none if it can only be one word."""
        token = _lower(tokens[place])
        seen = self.counts.get(token, {})
        cuts = {
            (*prefix.words, host, *suffix.words): (prefix, host, suffix)
            for prefix, host, suffix in self._cuts(token)
        }
        if len(candidates := {**cuts, **seen}) < 2:
            return {}
        before = _lower(tokens[place - 1]) if place else ""
        after = _lower(tokens[place + 1]) if place + 1 < len(tokens) else ""
        capital = tokens[place][0].isupper() and place > 0
        options = {}
        for words in candidates:
            features = (
                self._cut_features(*cuts[words], before, after, capital) if words in cuts else []
            )
            if times := seen.get(words, 0):
                name = "+".join(words)
                features += ["seen", f"{name} after {before}", f"{name} before {after}"]
                features += [f"{name} after -{before[-2:]}", f"{name} after {shape(before)}"]
            options[words] = Option(math.log(times + (_UNSEEN if words[1:] else _WHOLE)), features)
        return options

    def _cuts(self, token: str) -> Iterator[tuple[Affix, str, Affix]]:
        prefixes, suffixes = self._affixes
        reach = range(1, min(len(token), _LONGEST_AFFIX + 1))
        endings = [_NONE, *(affix for n in reach for affix in suffixes.get(token[-n:], ()))]
        for prefix in (_NONE, *(affix for n in reach for affix in prefixes.get(token[:n], ()))):
            for suffix in endings:
                if (host := token[len(prefix.written) : len(token) - len(suffix.written)]).strip():
                    yield prefix, host, suffix

    def _cut_features(
        self, prefix: Affix, host: str, suffix: Affix, before: str, after: str, capital: bool
    ) -> list[str]:
        front, back = "+".join(prefix.words), "+".join(suffix.words)
        sides, size = f"{bool(front)} {bool(back)}", min(len(host), 7)
        known = host in self._words
        stem = max((n for n in (3, 4, 5) if len(host) >= n and host[:n] in self._stems), default=0)
        return [
            f"prefix {front}",
            f"suffix {back}",
            f"prefix {front} known {known}",
            f"suffix {back} known {known}",
            f"prefix {front} size {size}",
            f"suffix {back} size {size}",
            f"prefix {front} after {before}",
            f"prefix {front} after {before[:1]}-",
            f"prefix {front} after -{before[-1:]}",
            f"prefix {front} before {after[:1]}-",
            f"suffix {back} before {after}",
            f"prefix {front} host {host[:1]}-",
            f"prefix {front} host {host[:2]}-",
            f"prefix {front} host -{host[-2:]}",
            f"suffix {back} host -{host[-1:]}",
            f"suffix {back} host -{host[-2:]}",
            f"suffix {back} host -{host[-3:]}",
            f"sides {sides} capital {capital}",
            f"sides {sides} known {known} {size}",
            f"sides {sides} stem {stem} {size}",
            f"host {host[:1]}- {size}",
            f"host {host[:2]}-",
            f"host {host[:3]}-",
            f"host {host[:1]}-{host[-2:]} {size}",
            f"host {host[:1]}.{host[2:3]}.{host[4:5]} {size}",
            f"host {host}",
        ]

    @functools.cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(
            word for found in self.counts.values() for words in found for word in words
        )

    @functools.cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(word[:size] for word in self._words for size in (3, 4, 5))

    @functools.cached_property
    def _affixes(self) -> tuple[dict[str, list[Affix]], ...]:
        """The prefixes and the suffixes, by their written form.

        One that is not spelled as its words are must have been seen on three hosts.
        """
        tallies = Counter[Affix](), Counter[Affix]()
        for token, found in self.counts.items():
            for words in found:
                if len(words) > 1:
                    for tally, affix in zip(tallies, _affixes_of(token, words), strict=False):
                        tally[affix] += 1
        tables: tuple[dict[str, list[Affix]], ...] = {}, {}
        for tally, table in zip(tallies, tables, strict=True):
            for affix, hosts in tally.items():
                if (
                    affix.written
                    and affix.words
                    and (hosts > 2 or affix.written == "".join(affix.words))
                ):
                    table.setdefault(affix.written, []).append(affix)
        return tables


def _affixes_of(token: str, words: TokenWords) -> tuple[Affix, ...]:
    """What stands before and after the longest word; nothing if the token does not spell it."""
    host = max(words, key=len)
    before, found, after = token.partition(host)
    place = words.index(host)
    return (Affix(before, words[:place]), Affix(after, words[place + 1 :])) if found else ()


def _lower(word: str) -> str:
    return word.replace("İ", "i").lower()  # which keeps its length


def _in_the_case_of(token: str, words: TokenWords) -> TokenWords:
    """Each word as the token spells it. One that it does not spell follows its capitals."""
    lower, cursor, cased = _lower(token), 0, []
    for word in words:
        if (start := lower.find(word, cursor)) >= 0:
            cursor = start + len(word)
            cased.append(token[start:cursor])
        elif token.isupper():
            cased.append(word.upper())
        else:
            cased.append(word.capitalize() if token[0].isupper() and not cased else word)
    return tuple(cased)
