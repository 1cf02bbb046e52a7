"""What checked sentences show of their language, apart from its grammar."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.corpus.sentence import Sentence
from workbench.lexicon.lexicon import Lexicon
from workbench.models.number_agreement import NumberAgreement


def with_learned_language(lexicon: Lexicon, sentences: Sequence[Sentence]) -> Lexicon:
    """The lexicon, whose language now splits text and checks agreement as these sentences do.

    It must have counted them. English has both by rule, and learns neither.
    """
    if lexicon.language.is_english:
        return lexicon
    language = replace(
        lexicon.language,
        splitter=lexicon.language.splitter.trained(sentences),
        checks_agreement=NumberAgreement(lexicon).is_borne_out(sentences),
    )
    return replace(lexicon, language=language)
