"""Lines of text into passages: wrapped lines are joined, headings and list items stand alone."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.corpus.sentence import Metadata
from workbench.formats.examples import EXAMPLE, interlinear_fields, without_label
from workbench.formats.fields import one_line
from workbench.formats.inputs import SENTENCES, WRAPPED
from workbench.languages.english.abbreviations import LEADING
from workbench.languages.english.unmarked_ends import OPENING_WORDS
from workbench.languages.english.word_list import english_words, word_set

_BULLET = re.compile(r"[-*+–—]\s+(?=\S)|[•◦▪▫‣⁃●○■□·\uf0b7]\s*|#{1,6}\s+")
_NUMBERED = re.compile(
    r"\(\d{1,3}[a-z]?['′]?\)|\[\d{1,3}\]\s|"
    r"\(?(?:\d{1,3}(?:\.\d\d?)*[a-z]?|[a-zA-Z]|[ivx]{1,4})['′]?[.)]\s|\d\d?(?:\.\d\d?)+\s+[A-Z]"
)
_RULE = re.compile(r"(?:[-=_*~#`]\s*+){3,}")
_BROKEN_WORD = re.compile(r"([^\W\d_]*)[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]*")
# Joiners are not among them, since they spell Persian, Hindi and emoji.
_MARKS = "".join(
    map(chr, [*range(9), *range(14, 28), *range(0x202A, 0x202F), *range(0x2060, 0x206A)])
)
_MARKS += "\x7f\u061c\u200b\u200e\u200f\ufeff"
_INVISIBLE = re.compile(f"[{_MARKS}\xad]|(?<![^\0-\u024f])[\u200c\u200d]")
# Thai, Lao, Myanmar, Khmer, Chinese and Japanese put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef]{2}")
_LINKING_WORDS = word_set(
    "a an the of to in on at by for from with into and or but nor that than as is are was were "
    "be been has have had its their his our your my"
)
# The word list has open classes only.
_CLOSED_WORDS = word_set(
    "without within into onto upon because cannot itself himself herself myself yourself "
    "themselves another anything everything something nothing someone anyone everyone whatever "
    "whenever whereas throughout towards toward although between before against "
    "up out off so non one two three four five six seven eight nine twenty thirty forty fifty "
    "sixty seventy eighty ninety"
)
# After a hyphen that ends a line, these are words and never the rest of one.
_CONJUNCTIONS = word_set("and or und oder sowie och eller")  # pre- and post-war
_FRENCH_ENCLITICS = word_set("être il ils elle elles")  # peut-être, dit-il
SENTENCE_STOPS = ".!?…。！？।॥؟۔։።"
_STOPS = f"{SENTENCE_STOPS}:"
_ANY_STOP = re.compile(f"[{SENTENCE_STOPS}]")
# Transcribers who use no other stops, and no capitals, may still mark questions.
_FULL_STOP = re.compile(f"[{SENTENCE_STOPS.replace('?', '')}]")
_NARROWEST = 30
_FULL = 0.8  # of the widest line; ragged margins and proportional type leave the rest empty


class Passage(NamedTuple):
    """No sentence runs on from one to the next."""

    line: int  # the index of its first
    text: str
    fields: Metadata


def passages(lines: Sequence[str], line_ends: str = "") -> Iterator[Passage]:
    """`line_ends` is `SENTENCES` or `WRAPPED`, or else each paragraph's are guessed."""
    lines = [line.strip().strip(f"{_MARKS} \t").strip() for line in lines]
    start, example = 0, ""
    for index, line in enumerate([*lines, ""]):
        if line and not _RULE.fullmatch(line):
            continue
        paragraph = lines[start:index]
        is_list = sum(_NUMBERED.match(each) is not None for each in paragraph) > 1
        for first, text, fields in _paragraph(paragraph, line_ends):
            if bullet := _BULLET.match(text):
                text = text[bullet.end() :]
            # Wrapping can bring one number or citation to the start of a line.
            may_be_label = is_list or not first or paragraph[first - 1].endswith(":")
            text, labels = without_label(text, example) if may_be_label else (text, {})
            example = labels.get(EXAMPLE, example)
            if text:
                yield Passage(start + first, text, labels | fields)
        start = index + 1


