"""The everyday words for what inputs read, from which `facts.py` builds its sentences.

An attribute or a pointer that no table here names is left out of a reason. That suits the model's
own bookkeeping, such as how sure an earlier decision was.
"""

from collections.abc import Sequence

from workbench.core.wording import listed, with_article

POINTERS = {
    "parent": "depends on {}",
    **dict.fromkeys(("leftmost", "rightmost"), "has {} attached to it"),
    "marker": "is introduced by {}",
    "phrase_first": "heads a phrase that begins with {}",
    "phrase_last": "heads a phrase that ends with {}",
    "phrase_from": "begins the phrase that {} heads",
    "phrase_to": "ends the phrase that {} heads",
    "last_verb": "comes after {}",
    "next_verb": "comes before {}",
    "own_subject": "seems to have {} as its subject",
    "own_object": "seems to have {} as its object",
}
"""What a word is to the word that its pointer leads to."""

_RELATIONS = {
    "iobj": "an indirect object",
    "obl": "part of an adverbial",
    "nmod": "a modifier of a noun",
    "appos": "an apposition",
    "conj": "a later member of a coordination",
    "ccomp": "the head of a complement clause",
    "xcomp": "the complement of another verb",
    "advcl": "the head of an adverbial clause",
    "acl": "the head of a clause that modifies a noun",
    "compound": "the first part of a compound",
}
VALUES = {
    **{("relation", name): f"looks like {what}" for name, what in _RELATIONS.items()},
    ("inside", "subject"): "lies inside another clause’s subject",
    ("inside", "object"): "lies inside an object",
    ("enclosure", "quote"): "stands in quotation marks",
    ("enclosure", "opening bracket"): "stands in brackets",
    ("shape", "Xx"): "has a capital letter",
    ("shape", "X"): "is written in capitals",
    ("shape", "0"): "is written in digits",
    ("word", "(rare)"): "is rare or new to the model",
    ("free_verbs_behind", "0"): "has no main verb before it",
    ("free_verbs_behind", "1"): "has a main verb before it",
    ("free_verbs_ahead", "0"): "has no main verb after it",
    ("free_verbs_ahead", "1"): "has a main verb after it",
}
"""What one value of an attribute says of its word."""

SPELLINGS = {
    **dict.fromkeys(("suffix1", "suffix2", "suffix3"), "ends in “-{}”"),
    **dict.fromkeys(("prefix1", "prefix2"), "begins with “{}-”"),
}
NEAREST_VERBS = {"verb_behind": "comes after the verb “{}”", "verb_ahead": "comes before “{}”"}

KINSHIPS = {
    "governor": "seems to depend on {}",
    "dependant": "seems to govern {}",
    "sibling": "seems to depend on the same word as {}",
}
"""What a word is to another, by what the other is to it."""

COUNTED = {
    "verbs": "verb",
    "subjects": "other subject",
    "objects": "other object",
    "commas": "comma",
    "nominals": "noun or pronoun",
    "joined": "coordinator",
    "verbless": "clause without a verb",
    "unpaired": "unpaired bracket or quotation mark",
}
"""The things that an attribute counts, between two words or in a stretch."""

STRETCHES = {
    "opening": "before {span}",
    "subject": "in {span}",
    "tail": "after the head {head}",
    "gap": "between {span} and the verb",
    "rest": "after the verb",
}
EDGES_OF_SPAN = {
    "first": "begins with {}",
    "last": "ends with {}",
    "before": "comes just after {}",
    "after": "comes just before {}",
}
"""What a span is to the word in each of these slots."""

_LANDMARKS = {
    "nominal": "noun phrase",
    "relative": "relative word",
    "verb": "non-finite verb",
    "stop": "closing punctuation mark",
    "quote": "quotation mark",
}
_NUMBERS = {"0": "no", "2": "two", "3+": "three or more"}


def landmarks_in_words(landmarks: Sequence[str]) -> str:
    """As “a preposition and a noun phrase”."""
    return listed([with_article(_LANDMARKS.get(each, each)) for each in landmarks])


def count_in_words(count: str, thing: str) -> str:
    """As “there are two commas”."""
    if count == "1":
        return f"there is {with_article(thing).replace('an other', 'another')}"
    if count == "0":
        return f"there is no {thing}"
    first, *rest = thing.split(" without ")
    things = " without ".join([first.replace(" or ", "s or ") + "s", *rest])
    return f"there are {_NUMBERS.get(count, count)} {things}"
