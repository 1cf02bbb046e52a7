"""The first stage, which decides the tags, the main subject and its head for every caller.

The lattice proposes them. It expects English word order, so the span net decides the subject of a
question, of an inverted sentence and of any sentence of another language. The span net also gives
a second opinion where the lattice is unsure.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import SUBJECT
from workbench.corpus.treebank import is_question
from workbench.grammar.rules import Violation
from workbench.models.calibration import reliability_after
from workbench.models.linear.templates import NameList, NameLists
from workbench.models.model import Arrays, GivenTags, Level, Part, Signs, Weights
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.model import (
    FirstStage,
    ParseBatch,
    Pipeline,
    PipelineStage,
    StageTraining,
)
from workbench.models.pipeline.spans.choosing import SubjectChoice, likeliest_subjects
from workbench.models.pipeline.spans.decisions import SpanScores
from workbench.models.pipeline.spans.explaining import SpanExplainer
from workbench.models.pipeline.spans.net import STORED_NAMES, ClauseNet
from workbench.models.pipeline.subject.model import LatticeParser
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.settings import SpanChoice
from workbench.models.tag_sources import TagSources

SECOND_OPINION_BELOW = 0.7
"""The span net is asked where the lattice's subject and head together are less likely than this.

On EWT train, with each half parsed by a model of the other, 92.06% of main subjects were right at
0, 92.79% at 0.7, 92.83% at 0.8 and 92.81% at 1. So asking more often only costs time.
"""
LEAST_TERMS_FOR_OPINION = 3_000
"""A span net that knows fewer words and endings, from about 900 sentences, is not asked even then.

