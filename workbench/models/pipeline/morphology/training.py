"""Training the net for UPOS, features and lemmas, from nothing or by fine-tuning.

Each decision learns from the words whose column was checked, whatever else their sentence lacks.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.languages.lemmas import LemmaDictionary
from workbench.models.linear.fitting import FOLDS, CrossFitter, Instances, Schedule, fold_numbers
from workbench.models.linear.layer import Layer
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.word_table import Questions, TableTemplates, WordTable, ranges
from workbench.models.parse import Parse
from workbench.models.pipeline.morphology.columns import UPOS, UPOS_NUMBERS, widened
from workbench.models.pipeline.morphology.net import MorphologyNet
from workbench.models.pipeline.morphology.readings import Reading, Readings
from workbench.models.pipeline.morphology.vocabulary import UNSEEN
from workbench.models.pipeline.morphology.words import (
    BUNDLE_DECISION,
    LEMMA_DECISION,
    UPOS_DECISION,
    VALUE_DECISION,
    TaggedWords,
)

_SCHEDULES = {
    UPOS_DECISION: Schedule("Learning UPOS", epochs=3, rate=0.15, occurrences=2, threshold=0.05),
    VALUE_DECISION: Schedule(
        "Learning features", epochs=3, rate=0.2, occurrences=2, threshold=0.06
    ),
    BUNDLE_DECISION: Schedule(
        "Learning features", epochs=2, rate=0.08, occurrences=2, threshold=0.03
    ),
    LEMMA_DECISION: Schedule("Learning lemmas", epochs=4, rate=0.15, occurrences=1, threshold=0.03),
}
_SENTENCES_PER_OCCURRENCE = 2_000
_BETWEEN_PAUSES = 1_000  # sentences
_RICH_SHARE = 0.25  # Where more words have features, hardly any sentence is truly without them.


def train_morphology(
    start: MorphologyNet,
    sentences: Sequence[Sentence],
    parses: Sequence[Parse],
    table: WordTable,
    tagset: Tagset,
    dictionary: LemmaDictionary,
    seed: int = 0,
) -> Steps[MorphologyNet]:
    """The net after it has also learned these sentences.

    `parses` and `table` hold the answers of earlier stages that were not trained on them.
    """
    if _has_rich_features(start.readings):
        sentences = list(map(_without_empty_features, sentences))
    taught = [place for place, sentence in enumerate(sentences) if _teaches(sentence)]
    if not taught:
        return start
    checked = list[Reading]()
    for some in batched(taught, _BETWEEN_PAUSES):
        yield Progress(_SCHEDULES[UPOS_DECISION].title)
        checked += [word for n in some for word in _checked(sentences[n], parses[n], tagset)]
    folds = np.repeat(fold_numbers(len(taught)), table.lengths[taught]).tolist()
    by_fold = [Counter[Reading]() for _ in range(FOLDS)]
    for fold, reading in zip(folds, checked, strict=True):
        if reading.upos and (reading.feats is not None or reading.lemma):
            by_fold[fold][reading] += 1
    total, language = sum(by_fold, Counter(start.readings.counts)), start.readings.language
    readings = Readings(total, language)
    net = replace(start, readings=readings, vocabulary=start.vocabulary.including(readings))
    words = TaggedWords(
        widened(table),
        ranges(table.firsts[taught], table.ends[taught]),
        [reading.word for reading in checked],
        [tag for place in taught for tag in parses[place].fine_tags],
        folds,
        [Readings(total - own, language) for own in by_fold],
        net.vocabulary,
        net.inventory,
        tagset,
        dictionary,
    )
    upos = [cell for place in taught for cell in _cells(sentences[place], "upos")]
    fitter = CrossFitter(len(taught), np.random.default_rng(seed), _SENTENCES_PER_OCCURRENCE)
    trainer = _MorphologyTrainer(net, words, checked, upos, fitter)
    yield from net.analyse(words, trainer.decide)
    return replace(net, layers=trainer.layers)


def _has_rich_features(readings: Readings) -> bool:
    counts = readings.counts
    with_features = sum(count for reading, count in counts.items() if reading.feats)
    return with_features > _RICH_SHARE * sum(counts.values())


def _without_empty_features(sentence: Sentence) -> Sentence:
    """CoNLL-U writes “no features” and “not annotated” alike. A whole sentence means the second."""
    gold = sentence.annotation
    if gold is None or set(gold.feats or ()) != {""}:
        return sentence
    return replace(sentence, annotation=replace(gold, feats=None))


def _teaches(sentence: Sentence) -> bool:
    gold = sentence.annotation
    return gold is not None and bool(gold.upos or gold.feats or gold.lemmas)


def _cells(sentence: Sentence, column: str) -> Sequence[str | None]:
    return getattr(sentence.annotation, column) or (None,) * len(sentence.words)


def _checked(sentence: Sentence, parse: Parse, tagset: Tagset) -> list[Reading]:
    """Each word's reading. Without a checked UPOS, it is filed under the likeliest for its tag."""
    readings = []
    columns = (_cells(sentence, name) for name in ("upos", "feats", "lemmas", "fine_tags", "tags"))
    for word, guess, upos, feats, lemma, fine, tag in zip(
        sentence.words, parse.fine_tags, *columns, strict=True
    ):
        if upos not in UPOS:
            possible = tagset.possible_upos(fine or tag or guess, word)
            upos = next((name for name in possible if name in UPOS), "X")
        readings.append(Reading(word, upos, feats, lemma))
    return readings


