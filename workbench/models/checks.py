"""The warnings that any model adds to its parses."""

from workbench.lexicon.lexicon import Lexicon
from workbench.models.agreement import AgreementCheck
from workbench.models.foreign import ForeignCheck
from workbench.models.number_agreement import NumberAgreement
from workbench.models.parse import Parse

FOREIGN_WARNING = "this does not look like English, which is the model's language"
_ODD_SENTENCES = 0.05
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
        """Marks the parse as foreign, and less sure, or gives it its disagreement."""
        if self._is_foreign(parse.words):
            mark_foreign(parse)
        elif self.agreement:
            parse.disagreement = self.agreement.check(parse)


def mark_foreign(parse: Parse) -> None:
    parse.foreign, parse.confidence = True, parse.confidence * _FOREIGN_TRUST
    parse.span_confidences = tuple(c * _FOREIGN_TRUST for c in parse.span_confidences)


def foreign_summary(foreign: int, sentences: int) -> str:
    """The warning for a whole text; empty if no more than the odd sentence seems foreign."""
    if foreign <= _ODD_SENTENCES * sentences:
        return ""
    which = f"{foreign:,} of {sentences:,} sentences do" if sentences > 1 else "the sentence does"
    return f"{which} not look like English, the model's language; train a model for this text"
