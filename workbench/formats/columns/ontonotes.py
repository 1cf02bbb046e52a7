"""CoNLL-2012, as OntoNotes has it: the word is the fourth column, and the tree is in the sixth."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.formats import tokens
from workbench.formats.context import Context
from workbench.formats.fields import SPEAKER, tidy
from workbench.formats.interface import Format
from workbench.formats.penn import tree_sentence
from workbench.formats.records import NumberedLine

_ROW = re.compile(r"\s*\S+\s+\d+\s+\d+\s+\S+\s+\S+\s+(?:(?:\([^\s(*]+)*\*\)*|[-_])(?:\s|$)")
_PROTECTED = {bracket: name for name, bracket in tokens.PENN_BRACKETS.items() if bracket in "()"}


def looks_like(lines: Sequence[str]) -> bool:
    return 2 * sum(_ROW.match(line) is not None for line in lines) > len(lines)


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    for is_row, run in itertools.groupby(lines, lambda line: line[1].lstrip()[:1] not in "#"):
        if is_row:
            block = list(itertools.islice(run, MAX_WORDS + 1))
            with context.sentence_at(block[0][0]):
                if not all(_ROW.match(text) for _, text in block):
                    raise WorkbenchError("a row lacks its document, numbers, word, tag or tree")
                yield _sentence([text.split() for _, text in block], context)


def _sentence(rows: Sequence[Sequence[str]], context: Context) -> Sentence:
    context.enter_document(rows[0][0])
    words = [row[3][1:] if row[3] in ("/.", "/?", "/-") else row[3] for row in rows]
    lemmas = [None if row[6:7] in ([], ["-"], ["_"]) else row[6] for row in rows]
    metadata = tidy([(SPEAKER, "".join(rows[0][9:10]).strip("-_*"))])
    if "(" not in rows[0][5]:  # Some corpora have the columns without the trees.
        tags = context.translate(words, [row[4].strip("-_") and row[4] for row in rows])
        return context.sentence(words, context.tags_only(tags), "", None, metadata, lemmas)
    leaves = (
        row[5].replace("*", f" ({_PROTECTED.get(row[4], row[4])} {_leaf(word)})")
        for word, row in zip(words, rows, strict=True)
    )
    return tree_sentence("".join(leaves), metadata, lemmas, context)


def _leaf(word: str) -> str:
    return _PROTECTED.get(word) or word.replace("(", "-LRB-").replace(")", "-RRB-")


_SUFFIXES = ".gold_conll .auto_conll .v4_gold_conll .v4_auto_conll"
FORMAT = Format("CoNLL-2012", _SUFFIXES, read, re.compile(r"\A#begin document"), looks_like)
