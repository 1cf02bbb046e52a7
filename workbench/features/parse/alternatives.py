"""A span's ranked alternatives, and why the winner beat the one that the user asks about."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.wording import with_article
from workbench.corpus.marks import Marks
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span
from workbench.grammar.rules import Limits, Violation
from workbench.models.explanation import Contribution, contest, ranked_parses
from workbench.models.facts import quoted
from workbench.models.model import Alternative, Level, Model
from workbench.models.parse import Parse
from workbench.models.reasons import Reason, reasons
from workbench.reporting.figures import Column, Table

_MOST = 9
_COLUMNS = (
    Column("Input"),
    Column("Weight", 3, "Its part of the difference in Γ. Below 0, it favours the rival."),
)


@dataclass(frozen=True)
class Alternatives:
    """The model's choice comes first, and is compared with one rival."""

    model: Model
    label: str | None  # `None` if the options are whole parses, which differ in their leading span
    ranked: Sequence[Alternative]
    place: int = 0  # of the option that is shown
    rival: int = 0  # 0 if there is none
    differences: Sequence[Contribution] = ()
    reasons: Sequence[Reason] = ()
    violations: Sequence[Violation] = ()  # what forbids the rival
    overruled: Alternative | None = None  # the option that would have won without the rules

    @property
    def chosen(self) -> Alternative:
        return self.ranked[self.place]

    @property
    def forbidding(self) -> Sequence[Violation]:
        """What forbids the option that is shown."""
        return self.violations if self.place else ()

    @property
    def _label(self) -> str:
        return self.label or self.chosen.parse.only_label or SUBJECT

    def name(self, place: int) -> str:
        parse, span, _ = self.ranked[place]
        if span is None:
            return f"no {self._label}"
        twins = [other for _, other, _ in self.ranked if other and other.span == span.span]
        headed = len(twins) > 1 and span.head is not None
        name = quoted(parse.words, *span.span)
        return f"{name} headed by “{parse.words[span.head or 0]}”" if headed else name

    def rules_against(self, place: int) -> Sequence[Violation]:
        """What forbids an option. Only one that the model has not ranked can be forbidden."""
        option = self.ranked[place]
        is_suspect = place and (math.isnan(option.probability) or option.parse.rules_relaxed)
        return self.model.violations(option.parse) if is_suspect else ()

    @property
    def verdict(self) -> str:
        if not self.rival:
            return "The rules and the lexicon leave no alternative."
        winner, rival = self.name(0), self.name(self.rival)
        margin = sum(value for _, value in self.differences)
        by = f"{abs(margin):.1f}" if abs(margin) >= 0.05 else "less than 0.1"
        if self.violations:
            rule = self._in_words(self.violations[0])
            if self.ranked[self.rival] is self.overruled:
                return f"A rule decided this. The model would choose {rival}, but {rule}."
            if margin < 0:
                return f"The weights favour {rival} by {by}, but {rule}."
            return f"The weights put {rival} behind by {by}, and {rule}."
        if margin < 0:
            return (
                f"The model chose {winner}, though {rival} scores {by} more: "
                "it decides step by step, and had already set that aside."
            )
        return f"Why {winner} beats {rival} by {by}:"

    def _in_words(self, violation: Violation) -> str:
        if isinstance(rule := violation.rule, Limits):
            return violation.message
        vocabulary = self.model.rules.vocabulary(self.model.tagset, self.model.labels)
        return f"the rule “{rule}” says that {rule.in_words(vocabulary).clause}"

    @property
    def table(self) -> Table:
        rows = [each for each in self.differences if round(each.value, 3)]
        return Table("Weights that separate two parses", _COLUMNS, rows)

    def choosing(self, place: int) -> "Alternatives":
        """Show that option. It is the rival too, unless it is the winner."""
        if len(self.ranked) < 2:
            return self
        model, winner, rival = self.model, self.ranked[0], self.ranked[place or 1]
        weighed = contest(model, winner.parse, rival.parse)
        return replace(
            self,
            place=place,
            rival=place or 1,
            differences=weighed.differences,
            reasons=reasons(weighed),
            violations=self.rules_against(place or 1),
        )

    def asking(self, wanted: LabelledSpan | None) -> "Alternatives":
        """Show that span, or the lack of one, as the rival. Its head may be left open."""
        for place, (_, span, _) in enumerate(self.ranked):
            if span is wanted or (span and wanted and _fits(span, wanted)):
                return self.choosing(place)
        ranked = [*self.ranked[: _MOST - 1], self._unranked(wanted)]
        return replace(self, ranked=ranked).choosing(len(ranked) - 1)

    def _unranked(self, wanted: LabelledSpan | None) -> Alternative:
        """An alternative that the user asked about. Its probability is NaN."""
        parse, winner, _ = self.ranked[0]
        if self.label is None or (winner is not None and winner == parse.leading):
            if wanted is None and not self.model.settings.net.whole_sentence:
                raise WorkbenchError(f"this net always finds {with_article(self._label)}")
            marks = Marks.of(wanted.span, wanted.head) if wanted else Marks(no_subject=True)
            if not (asked := self.model.alternatives(parse, marks=marks, count=1)):
                raise WorkbenchError("this model has no string with that placement")
            return asked[0]._replace(probability=math.nan)
        if wanted is not None:
            guess = self.model.complete_span(parse, self.label, wanted.span)
            head = guess.head if wanted.head is None else wanted.head
            wanted = guess._replace(head=head, clause=winner.clause if winner else guess.clause)
        return Alternative(parse.exchanging(winner, wanted), wanted, math.nan)


