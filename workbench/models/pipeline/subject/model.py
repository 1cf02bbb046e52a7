"""The structured net as a parser: tags, a subject and its head, by a search of the lattice."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import ranges
from workbench.core.batches import batched
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.corpus.treebank import is_question
from workbench.grammar.bans import NO_LOCAL_BANS
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.calibration import as_probabilities
from workbench.models.checks import Checks
from workbench.models.linear.layer import Layer
from workbench.models.linear.templates import MatrixTemplates
from workbench.models.model import GivenTags, Part, Signs, Weights
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns, SpanColumns
from workbench.models.pipeline.subject.batching import Batcher
from workbench.models.pipeline.subject.decoder import (
    ABSENT,
    FREE,
    QUICK,
    LatticeBatch,
    Shortlists,
    search,
    shortlist,
)
from workbench.models.pipeline.subject.feature_matrix import (
    FINITE,
    GUESS,
    NONFINITE,
    describe_sentences,
)
from workbench.models.pipeline.subject.lattice import SearchLimits
from workbench.models.pipeline.subject.naming import WeightNames
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.reranking import (
    SOFTNESS,
    head_shares,
    rescored,
    span_log_odds,
    winners,
)
from workbench.models.pipeline.subject.states import RuleArrays, rule_arrays
from workbench.models.pipeline.subject.whole_spans import describe_paths, named_places
from workbench.models.settings import Settings

_BATCH = 2_500
_SAMPLE = SearchLimits(10, np.inf, np.inf)
_HEADS_A_SPAN = 3  # how many paths are sought for each alternative that is wanted


@dataclass(frozen=True, eq=False)
class LatticeParser:
    settings: Settings
    lexicon: Lexicon
    rules: Rules
    net: StructuredNet

    @property
    def tagset(self) -> Tagset:
        return self.lexicon.tagset

    def parse(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> list[Parse]:
        parses = list[Parse]()
        for done in range(0, len(sentences), _BATCH):
            some = slice(done, done + _BATCH)
            parses += self.proposals(sentences[some], tags[some] if tags else None)[0]
        return parses

    def proposals(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None
    ) -> tuple[ParseColumns, NDArray[np.floating]]:
        """A batch's parses, and the probability of each one's head if its subject is right."""
        batch = self._batcher.batch(sentences, [dict(enumerate(own)) for own in tags or ()])
        shortlists = self._shortlists(batch, QUICK)
        return self.parses_of(sentences, batch, shortlists), head_shares(shortlists)

    def ranked(self, words: Sequence[str], marks: Marks, count: int) -> list[Parse]:
        """The winner of the quick search, as in `parse`, and then the rivals of an exact one."""
        batch = self._batcher.batch([words], [marks.tags])
        batch.fixed[0] = _placement(marks)
        limits = SearchLimits(max(QUICK.paths, _HEADS_A_SPAN * count), np.inf, np.inf)
        if not len((exact := self._shortlists(batch, limits)).gammas):
            return []
        (winner,) = parses = list(self.parses_of([words], batch, self._shortlists(batch, QUICK)))
        paths_by_span: dict[tuple[int, ...], list[int]] = {}
        for path in np.argsort(-exact.gammas, kind="stable").tolist():
            paths_by_span.setdefault(tuple(exact.placements[path, :2].tolist()), []).append(path)
        paths_by_span.pop(winner.subject or (-1, -1), None)
        for paths in list(paths_by_span.values())[: count - 1]:
            parses += self.parses_of([words], batch, exact, np.array(paths[:1]))
        odds = np.exp(SOFTNESS * (exact.gammas - exact.gammas.max()))
        shares = [odds[paths].sum() for paths in paths_by_span.values()]
        for parse, share in zip(parses, as_probabilities(winner.confidence, shares), strict=False):
            parse.confidence = share
        return parses

    def parts(self, parse: Parse) -> list[Part]:
        given = [dict(enumerate(parse.fine_tags))]
        batch = self._batcher.batch([parse.words], given)._replace(bans=NO_LOCAL_BANS)
        first, end = parse.subject or (None, None)
        batch.fixed[0] = _placement(Marks(first, end, parse.head, parse.subject is None))
        without_rules = self._grammars[1]
        weights, grammars = self.net.path_weights, (without_rules, without_rules)
        paths, _ = search(weights, grammars, batch, 0, best := SearchLimits(1, 0.0, np.inf))
        unguessed, bounds = self._batcher.matrix([parse.words], given)
        describe_sentences(unguessed, bounds, landmarks := grammars[0].landmarks)
        matrices = unguessed, batch.matrix
        parts = self._names.parts(parse.words, matrices, grammars[0], paths.nodes[0])
        if "span" in self.net.layers:
            found = shortlist(weights, grammars, batch, best)
            table = describe_paths(batch.matrix, bounds, found, landmarks)
            places = named_places(parse, landmarks[found.tags[bounds[0, 0] :, 0]])
            parts += self._names.of_whole(table, places)
        return [part for part in parts if part.value]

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

    def _shortlists(self, batch: LatticeBatch, limits: SearchLimits) -> Shortlists:
        found = shortlist(self.net.path_weights, self._grammars, batch, limits)
        return rescored(self.net.layers.get("span"), batch, found, self._grammars[0].landmarks)

    def parses_of(
        self,
        sentences: Sequence[Sequence[str]],
        batch: LatticeBatch,
        found: Shortlists,
        chosen: NDArray[np.intp] | None = None,
    ) -> ParseColumns:
        """The chosen path of each sentence's shortlist, or else its best."""
        chosen = winners(found) if chosen is None else chosen
        ranks = np.repeat(chosen - found.bounds[:-1], np.diff(batch.bounds[:, 1], prepend=0))
        tags, fine_tags = self._tag_names.take(found.tags[np.arange(len(ranks)), ranks], axis=1)
        rows = ranges(batch.bounds[:, 0], np.diff(batch.bounds)[:, 0])
        parses = ParseColumns.new(
            SpanColumns.of_main_subjects(found.placements[chosen]),
            words=map(tuple, sentences),
            kind=self._kinds(sentences, batch, found.placements[chosen, 2] >= 0),
            tags=tags[rows],
            fine_tags=fine_tags[rows],
            gamma=found.gammas[chosen],
            confidence=self.net.calibration.probabilities(span_log_odds(found, chosen)[:, None]),
            rules_relaxed=found.relaxed,
        )
        self.checks.apply_to_batch(parses)
        return parses

    def _kinds(
        self,
        sentences: Sequence[Sequence[str]],
        batch: LatticeBatch,
        has_subject: NDArray[np.bool_],
    ) -> list[Kind]:
        layer, landmarks = self.net.layers["inversion"], self._grammars[0].landmarks
        tests = {  # The first that holds decides.
            Kind.QUESTION: np.fromiter(map(is_question, sentences), np.bool_, len(sentences)),
            Kind.INVERTED: _seem_inverted(layer, batch.matrix, batch.bounds, landmarks),
            Kind.DECLARATIVE: has_subject,
            Kind.NO_SUBJECT: ~has_subject,
        }
        return list(map(list(tests).__getitem__, np.argmax(list(tests.values()), axis=0).tolist()))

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
    def checks(self) -> Checks:
        return Checks(self.lexicon)

    @functools.cached_property
    def _names(self) -> WeightNames:
        return WeightNames(self.net, self.tagset)

    @functools.cached_property
    def weights(self) -> Weights:
        return self._names.weights()


def verb_rows(matrix: NDArray[np.uint16], landmarks: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.flatnonzero(((landmarks == FINITE) | (landmarks == NONFINITE))[matrix[:, GUESS]])


def _seem_inverted(
    layer: Layer[MatrixTemplates],
    matrix: NDArray[np.uint16],
    bounds: NDArray[np.int64],
    landmarks: NDArray[np.int64],
) -> NDArray[np.bool_]:
    """For each sentence, whether any of its verbs is classed as standing before the subject."""
    verbs = verb_rows(matrix, landmarks)
    as_usual, inverted = layer.scores(layer.inputs(matrix, verbs)).T
    flagged = verbs[inverted > as_usual]
    return np.diff(np.searchsorted(flagged, bounds))[:, 0] > 0


def _placement(marks: Marks) -> list[int]:
    places = marks.start, marks.end, marks.head
    return [ABSENT if marks.no_subject else FREE if place is None else place for place in places]
