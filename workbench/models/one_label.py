"""A model of any one label, made from a net that marks one span in a sentence.

Such a net knows only subjects, so here the label's first span is passed to it as the subject.
"""

import pkgutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan, main_subject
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


def checked_for(sentences: Iterable[Sentence], label: str) -> list[Sentence]:
    """Those that a model of this one label reads. Without a label, it is all of them."""
    return [sentence for sentence in sentences if not label or sentence.in_scope_for(label)]


def require_label(sentences: Iterable[Sentence], label: str) -> None:
    """Raises `WorkbenchError` unless some sentence that was checked for `label` has such a span."""
    golds = (sentence.annotation for sentence in sentences if sentence.annotation)
    marked = {span.label for gold in golds for span in gold.spans if span.label in gold.checked}
    if label and label not in marked:
        known = f", or choose one of {', '.join(sorted(marked))}" if marked else ""
        raise WorkbenchError(f"no sentence has a checked span labelled “{label}”; mark some{known}")


def as_subjects(sentences: Iterable[Sentence], label: str) -> list[Sentence]:
    """The sentences as the net reads them, for code that makes or shows the net's own strings.

    They keep that span under its own label too, so doing this again changes nothing.
    """
    if not label:
        return list(sentences)
    return [
        replace(sentence, annotation=_with_label_as_subject(sentence.annotation, label))
        for sentence in checked_for(sentences, label)
        if sentence.annotation
    ]


def _with_label_as_subject(gold: Annotation, label: str) -> Annotation:
    spans = tuple(span for span in gold.spans if span.label == label)[:1]
    kind = Kind.DECLARATIVE if spans else Kind.NO_SUBJECT
    span, head, checked = gold.leading_span(label), gold.leading_head(label), frozenset([label])
    return Annotation(kind, gold.tags, span, head, gold.fine_tags, spans=spans, checked=checked)


def as_subject(parse: Parse) -> Parse:
    """The parse as the net gave it, which is also how `--spans main` and the API report it."""
    if not parse.only_label:
        return parse
    spans = main_subject(span.span, span.head) if (span := parse.leading) else ()
    kind = Kind.DECLARATIVE if spans else Kind.NO_SUBJECT
    return replace(parse, kind=kind, spans=spans, labels=frozenset(), only_label="")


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
        rivals = self._net.alternatives(as_subject(parse), None, marks, count)
        return [Alternative.of(self._labelled(rival.parse)) for rival in rivals]

    def parts(self, parse: Parse, span: LabelledSpan | None = None) -> list[Part]:
        return self._net.parts(as_subject(parse)) if span is None else []

    def weights(self, stage: Stage = Stage.SUBJECT, label: str = "") -> Weights:
        return self._net.weights(stage, "" if label == self._label else label)

    def violations(self, parse: Parse) -> list[Violation]:
        return self._net.violations(as_subject(parse))

    @property
    def has_limits(self) -> bool:
        return self._net.has_limits

    def limit_notes(self, parse: Parse) -> list[str]:
        return self._net.limit_notes(as_subject(parse))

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
