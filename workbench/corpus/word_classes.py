"""Tags and classes in a school grammar's words, for a parse's reasons and for rules."""

from collections import Counter

from workbench.core.wording import listed, with_article
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, Tagset
from workbench.corpus.tokens import has_letter_or_digit

_WORD_CLASSES = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "verb",
    "CCONJ": "coordinator",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation mark",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
}
_FORMS = {"Number=Sing": "singular", "Number=Plur": "plural", "Tense=Past": "past-tense"}
_NONFINITE_FORMS = {"VerbForm=Inf": "base-form verb", "VerbForm=Part": "participle"}
_NARROWER = {
    "AUX": "auxiliary",
    "VERB": "main verb",
    "PASTP": "past participle",
    "ING": "-ing form",
    "TO": "infinitive “to”",
    "POSS": "possessive ’s",
    "COMMA": "comma",
    "STOP": "stop",
    "OTHER": "dash, quote or symbol",
}
"""The shipped tags that share their word class with another."""
_CLASSES = {
    "clause-opener": "a clause opener",
    "open": "a content word",
    "punctuation": "punctuation",
    "verb": "any verb form",
}


def word_class(tagset: Tagset, tag: str, word: str) -> str:
    """A tag in a school grammar's words, as “plural noun”, or else as “word tagged X”."""
    possible = tagset.possible_upos(tag, word) if tag in tagset.coarse else []
    fine_tags = tagset.fine.get(tag, (tag,))
    if possible and tagset.fine_members("relative").issuperset(fine_tags):
        return "relative or question word"
    is_punctuation = "PUNCT" in possible and not has_letter_or_digit(word)
    upos = "NOUN" if "NOUN" in possible else "PUNCT" if is_punctuation else (*possible, "")[0]
    if upos not in _WORD_CLASSES or (upos == "PUNCT" and not is_punctuation):
        return f"word tagged {tag}"
    name = _WORD_CLASSES[upos]
    if len(fine_tags) > 1 or name not in ("noun", "verb"):
        return name
    form, finite = tagset.inflection(fine_tags[0]), tagset.fine_members("finite")
    if name == "verb" and finite and fine_tags[0] not in finite:
        return _NONFINITE_FORMS.get(form if upos == "VERB" else "", "non-finite verb")
    if name == "verb" and form == "Number=Plur":  # The form of “they go” is also that of “I go”.
        return name
    return f"{_FORMS.get(form, '')} {name}".strip()


def terms_in_words(tagset: Tagset) -> dict[str, str]:
    """Each tag, each `@class` and `*`, as “a determiner”. No two tags have the same words."""
    classes = {tag: _NARROWER.get(tag) or word_class(tagset, tag, "") for tag in tagset.names}
    uses = Counter(classes.values())
    words = {
        tag: with_article(name if uses[name] == 1 else f"word tagged {tag}")
        for tag, name in classes.items()
    }
    for name in tagset.classes:
        members = listed([words[tag] for tag in tagset.expand(CLASS_PREFIX + name)], "or")
        words[CLASS_PREFIX + name] = (
            _CLASSES.get(name, members) if members else f"a word of the empty class {name}"
        )
    return words | {ANY_TAG: "any word"}
