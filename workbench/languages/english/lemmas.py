"""The lemma of an English word whose part of speech is known, by the word list and by spelling."""

import re
from collections.abc import Iterator

from workbench.languages.english.word_list import english_words

_CLITICS = {
    **dict.fromkeys(("'s", "s", "'m", "'re", "ai"), "be"),
    "'ve": "have",
    **dict.fromkeys(("'ll", "wo"), "will"),
    "'d": "would",
    "ca": "can",
    "sha": "shall",
    "gon": "go",
    "wan": "want",
}
_PAST_FORMS = """
    abode:abide bade:bid bent:bend bit:bite bore:bear born:bear borne:bear bound:bind broke:break
    built:build burnt:burn dove:dive drunk:drink fed:feed fell:fall felt:feel found:find gone:go
    ground:grind lay:lie learnt:learn led:lead left:leave lent:lend lit:light lost:lose made:make
    met:meet rang:ring rewound:rewind rode:ride rose:rise rung:ring sat:sit saw:see shook:shake
    shot:shoot slew:slay smelt:smell spat:spit spelt:spell spoke:speak stole:steal stuck:stick
    swore:swear thought:think tore:tear trod:tread underlay:underlie won:win wound:wind
"""
_IRREGULAR = {
    "VERB": dict(pair.split(":") for pair in _PAST_FORMS.split()),
    "ADJ": {"better": "good", "best": "good", "worse": "bad", "worst": "bad"},
    "ADV": {"better": "well", "best": "well", "worse": "badly", "worst": "badly"},
}
"""Irregular forms that are also words of their own, which a dictionary without tags confuses."""
_PENN_TAGS = {  # of the base form, and of the inflected forms
    "VERB": ("VB", {"VBD", "VBN", "VBG", "VBZ"}),
    "NOUN": ("NN", {"NNS"}),
    "ADJ": ("JJ", {"JJR", "JJS"}),
    "ADV": ("RB", {"RBR", "RBS"}),
}
_ENDINGS = {
    "VERB": ("ing", "ed", "es", "s"),
    "NOUN": ("es", "s"),
    "ADJ": ("est", "er"),
    "ADV": ("est", "er"),
}
_PLAIN_VERB = {"VerbForm=Inf", "Tense=Pres", "Mood=Imp", "Number=Plur"}
_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiouy][^aeiouwxy]$")


def english_lemma(word: str, upos: str, feats: str, listed: str | None) -> str:
    """`word` is in lower case, and `listed` is what a dictionary without tags gives for it."""
    upos = "VERB" if upos == "AUX" else upos
    if upos == "VERB" and word in _CLITICS:
        return _CLITICS[word]
    if upos not in _PENN_TAGS:
        return listed if listed and (upos in ("PRON", "DET") or word == "n't") else word
    (base, inflected), tags = _PENN_TAGS[upos], english_words().get(word, frozenset())
    features = set(feats.split("|"))
    if upos == "NOUN":
        is_plain = "Number=Sing" in features
    else:
        is_plain = "Tense=Past" not in features and bool(features & _PLAIN_VERB)
    if base in tags and is_plain:
        return word
    if word in _IRREGULAR.get(upos, ()):
        return _IRREGULAR[upos][word]
    if base in tags and tags.isdisjoint(inflected):
        return word
    if upos in ("ADJ", "ADV") and tags.isdisjoint(inflected):  # It may be a participle.
        return word
    stems = [stem for stem in _stems(word, upos) if base in english_words().get(stem, ())]
    if listed in stems and not word.endswith(("ing", "ed", "ves")):
        return listed
    if stems:
        return stems[0]
    if listed and not (upos == "NOUN" and is_plain):
        return listed
    return word


def is_verb_form(word: str) -> bool:
    """Whether the word, in lower case, can be a participle or a past tense."""
    return not english_words().get(word, frozenset()).isdisjoint(("VBG", "VBD", "VBN"))


def _stems(word: str, upos: str) -> Iterator[str]:
    """The words of which this one could be a regular form, the likeliest first."""
    if upos == "NOUN" and word.endswith("ves"):
        yield from (word[:-3] + "f", word[:-3] + "fe")
    for ending in _ENDINGS[upos]:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 2:
            continue
        if ending == "ing" and len(stem) == 2 and stem.endswith("y"):
            yield stem[0] + "ie"
        if ending != "s" and stem.endswith("i"):
            yield stem[:-1] + "y"
        if stem[-1] == stem[-2] and stem[-1] not in "flsz":  # "putting" is seldom of "putt".
            yield stem[:-1]
        if ending == "s":
            yield stem
        elif _SHORT_SYLLABLE.search(stem) or ending == "es":  # "hop" would have given "hopping".
            yield from (stem + "e", stem)
        else:
            yield from (stem, stem + "e")
        if stem[-1] == stem[-2] and stem[-1] in "flsz":
            yield stem[:-1]
