"""English open-class words and their Penn tags, from lemminflect's SPECIALIST word list."""

import functools


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@functools.cache
def english_words() -> dict[str, frozenset[str]]:
    """The Penn tags of each word in lower case."""
    from lemminflect import config
    from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec

    tags: dict[str, set[str]] = {}
    for lemma, forms in InflectionLUCodec.load(config.inflection_lu_fn).items():
        if not lemma.islower():
            continue
        for tag, spellings in forms.items():
            for word in spellings:
                # The list gives every mass noun itself as a plural.
                if not (tag == "NNS" and word == lemma):
                    tags.setdefault(word, set()).add(tag)
                # It leaves the participle out where it equals the past tense.
                if tag == "VBD" and "VBN" not in forms:
                    tags[word].add("VBN")
    return {word: frozenset(found) for word, found in tags.items()}
