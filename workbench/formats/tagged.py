"""Tagged text, as word/TAG or word_TAG: a sentence a line, or running on over the lines."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.corpus.tagset import default_tagset
from workbench.formats import tokens
from workbench.formats.context import Context, brief
from workbench.formats.records import Line, Record
from workbench.tagging.foreign_tags import Translator

_SEPARATORS = "/_"
_TAG = re.compile(r"[A-Za-z][A-Za-z0-9$*+|@%-]{0,14}|-[A-Za-z]+-|[^\w\s]{1,2}(-\w\w)?|_")
# The Penn Treebank's chunk brackets and rules, and the sentence marks of CLAWS.
_CHUNKS = ("[", "]")
_BREAK = re.compile(r"={5,}|</?(s|p|text)>|\^_\^|-{5}_-{5}", re.IGNORECASE)
_STOPS = frozenset(".!?")
_CLOSERS = frozenset(("''", "”", "’", ")", "]"))
_SAMPLE = 200

Pair = tuple[str, str | None]


def looks_like(lines: Sequence[str]) -> bool:
    sample = _tokens(lines)
    tagged = max(_tagged(sample, separator) for separator in _SEPARATORS)
    if len(sample) < 2 or tagged < 0.75 * len(sample):
        return False
    # Prose has and/or too, so a tag in lower case counts only if some tagset has it.
    knows = Translator(default_tagset()).knows
    tags = (re.split("[/_]", token)[-1] for token in sample)
    return 2 * sum(not tag.islower() or knows(tag) for tag in tags) > len(sample)


def _tokens(lines: Iterable[str]) -> list[str]:
    found = (token for line in lines for token in tokens.split(line))
    return [t for t in itertools.islice(found, 2_000) if not (t in _CHUNKS or _BREAK.fullmatch(t))]


def _tagged(sample: Sequence[str], separator: str) -> int:
    return sum(bool(_TAG.fullmatch(tokens.word_and_tag(t, separator)[1] or "")) for t in sample)


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    lines = (line for line in lines if not line[1].lstrip().startswith(("# ", "*x*")))
    start = list(itertools.islice(lines, _SAMPLE))
    texts = [text for _, text in start]
    separator = max(_SEPARATORS, key=lambda separator: _tagged(_tokens(texts), separator))
    runs_on = _runs_on(texts, separator)
    titles = next((index for index, text in enumerate(texts) if separator in text), 0)
    for number, text in start[:titles]:
        if _tokens([text]):
            context.warn(number, f"“{brief(text)}” has no tags, so it is passed over as a title")
    for number, pairs in _sentences(itertools.chain(start[titles:], lines), separator, runs_on):
        with context.sentence_at(number):
            words = [word for word, _ in pairs]
            if bare := [word for word, tag in pairs if tag is None]:
                context.warn(number, f"{len(bare)} of the {len(words)} words lack a tag")
            given = [None if tag == tokens.NO_TAG else tag for _, tag in pairs]
            yield context.sentence(words, context.tags_only(context.translate(words, given)))


def _runs_on(lines: Sequence[str], separator: str) -> bool:
    """Whether sentences end at their stops, whatever the lines do."""
    rows = [[tokens.word_and_tag(t, separator) for t in tokens.split(line)] for line in lines]
    if any(row[:1] == [("[", None)] for row in rows):
        return True
    words = [[word for word, tag in row if tag] for row in rows]
    pairs = (pair for row in words for pair in itertools.pairwise(row))
    inside = sum(word in _STOPS and following[0].isupper() for word, following in pairs)
    wrapped = sum(
        bool(row and after) and row[-1] not in _STOPS and not after[0][0].isupper()
        for row, after in itertools.pairwise(words)
    )
    return 4 * (inside + wrapped) >= sum(map(bool, words))


def _sentences(
    lines: Iterable[Line], separator: str, runs_on: bool
) -> Iterator[tuple[int, list[Pair]]]:
    pairs: list[Pair] = []
    first, stopped, chunked = 0, False, False
    for number, line in lines:
        found = tokens.split(line)
        chunked = chunked or found[:1] == ["["]  # Such files have blank lines inside sentences.
        is_heading = bool(found) and separator not in line and found[0] not in _CHUNKS
        if pairs and (not runs_on or is_heading or not (found or chunked)):
            yield first, pairs
            pairs = []
        for token in (token for token in found if token not in _CHUNKS):
            pair, is_break = tokens.word_and_tag(token, separator), _BREAK.fullmatch(token)
            closes = pair[0] in _CLOSERS or pair[0] in _STOPS or _closes_quote(pair[0], pairs)
            if pairs and (is_break or (runs_on and stopped and not closes)):
                yield first, pairs
                pairs = []
            stopped = pair[0] in _STOPS or (stopped and closes)
            if not is_break and len(pairs) <= MAX_WORDS:
                first = first if pairs else number
                pairs.append(pair)
        stopped = stopped or is_heading
    if pairs:
        yield first, pairs


def _closes_quote(word: str, pairs: list[Pair]) -> bool:
    return word == '"' and sum(other == word for other, _ in pairs) % 2 == 1


def write(records: Iterable[Record]) -> Iterator[str]:
    for sentence, annotation, _ in records:
        tags = annotation.tags if annotation else [None] * len(sentence.words)
        pairs = zip(map(tokens.escape, sentence.words), tags, strict=True)
        yield " ".join(f"{word}/{tag or tokens.NO_TAG}" for word, tag in pairs) + "\n"
