"""The table of rules: what each prunes, its conflicts, and what makes it redundant."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.core.steps import Progress, Steps
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.corpus_strings import PRUNES, CorpusStrings
from workbench.features.inspect.rules.effects import EFFECT, Effect
from workbench.features.inspect.rules.tuple_index import Indexes
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rule import ArcRule, Ban, Rule
from workbench.grammar.rule_editing import alone
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import Slot
from workbench.reporting.figures import Cell, Column, Table

CONFLICTS = Column("Conflicts", 0, "The annotated sentences that contradict it.")

_COLUMNS = (
    Column("Rule"),
    EFFECT,
    PRUNES,
    CONFLICTS,
    Column("Reason"),
    Column("Origin"),
    Column("Covered by", about="Another rule that makes this one redundant."),
)


@dataclass(frozen=True, eq=False)
class Usage:
    prunes: float | None  # `None` for a rule on arcs
    conflicts: Indexes  # of the annotated sentences
    covered_by: str | None  # the text of a rule


def measure_usage(corpus: CorpusStrings, rules: Rules) -> Steps[dict[str, Usage]]:
    """Each rule's usage, by its text. One that is disabled is measured as if it were not."""
    covering, usage = redundancies(rules, corpus.tagset), {}
    for done, rule in enumerate(rules.listed):
        yield Progress("Measuring the rules", done, len(rules.listed))
        own, text = alone(rules, [rule]), str(rule)
        prunes = None if isinstance(rule, ArcRule) else corpus.prunes(own)
        usage[text] = Usage(prunes, corpus.correct.breaking(own), covering.get(text))
    return usage


def rule_table(
    rules: Sequence[Rule],
    usage: Mapping[str, Usage],
    effects: Mapping[str, Effect],
    brief: bool = False,
) -> Table:
    """A row's key is the rule's text. A rule that has not been measured yet has blanks.

    A `brief` table lacks Origin and Covered by.
    """

    def row(rule: Rule) -> tuple[Cell, ...]:
        measured, effect = usage.get(text := str(rule)), effects.get(text)
        counts = (measured.prunes, len(measured.conflicts)) if measured else (None, None)
        notes = rule.reason, rule.origin, measured.covered_by if measured else None
        return text, str(effect) if effect else None, *counts, *notes

    end = -2 if brief else None
    return Table("Rules", _COLUMNS[:end], [row(r)[:end] for r in rules], keys=[*map(str, rules)])


def redundancies(rules: Rules, tagset: Tagset) -> dict[str, str]:
    """For each redundant rule, an enabled rule that forbids all that it does, both as text.

    Of rules that forbid the same, the first is not redundant.
    """
    vocabulary = rules.vocabulary(tagset)
    bans = {rule: rule.bans(vocabulary) for rule in rules.listed}
    slots = {rule: list(map(vocabulary.slot, rule.terms)) for rule in rules.listed}
    order = {rule: place for place, rule in enumerate(rules.listed)}
    # A rule can be covered only by one that may open with one of its own symbols.
    opening_with = defaultdict[str, list[Rule]](list)
    for rule in rules.enabled:
        for symbol in slots[rule][0].symbols:
            opening_with[symbol].append(rule)

    def covers(wide: Rule, narrow: Rule) -> bool:
        if isinstance(wide, ArcRule) and isinstance(narrow, ArcRule):
            return wide.covers(narrow, vocabulary)
        if narrow.binds_questions and not wide.binds_questions:
            return False
        if isinstance(wide, SemiLocalRule) and isinstance(narrow, SemiLocalRule):
            is_stricter = set(wide.closers(tagset)) <= set(narrow.closers(tagset))
            return is_stricter and slots[wide][0].includes(slots[narrow][0])
        covered = [any(_covers(other, ban) for other in bans[wide]) for ban in bans[narrow]]
        return bool(covered) and all(covered)

    def coverers(rule: Rule) -> Iterator[Rule]:
        for slot in slots[rule][:2]:
            for other in opening_with[min(slot.symbols, default="")]:
                comes_first = rule.enabled and order[rule] <= order[other]
                if covers(other, rule) and not (comes_first and covers(rule, other)):
                    yield other

    return {str(rule): str(other) for rule in slots if (other := next(coverers(rule), None))}


def _covers(wide: Ban, narrow: Ban) -> bool:
    starts = range(len(narrow.slots) - len(wide.slots) + 1)
    return (wide.label, wide.constituent) == (narrow.label, narrow.constituent) and any(
        all(map(Slot.includes, wide.slots, narrow.slots[start:])) for start in starts
    )
