"""Where several parsers' analyses of one sentence differ, in what is being worked on."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

from workbench.core.direction import isolated
from workbench.corpus.analysis import ROOT, Arc, Kind
from workbench.corpus.checked import TREE
from workbench.corpus.spans import LabelledSpan
from workbench.features.annotate.offer import Offer
from workbench.models.parse import Parse
from workbench.services.shown import is_shown

OWN_PARSER = "Own parser"
_MOST_TOLD = 3  # of one parser's spans
_WORDS_AT_AN_EDGE = 2

Claim: TypeAlias = Arc | LabelledSpan


def comparable(claim: Claim) -> Claim:
    """Without what parsers only name differently: a clause's number, and the root's relation."""
    if isinstance(claim, LabelledSpan):
        return claim._replace(clause=None)
    return claim._replace(relation="root") if claim.governor == ROOT else claim


@dataclass(frozen=True)
class Disagreement:
    words: Sequence[str]
    claims: Sequence[tuple[str, frozenset[Claim]]]  # each parser's name, and its arcs or spans

    @classmethod
    def of(cls, offers: Iterable[Offer], labels: Collection[str]) -> Self | None:
        """`None` if they all agree. No labels means the main subject, and `TREE` the arcs."""
        offers = [offer for offer in offers if _gives(offer.parse, labels)]
        claims = [(parser, _claims(parse, labels)) for parser, parse in offers]
        if len({own for _, own in claims}) < 2:
            return None
        return cls(offers[0].parse.words, claims)

    @functools.cached_property
    def agreed(self) -> frozenset[Claim]:
        return frozenset.intersection(*(own for _, own in self.claims))

    @functools.cached_property
    def disputed(self) -> frozenset[Claim]:
        return frozenset.union(*(own for _, own in self.claims)) - self.agreed

    @property
    def agreed_share(self) -> float:
        return len(self.agreed) / max(len(own) for _, own in self.claims)

    @functools.cached_property
    def disputed_words(self) -> frozenset[int]:
        """The dependants of the arcs that differ, or the words that differ in the spans."""
        roles = [
            {role for claim in own - self.agreed for role in _roles(claim)}
            for _, own in self.claims
        ]
        return frozenset(word for word, _ in set.union(*roles) - set.intersection(*roles))

    def told(self, numbered: Sequence[Claim | None], word: int | None = None) -> str:
        """What each parser says of the arc of `word` or, without one, of the disputed spans.

        `numbered` are the alternatives, whose digits are given. `None` there is “no subject”.
        """
        if word is not None and word not in self.disputed_words:
            return "The parsers agree on this word. Tab goes to those that are underlined."
        digits: dict[Claim | None, str] = {}
        for number, claim in enumerate(numbered, 1):
            digits.setdefault(claim and comparable(claim), f" ({number})")
        parsers = defaultdict[str, list[str]](list)
        for parser, own in self.claims:
            told = sorted(
                (c for c in own - self.agreed if not isinstance(c, Arc) or c.word == word),
                key=lambda claim: min(_roles(claim)),
            )
            names = [self._name(claim) + digits.get(claim, "") for claim in told[:_MOST_TOLD]]
            if len(told) > _MOST_TOLD:
                names.append(f"and {len(told) - _MOST_TOLD} more")
            lack = "nothing else" if self.agreed and word is None else "none" + digits.get(None, "")
            parsers[", ".join(names) or lack].append(parser)
        lines = (f"{', '.join(names)}: {says}" for says, names in parsers.items())
        return ("\n" if word is None else "   ·   ").join(lines)

    def _name(self, claim: Claim) -> str:
        if isinstance(claim, Arc):
            if claim.governor == ROOT:
                return "the root"
            return f"{claim.relation} of “{isolated(self.words[claim.governor])}”"
        words = list(self.words[slice(*claim.span)])
        if len(words) > 2 * _WORDS_AT_AN_EDGE + 1:
            words[_WORDS_AT_AN_EDGE:-_WORDS_AT_AN_EDGE] = "…"
        name = f"{claim.label} “{isolated(' '.join(words))}”"
        has_twin = any(other != claim and other[:2] == claim[:2] for other in self.disputed)
        if has_twin and claim.head is not None:
            name += f" with the head “{isolated(self.words[claim.head])}”"
        return name


def _gives(parse: Parse, labels: Collection[str]) -> bool:
    """A parser that did not look for something cannot disagree about it."""
    if TREE in labels:
        return bool(parse.governors)
    return parse.labels.issuperset(labels) and parse.kind is not Kind.TAGS_ONLY


def _claims(parse: Parse, labels: Collection[str]) -> frozenset[Claim]:
    if TREE in labels:
        return frozenset(map(comparable, parse.arcs))
    return frozenset(comparable(span) for span in parse.spans if is_shown(span, labels))


def _roles(claim: Claim) -> list[tuple[int, str]]:
    """Each word that the claim is about, with what it says of that word."""
    if isinstance(claim, Arc):
        return [(claim.word, f"{claim.relation} of {claim.governor}")]
    heads = [] if claim.head is None else [(claim.head, f"head of {claim.label}")]
    return [*((word, claim.label) for word in range(*claim.span)), *heads]
