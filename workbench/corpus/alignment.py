"""Where a sentence's words lie in its text."""

import re
from collections.abc import Iterable, Sequence

from workbench.corpus.spans import Span

_MOST_WORDS_A_TOKEN = 5
_NEAR = 40  # characters
_TOKEN = re.compile(r"\w[^\s.,;:!?()\[\]«»“”\"]*")


def find_offsets(text: str, words: Sequence[str]) -> tuple[Span, ...]:
    """Each word's characters. Words that are written as one, as *de le* is written *du*, all get
    that token's. A word that the text lacks gets an empty span."""
    spans: list[Span] = []
    cursor = 0
    while (index := len(spans)) < len(words):
        start = text.find(words[index], cursor)
        is_next = start == cursor or (start > 0 and not _TOKEN.search(text, cursor, start))
        if not is_next and (token := _contraction(text, words, spans, cursor)):
            first, end, span = token
            spans[first:] = [span] * (end - first)
        elif start < 0:
            spans.append((cursor, cursor))
        else:
            spans.append((start, start + len(words[index])))
        cursor = spans[-1][1]
    return tuple(spans)


def _contraction(
    text: str, words: Sequence[str], spans: Sequence[Span], cursor: int
) -> tuple[int, int, Span] | None:
    """The run of words that the token at `cursor` stands for, and that token's characters."""
    if not (token := _TOKEN.search(text, cursor, cursor + _NEAR * 2)):
        return None
    first, start = len(spans), token.start()
    # The words before may have matched its first letters, as "de" does those of "des".
    while first and spans[first - 1][1] == start and text[start - 1 : start].isalpha():
        first -= 1
        start = spans[first][0]
    following = text[token.end() : token.end() + _NEAR].lstrip()
    ends = range(len(spans) + 1, min(first + _MOST_WORDS_A_TOKEN, len(words)) + 1)
    for end in ends:
        if following.startswith(words[end][: _NEAR // 2]) if end < len(words) else not following:
            return first, end, (start, token.end())
    return None


def multiword_offsets(
    text: str, words: Sequence[str], tokens: Iterable[tuple[int, int, str]]
) -> tuple[Span, ...] | None:
    """The offsets, given the first word, end and written form of each multiword token.

    `None` if there is no such token.
    """
    forms, sizes = written_forms(words, tokens)
    if len(forms) == len(words):
        return None
    spans = find_offsets(text, forms)
    return tuple(span for span, size in zip(spans, sizes, strict=True) for _ in range(size))


def written_forms(
    words: Sequence[str], tokens: Iterable[tuple[int, int, str]]
) -> tuple[list[str], list[int]]:
    """Every token as written, and its number of words. A range that cannot be is passed over."""
    forms, sizes, limit = list(words), [1] * len(words), len(words)
    for first, end, form in sorted(tokens, reverse=True):
        if 0 <= first < end <= limit:
            forms[first:end], sizes[first:end], limit = [form], [end - first], first
    return forms, sizes
