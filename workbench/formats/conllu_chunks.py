"""Cutting CoNLL-U into chunks that other processes can read, with the same result.

How a sentence is read depends on those before it. They name its document and its parser, show which
tagset XPOS is in, and may be the start of a run of bad sentences that refuses the file. So only
plain Universal Dependencies goes into a chunk, where just a few comments bear on later sentences.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import UNIVERSAL_TAGS
from workbench.formats.conllu_marks import KIND
from workbench.formats.context import Context
from workbench.formats.limits import MAX_BAD_IN_A_ROW
from workbench.formats.records import Chunk, NumberedLine

Reader: TypeAlias = Callable[[Iterable[NumberedLine], Context], Iterator[Sentence]]

_SENTENCES = MAX_BAD_IN_A_ROW - 1  # No chunk has enough of them to refuse its file.
_MOST_LINES = 200_000
_UPOS = sorted(UNIVERSAL_TAGS)
_BLANKS = [""] * len(_UPOS)
_CELL = r"[^\t\n]++\t"
_ROW = rf"[0-9]++(?:\t{_CELL}{_CELL}(?:{'|'.join(_UPOS)})\t|[-.]).*+(?:\n|\Z)"
_PLAIN = re.compile(rf"\n*+(?:(?:#.*+\n)*+(?:{_ROW})++(?:\n++|\Z))++")
# Any comment but the two that every sentence has may bear on later sentences.
_OTHER_COMMENT = re.compile(r"\n#(?! text =| sent_id =)(.*)")
_LASTING = re.compile("newdoc|meta::|generator|udpipe_model", re.IGNORECASE)


def cut(
    lines: Iterable[NumberedLine], context: Context, read: Reader
) -> Iterator[Chunk | Sentence]:
    """Chunks of the plain parts, and the sentences of the others."""
    lines = iter(lines)
    while run := _next_run(lines):
        if len(run) == _MOST_LINES:  # It has no blank lines to cut at.
            yield from read(itertools.chain(run, lines), context)
        elif _can_be_read_apart(chunk := Chunk.of(run), context, read):
            yield chunk
            # The context must become what it would be after the whole chunk.
            for sentence in _lasting_sentences(chunk):
                list(read(sentence, context))
            context.take_notes()  # The chunk's own reader gives those.
        else:
            yield from read(run, context)


def _next_run(lines: Iterator[NumberedLine]) -> list[NumberedLine]:
    """The lines of the next sentences, up to a blank line that follows a row."""
    run: list[NumberedLine] = []
    ends = 0
    for line in itertools.islice(lines, _MOST_LINES):
        run.append(line)
        if not line[1] and len(run) > 1 and run[-2][1][:1].isdigit():
            ends += 1
            if ends == _SENTENCES:
                break
    return run


def _can_be_read_apart(chunk: Chunk, context: Context, read: Reader) -> bool:
    maps_every_upos = all(context.translator.universal(_BLANKS, _UPOS, _BLANKS, _BLANKS))
    is_plain = f"{KIND}=" not in chunk.text and _PLAIN.fullmatch(chunk.text)
    if context.follows_bad_sentence or not (maps_every_upos and is_plain):
        return False
    [last] = _sentences_at(chunk, [len(chunk.text.rstrip("\n"))])
    return bool(list(read(last, context.fork())))


def _lasting_sentences(chunk: Chunk) -> Iterator[Chunk]:
    """Those that bear on later ones: by their comments, or by being the last."""
    comments = _OTHER_COMMENT.finditer(f"\n{chunk.text}")
    places = [found.start() for found in comments if _LASTING.search(found[1])]
    return _sentences_at(chunk, [*places, len(chunk.text.rstrip("\n"))])


def _sentences_at(chunk: Chunk, places: Iterable[int]) -> Iterator[Chunk]:
    """The sentences that hold these places in the text, which are in order. Each comes once."""
    text, end = chunk.text, -1
    for place in places:
        if place > end:
            start, end = max(text.rfind("\n\n", 0, place), 0), text.find("\n\n", place)
            end = len(text) if end < 0 else end
            lines = text[start:end]
            # Nothing is reported of these sentences, so their lines need no true numbers.
            yield Chunk(range(lines.count("\n") + 1), lines)
