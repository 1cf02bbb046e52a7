"""The checked sentences that are kept from the model in use, so that it can be judged on them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Annotation, Origin, Sentence, fingerprint
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.models.span_scoring import span_scores
from workbench.services.runs.significance import wilson_interval
from workbench.store.project import Project

MOST_CHECKED = 5_000
"""Only so many of the latest are learned from and scored, so that both stay quick."""
ENOUGH_TO_TELL = 20
MAIN = ""
"""Among the labels of a score, the main subject."""

_RANDOM_QUEUE = "random"
_UNRANKED_QUEUES = {"", "corpus", _RANDOM_QUEUE}  # Imported sentences have none.
_BATCH = 100


def checked_sentences(project: Project) -> list[Sentence]:
    """The most recently checked last."""
    return project.sentences.latest_annotated(MOST_CHECKED)


def has_spans(sentence: Sentence) -> bool:
    """Whether it was checked for some span. Otherwise only its tags can be learned."""
    gold = sentence.annotation
    return gold is not None and (gold.main_subject_checked or bool(gold.checked))


def is_held_out(sentence: Sentence) -> bool:
    """One in five, or one in two from the random queue. The lot is drawn by the words alone."""
    random = sentence.annotation is not None and sentence.annotation.queue == _RANDOM_QUEUE
    return fingerprint(sentence.words) % 10 < (5 if random else 2)


def divided(checked: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to learn from, and those held out. Two with the same words go together."""
    held = {s.words for s in checked if has_spans(s) and is_held_out(s)}
    training = [sentence for sentence in checked if sentence.words not in held]
    return training, [s for s in checked if s.words in held and has_spans(s)]


def unseen(model: Model, sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if not model.lexicon.has_seen(sentence)]


def random_sample(held_out: Sequence[Sentence]) -> list[Sentence]:
    """Without those that a model picked, such as the least confident, which would bias a score.

    Accepted suggestions stay in: without them, only the model's mistakes would be left.
    """
    return [s for s in held_out if s.annotation and s.annotation.queue in _UNRANKED_QUEUES]


def span_errors(gold: Annotation, parse: Parse, labels: Collection[str]) -> int:
    """A wrong main subject, and each span of the checked `labels` that is missed or made up."""
    return _wrong_subject(gold, parse) + _wrong_spans(gold, parse, labels)


def _wrong_subject(gold: Annotation, parse: Parse) -> bool:
    return gold.main_subject_checked and parse.subject != gold.subject


def _wrong_spans(gold: Annotation, parse: Parse, labels: Collection[str]) -> int:
    compared = gold.checked.intersection(labels)
    marked, found = ({s[:2] for s in each.spans if s.label in compared} for each in (gold, parse))
    return len(marked ^ found)


class Measure(NamedTuple):
    percent: float
    sentences: int
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Score:
    """A model's parses of checked sentences."""

    sentences: Sequence[Sentence]
    parses: Sequence[Parse]

    @property
    def golds(self) -> list[Annotation]:
        return [sentence.annotation for sentence in self.sentences if sentence.annotation]

    def mistakes(self, label: str = MAIN) -> list[int]:
        """The ids of the sentences in which the main subject, or a span of the label, is wrong."""

        def is_wrong(gold: Annotation, parse: Parse) -> bool:
            return bool(
                _wrong_spans(gold, parse, [label]) if label else _wrong_subject(gold, parse)
            )

        cases = zip(self.sentences, self.golds, self.parses, strict=True)
        return [sentence.id or 0 for sentence, gold, parse in cases if is_wrong(gold, parse)]

    @property
    def errors(self) -> int:
        pairs = zip(self.golds, self.parses, strict=True)
        return sum(span_errors(gold, parse, gold.checked) for gold, parse in pairs)

    def made_up(self, labels: Collection[str]) -> int:
        """Those of the `errors` that are spans of these labels where none was marked."""
        count = 0
        for gold, parse in zip(self.golds, self.parses, strict=True):
            found = {s[:2] for s in parse.spans if s.label in labels and s.label in gold.checked}
            count += len(found - {s[:2] for s in gold.spans})
        return count

    @property
    def verdicts(self) -> list[bool]:
        """Whether the main subject, or its absence, is right: wherever that is known."""
        pairs = zip(self.golds, self.parses, strict=True)
        return [p.subject == gold.subject for gold, p in pairs if gold.main_subject_checked]

    @property
    def measures(self) -> dict[str, Measure]:
        """The main subject's percentage and each label's F1, if they have enough sentences."""
        found, golds, verdicts = dict[str, Measure](), self.golds, self.verdicts
        if verdicts:
            percent = 100 * sum(verdicts) / len(verdicts)
            found[MAIN] = Measure(percent, len(verdicts), wilson_interval(percent, len(verdicts)))
        for label, own in span_scores(golds, self.parses).items():
            found[label] = Measure(own.f1, sum(label in gold.checked for gold in golds))
        return {name: each for name, each in found.items() if each.sentences >= ENOUGH_TO_TELL}

    @property
    def sample_note(self) -> str:
        """Which sentences these are, for a score on the `random_sample`."""
        drawn = sum(gold.queue == _RANDOM_QUEUE for gold in self.golds)
        imported = sum(gold.origin is Origin.IMPORTED and not gold.queue for gold in self.golds)
        accepted = sum(gold.origin is Origin.ACCEPTED for gold in self.golds)
        parts = {
            "from the Random sample queue": drawn,
            "checked in corpus order": len(self.golds) - drawn - imported,
            "imported": imported,
        }
        listed = ", ".join(f"{count:,} {kind}" for kind, count in parts.items() if count)
        note = (
            f"The sample is drawn by lot and never learned from: {listed or 'none yet'}. "
            "Sentences that a model picked, such as the least confident, are left out."
        )
        flattery = f" {accepted:,} are suggestions accepted unchanged, which may flatter the score."
        return note + flattery * bool(accepted)


def score(model: Model, sentences: Sequence[Sentence]) -> Steps[Score]:
    labelled = any(sentence.annotation and sentence.annotation.checked for sentence in sentences)
    parses: list[Parse] = []
    for batch in batched(sentences, _BATCH):
        yield Progress("Scoring", len(parses), len(sentences))
        words = [sentence.words for sentence in batch]
        parses += model.parse(words, until=Level.needed_for(labelled))
    return Score(sentences, parses)
