"""CHAT's %mor tier, in MOR's older codes (`v|go&PAST`) and in those from UD (`verb|go-Past`)."""

import re

from workbench.formats.speech.word_classes import universal_tag

_PUNCTUATION = ("cm", "beg", "end", "bq", "eq", "bq2", "eq2", "punct")
_CLASSES = {"post": "ADV", "poss": "PART", "pro:poss:det": "DET", "rel": "PRON", "wh:pro": "PRON"}
_CLASSES |= dict.fromkeys(("bab", "chi", "fam", "l2", "meta", "neo", "uni", "unk", "wplay"), "X")
_PARTICIPLE = re.compile(r"&|-[A-Z]{2}")  # In the older codes, “part” is one, and has a suffix.
_COORDINATORS = ("and", "or", "but", "nor")
# Those that the English tags depend on.
_ENGLISH_FEATURES = {
    code: features
    for features, codes in {
        "Number=Plur": "Plur PL P1 P2 P3",
        "Number=Sing|Person=3": "S3",
        "Number=Sing|Person=3|Tense=Pres": "3S",
        "Tense=Pres": "Pres PRES",
        "Tense=Past": "Past PAST",
        "VerbForm=Inf": "Inf",
        "VerbForm=Ger": "Ger",
        "VerbForm=Part": "Part PASTP PERF",
        "Tense=Pres|VerbForm=Part": "PRESP PROG",
        "Mood=Imp": "Imp",
    }.items()
    for code in codes.split()
}


def word_analyses(tier: str, is_english: bool) -> list[list[dict[str, str]]]:
    """For each spoken word, its analysis and those of its clitics, as CoNLL-U's columns."""
    words = []
    for item in tier.split():
        word_class, bar, rest = item.partition("|")
        is_spoken = item[0] != "0" and rest not in ("xxx", "yyy", "www")
        if bar and is_spoken and word_class not in _PUNCTUATION:
            first_reading = item.partition("^")[0]
            words.append([_columns(each, is_english) for each in re.split("[~$]", first_reading)])
    return words


def _columns(analysis: str, is_english: bool) -> dict[str, str]:
    word_class, _, form = analysis.partition("|")
    *prefixes, word_class = word_class.lower().split("#")
    form = re.sub(r"\+[\w:]+\|", "", form).partition("=")[0]  # a compound's parts, and a gloss
    stem, *codes = re.split("[-&]", form)
    lemma = "".join([*prefixes, stem]).replace("–", "-")
    if word_class == "part" and _PARTICIPLE.search(form):
        tag = "VERB"
    elif word_class == "conj" and lemma in _COORDINATORS:
        tag = "CCONJ"
    else:
        tag = _CLASSES.get(word_class) or universal_tag(word_class)
    features = (_ENGLISH_FEATURES.get(code) for code in codes if is_english)
    return {"LEMMA": lemma, "UPOS": tag, "FEATS": "|".join(filter(None, features))}
