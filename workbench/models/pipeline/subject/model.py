"""The structured net as a parser."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Steps
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Kind, Sentence
from workbench.corpus.spans import main_subject
from workbench.corpus.treebank import is_question
from workbench.grammar.bans import NO_LOCAL_BANS
from workbench.grammar.rules import Rules, Violation
from workbench.lexicon.lexicon import Lexicon
from workbench.models.calibration import as_probabilities
from workbench.models.checks import Checks
from workbench.models.model import Arrays, GivenTags, Model, Part, Signs, Weights
from workbench.models.parse import Parse
from workbench.models.pipeline.subject.batching import Batcher
from workbench.models.pipeline.subject.decoder import (
    ABSENT,
    FREE,
    QUICK,
    Batch,
    Shortlists,
    search,
    shortlist,
)
from workbench.models.pipeline.subject.feature_matrix import describe_sentences
from workbench.models.pipeline.subject.inversion import seem_inverted
from workbench.models.pipeline.subject.lattice import SearchLimits
from workbench.models.pipeline.subject.naming import WeightNames
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.reranking import SOFTNESS, rescored, span_log_odds, winners
from workbench.models.pipeline.subject.retagging import retagged
from workbench.models.pipeline.subject.states import RuleArrays, rule_arrays
from workbench.models.pipeline.subject.whole_spans import describe_paths
from workbench.models.settings import Settings, Stage
from workbench.models.tag_sources import TagSources

_BATCH = 1_000
_SAMPLE = SearchLimits(10, np.inf, np.inf)
_HEADS_A_SPAN = 3  # how many paths are sought for each alternative that is wanted


@dataclass(frozen=True, eq=False)
class StructuredModel(Model):
    settings: Settings
    lexicon: Lexicon
    rules: Rules
    net: StructuredNet

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        settings: Settings,
        lexicon: Lexicon,
        rules: Rules,
        test: Sequence[Sentence] = (),
    ) -> Steps[Model]:
        from workbench.models.pipeline.subject.training import train_with_parses

        start = cls(settings, lexicon, rules, StructuredNet.blank(lexicon.tagset))
        model, _ = yield from train_with_parses(start, sentences, test)
        return model

    def fine_tune(
        self, sentences: Sequence[Sentence], settings: Settings, test: Sequence[Sentence] = ()
    ) -> Steps[Model]:
        from workbench.models.pipeline.subject.training import train_with_parses

        start = replace(self, settings=settings)
        model, _ = yield from train_with_parses(start, sentences, test, going_on=True)
        return model

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> Self:
        return replace(self, lexicon=lexicon, rules=rules, net=retagged(self.net, tags))

    def parse_all(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> list[Parse]:
        parses: list[Parse] = []
        for done in range(0, len(sentences), _BATCH):
            some = sentences[done : done + _BATCH]
            given = [dict(enumerate(own)) for own in tags[done : done + _BATCH]] if tags else ()
            batch = self._batcher.batch(some, given)
            parses += self.parses_of(some, batch, self._shortlists(batch, QUICK))
        return parses

    def alternatives(
        self, words: Sequence[str], marks: Marks = NO_MARKS, count: int = 9
    ) -> list[Parse]:
        batch = self._batcher.batch([words], [marks.tags])
        batch.fixed[0] = _placement(marks)
        limits = SearchLimits(max(QUICK.paths, _HEADS_A_SPAN * count), np.inf, np.inf)
        found = self._shortlists(batch, limits)
        paths_by_span: dict[tuple[int, ...], list[int]] = {}
        for path in np.argsort(-found.gammas, kind="stable").tolist():
            paths_by_span.setdefault(tuple(found.placements[path, :2].tolist()), []).append(path)
        best = [paths[0] for paths in paths_by_span.values()]
        parses = [self.parses_of([words], batch, found, np.array([p]))[0] for p in best[:count]]
        if not parses:
            return []
        # Confidence is calibrated on the quick search, which meets fewer rivals.
        (quick,) = self.parses_of([words], batch, self._shortlists(batch, QUICK))
        first = (quick if quick.subject == parses[0].subject else parses[0]).confidence
        odds = np.exp(SOFTNESS * (found.gammas - found.gammas[best[0]]))
        shares = [odds[paths].sum() for paths in paths_by_span.values()]
        for parse, chance in zip(parses, as_probabilities(first, shares[1:]), strict=False):
            parse.confidence = chance
        return parses

    def parts(self, parse: Parse) -> list[Part]:
        given = [dict(enumerate(parse.fine_tags))]
        batch = self._batcher.batch([parse.words], given)._replace(bans=NO_LOCAL_BANS)
        first, end = parse.subject or (None, None)
        batch.fixed[0] = _placement(Marks(first, end, parse.head, parse.subject is None))
        weights, grammars = self.net.path_weights, self._grammars[1:] * 2
        paths, _ = search(weights, grammars, batch, 0, best := SearchLimits(1, 0.0, np.inf))
        unguessed, bounds = self._batcher.matrix([parse.words], given)
        describe_sentences(unguessed, bounds, landmarks := grammars[0].landmarks)
        matrices = unguessed, batch.matrix
        parts = self._names.parts(parse.words, matrices, grammars[0], paths.nodes[0])
        if "span" in self.net.layers:
            found = shortlist(weights, grammars, batch, best)
            parts += self._names.of_whole(describe_paths(batch.matrix, bounds, found, landmarks))
        return [part for part in parts if part.value]

    def violations(self, parse: Parse) -> list[Violation]:
        return self.rules.violations(self.tagset, parse.words, parse.tags, parse.spans)

    def signs(self, sentences: Sequence[Sentence], given_tags: bool = False) -> Signs:
        """The counts behind correct-d, over the correct span and those of the best few paths.

        This net only ranks strings, so one counts as “yes” if its Γ beats every other's.
        """
        right_sign = strings = 0
        marked = [(s.words, s.annotation) for s in sentences if s.annotation]
        for some in batched(marked, _BATCH):
            given = [dict(enumerate(gold.tags)) for _, gold in some] if given_tags else ()
            batch = self._batcher.batch([words for words, _ in some], given)
            found = self._shortlists(batch, _SAMPLE)
            ranked = np.split(found.placements[:, :2], found.bounds[1:-1])
            best = found.placements[winners(found), :2].tolist()
            for (_, gold), spans, winner in zip(some, ranked, best, strict=True):
                correct = gold.subject or (-1, -1)
                count = len({correct, *map(tuple, spans.tolist())})
                # A wrong winner and the correct string that it beat both have the wrong sign.
                right_sign += count - 2 * (tuple(winner) != correct)
                strings += count
        return Signs(right_sign, strings - len(marked), strings)

    def weights(self, stage: Stage = Stage.SUBJECT) -> Weights:
        """The named weights. One layer finds both subject and head, so the stages share them."""
        return self._weights

    def using(self, rules: Rules | None = None, lexicon: Lexicon | None = None) -> Self:
        return replace(self, rules=rules or self.rules, lexicon=lexicon or self.lexicon)

    def to_arrays(self) -> Arrays:
        return self.net.to_arrays()

    @classmethod
    def from_arrays(
        cls, settings: Settings, lexicon: Lexicon, rules: Rules, arrays: Arrays
    ) -> Self:
        return cls(settings, lexicon, rules, StructuredNet.from_arrays(lexicon.tagset, arrays))

    def _shortlists(self, batch: Batch, limits: SearchLimits) -> Shortlists:
        found = shortlist(self.net.path_weights, self._grammars, batch, limits)
        return rescored(self.net.layers.get("span"), batch, found, self._grammars[0].landmarks)

    def parses_of(
        self,
        sentences: Sequence[Sequence[str]],
        batch: Batch,
        found: Shortlists,
        chosen: NDArray[np.intp] | None = None,
    ) -> list[Parse]:
        """The chosen path of each sentence's shortlist, or else its best."""
        chosen = winners(found) if chosen is None else chosen
        ranks = np.repeat(chosen - found.bounds[:-1], np.diff(batch.bounds[:, 1], prepend=0))
        tags, fine_tags = map(
            tuple, self._tag_names[:, found.tags[np.arange(len(ranks)), ranks]].tolist()
        )
        confidences = self.net.calibration.chances(span_log_odds(found, chosen)[:, None])
        layer, landmarks = self.net.layers["inversion"], self._grammars[0].landmarks
        columns = *batch.bounds.T, *found.placements[chosen].T, found.gammas[chosen], confidences
        columns += seem_inverted(layer, batch.matrix, batch.bounds, landmarks), found.relaxed
        parses, check = [], self._checks.apply
        for words, low, high, first, end, head, gamma, confidence, inverted, relaxed in zip(
            sentences, *(column.tolist() for column in columns), strict=True
        ):
            spans = main_subject((first, end), head) if head >= 0 else ()
            kind = Kind.DECLARATIVE if spans else Kind.NO_SUBJECT
            kind = Kind.QUESTION if is_question(words) else Kind.INVERTED if inverted else kind
            analysis = kind, tags[low:high], fine_tags[low:high], spans
            parse = Parse(*analysis, tuple(words), gamma, confidence, relaxed)
            check(parse)
            parses.append(parse)
        return parses

    @functools.cached_property
    def _grammars(self) -> tuple[RuleArrays, RuleArrays]:
        return rule_arrays(self.tagset, self.rules), rule_arrays(self.tagset, Rules())

    @functools.cached_property
    def _batcher(self) -> Batcher:
        return Batcher(self.net, self.lexicon, self.rules)

    @functools.cached_property
    def _tag_names(self) -> NDArray[np.object_]:
        fine = self.tagset.fine_names
        return np.array([["", *map(self.tagset.coarse.get, fine)], ["", *fine]], dtype=object)

    @functools.cached_property
    def _checks(self) -> Checks:
        return Checks(self.lexicon)

    @functools.cached_property
    def _names(self) -> WeightNames:
        return WeightNames(self.net, self.tagset)

    @functools.cached_property
    def _weights(self) -> Weights:
        return self._names.weights()


def _placement(marks: Marks) -> list[int]:
    places = marks.start, marks.end, marks.head
    return [ABSENT if marks.no_subject else FREE if place is None else place for place in places]
