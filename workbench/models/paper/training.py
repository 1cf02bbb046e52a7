"""Training a parser of the paper's kind: the subject stage and the head stage."""

import random
import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps, masked
from workbench.corpus.sentence import Sentence
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.vocabulary import names_words
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.selector import Selector
from workbench.models.paper.stage_training import StageSets, fine_tune_stage, train_stage
from workbench.models.paper.training_set import TrainingSet
from workbench.models.settings import Settings, Stage

_BATCH = 250  # sentences between two pauses
_FEW = 200  # With fewer declaratives, none can be set aside for validation.
_LEAST_VALIDATION, _MOST_VALIDATION = 50, 400
_MOST_ON_CURVE, _MOST_TESTED = 100, 400  # sentences behind each point of a curve


class TrainedStages(NamedTuple):
    subject: Selector
    head: Selector | None
    # The confidence is calibrated on `unseen`, with a subject stage and lexicon that lack them.
    unseen: Sequence[Sentence]
    probe: Selector
    probe_lexicon: Lexicon


def train_staged(
    sentences: Sequence[Sentence],
    settings: Settings,
    lexicon: Lexicon,
    rules: Rules,
    test: Sequence[Sentence] = (),
) -> Steps[TrainedStages]:
    began, shuffler = time.perf_counter(), random.Random(settings.seed)
    yield Progress("Generating strings")
    declaratives = [sentence for sentence in sentences if sentence.declarative]
    others = [sentence for sentence in sentences if sentence.in_scope and not sentence.declarative]
    shuffler.shuffle(declaratives)
    few = len(declaratives) < _FEW
    spared = min(
        len(declaratives) // 4, max(len(declaratives) // 10, _LEAST_VALIDATION), _MOST_VALIDATION
    )
    aside, training = declaratives[:spared], declaratives[spared:]
    unseen = aside + shuffler.sample(others, len(others) * spared // len(declaratives))
    unseen_lexicon = lexicon.without(unseen)  # It knows their words as little as a new text's.
    tested = [sentence for sentence in test if sentence.declarative]
    tested = random.Random(0).sample(tested, min(len(tested), _MOST_TESTED))

    def stage(
        name: Stage, training: Sequence[Sentence], aside: Sequence[Sentence]
    ) -> Steps[Selector]:
        training_set = partial(_training_set, name, pruning_rules(rules), settings.given_tags)
        batches = []
        for done in range(0, len(training), _BATCH):
            yield Progress("Looking words up", done, len(training))
            batches.append(training_set(training[done : done + _BATCH], lexicon))
        curve = training_set(training[:_MOST_ON_CURVE] if tested else (), lexicon)
        yield (progress := Progress("Looking words up", len(training), len(training)))
        validation = (
            training_set(aside, unseen_lexicon) if aside else training_set(training[:_FEW], lexicon)
        )
        yield progress
        scored = _training_set(name, rules, settings.given_tags, tested, lexicon)
        sets = StageSets(name, batches, curve, validation, scored)
        return (yield from train_stage(sets, settings, began))

    if few:  # A trial run calibrates the confidence; then the net learns from every sentence.
        trial = yield from masked(
            stage(Stage.SUBJECT, training, aside), Progress("Training a trial net")
        )
        aside, training = [], declaratives
    subject = yield from stage(Stage.SUBJECT, training, aside)
    head = None
    if settings.stage is Stage.HEAD and (headed := _with_heads(training) or _with_heads(aside)):
        head = yield from stage(Stage.HEAD, headed, _with_heads(aside))
    return TrainedStages(subject, head, unseen, trial if few else subject, unseen_lexicon)


def fine_tune_staged(
    subject: Selector,
    head: Selector | None,
    sentences: Sequence[Sentence],
    settings: Settings,
    lexicon: Lexicon,
    rules: Rules,
    test: Sequence[Sentence] = (),
) -> Steps[tuple[Selector, Selector | None]]:
    """The subject stage and the head stage, after each has learned these sentences too."""
    began = time.perf_counter()
    declaratives = [sentence for sentence in sentences if sentence.declarative]

    def stage(name: Stage, start: Selector, training: Sequence[Sentence]) -> Steps[Selector]:
        if not training:
            return start
        set_of = partial(
            _training_set, name, pruning_rules(rules), settings.given_tags, lexicon=lexicon
        )
        batches, sample = list(map(set_of, batched(training, _BATCH))), set_of(training[:_FEW])
        sets = StageSets(name, batches, sample, sample, set_of(test[:_MOST_TESTED]))
        return (yield from fine_tune_stage(start, sets, settings, began))

    subject = yield from stage(Stage.SUBJECT, subject, declaratives)
    if head is not None and settings.stage is Stage.HEAD:
        head = yield from stage(Stage.HEAD, head, _with_heads(declaratives))
    return subject, head


def pruning_rules(rules: Rules) -> Rules:
    """The rules that prune the training strings: all but the added prohibitions of tags.

    A net that never meets those tuples learns less of similar ones, which undoes the rules' gain.
    """
    return rules.only(
        rule
        for rule in rules.listed
        if rule.origin == "default"
        or not isinstance(rule, Prohibition)
        or any(map(names_words, rule.symbols))
    )


def _training_set(
    stage: Stage, rules: Rules, given_tags: bool, sentences: Sequence[Sentence], lexicon: Lexicon
) -> TrainingSet:
    if stage is Stage.SUBJECT:
        return TrainingSet.of_subjects(sentences, lexicon, rules, given_tags)
    return TrainingSet.of_heads(sentences, lexicon)


def _with_heads(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [s for s in sentences if s.annotation and s.annotation.head is not None]
