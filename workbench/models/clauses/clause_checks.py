"""The kind of a sentence, and the agreement in each of its clauses, once its spans are found."""

from workbench.corpus.sentence import Kind
from workbench.corpus.spans import SUBJECT, VERB, LabelledSpan, main_subject
from workbench.lexicon.lexicon import Lexicon
from workbench.models.agreement import AgreementCheck
from workbench.models.checks import Checks
from workbench.models.parse import Disagreement, Parse

_CONFIDENT = 0.8  # A less likely subject is not checked.


class ClauseChecks:
    def __init__(self, lexicon: Lexicon) -> None:
        members = lexicon.tagset.fine_members
        self._checks, self._agreement = Checks(lexicon), AgreementCheck(lexicon.tagset)
        self._is_english = lexicon.language.is_english
        self._finite, self._relative = members("finite"), members("relative")
        self._numbers = {tag: name for name in ("singular", "plural") for tag in members(name)}

    def apply(self, parse: Parse, proposed: Kind) -> None:
        """Set the parse's kind and its warnings. The structured net took it to be `proposed`."""
        if proposed is not Kind.QUESTION:
            stated = Kind.INVERTED if proposed is Kind.INVERTED else Kind.DECLARATIVE
            parse.kind = stated if parse.subject else Kind.NO_SUBJECT
        self._checks.apply(parse)
        if parse.labels and self._is_english and not parse.foreign:
            self._check_clauses(parse)

    def _check_clauses(self, parse: Parse) -> None:
        for subject, chance in zip(parse.spans, parse.span_confidences, strict=True):
            if subject.label == SUBJECT and chance >= _CONFIDENT:
                if subject.clause:
                    if found := self._disagreement(parse, subject):
                        parse.other_disagreements += (found,)
                elif not parse.kind.in_scope:
                    parse.disagreement = self._disagreement(parse, subject)

    def _disagreement(self, parse: Parse, subject: LabelledSpan) -> Disagreement | None:
        """The check of the clause as a sentence of its own, with its subject first."""
        _, (first, end), head, clause = subject
        tags = parse.fine_tags
        verb = next((s.head for s in parse.spans if s.label == VERB and s.clause == clause), None)
        if verb is None or head is None or tags[head] in self._relative:
            return None
        near = [*range(end, verb + 1), max(first - 1, 0)]
        finite = next((word for word in near if tags[word] in self._finite), None)
        if finite is None or (number := self._numbers.get(tags[finite])) is None:
            return None
        if end - first == 1 and self._numbers.get(tags[head]) == number:
            return None
        rest = range(finite + 1, len(tags)) if finite >= end else ()
        places = [*range(first, end), finite, *rest]
        words, coarse, fine = (
            tuple(map(column.__getitem__, places)) for column in (parse.words, parse.tags, tags)
        )
        spans = main_subject((0, end - first), head - first)
        found = self._agreement.check(Parse(words, coarse, fine, spans, 0, 1, Kind.DECLARATIVE))
        return found and Disagreement(places[found.head], places[found.verb], found.message)
