"""The orders in which sentences can be worked through."""

from collections.abc import Collection, Iterable, Sequence
from enum import Enum

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.features.annotate.disagreement import OWN_PARSER, Disagreement
from workbench.features.annotate.offer import Offer
from workbench.features.annotate.search import to_do
from workbench.grammar.rules import Rules
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.models.settings import Net, Settings, Stage
from workbench.services.shown import least_confidence
from workbench.services.suggester import Suggester
from workbench.services.training import TrainingData
from workbench.store.project import Project

_MOST_TRAINING = 4_000
_FEWEST_TRAINING = 20
_BATCH = 200

QueueRanking = dict[int, float]
"""Each queued sentence's id and the figure that ranks it, the most urgent first."""


class Queue(Enum):
    CORPUS = "Corpus order"
    RANDOM = "Random sample"
    LEAST_CONFIDENT = "Least confident first"
    NETS_DISAGREE = "Nets disagree"
    PARSERS_DISAGREE = "Parsers disagree"
    LIKELY_ERRORS = "Likely annotation errors"

    @property
    def record(self) -> str:
        """What an annotation keeps of it."""
        return self.name.lower().replace("_", " ")


def rank(project: Project, queue: Queue, suggester: Suggester) -> Steps[QueueRanking]:
    """For the two queues that rank the sentences which are left to do."""
    store = project.sentences
    waiting = store.each(store.catalogue.ids[to_do(project)].tolist())
    if queue is Queue.NETS_DISAGREE:
        return nets_disagree(suggester, project.rules, store.annotated(), waiting)
    return least_confident(suggester, waiting, project.labels.parts)


def random_order(ids: Iterable[int]) -> list[int]:
    """The same at every call, and new sentences leave the others in their order."""
    return sorted(ids, key=lambda number: fingerprint([str(number)]))


def least_confident(
    suggester: Suggester, sentences: Iterable[Sentence], labels: Collection[str] = ()
) -> Steps[QueueRanking]:
    """By the confidence in the main subject or, with `labels`, in the least sure span or arc."""
    confidences: QueueRanking = {}
    for batch in batched(sentences, _BATCH):
        parses = suggester.model.parse([s.words for s in batch], until=Level.needed_for(labels))
        for sentence, parse in zip(batch, parses, strict=True):
            confidences[sentence.id or 0] = least_confidence(parse, labels)
        yield Progress("Ranking sentences", len(confidences))
    return _ranked(confidences)


def nets_disagree(
    suggester: Suggester, rules: Rules, annotated: Sequence[Sentence], sentences: Iterable[Sentence]
) -> Steps[QueueRanking]:
    """Where the suggester, Hodyne and LMS bracket differently, by how sure the suggester is.

    The paper's nets always find a subject, so they have no say where the suggester finds none.
    """
    training = [sentence for sentence in annotated if sentence.declarative][-_MOST_TRAINING:]
    if len(training) < _FEWEST_TRAINING:
        raise WorkbenchError(
            f"the nets need at least {_FEWEST_TRAINING} sentences with a marked subject, "
            f"and this project has {len(training)}"
        )
    models, data = [suggester.model], TrainingData(training, suggester.lexicon, rules)
    for net in (Net.HODYNE, Net.LMS):
        models.append((yield from data.train(Settings(net, stage=Stage.SUBJECT))))
    confidences: QueueRanking = {}
    for batch in batched(sentences, _BATCH):
        by_model = [model.parse([sentence.words for sentence in batch]) for model in models]
        for sentence, suggested, *others in zip(batch, *by_model, strict=True):
            if suggested.subject and any(other.subject != suggested.subject for other in others):
                confidences[sentence.id or 0] = suggested.confidence
        yield Progress("Ranking sentences", len(confidences))
    return _ranked(confidences)


def parsers_disagree(project: Project, suggester: Suggester | None) -> Steps[QueueRanking]:
    """Where the imported parses and the model in use differ, by the share that they agree on.

    Only what is worked on counts: the main subject, the labels that are shown, or the tree.
    """
    store, layers, labels = project.sentences, project.parses.imported(), project.labels.parts
    if len(layers) + bool(suggester) < 2:
        raise WorkbenchError("this needs a second parser; import another parser's output first")
    names = [*(layer.model for layer in layers), OWN_PARSER]
    waiting, shares = store.catalogue.ids[to_do(project)].tolist(), QueueRanking()
    for done, batch in enumerate(batched(store.each(waiting), _BATCH)):
        yield Progress("Ranking sentences", done * _BATCH, len(waiting))
        by_parser: list[Sequence[Parse | None]] = [project.parses.of(own, batch) for own in layers]
        if suggester:
            words = [sentence.words for sentence in batch]
            by_parser.append(suggester.model.parse(words, until=Level.needed_for(labels)))
        for sentence, parses in zip(batch, zip(*by_parser, strict=True), strict=True):
            offers = (Offer(name, own) for name, own in zip(names, parses, strict=False) if own)
            if disagreement := Disagreement.of(offers, labels):
                shares[sentence.id or 0] = disagreement.agreed_share
    return _ranked(shares)


def _ranked(figures: QueueRanking) -> QueueRanking:
    return dict(sorted(figures.items(), key=lambda item: item[1]))
