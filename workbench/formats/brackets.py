"""The notation that a person can type, a sentence a line: `If so, [the {pump/NOUN}] stops.`"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.formats import tokens
from workbench.formats.context import (
    UNANNOTATED,
    Context,
    check_length,
    excerpt,
    implied_kind,
    named_kind,
)
from workbench.formats.interface import Format, Writer
from workbench.formats.records import Line, Record
from workbench.languages.english.tokeniser import tokenise

_MARK = re.compile(r"((?:\\.|[^\[\]{}])*+)([\[\]{}]|$)")
_NOTE = re.compile(r"#\s*(document|kind)\s*[:=](.*)", re.IGNORECASE)
_EXAMPLE_NUMBER = re.compile(
    r"^(?:(?:\(\d{1,4}[a-z]?\)|\d{1,4}[a-z]?[.)]|\d{1,6}(?=\t))\s+)?(?:(?:\(?[a-h]\)|[a-h]\.)\s+)?"
)
_REMARK = re.compile(r"\t# |(?<=[.!?]) ++#(?!\d)")
_MISTYPED_TAG = re.compile(r"[A-Z][A-Z-]{2,}")
_ORDERS = ("", "[]", "[{}]")
_WORDS = r"(?=[^\[\]]*[^\W\d])[^\[\]]+"  # Numbers alone are those of references.
_TYPED = re.compile(rf"(?:^|(?<=, ))\[{_WORDS}\] *[a-z'’]|\[ {_WORDS} \]")
_WITH_HEAD = re.compile(r"\[[^\[\]{}\"]*\{[^\[\]{}\"]+\}[^\[\]{}]*\]")
_SECOND_SENTENCE = re.compile(r"[a-z]{4}[.!?] +[A-Z\[]")


def looks_like(lines: Sequence[str]) -> bool:
    """Prose has square brackets too, but neither so many nor with braces in them."""
    lines = [_EXAMPLE_NUMBER.sub("", line.lower() if line.isupper() else line) for line in lines]
    headed = sum(_WITH_HEAD.search(line[:500]) is not None for line in lines)
    typed = sum(
        line.count("[") == 1
        and bool(_TYPED.search(line[:500]) and not _SECOND_SENTENCE.search(line))
        for line in lines
    )
    return 5 * headed >= len(lines) or 2 * typed >= len(lines)


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    kind = ""
    for number, line in lines:
        line = _EXAMPLE_NUMBER.sub("", _REMARK.split(line.strip(), maxsplit=1)[0])
        if note := _NOTE.match(line):
            if note[1].lower() == "kind":
                kind = note[2].strip()
            else:
                context.document = note[2].strip()
        elif line and not line.startswith("#"):
            with context.sentence_at(number):
                yield _sentence(line, kind, context)
            kind = ""


def _sentence(line: str, kind: str, context: Context) -> Sentence:
    check_length(len(line))
    parts = _MARK.findall(line)
    order = "".join(mark for _, mark in parts)
    if order not in _ORDERS:
        raise WorkbenchError("a sentence takes one [subject], and one {head} inside it")
    all_tagged = all(tokens.word_and_tag(t)[1] for text, _ in parts for t in tokens.split(text))
    pairs: list[tuple[str, str | None]] = []
    places = {}
    for index, (text, mark) in enumerate(parts):
        pairs += _words(text, all_tagged, any(rest for rest, _ in parts[index + 1 :]), context)
        places[mark] = len(pairs)
    if "{" in places and places["}"] != places["{"] + 1:
        raise WorkbenchError("the {head} must be one word")
    words = [word for word, _ in pairs]
    tags = context.translate(words, [None if tag == tokens.NO_TAG else tag for _, tag in pairs])
    typed = not any(tag for _, tag in pairs) and "\\" not in line
    text = " ".join("".join(text for text, _ in parts).split()) if typed else ""
    if kind.lower() == UNANNOTATED:
        return context.sentence(words, None, text)
    subject = (places["["], places["]"]) if order else None
    head = places.get("{", subject[0] if subject and subject[1] - subject[0] == 1 else None)
    its_kind = named_kind(kind) if kind else implied_kind(words, subject)
    return context.sentence(words, context.annotation(its_kind, tags, subject, head), text)


def _words(
    text: str, all_tagged: bool, continues: bool, context: Context
) -> Iterator[tuple[str, str | None]]:
    """A token with a tag is one word. The rest is split as any text is."""
    untagged: list[str] = []
    for token in tokens.split(text):
        word, tag = tokens.word_and_tag(token)
        # Among untagged words a slash may be the word's own, as in and/or.
        stop = ""
        if tag and not all_tagged and tag[-1] in ".,;:!?" and tag[:-1][-1:].isalnum():
            tag, stop = tag[:-1], tag[-1]
        if tag and (all_tagged or tag == tokens.NO_TAG or _is_tag(tag, context)):
            yield from _untagged(untagged, continues=True)
            yield word, tag
            untagged = [stop]
        else:
            if tag and _MISTYPED_TAG.fullmatch(tag) and word.islower():
                context.warn(context.line, f"“{excerpt(tag)}” is no tag, so it is read as text")
            untagged.append(tokens.unescape(token))
    yield from _untagged(untagged, continues)


def _is_tag(tag: str, context: Context) -> bool:
    return tag.upper() in context.tagset.coarse or (tag.isupper() and context.translator.knows(tag))


def _untagged(chunks: list[str], continues: bool) -> Iterator[tuple[str, None]]:
    # Only a sentence's last abbreviation gives up its full stop.
    words = tokenise(" ".join([*chunks, "x"]))[:-1] if continues else tokenise(" ".join(chunks))
    return ((word, None) for word in words)


def to_line(words: Sequence[str], annotation: Annotation | None, tags: bool = True) -> str:
    """A line that reads back as the same words, tags, subject and head."""
    given = annotation.tags if annotation and tags else [None] * len(words)
    written = [
        f"{tokens.escape(word)}/{tag}" if tag else _bare(word)
        for word, tag in zip(words, given, strict=True)
    ]
    return marked(written, annotation)


def marked(words: Sequence[str], annotation: Annotation | None) -> str:
    """The words as they are, with the subject and the head in their brackets."""
    if annotation is None or annotation.subject is None:
        return " ".join(words)
    (first, end), words = annotation.subject, list(words)
    if annotation.head is not None:
        words[annotation.head] = f"{{ {words[annotation.head]} }}"
    return " ".join([*words[:first], "[", *words[first:end], "]", *words[end:]])


@functools.lru_cache(100_000)
def _bare(word: str) -> str:
    stays_whole = tokenise(word) == (word,) and "/" not in word[1:]
    stays_whole = stays_whole and bool(_EXAMPLE_NUMBER.sub("", f"{word} "))
    return tokens.escape(word) + ("" if stays_whole else f"/{tokens.NO_TAG}")


def write(records: Iterable[Record]) -> Iterator[str]:
    document = ""
    for sentence, annotation, _ in records:
        if sentence.document != document:
            document = sentence.document
            yield f"# document: {' '.join(document.split())}\n"
        kind: Kind | str = annotation.kind if annotation else UNANNOTATED
        if kind != implied_kind(sentence.words, annotation.subject if annotation else None):
            yield f"# kind: {kind}\n"
        yield to_line(sentence.words, annotation) + "\n"


_WRITER = Writer("Bracketed subjects", write, "[ The { pump } ] stops . Easy to read and to edit")
FORMAT = Format("Bracketed subjects", ".brackets", read, looks_like, corpus=_WRITER)
