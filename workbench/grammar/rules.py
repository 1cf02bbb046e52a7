"""The Prohibition Table, the semi-local rules and the limits."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Span
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, START, Tagset
from workbench.grammar.strings import string_of

MAX_SEMI_LOCAL_RULES = 4
"""Each one that is enabled doubles the lattice's states."""


@dataclass(frozen=True)
class Prohibition:
    """A pair or triple that may not occur. Its symbols may be `*` or `@class`."""

    symbols: tuple[str, ...]
    reason: str = ""
    origin: str = "user"
    enabled: bool = True

    def __post_init__(self) -> None:
        if len(self.symbols) not in (2, 3):
            raise WorkbenchError(f"a prohibition has 2 or 3 symbols, not {len(self.symbols)}")

    @functools.cached_property
    def is_plain(self) -> bool:
        """Whether it is one tuple, with no wildcard or class."""
        return not any(each == ANY_TAG or each.startswith(CLASS_PREFIX) for each in self.symbols)

    def __str__(self) -> str:
        return " ".join(self.symbols)


@dataclass(frozen=True)
class SemiLocalRule:
    """After `opener`, the pre-subject or the subject needs `closer` before it ends."""

    opener: str
    closer: str
    reason: str = ""
    origin: str = "user"
    enabled: bool = True

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.opener, self.closer

    def __str__(self) -> str:
        return f"after {self.opener} need {self.closer}"


@dataclass(frozen=True)
class Limits:
    """The most words of pre-subject and subject (`None`: any), and the words read past `]`."""

    pre_subject: int | None = 15
    subject: int | None = 12
    past: int = 3

    def __post_init__(self) -> None:
        if (self.pre_subject or 0) < 0 or self.past < 1:
            raise WorkbenchError(
                "the pre-subject limit is 0 or more, and the words past ] 1 or more"
            )
        if self.subject is not None and self.subject < 1:
            raise WorkbenchError("the subject limit is 1 word or more")

    def exceeded(self, subject: Span) -> Iterator[str]:
        lengths = (("pre-subject", subject[0]), ("subject", subject[1] - subject[0]))
        for (part, length), most in zip(lengths, (self.pre_subject, self.subject), strict=True):
            if most is not None and length > most:
                yield f"the {part} has {length} words, and the limit is {most}"


@dataclass(frozen=True)
class Violation:
    rule: Prohibition | SemiLocalRule | Limits
    message: str


@dataclass(frozen=True)
class Rules:
    prohibitions: tuple[Prohibition, ...] = ()
    semi_local: tuple[SemiLocalRule, ...] = ()
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        if sum(rule.enabled for rule in self.semi_local) > MAX_SEMI_LOCAL_RULES:
            raise WorkbenchError(f"at most {MAX_SEMI_LOCAL_RULES} semi-local rules can be enabled")

    def check(self, tagset: Tagset) -> None:
        """Raise if a rule names what the tagset lacks."""
        for pattern in {p for rule in self.prohibitions + self.semi_local for p in rule.symbols}:
            tagset.expand(pattern)

    def banned(self, tagset: Tagset) -> NDArray[np.bool_]:
        """By symbol number: whether the third symbol may not follow the first two.

        A string's first pair is looked up with the start symbol written twice.
        """
        banned = np.zeros((len(tagset.symbols),) * 3, dtype=np.bool_)
        for rule in self.prohibitions:
            if rule.enabled and START not in rule.symbols[1:]:
                axes = [list(map(tagset.symbols.index, tagset.expand(p))) for p in rule.symbols]
                cells: Any = [axis[0] for axis in axes] if rule.is_plain else np.ix_(*axes)
                banned.T[tuple(reversed(cells))] = True
        return banned

    def violations(
        self, tagset: Tagset, tags: Sequence[str | None], subject: Span | None, whole: bool = False
    ) -> list[Violation]:
        """The rules and limits that the string breaks. A `whole` one has no limits or cut."""
        string = string_of(tags, subject, None if whole else self.limits.past)
        held = {string[at : at + size] for size in (2, 3) for at in range(len(string))}
        found = [
            Violation(rule, f"the prohibition {rule}")
            for rule in self.prohibitions
            if rule.enabled
            and (rule.symbols in held if rule.is_plain else _occurs(tagset, rule, string))
        ]
        if subject is not None:
            parts = tags[: subject[0]], tags[subject[0] : subject[1]]
            found += [
                Violation(rule, f"the semi-local rule “{rule}”")
                for rule in self.semi_local
                if rule.enabled and any(_left_pending(tagset, rule, part) for part in parts)
            ]
            if not whole:
                found += [Violation(self.limits, why) for why in self.limits.exceeded(subject)]
        return found

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Rules":
        return cls(
            tuple(
                Prohibition(**r | {"symbols": tuple(r["symbols"])}) for r in data["prohibitions"]
            ),
            tuple(SemiLocalRule(**rule) for rule in data["semi_local"]),
            Limits(**data["limits"]),
        )


def _occurs(tagset: Tagset, rule: Prohibition, string: Sequence[str | None]) -> bool:
    slots = [tagset.expand(pattern) for pattern in rule.symbols]
    return any(
        all(string[start + offset] in slot for offset, slot in enumerate(slots))
        for start in range(len(string) - len(slots) + 1)
    )


def _left_pending(tagset: Tagset, rule: SemiLocalRule, tags: Sequence[str | None]) -> bool:
    openers, closers = tagset.expand(rule.opener), tagset.expand(rule.closer)
    pending = False
    for tag in tags:
        pending = tag in openers or (pending and tag is not None and tag not in closers)
    return pending
