"""The one way to train a parser, whatever its net."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.number_agreement import NumberAgreement
from workbench.models.one_label import checked_for, model_class, require_label
from workbench.models.settings import Settings, SpanChoice
from workbench.models.tag_sources import TagSources, new_names

SHAPE = ("net", "tuples", "hidden", "conjugate_gradients", "guided_start")
"""The settings that a model keeps when it is fine-tuned."""


def train(
    sentences: Sequence[Sentence],
    settings: Settings,
    lexicon: Lexicon,
    rules: Rules,
    test: Sequence[Sentence] = (),
    start: Model | None = None,
) -> Steps[Model]:
    """Train on the annotated `sentences`, from nothing or by fine-tuning `start`.

    `test` is only ever scored, for the curves.
    """
    if settings.trees and not settings.net.reads("spans"):
        raise WorkbenchError("only the structured net learns trees")
    if settings.trees:
        require_arcs(sentences, start)
    if settings.spans is SpanChoice.ALL and not settings.net.reads("spans"):
        raise WorkbenchError("only the structured net learns every label; the others learn one")
    if start is not None:
        if settings.label or start.settings.label:
            raise WorkbenchError("a net for one label is trained from nothing, and cannot go on")
        if not any(sentence.annotation for sentence in sentences):
            raise WorkbenchError("no sentence is annotated; annotate some, or import a treebank")
        return (yield from fine_tune(start, sentences, lexicon, rules, settings, test))
    require_label(sentences, settings.label)
    sentences = checked_for(sentences, settings.label)
    # A language that puts its verb first may have no sentence that counts as declarative.
    any_kind = settings.net.reads("spans") and not lexicon.language.is_english
    has_subjects = any(
        s.declarative or (any_kind and s.annotation and s.annotation.subject) for s in sentences
    )
    # Trees need no subjects: their relations may be another scheme's, or not be given at all.
    if not (has_subjects or settings.label or settings.trees):
        raise WorkbenchError(
            "no sentence has a marked subject to train on; annotate some, or import a treebank"
        )
    lexicon = lexicon.without(test).including(sentences)
    lexicon = yield from _with_learned_language(lexicon, sentences)
    return (yield from model_class(settings).train(sentences, settings, lexicon, rules, test))


def require_arcs(sentences: Sequence[Sentence], start: Model | None) -> None:
    """Raise unless trees can be learned, or the model that training starts from has them."""
    if not (start and start.relations) and not any(s.has_checked_arcs for s in sentences):
        raise WorkbenchError("no sentence has a tree to learn; annotate some, or import a treebank")


def fine_tune(
    model: Model,
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    rules: Rules,
    settings: Settings | None = None,
    test: Sequence[Sentence] = (),
) -> Steps[Model]:
    """Train the model further on the annotated `sentences`, if there are any, and count them too.

    The result has the tagset and the edits of `lexicon`, and these `rules`. The net and its shape
    are the model's, whatever `settings` say.
    """
    theirs, ours = model.lexicon.language, lexicon.language
    if theirs.code.partition("-")[0] != ours.code.partition("-")[0]:
        raise WorkbenchError(f"the model is for {theirs.name}, and the sentences are {ours.name}")
    tags = TagSources.between(model.lexicon, lexicon.tagset, sentences)
    merged = model.lexicon.retagged(lexicon.tagset, tags.renamed)
    edits = {**(model.lexicon.edits if tags.changes_nothing else {}), **lexicon.edits}
    merged = replace(merged, edits=edits).without(test).including(sentences)
    # Its weights cannot forget the test sentences that they have learned, so those stay seen.
    merged = (
        replace(merged, seen={**dict.fromkeys(model.lexicon.seen), **merged.seen})
        if test
        else merged
    )
    # Agreement is judged afresh only from as many sentences as the model had.
    are_as_many = len(sentences) >= len(model.lexicon.seen)
    merged = yield from _with_learned_language(merged, sentences, agreement=are_as_many)
    start = (
        model.using(rules, merged) if tags.changes_nothing else model.retagged(tags, merged, rules)
    )
    if not any(sentence.annotation for sentence in sentences):
        return start
    shape = {name: getattr(model.settings, name) for name in SHAPE}
    return (
        yield from start.fine_tune(sentences, replace(settings or model.settings, **shape), test)
    )


def _with_learned_language(
    lexicon: Lexicon, sentences: Sequence[Sentence], agreement: bool = True
) -> Steps[Lexicon]:
    """The lexicon, whose language now splits text and checks agreement as these sentences do.

    It must have counted them. English has both by rule, and learns neither.
    """
    if lexicon.language.is_english:
        return lexicon
    splitter = yield from lexicon.language.splitter.trained(sentences)
    language = replace(lexicon.language, splitter=splitter)
    if agreement:
        is_borne_out = NumberAgreement(lexicon).is_borne_out(sentences)
        language = replace(language, checks_agreement=is_borne_out)
    return replace(lexicon, language=language)


def why_not_fine_tune(model: Model, tagset: Tagset) -> str:
    """What keeps the model from serving this tagset, or an empty string."""
    try:
        new_names(model.tagset, tagset)
    except WorkbenchError as error:
        return str(error)
    return ""
