"""The tags of Universal Dependencies, with fine tags for the features that bear on a clause."""

import functools
from collections.abc import Iterator

from workbench.corpus.tagset import Tag, Tagset, UdMapping

_TAGS = (
    ("NOUN", "n", "nouns"),
    ("PROPN", "e", "names"),
    ("PRON", "r", "pronouns"),
    ("DET", "d", "determiners"),
    ("ADJ", "j", "adjectives"),
    ("NUM", "m", "numerals"),
    ("VERB", "v", "verbs"),
    ("AUX", "a", "auxiliaries, the copula"),
    ("ADV", "b", "adverbs"),
    ("ADP", "p", "prepositions, postpositions"),
    ("PART", "t", "particles"),
    ("CCONJ", "c", "coordinators"),
    ("SCONJ", "s", "subordinators"),
    ("INTJ", "g", "interjections"),
    ("PUNCT", ".", "punctuation"),
    ("SYM", "'", "symbols"),
    ("X", "o", "anything else"),
)
_NUMBERS = {"SG": "Number=Sing", "PL": "Number=Plur"}
_CORE_CASES = ("Nom", "Acc", "Erg", "Abs", "Dat", "Gen")
_OBLIQUE_CASES = (
    "Abe Abl Add Ade All Ben Cau Cmp Cns Com Del Dis Ela Equ Ess Ill Ine Ins Lat Loc Par Per Sbe "
    "Sbl Spl Sub Sup Tem Ter Tra Voc"
)
_VERB_FORMS = {"Inf": "INF", "Sup": "INF", "Part": "PTCP", "Conv": "CVB"}
_VERB_FORMS |= {"Ger": "NMLZ", "Vnoun": "NMLZ"}
_STOPS = tuple(".!?;:…。！？；：।॥؟۔؛։።")
_COMMAS = tuple(",，、،፣")


@functools.cache
def universal_tagset() -> Tagset:
    """A fine tag adds Leipzig glosses to its tag, as `NOUN-ACC-PL` does."""
    rows = (*_rows(), *(UdMapping(name, (name,)) for name, _, _ in _TAGS))
    tags = []
    for name, key, description in _TAGS:
        fine = tuple(dict.fromkeys([name, *(row.tag for row in rows if row.upos == (name,))]))
        tags.append(Tag(name, description, key, fine if len(fine) > 1 else ()))
    fine_names = [fine for tag in tags for fine in tag.fine]
    classes = {
        "open": ("NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV"),
        "verb": ("VERB", "AUX"),
        "finite": tuple(f"{tag}-{end}" for tag in ("VERB", "AUX") for end in ("FIN", *_NUMBERS)),
        "nominal": ("NOUN", "PROPN", "PRON", "NUM"),
        "name": ("PROPN",),
        "clause-opener": ("SCONJ", "PRON-REL"),
        "relative": ("PRON-REL",),
        "coordinator": ("CCONJ",),
        "preposition": ("ADP",),
        "adverb": ("ADV",),
        "punctuation": ("PUNCT", "SYM"),
        "singular": tuple(name for name in fine_names if name.endswith("-SG")),
        "plural": tuple(name for name in fine_names if name.endswith("-PL")),
    }
    return Tagset("Universal", tuple(tags), classes, rows)


def _rows() -> Iterator[UdMapping]:
    """The mappings to fine tags. The first that fits a word is taken."""
    yield UdMapping("PUNCT-STOP", ("PUNCT",), words=_STOPS)
    yield UdMapping("PUNCT-COMMA", ("PUNCT",), words=_COMMAS)
    yield UdMapping("PRON-REL", ("PRON",), ("PronType=Rel",))
    cases = {case: case.upper() for case in _CORE_CASES}
    cases |= dict.fromkeys(_OBLIQUE_CASES.split(), "OBL")
    for tag in ("NOUN", "PRON"):
        for case in _CORE_CASES:
            yield from _by_number(tag, f"{tag}-{cases[case]}", f"Case={case}")
    for tag in ("NOUN", "PRON", "PROPN", "DET", "ADJ"):
        for case, gloss in cases.items():
            yield UdMapping(f"{tag}-{gloss}", (tag,), (f"Case={case}",))
    for tag in ("NOUN", "PRON", "PROPN"):
        yield from _by_number(tag, tag)
    for tag in ("VERB", "AUX"):
        for form, gloss in _VERB_FORMS.items():
            yield UdMapping(f"{tag}-{gloss}", (tag,), (f"VerbForm={form}",))
        yield from _by_number(tag, tag)  # Some treebanks leave VerbForm=Fin unsaid.
        yield UdMapping(f"{tag}-FIN", (tag,), ("VerbForm=Fin",))


def _by_number(tag: str, stem: str, *features: str) -> Iterator[UdMapping]:
    for gloss, number in _NUMBERS.items():
        yield UdMapping(f"{stem}-{gloss}", (tag,), (*features, number))
