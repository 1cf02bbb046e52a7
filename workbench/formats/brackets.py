"""The notation that a person can type, a sentence a line: `If so, [the {pump/NOUN}] stops.`"""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workbench.corpus.analysis import Kind
from workbench.corpus.scripts import UNSPACED
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import main_subject
from workbench.formats import fields, tokens
from workbench.formats.bracket_spans import NAME, bracketed, spans_of
from workbench.formats.context import (
    OUR_PARSER,
    UNANNOTATED,
    Context,
    check_length,
    excerpt,
    implied_kind,
    named_kind,
)
from workbench.formats.interface import Format, Writer
from workbench.formats.records import NumberedLine, Record
from workbench.formats.span_fields import (
    AS_IN_FILE,
    checked_as_in_file,
    has_spans,
    in_main_clause,
    label_list,
)
from workbench.languages.english.tokeniser import tokenise

_MARK = re.compile(rf"((?:\\.|[^\[\]{{}}])*+)([\[\]{{](?:{NAME})?|}}|$)")
_LABELLED = re.compile(rf"(?<!\\)\[{NAME}")
_NOTE = re.compile(r"#\s*(document|kind|checked)\s*[:=](.*)", re.IGNORECASE)
_EXAMPLE_NUMBER = re.compile(
    r"^(?:(?:\(\d{1,4}[a-z]?\)|\d{1,4}[a-z]?[.)]|\d{1,6}(?=\t))\s+)?(?:(?:\(?[a-h]\)|[a-h]\.)\s+)?"
)
_REMARK = re.compile(r"\t# |(?<=[.!?]) ++#(?!\d)")
_MISTYPED_TAG = re.compile(r"[A-Z][A-Z-]{2,}")
_SAMPLE = 200
_SPACED_HEAD = re.compile(r" \{ \S+ \} ")
_TAGGED_OR_TYPED = re.compile(r"\S/[A-Z]{2,}|\[[^\s:]|\w\]")
_WORDS = r"(?=[^\[\]]*[^\W\d])[^\[\]]+"  # Numbers alone are those of references.
_TYPED = re.compile(rf"(?:^|(?<=, ))\[{_WORDS}\] *[a-z'’]|\[ {_WORDS} \]")
_WITH_HEAD = re.compile(r"\[[^\[\]{}\"]*\{[^\[\]{}\"]+\}[^\[\]{}]*\]")
_SECOND_SENTENCE = re.compile(r"[a-z]{4}[.!?] +[A-Z\[]")


def looks_like(lines: Sequence[str]) -> bool:
    """Prose has square brackets too, but neither so many nor with braces in them."""
    lines = [_EXAMPLE_NUMBER.sub("", line.lower() if line.isupper() else line) for line in lines]
    headed = sum(bool(_WITH_HEAD.search(line[:500]) or _LABELLED.search(line)) for line in lines)
    typed = sum(
        line.count("[") == 1
        and bool(_TYPED.search(line[:500]) and not _SECOND_SENTENCE.search(line))
        for line in lines
    )
    return 5 * headed >= len(lines) or 2 * typed >= len(lines)


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    return checked_as_in_file(_sentences(iter(lines), context))


def _sentences(lines: Iterator[NumberedLine], context: Context) -> Iterator[Sentence]:
    start = list(itertools.islice(lines, _SAMPLE))
    is_labelled = any(_LABELLED.search(text) for _, text in start if not text.startswith("#"))
    unstated = is_labelled and not any(text.startswith("# checked") for _, text in start)
    if _is_our_output([text for _, text in start if text]):
        context.made_by(OUR_PARSER)
    kind, checked = "", AS_IN_FILE if unstated else frozenset[str]()
    comments: list[tuple[str, str]] = []
    for number, line in itertools.chain(start, lines):
        if note := _NOTE.match(line := line.strip()):
            name, value = note[1].lower(), note[2].strip()
            if name == "kind":
                kind = value
            elif name == "checked":
                checked = label_list(value)
            else:
                context.start_document(value or context.file_document)
        elif comment := fields.field_in(line):
            comments.append(comment)
        elif (line := _without_number_and_remark(line)) and line[0] != "#":
            metadata, of_document = fields.by_owner(comments)
            context.describe_document(of_document)
            with context.sentence_at(number):
                words, annotation, text = _parsed(line, kind, checked, context)
                yield context.sentence(words, annotation, text, metadata=metadata)
            kind, comments = "", []


def _is_our_output(lines: Sequence[str]) -> bool:
    """`parse` writes no tag or comment, and a space round every bracket and before a full stop.

    An export has tags or comments, and people type `[the {pump}] leaks.`
    """
    lines = [line.partition("\t# ")[0] for line in lines]
    marked = [line for line in lines if _SPACED_HEAD.search(line)]
    return (
        any(line.endswith((" .", " ?", " !")) for line in marked)
        and not any(line.startswith(("# document", "# kind", "# checked")) for line in lines)
        and 2 * sum(_TAGGED_OR_TYPED.search(line) is None for line in marked) > len(marked)
    )


def _without_number_and_remark(line: str) -> str:
    return _EXAMPLE_NUMBER.sub("", _REMARK.split(line, maxsplit=1)[0])


