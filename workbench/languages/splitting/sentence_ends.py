"""Where the sentences of a passage end: at ICU's breaks, unless learned weights say otherwise."""

import itertools
import re
from collections.abc import Iterator, Sequence, Set

from workbench.corpus.scripts import STOPS
from workbench.corpus.spans import Span
from workbench.languages.splitting.breaks import icu_breaks
from workbench.languages.splitting.choices import (
    FeatureWeights,
    KnownChoice,
    Option,
    score,
    yes_or_no,
)
from workbench.languages.splitting.shapes import CASELESS, generalised, shape

_TRUST = 2.0  # the log odds that ICU is right
_MARK = re.compile(rf"[.!?…;:{STOPS}][\"'”“’»«)\]]{{0,3}}\s++(?=\S)")
_BEFORE = re.compile(r"(?P<word>[^\s(\[\"'“‘„«]*?)(?P<mark>[^\w\s]*(?:\s[^\w\s]+)?)\s*$")
# French sets a closing quote off by a space, and ICU gives it to the next sentence.
_SPACED_CLOSER = re.compile(r"[»”](?:\s+|$)")
_INITIAL = re.compile(r"[^\W\d]|[A-Z][b-df-hj-np-tv-xz]{1,2}")  # J, Dr, Mrs
_OPENING_MARKS = "“‘「『（《〈"
_REACH = 30


def sentence_spans(
    text: str, code: str, words: Set[str], weights: FeatureWeights
) -> Iterator[Span]:
    """Each sentence's characters, without the spaces round it."""
    starts = (at for at, option in _options(text, code, words) if score(weights, option) > 0)
    for start, end in itertools.pairwise((0, *starts, len(text))):
        if sentence := (piece := text[start:end]).strip():
            start += len(piece) - len(piece.lstrip())
            yield start, start + len(sentence)


def examples(texts: Sequence[str], code: str, words: Set[str]) -> Iterator[KnownChoice]:
    """From sentences that follow each other. One that ends without a mark teaches nothing."""
    text, spans = run_together(texts)
    starts = {start for start, _ in spans}
    for at, option in _options(text, code, words):
        yield yes_or_no(option, at in starts)


def run_together(texts: Sequence[str]) -> tuple[str, list[Span]]:
    """The sentences as one passage, and the characters of each in it."""
    spaced = [text if text[-1] in "。！？" else text + " " for text in texts]
    starts = itertools.accumulate(map(len, spaced), initial=0)
    return "".join(spaced), [(at, at + len(text)) for at, text in zip(starts, texts, strict=False)]


def _options(text: str, code: str, words: Set[str]) -> Iterator[tuple[int, Option]]:
    """The places where a sentence may begin."""
    # ICU's lists of abbreviations are left off: they match the ends of words, as "am." in "kam."
    ends = icu_breaks(text.replace("\n", " "), code, "sentence")[1:]
    breaks = {_past_quotes(text, at) for at in ends}
    places = breaks.union(_past_quotes(text, mark.end()) for mark in _MARK.finditer(text))
    for at in sorted(places - {len(text)}):
        before = _BEFORE.search(text[max(at - _REACH, 0) : at])
        word, mark = (before["word"], before["mark"]) if before else ("", "")
        following = "".join(text[at : at + _REACH].split()[:1])
        lower, start = generalised(word), shape(following)[:2]
        # An initial, or a word that was only ever seen with its stop, is an abbreviation.
        is_short = mark == "." and (
            bool(_INITIAL.fullmatch(word) and shape(word) != CASELESS)
            or (f"{lower}." in words and lower not in words)
        )
        icu = at in breaks and not is_short
        features = [
            f"{icu} mark {mark}",
            f"{icu} mark {mark} before {start}",
            f"mark {mark} after {lower}",
            f"mark {mark} after {shape(word)} {min(len(word), 4)}",
            f"mark {mark} between {shape(word)} {start}",
            f"mark {mark} before {generalised(following)}",
            f"mark {mark} after known {lower in words} {min(len(word), 4)}",
        ]
        yield at, Option(_TRUST if icu else -_TRUST, features)


def _past_quotes(text: str, at: int) -> int:
    """The break, moved so that each quotation mark stays with the words that it encloses."""
    if closer := _SPACED_CLOSER.match(text, at):
        return closer.end()
    while 1 < at < len(text) and text[at - 1] in _OPENING_MARKS and not text[at].isspace():
        at -= 1
    return at
