"""A relation that no governor has twice: `at most one obj`, `at most one det for NOUN`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, ROOT_RELATION, Arc
from workbench.corpus.tagset import ANY_TAG
from workbench.grammar.relations import read_relations
from workbench.grammar.rule import ArcRule, FoldedAnalysis, RuleWording, keyword
from workbench.grammar.vocabulary import Vocabulary

_FORM = re.compile(
    r"(?i)at most (?:one|1) (?P<relation>[^\s|,]+(?: ?[|,] ?[^\s|,]+)*)"
    r"(?: (?:for each|for|per) (?P<governor>\S+))?"
)


@dataclass(frozen=True)
class AtMostOneRule(ArcRule):
    """Several relations count together: `nsubj|csubj` allows one subject of either kind."""

    KIND = "at_most_one"
    NAME = "rule"
    IS_DEMAND = True

    relation: str
    governor: str = ANY_TAG
    reason: str = ""
    origin: str = "user"
    enabled: bool = True

    def __str__(self) -> str:
        governors = "" if self.governor == ANY_TAG else f" for {self.governor}"
        return f"at most one {self.relation}{governors}"

    @classmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self | None:
        # The Brown tagset has the tag AT, so it is the second word that tells.
        if len(typed) < 2 or typed[0].lower() != "at" or keyword(typed[1], vocabulary) != "most":
            return None
        if not (form := _FORM.fullmatch(" ".join(typed))):
            raise WorkbenchError(
                "this kind of rule reads “at most one obj” or, for some governors only, "
                "“at most one obj for VERB”"
            )
        relations = read_relations(form["relation"], vocabulary.relations())
        if str(relations) == ROOT_RELATION:
            raise WorkbenchError("every tree has just one root, so that needs no rule")
        governor = vocabulary.word_term(form["governor"] or ANY_TAG)
        if relations.is_complement and governor == ANY_TAG:
            raise WorkbenchError(
                "the relations count together, so that would forbid nearly every tree; "
                "name a relation, as in “at most one obj”, or a governor after “for”"
            )
        return cls(str(relations), governor)

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.governor,)

    def with_terms(self, terms: Sequence[str]) -> Self:
        return replace(self, governor=terms[0])

    def in_words(self, vocabulary: Vocabulary) -> RuleWording:
        topic = self.relations.described()
        if self.relations.is_complement:
            topic = f"word with {topic}"
        rest = "shares its governor with another"
        if self.governor != ANY_TAG:
            rest += f", if that governor is {vocabulary.described(self.governor)}"
        return RuleWording(topic, "", rest)

    def breaches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[list[Arc]]:
        relations, by_governor = self.relations, defaultdict(list)
        for arc in analysis.arcs:
            if arc.relation in relations and arc.governor != ROOT:
                by_governor[arc.governor].append(arc)
        return [
            arcs
            for governor, arcs in by_governor.items()
            if len(arcs) > 1 and analysis.has(self.governor, governor, vocabulary)
        ]

    def covers(self, other: ArcRule, vocabulary: Vocabulary) -> bool:
        return (
            isinstance(other, AtMostOneRule)
            and self.relations.includes(other.relations)
            and vocabulary.includes(self.governor, other.governor)
        )
