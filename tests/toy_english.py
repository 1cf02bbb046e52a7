"""A small treebank from a toy grammar, in which tests can plant errors."""

import random

from workbench.formats import read_text
from workbench.languages import get_language

_NOUNS = ("pump", "valve", "heater", "filter", "motor", "cable", "tank", "fan", "switch", "pipe")
_VERBS = ("feeds", "cools", "holds", "drives", "covers", "moves")
_ADJECTIVES = ("old", "new", "small", "hot", "red")
_FEATURES = {"NOUN": "Number=Sing", "VERB": "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"}
_XPOS = {"DET": "DT", "ADJ": "JJ", "NOUN": "NN", "VERB": "VBZ", "ADP": "IN", "PUNCT": "."}


def toy_rows(count, seed=0):
    """Different sentences. A word is a list: its form, UPOS, governor from 0, and relation."""
    rng, sentences = random.Random(seed), {}

    def phrase(first, governor, relation, preposition=()):
        words = [*preposition, (rng.choice(["the", "a"]), "DET", "det")]
        words += [(rng.choice(_ADJECTIVES), "ADJ", "amod")] * rng.randint(0, 1)
        rows = [[form, upos, first + len(words), own] for form, upos, own in words]
        return [*rows, [rng.choice(_NOUNS), "NOUN", governor, relation]]

    while len(sentences) < count:
        rows = phrase(0, None, "nsubj")
        verb = rows[-1][2] = len(rows)
        rows.append([rng.choice(_VERBS), "VERB", -1, "root"])
        rows += phrase(len(rows), verb, "obj")
        if rng.random() < 0.5:
            rows += phrase(len(rows), verb, "obl", [(rng.choice(["in", "on"]), "ADP", "case")])
        rows.append([".", "PUNCT", verb, "punct"])
        sentences[tuple(row[0] for row in rows)] = rows
    return list(sentences.values())


def toy_conllu(sentences):
    def line(number, form, upos, governor, relation):
        cells = number, form, form, upos, _XPOS[upos], _FEATURES.get(upos, "_")
        return "\t".join(map(str, (*cells, governor + 1, relation, "_", "_"))) + "\n"

    return "".join(
        "".join(line(number, *row) for number, row in enumerate(rows, 1)) + "\n"
        for rows in sentences
    )


def toy_sentences(sentences, language="en"):
    return read_text(toy_conllu(sentences), format="conllu", language=get_language(language))


def plant(rows, sought, **changes):
    """Change the first word that has the `sought` relation, and return its index."""
    word = next(index for index, row in enumerate(rows) if row[3] == sought)
    for name, value in changes.items():
        rows[word][("form", "upos", "governor", "relation").index(name)] = value
    return word
