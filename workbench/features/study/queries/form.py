"""A query as answers to a form, and the CQL that they come to."""

from dataclasses import dataclass
from enum import Enum

from workbench.features.study.queries.cql import escaped, wildcards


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

    def conditions(self, word: str, lemma: str, tag: str) -> list[str]:
        """In CQL, under these names for the attributes."""
        text = wildcards("|".join(self.text.replace(",", " ").split()) or self.text.strip())
        spelled = [f'{lemma if self.lemma else word}="{text}"%c'] if text else []
        return spelled + ([f'{tag}="{escaped(self.tag)}"'] if self.tag else [])

    def __str__(self) -> str:
        return f"[{' & '.join(self.conditions('word', 'lemma', 'tag'))}]{self.times.value}"


@dataclass(frozen=True)
class QueryForm:
    words: tuple[WordForm, ...] = ()
    label: str = ""  # none: words alone are sought
    main_clause: bool = False
    head: WordForm = WordForm()
    place: Place = Place.CONTAINED

    def __str__(self) -> str:
        """Words that are left blank at either end are no part of it."""
        filled = [place for place, word in enumerate(self.words) if word.text.strip() or word.tag]
        words = " ".join(map(str, self.words[filled[0] : filled[-1] + 1])) if filled else ""
        if not self.label:
            return words
        conditions = ['clause="main"'] * self.main_clause
        conditions += self.head.conditions("head", "head_lemma", "head_tag")
        name = self.label.replace(" ", "_")
        name = name if name.replace("-", "_").isidentifier() else f'"{self.label}"'
        span = f"<{' '.join([name, *conditions])}/>"
        return self.place.value.format(words=words, span=span) if words else span
