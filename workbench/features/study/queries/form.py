"""A query as answers to a form, and the CQL that they come to."""

import re
from dataclasses import dataclass
from enum import Enum

from workbench.features.study.queries.cql import is_cql
from workbench.features.study.queries.patterns import escaped
from workbench.features.study.queries.plain import wildcards

_PLAIN = re.compile(r"\w[\w*'’-]*")
_JOINED = re.compile(r".+['’-].+")


class Times(Enum):
    ONCE = ""
    OPTIONAL = "?"
    REPEATED = "+"
    UP_TO_THREE = "{0,3}"


class Place(Enum):
    """How the words stand to the span."""

    WITHIN = "{words} within {span}"
    OUTSIDE = "{words} !within {span}"
    BEFORE = "{words} {span}"
    AFTER = "{span} {words}"
    CONTAINED = "{span} containing {words}"


@dataclass(frozen=True)
class WordForm:
    text: str = ""  # plain words, with * and |
    lemma: bool = False  # `text` is a lemma
    tag: str = ""
    times: Times = Times.ONCE

    @property
    def _options(self) -> list[str]:
        return re.findall(r"[^\s,|]+", self.text) or self.text.split()

    def conditions(self, word: str, lemma: str, tag: str) -> list[str]:
        """The conditions in CQL, with these names for the attributes."""
        text = "|".join(map(wildcards, self._options))
        spelled = [f'{lemma if self.lemma else word}="{text}"%c'] if text else []
        return spelled + ([f'{tag}="{escaped(self.tag)}"'] if self.tag else [])

    def __str__(self) -> str:
        joined = any(map(_JOINED.fullmatch, self._options))
        if joined and not (self.lemma or self.tag) and all(map(_PLAIN.fullmatch, self._options)):
            # Without quotes, "don't" is split as the text is.
            return f"({' | '.join(self._options)}){self.times.value}"
        return f"[{' & '.join(self.conditions('word', 'lemma', 'tag'))}]{self.times.value}"


@dataclass(frozen=True)
class QueryForm:
    words: tuple[WordForm, ...] = ()
    label: str = ""  # none: words alone are sought
    main_clause: bool = False
    head: WordForm = WordForm()
    place: Place = Place.CONTAINED

    def __str__(self) -> str:
        """The query in CQL. Words that are left blank at either end are not part of it."""
        filled = [place for place, word in enumerate(self.words) if word.text.strip() or word.tag]
        words = " ".join(map(str, self.words[filled[0] : filled[-1] + 1])) if filled else ""
        if words and not self.label and not is_cql(words):
            words += " within <s/>"  # which makes it CQL, and changes no hit
        # By default a match ends as early as it can, so a repetition at its end would be idle.
        ends_in_words = not self.label or self.place not in (Place.BEFORE, Place.CONTAINED)
        repeats_last = filled and self.words[filled[-1]].times is not Times.ONCE
        strategy = "(?longest) " if ends_in_words and repeats_last else ""
        if not self.label:
            return strategy + words
        conditions = ['clause="main"'] if self.main_clause else []
        conditions += self.head.conditions("head", "head_lemma", "head_tag")
        name = self.label.replace(" ", "_")
        name = name if name.replace("-", "_").isidentifier() else f'"{self.label}"'
        span = f"<{' '.join([name, *conditions])}/>"
        return strategy + self.place.value.format(words=words, span=span) if words else span
