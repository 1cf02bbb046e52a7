"""Changes to a table of rules. Two rules are the same rule if they have the same text."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import ANY_TAG, CLOSE, OPEN, START
from workbench.grammar.rules import Limits, Prohibition, Rules, SemiLocalRule

Rule: TypeAlias = Prohibition | SemiLocalRule

NO_RULES = Rules(limits=Limits(None, None))
_SHAPES = ("<[*]***", "<*[**]", "<**[*")
"""Strings that between them hold every possible pair and triple, with `*` for each tag."""


class Decision(StrEnum):
    """What a user decided about a candidate rule that was not accepted."""

    REJECTED = "rejected"
    DEFERRED = "deferred"


def listed(rules: Rules) -> tuple[Rule, ...]:
    return rules.semi_local + rules.prohibitions


def matching(rules: Rules, sought: str) -> list[Rule]:
    """The rules that contain the text, in any case, or else those whose notes do."""
    text, every = " ".join(sought.casefold().split()), listed(rules)
    return [rule for rule in every if text in str(rule).casefold()] or [
        rule for rule in every if text in f"{rule.origin}\n{rule.reason}".casefold()
    ]


def impossible_tuples(rules: Iterable[Rule]) -> str:
    """A warning of the prohibitions that no string can break, or else ""."""

    def can_occur(symbols: Iterable[str]) -> bool:
        shape = "".join(each if each in (START, OPEN, CLOSE) else ANY_TAG for each in symbols)
        return any(shape in whole for whole in _SHAPES)

    futile = [r for r in rules if isinstance(r, Prohibition) and not can_occur(r.symbols)]
    if not futile:
        return ""
    others = f" (or {len(futile) - 1:,} more of the tuples)" * (len(futile) > 1)
    return (
        f"no string can hold “{futile[0]}”{others}, since a string has "
        f"one {OPEN}, then at least one tag, then one {CLOSE}"
    )


def table_of(rules: Iterable[Rule], limits: Limits) -> Rules:
    """Merge duplicates: a rule keeps its first place and takes its last notes."""
    distinct = {str(rule): rule for rule in rules}.values()
    return Rules(
        tuple(rule for rule in distinct if isinstance(rule, Prohibition)),
        tuple(rule for rule in distinct if isinstance(rule, SemiLocalRule)),
        limits,
    )


def effective(rules: Rules) -> Rules:
    """The enabled rules without notes or order, so that tables with one effect are equal."""
    bare = (replace(rule, reason="", origin="") for rule in listed(rules) if rule.enabled)
    return table_of(sorted(bare, key=str), rules.limits)


def adding(rules: Rules, added: Iterable[Rule]) -> Rules:
    """The table with these rules, each in place of the same rule if it has one."""
    return table_of([*listed(rules), *added], rules.limits)


def removing(rules: Rules, removed: Iterable[Rule]) -> Rules:
    gone = set(map(str, removed))
    return table_of((rule for rule in listed(rules) if str(rule) not in gone), rules.limits)


def replacing(rules: Rules, old: Rule, new: Rule) -> Rules:
    if str(new) != str(old) and str(new) in map(str, listed(rules)):
        raise WorkbenchError(f"the table has the rule {new} already")
    return table_of((new if str(r) == str(old) else r for r in listed(rules)), rules.limits)
