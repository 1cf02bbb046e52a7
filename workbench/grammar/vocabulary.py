"""What a rule can name: tags, classes, words, word lists and hypertags, and how each is written."""

import difflib
import functools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.wording import listed
from workbench.corpus.folding import fold
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, CLOSE, OPEN, START, Tagset
from workbench.corpus.word_classes import terms_in_words
from workbench.lexicon.lexicon import plain

LIST_PREFIX = "$"
LIST_NAME = r"[^\W\d][\w\u0300-\u1dff-]*"  # `\w` lacks accents and vowel signs
QUOTED = r'"(?:[^"\\\s]|\\\S)+"|“[^”\s]+”'

_WORDS = re.compile(rf'".+"|\${LIST_NAME}')
_LABELLED = re.compile(r"([\[\]]):(.+)")


class Slot(NamedTuple):
    """What may stand in one place of a rule."""

    symbols: frozenset[str]
    words: frozenset[str] | None = None  # folded; `None` is any word

    def includes(self, other: "Slot") -> bool:
        return self.symbols >= other.symbols and (
            self.words is None or (other.words is not None and self.words >= other.words)
        )


@dataclass(frozen=True)
class Vocabulary:
    tagset: Tagset
    word_lists: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the words are folded
    language: str = ""
    labels: Sequence[str] = CLAUSE_LABELS
    # Gives the project's own relations, which takes time, so only a rule on arcs asks for them.
    relations: Callable[[], Collection[str]] = tuple

    def folded(self, word: str) -> str:
        return folded(word, self.language)

    def slot(self, symbol: str) -> Slot:
        """Raises `WorkbenchError` for a tag, class or word list that does not exist."""
        if symbol in self.tagset.symbols or not names_words(symbol):
            known = symbol if symbol in self.tagset.symbols else split_label(symbol)[0]
            return Slot(frozenset(self.tagset.expand(known)))
        if not symbol.startswith(LIST_PREFIX):
            words = frozenset([self.folded(unquoted(symbol))])
        elif symbol[1:] in self.word_lists:
            words = self.word_lists[symbol[1:]]
        else:
            raise WorkbenchError(f"there is no word list {symbol}")
        return Slot(frozenset(self.tagset.names), words)

    def includes(self, wide: str, narrow: str) -> bool:
        """Whether the first symbol stands for all that the second does."""
        return self.slot(wide).includes(self.slot(narrow))

    def described(self, symbol: str) -> str:
        """A tag, class, word, word list or `*` in plain words."""
        if (words := self.slot(symbol).words) is None:
            return self._terms_in_words[symbol]
        if not symbol.startswith(LIST_PREFIX):
            return f"“{unquoted(symbol)}”"
        first = ", ".join(sorted(words)[:3]) + (", …" if len(words) > 3 else "")
        return f"a word of {symbol} ({first})"

    @functools.cached_property
    def _terms_in_words(self) -> dict[str, str]:
        return terms_in_words(self.tagset)

    def read(self, typed: Sequence[str]) -> tuple[str, ...]:
        """The symbols in what was typed between spaces, each in its own spelling."""
        return tuple(self.symbol(text) for word in typed for text in self._split(word))

    def symbol(self, text: str) -> str:
        """The symbol's own spelling. Raises `WorkbenchError`, with advice, if there is none."""
        tagset = self.tagset
        known = [*tagset.symbols, ANY_TAG, *(CLASS_PREFIX + name for name in tagset.classes)]
        known += [LIST_PREFIX + name for name in self.word_lists]
        by_case = {name.casefold(): name for name in known}
        if text in known or text.casefold() in by_case:
            return text if text in known else by_case[text.casefold()]
        if re.fullmatch(QUOTED, text):
            return word_symbol(unquoted(text), self.language)
        if labelled := _LABELLED.fullmatch(text):
            return with_label(labelled[1], self.label(labelled[2]))
        if text[0] in '"“' or text[-1] in '"”':
            raise WorkbenchError('each word stands in its own pair of double quotes, as "of" does')
        alike = difflib.get_close_matches(text.casefold(), by_case, 1, 0.7)
        close = self._tags_for(text.upper()) or [by_case[name] for name in alike]
        advice = f"; did you mean {listed(close, 'or')}?" if close else ""
        if text.startswith(LIST_PREFIX):
            raise WorkbenchError(f"there is no word list {text[:40]}{advice}")
        if close and text.isalpha() and text.islower():
            advice += f' A word goes in double quotes, as "{text[:40]}"'
        elif not close and text.isalpha():
            advice = f'; a word goes in double quotes, as "{text[:40]}"'
        raise WorkbenchError(
            f"“{text[:40]}” is no tag, class or hypertag of the tagset {tagset.name}{advice}"
        )

    def _tags_for(self, name: str) -> list[str]:
        """The tags that take the place of a fine tag, or of a tag of Universal Dependencies."""
        rows = [row for row in self.tagset.ud if name in row.upos]
        usual = [row for row in rows if not (row.feats or row.xpos or row.words)]
        tags = [name] if name in self.tagset.coarse else [row.tag for row in usual or rows]
        return list(dict.fromkeys(self.tagset.coarse[tag] for tag in tags))

    def word_term(self, text: str) -> str:
        """The spelling of a symbol that must stand for a word, as an end of an arc does."""
        if is_boundary(symbol := self.symbol(text)):
            raise WorkbenchError(f"an arc ends at a tag, class, word, word list or *, not {symbol}")
        return symbol

    def find_label(self, text: str) -> str | None:
        """The label of that name, ignoring letter case, as rules write it."""
        names = [written_label(label) for label in self.labels]
        alike = (name for name in names if name.casefold() == text.casefold())
        return text if text in names else next(alike, None)

    def label(self, text: str) -> str:
        if (label := self.find_label(text)) is None:
            names = ", ".join(map(written_label, self.labels))
            raise WorkbenchError(f"“{text[:40]}” is no label; the labels are {names}")
        return label

    def _split(self, word: str) -> Iterator[str]:
        """The word, cut at quotes, at hypertags and at punctuation that is no tag."""
        tags = {name.casefold() for name in self.tagset.names}
        # A comma on its own may be meant as the tag for commas, so it is not passed over.
        if word.casefold() in tags or word in ",;":
            yield word
            return
        other = rf"[^<\[\]{re.escape(''.join({*' ,;()'} - tags))}]+"
        for match in re.finditer(rf"{QUOTED}|([\[\]])(?![\"“])({other})|[<\[\]]|{other}", word):
            hypertag, name = match.groups()
            if not name:
                yield match[0]
            elif name.casefold() not in tags and (name[0] == ":" or self.find_label(name)):
                yield with_label(hypertag, name.removeprefix(":"))
            else:
                yield from (hypertag, name)


