"""A pair or triple that may not occur: `DET VERB`, `"of" ]`, `[:object PREP`."""

import contextlib
import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, CLOSE, OPEN, START
from workbench.grammar.rule import (
    Ban,
    FoldedAnalysis,
    MatchedPlaces,
    Rule,
    RuleWording,
    keyword,
    span_name,
)
from workbench.grammar.vocabulary import (
    Vocabulary,
    is_boundary,
    names_words,
    split_label,
    with_label,
)

EXCEPT_QUESTIONS = "except questions"

_SHAPES = ("<[*]***", "<*[**]", "<**[*")
"""Strings that between them hold every possible pair and triple, with `*` for each word."""


@dataclass(frozen=True)
class Prohibition(Rule):
    KIND = "prohibitions"
    NAME = "prohibition"

    symbols: tuple[str, ...]
    reason: str = ""
    origin: str = "user"
    enabled: bool = True
    spares_questions: bool = False

    def __post_init__(self) -> None:
        if len(self.symbols) not in (2, 3):
            raise WorkbenchError(
                f"a prohibition has 2 or 3 symbols, as DET VERB has, not {len(self.symbols)}"
            )

    def __str__(self) -> str:
        tuple_text = " ".join(self.symbols)
        return f"{tuple_text} {EXCEPT_QUESTIONS}" if self.spares_questions else tuple_text

    @classmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self:
        """Also reads `(A, B)`, `[A]` and `["A", "B"]`. A bare hypertag takes the other's label."""
        if typed and keyword(typed[0], vocabulary) == "prohibit":
            typed = typed[1:]
        ending = [keyword(word, vocabulary) for word in typed[-2:]]
        if spares_questions := ending == EXCEPT_QUESTIONS.split():
            typed = typed[:-2]
        listed = tuple(map(vocabulary.symbol, _json_strings(" ".join(typed))))
        rule = cls(listed or vocabulary.read(typed), spares_questions=spares_questions)
        if spares_questions and rule.label:
            raise WorkbenchError(f"a rule that names a label cannot end in “{EXCEPT_QUESTIONS}”")
        if START in rule.symbols[1:]:
            raise WorkbenchError(f"{START} opens a string, so it can only come first")
        if len({split_label(symbol)[1] for symbol in rule.symbols} - {""}) > 1:
            raise WorkbenchError("a rule names the hypertags of one label only")
        return rule.with_label(rule.label)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "symbols": tuple(data["symbols"])})

    @property
    def terms(self) -> tuple[str, ...]:
        return self.symbols

    @property
    def key(self) -> tuple[str, ...]:
        return self.symbols

    def with_terms(self, terms: Sequence[str]) -> Self:
        return replace(self, symbols=tuple(terms))

    @functools.cached_property
    def label(self) -> str:
        return max(split_label(symbol)[1] for symbol in self.symbols)

    @property
    def binds_questions(self) -> bool:
        return not self.spares_questions

    def with_label(self, label: str) -> Self:
        labelled = self.with_terms([with_label(symbol, label) for symbol in self._unlabelled])
        return replace(labelled, spares_questions=False) if label else labelled

    @functools.cached_property
    def is_plain(self) -> bool:
        """Whether it is one tuple of tags and hypertags, such as a net has a link for."""
        return not any(
            each == ANY_TAG or each.startswith(CLASS_PREFIX) or names_words(each)
            for each in self.symbols
        )

    @property
    def can_occur(self) -> bool:
        shape = "".join(each if is_boundary(each) else ANY_TAG for each in self._unlabelled)
        return any(shape in whole for whole in _SHAPES)

    def in_words(self, vocabulary: Vocabulary) -> RuleWording:
        def words(symbols: Sequence[str]) -> str:
            return " and then ".join(map(vocabulary.described, symbols))

        symbols = [symbol for symbol in self._unlabelled if symbol != START]
        at_start = " at the start of the sentence" if START in self.symbols else ""
        edges = [place for place, symbol in enumerate(symbols) if symbol in (OPEN, CLOSE)]
        exception = "except in a question" if self.spares_questions else ""
        span = functools.partial(RuleWording, span_name(self.label), exception=exception)
        if not self.can_occur:
            return RuleWording(
                "string", "holds", f"{' '.join(self.symbols)}, with or without this rule"
            )
        if not edges and at_start:
            rest = f"{words(symbols)}, outside the main subject"
            return RuleWording("sentence", "starts with", rest, exception)
        if not edges:
            rest = f"{words(symbols)}, with no edge of the main subject in between"
            return RuleWording("sentence", "has", rest, exception)
        if len(edges) == 2:
            return span("is just", words(symbols[1:-1]))
        left, right = words(symbols[: edges[0]]), words(symbols[edges[0] + 1 :])
        if CLOSE in symbols and left:
            return span("ends with", f"{left}, right before {right}" if right else left)
        if CLOSE in symbols:
            return span("is followed by", right)
        if right:
            return span("starts with", f"{right}, right after {left}" if left else right + at_start)
        return span("comes right after", left + at_start) if left else span("opens", "the sentence")

    def bans(self, vocabulary: Vocabulary) -> list[Ban]:
        return [Ban(tuple(map(vocabulary.slot, self.symbols)), self.label)]

    def matches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[MatchedPlaces]:
        # A table may have thousands of plain tuples, and a string holds few of them.
        if self.is_plain and not self.label and self.symbols not in analysis.tuples:
            return []
        return super().matches(analysis, vocabulary)

    @property
    def _unlabelled(self) -> list[str]:
        return [split_label(symbol)[0] for symbol in self.symbols]


def _json_strings(text: str) -> list[str]:
    """The items of a JSON array of several strings. `["of"]` is a subject of that one word."""
    with contextlib.suppress(ValueError, RecursionError):
        items = json.loads(text)
        if isinstance(items, list) and len(items) > 1 and all(isinstance(s, str) for s in items):
            return [each.encode(errors="replace").decode() or '""' for each in items]
    return []
