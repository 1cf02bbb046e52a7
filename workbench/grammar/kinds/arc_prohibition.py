"""An arc that may not occur: `VERB -[det]-> *`, `* -[case]-> "in" after`, `* -[root]-> DET`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, ROOT_RELATION, Arc
from workbench.corpus.tagset import ANY_TAG
from workbench.grammar.relations import ANY_RELATION, read_relations
from workbench.grammar.rule import ArcRule, FoldedAnalysis, RuleWording, keyword
from workbench.grammar.vocabulary import QUOTED, Vocabulary

BEFORE, AFTER = "before", "after"

# A word processor may have turned the hyphens into dashes, and `->` into an arrow.
_DASH = "[-–—]"
_POINT = f"(?:{_DASH}{{1,2}}>|→)"
_ARROW = re.compile(rf"{_DASH}{{1,2}}\s?\[(?P<relation>[^\[\]]*)\]\s?{_POINT}|{_POINT}")
_PART_OF_AN_ARROW = re.compile(rf"{_POINT}|\]>|(?:^|[\s<]){_DASH}\[")
_FORM = "a rule on arcs reads “GOVERNOR -[relation]-> DEPENDANT”, as VERB -[det]-> * does"


@dataclass(frozen=True)
class ArcProhibition(ArcRule):
    KIND = "arcs"
    NAME = "prohibition"

    governor: str  # Only `*` takes in the arc to the root, which comes from no word.
    relation: str
    dependant: str
    side: str = ""  # where the dependant stands: `BEFORE` or `AFTER` its governor, or anywhere
    reason: str = ""
    origin: str = "user"
    enabled: bool = True

    def __str__(self) -> str:
        return f"{self.governor} -[{self.relation}]-> {self.dependant} {self.side}".rstrip()

    @classmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self | None:
        if typed and keyword(typed[0], vocabulary) == "prohibit":
            typed = typed[1:]
        # Words and tags are hidden while the arrow is sought, since one may look like it.
        text, tags = " ".join(typed), vocabulary.tagset.names
        hidden = " ".join("x" * len(each) if each in tags else each for each in typed)
        hidden = re.sub(QUOTED, lambda word: "x" * len(word[0]), hidden)
        if not _PART_OF_AN_ARROW.search(hidden):
            return None
        arrows = list(_ARROW.finditer(hidden))
        if len(arrows) != 1 or re.search(r"[\[\]]", _ARROW.sub("", hidden)):
            raise WorkbenchError(_FORM)
        (arrow,) = arrows
        left, right = text[: arrow.start()].split(), text[arrow.end() :].split()
        side = keyword(right.pop(), vocabulary) if len(right) == 2 else ""
        if len(left) != 1 or len(right) != 1:
            raise WorkbenchError(f"{_FORM}; each end is one tag, class, word, word list or *")
        if side not in ("", BEFORE, AFTER):
            raise WorkbenchError(
                f"only “{BEFORE}” or “{AFTER}” may follow the dependant, for the side of its "
                "governor on which it stands"
            )
        named = ANY_RELATION if arrow["relation"] is None else text[slice(*arrow.span("relation"))]
        relations = read_relations(named, vocabulary.relations())
        if left[0].lower() == ROOT_RELATION and left[0] not in tags:
            raise WorkbenchError(_how_to_name_the_root(right[0]))
        governor, dependant = vocabulary.word_term(left[0]), vocabulary.word_term(right[0])
        if str(relations) == ROOT_RELATION and (governor != ANY_TAG or side):
            raise WorkbenchError(_how_to_name_the_root(governor if dependant == "*" else dependant))
        if (governor, str(relations), dependant, side) == (ANY_TAG, ANY_RELATION, ANY_TAG, ""):
            raise WorkbenchError("that would forbid every arc; name a relation, an end or a side")
        return cls(governor, str(relations), dependant, side)

    @property
    def terms(self) -> tuple[str, ...]:
        return self.governor, self.dependant

    def with_terms(self, terms: Sequence[str]) -> Self:
        return replace(self, governor=terms[0], dependant=terms[1])

    @property
    def binds_root(self) -> bool:
        """Whether its governor and side take in the arc to the root, which has neither."""
        return self.governor == ANY_TAG and not self.side

    def in_words(self, vocabulary: Vocabulary) -> RuleWording:
        governor, dependant = ("" if t == ANY_TAG else vocabulary.described(t) for t in self.terms)
        relations, place = self.relations, governor and f"depends on {governor}"
        if self.side:
            own = f"{governor} that governs it" if governor else "its governor"
            place = f"stands {self.side} {own}"
        if relations.is_complement:
            has = f"has {relations.described()}" if relations.names or not place else ""
            rest = " and ".join(filter(None, (has, place)))
            return RuleWording("word", "", f"that is {dependant} {rest}" if dependant else rest)
        rest = " that ".join(filter(None, (dependant and f"is {dependant}", place)))
        return RuleWording(relations.described(), "", rest or "is allowed")

    def breaches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[list[Arc]]:
        def is_forbidden(arc: Arc) -> bool:
            if not analysis.has(self.dependant, arc.word, vocabulary):
                return False
            if arc.governor == ROOT:
                return self.binds_root
            is_on_side = self.side in ("", side_of(arc))
            return is_on_side and analysis.has(self.governor, arc.governor, vocabulary)

        relations = self.relations
        return [[arc] for arc in analysis.arcs if arc.relation in relations and is_forbidden(arc)]

    def covers(self, other: ArcRule, vocabulary: Vocabulary) -> bool:
        return (
            isinstance(other, ArcProhibition)
            and self.side in ("", other.side)
            and (self.binds_root or not other.binds_root)
            and self.relations.includes(other.relations)
            and all(map(vocabulary.includes, self.terms, other.terms))
        )


def side_of(arc: Arc) -> str:
    """Whether the dependant stands `BEFORE` or `AFTER` its governor. The root has no side."""
    if arc.governor == ROOT:
        return ""
    return BEFORE if arc.word < arc.governor else AFTER


def _how_to_name_the_root(dependant: str) -> str:
    return (
        "the root has no governor and no side, so a rule about it reads "
        f"* -[{ROOT_RELATION}]-> {dependant[:40]}"
    )
