"""A tag that needs another before its constituent ends: `after REL need @verb`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import Tagset
from workbench.grammar.rule import Ban, FoldedAnalysis, MatchedPlaces, Rule, RuleWording, keyword
from workbench.grammar.vocabulary import Vocabulary, is_boundary

MAX_SEMI_LOCAL_RULES = 4
"""Each one that is enabled doubles the lattice's states."""


@dataclass(frozen=True)
class SemiLocalRule(Rule):
    """It reaches further than a ban can, so the lattices keep a state for it."""

    KIND = "semi_local"
    NAME = "semi-local rule"
    IS_DEMAND = True

    opener: str
    closer: str
    reason: str = ""
    origin: str = "user"
    enabled: bool = True
    other_closers: tuple[str, ...] = ()  # Any of these will do instead.

    def __str__(self) -> str:
        return f"after {self.opener} need {' or '.join(self.terms[1:])}"

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        rule = cls(**data)
        return rule.with_terms(rule.terms)  # JSON has lists for tuples.

    @classmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self | None:
        match [keyword(word, vocabulary) for word in typed]:
            case ["after", _, "need" | "needs", _, *more] if more[::2] == ["or"] * len(more[1::2]):
                terms = opener, closer, *others = [vocabulary.symbol(word) for word in typed[1::2]]
                if any(is_boundary(t) or vocabulary.slot(t).words is not None for t in terms):
                    raise WorkbenchError(
                        "a semi-local rule names tags or classes, not hypertags or words"
                    )
                return cls(opener, closer, other_closers=tuple(others))
            case ["after", *_]:
                raise WorkbenchError(
                    "a semi-local rule reads “after A need B” or “after A need B or C”"
                )
        return None

    @property
    def terms(self) -> tuple[str, ...]:
        return self.opener, self.closer, *self.other_closers

    def with_terms(self, terms: Sequence[str]) -> Self:
        return replace(self, opener=terms[0], closer=terms[1], other_closers=tuple(terms[2:]))

    @property
    def binds_questions(self) -> bool:
        """The shipped rule, that a clause opener needs a verb, would forbid “[Which one] leaks?”"""
        return self.origin != "default"

    def closers(self, tagset: Tagset) -> tuple[str, ...]:
        """The tags that meet the demand."""
        return tuple(tag for term in self.terms[1:] for tag in tagset.expand(term))

    def in_words(self, vocabulary: Vocabulary) -> RuleWording:
        opener, *closers = map(vocabulary.described, self.terms)
        rest = f"{opener} without {' or '.join(closers)} after it"
        return RuleWording("main subject or pre-subject", "holds", rest)

    def bans(self, vocabulary: Vocabulary) -> list[Ban]:
        return []

    def matches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[MatchedPlaces]:
        """The openers that are left waiting. A word without a tag may be the closer."""
        tagset = vocabulary.tagset
        openers, closers = tagset.expand(self.opener), self.closers(tagset)
        first, end = analysis.subject or (0, 0)
        unmet = []
        for part in (range(first), range(first, end)):
            waiting: set[int | str] = set()
            for word in part:
                if (tag := analysis.tags[word]) is None or tag in closers:
                    waiting.clear()
                if tag in openers:
                    waiting.add(word)
            unmet.append(frozenset(waiting))
        return [places for places in unmet if places]
