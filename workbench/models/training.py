"""The one way to train a parser, whatever its net."""

from collections.abc import Sequence

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.sentence import Kind, Sentence
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Settings


def train(
    sentences: Sequence[Sentence],
    settings: Settings,
    lexicon: Lexicon,
    rules: Rules,
    test: Sequence[Sentence] = (),
) -> Steps[Model]:
    """Train on the annotated `sentences`. `test` is only ever scored, for the curves."""
    if not any(s.annotation and s.annotation.kind is Kind.DECLARATIVE for s in sentences):
        raise WorkbenchError(
            "no sentence has a marked subject to train on; annotate some, or import a treebank"
        )
    lexicon = lexicon.without(test).including(sentences)
    return (yield from settings.net.model_class.train(sentences, settings, lexicon, rules, test))