def folded(word: str, language: str) -> str:
    """The form in which rules compare words: one letter case, and plain quotes and dashes."""
    return fold(plain(word), language)


def names_words(symbol: str) -> bool:
    """Whether it is a word or a word list."""
    return bool(_WORDS.fullmatch(symbol))


def usual_spelling(word: str, language: str) -> str:
    """The word in lower case, so that a rule has one text however it was typed."""
    return plain(word) if word.islower() else folded(word, language)


def word_symbol(word: str, language: str = "") -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", usual_spelling(word, language)) + '"'


def unquoted(symbol: str) -> str:
    return re.sub(r"\\(.)", r"\1", symbol[1:-1])


def written_label(label: str) -> str:
    return label.replace(" ", "_")


def with_label(symbol: str, label: str) -> str:
    """A hypertag as that label's, such as `]:object`. Any other symbol stays as it is."""
    return f"{symbol}:{written_label(label)}" if label and symbol in (OPEN, CLOSE) else symbol


def split_label(symbol: str) -> tuple[str, str]:
    """The symbol without its label, and the label or ""."""
    labelled = _LABELLED.fullmatch(symbol)
    return (labelled[1], labelled[2]) if labelled else (symbol, "")


def is_boundary(symbol: str) -> bool:
    """Whether it is the start symbol or a hypertag, and so stands for no word."""
    return split_label(symbol)[0] in (START, OPEN, CLOSE)
