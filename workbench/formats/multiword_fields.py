"""Multiword tokens, such as French “du” for “de le”, as JSON and in a table's cell."""

from collections.abc import Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.alignment import multiword_offsets
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import Span
from workbench.formats.context import Context

KEY = "multiword_tokens"


def to_json(sentence: Sentence) -> list[dict[str, object]]:
    if not sentence.given_offsets:
        return []
    return [{"span": words, "text": written} for words, written in sentence.multiword_tokens]


def from_json(given: Any) -> list[tuple[int, int, str]]:
    """The first word, end and written form of each token."""
    tokens = []
    for each in given if isinstance(given, list) else [given] if given else []:
        match each:
            case {"span": [int(first), int(end)], "text": str(written)}:
                tokens.append((first, end, written))
            case _:
                raise WorkbenchError(f'“{KEY}” must be like [{{"span": [2, 4], "text": "du"}}]')
    return tokens


def offsets(
    text: str, words: Sequence[str], tokens: Sequence[tuple[int, int, str]], context: Context
) -> tuple[Span, ...] | None:
    """The offsets that `tokens` imply, or else the splitter's if it finds the same words."""
    if not text or (context.language.is_english and not tokens):
        return None
    if tokens:
        return multiword_offsets(text, words, tokens)
    split, found = context.language.splitter.split(text)
    return found if split == tuple(words) else None
