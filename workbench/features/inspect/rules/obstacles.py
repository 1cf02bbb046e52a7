"""What keeps a model from the right parse, however many wrong ones are forbidden."""

from workbench.corpus.analysis import ROOT
from workbench.models.facts import quoted
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.services.mistake import Mistake

TEACH = "Correct the sentence and let the model learn from it"


def wrong_choice(mistake: Mistake, parse: Parse) -> str:
    """What is wrong in the parse, in a few words, or "" if it mends the mistake."""
    if arc := mistake.wrong_arc(parse):
        if arc.governor == ROOT:
            return "the root"
        return f"{arc.relation} of “{mistake.words[arc.governor]}”"
    if parse.rules_relaxed and mistake.word is None:
        return "a parse that breaks the rules"
    if mistake.is_mended_in(parse):
        return ""
    for span, _ in mistake.wrong_spans(parse):
        return quoted(mistake.words, *span) if span else "no subject"
    tags = zip(mistake.words, mistake.right.tags, parse.tags, strict=True)
    return next(f"“{word}” as {tag}" for word, right, tag in tags if right and right != tag)


def obstacle(model: Model, mistake: Mistake, instead: str) -> str:
    """Why no rule mends the mistake, and what would.

    `instead` is the model's choice under the best rule. It is empty if there is no rule to try.
    """
    words, right, whole = mistake.words, mistake.right, model.settings.net.whole_sentence
    arcs = () if mistake.word is None else right.arcs
    if broken := model.rules.violations(model.tagset, words, right.tags, right.spans, whole, arcs):
        return f"the right parse is itself ruled out ({broken[0].message}). Change that in Inspect"
    for arc in arcs:
        if arc.word == mistake.word and arc.relation not in model.relations:
            return f"the model has never met the relation {arc.relation}. {TEACH}"
    if right.subject is None and not (whole or model.settings.label):
        return f"{model.settings.net.label} always finds a subject, and this sentence has none"
    wrong_tags = mistake.wrong.tags if mistake.wrong else right.tags
    for word, tag, chosen in zip(words, right.tags, wrong_tags, strict=True):
        if tag and tag != chosen and tag not in model.lexicon.candidates(word):
            return f"the lexicon does not offer the tag {tag} for “{word}”. Add it in Annotate"
    if not instead:
        return f"each one that forbids the wrong parse forbids the right one too. {TEACH}"
    return (
        f"with its first choice forbidden, the model picks {instead}, which is wrong too. {TEACH}"
    )
