"""Edits of a project's rules, each one step of undo, and their files."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.inputs import Input
from workbench.formats.reading import lines_of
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
from workbench.grammar.rules import Limits, Rules
from workbench.store.changes import Topic
from workbench.store.project import Project

MAX_LINES = 20_000


def find_rule(project: Project, text: str) -> Rule | None:
    """The project's rule with that text, if it has one."""
    return next((rule for rule in listed(project.rules) if str(rule) == text), None)


def add_rules(project: Project, rules: Sequence[Rule], verb: str = "Add") -> None:
    """A rule that the table has already is enabled, and keeps its origin."""

    def merged(new: Rule) -> Rule:
        old = held.get(str(new), new)
        typed = new.reason if new.origin == "user" else ""
        return replace(old, enabled=True, reason=typed or old.reason or new.reason)

    with project.history.edit(_label(verb, rules), Topic.RULES, Topic.REJECTIONS):
        held = {str(rule): rule for rule in listed(project.rules)}
        project.set_rules(adding(project.rules, map(merged, rules)))
        decide(project, [rule.symbols for rule in rules], None)


def edit_rule(project: Project, text: str, new: Rule) -> None:
    """Replace the rule with that text, keeping its origin and state. If it is gone, add `new`."""
    with project.history.edit(f"Edit rule {text}", Topic.RULES, Topic.REJECTIONS):
        if (old := find_rule(project, text)) is None:
            add_rules(project, [new])
        else:
            new = replace(new, origin=old.origin, enabled=old.enabled)
            project.set_rules(replacing(project.rules, old, new))


def remove_rules(project: Project, rules: Sequence[Rule], verb: str = "Delete") -> None:
    with project.history.edit(_label(verb, rules), Topic.RULES):
        project.set_rules(removing(project.rules, rules))


def enable_rules(project: Project, rules: Sequence[Rule], enabled: bool) -> None:
    texts = set(map(str, rules))
    with project.history.edit(_label("Enable" if enabled else "Disable", rules), Topic.RULES):
        changed = (replace(r, enabled=enabled) for r in listed(project.rules) if str(r) in texts)
        project.set_rules(adding(project.rules, changed))


def set_limits(project: Project, limits: Limits) -> None:
    with project.history.edit("Change limits", Topic.RULES):
        project.set_rules(replace(project.rules, limits=limits))


def decide(project: Project, tuples: Iterable[tuple[str, ...]], decision: Decision | None) -> None:
    """Reject or defer candidates or, with `None`, make them undecided again."""
    verb = {Decision.REJECTED: "Reject", Decision.DEFERRED: "Defer", None: "Reconsider"}[decision]
    with project.history.edit(label := f"{verb} candidates", Topic.REJECTIONS):
        decisions = {**project.verdicts, **dict.fromkeys(tuples, decision)}
        project.set_verdicts({t: d for t, d in decisions.items() if d}, label)


def import_rules(project: Project, path: Path, merge: bool = True) -> Rules:
    """Add the file's rules to the table, or put them in its place. Returns what the file holds.

    A rule that the table has already keeps whichever notes the file does not state.
    """
    lines = lines_of(Input(str(path), path))
    texts = [text for _, text in itertools.islice(lines, MAX_LINES + 1)]
    if len(texts) > MAX_LINES:
        raise WorkbenchError(f"{path}: a file of rules has at most {MAX_LINES:,} lines")
    if all(text.strip()[:1] in ("", "#") for text in texts):
        raise WorkbenchError(f"{path}: it holds no rule")

    def noted(new: Rule) -> Rule:
        old = held.get(str(new), replace(new, origin=path.name))
        return replace(new, origin=new.origin or old.origin, reason=new.reason or old.reason)

    with project.history.edit("Import rules", Topic.RULES):
        held = {str(rule): rule for rule in listed(project.rules)}
        try:
            found = read_rules("\n".join(texts), project.tagset, project.rules.limits, origin="")
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}, {error}") from error
        kept = replace(project.rules if merge else Rules(), limits=found.limits)
        project.set_rules(adding(kept, map(noted, listed(found))))
    return found


def contradicting(project: Project, rules: Iterable[Rule]) -> list[Sentence]:
    """The annotated sentences that these rules forbid."""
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
