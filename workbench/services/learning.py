"""Background learning from the checked sentences. A new model is refused only on evidence."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.core.steps import Progress, Steps
from workbench.corpus.checked import MAIN_SUBJECT, TAGS, TREE, Origin
from workbench.corpus.sentence import Sentence
from workbench.corpus.splits import Fold
from workbench.evaluation.intervals import LEVEL, sign_test
from workbench.evaluation.scorer import ANY_KIND, tally
from workbench.models.model import Model
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import why_not_fine_tune
from workbench.services import held_out, in_use
from workbench.services.training import TrainingData
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.rows import pack_annotation
from workbench.store.runs import MODEL_FILE, Stamp

LEARN = "Learn"
"""The name under which learning's edits of the project are announced."""


@dataclass(frozen=True, eq=False)
class BackgroundTraining(TrainingData):
    """It always starts from the model that the user chose, so that a mended mistake is unlearned.

    `start` is `None` if there is no such model, or if it does not fit the tagset.
    """

    source: int | None = None  # the run of the model that the user chose
    first_checked: Sequence[int] = ()  # the ids of the sentences that are never held out

    @classmethod
    def of(cls, project: Project) -> Self:
        run = project.runs.get(project.parsing_run or 0)
        source = run.record["start"] if run and run.lab == in_use.LEARNED else project.parsing_run
        if not project.runs.get(source or 0):
            source = None
        data = cls.of_project(project, latest=held_out.MOST_CHECKED)
        first = held_out.first_checked(project, data.corpus)
        data = replace(data, source=source, first_checked=first)
        if source is None and not in_use.base_of(project):
            return data
        start = in_use.stored_model(project, source)
        return data if why_not_fine_tune(start, data.lexicon.tagset) else replace(data, start=start)

    def divide(self) -> Fold:
        """The checked sentences that have something new to teach, and those that test it."""
        training, test = held_out.divided(self.corpus, self.first_checked)
        if self.start is None:
            return Fold(training, test)
        training = [sentence for sentence in training if _is_new_to(self.start, sentence)]
        return Fold(training, held_out.unseen(self.start, test))

    def can_learn(self, sentences: Sequence[Sentence], trees: bool = True) -> bool:
        if self.start is None:
            return any(s.declarative or (trees and s.has_checked_arcs) for s in sentences)
        has_stages = self.start.settings.net.reads("spans")
        return any(s.spans_checked or (has_stages and s.has_checked_arcs) for s in sentences)

    def learn(
        self, sentences: Sequence[Sentence], test: Sequence[Sentence], trees: bool = True
    ) -> Steps[Model]:
        """It learns every label that the sentences were checked for and, with `trees`, any arcs."""
        settings = self.start.settings if self.start else Settings(Net.STRUCTURED)
        has_stages = settings.net.reads("spans")
        spans = (
            SpanChoice.ALL
            if has_stages and any(map(_needs_clauses, sentences))
            else SpanChoice.MAIN
        )
        trees = trees and has_stages and any(sentence.has_checked_arcs for sentence in sentences)
        settings = replace(settings, spans=spans, trees=trees)
        return replace(self, corpus=sentences).train(settings, test)


def is_learning(project: Project) -> bool:
    return bool(in_use.state(project).get("learning", True))


def predates_base(project: Project) -> bool:
    """Whether the model in use was learned in the background, before today's base model came."""
    run, version = project.runs.get(project.parsing_run or 0), in_use.base_version(project)
    if not (run and version and run.lab == in_use.LEARNED and is_learning(project)):
        return False
    return run.record["start"] is None and run.record.get("base") != version


def set_learning(project: Project, wanted: bool) -> None:
    with project.history.edit("Switch learning", Topic.LEARNING, undoable=False):
        in_use.keep_state(project, learning=wanted)


def learn(project: Project) -> Steps[None]:
    """Train a model, if the sentences to learn from have changed since the last.

    It takes over unless the held-out sentences show that it is worse than the model in use. Then
    it is kept as `in_use.declined_run`.
    """
    from workbench.store.model_file import model_to_bytes

    yield Progress("Reading the checked sentences")
    rival, stamp, learner = project.parsing_run, project.stamp, BackgroundTraining.of(project)
    training, held = learner.divide()
    digest = _digest(learner.source or in_use.base_version(project) or None, stamp, training)
    if digest == in_use.state(project).get("digest"):
        return
    if not learner.can_learn(training):
        _revert_to_start(project, learner, rival, digest)
        return
    current = in_use.model_in_use(project) if in_use.has_model(project) else None
    knows_more = rival == learner.source or _was_fine_tuned(project, rival)
    if current and not knows_more and current.tagset.fine != learner.lexicon.tagset.fine:
        current = None  # It was learned in tags that the project no longer has.
    test = held_out.unseen(current, held) if current else held
    # A net that knows only these sentences is presumably worse than one that knows a treebank.
    must_prove = current is not None and knows_more and learner.start is None
    if must_prove and len(test) < held_out.ENOUGH_TO_TELL:
        return
    model = yield from learner.learn(training, held)
    start_name = in_use.name_of(project, learner.source) if learner.start else ""
    record: dict[str, Any] = {"start": learner.source, "start name": start_name, "rival": rival}
    record["base"] = in_use.base_version(project)
    record |= {"sentences": len(training), "test": len(test)}
    # A model that lacks a label makes none of it up, and would keep its first suggestions out.
    new_labels = set(model.labels).difference(current.labels) if current else set()
    # Against a rival without trees, any tree would outweigh all that the spans have lost.
    trees = bool((current or model).relations)
    errors = yield from _errors(model, test, trees, new_labels)
    rival_errors = (yield from _errors(current, test, trees)) if current else errors
    record |= {"errors": sum(errors), "rival errors": sum(rival_errors)}
    worse = sum(errors) > sum(rival_errors) and (
        must_prove or is_clearly_worse(errors, rival_errors)
    )
    yield Progress("Storing")
    content = model_to_bytes(model)
    yield Progress("Storing")
    with project.history.edit(LEARN, Topic.RUNS, Topic.PARSING_MODEL, undoable=False):
        # The user may have chosen another model, or changed the tagset, meanwhile.
        if (project.parsing_run, project.stamp.tagset) == (rival, stamp.tagset):
            project.runs.remember(_store(project, stamp, record, content, digest, worse), model)
            in_use.keep_state(project, first_checked=learner.first_checked)


