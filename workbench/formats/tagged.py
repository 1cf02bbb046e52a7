"""Tagged text, as word/TAG or word_TAG: a sentence a line, or running on over the lines."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import MAX_WORDS, Annotation, Sentence
from workbench.corpus.tagset import default_tagset
from workbench.formats import tokens
from workbench.formats.columns import vertical
from workbench.formats.context import Context, excerpt
from workbench.formats.foreign_tags import Translator
from workbench.formats.interface import Format, Writer
from workbench.formats.records import NumberedLine, Record
from workbench.formats.tagged_lines import BREAK, Pair, TagStyle, written_pair

_STOPS = frozenset(".!?")
_CLOSERS = frozenset(("''", "”", "’", ")", "]"))
_SAMPLE, _SAMPLE_WIDTH = 200, 5_000
_DECLARATION = "# word/TAG, a sentence a line"
_SLASH = TagStyle("/")


def looks_like(lines: Sequence[str]) -> bool:
    if not TagStyle.is_possible(lines):
        return False
    knows = Translator(default_tagset()).knows
    style = TagStyle.of(lines, knows)
    words = itertools.chain.from_iterable(map(style.pairs, lines[:3]))
    return len(list(words)) > 1 and style.share(lines, knows) >= 0.7


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    lines = iter(lines)
    start = list(itertools.islice(lines, _SAMPLE))
    whole = itertools.chain(start, lines)
    text = (line for line in whole if not line[1].lstrip().startswith(("# ", "*x*")))
    if start and start[0][1].strip() == _DECLARATION:
        return _tagged_sentences(_sentences(text, _SLASH, runs_on=False), context)
    if vertical.looks_like([text.strip() for _, text in start if text.strip()]):
        return vertical.read(whole, context)
    return _read_tokens(text, context)


def _read_tokens(lines: Iterator[NumberedLine], context: Context) -> Iterator[Sentence]:
    start = list(itertools.islice(lines, _SAMPLE))
    texts, knows = [text[:_SAMPLE_WIDTH] for _, text in start], context.translator.knows
    style = TagStyle.of(texts, knows)
    titles = next((at for at, text in enumerate(texts) if not style.is_title(text, knows)), 0)
    for number, text in start[:titles]:
        if any(word for word, _ in style.pairs(text)):
            context.warn(number, f"“{excerpt(text)}” has no tags, so it is passed over as a title")
    body = itertools.chain(start[titles:], lines)
    return _tagged_sentences(_sentences(body, style, _continues(texts, style)), context)


def _tagged_sentences(
    sentences: Iterable[tuple[int, list[Pair]]], context: Context
) -> Iterator[Sentence]:
    for number, pairs in sentences:
        with context.sentence_at(number):
            words = [word for word, _ in pairs]
            if bare := [word for word, tag in pairs if tag is None]:
                context.warn(number, f"{len(bare)} of the {len(words)} words lack a tag")
            given = [tokens.unescape_tag(tag) for _, tag in pairs]
            yield context.sentence(words, context.tags_only(context.translate(words, given)))


def _opens_chunk(line: str) -> bool:
    return line.split(None, 1)[:1] == ["["]


def _continues(lines: Sequence[str], style: TagStyle) -> bool:
    """Whether sentences end at their stops, whatever the lines do."""
    if any(map(_opens_chunk, lines)):
        return True
    words = [[word for word, tag in style.pairs(line) if tag] for line in lines]
    pairs = (pair for row in words for pair in itertools.pairwise(row))
    inside = sum(word in _STOPS and following[0].isupper() for word, following in pairs)
    wrapped = sum(
        bool(row and after) and row[-1] not in _STOPS and not after[0][0].isupper()
        for row, after in itertools.pairwise(words)
    )
    return 4 * (inside + wrapped) >= sum(map(bool, words))


def _sentences(
    lines: Iterable[NumberedLine], style: TagStyle, runs_on: bool
) -> Iterator[tuple[int, list[Pair]]]:
    pairs: list[Pair] = []
    first, stopped, chunked = 0, False, False
    for number, line in lines:
        found = style.pairs(line)
        # Files with chunks have blank lines inside sentences.
        chunked = chunked or _opens_chunk(line)
        is_heading = bool(found) and not any(tag for _, tag in found)
        if pairs and (not runs_on or is_heading or not (found or chunked)):
            yield first, pairs
            pairs = []
        for pair in found:
            closes = (
                pair[0] in _CLOSERS
                or pair[0] in _STOPS
                or (stopped and _closes_quote(pair[0], pairs))
            )
            if pairs and (pair == BREAK or (runs_on and stopped and not closes)):
                yield first, pairs
                pairs = []
            stopped = pair[0] in _STOPS or (stopped and closes)
            if pair != BREAK and len(pairs) <= MAX_WORDS:
                first = first if pairs else number
                pairs.append(pair)
        stopped = stopped or is_heading
    if pairs:
        yield first, pairs


def _closes_quote(word: str, pairs: list[Pair]) -> bool:
    return word == '"' and sum(other == word for other, _ in pairs) % 2 == 1


def write(records: Iterable[Record]) -> Iterator[str]:
    """Other programs know no comments, so the layout is declared only where it would be misread."""
    lines = (_line(sentence.words, annotation) for sentence, annotation in records)
    start = list(itertools.islice(lines, _SAMPLE))
    if start and not _is_evident([line[:_SAMPLE_WIDTH].strip() for line in start]):
        yield f"{_DECLARATION}\n"
    yield from itertools.chain(start, lines)


def _line(words: Sequence[str], annotation: Annotation | None) -> str:
    tags = annotation.tags if annotation else [None] * len(words)
    return " ".join(map(written_pair, words, tags)) + "\n"


def _is_evident(lines: Sequence[str]) -> bool:
    """Whether they would be read as word/TAG and a sentence a line, whatever the tagset."""
    knows = frozenset[str]().__contains__
    return (
        _SLASH.share(lines, knows) >= 0.9
        and not _SLASH.is_title(lines[0], knows)
        and not _continues(lines, _SLASH)
        and not vertical.looks_like(lines)
    )


_WRITER = Writer("Tagged text", write, "word/TAG, a sentence a line, without subjects")
FORMAT = Format(
    "Tagged text",
    ".pos .tagged .tag .c5 .c7",
    read,
    re.compile(rf"\A{_DECLARATION}"),
    looks_like,
    corpus=_WRITER,
)
