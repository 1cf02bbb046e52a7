"""The warnings that any model adds to its parses."""

from workbench.corpus.analysis import Kind
from workbench.corpus.spans import SUBJECT, VERB, LabelledSpan, Spans, main_subject
from workbench.lexicon.lexicon import Lexicon
from workbench.models.agreement import AgreementCheck
from workbench.models.foreign import ForeignCheck
from workbench.models.number_agreement import NumberAgreement
from workbench.models.parse import Disagreement, Parse

FOREIGN_WARNING = "this does not look like English, which is the model's language"
_ODD_SENTENCES = 0.05
_CONFIDENT = 0.6  # A less likely subject is not checked.
_FOREIGN_TRUST = 0.2  # what is left of the confidence: about so many such parses are right


class Checks:
    def __init__(self, lexicon: Lexicon) -> None:
        self._is_foreign = ForeignCheck(lexicon)
        self.agreement: AgreementCheck | NumberAgreement | None = None
        if lexicon.language.checks_agreement:
            is_english = lexicon.language.is_english
            self.agreement = (
                AgreementCheck(lexicon.tagset) if is_english else NumberAgreement(lexicon)
            )

    def apply(self, parse: Parse) -> None:
        self.mark(parse, self._is_foreign(parse.words))

    def mark(self, parse: Parse, is_foreign: bool) -> None:
        """Mark the parse as foreign, and less sure, or else give it its disagreement."""
        if is_foreign:
            parse.foreign, parse.confidence = True, parse.confidence * _FOREIGN_TRUST
        elif self.agreement:
            parse.disagreement = self.agreement.check(parse)


class ClauseAgreement:
    """The check of agreement in the clauses that the first stage's check does not reach."""

    def __init__(self, lexicon: Lexicon) -> None:
        members, self._agreement = lexicon.tagset.fine_members, Checks(lexicon).agreement
        self._finite, self._relative = members("finite"), members("relative")
        self._numbers = {tag: name for name in ("singular", "plural") for tag in members(name)}

    def apply(self, parse: Parse) -> None:
        if not self._agreement:
            return
        for span, confidence in zip(parse.spans, parse.span_confidences, strict=True):
            if span.label == SUBJECT and confidence >= _CONFIDENT:
                if span.clause:
                    if found := self._disagreement(parse, span):
                        parse.other_disagreements += (found,)
                elif not parse.kind.in_scope:
                    parse.disagreement = parse.disagreement or self._disagreement(parse, span)

    def _disagreement(self, parse: Parse, subject: LabelledSpan) -> Disagreement | None:
        """The check of the clause as a sentence of its own, with its subject first."""
        _, (first, end), head, clause = subject
        tags, numbers = parse.fine_tags, self._numbers
        if head is None or tags[head] in self._relative:
            return None
        # Most subjects are one word, just before a verb of the same number or of none.
        is_plain = end - first == 1 and end < len(tags) and tags[end] in self._finite
        is_fronted = (
            not (clause or parse.kind.in_scope) and first and tags[first - 1] in self._finite
        )
        if (
            is_plain
            and not is_fronted
            and numbers.get(tags[end]) in (None, numbers.get(tags[head]))
        ):
            return None
        verb = next((s.head for s in parse.spans if s.label == VERB and s.clause == clause), None)
        near = () if verb is None else (*range(end, verb + 1), max(first - 1, 0))
        finite = (
            first - 1 if is_fronted else next((w for w in near if tags[w] in self._finite), None)
        )
        if finite is None or tags[finite] not in numbers or not self._agreement:
            return None
        places = [*range(first, end), *range(finite, len(tags) if finite >= end else finite + 1)]
        words, coarse, fine = (
            tuple(map(column.__getitem__, places)) for column in (parse.words, parse.tags, tags)
        )
        spans = main_subject((0, end - first), head - first)
        found = self._agreement.check(Parse(Kind.DECLARATIVE, coarse, fine, spans, words, 0, 1))
        return found and Disagreement(places[found.head], places[found.verb], found.message)


def distrust_foreign_spans(parse: Parse, spans: Spans) -> None:
    """Lower the confidences of the spans that a stage has added to a foreign parse."""
    parse.span_confidences = tuple(
        confidence * _FOREIGN_TRUST if span in spans and not span.is_main_subject else confidence
        for span, confidence in zip(parse.spans, parse.span_confidences, strict=True)
    )


def foreign_summary(foreign: int, sentences: int) -> str:
    """The warning for a whole text; empty if no more than the odd sentence seems foreign."""
    if foreign <= _ODD_SENTENCES * sentences:
        return ""
    which = f"{foreign:,} of {sentences:,} sentences do" if sentences > 1 else "the sentence does"
    return f"{which} not look like English, the model's language; train a model for this text"
