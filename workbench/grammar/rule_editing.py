"""Changes to a table of rules. Two rules are the same rule if they have the same text."""

import re
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import CLOSE, OPEN
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Prohibition, Rules, WordList
from workbench.grammar.vocabulary import (
    LIST_NAME,
    LIST_PREFIX,
    QUOTED,
    unquoted,
    usual_spelling,
    written_label,
)

MAX_LISTED_WORDS = 20_000

_SEPARATORS = ",;，、；،؛"


class RuleDecision(StrEnum):
    """What a user decided about a candidate rule that was not accepted."""

    REJECTED = "rejected"
    DEFERRED = "deferred"


def matching(rules: Rules, sought: str) -> list[Rule]:
    """The rules that contain the text, ignoring letter case, or else those whose notes do."""
    text = " ".join(sought.casefold().split())
    return [rule for rule in rules.listed if text in str(rule).casefold()] or [
        rule for rule in rules.listed if text in f"{rule.origin}\n{rule.reason}".casefold()
    ]


def impossible_tuples(rules: Iterable[Rule]) -> str:
    """A warning of the prohibitions that no string can break, or else ""."""
    idle = [rule for rule in rules if isinstance(rule, Prohibition) and not rule.can_occur]
    if not idle:
        return ""
    others = f" (or {len(idle) - 1:,} more of the tuples)" if len(idle) > 1 else ""
    return (
        f"no string can hold “{idle[0]}”{others}, since a string has "
        f"one {OPEN}, then at least one tag, then one {CLOSE}"
    )


def alone(rules: Rules, some: Iterable[Rule]) -> Rules:
    """Just these rules, all enabled, with the table's limits and word lists."""
    return rules.only(replace(rule, enabled=True) for rule in some)


def adding(rules: Rules, added: Iterable[Rule]) -> Rules:
    """The table with these rules, each in place of the same rule if it has one."""
    return rules.only([*rules.listed, *added])


def removing(rules: Rules, removed: Iterable[Rule]) -> Rules:
    gone = set(map(str, removed))
    return rules.only(rule for rule in rules.listed if str(rule) not in gone)


def replacing(rules: Rules, old: Rule, new: Rule) -> Rules:
    if str(new) != str(old) and str(new) in map(str, rules.listed):
        raise WorkbenchError(f"the table has the rule {new} already")
    return rules.only(new if str(rule) == str(old) else rule for rule in rules.listed)


def relabelling(rules: Rules, old: str, new: str | None) -> Rules:
    """The table after a label is renamed or, for `None`, deleted with its rules."""
    name = written_label(old)
    kept = (rule for rule in rules.listed if new or rule.label != name)
    return rules.only(rule.with_label(new) if new and rule.label == name else rule for rule in kept)


def word_list(name: str, text: str, language: str = "") -> WordList:
    """The list of the words in `text`, between spaces or commas. Any word may be in quotes."""
    if not re.fullmatch(LIST_NAME, name := name.strip().removeprefix(LIST_PREFIX)):
        raise WorkbenchError(
            f"“{name[:40]}” cannot name a word list: start with a letter, and use no spaces"
        )
    typed = re.findall(rf"{QUOTED}|(?:[^\s{_SEPARATORS}]|(?<=\d),(?=\d))+", text)
    if any(word[0] in '"“' and not re.fullmatch(QUOTED, word) for word in typed):
        raise WorkbenchError("a word list holds single words, and a quote is left open")
    words = (unquoted(word) if word[0] in '"“' else word for word in typed)
    distinct = tuple(dict.fromkeys(usual_spelling(word, language) for word in words))
    if not 0 < len(distinct) <= MAX_LISTED_WORDS:
        raise WorkbenchError(f"a word list has 1 to {MAX_LISTED_WORDS:,} words")
    return WordList(name.lower(), distinct)


def with_word_lists(rules: Rules, lists: Iterable[WordList]) -> Rules:
    """The table with these lists, each in place of any with its name."""
    by_name = {each.name: each for each in (*rules.word_lists, *lists)}
    return replace(rules, word_lists=tuple(by_name[name] for name in sorted(by_name)))


def find_word_list(rules: Rules, name: str) -> WordList:
    name = name.removeprefix(LIST_PREFIX).lower()
    if found := next((each for each in rules.word_lists if each.name == name), None):
        return found
    raise WorkbenchError(f"there is no word list {LIST_PREFIX}{name}")


def without_word_list(rules: Rules, name: str) -> Rules:
    gone = find_word_list(rules, name)
    if user := next((r for r in rules.listed if LIST_PREFIX + gone.name in r.terms), None):
        raise WorkbenchError(f"the rule {user} names that list; delete the rule first")
    return replace(rules, word_lists=tuple(each for each in rules.word_lists if each != gone))
