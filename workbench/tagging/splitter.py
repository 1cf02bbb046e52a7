"""Where the sentences of a passage begin and end."""

import re
from collections.abc import Iterator

from workbench.corpus.sentence import Span
from workbench.tagging.abbreviations import LEADING, is_abbreviation
from workbench.tagging.word_list import word_set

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
_LABEL = re.compile(r"(?:^|[:;,]\s|\b(?:and|or)\s)\s*(\d\d?(?:\.\d\d?)*|[a-zA-Z]|[ivxIVX]{1,4})$")
_REACH = 24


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
    if closers:
        return not following[0].islower()
    stem = before[before.rfind(" ") + 1 :]
    if not stem.isalnum():
        stem = _STEM.findall(stem)[0]
    if is_abbreviation(stem, following):
        return following in OPENING_WORDS and stem.lower() not in LEADING and not _is_label(before)
    if following[0].islower():
        # People who type without capitals still end sentences; a short stem is an abbreviation.
        return stem.isalpha() and len(stem) > 1 and not _is_label(before)
    return (len(stem) > 4 and stem.isalpha()) or not _is_label(before)


def _is_label(before: str) -> bool:
    """Whether it ends with a list's number or letter, at the start or after a colon or comma."""
    return _LABEL.search(before) is not None
