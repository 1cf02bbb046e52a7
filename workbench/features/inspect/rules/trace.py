"""One sentence's strings before and after each rule."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import SUBJECT
from workbench.features.inspect.rules.examples import (
    EXACT_COUNTS,
    Example,
    Listing,
    count_text,
    pruned_examples,
)
from workbench.grammar.binding import binding
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Limits, Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.reporting.figures import Cell, Column, Table

MAX_TRACED_WORDS = 250
"""Beyond this, the number of strings may not fit a float."""

_SHOWN = 100
_COLUMNS = (
    Column("Rule"),
    Column("Before", 0, "The strings that the rules above it leave."),
    Column("Pruned", 0),
    Column("After", 0),
    Column("Correct string", about="Whether this rule forbids the annotated string."),
)


@dataclass(frozen=True)
class TraceStep:
    rule: Rule | Limits
    before: float
    after: float
    forbids_correct: bool


class Trace:
    def __init__(self, sentence: Sentence, lexicon: Lexicon, rules: Rules) -> None:
        if (count := len(sentence.words)) > MAX_TRACED_WORDS:
            raise WorkbenchError(f"a trace takes up to {MAX_TRACED_WORDS} words, not {count:,}")
        self.sentence, self._tagset = sentence, lexicon.tagset
        self.candidates = [lexicon.candidates(word) for word in sentence.words]
        rules = rules.for_sentence(sentence.words)
        # A rule about arcs or another label's spans does nothing to the main subject's strings.
        self._rules = rules.only(rule for rule in rules.on_strings if rule.label in ("", SUBJECT))
        free = CompiledRules.free(self._tagset.symbols, Limits(None, None, rules.limits.past))
        self._free = Lattice.of(free, [self.candidates], words=[sentence.words])
        counts = [float(self._free.under(grammar).counts()[0]) for grammar in self._grammars()]
        gold, broken = sentence.annotation, []
        self._is_checked = bool(gold and gold.main_subject_checked)
        if gold and self._is_checked:
            # Only a declarative is put to the paper's nets, which cut it and have limits.
            own, whole = binding(rules, gold), not sentence.declarative
            broken = own.violations(self._tagset, sentence.words, gold.tags, gold.spans, whole)
        steps: list[Rule | Limits] = [rules.limits, *self._rules.listed]
        self.steps = [
            TraceStep(rule, *pair, any(violation.rule == rule for violation in broken))
            for rule, pair in zip(steps, itertools.pairwise(counts), strict=True)
        ]

    def table(self) -> Table:
        """A row's key is its place in `steps`."""
        rows = [
            (
                "the limits" if isinstance(step.rule, Limits) else str(step.rule),
                _count(step.before),
                _count(step.before - step.after) or None,
                _count(step.after),
                ("forbidden" if step.forbids_correct else "allowed") if self._is_checked else None,
            )
            for step in self.steps
        ]
        first, last = self.steps[0].before, self.steps[-1].after
        caption = (
            f"{count_text(first)} strings before the rules, and {count_text(last)} after them."
        )
        if not last:
            caption += " With none left, the sentence is parsed without the rules."
        return Table("Trace", _COLUMNS, rows, caption, range(len(rows)))

    def strings(self, place: int) -> list[Listing]:
        """The strings that a step prunes, and those that it leaves."""
        step, words = self.steps[place], self.sentence.words
        before, after = map(self._free.under, itertools.islice(self._grammars(), place, place + 2))
        alone = self._rules.only(self._rules.listed[place - 1 : place] if place else [])
        pruned = pruned_examples(before, self.sentence, alone, self._tagset)
        drawn = after.sample(_SHOWN)
        left = [Example.of_string(words, drawn, at) for at in range(len(drawn))]
        shown, lost = list(itertools.islice(pruned, _SHOWN)), step.before - step.after
        return [self._listing("Pruned", shown, lost), self._listing("Left", left, step.after)]

    def _listing(self, title: str, examples: list[Example], count: float) -> Listing:
        note = "1 string." if count == 1 else f"{count_text(count)} strings."
        if len(examples) < count:
            note += f" {len(examples):,} of them are shown."
        return Listing(title, [self.sentence.id] * len(examples), lambda at: [examples[at]], note)

    def _grammars(self) -> Iterator[CompiledRules]:
        """The grammar with no rule, then with the limits, and then with each further rule."""
        yield self._free.grammar
        yield (grammar := CompiledRules.free(self._tagset.symbols, self._rules.limits))
        for rule in self._rules.listed:
            yield (grammar := grammar.adding(self._tagset, self._rules.only([rule])))


def _count(strings: float) -> Cell:
    return int(strings) if strings < EXACT_COUNTS else count_text(strings)
