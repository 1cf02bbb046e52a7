"""The warnings that any model adds to its parses."""

from collections.abc import Sequence

import numpy as np

from workbench.corpus.analysis import Kind
from workbench.corpus.spans import SUBJECT, VERB, Span
from workbench.lexicon.lexicon import Lexicon
from workbench.models.agreement import AgreementCheck
from workbench.models.foreign import ForeignCheck
from workbench.models.number_agreement import NumberAgreement
from workbench.models.parse import Disagreement, Parse
from workbench.models.parse_columns import UNSET, ParseColumns, SpanColumns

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
        else:
            parse.disagreement = self._disagreement(
                parse.kind,
                parse.confidence,
                parse.words,
                parse.fine_tags,
                parse.subject,
                parse.head,
            )

    def apply_to_batch(self, parses: ParseColumns) -> None:
        parses["foreign"] = map(self._is_foreign, parses["words"])
        columns = map(parses.values, ("kind", "confidence", "words", "fine_tags"))
        parses["disagreement"] = map(self._disagreement, *columns, *parses.subjects_and_heads())
        parses["disagreement"][parses["foreign"]] = None
        parses["confidence"][parses["foreign"]] *= _FOREIGN_TRUST

    def _disagreement(
        self,
        kind: Kind,
        confidence: float,
        words: Sequence[str],
        tags: Sequence[str],
        subject: Span | None,
        head: int | None,
    ) -> Disagreement | None:
        if subject is None or head is None or not self.agreement:
            return None
        applies = self.agreement.applies(kind, confidence)
        return self.agreement.check(words, tags, subject, head) if applies else None


class ClauseAgreement:
    """The check of agreement in the clauses that the first stage's check does not reach."""

    def __init__(self, lexicon: Lexicon) -> None:
        members, self._agreement = lexicon.tagset.fine_members, Checks(lexicon).agreement
        self._finite, self._relative = members("finite"), members("relative")
        self._numbers = {tag: name for name in ("singular", "plural") for tag in members(name)}

    def apply(self, parses: ParseColumns) -> None:
        if not self._agreement:
            return
        spans, in_scope = parses.spans, np.array([kind.in_scope for kind in parses["kind"]])
        is_unchecked = (spans.clauses > 0) | ~in_scope[spans.sentences]
        is_sure = (spans.confidences >= _CONFIDENT) & ~parses["foreign"][spans.sentences]
        subjects = spans.only(
            (spans.labels == SUBJECT) & is_unchecked & is_sure & (spans.heads != UNSET)
        )
        verbs = spans.only(spans.labels == VERB)
        clauses = zip(verbs.sentences.tolist(), verbs.clauses.tolist(), strict=True)
        verb_of, tags = (
            dict(zip(clauses, verbs.heads.tolist(), strict=True)),
            parses.values("fine_tags"),
        )
        main, others = parses["disagreement"], parses["other_disagreements"]
        for place, row in zip(subjects.sentences.tolist(), subjects.rows(), strict=True):
            _, subject, head, clause = row
            verb, words = verb_of.get((place, clause)), parses["words"][place]
            found = self._disagreement(words, tags[place], subject, head, verb, not clause)
            if found and clause:
                others[place] += (found,)
            elif found:
                main[place] = main[place] or found

    def _disagreement(
        self,
        words: Sequence[str],
        tags: Sequence[str],
        subject: Span,
        head: int,
        verb: int | None,
        may_be_inverted: bool,
    ) -> Disagreement | None:
        """The check of the clause as a sentence of its own, with its subject first."""
        (first, end), numbers = subject, self._numbers
        if tags[head] in self._relative:
            return None
        # Most subjects are one word, just before a verb of the same number or of none.
        is_plain = end - first == 1 and end < len(tags) and tags[end] in self._finite
        is_fronted = may_be_inverted and first and tags[first - 1] in self._finite
        if (
            is_plain
            and not is_fronted
            and numbers.get(tags[end]) in (None, numbers.get(tags[head]))
        ):
            return None
        near = () if verb is None else (*range(end, verb + 1), max(first - 1, 0))
        finite = (
            first - 1 if is_fronted else next((w for w in near if tags[w] in self._finite), None)
        )
        if finite is None or tags[finite] not in numbers or not self._agreement:
            return None
        places = [*range(first, end), *range(finite, len(tags) if finite >= end else finite + 1)]
        words, tags = [words[place] for place in places], [tags[place] for place in places]
        found = self._agreement.check(words, tags, (0, end - first), head - first)
        return found and Disagreement(places[found.head], places[found.verb], found.message)


def distrust_foreign_spans(parses: ParseColumns, spans: SpanColumns) -> None:
    """Lower the confidences of the spans that a stage is adding to foreign parses."""
    spans.confidences[parses["foreign"][spans.sentences] & ~spans.is_main_subject] *= _FOREIGN_TRUST


def foreign_summary(foreign: int, sentences: int) -> str:
    """The warning for a whole text; empty if no more than the odd sentence seems foreign."""
    if foreign <= _ODD_SENTENCES * sentences:
        return ""
    which = f"{foreign:,} of {sentences:,} sentences do" if sentences > 1 else "the sentence does"
    return f"{which} not look like English, the model's language; train a model for this text"