def explain(model: Model, words: Sequence[str], labels: Collection[str] = ()) -> Alternatives:
    """Explain the first span that has one of the `labels`, or else the main subject."""
    if not (known := [label for label in labels if label in model.labels]):
        ranked = list(map(Alternative.of, ranked_parses(model, words, count=_MOST)))
        return _with_overruled(Alternatives(model, None, ranked)).choosing(0)
    [parse] = model.parse([words], until=Level.LABELS)
    if first := next((span for span in parse.spans if span.label in known), None):
        return explain_span(model, parse, first)
    lacking = Alternatives(model, known[0], [Alternative(parse, None, math.nan)])
    return _with_overruled(lacking).choosing(0)


def explain_span(model: Model, parse: Parse, span: LabelledSpan) -> Alternatives:
    """Explain one span of the parse. Its other spans stay as they are."""
    ranked = model.alternatives(parse, span, count=_MOST)
    own = next((o for o in ranked if o.span and o.span.span == span.span), None)
    first = Alternative(parse, span, own.probability if own else math.nan)
    others = [option for option in ranked if option is not own]
    ranked = [first, *others[: _MOST - 1]]
    return _with_overruled(Alternatives(model, span.label, ranked)).choosing(0)


def explain_difference(
    model: Model, words: Sequence[str], other: Parse, labels: Collection[str] = ()
) -> Alternatives:
    """This model's own parse, with what another model's has in its place as the rival."""
    own = explain(model, words, labels)
    parse, theirs = own.chosen.parse, other.leading
    if own.label is not None:
        ours, others = ({s[:2]: s for s in p.spans if s.label in labels} for p in (parse, other))
        extra = [span for key, span in others.items() if key not in ours]
        if disputed := next((span for key, span in ours.items() if key not in others), None):
            own = explain_span(model, parse, disputed)
            theirs = next((span for span in extra if _overlap(span, disputed)), None)
        elif (theirs := next(iter(extra), None)) and theirs.label in model.labels:
            own = Alternatives(model, theirs.label, [Alternative(parse, None, math.nan)])
        else:
            return own
    try:
        return replace(own.asking(theirs), place=0)
    except WorkbenchError:  # This model cannot make the other's parse at all.
        return own


def _with_overruled(options: Alternatives) -> Alternatives:
    """The options, with the one that a rule kept from winning, if there is one, in second place."""
    if (favourite := _favourite_without_rules(options)) is None:
        return options
    winner, *others = options.ranked
    others = [option for option in others if _extent(option.span) != _extent(favourite.span)]
    overruled = favourite._replace(probability=math.nan)
    widened = replace(options, ranked=[winner, overruled, *others][:_MOST], overruled=overruled)
    is_another = _extent(favourite.span) != _extent(winner.span)
    return widened if is_another and widened.rules_against(1) else options


def _favourite_without_rules(options: Alternatives) -> Alternative | None:
    model, label, (parse, span, _) = options.model, options.label, options.ranked[0]
    if not model.rules.enabled:
        return None
    free = model.using(model.rules.only(()))
    if label is None or (span is not None and span == parse.leading):
        [own] = free.parse([parse.words])
        if own.leading and (own.proposal is None) != (parse.proposal is None):
            # Another net decided it, and two scores compare only if they are one net's.
            marks = Marks.of(own.leading.span, own.leading.head)
            rescored = (each.parse for each in free.alternatives(parse, marks=marks, count=1))
            own = next(filter(model.violations, rescored), own)
        return Alternative.of(own if label is None else own.with_other_spans_of(parse))
    if not model.rules.binds(label):
        return None
    if span is not None:
        return next(iter(free.alternatives(parse, span, count=1)), None)
    [own] = free.parse([parse.words], until=Level.LABELS)
    first = next((each for each in own.spans if each.label == label), None)
    return Alternative(parse.exchanging(None, first), first, math.nan)


def _extent(span: LabelledSpan | None) -> Span | None:
    return span.span if span else None


def _fits(option: LabelledSpan, wanted: LabelledSpan) -> bool:
    return option.span == wanted.span and wanted.head in (None, option.head)


def _overlap(first: LabelledSpan, second: LabelledSpan) -> bool:
    (start, end), (other_start, other_end) = first.span, second.span
    return first.label == second.label and start < other_end and other_start < end
