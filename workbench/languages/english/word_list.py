"""English open-class words and their Penn tags. data/README.md credits the list."""

import functools

from workbench.core.paths import DATA


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@functools.cache
def english_words() -> dict[str, frozenset[str]]:
    """The Penn tags of each word in lower case."""
    lines = (DATA / "english-words.tsv").read_text("utf-8").splitlines()
    return {word: word_set(tags) for word, tags in (line.split("\t") for line in lines)}
