"""Training a net for spans, from nothing or going on from another."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.steps import Steps
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.models.clauses.analysis import Analysis
from workbench.models.clauses.columns import ROLES
from workbench.models.clauses.decisions import CLAUSE_DECISIONS, OWN_DECISIONS
from workbench.models.clauses.fitting import Trainer
from workbench.models.clauses.gold import Gold, gold_trees
from workbench.models.clauses.net import ClauseNet, blank_attachment, blank_layers
from workbench.models.parse import Parse


def marked_labels(annotations: Sequence[Annotation]) -> list[str]:
    """The labels that can be learned: each has a span in a sentence that was checked for it."""
    found = {
        span.label for gold in annotations for span in gold.spans if span.label in gold.checked
    }
    return [label for label in CLAUSE_LABELS if label in found] + sorted(found - {*CLAUSE_LABELS})


def has_subjects_or_tags(sentences: Sequence[Sentence]) -> bool:
    """Whether the structured net has anything to learn from them."""
    return any(s.in_scope or (s.annotation and any(s.annotation.tags)) for s in sentences)


def train_spans(
    start: ClauseNet,
    sentences: Sequence[Sentence],
    proposals: Sequence[Parse],
    own_labels: bool = True,
    seed: int = 0,
) -> Steps[ClauseNet]:
    """The net after it has also learned the labels of these annotated sentences.

    `proposals` are their parses by a structured net that was not trained on them.
    """
    annotations = [sentence.annotation for sentence in sentences if sentence.annotation]
    net = replace(start, encoder=start.encoder.including(s.words for s in sentences))
    table, labels = net.encoder.table(proposals), marked_labels(annotations)
    trainer = Trainer(table, seed)
    if (trees := gold_trees(table, sentences)) is None:
        net.attach(table)
    else:
        layers = yield from trainer.attachment(net.attachment or blank_attachment(), *trees)
        net = replace(net, attachment=layers)

    learned = tuple(label for label in CLAUSE_LABELS if label in (*net.labels, *labels))
    if any(a.main_subject_checked or not a.checked.isdisjoint(learned) for a in annotations):
        gold = Gold(table, annotations, ROLES, {*CLAUSE_LABELS} - {*learned})
        layers = yield from trainer.decisions(net.clauses, CLAUSE_DECISIONS, gold)
        net = replace(net, clauses=layers, clause_labels=learned)
    else:
        net.analyse(Analysis.of(table))

    for label in dict.fromkeys([*net.own, *labels] if own_labels else ()):
        if label not in CLAUSE_LABELS and any(label in gold.checked for gold in annotations):
            gold = Gold(table, annotations, ("none", label))
            before = net.own.get(label) or blank_layers(own=True)
            layers = yield from trainer.decisions(before, OWN_DECISIONS, gold)
            headed = net.headed | {label} if _has_heads(annotations, label) else net.headed
            net = replace(net, own={**net.own, label: layers}, headed=headed)
    return net


def _has_heads(annotations: Sequence[Annotation], label: str) -> bool:
    """Whether most spans of the label were given a head."""
    given = [s.head is not None for gold in annotations for s in gold.spans if s.label == label]
    return 2 * sum(given) > len(given)
