"""The model in use learns from the checked sentences, and gives way only to one no worse."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Origin, Sentence
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import fine_tune, train, why_not_fine_tune
from workbench.services import held_out, in_use
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.rows import pack_annotation
from workbench.store.runs import MODEL_FILE, Stamp

LEARN = "Learn"
"""The label of the changes that learning makes."""


@dataclass(frozen=True)
class Learner:
    """Always begins from the model that the user chose, so that a mistake mended is unlearned."""

    source: int | None  # that model's run
    start: Model | None  # `None` if there is no such model, or it does not fit the tagset
    lexicon: Lexicon
    rules: Rules

    @classmethod
    def of(cls, project: Project) -> "Learner":
        run = project.runs.get(project.parsing_run or 0)
        source = run.record["start"] if run and run.lab == in_use.LEARNED else project.parsing_run
        if not project.runs.get(source or 0):
            source = None
        lexicon, start = project.lexicon(), None
        if source is not None or in_use.is_english(project):
            start = in_use.stored_model(project, source)
        fits = start is not None and not why_not_fine_tune(start, lexicon.tagset)
        return cls(source, start if fits else None, lexicon, project.rules)

    def divide(self, project: Project) -> tuple[list[Sentence], list[Sentence]]:
        """The checked sentences that have something new to teach, and those that test it."""
        checked = held_out.checked_sentences(project)
        training, test = held_out.divided(checked)
        if self.start is None:
            return training, test
        training = [sentence for sentence in training if _is_new_to(self.start, sentence)]
        return training, held_out.unseen(self.start, test)

    def can_learn(self, sentences: Sequence[Sentence]) -> bool:
        return any(held_out.has_spans(s) if self.start else s.declarative for s in sentences)

    def learn(
        self, sentences: Sequence[Sentence], test: Sequence[Sentence], labels: bool = True
    ) -> Steps[Model]:
        """With `labels`, it learns every label that the sentences were checked for."""
        labelled = labels and any(map(_needs_clauses, sentences))
        settings = self.start.settings if self.start else Settings(Net.STRUCTURED)
        every_label = labelled and settings.net.reads("spans")
        settings = replace(settings, spans=SpanChoice.ALL if every_label else SpanChoice.MAIN)
        if self.start is None:
            return train(sentences, settings, self.lexicon.without(test), self.rules)
        return fine_tune(self.start, sentences, self.lexicon, self.rules, settings)


def is_learning(project: Project) -> bool:
    return bool(in_use.state(project).get("learning", True))


def set_learning(project: Project, wanted: bool) -> None:
    with project.history.edit("Switch learning", Topic.LEARNING, undoable=False):
        in_use.keep_state(project, learning=wanted)


def learn(project: Project) -> Steps[None]:
    """Train a model, if the sentences to learn from have changed since the last.

    It takes over if it makes no more errors on the held-out sentences than the model in use.
    Otherwise it is kept as `in_use.declined_run`.
    """
    from workbench.store.model_file import model_to_bytes

    yield Progress("Reading the checked sentences")
    rival, stamp, learner = project.parsing_run, project.stamp, Learner.of(project)
    training, held = learner.divide(project)
    digest = _digest(learner.source, stamp, training)
    if digest == in_use.state(project).get("digest"):
        return
    if not learner.can_learn(training):
        _forget(project, learner, rival, digest)
        return
    current = in_use.model_in_use(project) if in_use.has_model(project) else None
    knows_more = rival == learner.source or _went_on(project, rival)
    if current and not knows_more and current.tagset.fine != learner.lexicon.tagset.fine:
        current = None  # It was learned in tags that the project no longer has.
    test = held_out.unseen(current, held) if current else held
    if current and knows_more and learner.start is None and len(test) < held_out.ENOUGH_TO_TELL:
        return  # A net that knows only these sentences must first prove itself.
    model = yield from learner.learn(training, held)
    start_name = in_use.name_of(project, learner.source) if learner.start else ""
    record: dict[str, Any] = {"start": learner.source, "start name": start_name, "rival": rival}
    record |= {"sentences": len(training), "test": len(test)}
    scored = yield from held_out.score(model, test)
    # A model that lacks a label makes none of it up, and would keep its first suggestions out.
    new_labels = set(model.labels).difference(current.labels if current else model.labels)
    record["errors"] = scored.errors - scored.made_up(new_labels)
    record["rival errors"] = (yield from held_out.score(current, test)).errors if current else None
    yield Progress("Storing")
    content = model_to_bytes(model)
    yield Progress("Storing")
    with project.history.edit(LEARN, Topic.RUNS, Topic.PARSING_MODEL, undoable=False):
        # The user may have chosen another model, or changed the tagset, meanwhile.
        if (project.parsing_run, project.stamp.tagset) == (rival, stamp.tagset):
            project.runs.remember(_store(project, stamp, record, content, digest), model)


def _store(
    project: Project, stamp: Stamp, record: dict[str, Any], content: bytes, digest: str
) -> int:
    """Returns the new run's id. Only the learned models that the user can still reach are kept."""
    number = in_use.state(project).get("learned", 0) + 1
    name = f"Your model {number}"
    run = project.runs.add(in_use.LEARNED, name, stamp, record, {MODEL_FILE: content})
    worse = record["rival errors"] is not None and record["errors"] > record["rival errors"]
    in_use.keep_state(project, learned=number, digest=digest, declined=run if worse else None)
    if not worse:
        in_use.use_model(project, run)
    kept = {run, project.parsing_run, *in_use.state(project).get("previous", ())}
    project.runs.delete(*(r.id for r in project.runs.all(in_use.LEARNED) if r.id not in kept))
    return run


def _went_on(project: Project, run: int | None) -> bool:
    """Whether that learned model began from another, and not from nothing."""
    found = project.runs.get(run or 0)
    return bool(found and found.record.get("start name"))


def _forget(project: Project, learner: Learner, rival: int | None, digest: str) -> None:
    """Nothing is left of what the model in use had learned from, so its start returns."""
    if rival != learner.source:
        with project.history.edit(LEARN, Topic.PARSING_MODEL, undoable=False):
            if project.parsing_run == rival:
                in_use.use_model(project, learner.source)
                in_use.keep_state(project, digest=digest, declined=None)


def _is_new_to(model: Model, sentence: Sentence) -> bool:
    """Whether it is unseen, was corrected, or was checked for a label that the model lacks."""
    gold = sentence.annotation
    if gold is None or gold.origin is Origin.MARKED or not model.lexicon.has_seen(sentence):
        return True
    return model.settings.net.reads("spans") and not gold.checked.issubset(model.labels)


def _needs_clauses(sentence: Sentence) -> bool:
    """Only the net for spans learns labels, and the subjects of questions and inversions."""
    gold = sentence.annotation
    if gold is None:
        return False
    return bool(gold.checked) or (gold.main_subject_checked and not gold.kind.in_scope)


def _digest(source: int | None, stamp: Stamp, training: Sequence[Sentence]) -> str:
    digest = hashlib.sha256(repr((source, stamp.tagset)).encode())
    for sentence in sorted(training, key=lambda sentence: sentence.id or 0):
        digest.update(ascii((sentence.words, pack_annotation(sentence.annotation))).encode())
    return digest.hexdigest()[:16]
