"""Where the sentences of a passage begin and end."""

import re
from collections.abc import Iterator

from workbench.corpus.sentence import Span
from workbench.languages.english.abbreviations import LEADING, TRAILING, is_abbreviation
from workbench.languages.english.word_list import word_set

OPENING_WORDS = word_set(
    "The A An This That These Those It Its He She They We You I His Her Their Our Your My There "
    "Here If When While Although Because After Before As But And So However Then In On At For "
    "To With What Why How Who Where Do Does Did Is Are Was Can Please Some Many Most All Each "
    "Every No Not Never Always Now Also Once Since Thanks Thank Let"
)
"""With a capital, these nearly always begin a sentence."""

_END = re.compile(
    r"""(?P<stop>[.!?…](?<![.!?…].)[.!?…]*+)
    (?P<closers>["'”’»)\]]*+ (?:\[\d[\d,–-]{0,9}\]){0,5} (?:\ [:;]-?[()D](?!\S))?)
    \s++(?=["'“‘«(\[]{0,3}(?P<next>\S[\w.-]{0,20}))""",
    re.VERBOSE,
)
_STEM = re.compile(r"[\w.'’]*$")
_LABEL = r"(?:\d\d?(?:\.\d\d?)*|[a-zA-Z]|[ivxIVX]{1,4})"
_FIRST_LABEL = re.compile(rf"(?:^(?:\(\d+\)\s+)?\W{{0,2}}{_LABEL}|:\s+[1aAi])$")
_LATER_LABEL = re.compile(rf"(?:[,;]|\b(?:and|or))\s+{_LABEL}$")
_LIST_START = re.compile(r"\s[1aAi]\.\s")
# A capital that names or measures something, and is no initial: 12 V, 30 °C, valve B.
_LETTER_NAME = re.compile(
    r"(?:\d\s?°?\s?|\b(?:valve|point|position|type|figure|fig\.|table|appendix|section|part|plan|"
    r"vitamin|class|group|grade|terminal|pin|port|switch|button|option|mode|step)\s)[A-Z]$",
    re.IGNORECASE,
)
_REACH, _LABEL_REACH = 400, 30


def sentence_spans(text: str) -> Iterator[Span]:
    """Each sentence's characters in `text`, without the spaces round it."""
    start = len(text) - len(text.lstrip())
    for match in _END.finditer(text):
        if _ends_sentence(text[max(start, match.start() - _REACH) : match.start()], match):
            yield start, match.end("closers")
            start = match.end()
    if start < (end := len(text.rstrip())):
        yield start, end


def _ends_sentence(before: str, match: re.Match[str]) -> bool:
    stop, closers, following = match.groups()
    if not before or following[0] in ".,;:!?)":
        return False
    if stop != ".":
        trails_off = stop[-1] in ".…"
        if trails_off or closers:
            return following[0].isupper() and not (trails_off and following == "I")
        return True
    if closers and not following[0].islower():
        return True
    stem = before[before.rfind(" ") + 1 :][-30:]
    if not stem.isalnum():
        stem = _STEM.findall(stem)[0]
    if is_abbreviation(stem, following):
        return _ends_after(stem, before, following)
    if following[0].islower() and not (stem.isalpha() and len(stem) > 1):
        return False  # Only after a whole word is it someone who types without capitals.
    return (len(stem) > 4 and stem.isalpha()) or not _is_label(before)


def _ends_after(abbreviation: str, before: str, following: str) -> bool:
    if not following[0].isupper() or abbreviation.lower() in LEADING or _is_label(before):
        return False
    if len(abbreviation) == 1 and _LETTER_NAME.search(before[-20:]):
        return True
    return abbreviation in TRAILING or following.split("'")[0] in OPENING_WORDS


def _is_label(before: str) -> bool:
    """Whether it ends with the number or letter of an item in a list."""
    if _LATER_LABEL.search(before, len(before) - _LABEL_REACH):
        return _LIST_START.search(before) is not None
    return bool(_FIRST_LABEL.search(before, len(before) - _LABEL_REACH))
