"""Sentences that end without a stop: headings, signatures and links that run into the text."""

import re

from workbench.languages.english.word_list import word_set

OPENING_WORDS = word_set(
    "The A An This That These Those It Its He She They We You I His Her Their Our Your My There "
    "Here If When While Although Because After Before As But And So However Then In On At For "
    "To With What Why How Who Where Do Does Did Is Are Was Can Please Some Many Most All Each "
    "Every No Not Never Always Now Also Once Since Thanks Thank Let Nobody Nothing Everyone "
    "Everybody Everything Someone Something Both Such Yet Meanwhile Later Instead Unless Until By"
)
"""With a capital, these nearly always begin a sentence."""

# No sentence ends with one of these, so the capital that follows is a title's or a quotation's.
_UNFINISHED = word_set(
    "a an the of to in on at by for from with into about and or but that than as like is are was "
    "were said says say asked called named titled entitled word words phrase song film book"
)
_OPENERS = "|".join(sorted(OPENING_WORDS - {"A", "I", "No", "Not", "All", "To", "Who"}))
_TIMESTAMP = r"\d\d/\d\d/\d{2,4}\ \d\d:\d\d"
_RULE = r"(?:-{4}|={4}|\*{4}|_{8})"
_SPACE = re.compile(
    rf"""\ (?=[A-Z\d=*_-]|(?<=M\ )) (?:
        (?P<opener>(?=(?:{_OPENERS})(?:['’]\w+)?,?\ (?:[a-z]|I\b)))
      | (?P<heading>(?={_TIMESTAMP}|{_RULE}))
      | (?<=[,>)=*_DP-]\ )(?=[A-Z]) | (?<=[AP]M\ )
    )""",
    re.VERBOSE,
)
_LINK = re.compile(r"(?<!\S)https?://\S*+(?<![,:;])(?= (?:[A-Z]|https?:))")
_CLOSED = re.compile(
    rf"""(?: {_TIMESTAMP}(?::\d\d)?\ [AP]M | {_RULE} | \ [:;]-?[()DP] | (?:@\S+|>)> | <>
    | (?:^|[.!?]\ )(?:(?:Best|Kind|Warm|Many|Yours)\ )?
      (?i:regards|sincerely|thanks|best|cheers|respectfully|wishes),
    )$""",
    re.VERBOSE,
)
_ADDRESSEE = re.compile(r"(?: [A-Z]\w+){1,2}[.,!?]| I\b")  # Thanks, Ann.
_LABEL = re.compile(r"\W*(?:\d+(?:\.\d+)*|\w{1,2}|[ivx]+)\W*")
_REACH = 48


def unmarked_ends(text: str, start: int, end: int) -> list[int]:
    """The spaces, between two places, at which a sentence ends though no stop stands there."""
    ends = [space.start() for space in _SPACE.finditer(text, start, end) if _is_end(space, start)]
    if text.find("://", start, end) < 0:
        return ends
    return sorted({*ends, *(link.end() for link in _LINK.finditer(text, start, end))})


def _is_end(space: re.Match[str], start: int) -> bool:
    text, at = space.string, space.start()
    before = text[max(start, at - _REACH) : at]
    if not (last := before.rpartition(" ")[2]) or last[-1].isspace() or text[at + 1].isspace():
        return False
    if space.lastgroup == "heading":
        return last not in _UNFINISHED and last[-1] not in ",:-=*_"
    if space.lastgroup == "opener" and _may_end(last, is_first=last == before):
        return True
    return bool(_CLOSED.search(before)) and not (last[-1] == "," and _ADDRESSEE.match(text, at))


def _may_end(last: str, is_first: bool) -> bool:
    if is_first and _LABEL.fullmatch(last):
        return False
    return (
        last in "–—"
        or (last[-1] == ")" and len(last) > 3)
        or (last[-1].isalnum() and last.lower() not in _UNFINISHED)
    )
