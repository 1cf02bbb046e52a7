"""The choice of each word's UPOS, among those that its tag allows."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.models.pipeline.morphology.columns import UPOS, UPOS_NUMBERS
from workbench.models.pipeline.morphology.vocabulary import ENDING_COLUMNS, endings_of
from workbench.models.pipeline.morphology.words import UPOS_DECISION, Decide, TaggedWords

_IMPLIED = 1.0  # the prior of the UPOS that stands until weights say otherwise


def choose_upos(words: TaggedWords, decide: Decide) -> Steps[list[str]]:
    evidence = words.by_case(_evidence, words.folds, words.forms)
    words.fill((*ENDING_COLUMNS, "listed", "usual_upos", "spelled_upos"), *evidence)
    are_letters = map(str.isalpha, words.forms)
    priors, numbers = words.by_case(_priors, words.tags, words.named_words, are_letters)
    scores = np.array(priors)[numbers]
    asked = np.flatnonzero(np.isfinite(scores).sum(axis=1) > 1)
    questions = words.one_option_each(asked, scores[asked])
    scores[asked] = yield from decide(UPOS_DECISION, questions, asked, ())
    chosen = scores.argmax(axis=1)
    words.table["upos"][words.rows] = chosen + 1
    return [UPOS[number] for number in chosen.tolist()]


def _priors(words: TaggedWords, tag: str, word: str, is_letters: bool) -> NDArray[np.float32]:
    """A tag that the tagset maps to no UPOS allows them all."""
    tagset = words.tagset
    # A mapping may name a fine tag's tag alone, and so hold for each of its fine tags.
    tag = tag if tagset.possible_upos(tag, word) else tagset.coarse[tag]
    possible = [upos for upos in tagset.possible_upos(tag, word) if upos in UPOS]
    allowed = [upos in possible or tagset.allows_upos(tag, upos) for upos in UPOS]
    priors = np.where(allowed if any(allowed) else [True] * len(UPOS), 0, -np.inf)
    fitting = [upos for upos in possible if not (is_letters and upos in ("PUNCT", "SYM"))]
    priors[UPOS.index((*fitting, *possible, "X")[0])] += _IMPLIED
    return priors.astype(np.float32)


def _evidence(words: TaggedWords, fold: int, form: str) -> tuple[int, ...]:
    """The values of the columns that follow from a word's spelling alone."""
    readings = words.readings[fold]
    lower, seen = readings.lower(form), [reading for reading, _ in readings.of(form)]
    usual = seen[0].upos if seen else "none"
    spelled = next((reading.upos for reading in seen if reading.word == form), "none")
    is_listed = lower == form or words.dictionary.has(lower)
    endings = map(words.vocabulary.ending_number, endings_of(lower))
    return *endings, is_listed, UPOS_NUMBERS[usual], UPOS_NUMBERS[spelled]