def _paragraph(lines: Sequence[str], line_ends: str) -> Iterator[tuple[int, str, dict[str, str]]]:
    if len(lines) < 2:
        yield from ((0, visible(line), {}) for line in lines)
        return
    by_line = line_ends == SENTENCES or (not line_ends and _is_unpunctuated(lines))
    width, start = _wrapping_width(lines), 0
    while start < len(lines):
        in_list, end = is_item(lines[start]), start + 1
        if in_list and (fields := interlinear_fields(lines[start : start + 3])):
            yield start, one_line(visible(lines[start])), fields
            start += 3
            continue
        while end < len(lines) and not by_line:
            wrapped = line_ends == WRAPPED and not is_item(lines[end])
            if not wrapped and not _continues(lines[end - 1], lines[end], width, in_list):
                break
            end += 1
        yield start, joined(lines[start:end]), {}
        start = end


def _is_unpunctuated(lines: Sequence[str]) -> bool:
    """Whether hardly a line has a stop, and the lines were not filled to one width."""
    capital = lines[0][0].isupper()
    stops = _ANY_STOP if capital else _FULL_STOP
    stopped = sum(stops.search(line) is not None for line in lines)
    if 8 * stopped > len(lines) or (len(lines) < 3 and capital):
        return False
    if any(map(is_item, lines)) or 3 * sum(line[-1] in ",-\xad" for line in lines) > len(lines):
        return False
    width = max(map(len, lines))
    pairs = itertools.pairwise(lines)
    filled = sum(len(line) + len(following.split()[0]) >= width - 2 for line, following in pairs)
    return filled < max(_FULL * (len(lines) - 1), 3) or (width < 2 * _NARROWEST and not stopped)


def are_sentences(lines: Sequence[str]) -> bool:
    """Whether most line ends are taken for the ends of sentences."""
    filled = [line for line in lines if line.strip()]
    return len(list(passages(lines))) >= _FULL * len(filled)


def _wrapping_width(lines: Sequence[str]) -> int | None:
    """The width at which the lines were wrapped, or None if their writer ended each."""
    carried = sum(
        _may_continue(following) and line[-1] not in _STOPS
        for line, following in itertools.pairwise(lines)
    )
    if len(lines) > 3 and 4 * carried < len(lines) - 1 and not lines[1].isupper():
        return None
    return max(_NARROWEST, *map(len, lines))


def _may_continue(line: str) -> bool:
    """Whether it begins with a small letter, or with one of a script that has no capitals."""
    return line[0].isalpha() and not line[0].isupper()


def is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _NUMBERED.match(line))


def _continues(line: str, following: str, width: int | None, in_list: bool) -> bool:
    """Whether the break between two lines may lie inside a sentence."""
    last, first = line.rsplit(None, 1)[-1], following.split(None, 1)[0]
    full = width is not None and len(line) + len(first) >= _FULL * width
    unfinished = last in _LINKING_WORDS or last[-1] in ",-‐\xad"
    if is_item(following):
        # Wrapping can bring an initial or a dash to the start of a line.
        may_be_text = first[0].isupper() or first[0] in "-–—"
        return not in_list and last[-1] not in _STOPS and (unfinished or (full and may_be_text))
    if line.startswith("# "):
        return False
    if last[-1] == ".":  # The splitter knows whether it ends an abbreviation.
        return full or following[0].islower() or last[:-1].lower() in LEADING
    if last[-1] in SENTENCE_STOPS[4:]:
        return False
    if _UNSPACED.fullmatch(line[-1] + following[0]):  # Their letters are twice as wide.
        return width is not None and 2 * len(line) >= _FULL * width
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


def joined(lines: Sequence[str]) -> str:
    """Wrapped lines as one, with their broken words mended."""
    pieces = [lines[0]]
    for line in lines[1:]:
        previous = pieces[-1]
        if previous[-1] in "-‐" and previous[-2:-1].isalnum():
            pieces[-1] = previous[:-1] + _hyphen(previous, line)
        elif previous[-1] != "\xad" and not _UNSPACED.fullmatch(previous[-1] + line[0]):
            pieces.append(" ")
        pieces.append(line)
    return visible("".join(pieces))


def visible(text: str) -> str:
    """The text without control characters, direction marks, soft hyphens and zero-width spaces."""
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def _hyphen(line: str, following: str) -> str:
    """What is left of the hyphen that ends `line`: nothing, if it only broke a word."""
    left, right = _BROKEN_WORD.findall(line[-40:])[0], _FIRST_WORD.findall(following[:40])[0]
    if not left or not right or (right[0].isupper() and not left.isupper()):
        return line[-1]
    if _is_word(left + right):
        return ""
    if right in _CONJUNCTIONS and following[len(right) :].startswith(" "):
        return line[-1] + " "
    is_compound = right in _FRENCH_ENCLITICS or (_is_word(left) and _is_word(right))
    return line[-1] if is_compound else ""


def _is_word(word: str) -> bool:
    word = word.lower()
    return word in english_words() or word in _CLOSED_WORDS or word in _LINKING_WORDS
