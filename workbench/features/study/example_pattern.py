"""Writing a tree pattern from the words that are picked in an example."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from workbench.corpus.analysis import ROOT, Arc
from workbench.features.study.example import Example
from workbench.features.study.queries.patterns import escaped

WORD, LEMMA, TAG, ANY_WORD = "word", "lemma", "tag", "any word"
"""What may count of a picked word. So may its tag with one feature, such as `Tense=Past`."""

_PROJECT_TAG = "project's tag"
_FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "PART", "SCONJ", "PUNCT")
_ROLES = {
    "nsubj": "Subject",
    "csubj": "SubjectClause",
    "obj": "Object",
    "iobj": "IndirectObject",
    "obl": "Oblique",
    "obl:agent": "Agent",
    "ccomp": "Complement",
    "xcomp": "Complement",
    "advcl": "AdverbialClause",
    "acl:relcl": "RelativeClause",
    "nmod:poss": "Possessor",
    "conj": "Conjunct",
    "cop": "Copula",
}
_CLASSES = {
    "ADJ": "Adjective",
    "ADP": "Adposition",
    "ADV": "Adverb",
    "AUX": "Auxiliary",
    "CCONJ": "Conjunction",
    "DET": "Determiner",
    "INTJ": "Interjection",
    "NOUN": "Noun",
    "NUM": "Numeral",
    "PART": "Particle",
    "PRON": "Pronoun",
    "PROPN": "Name",
    "PUNCT": "Punctuation",
    "SCONJ": "Subordinator",
    "VERB": "Verb",
}


class Arrangement(Enum):
    """How the words of a hit must stand to each other."""

    LINKED = "linked as here, in any order"
    LINKED_IN_ORDER = "linked as here, and in this order"
    IN_ORDER = "in this order, however they are linked"
    AS_FAR_APART = "in this order, and as far apart as here"

    @property
    def needs_tree(self) -> bool:
        return self in (Arrangement.LINKED, Arrangement.LINKED_IN_ORDER)


class Criterion(NamedTuple):
    title: str  # such as “any form of give”
    test: str  # in Grew's notation, without the brackets


def criteria(example: Example, word: int) -> dict[str, Criterion]:
    """What may count of this word, as far as the example is analysed."""
    analysis, form = example.analysis, example.words[word]
    lemma, upos, feats, tag = (
        column[word] if column else None
        for column in (analysis.lemmas, analysis.upos, analysis.feats, analysis.tags)
    )
    options = {WORD: Criterion(f"the word “{form}”", f"form={_in_any_case(form)}")}
    if lemma:
        options[LEMMA] = Criterion(f"any form of “{lemma}”", f"lemma={_quoted(lemma)}")
    if upos:
        options[TAG] = Criterion(f"any {upos}", f"upos={_value(upos)}")
    if tag and tag != upos:
        title = f"any word tagged {tag}"
        options[_PROJECT_TAG if upos else TAG] = Criterion(title, f"tag={_value(tag)}")
    for name, value in re.findall(r"(?:^|\|)([A-Z]\w*(?:\[\w+\])?)=([^|]+)", feats or ""):
        if kind := options.get(TAG):
            test = f"{kind.test}, {name.replace('[', '__').rstrip(']')}={_value(value)}"
            options[f"{name}={value}"] = Criterion(f"{kind.title} with {name}={value}", test)
    return options | {ANY_WORD: Criterion(ANY_WORD, "")}


@dataclass(frozen=True)
class Picks:
    """The words of an example that matter, with what counts of each."""

    example: Example
    arrangement: Arrangement
    words: Mapping[int, str] = field(default_factory=dict)  # to a key of the word's `criteria`

    @classmethod
    def none_of(cls, example: Example) -> "Picks":
        return cls(example, Arrangement.LINKED if example.has_tree else Arrangement.AS_FAR_APART)

    def of(self, example: Example) -> "Picks":
        """The same words in another analysis of the sentence."""
        picks = Picks(example, self.arrangement)
        for word, counting in self.words.items():
            picks = picks.picking(word, counting)
        return picks

    def picking(self, word: int, counting: str = "") -> "Picks":
        """By default the tag counts, but the lemma of a function word such as “to”."""
        options, upos = criteria(self.example, word), self.example.analysis.upos
        usual = (LEMMA, WORD) if upos and upos[word] in _FUNCTION_WORDS else (TAG, WORD)
        key = next(each for each in (counting, *usual) if each in options)
        return replace(self, words=dict(sorted({**self.words, word: key}.items())))

    def toggling(self, word: int) -> "Picks":
        if word not in self.words:
            return self.picking(word)
        return replace(
            self, words={other: key for other, key in self.words.items() if other != word}
        )

    @cached_property
    def arcs(self) -> list[Arc]:
        """The fewest that join the picked words. There are none if they cannot all be joined."""
        if not self.arrangement.needs_tree or not self.words:
            return []
        above = {arc.word: arc for arc in self.example.analysis.arcs if arc.governor != ROOT}
        paths = [_path_up(word, above) for word in self.words]
        top = next((word for word in paths[0] if all(word in path for path in paths)), None)
        if top is None:
            return []
        below = {word for path in paths for word in path[: path.index(top)]}
        return [above[word] for word in sorted(below)]

    @cached_property
    def names(self) -> dict[int, str]:
        """The name of each picked or connecting word: its role, or else its word class."""
        words = sorted({*self.words, *(arc.governor for arc in self.arcs)})
        stems = {word: self._role(word) or self._word_class(word) for word in words}
        totals, seen, names = Counter(stems.values()), Counter[str](), {}
        for word, stem in stems.items():
            seen[stem] += 1
            names[word] = stem if totals[stem] == 1 else f"{stem}{seen[stem]}"
        return names

    @property
    def pattern(self) -> str:
        """In Grew's notation. It is empty until a word is picked."""
        names = self.names
        statements = [f"{names[word]} [{self._test(word)}]" for word in self.words]
        statements += (
            f"{names[governor]} -[{_label(relation)}]-> {names[word]}"
            for word, governor, relation in self.arcs
        )
        statements += self._order()
        return f"pattern {{ {'; '.join(statements)} }}" if statements else ""

    def _role(self, word: int) -> str | None:
        relation = next((arc.relation for arc in self.arcs if arc.word == word), "")
        return _ROLES.get(relation, _ROLES.get(relation.partition(":")[0]))

    def _word_class(self, word: int) -> str:
        if word not in self.words:
            return "Head"
        analysis, is_any = self.example.analysis, self.words[word] == ANY_WORD
        tag = (analysis.upos or analysis.tags)[word]
        return "Word" if is_any else _CLASSES.get(tag or "", "Word")

    def _test(self, word: int) -> str:
        return criteria(self.example, word)[self.words.get(word, ANY_WORD)].test

    def _order(self) -> Iterable[str]:
        names, is_free = self.names, self.arrangement is Arrangement.LINKED and self.arcs
        for first, second in self._twins() if is_free else itertools.pairwise(self.words):
            if self.arrangement is not Arrangement.AS_FAR_APART:
                yield f"{names[first]} << {names[second]}"
            elif second - first == 1:
                yield f"{names[first]} < {names[second]}"
            else:
                yield f"delta({names[first]}, {names[second]}) = {second - first}"

    def _twins(self) -> Iterable[tuple[int, int]]:
        """Sisters of which the pattern asks the same. Unordered, they would give each hit twice."""

        def shape(arc: Arc) -> str:
            below = sorted(shape(other) for other in self.arcs if other.governor == arc.word)
            return f"({arc.relation} [{self._test(arc.word)}] {' '.join(below)})"

        alike = dict[tuple[int, str], list[int]]()
        for arc in self.arcs:
            alike.setdefault((arc.governor, shape(arc)), []).append(arc.word)
        return itertools.chain(*map(itertools.pairwise, alike.values()))


def _path_up(word: int, above: Mapping[int, Arc]) -> list[int]:
    """The word and its ancestors. A tree that is partly checked and partly parsed may circle."""
    path = [word]
    while (arc := above.get(path[-1])) and arc.governor not in path:
        path.append(arc.governor)
    return path


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _value(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z]\w*|\d+", text, re.ASCII) else _quoted(text)


def _in_any_case(form: str) -> str:
    """The word with any capitals, and with a straight or a curly apostrophe."""
    if form.lower() == form.upper():
        return _quoted(form)
    expression = re.sub("['’]", "['’]", escaped(form)).replace("/", r"\/")
    return f"/{expression}/i"


def _label(relation: str) -> str:
    return relation if re.fullmatch(r"[A-Za-z][\w:]*", relation, re.ASCII) else _quoted(relation)