def is_clearly_worse(errors: Sequence[int], rival_errors: Sequence[int]) -> bool:
    """By a sign test over the sentences in which two models make different numbers of errors."""
    pairs = list(zip(errors, rival_errors, strict=True))
    losses, wins = (
        sum(own > other for own, other in pairs),
        sum(own < other for own, other in pairs),
    )
    return losses > wins and sign_test(wins, losses) < LEVEL


def _errors(
    model: Model, test: Sequence[Sentence], trees: bool, new_labels: Collection[str] = ()
) -> Steps[list[int]]:
    """For each sentence: a wrong main subject, missed spans, and made-up spans of known labels.

    With `trees`, each wrong arc counts too.
    """
    scores, errors = (yield from held_out.score_all_checked(model, test, trees)), []
    for answer in scores.answers:
        assert answer.analysis is not None
        count = int(not answer.verdict.get(ANY_KIND, True))
        for label in answer.gold.checked:
            spans = tally(answer.gold, answer.analysis, label)
            count += spans.missed if label in new_labels else spans.missed + spans.made_up
        errors.append(count + (tally(answer.gold, answer.analysis, TREE).missed if trees else 0))
    return errors


def _store(
    project: Project, stamp: Stamp, record: dict[str, Any], content: bytes, digest: str, worse: bool
) -> int:
    """Returns the new run's id. Only the learned models that the user can still reach are kept."""
    number = in_use.state(project).get("learned", 0) + 1
    name = f"Your model {number}"
    run = project.runs.add(in_use.LEARNED, name, stamp, record, {MODEL_FILE: content})
    in_use.keep_state(project, learned=number, digest=digest, declined=run if worse else None)
    if not worse:
        in_use.use_model(project, run)
    kept = {run, project.parsing_run, *in_use.state(project).get("previous", ())}
    project.runs.delete(*(r.id for r in project.runs.all(in_use.LEARNED) if r.id not in kept))
    return run


def _was_fine_tuned(project: Project, run: int | None) -> bool:
    """Whether that learned model began from another, and not from nothing."""
    stored = project.runs.get(run or 0)
    return bool(stored and stored.record.get("start name"))


def _revert_to_start(
    project: Project, learner: BackgroundTraining, rival: int | None, digest: str
) -> None:
    """Go back to the model that the user chose, since no sentence is left to learn from."""
    # A model that was fine-tuned from a base model is all that is left of one that was removed.
    is_orphan = not (learner.source or in_use.base_of(project)) and _was_fine_tuned(project, rival)
    if rival != learner.source and not is_orphan:
        with project.history.edit(LEARN, Topic.PARSING_MODEL, undoable=False):
            if project.parsing_run == rival:
                in_use.use_model(project, learner.source)
                in_use.keep_state(project, digest=digest, declined=None)


def _is_new_to(model: Model, sentence: Sentence) -> bool:
    """Whether it is unseen, was corrected, or was checked for what the model lacks."""
    gold = sentence.annotation
    if gold is None or gold.origin is Origin.MARKED or not model.lexicon.has_seen(sentence):
        return True
    lacks_trees = sentence.has_checked_arcs and not model.relations
    lacks_labels = not gold.checked.issubset(model.labels)
    return model.settings.net.reads("spans") and (lacks_trees or lacks_labels)


def _needs_clauses(sentence: Sentence) -> bool:
    """Whether it teaches what only the span net learns: a label, or the subject of a question."""
    taught_by_lattice = {TAGS, MAIN_SUBJECT} if sentence.in_scope else {TAGS}
    return bool(sentence.checked_parts - taught_by_lattice)


def _digest(source: int | str | None, stamp: Stamp, training: Sequence[Sentence]) -> str:
    """`source` is the run that learning starts from, or the version of an added base model."""
    digest = hashlib.sha256(repr((source, stamp.tagset)).encode())
    for sentence in sorted(training, key=lambda sentence: sentence.id or 0):
        digest.update(ascii((sentence.words, pack_annotation(sentence.annotation))).encode())
    return digest.hexdigest()[:16]
