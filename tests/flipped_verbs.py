"""Treebank sentences with the number of their main verb changed."""

from collections.abc import Iterable, Iterator

from workbench.corpus.sentence import Sentence
from workbench.languages.english.word_list import english_words

_IRREGULAR = {"is": "are", "was": "were", "are": "is", "were": "was", "am": "is"}
_OTHER_NUMBER = {"AUX-SG": "VBP", "VERB-SG": "VBP", "AUX-PL": "VBZ", "VERB-PL": "VBZ"}
_WITHOUT_NUMBER = ("MODAL", "AUX-PAST", "VERB-PAST")


def flipped(sentences: Iterable[Sentence]) -> Iterator[tuple[list[str], int]]:
    """The words of each declarative whose verb shows its number, and where that verb stands.

    A contraction such as 's is left out, since no writer would give it the other number.
    """
    for sentence in sentences:
        if not sentence.declarative:
            continue
        words, gold = list(sentence.words), sentence.annotation
        after = range(gold.subject[1], len(words))
        verb = next(
            (i for i in after if gold.fine_tags[i] in (*_OTHER_NUMBER, *_WITHOUT_NUMBER)), 0
        )
        if verb and gold.fine_tags[verb] in _OTHER_NUMBER and words[verb].isalpha():
            lemma = gold.lemmas[verb]
            form, wanted = words[verb].lower(), _OTHER_NUMBER[gold.fine_tags[verb]]
            words[verb] = _IRREGULAR.get(form) or (lemma if wanted == "VBP" else _with_s(lemma))
            if words[verb] != form:
                yield words, verb


def _with_s(lemma: str) -> str:
    forms = ("has",) if lemma == "have" else (lemma + "s", lemma + "es", lemma[:-1] + "ies")
    return next((form for form in forms if "VBZ" in english_words().get(form, ())), forms[0])
