"""Generated datives with their trees, and the facts from which each was made."""

import random
from typing import NamedTuple

from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.sentence import Annotation, Sentence

QUERY = "pattern { V -[obj]-> T; e: V -[iobj|obl]-> R }"
AGES = ("9", "28", "28", "35", "61", "100", "NA", "")
_PAST = {"give": "gave", "send": "sent", "show": "showed", "bring": "brought"}
_DOUBLE_OBJECTS = {"give": 0.85, "send": 0.4, "show": 0.6, "bring": 0.15}
_TAGS = {"ADP": "PREP", "PUNCT": "STOP"}


class Dative(NamedTuple):
    sentence: Sentence
    verb: str
    tense: str
    double: bool
    theme: str
    theme_length: int
    recipient_length: int
    genre: str
    age: str


def datives(count=160, seed=1):
    """Ten in each document. Every fifth sentence has no dative."""
    chance, made = random.Random(seed), []
    for number in range(count):
        document = number // 10
        genre, age = ("talk", "news")[document % 2], AGES[document % len(AGES)]
        verb, tense = chance.choice(list(_PAST)), chance.choice(["Past", "Pres"])
        double = chance.random() < _DOUBLE_OBJECTS[verb]
        theme = _phrase(chance, chance.choice(["book", "map", "key"]), "obj")
        recipient = _phrase(chance, chance.choice(["cook", "pilot"]), "iobj" if double else "obl")
        recipient = recipient if double else [("to", "ADP", "case"), *recipient]
        phrases = [recipient, theme] if double else [theme, recipient]
        is_dative = number % 5 > 0
        sentence = _sentence(verb, tense, phrases if is_dative else [], document, genre, age)
        facts = (verb, tense, double, theme[-1][0], len(theme), len(recipient), genre, age)
        made.append(
            Dative(sentence, *facts)
            if is_dative
            else Dative(sentence, verb, *[None] * 5, genre, age)
        )
    return made


def _phrase(chance, noun, relation):
    adjectives = [("old", "ADJ", "amod")] * chance.randrange(3)
    return [("the", "DET", "det"), *adjectives, (noun, "NOUN", relation)]


def _sentence(verb, tense, phrases, document, genre, age):
    rows = [
        ("We", "PRON", "nsubj", 1),
        (_PAST[verb] if tense == "Past" else verb, "VERB", "root", ROOT),
    ]
    for phrase in phrases:
        head = len(rows) + len(phrase) - 1
        rows += [(*word, head) for word in phrase[:-1]] + [(*phrase[-1], 1)]
    words, upos, relations, governors = zip(*rows, (".", "PUNCT", "punct", 1), strict=True)
    annotation = Annotation(
        Kind.DECLARATIVE,
        tuple(_TAGS.get(tag, tag) for tag in upos),
        (0, 1),
        0,
        lemmas=("we", verb, *words[2:]),
        upos=upos,
        feats=("Case=Nom", f"Mood=Ind|Tense={tense}", *[""] * len(words[2:])),
        governors=governors,
        relations=relations,
    )
    fields = {"genre": genre} | ({"age": age} if age else {})
    return Sentence(words, annotation, document=f"text {document}", document_metadata=fields)
