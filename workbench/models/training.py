"""The one way to train a parser, whatever its net."""

from collections.abc import Sequence

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.sentence import Kind, Sentence
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings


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
    if settings.net is Net.STRUCTURED:
        from workbench.models.structured.training import train_structured

        return (yield from train_structured(sentences, settings, lexicon, rules, test))
    from workbench.models.paper.training import train_staged

    return (yield from train_staged(sentences, settings, lexicon, rules, test))


def model_class(net: Net) -> type[Model]:
    # Imported here, so that only a program that parses pays for loading numba.
    if net is Net.STRUCTURED:
        from workbench.models.structured.model import StructuredModel

        return StructuredModel
    from workbench.models.paper.model import StagedModel

    return StagedModel