def _parsed(
    line: str, kind: str, checked: frozenset[str], context: Context
) -> tuple[list[str], Annotation | None, str]:
    """A line's words, its annotation, and its text if it was typed as text is."""
    check_length(len(line))
    parts = _MARK.findall(line)
    last = max((index for index, (text, _) in enumerate(parts) if text), default=0)
    all_tagged = all(tokens.word_and_tag(t)[1] for text, _ in parts for t in tokens.split(text))
    pairs: list[tuple[str, str | None]] = []
    marks, written = [], []
    for index, (text, mark) in enumerate(parts):
        read = [_token(typed, all_tagged, context) for typed in tokens.split(text)]
        pairs += _words(read, index < last, context)
        written.append(_without_tags(text, read))
        marks += [(mark, len(pairs))] if mark else []
    words, spans = [word for word, _ in pairs], spans_of(marks)
    tags = context.translate(words, [tokens.unescape_tag(tag) for _, tag in pairs])
    text = " ".join("".join(written).split())
    is_plain = not any(tag for _, tag in pairs) and "\\" not in line
    if not is_plain and text.split() == " ".join(words).split():
        text = ""  # An export has a space between all words, whatever the text had.
    if kind.lower() == UNANNOTATED:
        return words, None, text
    spans = in_main_clause(spans) if checked == AS_IN_FILE else spans
    main = next((each for each in spans if each.is_main_subject), None)
    subject, head = (main.span, main.head) if main else (None, None)
    if subject and subject[1] - subject[0] == 1 and checked in (AS_IN_FILE, frozenset()):
        head = subject[0]
    its_kind = named_kind(kind) if kind else implied_kind(words, subject)
    return words, context.annotation(its_kind, tags, subject, head, (), spans, checked), text


class _Token(NamedTuple):
    text: str
    tag: str | None = None
    stop: str = ""  # punctuation that follows the tag without a space


def _token(typed: str, all_tagged: bool, context: Context) -> _Token:
    word, tag = tokens.word_and_tag(typed)
    stop = ""
    if tag and not all_tagged and tag[-1] in ".,;:!?" and tag[:-1][-1:].isalnum():
        tag, stop = tag[:-1], tag[-1]
    # Among untagged words a slash may be the word's own, as in and/or.
    if tag and (all_tagged or _is_tag(tag, context)):
        return _Token(word, tag, stop)
    if tag and _MISTYPED_TAG.fullmatch(tag) and word.islower():
        context.warn(context.line, f"“{excerpt(tag)}” is no tag, so it is read as text")
    return _Token(tokens.unescape(typed))


def _words(
    read: list[_Token], continues: bool, context: Context
) -> Iterator[tuple[str, str | None]]:
    """A token with a tag is one word. The rest is split as any text is."""
    untagged: list[str] = []
    for text, tag, stop in read:
        if tag:
            yield from _untagged(untagged, True, context)
            yield text, tag
            untagged = [stop]
        else:
            untagged.append(text)
    yield from _untagged(untagged, continues, context)


def _without_tags(typed: str, read: list[_Token]) -> str:
    """The text between two brackets, with a space at either end if it was typed with one."""
    inside = " ".join(token.text + token.stop for token in read)
    return f"{' ' if typed[:1].isspace() else ''}{inside}{' ' if typed[-1:].isspace() else ''}"


def _is_tag(written: str, context: Context) -> bool:
    tag, own = tokens.unescape_tag(written), context.tagset.coarse
    if tag is None or tag in own or tag.upper() in own:
        return True
    return tag.isupper() and context.translator.knows(tag)


def _untagged(chunks: list[str], continues: bool, context: Context) -> Iterator[tuple[str, None]]:
    # Only a sentence's last abbreviation gives up its full stop.
    text = " ".join(chunks)
    words = context.tokenise(f"{text} x")[:-1] if continues else context.tokenise(text)
    return ((word, None) for word in words)


def to_line(words: Sequence[str], annotation: Annotation | None, tags: bool = True) -> str:
    """A line that reads back as the same words, tags and spans."""
    given = annotation.tags if annotation and tags else [None] * len(words)
    written = [
        f"{tokens.escape(word)}/{tokens.escape_tag(tag)}" if tag else _bare(word)
        for word, tag in zip(words, given, strict=True)
    ]
    return bracketed(written, annotation.spans if annotation else ())


def marked(words: Sequence[str], annotation: Annotation | None) -> str:
    """The words as they are, with the main subject and its head in their brackets."""
    return bracketed(words, main_subject(annotation.subject, annotation.head) if annotation else ())


@functools.lru_cache(100_000)
def _bare(word: str) -> str:
    """A word without a tag. If any language might split it, `/_` keeps it whole."""
    is_plain = len(word) == 1 or (word.isalnum() and not UNSPACED.search(word))
    stays_whole = is_plain and tokenise(word) == (word,)
    return tokens.escape(word) + ("" if stays_whole else f"/{tokens.NO_TAG}")


def write(records: Iterable[Record]) -> Iterator[str]:
    document, checked = "", frozenset[str]()
    for sentence, annotation in records:
        if sentence.document != document:
            document = sentence.document
            yield f"# document: {fields.one_line(document)}\n"
            described = fields.comments(sentence.document_metadata, fields.OF_DOCUMENT)
            yield from (f"{comment}\n" for comment in described)
        yield from (f"{comment}\n" for comment in fields.comments(sentence.metadata))
        # An empty list is stated too, since a file that states none is checked for all its labels.
        if annotation and (
            annotation.checked != checked or (not checked and has_spans(annotation))
        ):
            checked = annotation.checked
            yield f"# checked: {', '.join(sorted(checked))}".rstrip() + "\n"
        kind: Kind | str = annotation.kind if annotation else UNANNOTATED
        if kind != implied_kind(sentence.words, annotation.subject if annotation else None):
            yield f"# kind: {kind}\n"
        yield to_line(sentence.words, annotation) + "\n"


_WRITER = Writer("Bracketed subjects", write, "[ The { pump } ] stops . Easy to read and to edit")
FORMAT = Format("Bracketed subjects", ".brackets", read, looks_like=looks_like, corpus=_WRITER)
