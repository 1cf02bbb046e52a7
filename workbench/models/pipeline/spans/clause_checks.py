"""The kind of a sentence, and the agreement in each of its clauses, once its spans are found."""

from workbench.corpus.sentence import Kind
from workbench.corpus.spans import SUBJECT, VERB, LabelledSpan, main_subject
from workbench.lexicon.lexicon import Lexicon
from workbench.models.checks import Checks, mark_foreign
from workbench.models.parse import Disagreement, Parse

_CONFIDENT = 0.6  # A less likely subject is not checked.


class ClauseChecks:
    def __init__(self, lexicon: Lexicon) -> None:
        members = lexicon.tagset.fine_members
        self._agreement, self._is_english = Checks(lexicon).agreement, lexicon.language.is_english
        self._finite, self._relative = members("finite"), members("relative")
        self._numbers = {tag: name for name in ("singular", "plural") for tag in members(name)}

    def apply(self, parse: Parse, moved: bool = True) -> None:
        """Bring a proposal's kind and warnings into line with its new spans.

        `moved` says whether the main subject is another than was proposed.
        """
        is_inverted = parse.kind is Kind.INVERTED and self._is_english
        if parse.kind is not Kind.QUESTION and (moved or not parse.kind.in_scope):
            stated = Kind.INVERTED if is_inverted else Kind.DECLARATIVE
            parse.kind, moved = stated if parse.subject else Kind.NO_SUBJECT, True
        if parse.foreign:
            mark_foreign(parse)
        elif self._agreement:
            if moved or not self._is_english:
                parse.disagreement = self._agreement.check(parse)
            for span, chance in zip(parse.spans, parse.span_confidences, strict=False):
                if span.label == SUBJECT and chance >= _CONFIDENT:
                    if span.clause:
                        if found := self._disagreement(parse, span):
                            parse.other_disagreements += (found,)
                    elif not parse.kind.in_scope:
                        parse.disagreement = self._disagreement(parse, span)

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
