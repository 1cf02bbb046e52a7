"""SubRip and WebVTT. A sentence may run over cues, and gets their times and speaker.

The cues are found here, since pysubs2 takes the times inside a caption for a new cue, and WebVTT's
notes for text.
"""

import bisect
import html
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.fields import SPEAKER, one_line, seconds, tidy
from workbench.formats.inputs import SENTENCES
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine
from workbench.formats.text_layout import SENTENCE_STOPS, visible

_TIME = r"((?:\d{1,4}:)?\d\d?:\d\d?)[.,](\d{1,3})"
_TIMING = re.compile(rf"^\s*{_TIME}\s*-+>\s*{_TIME}", re.MULTILINE)
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)\b")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"<rt>[^<]*</rt>|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_TURN = re.compile(r"^(?:[-–—](?!-)|>>)\s*|(?<=[.?!])\s+[-–]\s*(?=[A-Z])")
_NAME = re.compile(r"([A-Z][\w.'’-]{0,19}(?: [A-Z\d][\w.'’-]{0,19}){0,3}):\s+")
_SOUND = re.compile(r"\[[^\[\]]*\]|(?:^|(?<=[.?!] ))\([^()]*\)|\([A-Z ]+\)|[♪♫]")
_ELLIPSIS = re.compile(r"^(?:\.\.\.|…)\s*|\s*(?:\.\.\.|…)$")
_LONGEST_PAUSE = 5_000  # milliseconds


class _Line(NamedTuple):
    number: int
    start: int
    end: int
    text: str
    speaker: str = ""
    opens_turn: bool = False


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    spoken = list(_spoken(list(_cue_lines(context.whole_text(lines).split("\n")))))
    # Automatic captions have no stops, so only their cues can part them.
    by_cue = context.choices.lines == SENTENCES or not any(
        stop in line.text for line in spoken for stop in SENTENCE_STOPS
    )
    run: list[_Line] = []
    for line in spoken:
        if run and (line.opens_turn or _parts(run[-1], line, by_cue)):
            yield from _sentences(run, context)
            run = []
        elif run and _ELLIPSIS.match(line.text) and line.text.lstrip(".… ")[:1].islower():
            run[-1] = run[-1]._replace(text=_ELLIPSIS.sub("", run[-1].text))
            line = line._replace(text=line.text.lstrip(".… "))
        run.append(line)
    yield from _sentences(run, context)


def _cue_lines(lines: Sequence[str]) -> Iterator[_Line]:
    """The lines of the cues, without their numbers or names."""
    times, in_cue, in_note = (0, 0), False, True
    for number, (line, following) in enumerate(itertools.pairwise([*map(str.strip, lines), ""]), 1):
        if timing := _TIMING.match(line):
            times = _milliseconds(*timing.group(1, 2)), _milliseconds(*timing.group(3, 4))
            in_cue, in_note = True, False
        elif not line:
            in_cue = False
        elif not in_cue and _NOT_A_CUE.match(line):
            in_note = True
        elif not in_note and not (_TIMING.match(following) and (not in_cue or line.isdecimal())):
            yield _Line(number, *times, line)


def _milliseconds(clock: str, fraction: str) -> int:
    whole = sum(int(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
    return 1000 * whole + int(fraction.ljust(3, "0"))


def _spoken(lines: Sequence[_Line]) -> Iterator[_Line]:
    """Each speaker's part of each line, without tags and descriptions of sounds."""
    names = Counter(found[1] for line in lines if (found := _NAME.match(line.text)))
    is_meeting = 2 * names.total() > len(lines)  # Such transcripts name the speaker of every cue.
    speaker, last, rolling, start = "", "", False, 0
    for line in lines:
        if line.start != start and last.endswith((*SENTENCE_STOPS,)) and not _ELLIPSIS.search(last):
            speaker = ""  # A name holds for its cue, and for a sentence that runs on.
        start = line.start
        rolling = rolling or "><c>" in line.text  # Such captions show each line twice.
        voices = _VOICE.split(line.text)
        for voice, text in zip([None, *voices[1::2]], voices[::2], strict=True):
            text = one_line(visible(html.unescape(_TAG.sub("", text))))
            if not text or (rolling and text == last):
                continue
            last = text
            for place, turn in enumerate(_TURN.split(text)):
                turn = _SOUND.sub("", turn).strip()
                name = _NAME.match(turn)
                if name and not (name[1].isupper() or is_meeting or names[name[1]] > 1):
                    name = None
                speaker = name[1] if name else voice or ("" if place else speaker)
                if turn := one_line(turn[name.end() :] if name else turn):
                    yield line._replace(text=turn, speaker=speaker, opens_turn=place > 0)


def _parts(line: _Line, following: _Line, by_cue: bool) -> bool:
    is_new_cue = following.start != line.start
    paused = following.start - line.end > _LONGEST_PAUSE and not following.text[0].islower()
    return line.speaker != following.speaker or (is_new_cue and by_cue) or paused


def _sentences(run: Sequence[_Line], context: Context) -> Iterator[Sentence]:
    text = " ".join(line.text for line in run)
    ends = list(itertools.accumulate(len(line.text) + 1 for line in run))
    for start, end in context.sentence_spans(text):
        first, last = (run[bisect.bisect_right(ends, at)] for at in (start, end - 1))
        found = {SPEAKER: first.speaker, "start": seconds(first.start), "end": seconds(last.end)}
        with context.sentence_at(first.number):
            yield context.one_sentence(text[start:end], tidy(found.items()))


FORMAT = Format("Subtitles", ".srt .vtt", read, signature=_TIMING)
