"""Where the sentences of a passage begin and end."""

import re
from collections.abc import Iterator

from workbench.corpus.scripts import STOPS
from workbench.corpus.spans import Span
from workbench.languages.english.abbreviations import LEADING, TRAILING, is_abbreviation
from workbench.languages.english.unmarked_ends import OPENING_WORDS, unmarked_ends

_END = re.compile(
    rf"""(?P<stop>[.!?…{STOPS}](?<![.!?…].)[.!?…{STOPS}]*+)
    (?P<closers>["'”’»)\]」』）]*+
        (?: (?:\ ?\[\d[\d,–-]{{0,9}}\](?!\ [a-z])){{1,5}}  # citations
          | [⁰¹²³⁴-⁹]{{1,3}} | (?<=[a-z]{{3}}\.)\d{{1,3}} | (?<=\.["”’)])\d{{1,3}} )?+  # a footnote
        (?:\ [:;]-?[()D](?!\S))?)
    (?: \s++ | (?<=[{STOPS}」』）]) | (?<=[。！？][”’])
      | (?<=[a-z]{{2}}[.!?])(?=(?:[A-Z][a-z]*['’]?[a-z]+,?|[AI](?:['’][a-z]+)?)\ +[\w"“]) )
    (?=["'“‘«(\[]{{0,3}}(?P<next>\S[\w.-]{{0,20}}))""",
    re.VERBOSE,
)
# Who spoke, after a question or a cry: Why? Ann asked.
_REPORTING = re.compile(
    r"(?:(?:I|he|she|they|we|(?!He|She|They|We|You|It|No|Some|Every)[A-Z][a-z]+) )?"
    r"(?:said|says|asked|asks|replied|cried|shouted|exclaimed|whispered|interrupted)\b"
    r"(?:(?<=\w)[.,;]| (?P<speaker>\w))"
)
_AFTER_A_TIME = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{2,4}\b|[A-Z][a-z]+\.? (?:\d|[Tt]ime\b)|"
    r"Eastern|Central|Pacific|New York"
)
_FRONTED_TIME = re.compile(r"(?:At|By|Around|About|Before|After|From|Until)(?: \S+){2,3}")
_OTHER_SPACE = re.compile(r"[^\S ]")
_DOMAIN = re.compile(r"Com|Org|Net")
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
    text = text if text.isprintable() else _OTHER_SPACE.sub(" ", text)
    for start, end in _up_to_stops(text):
        for space in unmarked_ends(text, start, end):
            yield start, space
            start = space + 1
        yield start, end


def _up_to_stops(text: str) -> Iterator[Span]:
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
        return _ends_after_mark(match)
    stem = before[before.rfind(" ") + 1 :][-30:]
    if closers[-1:].isdecimal():  # A footnote's number, unless it is as in Fig.3 or file.001.
        return following[0].isupper() and not is_abbreviation(stem, closers)
    if closers and not following[0].islower():
        # An abbreviation may close a bracket that opened within the sentence: the (U.S.) Navy.
        in_passing = (
            closers == ")" and before.rfind("(") > 0 and is_abbreviation(stem.lstrip("("), "")
        )
        return not in_passing or following in OPENING_WORDS
    if match.end() == match.end("stop"):
        is_word = stem.isalpha() and stem[1:].islower() and not is_abbreviation(stem, following)
        is_likely = len(stem) > 2 or following in OPENING_WORDS
        return is_word and is_likely and " " in before and not _DOMAIN.fullmatch(following)
    if not stem.isalnum():
        stem = _STEM.findall(stem)[0]
    if is_abbreviation(stem, following):
        return _ends_after(stem, before, match)
    is_whole = len(stem) > (1 if stem.isalpha() else 2) and stem.isalnum()
    if following[0].islower() and not is_whole:
        return False  # Only after a whole word is it someone who types without capitals.
    return (len(stem) > 4 and stem.isalpha()) or not _is_label(before)


def _ends_after_mark(match: re.Match[str]) -> bool:
    """After an ellipsis, a question mark, an exclamation mark or another script's stop."""
    stop, closers, following = match.groups()
    if stop[-1] in ".…":
        return not following[0].islower() and following[0].isalpha()
    report = _REPORTING.match(match.string, match.end())
    if report and (following[0].islower() or not report["speaker"]):
        return False
    return (
        not closers or stop[-1] in STOPS or (following[0].isalpha() and not following[0].islower())
    )


def _ends_after(abbreviation: str, before: str, match: re.Match[str]) -> bool:
    following = match["next"]
    if not following[0].isupper() or abbreviation.lower() in LEADING or _is_label(before):
        return False
    if len(abbreviation) == 1 and _LETTER_NAME.search(before[-20:]):
        return True
    if abbreviation.lower() in ("a.m", "p.m"):
        dated = _AFTER_A_TIME.match(match.string, match.start("next"))
        goes_on = dated or _FRONTED_TIME.fullmatch(before)
        return not goes_on or following in OPENING_WORDS - {"I"}
    return abbreviation in TRAILING or following.split("'")[0] in OPENING_WORDS


def _is_label(before: str) -> bool:
    """Whether it ends with the number or letter of an item in a list."""
    if _LATER_LABEL.search(before, len(before) - _LABEL_REACH):
        return _LIST_START.search(before) is not None
    return bool(_FIRST_LABEL.search(before, len(before) - _LABEL_REACH))
