"""Training a net for spans, from nothing or going on from another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.steps import Steps
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.models.parse import Parse
from workbench.models.pipeline.spans.columns import ROLES
from workbench.models.pipeline.spans.decisions import CLAUSE_DECISIONS, OWN_DECISIONS, SpanScores
from workbench.models.pipeline.spans.fitting import Trainer
from workbench.models.pipeline.spans.gold import Gold, gold_trees
from workbench.models.pipeline.spans.net import ClauseNet, OwnLabel, blank_attachment, blank_layers
from workbench.models.pipeline.spans.placing import USUAL_BAR

_LOWEST_BAR = 0.1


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
        layers, held_out = yield from trainer.decisions(net.clauses, CLAUSE_DECISIONS, gold)
        if len(sentences) >= net.clauses["role"].sentences:
            subject, object_ = (_bar(held_out, annotations, ROLES[role], role) for role in (1, 2))
            net = replace(net, bars=(subject, object_))
        net = replace(net, clauses=layers, clause_labels=learned)
    else:
        net.analyse(SpanScores.of(table))

    for label in dict.fromkeys([*net.own, *labels] if own_labels else ()):
        if label not in CLAUSE_LABELS and any(label in gold.checked for gold in annotations):
            own = yield from _own_label(trainer, annotations, label, net.own.get(label))
            net = replace(net, own={**net.own, label: own})
    return net


def _own_label(
    trainer: Trainer, annotations: Sequence[Annotation], label: str, before: OwnLabel | None
) -> Steps[OwnLabel]:
    table, start = trainer.table, before.layers if before else blank_layers(own=True)
    gold = Gold(table, annotations, ("none", label))
    layers, held_out = yield from trainer.decisions(start, OWN_DECISIONS, gold)
    heads = [span.head for gold in annotations for span in gold.spans if span.label == label]
    if before and not heads:
        return before._replace(layers=layers)
    return OwnLabel(
        layers, 2 * heads.count(None) < len(heads), _bar(held_out, annotations, label, 1)
    )


def _bar(held_out: SpanScores, annotations: Sequence[Annotation], label: str, role: int) -> float:
    """The chance at which about as many heads are marked as the user marked.

    A few examples give timid chances, and the usual bar would leave most spans out.
    """
    checked, found = np.array([label in gold.checked for gold in annotations]), held_out.candidates
    wanted = np.count_nonzero((held_out.wanted == role) & checked[held_out.table.sentences])
    own = (found.labels == role) & checked[held_out.table.sentences[found.heads]]
    chances = np.sort(found.chances[own])[::-1][:wanted]
    return float(np.clip(chances.min(initial=USUAL_BAR), _LOWEST_BAR, USUAL_BAR))