class _MorphologyTrainer:
    """Fits a decision's layer when it is asked, and answers by weights that never saw the word."""

    def __init__(
        self,
        net: MorphologyNet,
        words: TaggedWords,
        checked: Sequence[Reading],
        upos: Sequence[str | None],
        fitter: CrossFitter,
    ) -> None:
        self._net, self._words, self._fitter = net, words, fitter
        self._folds, self._lemmas = np.array(words.folds), [reading.lemma for reading in checked]
        self._upos = np.array([UPOS_NUMBERS.get(name or "", 0) for name in upos])
        self._bundles = np.array([net.vocabulary.bundle_number(word.feats) for word in checked])
        self.layers = {name: self._with_new_outputs(name) for name in net.layers}

    def decide(
        self, decision: str, questions: Questions, asked: NDArray[np.intp], lemmas: Sequence[str]
    ) -> Steps[ByAnswer]:
        layer = self.layers.get(decision) or self._net.blank_layer(decision)
        right = self._right(
            decision, questions, np.repeat(asked, np.diff(questions.bounds)), lemmas
        )
        right &= np.isfinite(questions.priors)
        values = layer.templates.read(self._words.table, questions)
        if not right.any():
            return layer.scores(layer.inputs(values), questions.priors)
        options, (_, bounds, priors) = np.arange(len(values)), questions
        instances = Instances(values, options, bounds, self._folds[asked], priors, right)
        schedule = _SCHEDULES[decision.partition(" ")[0]]
        self.layers[decision], held_out = yield from self._fitter.fit(layer, schedule, instances)
        return held_out

    def _right(
        self, decision: str, questions: Questions, words: NDArray[np.intp], lemmas: Sequence[str]
    ) -> NDArray[np.bool_]:
        """By option and answer. `words` has the word that each option is about."""
        kind, _, feature = decision.partition(" ")
        if kind == LEMMA_DECISION:
            pairs = zip(words.tolist(), lemmas, strict=True)
            return np.array([self._lemmas[word] == lemma for word, lemma in pairs])[:, None]
        offered: NDArray[np.integer]
        if kind == UPOS_DECISION:
            checked, offered = self._upos[words], np.arange(1, len(UPOS) + 1)
        elif kind == BUNDLE_DECISION:
            checked, offered = self._bundles[words], questions.slots[1, :, None]
        else:
            features = self._net.vocabulary.features
            values = self._net.vocabulary.bundle_values[:, list(features).index(feature)]
            checked, offered = values[self._bundles[words]], np.array(features[feature])
        right: NDArray[np.bool_] = (checked[:, None] == offered) & (checked[:, None] != UNSEEN)
        return right

    def _with_new_outputs(self, decision: str) -> Layer[TableTemplates]:
        """The decision's layer, with zero weights for the values that its feature has gained."""
        layer, outputs = self._net.layers[decision], self._net.blank_layer(decision).outputs
        weights = np.pad(layer.weights, ((0, 0), (0, len(outputs) - len(layer.outputs))))
        return replace(layer, outputs=outputs, weights=weights)
