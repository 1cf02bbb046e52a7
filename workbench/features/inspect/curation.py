"""Edits of a project's rules, each one step of undo, and their files."""

import itertools
import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.inputs import Input
from workbench.formats.reading import Warn, lines_of
from workbench.grammar import rule_editing
from workbench.grammar.relations import unknown_subtype
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rule_editing import RuleDecision, adding, alone, removing
from workbench.grammar.rule_file import parse_rule, read_rules
from workbench.grammar.rules import Limits, Rules, WordList
from workbench.grammar.vocabulary import LIST_PREFIX, QUOTED, Vocabulary, unquoted, word_symbol
from workbench.languages import get_language
from workbench.services.rule_sources import record_sources
from workbench.store.changes import Topic
from workbench.store.project import Project

MAX_LINES = 20_000


def vocabulary(project: Project) -> Vocabulary:
    """All that the project's rules can name."""
    rules, labels = project.rules, [label.name for label in project.labels.all]

    def relations() -> set[str]:
        """Those in the table count too, so that a rule outlives the trees that it came from."""
        named = (rule.relations.stems for rule in rules.listed if isinstance(rule, ArcRule))
        return set(project.sentences.relations()).union(*named)

    return rules.vocabulary(project.tagset, labels, relations)


def read_rule(project: Project, text: str, reason: str = "") -> Rule:
    return parse_rule(text, vocabulary(project), reason)


def find_rule(project: Project, text: str) -> Rule | None:
    """The project's rule with that text, if it has one."""
    return next((rule for rule in project.rules.listed if str(rule) == text), None)


def add_rules(
    project: Project, rules: Sequence[Rule], verb: str = "Add", sources: Set[int] = frozenset()
) -> None:
    """A rule that the table has already is enabled, and keeps its origin.

    `sources` are the fingerprints of the sentences that they came from, and cannot be tested on.
    """

    def merged(new: Rule) -> Rule:
        old = held.get(str(new), new)
        typed = new.reason if new.origin == "user" else ""
        return replace(old, enabled=True, reason=typed or old.reason or new.reason)

    with project.history.edit(_label(verb, rules), Topic.RULES, Topic.REJECTIONS):
        held = {str(rule): rule for rule in project.rules.listed}
        project.set_rules(adding(project.rules, map(merged, rules)))
        decide(project, [rule.key for rule in rules], None)
        record_sources(project, rules, sources)


def edit_rule(project: Project, text: str, new: Rule) -> None:
    """Replace the rule with that text, keeping its origin and state. If it is gone, add `new`."""
    with project.history.edit(f"Edit rule {text}", Topic.RULES, Topic.REJECTIONS):
        if (old := find_rule(project, text)) is None:
            add_rules(project, [new])
        else:
            new = replace(new, origin=old.origin, enabled=old.enabled)
            project.set_rules(rule_editing.replacing(project.rules, old, new))


def remove_rules(project: Project, rules: Sequence[Rule], verb: str = "Delete") -> None:
    with project.history.edit(_label(verb, rules), Topic.RULES):
        project.set_rules(removing(project.rules, rules))


def enable_rules(project: Project, rules: Sequence[Rule], enabled: bool) -> None:
    texts = set(map(str, rules))
    with project.history.edit(_label("Enable" if enabled else "Disable", rules), Topic.RULES):
        changed = (replace(r, enabled=enabled) for r in project.rules.listed if str(r) in texts)
        project.set_rules(adding(project.rules, changed))


def set_limits(project: Project, limits: Limits) -> None:
    with project.history.edit("Change limits", Topic.RULES):
        project.set_rules(replace(project.rules, limits=limits))


def put_word_list(project: Project, name: str, words: str, replacing: bool = True) -> WordList:
    """Store the list of the words in that text."""
    made = rule_editing.word_list(name, words, project.language)
    with project.history.edit(f"Save {LIST_PREFIX}{made.name}", Topic.RULES):
        if not replacing and made.name in vocabulary(project).word_lists:
            raise WorkbenchError(f"there is a word list {LIST_PREFIX}{made.name} already")
        project.set_rules(rule_editing.with_word_lists(project.rules, [made]))
    return made


def remove_word_list(project: Project, name: str) -> None:
    with project.history.edit("Delete word list", Topic.RULES):
        project.set_rules(rule_editing.without_word_list(project.rules, name))


def decide(
    project: Project, tuples: Iterable[tuple[str, ...]], decision: RuleDecision | None
) -> None:
    """Reject or defer candidates or, with `None`, make them undecided again."""
    verb = {RuleDecision.REJECTED: "Reject", RuleDecision.DEFERRED: "Defer", None: "Reconsider"}[
        decision
    ]
    with project.history.edit(label := f"{verb} candidates", Topic.REJECTIONS):
        decisions = {**project.verdicts, **dict.fromkeys(tuples, decision)}
        project.set_verdicts({t: d for t, d in decisions.items() if d}, label)


def import_rules(project: Project, path: Path, merge: bool = True, warn: Warn = id) -> Rules:
    """Add the file's rules to the table, or put them in its place. Returns what the file holds.

    A rule that the table has already keeps whichever notes the file does not state.
    """
    lines = lines_of(Input(str(path), path, language=get_language(project.language)), warn)
    texts = [text for _, text in itertools.islice(lines, MAX_LINES + 1)]
    if len(texts) > MAX_LINES:
        raise WorkbenchError(f"{path}: a file of rules has at most {MAX_LINES:,} lines")
    if all(text.strip()[:1] in ("", "#") for text in texts):
        raise WorkbenchError(f"{path}: it holds no rule")

    def noted(new: Rule) -> Rule:
        old = held.get(str(new), replace(new, origin=path.name))
        return replace(new, origin=new.origin or old.origin, reason=new.reason or old.reason)

    with project.history.edit("Import rules", Topic.RULES):
        table, known = project.rules, vocabulary(project)
        held = {str(rule): rule for rule in table.listed}
        try:
            found = read_rules(
                "\n".join(texts), project.tagset, table, "", known.labels, known.relations
            )
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}, {error}") from error
        kept = found.only(table.listed if merge else ())
        project.set_rules(adding(kept, map(noted, found.listed)))
    return found


def caution(project: Project, rules: Sequence[Rule]) -> str:
    """Why one of the rules may never forbid anything, or else ""."""
    language, terms = get_language(project.language), (t for rule in rules for t in rule.terms)
    for word in (unquoted(term) for term in terms if re.fullmatch(QUOTED, term)):
        *parts, _ = language.splitter.tokenise(f"{word} and")  # as inside a sentence
        if language.is_english and len(parts) > 1:  # Other splitters learn from the project.
            return f"“{word}” is split into the words {' '.join(map(word_symbol, parts))}"
    for rule in (rule for rule in rules if isinstance(rule, ArcRule)):
        if warning := unknown_subtype(rule.relations, project.sentences.relations()):
            return warning
    return rule_editing.impossible_tuples(rules)


def contradicting(project: Project, rules: Iterable[Rule]) -> list[Sentence]:
    """The annotated sentences that these rules forbid."""
    from workbench.features.inspect.rules.analysis_index import AnalysisIndex

    sentences = project.sentences.annotated()
    golds = [sentence.annotation for sentence in sentences if sentence.annotation]
    index = AnalysisIndex(project.tagset, [sentence.words for sentence in sentences], golds)
    return [sentences[place] for place in index.breaking(alone(project.rules, rules))]


def _label(verb: str, rules: Sequence[Rule]) -> str:
    return f"{verb} rule {rules[0]}" if len(rules) == 1 else f"{verb} {len(rules):,} rules"
