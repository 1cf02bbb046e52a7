"""A sentence as its written tokens, some of which hold several words."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.corpus.alignment import multiword_offsets
from workbench.corpus.sentence import Sentence


class Token(NamedTuple):
    written: str
    words: tuple[str, ...]


def tokens_of(sentence: Sentence) -> list[Token]:
    tokens = [Token(word, (word,)) for word in sentence.words]
    for (first, end), written in reversed(sentence.multiword_tokens):
        tokens[first:end] = [Token(written, sentence.words[first:end])]
    return tokens


def from_tokens(tokens: Sequence[Token], text: str, document: str = "") -> Sentence:
    words: list[str] = []
    multiword = []
    for written, own in tokens:
        if len(own) > 1:
            multiword.append((len(words), len(words) + len(own), written))
        words += own
    offsets = multiword_offsets(text, words, multiword)
    return Sentence(tuple(words), text=text, document=document, given_offsets=offsets)


def has_letter_or_digit(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))
