"""A tag that needs another before its constituent ends: `after REL need @verb`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import Tagset
from workbench.grammar.rule import Ban, FoldedAnalysis, MatchedPlaces, Rule, RuleWording, keyword
from workbench.grammar.vocabulary import Vocabulary, is_boundary

MAX_SEMI_LOCAL_RULES = 4
"""Each one that is enabled doubles the lattice's states."""

_ENDS_OF_VERBLESS_CLAUSES = "ADJ", "ADV", "COMMA"
"""These English tags meet the shipped rule too, or it would forbid “If possible [we] stop.”"""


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

    def __str__(self) -> str:
        return f"after {self.opener} need {self.closer}"

    @classmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self | None:
        match [keyword(word, vocabulary) for word in typed]:
            case ["after", _, "need" | "needs", _]:
                terms = opener, closer = [vocabulary.symbol(word) for word in typed[1::2]]
                if any(is_boundary(t) or vocabulary.slot(t).words is not None for t in terms):
                    raise WorkbenchError(
                        "a semi-local rule names tags or classes, not hypertags or words"
                    )
                return cls(opener, closer)
            case ["after", *_]:
                raise WorkbenchError("a semi-local rule reads “after A need B”")
        return None

    @property
    def terms(self) -> tuple[str, ...]:
        return self.opener, self.closer

    def with_terms(self, terms: Sequence[str]) -> Self:
        return replace(self, opener=terms[0], closer=terms[1])

    @property
    def _is_shipped(self) -> bool:
        return self.origin == "default"

    @property
    def binds_questions(self) -> bool:
        """The shipped rule, that a clause opener needs a verb, would forbid “[Which one] leaks?”"""
        return not self._is_shipped

    def closers(self, tagset: Tagset) -> tuple[str, ...]:
        """The tags that meet the demand."""
        others = _ENDS_OF_VERBLESS_CLAUSES if self._is_shipped else ()
        return (*tagset.expand(self.closer), *(tag for tag in others if tag in tagset.names))

    def in_words(self, vocabulary: Vocabulary) -> RuleWording:
        opener, closer = map(vocabulary.described, self.terms)
        if self._is_shipped:
            closer += ", an adjective, an adverb or a comma"
        rest = f"{opener} without {closer} after it"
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
