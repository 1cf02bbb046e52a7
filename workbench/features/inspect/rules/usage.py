"""The table of rules: how often each fires, its conflicts, and what makes it redundant."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.core.steps import Progress, Steps
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.tuple_index import Places, slots_of
from workbench.grammar.rule_editing import Rule, listed, table_of
from workbench.grammar.rules import Prohibition, Rules, SemiLocalRule
from workbench.reporting.figures import Cell, Column, Table

_COLUMNS = (
    Column("Rule"),
    Column(
        "Fires %", 2, "The share of a sentence's strings that it alone would prune, in a sample."
    ),
    Column("Conflicts", 0, "The annotated sentences that contradict it."),
    Column("Covered by", about="Another rule that makes this one redundant."),
    Column("Origin"),
    Column("Reason"),
)


@dataclass(frozen=True, eq=False)
class Usage:
    fires: float  # percent of a sentence's strings within the limits, on average
    conflicts: Places  # of the annotated sentences
    covered_by: str | None  # the text of a rule


def measure_usage(corpus: CorpusStrings, rules: Rules) -> Steps[dict[str, Usage]]:
    """Each rule's usage, by its text. One that is disabled is measured as if it were not."""
    covering, usage = redundancies(rules, corpus.tagset), {}
    for done, rule in enumerate(listed(rules)):
        yield Progress("Measuring the rules", done, len(listed(rules)))
        fires = _fires(corpus, rule, Rules(limits=rules.limits))
        usage[str(rule)] = Usage(fires, corpus.excluded_by(rule), covering.get(str(rule)))
    return usage


def rule_table(rules: Sequence[Rule], usage: Mapping[str, Usage]) -> Table:
    """A row's key is the rule's text. A rule that has not been measured yet has blanks."""

    def measures(rule: Rule) -> tuple[Cell, ...]:
        if (found := usage.get(str(rule))) is None:
            return None, None, None
        return found.fires, len(found.conflicts), found.covered_by

    rows = [(str(rule), *measures(rule), rule.origin, rule.reason) for rule in rules]
    return Table("Rules", _COLUMNS, rows, keys=[str(rule) for rule in rules])


def redundancies(rules: Rules, tagset: Tagset) -> dict[str, str]:
    """By a rule's text, that of an enabled rule that forbids all that it does.

    Of rules that forbid the same, the first is not redundant.
    """
    slots = {rule: [frozenset(tagset.expand(p)) for p in rule.symbols] for rule in listed(rules)}
    order = {rule: place for place, rule in enumerate(slots)}
    # A rule can be covered only by one that may open with one of its own first two symbols.
    opening_with: dict[str, list[Rule]] = {}
    for rule in slots:
        for symbol in slots[rule][0] if rule.enabled else ():
            opening_with.setdefault(symbol, []).append(rule)

    def coverers(rule: Rule) -> Iterator[Rule]:
        for slot in slots[rule][:2]:
            for other in opening_with.get(min(slot, default=""), ()):
                twin = slots[other] == slots[rule] and rule.enabled and order[other] >= order[rule]
                if (
                    type(other) is type(rule)
                    and not twin
                    and _covers(other, slots[other], slots[rule])
                ):
                    yield other

    return {str(rule): str(other) for rule in slots if (other := next(coverers(rule), None))}


def _covers(rule: Rule, own: Sequence[frozenset[str]], other: Sequence[frozenset[str]]) -> bool:
    if isinstance(rule, SemiLocalRule):
        return own[0] >= other[0] and own[1] <= other[1]
    starts = range(len(other) - len(own) + 1)
    return any(all(map(frozenset.issuperset, own, other[start:])) for start in starts)


def _fires(corpus: CorpusStrings, rule: Rule, unruled: Rules) -> float:
    if isinstance(rule, Prohibition):
        sample = corpus.sample(unruled)
        return float(sample.shares[sample.index.holding(slots_of(rule, corpus.tagset))].sum())
    return corpus.share_pruned(unruled, table_of([replace(rule, enabled=True)], unruled.limits))
