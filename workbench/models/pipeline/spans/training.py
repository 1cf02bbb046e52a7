"""Training a net for spans, from nothing or by fine-tuning. Its decisions are learned in turn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.models.linear.fitting import CrossFitter, Instances, Schedule, fold_numbers
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.word_table import NOWHERE, Indices, Questions, WordTable
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.spans.attachment_learning import train_moves
from workbench.models.pipeline.spans.columns import RELATIONS, ROLES
from workbench.models.pipeline.spans.decisions import (
    CLAUSE_DECISIONS,
    OWN_DECISIONS,
    Decision,
    SpanScores,
    each_word,
    settle_main_clauses,
)
from workbench.models.pipeline.spans.gold import Gold, coarse_relation, gold_parents, gold_relations
from workbench.models.pipeline.spans.net import (
    ClauseNet,
    Layers,
    SpanLayer,
    blank_attachment,
    blank_layers,
)
from workbench.models.pipeline.spans.own_labels import OwnLabel, OwnLabels
from workbench.models.pipeline.spans.placing import USUAL_THRESHOLD

_SCHEDULES = {
    "relation": Schedule("Learning phrases", epochs=2, rate=0.2, occurrences=4, threshold=0.2),
    "verb": Schedule("Learning verbs", epochs=3, rate=0.2, occurrences=2, threshold=0.05),
    "role": Schedule("Learning heads", epochs=3, rate=0.12, occurrences=3, threshold=0.05),
    "link": Schedule("Learning clauses", epochs=3, rate=0.09, occurrences=2, threshold=0.03),
    "relink": Schedule("Learning clauses", epochs=2, rate=0.06, occurrences=2, threshold=0.02),
    "first": Schedule("Learning edges", epochs=4, rate=0.15, occurrences=2, threshold=0.03),
    "last": Schedule("Learning edges", epochs=4, rate=0.12, occurrences=2, threshold=0.03),
    "main": Schedule("Learning main clauses", epochs=4, rate=0.1, occurrences=2, threshold=0.02),
    "head": Schedule("Learning heads", epochs=6, rate=0.2, occurrences=2, threshold=0.02),
}
_SENTENCES_PER_OCCURRENCE = 2_000
_LOWEST_THRESHOLD = 0.1


def marked_labels(annotations: Sequence[Annotation]) -> list[str]:
    """The labels that can be learned: each has a span in a sentence that was checked for it."""
    marked = {
        span.label for gold in annotations for span in gold.spans if span.label in gold.checked
    }
    return [label for label in CLAUSE_LABELS if label in marked] + sorted(marked - {*CLAUSE_LABELS})


def has_subjects_or_tags(sentences: Sequence[Sentence]) -> bool:
    """Whether the structured net has anything to learn from them."""
    return any(s.in_scope or (s.annotation and any(s.annotation.tags)) for s in sentences)


def train_spans(
    start: ClauseNet,
    sentences: Sequence[Sentence],
    proposals: Sequence[Parse],
    seed: int = 0,
) -> Steps[tuple[ClauseNet, WordTable]]:
    """The net after it has also learned these annotated sentences, and its held-out answers.

    `proposals` are their parses by a structured net that was not trained on them.
    """
    annotations = [sentence.annotation for sentence in sentences if sentence.annotation]
    net = replace(start, encoder=start.encoder.including(s.words for s in sentences))
    table, labels = net.encoder.table(ParseColumns.of(proposals)), marked_labels(annotations)
    trainer = _SpanTrainer(table, seed)
    if ((parents := gold_parents(table, sentences)) == NOWHERE).all():
        net.attach(table)
    else:
        relations = gold_relations(table, sentences, coarse_relation)
        layers = yield from trainer.attachment(
            net.attachment or blank_attachment(), net.width, parents, relations
        )
        net = replace(net, attachment=layers)

    learned = tuple(label for label in CLAUSE_LABELS if label in (*net.clause_labels, *labels))
    if any(a.main_subject_checked or not a.checked.isdisjoint(learned) for a in annotations):
        gold = Gold(table, annotations, ROLES, {*CLAUSE_LABELS} - {*learned})
        layers, held_out = yield from trainer.decisions(net.clauses, CLAUSE_DECISIONS, gold)
        main = held_out.answers["main"]  # The thresholds apply once the main clause is settled.
        settle_main_clauses(held_out, *main.questions.slots[:2, main.probabilities[:, 0] > 0.5])
        if len(sentences) >= net.clauses["role"].sentences:
            thresholds = (_threshold(held_out, annotations, ROLES[role], role) for role in (1, 2))
            net = replace(net, thresholds=tuple(thresholds))
        net = replace(net, clauses=layers, clause_labels=learned)
    else:
        net.analyse(SpanScores.of(table))

    return net, table


def train_own_labels(
    start: OwnLabels, table: WordTable, sentences: Sequence[Sentence], seed: int
) -> Steps[OwnLabels]:
    """The user's labels after these sentences too. The table has the earlier held-out answers."""
    annotations = [sentence.annotation for sentence in sentences if sentence.annotation]
    trainer, labels = _SpanTrainer(table, seed), dict(start)
    for label in dict.fromkeys([*start, *marked_labels(annotations)]):
        if label not in CLAUSE_LABELS and any(label in gold.checked for gold in annotations):
            labels[label] = yield from _own_label(trainer, annotations, label, start.get(label))
    return labels


