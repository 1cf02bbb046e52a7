"""Lines of text into passages: wrapped lines are joined, headings and list items stand alone."""

import itertools
import re
from collections.abc import Iterator, Sequence

from workbench.languages.english.abbreviations import LEADING
from workbench.languages.english.splitter import OPENING_WORDS
from workbench.languages.english.word_list import english_words, word_set

_BULLET = re.compile(r"[-*+–—]\s+(?=\S)|[•◦▪▫‣⁃●○■□·\uf0b7]\s*|#{1,6}\s+")
_NUMBERED = re.compile(
    r"\(?(?:\d\d?(?:\.\d\d?)*|[a-zA-Z]|[ivx]{1,4})[.)]\s|\d\d?(?:\.\d\d?)+\s+[A-Z]"
)
_RULE = re.compile(r"(?:[-=_*~#`]\s?){3,}")
_BROKEN_WORD = re.compile(r"([^\W\d_]*)[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]*")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
_LINKING_WORDS = word_set(
    "a an the of to in on at by for from with into and or but nor that than as is are was were "
    "be been has have had its their his our your my"
)
# The word list has open classes only.
_CLOSED_WORDS = word_set(
    "without within into onto upon because cannot itself himself herself myself yourself "
    "themselves another anything everything something nothing someone anyone everyone whatever "
    "whenever whereas throughout towards toward although between before against"
)
_STOPS = ".:!?"
_NARROWEST = 30
_FULL = 0.8  # of the widest line; ragged margins and proportional type leave the rest empty


def passages(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each passage with the index of its first line. No sentence runs on from one to the next."""
    lines = [line.strip() for line in lines]
    start = 0
    for index, line in enumerate([*lines, ""]):
        if not line or _RULE.fullmatch(line):
            if start < index:
                yield from _paragraph(lines[start:index], start)
            start = index + 1


def _paragraph(lines: Sequence[str], offset: int) -> Iterator[tuple[int, str]]:
    width = _wrapping_width(lines)
    start, in_list = 0, _is_item(lines[0])
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _continues(lines[end - 1], lines[end], width, in_list):
            text = _joined(lines[start:end])
            yield offset + start, text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
            start, in_list = end, end < len(lines) and _is_item(lines[end])


def _wrapping_width(lines: Sequence[str]) -> int | None:
    """The width at which the lines were wrapped, or None if their writer ended each."""
    carried = sum(
        following[0].islower() and line[-1] not in _STOPS
        for line, following in itertools.pairwise(lines)
    )
    if len(lines) > 3 and 4 * carried < len(lines) - 1 and not lines[1].isupper():
        return None
    return max(_NARROWEST, *map(len, lines))


def _is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _NUMBERED.match(line))


def _continues(line: str, following: str, width: int | None, in_list: bool) -> bool:
    """Whether the break between two lines may lie inside a sentence."""
    last, first = line.rsplit(None, 1)[-1], following.split(None, 1)[0]
    full = width is not None and len(line) + len(first) >= _FULL * width
    unfinished = last in _LINKING_WORDS or last[-1] in ",-‐\xad"
    if _is_item(following):
        # Wrapping can bring an initial or a dash to the start of a line.
        may_be_text = first[0].isupper() or first[0] in "-–—"
        return not in_list and last[-1] not in _STOPS and (unfinished or (full and may_be_text))
    if line.startswith("# "):
        return False
    if last[-1] == ".":  # The splitter knows whether it ends an abbreviation.
        return full or following[0].islower() or last[:-1].lower() in LEADING
    if width is None and not in_list and len(line) < _NARROWEST:
        return last in _LINKING_WORDS
    if unfinished or following[0].islower():
        return True
    if not full or (first in OPENING_WORDS and first != "I"):
        return False
    if not first.istitle():
        return line.isupper() or not _is_title(line)
    # Under a heading, a common word has a capital only because it begins a sentence.
    return not _is_title(line) and not (last.islower() and last.isalpha() and _is_word(first))


def _is_title(line: str) -> bool:
    return all(word[0].isupper() for word in line.split() if len(word) > 3 and word.isalpha())


def _joined(lines: Sequence[str]) -> str:
    pieces = [lines[0]]
    for line in lines[1:]:
        previous = pieces[-1]
        if previous[-1] in "-‐" and previous[-2:-1].isalnum():
            pieces[-1] = previous[:-1] + _hyphen(previous, line)
        elif previous[-1] != "\xad":
            pieces.append(" ")
        pieces.append(line)
    return visible("".join(pieces))


def visible(text: str) -> str:
    """Without control characters, soft hyphens and spaces of no width."""
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def _hyphen(line: str, following: str) -> str:
    """What is left of the hyphen that ends `line`: nothing, if it only broke a word."""
    left, right = _BROKEN_WORD.findall(line[-40:])[0], _FIRST_WORD.findall(following[:40])[0]
    if not left or not right or (right[0].isupper() and not left.isupper()):
        return line[-1]
    if _is_word(left + right):
        return ""
    if right in ("and", "or") and following[len(right) :].startswith(" "):  # pre- and post-war
        return line[-1] + " "
    return line[-1] if _is_word(left) and _is_word(right) else ""


def _is_word(word: str) -> bool:
    word = word.lower()
    return word in english_words() or word in _CLOSED_WORDS or word in _LINKING_WORDS