On held-out documents of EWT train, its opinion cost 0.2 points after 500 sentences, and gained 0.3
after 1,500. Its vocabulary tells how much it has learned from, in model files of every format.
"""
_RELIABILITY = "subject_reliability"


@dataclass(frozen=True, eq=False)
class MainSubjectStage(FirstStage):
    needs, gives = (), Level.MAIN_SUBJECT

    net: StructuredNet
    span_net: ClauseNet | None = None  # An English model of main subjects alone has none.
    reliability: float = 1.0  # of the span net's probabilities of a main subject

    @classmethod
    def trained(cls, earlier: Pipeline, start: Self | None, training: StageTraining) -> Steps[Self]:
        from workbench.models.pipeline.spans.training import has_subjects_or_tags, train_spans
        from workbench.models.pipeline.subject.training import train_with_parses

        settings, sentences, fine_tuning = earlier.settings, training.sentences, start is not None
        stage = replace(start or cls(earlier, StructuredNet.blank(earlier.tagset)), earlier=earlier)
        if not fine_tuning or has_subjects_or_tags(sentences):
            lattice, training.held_out = yield from train_with_parses(
                stage.lattice, sentences, training.test, fine_tuning
            )
            stage = replace(stage, net=lattice.net)
        else:
            training.held_out = functools.partial(stage.lattice.parse, [s.words for s in sentences])
        # A span net that did not learn the corrections too would overrule them.
        needs_span_net = settings.spans is SpanChoice.ALL or not earlier.lexicon.language.is_english
        if not (needs_span_net or stage.span_net):
            return stage
        span_net = stage.span_net or ClauseNet.blank(earlier.tagset)
        span_net, training.table = yield from train_spans(
            span_net, sentences, training.held_out(), settings.seed
        )
        reliability = reliability_after(span_net.clauses["main"].sentences)
        return replace(stage, span_net=span_net, reliability=reliability)

    @classmethod
    def from_arrays(cls, earlier: Pipeline, arrays: Arrays) -> Self:
        span_net = ClauseNet.from_arrays(earlier.tagset, arrays) if STORED_NAMES in arrays else None
        reliability = float(arrays[_RELIABILITY].item())
        if not 0 <= reliability <= 1:
            raise ValueError("the reliability is no probability")
        net = StructuredNet.from_arrays(earlier.tagset, arrays)
        return cls(earlier, net, span_net, reliability)

    def to_arrays(self) -> Arrays:
        span_arrays = self.span_net.to_arrays() if self.span_net else {}
        return {**self.net.to_arrays(), **span_arrays, _RELIABILITY: np.array([self.reliability])}

    def retagged(self, tags: TagSources) -> Self:
        from workbench.models.pipeline.subject.retagging import retagged

        span_net = self.span_net
        span_net = span_net and replace(span_net, encoder=span_net.encoder.retagged(tags.sources))
        return replace(self, net=retagged(self.net, tags), span_net=span_net)

    def batch(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None, until: Level
    ) -> ParseBatch:
        proposals, head_shares = self._proposals(sentences, tags)
        if self.span_net is None:
            return ParseBatch(proposals)
        is_unsure = proposals["confidence"] * head_shares < SECOND_OPINION_BELOW
        has_opinion = len(self.span_net.encoder.terms) >= LEAST_TERMS_FOR_OPINION
        is_other_order = np.array([not self._is_own_order(kind) for kind in proposals["kind"]])
        asked = np.flatnonzero(is_other_order | is_unsure & ~proposals["foreign"] & has_opinion)
        # The span net scores each sentence once: all of them if a later stage will read that.
        if until is not Level.MAIN_SUBJECT:
            scores, numbers = self.span_net.scores(proposals), asked
        elif len(asked):
            scores, numbers = (
                self.span_net.scores(proposals.only(asked), True),
                np.arange(len(asked)),
            )
        else:
            return ParseBatch(proposals)
        choices = likeliest_subjects(scores)
        differs = (choices.placements[numbers] != proposals.main_subjects[asked]).any(axis=1)
        is_revised = differs | is_other_order[asked]
        places, numbers = asked[is_revised], numbers[is_revised]
        revised = {
            place: self._decided(proposal, choices.of(number), scores, number)
            for place, number, proposal in zip(
                places.tolist(), numbers.tolist(), proposals.only(places), strict=True
            )
        }
        return ParseBatch(proposals.replacing(revised), scores)

    def ranked(self, parse: Parse, marks: Marks, count: int) -> list[Parse]:
        """The placements of the subject that fit the marks, by the net that decided the parse."""
        if parse.proposal is None:
            return self._lattice_for(parse.words).ranked(parse.words, marks, count)
        choices = self.explainer(parse, SUBJECT, marks, main=True).main_subjects(marks)
        rivals, again = itertools.tee(self._rivals(parse.proposal, choices))
        allowed = (rival for rival in rivals if not rival.rules_relaxed)
        return list(itertools.islice(allowed, count)) or list(itertools.islice(again, count))

    def parts_of_gamma(self, parse: Parse) -> list[Part]:
        if parse.proposal is None:
            return self.lattice.parts(parse)
        marks = Marks.of(parse.subject, parse.head)
        return self.explainer(parse, SUBJECT, marks, main=True).parts(marks)

    def violations(self, parse: Parse) -> list[Violation]:
        rules, tagset = self.earlier.rules, self.earlier.tagset
        return rules.violations(tagset, parse.words, parse.tags, parse.spans)

    def weights(self) -> Weights:
        return self.lattice.weights

    def signs(self, sentences: Sequence[Sentence], given_tags: bool) -> Signs:
        return self.lattice.signs(sentences, given_tags)

    def explainer(
        self, parse: Parse, label: str, marks: Marks, main: bool = False
    ) -> SpanExplainer:
        """The span net's view of the parse: of its `main` subject, or of the spans around that."""
        assert self.span_net is not None
        (proposal,) = self.proposals_of([parse])
        return SpanExplainer.of(self.span_net, proposal, label, marks, None if main else parse)

    def proposals_of(self, parses: Sequence[Parse]) -> list[Parse]:
        """The lattice's own parses of these sentences, with the same tags."""
        proposals = [parse.proposal for parse in parses]
        # Given tags change the lattice's confidence, so they are given only if they must be.
        for gives_tags in (False, True):
            places = [
                place
                for place, (parse, proposal) in enumerate(zip(parses, proposals, strict=True))
                if proposal is None or proposal.fine_tags != parse.fine_tags
            ]
            tags = [parses[place].fine_tags for place in places] if gives_tags else None
            sentences = [parses[place].words for place in places]
            again = self._proposals(sentences, tags)[0] if places else ()
            for place, proposal in zip(places, again, strict=True):
                proposals[place] = proposal
        return cast(list[Parse], proposals)

    def name_lists(self, relations: Sequence[str]) -> NameLists:
        """The names of what the word table holds, in a model with these relations."""
        assert self.span_net is not None
        return {**self.span_net.encoder.name_lists, NameList.RELATIONS: ("none", *relations)}

    @functools.cached_property
    def lattice(self) -> LatticeParser:
        earlier = self.earlier
        return LatticeParser(earlier.settings, earlier.lexicon, earlier.rules, self.net)

    @functools.cached_property
    def _question_lattice(self) -> LatticeParser:
        rules = self.earlier.rules.for_questions
        return self.lattice if rules == self.earlier.rules else replace(self.lattice, rules=rules)

    def _lattice_for(self, words: Sequence[str]) -> LatticeParser:
        return self._question_lattice if is_question(words) else self.lattice

    def _proposals(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None
    ) -> tuple[ParseColumns, NDArray[np.floating]]:
        """The lattice's parses and head shares. Questions are searched under their own rules."""
        if self._question_lattice is self.lattice:
            return self.lattice.proposals(sentences, tags)
        lattices = list(map(self._lattice_for, sentences))
        parts, head_shares = [], np.empty(len(sentences))
        for lattice in dict.fromkeys(lattices):
            places = [place for place, own in enumerate(lattices) if own is lattice]
            given = [tags[place] for place in places] if tags else None
            parses, head_shares[places] = lattice.proposals([sentences[n] for n in places], given)
            parts.append((np.array(places), parses))
        return ParseColumns.merged(parts), head_shares

    def _is_own_order(self, kind: Kind) -> bool:
        """Whether the subject stands where the lattice expects it."""
        return self._is_english and kind not in _OTHER_ORDERS

    @functools.cached_property
    def _is_english(self) -> bool:
        return self.earlier.lexicon.language.is_english

    def _decided(
        self, proposal: Parse, choice: SubjectChoice, scores: SpanScores, sentence: int
    ) -> Parse:
        """The parse that stands, given the lattice's and the span net's choice of subject.

        `sentence` is its number in the `scores`, which have its other choices.
        """
        is_own_order, revised = self._is_own_order(proposal.kind), self._revised(proposal, choice)
        if choice.spans == proposal.spans:
            return revised
        if not self._breaks_rules(revised):
            revised.rules_relaxed = False
            return revised
        if not is_own_order:
            assert self.span_net is not None
            layers, lists = self.span_net.clauses, self.span_net.encoder.name_lists
            explainer = SpanExplainer(layers, lists, scores, SUBJECT, sentence=sentence, main=True)
            for rival in self._rivals(proposal, explainer.main_subjects(NO_MARKS)):
                if not rival.rules_relaxed:
                    return rival
        return revised if proposal.rules_relaxed and not is_own_order else proposal

    def _rivals(self, proposal: Parse, choices: Sequence[SubjectChoice]) -> Iterator[Parse]:
        for choice in choices:
            rival = self._revised(proposal, choice)
            rival.rules_relaxed = self._breaks_rules(rival)
            yield rival

    def _revised(self, proposal: Parse, choice: SubjectChoice) -> Parse:
        """The proposal's words and tags, with the span net's subject."""
        kind = proposal.kind
        if kind is not Kind.QUESTION and not choice.spans:
            kind = Kind.NO_SUBJECT
        elif kind is Kind.NO_SUBJECT or (kind is Kind.INVERTED and not self._is_english):
            kind = Kind.DECLARATIVE
        analysis = kind, proposal.tags, proposal.fine_tags, choice.spans
        scores = choice.gamma, choice.confidence * self.reliability
        parse = Parse(*analysis, proposal.words, *scores, proposal.rules_relaxed, proposal=proposal)
        self.lattice.checks.mark(parse, proposal.foreign)
        return parse

    def _breaks_rules(self, parse: Parse) -> bool:
        return bool(self.earlier.rules.enabled and self.violations(parse))


class LaterStage(PipelineStage):
    """A stage that reads the first one's span net and its word tables."""

    needs = (Level.MAIN_SUBJECT,)

    @property
    def _first(self) -> MainSubjectStage:
        return cast(MainSubjectStage, self.earlier.first)


_OTHER_ORDERS = (Kind.QUESTION, Kind.INVERTED)