class _SpanTrainer:
    """Cross-fits layers on one table, and fills it in with their held-out answers."""

    def __init__(self, table: WordTable, seed: int) -> None:
        self.table, count = table, len(table.firsts)
        self._folds = fold_numbers(count)
        self._fitter = CrossFitter(count, np.random.default_rng(seed), _SENTENCES_PER_OCCURRENCE)

    def attachment(
        self, start: Layers, width: int, parents: Indices, relations: Indices
    ) -> Steps[Layers]:
        table = self.table
        move = yield from train_moves(self._fitter, start["move"], width, table, parents)
        right = relations[table.rows, None] == np.arange(len(RELATIONS))
        instances = self._instances(start["relation"], each_word(table, len(RELATIONS)), right)
        relation, held_out = yield from self._fit("relation", start, instances)
        table["relation"][table.rows] = held_out.argmax(axis=1) + 1
        return {"move": move, "relation": relation}

    def decisions(
        self, start: Layers, decisions: Sequence[Decision], gold: Gold
    ) -> Steps[tuple[Layers, SpanScores]]:
        """The trained layers, and what their folds make of the sentences that they did not see."""
        decided, layers = SpanScores(self.table, gold.labels), {}
        for decision in decisions:
            name, asked = decision.name, decision.ask(decided)
            instances = self._instances(start[name], asked, gold.right(name, asked))
            layers[name], held_out = yield from self._fit(name, start, instances)
            decided.record(decision, asked, held_out)
        return layers, decided

    def _instances(self, layer: SpanLayer, asked: Questions, right: NDArray[np.bool_]) -> Instances:
        # An option of the main clause may have no head, but its sentence always has an opening.
        slots = layer.templates.slots
        words = asked.slots[slots.index("opening") if "opening" in slots else 0]
        folds = self._folds[self.table.sentences[words[asked.bounds[:-1]]]]
        values, options = layer.templates.read(self.table, asked), np.arange(len(words))
        return Instances(values, options, asked.bounds, folds, asked.priors, right)

    def _fit(
        self, name: str, start: Layers, instances: Instances
    ) -> Steps[tuple[SpanLayer, ByAnswer]]:
        schedule = _SCHEDULES[name].for_corpus_of(len(self._folds), start[name].sentences)
        return self._fitter.fit(start[name], schedule, instances)


def _own_label(
    trainer: _SpanTrainer, annotations: Sequence[Annotation], label: str, before: OwnLabel | None
) -> Steps[OwnLabel]:
    table, start = trainer.table, before.layers if before else blank_layers(own=True)
    gold = Gold(table, annotations, ("none", label))
    layers, held_out = yield from trainer.decisions(start, OWN_DECISIONS, gold)
    heads = [span.head for gold in annotations for span in gold.spans if span.label == label]
    if before and not heads:
        return before._replace(layers=layers)
    is_headed = 2 * heads.count(None) < len(heads)
    return OwnLabel(layers, is_headed, _threshold(held_out, annotations, label, 1))


def _threshold(
    held_out: SpanScores, annotations: Sequence[Annotation], label: str, role: int
) -> float:
    """The probability at which about as many heads are marked as the user marked.

    A few examples give low probabilities, and the usual threshold would leave most spans out.
    """
    checked = np.array([label in gold.checked for gold in annotations])
    candidates = held_out.candidates
    wanted = np.count_nonzero((held_out.wanted == role) & checked[held_out.table.sentences])
    own = (candidates.labels == role) & checked[held_out.table.sentences[candidates.heads]]
    probabilities = np.sort(candidates.probabilities[own])[::-1][:wanted]
    return max(float(probabilities.min(initial=USUAL_THRESHOLD)), _LOWEST_THRESHOLD)
