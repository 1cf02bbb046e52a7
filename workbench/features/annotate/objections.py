"""The rules and limits that an annotator's answer breaks."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import SUBJECT
from workbench.grammar.rules import Violation
from workbench.grammar.vocabulary import written_label
from workbench.models.model import Model
from workbench.store.project import Project


def objections(
    project: Project, model: Model | None, words: Sequence[str], answer: Annotation
) -> list[Violation]:
    """Of the rules about the labels that are worked on, and of the limits if `model` has them."""
    if answer.kind is Kind.OUT_OF_SCOPE:
        return []
    rules, labels = project.rules, set(map(written_label, project.labels.shown or [SUBJECT]))
    binding = rules.only(
        rule
        for rule in rules.on_strings
        if (rule.label or SUBJECT) in labels
        and (rule.binds_questions or answer.kind is not Kind.QUESTION)
    )
    broken = binding.violations(project.tagset, words, answer.tags, answer.spans)
    # Only while trees are on screen can the user see such an arc, and do something about it.
    if project.labels.trees:
        on_arcs = rules.only(rules.on_arcs)
        broken += on_arcs.violations(project.tagset, words, answer.tags, (), arcs=answer.arcs)
    broken = [replace(each, message=f"{each.message} forbids it") for each in broken]
    if model and not model.settings.net.whole_sentence and answer.subject and SUBJECT in labels:
        passed = rules.limits.exceeded(answer.subject)
        broken += [Violation(rules.limits, f"{why} in the paper's nets") for why in passed]
    return broken
