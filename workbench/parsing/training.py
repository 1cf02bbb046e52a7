"""The one way to train a parser, whatever its net."""

from collections.abc import Sequence

from workbench.corpus.sentence import Kind, Sentence
from workbench.errors import WorkbenchError
from workbench.grammar.rules import Rules
from workbench.nets.settings import Net, Settings
from workbench.parsing.model import Model
from workbench.steps import Steps
from workbench.tagging.lexicon import Lexicon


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
        from workbench.parsing.structured.training import train_structured

        return (yield from train_structured(sentences, settings, lexicon, rules, test))
    from workbench.parsing.staged.training import train_staged

    return (yield from train_staged(sentences, settings, lexicon, rules, test))


def model_class(net: Net) -> type[Model]:
    # Imported here, so that only a program that parses pays for loading numba.
    if net is Net.STRUCTURED:
        from workbench.parsing.structured.model import StructuredModel

        return StructuredModel
    from workbench.parsing.staged.model import StagedModel

    return StagedModel
