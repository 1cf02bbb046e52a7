"""The structured net together with the net for spans, which reads its parses as proposals."""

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
from workbench.corpus.spans import SUBJECT, VERB, LabelledSpan, Span, Spans
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rules import Rules, Violation
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Arrays, GivenTags, Part, SpanOption, Weights
from workbench.models.parse import Parse
from workbench.models.pipeline.spans import rivals, storage
from workbench.models.pipeline.spans.clause_checks import ClauseChecks
from workbench.models.pipeline.spans.explaining import Explainer
from workbench.models.pipeline.spans.naming import Names
from workbench.models.pipeline.spans.net import ClauseNet
from workbench.models.pipeline.spans.parsing import Found, SpanFinder
from workbench.models.pipeline.subject.model import StructuredModel
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.settings import Settings, SpanChoice
from workbench.models.tag_sources import TagSources

_BATCH = 1_000


@dataclass(frozen=True, eq=False)
class ClauseModel(StructuredModel):
    """The structured net expects English word order. Elsewhere `clauses` finds the main subject:
    in questions and inversions, and in every sentence of another language."""

    clauses: ClauseNet | None = None

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        settings: Settings,
        lexicon: Lexicon,
        rules: Rules,
        test: Sequence[Sentence] = (),
    ) -> Steps[Self]:
        start = cls(settings, lexicon, rules, StructuredNet.blank(lexicon.tagset))
        return start._trained(sentences, test, going_on=False)

    def fine_tune(
        self, sentences: Sequence[Sentence], settings: Settings, test: Sequence[Sentence] = ()
    ) -> Steps[Self]:
        return replace(self, settings=settings)._trained(sentences, test, going_on=True)

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> Self:
        net = self.clauses
        net = net and replace(net, encoder=net.encoder.retagged(tags.sources))
        return replace(super().retagged(tags, lexicon, rules), clauses=net)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.clauses.labels if self.clauses else ()

    def parse_all(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> list[Parse]:
        parses = super().parse_all(sentences, tags)
        self._revise([parse for parse in parses if parse.kind in self._revised_kinds], ())
        return parses

    def parse_spans(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> list[Parse]:
        if not self.labels:
            return self.parse_all(sentences, tags)
        parses = super().parse_all(sentences, tags)
        self._revise(parses, self.labels)
        return parses

    def alternatives(
        self, words: Sequence[str], marks: Marks = NO_MARKS, count: int = 9
    ) -> list[Parse]:
        if not self._is_revised(proposal := self._proposal(words)):
            return super().alternatives(words, marks, count)
        if marks.tags:
            (tagged,) = super().parse_all([words], [list(map(marks.tags.get, range(len(words))))])
            proposal = self._proposal(words, tagged.fine_tags)
        found = []
        for subject, chance, gamma in rivals.main_subjects(self._explainer(proposal, marks), marks):
            found.append(parse := replace(proposal, spans=subject, gamma=gamma, confidence=chance))
            self._clause_checks.apply(parse)
            parse.rules_relaxed = bool(self.violations(parse))
            if sum(not parse.rules_relaxed for parse in found) == count:
                break
        return [parse for parse in found if not parse.rules_relaxed] or found[:count]

    def violations(self, parse: Parse) -> list[Violation]:
        found = super().violations(parse)
        if parse.kind is Kind.QUESTION and self.clauses:
            return [broken for broken in found if not _is_for_statements(broken.rule)]
        return found

    def parts(self, parse: Parse) -> list[Part]:
        if not (parse.labels or self._is_revised(self._proposal(parse.words))):
            return super().parts(parse)
        proposal = self._proposal(parse.words, parse.fine_tags)
        explainer = self._explainer(proposal, marks := Marks.of(parse.subject, parse.head))
        placement = explainer.placements(marks)[0] if parse.subject else None
        return explainer.parts(placement, self._span_names)

    def span_alternatives(
        self, parse: Parse, span: LabelledSpan, count: int = 9
    ) -> list[SpanOption]:
        if span.label not in self.labels:
            return super().span_alternatives(parse, span, count)
        marks = Marks(head=span.head) if span.head is not None else Marks(*span.span)
        explainer = self._span_explainer(parse, span, marks)
        options = rivals.span_options(explainer, parse, span, self._is_headed(span.label))
        banned = self._forbidden(span.label, parse)
        if span.is_main_subject:
            options = (
                o for o in options if not self._breaks_rules(parse, (o.span,) if o.span else ())
            )
        allowed = (o for o in options if banned is None or not (o.span and banned[o.span.span]))
        return [option for option, _ in zip(allowed, range(count), strict=False)]

    def span_contributions(self, parse: Parse, span: LabelledSpan) -> list[Part]:
        if span.label not in self.labels:
            return super().span_contributions(parse, span)
        explainer = self._span_explainer(parse, span, marks := Marks(*span.span, span.head))
        if span.label == VERB:
            parts = explainer.verb_parts(rivals.verb_of(span), self._span_names)
        else:
            parts = explainer.parts(explainer.placements(marks)[0], self._span_names)
        if span.is_main_subject:
            parts += map(Part.negated, explainer.parts(None, self._span_names))
        return parts

    def complete_span(self, parse: Parse, label: str, span: Span) -> LabelledSpan:
        if label not in self.labels or not self._is_headed(label):
            return super().complete_span(parse, label, span)
        bare = LabelledSpan(label, span)
        return rivals.completed(self._span_explainer(parse, bare, Marks(*span)), parse, bare)

    def span_weights(self, label: str) -> Weights:
        if label not in self.labels:
            return super().span_weights(label)
        return self._span_names.weights(label)

    def to_arrays(self) -> Arrays:
        return {**super().to_arrays(), **(storage.to_arrays(self.clauses) if self.clauses else {})}

    @classmethod
    def from_arrays(
        cls, settings: Settings, lexicon: Lexicon, rules: Rules, arrays: Arrays
    ) -> Self:
        model = super().from_arrays(settings, lexicon, rules, arrays)
        if storage.NAMES not in arrays:
            return model
        return replace(model, clauses=storage.from_arrays(lexicon.tagset, arrays))

    def _trained(
        self, sentences: Sequence[Sentence], test: Sequence[Sentence], going_on: bool
    ) -> Steps[Self]:
        from workbench.models.pipeline.spans.training import has_subjects_or_tags, train_spans
        from workbench.models.pipeline.subject.training import train_with_parses

        sentences, model = [sentence for sentence in sentences if sentence.annotation], self
        if not going_on or has_subjects_or_tags(sentences):
            trained, held_out = yield from train_with_parses(self, sentences, test, going_on)
            model = replace(self, net=trained.net)
        else:
            held_out = functools.partial(super().parse_all, [s.words for s in sentences])
        every_label = self.settings.spans is SpanChoice.ALL
        if self._is_english and not every_label:
            return model
        start, seed = self.clauses or ClauseNet.blank(self.tagset), self.settings.seed
        net = yield from train_spans(start, sentences, held_out(), every_label, seed)
        return replace(model, clauses=net)

    def _is_revised(self, proposal: Parse) -> bool:
        return proposal.kind in self._revised_kinds

    def _revise(self, parses: Sequence[Parse], labels: Sequence[str]) -> None:
        """Give each proposal the spans of these labels, and its main subject anew."""
        sought, check = frozenset(labels), self._clause_checks.apply
        for some in batched(parses, _BATCH):
            for parse, found in zip(some, self._finder.find(some, labels), strict=True):
                if moved := found.main != parse.spans:
                    found = self._within_rules(parse, found)
                parse.spans, confidences, parse.confidence, parse.gamma = found
                parse.labels, parse.span_confidences = sought, confidences if labels else ()
                check(parse, moved)

    def _within_rules(self, proposal: Parse, found: Found) -> Found:
        """The analysis, with another main subject if the rules forbid its own."""
        if not self._breaks_rules(proposal, found.main):
            proposal.rules_relaxed = False
            return found
        proposed = rivals.with_subject(found, proposal.spans, proposal.confidence, found.gamma)
        if not self._is_revised(proposal):
            return proposed
        for subject, *scores in rivals.main_subjects(self._explainer(proposal, NO_MARKS), NO_MARKS):
            if not self._breaks_rules(proposal, subject):
                proposal.rules_relaxed = False
                return rivals.with_subject(found, subject, *scores)
        return found if proposal.rules_relaxed else proposed

    def _breaks_rules(self, parse: Parse, subject: Spans) -> bool:
        return bool(self.rules.listed and self.violations(replace(parse, spans=subject)))

    def _proposal(self, words: Sequence[str], fine_tags: Sequence[str] | None = None) -> Parse:
        """The structured net's own parse. Tags are forced on it only if it would choose others."""
        (parse,) = super().parse_all([words])
        if fine_tags is not None and parse.fine_tags != tuple(fine_tags):
            (parse,) = super().parse_all([words], [fine_tags])
        return parse

    def _explainer(self, proposal: Parse, marks: Marks) -> Explainer:
        return Explainer(self._span_net, proposal, SUBJECT, True, marks)

    def _span_explainer(self, parse: Parse, span: LabelledSpan, marks: Marks) -> Explainer:
        proposal = self._proposal(parse.words, parse.fine_tags)
        return Explainer(self._span_net, proposal, span.label, span.is_main_subject, marks)

    def _is_headed(self, label: str) -> bool:
        return label not in self._span_net.own or self._span_net.own[label].headed

    def _forbidden(self, label: str, parse: Parse) -> NDArray[np.bool_] | None:
        return self.rules.forbidden_spans(self.tagset, label, parse.words, parse.tags)

    @property
    def _is_english(self) -> bool:
        return self.lexicon.language.is_english

    @property
    def _span_net(self) -> ClauseNet:
        assert self.clauses is not None
        return self.clauses

    @functools.cached_property
    def _revised_kinds(self) -> tuple[Kind, ...]:
        if self.clauses is None:
            return ()
        return (Kind.QUESTION, Kind.INVERTED) if self._is_english else tuple(Kind)

    @functools.cached_property
    def _finder(self) -> SpanFinder:
        ruled = list(filter(self.rules.binds, {SUBJECT, *self.labels}))
        return SpanFinder(self._span_net, ruled, self._forbidden)

    @functools.cached_property
    def _span_names(self) -> Names:
        return Names(self._span_net)

    @functools.cached_property
    def _clause_checks(self) -> ClauseChecks:
        return ClauseChecks(self.lexicon)


def _is_for_statements(rule: object) -> bool:
    """The shipped rule that a clause opener needs a verb would forbid “[ Which pump ] leaks?”"""
    return isinstance(rule, SemiLocalRule) and rule.origin == "default"
