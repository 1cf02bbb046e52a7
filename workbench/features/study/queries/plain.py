"""Plain queries: words and phrases as people type them, with wildcards and alternatives."""

import re
from collections.abc import Callable, Sequence

from workbench.corpus.folding import normalised
from workbench.corpus.scripts import UNSPACED
from workbench.features.study.queries import query as q
from workbench.features.study.queries import unsupported
from workbench.features.study.queries.patterns import escaped
from workbench.features.study.queries.query import Pattern, QueryError, Stretch

Splittings = Callable[[str], Sequence[Sequence[str]]]
"""It gives each run of words that the corpus may have for a text without spaces."""

_GROUP = r"(?<![^\s|])\([^()|]*\|[^()]*\)(?![^\s|?+])"
_ITEMS = re.compile(rf"{_GROUP}|\||[^\s|]+")
_UNSPACED_BAR = re.compile(r"[^\s|]\|[^\s|]")
_JOINED_WORD = re.compile(r"\w+(?:['’-]\w+)+")
_LEMMA = re.compile(r"\{([^{}/_\d][^{}/_]*)\}")
# A question mark at the end of a word is punctuation.
_WILDCARD = re.compile(r"(\*|\?(?=\?*+[\w*]))")
# Letters that stand for the wildcards while the language's splitter cuts the word.
_STAND_INS = {"*": "qxzq", "?": "qzxq"}
_WILDCARD_PATTERNS = {"*": ".*", "?": "."}


def wildcards(typed: str) -> str:
    """The regular expression for one plain word."""
    parts = _WILDCARD.split(typed)
    parts[::2] = map(escaped, parts[::2])
    parts[1::2] = map(_WILDCARD_PATTERNS.__getitem__, parts[1::2])
    return "".join(parts)


def with_word_alternatives(text: str) -> str:
    """The text with each `|` kept to the words that it touches: `(he|she) said`."""
    return " ".join(f"({word})" if "|" in word else word for word in text.split())


class PlainReader:
    """`doubts` gathers the words that may have been meant as another tool's syntax."""

    def __init__(self, split: Splittings) -> None:
        self._split = split
        self.doubts: list[q.Doubt] = []

    def query(self, text: str) -> q.Query:
        pattern, place = self._alternatives(text, 0), (0, len(text))
        if mistake := unsupported.in_query(text, plain=True):
            self.doubts.insert(0, q.Doubt(pattern, mistake))
        phrases, other = text.split("|"), None
        words = text.replace("|", " ").split()
        if len(text.split()) > 1 and _UNSPACED_BAR.search(text) and "(" not in text:
            by_words = with_word_alternatives(text)
            cause = f"this can be read in two ways; write {by_words}, or {' | '.join(phrases)}"
            joining_words = PlainReader(self._split)._alternatives(by_words, 0)
            lengths = [sum(max(map(len, self._runs(w))) for w in each.split()) for each in phrases]
            repeats_word = len(set(words)) < len(words)  # `kind|kind of` is no `(kind|kind) of`.
            if sum(length > 1 for length in lengths) > 1 or repeats_word:
                other = q.OtherReading(joining_words, True, QueryError(cause, place))
            else:
                other = q.OtherReading(pattern, False, QueryError(cause, place))
                pattern = joining_words
        return q.Query(pattern, q.Strategy.LONGEST, tuple(self.doubts), other)

    def word(self, typed: str, place: Stretch) -> Pattern:
        """A text without spaces, as one word or as the run of words that it is split into."""
        if lemma := _LEMMA.fullmatch(typed):
            return q.Word(q.Test("lemma", wildcards(lemma[1]), "c", place))
        runs = (_chain([_word(wildcards(w), place) for w in run]) for run in self._runs(typed))
        pattern = _either(list(runs))
        if mistake := unsupported.in_word(typed, place):
            self.doubts.append(q.Doubt(pattern, mistake))
        return pattern

    def doubt_one_word(self, test: q.Test) -> None:
        """CQL takes `"don't"` as one word, though the corpus may have it as two."""
        if test.attribute != "word" or not _JOINED_WORD.fullmatch(test.pattern):
            return
        for run in self._split(test.pattern):
            if len(run) > 1:
                parts = " ".join(f'"{word}"' for word in run)
                cause = f"the corpus has “{test.pattern}” as {len(run)} words; write {parts}"
                meant = _chain([_word(escaped(word), test.place) for word in run])
                self.doubts.append(q.Doubt(q.Word(test), QueryError(cause, test.place), meant))

    def _alternatives(self, text: str, offset: int, in_group: bool = False) -> Pattern:
        if not text.replace("|", "").strip():
            return self.word(text.strip(), (offset, offset + len(text)))
        if stray := re.search(r"\([^()|]*+\||\|[^()|]*+\)", re.sub(_GROUP, _blanked, text)):
            cause = "brackets round alternatives stand between spaces, and do not nest"
            raise QueryError(f"{cause}: (he|she) said", stray.span())
        phrases: list[list[Pattern]] = [[]]
        for item in _ITEMS.finditer(text):
            start, end = offset + item.start(), offset + item.end()
            if item[0] == "|":
                phrases.append([])
            elif "|" in item[0]:
                phrases[-1].append(self._alternatives(item[0][1:-1], start + 1, in_group=True))
            else:
                phrases[-1].append(self.word(item[0], (start, end)))
        return _either([_chain(phrase) for phrase in phrases if phrase or in_group])

    def _runs(self, typed: str) -> Sequence[Sequence[str]]:
        spelled = _WILDCARD.sub(lambda sign: _STAND_INS[sign[0]], normalised(typed))
        if spelled == normalised(typed):
            return self._split(spelled)
        if UNSPACED.search(typed):  # The stand-in would be cut off as a word of another script.
            return [[typed]]
        return [[typed], *([*map(_with_wildcards, run)] for run in self._split(spelled))]


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _with_wildcards(word: str) -> str:
    for sign, letters in _STAND_INS.items():
        word = word.replace(letters, sign)
    return word


def _word(expression: str, place: Stretch) -> Pattern:
    return q.Word(q.Test("word", expression, "c", place))


def _chain(parts: list[Pattern]) -> Pattern:
    return parts[0] if len(parts) == 1 else q.Chain(tuple(parts))


def _either(options: list[Pattern]) -> Pattern:
    """Single words become one test, so that a long list of them is one term."""
    tests, others = list[q.Test](), list[Pattern]()
    for option in dict.fromkeys(options):
        for each in option.options if isinstance(option, q.Either) else [option]:
            match each:
                case q.Word(q.Test("word") as test):
                    tests.append(test)
                case _:
                    others.append(each)
    if tests:
        others.append(_word("|".join(test.pattern for test in tests), tests[0].place))
    return others[0] if len(others) == 1 else q.Either(tuple(others))
