"""The choice of each word's UPOS, among those that its tag allows."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.tagset import Tagset
from workbench.models.pipeline.morphology.columns import UPOS, UPOS_NUMBERS
from workbench.models.pipeline.morphology.vocabulary import ENDING_COLUMNS, endings_of
from workbench.models.pipeline.morphology.words import UPOS_DECISION, Decide, TaggedWords, distinct

_IMPLIED = 1.0  # the prior of the UPOS that stands until weights say otherwise


def choose_upos(words: TaggedWords, decide: Decide) -> Steps[list[str]]:
    _add_evidence(words)
    named = {word for row in words.tagset.ud for word in row.words}
    cases, numbers = distinct(
        (tag, form.lower() if form.lower() in named else "", form.isalpha())
        for tag, form in zip(words.tags, words.forms, strict=True)
    )
    scores = np.array([_priors(words.tagset, *case) for case in cases])[numbers]
    asked = np.flatnonzero(np.isfinite(scores).sum(axis=1) > 1)
    questions = words.one_option_each(asked, scores[asked])
    scores[asked] = yield from decide(UPOS_DECISION, questions, asked, ())
    chosen = scores.argmax(axis=1)
    words.table["upos"][words.rows] = chosen + 1
    return [UPOS[number] for number in chosen.tolist()]


def _priors(tagset: Tagset, tag: str, word: str, is_letters: bool) -> NDArray[np.float32]:
    """A tag that the tagset maps to no UPOS allows them all."""
    # A mapping may name a fine tag's tag alone, and so hold for each of its fine tags.
    tag = tag if tagset.possible_upos(tag, word) else tagset.coarse[tag]
    possible = [upos for upos in tagset.possible_upos(tag, word) if upos in UPOS]
    allowed = [upos in possible or tagset.allows_upos(tag, upos) for upos in UPOS]
    priors = np.where(allowed if any(allowed) else [True] * len(UPOS), 0, -np.inf)
    fitting = [upos for upos in possible if not (is_letters and upos in ("PUNCT", "SYM"))]
    priors[UPOS.index((*fitting, *possible, "X")[0])] += _IMPLIED
    return priors.astype(np.float32)


def _add_evidence(words: TaggedWords) -> None:
    """Fill in the columns that follow from a word's spelling alone."""
    cases, numbers = distinct(zip(words.folds, words.forms, strict=True))
    values = []
    for fold, form in cases:
        readings = words.readings[fold]
        lower, seen = readings.lower(form), [reading for reading, _ in readings.of(form)]
        usual = seen[0].upos if seen else "none"
        spelled = next((reading.upos for reading in seen if reading.word == form), "none")
        is_listed = lower == form or words.dictionary.has(lower)
        endings = map(words.vocabulary.ending_number, endings_of(lower))
        values.append((*endings, is_listed, UPOS_NUMBERS[usual], UPOS_NUMBERS[spelled]))
    words.fill((*ENDING_COLUMNS, "listed", "usual_upos", "spelled_upos"), values, numbers)
