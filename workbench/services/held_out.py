"""The checked sentences that are kept from the model in use, so that it can be judged on them."""

from collections.abc import Collection, Sequence

from workbench.core.steps import Steps
from workbench.corpus.checked import TREE, Origin
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.splits import Fold
from workbench.evaluation.scorer import checked_labels
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.testing import score
from workbench.models.model import Model
from workbench.services import in_use
from workbench.store.project import Project

MOST_CHECKED = 5_000
"""Only so many of the latest are learned from and scored, so that both stay quick."""
ENOUGH_TO_TELL = 20
NEVER_HELD_OUT = 40
"""So many of the first checked sentences are all learned from, since each one still counts."""
ABOUT_HELD_OUT = (
    f"Once you have checked {NEVER_HELD_OUT} sentences, some of the next ones are held out: the "
    "model does not learn from them, so that they can test it."
)

_RANDOM_QUEUE = "random"
_UNRANKED_QUEUES = {"", "corpus", _RANDOM_QUEUE}  # Imported sentences have none.


def is_drawn(sentence: Sentence) -> bool:
    """A hash of the words draws one sentence in five, or one in two from the random queue."""
    random = sentence.annotation is not None and sentence.annotation.queue == _RANDOM_QUEUE
    return fingerprint(sentence.words) % 10 < (5 if random else 2)


def first_checked(project: Project, checked: Sequence[Sentence]) -> list[int]:
    """The ids of the sentences that are never held out. `checked` has the latest last.

    Checking a sentence again makes it the latest, so learning stores these ids in the project.
    """
    stored = in_use.state(project).get("first_checked", [])
    others = [s.id or 0 for s in checked if s.spans_checked and s.id not in stored]
    return [*stored, *others][:NEVER_HELD_OUT]


def divided(checked: Sequence[Sentence], first: Collection[int]) -> Fold:
    """The sentences to learn from, and those held out. Two with the same words go together."""
    held = {s.words for s in checked if s.spans_checked and is_drawn(s)}
    held -= {sentence.words for sentence in checked if sentence.id in first}
    training = [sentence for sentence in checked if sentence.words not in held]
    return Fold(training, [s for s in checked if s.words in held and s.spans_checked])


def unseen(model: Model, sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if not model.lexicon.has_seen(sentence)]


def random_sample(held_out: Sequence[Sentence]) -> list[Sentence]:
    """The held-out sentences that no model picked. The least confident would bias a score.

    Accepted suggestions stay in: without them, only the model's mistakes would be left.
    """
    return [s for s in held_out if s.annotation and s.annotation.queue in _UNRANKED_QUEUES]


def sample_note(sample: Sequence[Sentence]) -> str:
    """Which sentences a `random_sample` holds, for the caption of a score."""
    golds = [sentence.annotation for sentence in sample if sentence.annotation]
    drawn = sum(gold.queue == _RANDOM_QUEUE for gold in golds)
    imported = sum(gold.origin is Origin.IMPORTED and not gold.queue for gold in golds)
    accepted = sum(gold.origin is Origin.ACCEPTED for gold in golds)
    parts = {
        "from the Random sample queue": drawn,
        "checked in corpus order": len(golds) - drawn - imported,
        "imported": imported,
    }
    listed = ", ".join(f"{count:,} {kind}" for kind, count in parts.items() if count)
    note = (
        f"The sample is drawn by lot and never learned from: {listed or 'none yet'}. "
        "Sentences that a model picked, such as the least confident, are left out."
    )
    flattery = f" {accepted:,} are suggestions accepted unchanged, which may flatter the score."
    return note + flattery if accepted else note


def score_all_checked(
    model: Model, sentences: Sequence[Sentence], trees: bool = False
) -> Steps[ParserScores]:
    """Score every label that the sentences were checked for, whether or not the model has it.

    With `trees`, their checked arcs are scored too.
    """
    labels = checked_labels(s.annotation for s in sentences if s.annotation)
    has_arcs = trees and any(sentence.has_checked_arcs for sentence in sentences)
    return score(model, sentences, [*labels, TREE] if has_arcs else labels)
