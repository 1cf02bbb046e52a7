"""Transcripts in which each turn begins with its speaker's label, and perhaps a time."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.fields import SPEAKER, one_line, tidy
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine

_TIME = r"[\[(]?(\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?)[\])]?"
_NAME = r"([^\W\d_][\w.'’-]{0,19}(?: +[^\W_a-z][\w.'’-]{0,19}){0,2})"
_TURN = re.compile(
    rf"\s*(?:\d{{1,4}}\.?\s+)?(?:{_TIME}\s*)?(?:\*\*|\[(?=[^\[\]]{{1,60}}\]))?{_NAME}"
    rf"(?:\s*{_TIME}\s*(?::|$)|(?: \([^()]{{1,30}}\))? ?[:：](?![/\d])|(?<=[A-Z\d])\t"
    r"|\](?::|(?=\s+[A-Z])))"
    rf"(?:\*\*)?\s*(?:{_TIME}\s+)?"
)
_HEADER = re.compile(
    r"title|date|place|location|duration|recorded|recording|participants|transcriber|project|"
    r"subject|from|to|cc|author|source|language|file|topic",
    re.IGNORECASE,
)
_NO_SPEAKER = re.compile(
    r"(?:notes?|nb|warning|caution|danger|important|tip|hint|example|step|figure|fig\.|table|"
    r"chapter|section|part|problem|solution|cause|remedy|error|result|ps)(?: .*)?",
    re.IGNORECASE,
)
_CONVERSATION = re.compile(r"\?|\b(?:I|[Yy]ou|[Ww]e)\b")
_SAMPLE = 200
# Pauses, the transcriber's remarks, and what could not be heard.
_REMARK = re.compile(
    r"\(\([^()]*\)\)|\((?:\.+|\d+\.\d+)\)|[\[(](?:both |all |long |short )?(?:laugh|cough|sigh|"
    r"pause|inaudible|unclear|unintelligible|crosstalk|overlap|silence|noise|\d\d?:\d\d)"
    r"[^\[\]()]{0,30}[\])]",
    re.IGNORECASE,
)


def looks_like(lines: Sequence[str]) -> bool:
    """Speakers take turns, and many lines begin with one."""
    small = _has_small_labels(lines)
    found = (turn[2] for line in lines if (turn := _turn(line, small)))
    turns = Counter(name for name in found if not _HEADER.fullmatch(name))
    total = turns.total()
    is_talk = all(map(str.isupper, turns)) or any(map(_CONVERSATION.search, lines))
    recur = total > len(turns) or (total == len(lines) and is_talk)
    return (
        total > 1 and (len(turns) > 1 or min(turns).isupper()) and recur and 8 * total >= len(lines)
    )


def _turn(line: str, small: bool) -> re.Match[str] | None:
    found = None if _REMARK.match(line) and not re.match(_TIME, line) else _TURN.match(line)
    is_label = (
        found and (small or not found[2][0].islower()) and not _NO_SPEAKER.fullmatch(found[2])
    )
    return found if is_label else None


def _has_small_labels(lines: Sequence[str]) -> bool:
    """A wrapped line may begin with a word and a colon too, but not every other line."""
    return 2 * sum(bool(_turn(line, True) and not _turn(line, False)) for line in lines) > len(
        lines
    )


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    lines = iter(lines)
    start = list(itertools.islice(lines, _SAMPLE))
    small = _has_small_labels([text for _, text in start if text.strip()])
    first, fields, said = 1, dict[str, str](), list[str]()
    for number, line in itertools.chain(start, lines):
        if not (turn := _turn(line, small)):
            said.append(line)
        elif not fields and _HEADER.fullmatch(turn[2]):
            context.describe_document({turn[2].lower(): line[turn.end() :]})
        else:
            yield from _sentences(first, said, fields, context)
            time = turn[1] or turn[3] or turn[4]
            fields = tidy([(SPEAKER, turn[2]), ("time", time)])
            first, said = number, [line[turn.end() :]]
    yield from _sentences(first, said, fields, context)


def _sentences(
    line: int, said: Sequence[str], fields: dict[str, str], context: Context
) -> Iterator[Sentence]:
    text = "\n".join(one_line(_REMARK.sub("", each)) for each in said)
    if fields and text[:1].isdecimal():  # The “12.” of an answer is no number of a list.
        return context.sentences(line, " ".join(text.split()), fields)
    return context.paragraph(line, text, fields)


FORMAT = Format("Interview, with speakers' labels", read=read, looks_like=looks_like)
