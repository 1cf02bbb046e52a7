"""Which rules an analysis can contradict. An annotation does so only in what was checked."""

from workbench.corpus.analysis import Analysis, Kind
from workbench.corpus.sentence import Annotation
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import written_label


def is_checked_for(gold: Annotation, label: str) -> bool:
    """Whether a person has checked all spans of the label or, for "", the main subject."""
    if not label:
        return gold.main_subject_checked
    return written_label(label) in map(written_label, gold.checked_parts)


def can_contradict(analysis: Analysis, rule: Rule) -> bool:
    """Whether the rule binds the analysis and, if that is an annotation, in a checked part."""
    if isinstance(rule, ArcRule):
        return analysis.governors is not None
    if analysis.kind is Kind.QUESTION and not rule.binds_questions:
        return False
    if not isinstance(analysis, Annotation):
        return True
    return analysis.main_subject_checked or is_checked_for(analysis, rule.label)


def binding(rules: Rules, gold: Annotation) -> Rules:
    """The enabled rules that the annotation can contradict."""
    return rules.only(rule for rule in rules.enabled if can_contradict(gold, rule))
