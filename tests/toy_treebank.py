"""A treebank of an invented language with cases, agreement and free word order."""

import random

from workbench.formats import read_text
from workbench.languages import get_language

LANGUAGE = get_language("qaa")
_CASES = {"Nom": "", "Acc": "ne", "Dat": "ko", "Ins": "ru"}
_RELATIONS = {"Nom": "nsubj", "Acc": "obj", "Dat": "iobj", "Ins": "obl:tool"}
_NUMBERS = {"Sing": "", "Plur": "li"}
_TENSES = {"Pres": ("", "t"), "Past": ("ge", "d")}


def toy_conllu(count, seed=0, cases=("Acc", "Dat")):
    """Different seeds give different stems, so a model must go by their endings."""
    chosen = random.Random(seed)
    return "".join(_tree(chosen, f"{seed}-{number}", cases) for number in range(count))


def toy_sentences(count, seed=0, cases=("Acc", "Dat")):
    return read_text(toy_conllu(count, seed, cases), LANGUAGE.tagset(), "conllu", language=LANGUAGE)


def _tree(chosen, name, cases):
    def stem(last):
        return "".join(chosen.choice("bfmpsvz") + chosen.choice("aiou") for _ in range(2)) + last

    def phrase(case, number):
        noun, feats = stem("a"), f"Case={case}|Number={number}"
        # The article has no number of its own, and takes that of its noun.
        article = ("se", "se", "DET", f"Number={number}", "noun", "det")
        form = noun + _NUMBERS[number] + _CASES[case]
        return [article, (form, noun, "NOUN", feats, "verb", _RELATIONS[case])]

    number, tense, verb = chosen.choice(list(_NUMBERS)), chosen.choice(list(_TENSES)), stem("e")
    prefix, ending = _TENSES[tense]
    feats = f"Number={number}|Tense={tense}|VerbForm=Fin"
    phrases = [
        phrase(case, chosen.choice(list(_NUMBERS))) for case in cases if chosen.random() < 0.7
    ]
    chosen.shuffle(phrases)
    words = [
        *phrase("Nom", number),
        (prefix + verb + ending, verb + "n", "VERB", feats, "", "root"),
    ]
    words += [word for own in phrases for word in own] + [(".", ".", "PUNCT", "_", "verb", "punct")]
    lines = [f"# sent_id = {name}", f"# text = {' '.join(word[0] for word in words)}"]
    for place, (form, lemma, upos, feats, governor, relation) in enumerate(words, 1):
        head = {"": 0, "verb": 3, "noun": place + 1}[governor]
        lines.append(f"{place}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_")
    return "\n".join(lines) + "\n\n"
