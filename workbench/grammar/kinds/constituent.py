"""A word or tag that a constituent may not hold: `"shall" in subject`, `@verb in no-subject`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import SUBJECT
from workbench.grammar.rule import (
    CONSTITUENTS,
    NO_SUBJECT,
    PRE_SUBJECT,
    PREDICATE,
    Ban,
    Rule,
    RuleWording,
    span_name,
)
from workbench.grammar.vocabulary import Vocabulary, is_boundary, written_label

_WHERE = {
    PRE_SUBJECT: "before the main subject",
    PREDICATE: "after the main subject",
    NO_SUBJECT: "and no main subject",
}


@dataclass(frozen=True)
class ConstituentRule(Rule):
    KIND = "constituents"
    NAME = "rule"

    symbol: str
    constituent: str  # one of `CONSTITUENTS`, or a label
    reason: str = ""
    origin: str = "user"
    enabled: bool = True

    def __str__(self) -> str:
        return f"{self.symbol} in {self.constituent}"

    @classmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self | None:
        words, tags = [word.lower() for word in typed], {t.lower() for t in vocabulary.tagset.names}
        if words[:1] == ["prohibit"] and typed[0] not in vocabulary.tagset.names:
            typed, words = typed[1:], words[1:]
        if "in" not in words[1:]:
            return None
        at = len(words) - 1 - words[::-1].index("in") if words[1] != "in" or "in" in tags else 1
        name = "_".join(typed[at + 1 :])
        spellings = {re.sub("[-_]", "", each): each for each in CONSTITUENTS}
        constituent = spellings.get(re.sub("[-_]", "", name.lower())) or vocabulary.find_label(name)
        if "in" in tags and (not constituent or name.lower() in tags):  # as in Penn's `NN IN DT`
            return None
        if not constituent:
            names = dict.fromkeys((*CONSTITUENTS, *map(written_label, vocabulary.labels)))
            raise WorkbenchError(f"after “in” comes one of {', '.join(names)}")
        symbols = vocabulary.read(typed[:at])
        if len(symbols) != 1 or is_boundary(symbols[0]):
            raise WorkbenchError("before “in” comes one word, word list, tag or class")
        return cls(symbols[0], constituent)

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.symbol,)

    def with_terms(self, terms: Sequence[str]) -> Self:
        return replace(self, symbol=terms[0])

    @property
    def label(self) -> str:
        return "" if self.constituent in _WHERE else self.constituent

    def with_label(self, label: str) -> Self:
        return replace(self, constituent=written_label(label) or SUBJECT)

    def in_words(self, vocabulary: Vocabulary) -> RuleWording:
        word = vocabulary.described(self.symbol)
        if self.label:
            return RuleWording(span_name(self.label), "holds", word)
        return RuleWording("sentence", "has", f"{word} {_WHERE[self.constituent]}")

    def bans(self, vocabulary: Vocabulary) -> list[Ban]:
        constituent = SUBJECT if self.label else self.constituent
        return [Ban((vocabulary.slot(self.symbol),), self.label, constituent)]
