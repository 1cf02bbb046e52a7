"""Edits of a project's rules, each one step of undo, and their files."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.inputs import Input
from workbench.grammar.rule_editing import (
    NO_RULES,
    Decision,
    Rule,
    adding,
    listed,
    removing,
    replacing,
)
from workbench.grammar.rule_file import read_rules
from workbench.grammar.rules import Rules
from workbench.store.changes import Topic
from workbench.store.project import Project

MAX_LINES = 20_000


def find_rule(project: Project, text: str) -> Rule | None:
    """The project's rule that reads so."""
    return next((rule for rule in listed(project.rules) if str(rule) == text), None)


def add_rules(project: Project, rules: Sequence[Rule], verb: str = "Add") -> None:
    """One that the table has already is enabled, and keeps its origin. A verdict on it ends."""
    held = {str(rule): rule for rule in listed(project.rules)}

    def merged(new: Rule) -> Rule:
        old = held.get(str(new), new)
        typed = new.reason if new.origin == "user" else ""
        return replace(old, enabled=True, reason=typed or old.reason or new.reason)

    with project.history.edit(_label(verb, rules), Topic.RULES, Topic.REJECTIONS):
        project.set_rules(adding(project.rules, map(merged, rules)))
        judge(project, [rule.symbols for rule in rules], None)


def edit_rule(project: Project, text: str, new: Rule) -> None:
    """Put it in the place of the rule that reads so, on or off as that is. If none does, add it."""
    if (old := find_rule(project, text)) is None:
        add_rules(project, [new])
    else:
        new = replace(new, origin=old.origin, enabled=old.enabled)
        project.set_rules(replacing(project.rules, old, new), f"Edit rule {old}")


def remove_rules(project: Project, rules: Sequence[Rule], verb: str = "Delete") -> None:
    project.set_rules(removing(project.rules, rules), _label(verb, rules))


def enable_rules(project: Project, rules: Sequence[Rule], enabled: bool) -> None:
    changed = adding(project.rules, (replace(rule, enabled=enabled) for rule in rules))
    project.set_rules(changed, _label("Enable" if enabled else "Disable", rules))


def judge(project: Project, tuples: Iterable[tuple[str, ...]], verdict: Decision | None) -> None:
    """With no verdict, the candidates are undecided again."""
    verdicts = {**project.verdicts, **dict.fromkeys(tuples, verdict)}
    verb = {Decision.REJECTED: "Reject", Decision.DEFERRED: "Defer", None: "Reconsider"}[verdict]
    project.set_verdicts({t: v for t, v in verdicts.items() if v}, f"{verb} candidates")


def import_rules(project: Project, path: Path, merge: bool = True) -> Rules:
    """Add the file's rules to the table, or put them in its place. Returns what the file holds.

    A rule that the table has already keeps whichever notes the file does not state.
    """
    lines = Input(str(path), path).lines()
    texts = [text for _, text in itertools.islice(lines, MAX_LINES + 1)]
    if len(texts) > MAX_LINES:
        raise WorkbenchError(f"{path}: a file of rules has at most {MAX_LINES:,} lines")
    if all(text.strip()[:1] in ("", "#") for text in texts):
        raise WorkbenchError(f"{path}: it holds no rule")
    held = {str(rule): rule for rule in listed(project.rules)}

    def noted(new: Rule) -> Rule:
        old = held.get(str(new), replace(new, origin=path.name))
        return replace(new, origin=new.origin or old.origin, reason=new.reason or old.reason)

    try:
        found = read_rules("\n".join(texts), project.tagset, project.rules.limits, origin="")
    except WorkbenchError as error:
        raise WorkbenchError(f"{path}, {error}") from error
    kept = replace(project.rules if merge else Rules(), limits=found.limits)
    project.set_rules(adding(kept, map(noted, listed(found))), "Import rules")
    return found


def contradicting(project: Project, rules: Iterable[Rule]) -> list[Sentence]:
    """The annotated sentences that these rules forbid, without the cost of a survey."""
    alone, tagset = adding(NO_RULES, rules), project.tagset
    return [
        sentence
        for sentence in project.sentences.annotated()
        if (gold := sentence.annotation)
        and sentence.in_scope
        and alone.violations(tagset, gold.tags, gold.subject, whole=True)
    ]


def _label(verb: str, rules: Sequence[Rule]) -> str:
    return f"{verb} rule {rules[0]}" if len(rules) == 1 else f"{verb} {len(rules):,} rules"
