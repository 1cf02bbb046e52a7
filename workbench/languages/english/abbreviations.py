"""English words whose full stop need not end a sentence."""

import re

from workbench.languages.english.word_list import word_set

LEADING = word_set(
    "mr mrs ms mx dr drs prof profs messrs mme mlle hon capt cmdr lt sgt cpl maj brig pres "
    "vs cf viz e.g i.e eg ie approx esp incl excl attn a.k.a p.s ps et"
)
"""They stand before the words that they belong to, so they never end a sentence."""

TRAILING = word_set("etc lb lbs oz ft yr yrs hr hrs mins tbsp tsp dia")
"""They close a phrase, so a capital after one begins a sentence."""

_ALWAYS = (
    LEADING
    | TRAILING
    | word_set(
        "inc corp ltd co bros jr sr esq st mt ave blvd rd dept univ govt assn ph.d b.sc m.sc "
        "jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri "
        "figs eq eqs eqn vol vols pp ch chap ibid al eds resp misc "
        "pt qty sq cu tel ext avg calif fla mfr"
    )
)
_AS_TITLES = word_set("Gen Gov Sen Rep Reps Rev Col Adm Fr Mon Wed Sat Mar")
_BEFORE_NUMBERS = word_set(
    "no nos fig tab art sec sect para ref p c ca ex op ver v max min est app"
)
_BEFORE_LOWER_CASE = word_set("max min sec fig ref temp est ed v")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]|[A-HJ-Z]")
_REFERENCE = re.compile(r"[(#$£€]?\d|[A-Z][-.]?\d|[IVX]{2,}\b|[B-HJ-Z]\b")


def is_abbreviation(stem: str, following: str) -> bool:
    """Whether a full stop after `stem` belongs to it, given the text that follows the stop."""
    lower = stem.lower()
    return (
        lower in _ALWAYS
        or stem in _AS_TITLES
        or (lower in _BEFORE_NUMBERS and _REFERENCE.match(following) is not None)
        or (lower in _BEFORE_LOWER_CASE and following[:1].islower())
        or _INITIALS.fullmatch(stem) is not None
    )
