"""Constraint Grammar streams, as VISL CG-3 reads and writes them. Every reading is kept."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Sentence, Source
from workbench.formats.context import UNANNOTATED, Context, implied_kind, named_kind
from workbench.formats.interface import Format, Writer
from workbench.formats.limits import MAX_SENTENCE_LINES
from workbench.formats.records import NumberedLine, Record

_FORMAT = "cg3"
_COHORT = re.compile(r'\s*"<(.+)>"(?:\s.*)?')
_HTML = re.compile(r"</\w+>|/>")  # A quoted cell of CSV may begin and end as a cohort does.
_READING = re.compile(r'(?!\t\t)\s*".*?"((?:\s.*)?)')  # Two tabs begin a sub-reading.
_OPENING = re.compile(r'\s*<s\b(?:.* kind="([^"]*)")?', re.IGNORECASE)
_AS_WRITTEN = re.compile(r'\A<s kind="[a-z ]+">\n"<')
_DOLLAR_PUNCTUATION = re.compile(r"\$[^\w$]")  # Older streams write a full stop as "<$.>".
_CLOSING = ("</s>", "<streamcmd:flush>")
_STOPS = frozenset(".!?")
_CLOSERS = frozenset(".!?”’)]")
_NOT_WORD_CLASS = "<@&#"  # They begin secondary tags, functions, marks and dependencies.
_SUBJECT, _HEAD = "&SUBJECT", "&HEAD"
_OURS = re.compile(rf" (?:{_SUBJECT}|{_HEAD}|&TAG:\S+)(?!\S)")
# The word classes of the English grammars of Helsinki, VISL and Apertium, as universal tags.
_CG_TAGS = {
    theirs: universal
    for universal, names in {
        "NOUN": "N ABBR",
        "PROPN": "NP PROP",
        "VERB": "V VBLEX VBHAVER VBDO PCP1 PCP2",
        "AUX": "VBSER VAUX VBMOD",
        "ADJ": "A",
        "ADV": "PREADV NEG-PART",
        "DET": "ART PREDET",
        "PRON": "PRN PERS INDP REL",
        "ADP": "PREP PRP PR",
        "CCONJ": "CC KC CNJCOO",
        "SCONJ": "CS KS CNJSUB CNJADV",
        "PART": "INFMARK> INFM GEN",
        "INTJ": "INTERJ IJ",
        "PUNCT": "SENT CM CLB PU LPAR RPAR",
    }.items()
    for theirs in names.split()
}


@dataclass
class _Window:
    line: int
    kind: str | None = None  # set, if only to nothing, when an <s> opened it
    lines: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    readings: list[list[list[str]]] = field(default_factory=list)  # each word's lists of tags


def looks_like(lines: Sequence[str]) -> bool:
    pairs = (pair for pair in itertools.pairwise(lines[:20]) if not _HTML.search(pair[0]))
    return any(_COHORT.fullmatch(line) and after[:1] in '";' for line, after in pairs)


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    for window in _windows(lines):
        if window.words:
            with context.sentence_at(window.line):
                yield _sentence(window, context)


def _windows(lines: Iterable[NumberedLine]) -> Iterator[_Window]:
    """A sentence lies between <s> and </s>, or else ends with a stop or a blank line."""
    window = _Window(1)
    for number, line in lines:
        cohort, opening = _COHORT.fullmatch(line), _OPENING.match(line)
        if opening or line.strip().lower() in _CLOSING:
            yield window
            window = _Window(number, opening and (opening[1] or ""))
            continue
        word = cohort and cohort[1]
        if word and not window.kind and _DOLLAR_PUNCTUATION.fullmatch(word):
            line, word = line.replace(word, word[1], 1), word[1]
        if word and window.kind is None and _ends_before(window, word):
            yield window
            window = _Window(number)
        if len(window.lines) > MAX_SENTENCE_LINES:
            continue
        if word:
            window.words.append(word.strip())
            window.readings.append([])
            line = line.strip()
        elif window.words and (reading := _READING.fullmatch(line)):
            window.readings[-1].append(reading[1].split())
            line = f"\t{line.strip()}"
        window.lines.append(line)
    yield window


def _ends_before(window: _Window, word: str) -> bool:
    words = window.words
    if not words or word in _CLOSERS or (word == '"' and words.count(word) % 2):
        return False
    last = next((word for word in words[:-4:-1] if word not in '”’)]"'), "")
    return last in _STOPS or not window.lines[-1].strip()


def _sentence(window: _Window, context: Context) -> Sentence:
    if len(window.lines) > MAX_SENTENCE_LINES:
        raise WorkbenchError(f"the sentence runs on past the limit of {MAX_SENTENCE_LINES:,} lines")
    source = Source(_FORMAT, _OURS.sub("", "\n".join(window.lines)).strip("\n"))
    return context.sentence(window.words, _annotation(window, context), source=source)


def _annotation(window: _Window, context: Context) -> Annotation | None:
    if window.kind == UNANNOTATED:
        return None
    given = [_tag(each, context) for each in window.readings]
    if any(tag and tag.upper() in _CG_TAGS and not context.translator.knows(tag) for tag in given):
        given = [tag and _CG_TAGS.get(tag.upper(), tag) for tag in given]
    tags = context.translate(window.words, given)
    marks = [set(itertools.chain(*readings)) for readings in window.readings]
    inside = [index for index, found in enumerate(marks) if _SUBJECT in found]
    if not inside and not window.kind:
        return context.tags_only(tags)
    subject = (inside[0], inside[-1] + 1) if inside else None
    head = next((index for index in inside if _HEAD in marks[index]), None)
    kind = named_kind(window.kind) if window.kind else implied_kind(window.words, subject)
    return context.annotation(kind, tags, subject, head)


def _tag(readings: list[list[str]], context: Context) -> str | None:
    """The tag on which all the readings agree, or None."""
    found = set()
    for reading in readings:
        chosen = [tag.removeprefix("&TAG:") for tag in reading if tag.startswith("&TAG:")]
        plain = chosen or [tag for tag in reading if tag[0] not in _NOT_WORD_CLASS]
        known = (tag for tag in plain if tag.upper() in _CG_TAGS or context.translator.knows(tag))
        found.add(next(known, plain[0] if plain else None))
    return found.pop() if len(found) == 1 else None


def cohort(word: str, readings: Iterable[str]) -> str:
    """A word's lines, given each reading's tags."""
    lemma = word.lower().replace("\\", "\\\\").replace('" ', '"_')  # That would end the lemma.
    if lemma.startswith("<") and ">" in lemma:  # It would be taken for the next word.
        lemma = f"\\{lemma}"
    return "\n".join([f'"<{word}>"', *(f'\t"{lemma}" {tags}'.rstrip() for tags in readings)])


def write(records: Iterable[Record]) -> Iterator[str]:
    for sentence, annotation in records:
        tags = annotation.tags if annotation else [None] * len(sentence.words)
        marks = [""] * len(tags)
        for index in range(*(annotation and annotation.subject) or (0, 0)):
            marks[index] = f" {_SUBJECT}"
        if annotation and annotation.head is not None:
            marks[annotation.head] += f" {_HEAD}"
        if sentence.source and sentence.source.format == _FORMAT:
            lines = _kept_lines(sentence.source.lines, tags, marks)
        else:
            readings = (
                [f"{_reading(tag)}{mark}".strip()] for tag, mark in zip(tags, marks, strict=True)
            )
            lines = map(cohort, sentence.words, readings)
        kind = annotation.kind if annotation else UNANNOTATED
        yield "\n".join([f'<s kind="{kind}">', *lines, "</s>\n"])


def _reading(tag: str | None) -> str:
    return f"&TAG:{tag}" if tag and tag[0] in _NOT_WORD_CLASS else tag or ""


def _kept_lines(lines: str, tags: Sequence[str | None], marks: list[str]) -> Iterator[str]:
    """No reading is removed: the chosen tag is added to each, unless the only one has it."""
    cohorts = re.split(r'^(?="<.+>"(?:\s|$))', lines, flags=re.MULTILINE)
    yield from cohorts[0].split("\n")[:-1]
    for text, tag, mark in zip(cohorts[1:], tags, marks, strict=True):
        first, *rest = text.removesuffix("\n").split("\n")
        readings = [line for line in rest if line.startswith('\t"')]
        if tag and [_reading(tag) in line.split() for line in readings] != [True]:
            mark = f" &TAG:{tag}{mark}"
        yield first
        if mark and not readings:
            yield f'\t""{mark}'
        yield from (line + mark if line in readings else line for line in rest)


_WRITER = Writer("CG-3 stream", write, "For VISL CG-3, with every reading that came in")
FORMAT = Format("CG-3 stream", ".cg3 .cg .vislcg", read, _AS_WRITTEN, looks_like, corpus=_WRITER)
