"""Spanish sentences from a small grammar, which gives their trees too. They are model-labelled.

In the treebank a phrase with “de” always belongs to the verb. In the text it belongs to the object.
"""

import random

_PEOPLE = "mujer niña vecina maestra abuela hombre niño vecino maestro abuelo"
_THINGS = "puerta ventana mesa llave lámpara silla suelo techo armario espejo"
_PLACES = "casa escuela cocina tienda oficina iglesia"
_TRANSITIVE = "pinta limpia mira busca repara"
_INTRANSITIVE = "sale habla escapa regresa"
_VERB_FEATURES = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


def treebank_rows(count):
    return _different(count, _treebank_sentence)


def text_rows(count):
    return _different(count, _text_sentence)


def as_text(rows):
    return " ".join(row[0] for row in rows[:-1]) + "."


def as_conllu(sentences):
    lines = []
    for rows in sentences:
        lines.append(f"# text = {as_text(rows)}")
        for number, (form, lemma, upos, feats, head, relation) in enumerate(rows, 1):
            misc = "SpaceAfter=No" if number == len(rows) - 1 else "_"
            cells = number, form, lemma, upos, "_", feats, head, relation, "_", misc
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def _different(count, make):
    """A row has a word's form, lemma, UPOS, features, governor's number from 1, and relation."""
    rng, sentences = random.Random(0), {}
    while len(sentences) < count:
        rows = make(rng)
        verb = next(number for number, row in enumerate(rows, 1) if row[2] == "VERB")
        rows = [[*row[:4], verb if row[4] is None else row[4], row[5]] for row in rows]
        rows[0][0] = rows[0][0].capitalize()
        sentences[as_text(rows)] = [*rows, [".", ".", "PUNCT", "_", verb, "punct"]]
    return list(sentences.values())


def _treebank_sentence(rng):
    rows = []
    subject = _add_phrase(rng, rows, _PEOPLE, "nsubj")
    if rng.random() < 0.3:
        _add_phrase(rng, rows, _THINGS, "nmod", "con", subject)
    if rng.random() < 0.3:
        _add_verb(rng, rows, _INTRANSITIVE)
        _add_phrase(rng, rows, _PLACES, "obl", "de")
    else:
        _add_verb(rng, rows, _TRANSITIVE)
        _add_phrase(rng, rows, _THINGS, "obj")
        if rng.random() < 0.4:
            _add_phrase(rng, rows, _PLACES, "obl", "en")
    return rows


def _text_sentence(rng):
    rows = []
    _add_phrase(rng, rows, _PEOPLE, "nsubj")
    _add_verb(rng, rows, _TRANSITIVE)
    _add_phrase(rng, rows, _PLACES, "nmod", "de", _add_phrase(rng, rows, _THINGS, "obj"))
    return rows


def _add_verb(rng, rows, verbs):
    form = rng.choice(verbs.split())
    lemma = "salir" if form == "sale" else f"{form}r"
    rows.append([form, lemma, "VERB", _VERB_FEATURES, 0, "root"])


def _add_phrase(rng, rows, nouns, relation, preposition="", governor=None):
    """Returns the noun's number. Without a governor, the phrase belongs to the verb."""
    noun = rng.choice(nouns.split())
    is_feminine = noun.endswith("a") or noun in ("mujer", "llave")
    features = f"Gender={'Fem' if is_feminine else 'Masc'}|Number=Sing"
    number = len(rows) + (3 if preposition else 2)
    if preposition:
        rows.append([preposition, preposition, "ADP", "_", number, "case"])
    rows.append(["la" if is_feminine else "el", "el", "DET", features, number, "det"])
    rows.append([noun, noun, "NOUN", features, governor, relation])
    return number
