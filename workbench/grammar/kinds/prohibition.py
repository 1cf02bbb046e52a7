"""A pair or triple that may not occur: `DET VERB`, `"of" ]`, `[:object PREP`."""

import contextlib
import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, CLOSE, OPEN, START
from workbench.grammar.rule import Ban, FoldedAnalysis, MatchedPlaces, Rule, keyword, span_name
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

    def meaning(self, vocabulary: Vocabulary) -> str:
        forbidden = self._forbidden(vocabulary)
        return f"{forbidden}, except in a question" if self.spares_questions else forbidden

    def _forbidden(self, vocabulary: Vocabulary) -> str:
        symbols = self._unlabelled

        def words(first: int, end: int | None = None) -> str:
            named = (vocabulary.described(s) for s in symbols[first:end] if s != START)
            return ", then ".join(named)

        if not self.can_occur:
            return "nothing"
        opening = symbols.index(OPEN) if OPEN in symbols else -1
        closing = symbols.index(CLOSE) if CLOSE in symbols else len(symbols)
        if OPEN not in symbols and CLOSE not in symbols:
            if START in symbols:
                return f"a sentence that starts with {words(0)}, outside the main subject"
            return f"{words(0)}, with no edge of the main subject in between"
        before, inside = words(0, max(opening, 0)), words(opening + 1, closing)
        after = words(closing + 1)
        edge = "ends with" if opening < 0 else "is just" if CLOSE in symbols else "starts with"
        conditions = []
        if before:
            at_start = " at the start of the sentence" if START in symbols else ""
            conditions.append(f"comes right after {before}{at_start}")
        elif START in symbols:
            conditions.append("opens the sentence")
        if inside:
            conditions.append(f"{edge} {inside}")
        if after:
            conditions.append(f"is followed by {after}")
        return f"{span_name(self.label)} that {' and '.join(conditions)}"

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
