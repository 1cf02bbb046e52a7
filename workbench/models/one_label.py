"""A model of any one label, made from a net that marks one span in a sentence."""

import pkgutil
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from workbench.core.steps import Steps
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.one_label import as_subjects
from workbench.corpus.sentence import Kind, Sentence
from workbench.corpus.spans import LabelledSpan
from workbench.grammar.rules import Rules, Violation
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import (
    Alternative,
    Arrays,
    GivenTags,
    Level,
    Model,
    Part,
    Signs,
    Weights,
)
from workbench.models.parse import Parse
from workbench.models.settings import Settings, Stage
from workbench.models.tag_sources import TagSources


def model_class(settings: Settings) -> type[Model]:
    return OneLabelModel if settings.label else _net_class(settings)


def _net_class(settings: Settings) -> type[Model]:
    net_class: type[Model] = pkgutil.resolve_name(settings.net.traits.model)
    return net_class


class OneLabelModel(Model):
    """Its net takes the label's first span for the subject. Its parses carry the real label."""

    def __init__(self, net: Model) -> None:
        self._net, self._label = net, net.settings.label
        self.settings, self.lexicon, self.rules = net.settings, net.lexicon, net.rules

    @property
    def labels(self) -> tuple[str, ...]:
        return (self._label,)

    def parse(
        self,
        sentences: Sequence[Sequence[str]],
        tags: GivenTags | None = None,
        *,
        until: Level = Level.MAIN_SUBJECT,
    ) -> list[Parse]:
        return list(map(self._labelled, self._net.parse(sentences, tags)))

    def alternatives(
        self,
        parse: Parse,
        span: LabelledSpan | None = None,
        marks: Marks = NO_MARKS,
        count: int = 9,
    ) -> list[Alternative]:
        if span is not None and span.label != self._label and not span.is_main_subject:
            return []
        rivals = self._net.alternatives(parse.as_subject(), None, marks, count)
        return [Alternative.of(self._labelled(rival.parse)) for rival in rivals]

    def parts(self, parse: Parse, span: LabelledSpan | None = None) -> list[Part]:
        return self._net.parts(parse.as_subject()) if span is None else []

    def weights(self, stage: Stage = Stage.SUBJECT, label: str = "") -> Weights:
        return self._net.weights(stage, "" if label == self._label else label)

    def violations(self, parse: Parse) -> list[Violation]:
        return self._net.violations(parse.as_subject())

    def limit_notes(self, parse: Parse) -> list[str]:
        return self._net.limit_notes(parse.as_subject())

    def signs(self, sentences: Sequence[Sentence], given_tags: bool = False) -> Signs:
        return self._net.signs(as_subjects(sentences, self._label), given_tags)

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        settings: Settings,
        lexicon: Lexicon,
        rules: Rules,
        test: Sequence[Sentence] = (),
    ) -> Steps[Self]:
        label, train = settings.label, _net_class(settings).train
        sentences, test = as_subjects(sentences, label), as_subjects(test, label)
        return cls((yield from train(sentences, settings, lexicon, rules.for_label(label), test)))

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> Self:
        return type(self)(self._net.retagged(tags, lexicon, rules.for_label(self._label)))

    def using(self, rules: Rules | None = None, lexicon: Lexicon | None = None) -> Self:
        return type(self)(self._net.using(rules and rules.for_label(self._label), lexicon))

    def to_arrays(self) -> Arrays:
        return self._net.to_arrays()

    @classmethod
    def from_arrays(
        cls, settings: Settings, lexicon: Lexicon, rules: Rules, arrays: Arrays
    ) -> Self:
        return cls(_net_class(settings).from_arrays(settings, lexicon, rules, arrays))

    def _labelled(self, parse: Parse) -> Parse:
        spans = tuple(LabelledSpan(self._label, own.span, own.head) for own in parse.spans)
        # It says nothing of the subject, and so nothing of the sentence's kind or its agreement.
        return replace(
            parse,
            kind=Kind.TAGS_ONLY,
            spans=spans,
            disagreement=None,
            labels=frozenset(self.labels),
            only_label=self._label,
        )
