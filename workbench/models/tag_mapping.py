"""Puts the rules of a project that has changed the English tags back into those tags."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.corpus.retagging import from_english
from workbench.corpus.tagset import ANY_TAG, Tagset, default_tagset
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import is_boundary, names_words


@dataclass(frozen=True)
class TagMapping:
    """A tag that stands for no English one is left out."""

    tagset: Tagset

    @functools.cached_property
    def own_fine_tags(self) -> dict[str, str]:
        """The project's fine tag for each English one. Empty for an unrelated tagset."""
        return from_english(self.tagset)

    def english_tag(self, tag: str) -> str | None:
        """`None` if it stands for no English tag, or for several."""
        found = self._english_tags.get(tag, ())
        return found[0] if len(found) == 1 else None

    def english_rules(self, rules: Rules) -> Rules:
        """The rules in English tags, without semi-local ones whose tags stand for several."""
        found: list[Rule] = []
        for rule in rules.listed:
            readings = list(itertools.product(*map(self._patterns, rule.terms)))
            if len(readings) == 1 or not isinstance(rule, SemiLocalRule):
                found += map(rule.with_terms, readings)
        return rules.only(found)

    @functools.cached_property
    def _english_tags(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, dict[str, None]] = {}
        for english, own in self.own_fine_tags.items():
            found.setdefault(self.tagset.coarse[own], {})[default_tagset().coarse[english]] = None
        return {tag: tuple(english) for tag, english in found.items()}

    def _all_english(self, tags: Iterable[str]) -> tuple[str, ...]:
        return tuple(english for tag in tags for english in self._english_tags.get(tag, ()))

    def _patterns(self, symbol: str) -> tuple[str, ...]:
        """What a rule's symbol means among the English tags."""
        if symbol == ANY_TAG or is_boundary(symbol) or names_words(symbol):
            return (symbol,)
        tags, english = self._all_english(self.tagset.expand(symbol)), default_tagset()
        same_class = symbol[1:] in english.classes and symbol not in self.tagset.names
        return (symbol,) if same_class and {*tags} == {*english.expand(symbol)} else tags
