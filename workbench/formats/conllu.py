"""CoNLL-U and its forerunners."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.alignment import multiword_offsets, written_forms
from workbench.corpus.analysis import check_governors
from workbench.corpus.sentence import Annotation, Sentence, Source
from workbench.corpus.treebank import TreeWord, annotate_tree
from workbench.formats.conllu_columns import DECLARATION, in_ten_columns, wide_layout
from workbench.formats.conllu_comments import CommentWriter, read_comments, text_of
from workbench.formats.conllu_marks import KIND, from_marks, to_marks, with_marks
from workbench.formats.conllu_rows import cells, has_own_quotes, plain_line
from workbench.formats.conllu_source import CONLLU, MISC, rows_of, source_lines, take_columns
from workbench.formats.context import Context, excerpt
from workbench.formats.interface import Format, Writer
from workbench.formats.limits import MAX_SENTENCE_LINES
from workbench.formats.records import Line, Record

_ROW = re.compile(r"\d+\s+\S+\s+\S+\s+\S+\s+\S+\s+\S+\s+(\d+|_)\s+\S+(\s+\S+\s+\S+)?\s*")
_FIRST_ROW = re.compile(r"\s*(?:1|1-\d+|0\.1)\s")
_WARNING = "# hypertag_warning = "
# Relations of CoNLL-X treebanks, Stanford Dependencies and UD 1.
_OLDER_RELATIONS = {
    **dict.fromkeys(("sbj", "subj", "sb", "nsubjpass"), "nsubj"),
    "csubjpass": "csubj",
    **dict.fromkeys(("dobj", "oa"), "obj"),
    "auxpass": "aux",
    "name": "flat",
}


def looks_like(lines: Sequence[str]) -> bool:
    rows = (line for line in map(plain_line, lines) if "\t" in line or "_" in line)
    return 2 * sum(_ROW.fullmatch(line) is not None for line in rows) >= len(lines) or bool(
        wide_layout(lines)
    )


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for block in _blocks(in_ten_columns(lines), context):
        with context.sentence_at(block[0][0]):
            yield _sentence(block, context)


def _blocks(lines: Iterable[Line], context: Context) -> Iterator[list[Line]]:
    """Each sentence's lines. Comments that stand alone go with the next sentence."""
    block: list[Line] = []
    rows_end, has_words = 0, False
    for number, line in lines:
        line = plain_line(line)
        restarts = has_words and line.startswith(("0", "1")) and _FIRST_ROW.match(line)
        if restarts or (rows_end and not line):
            whole, block = block[:rows_end], block[rows_end:]
            yield whole
            rows_end, has_words = 0, False
            if restarts:
                start = block[0][0] if block else number
                context.warn(start, "a blank line is missing before this sentence")
        if not line or len(block) > MAX_SENTENCE_LINES:
            continue
        block.append((number, line))
        if line[0] != "#":
            rows_end, has_words = len(block), has_words or line.split(None, 1)[0].isdecimal()
    if rows_end or len(block) > MAX_SENTENCE_LINES:
        yield block


def _sentence(block: list[Line], context: Context) -> Sentence:
    if len(block) > MAX_SENTENCE_LINES:
        raise WorkbenchError(f"the sentence runs on past the limit of {MAX_SENTENCE_LINES:,} lines")
    kept, rows, numbers, tokens = [], list[list[str]](), [], []
    lines = [line for _, line in block]
    own_quotes = has_own_quotes(lines, text_of(lines))
    for number, line in block:
        context.line = number
        if line[0] == "#":
            kept.append(line)
        elif not rows and not line[0].isdigit() and (line[:2].upper() == "ID" or len(block) > 1):
            context.warn(
                number, f"“{excerpt(line)}” is no row of a word, so it is kept as a comment"
            )
            kept.append(f"# {line}")
        else:
            row = cells(line, own_quotes)
            kept.append("\t".join(row))
            if row[0].isdecimal():
                rows.append(row)
                numbers.append(number)
                if int(row[0]) != len(rows):
                    raise WorkbenchError(f"word {row[0]} stands where word {len(rows)} should")
            elif "-" in row[0]:
                first, last = map(int, row[0].split("-"))
                tokens.append((first - 1, last, row[1]))
    context.line = block[0][0]
    text, metadata = read_comments(kept, context)
    words = [row[1] for row in rows]
    annotation, columns, rest = None, dict[str, Any](), "\n".join(kept)
    if not context.words_only:
        columns, rest = take_columns(kept, len(rows))
        if rows and f"{KIND}=" in rows[0][9]:
            annotation = from_marks(words, [row[9] for row in rows], context)
        else:
            annotation = annotate_rows(rows, numbers, context)
    if context.language.is_english:  # Its clitics are spelled out, and have offsets of their own.
        tokens = [token for token in tokens if token[2] != "".join(words[slice(*token[:2])])]
    if tokens and not text:
        text = " ".join(written_forms(words, tokens)[0])
    offsets = multiword_offsets(text, words, tokens) if tokens else None
    source = Source(CONLLU, rest)
    return context.sentence(words, annotation, text, source, metadata, offsets=offsets, **columns)


def annotate_rows(
    rows: Sequence[Sequence[str]], numbers: Sequence[int], context: Context
) -> Annotation | None:
    """What the tags and the tree of words in ten columns imply. `numbers` are their lines."""
    has_tree = any(row[6] != "_" for row in rows)
    tree = []
    for row, number in zip(rows, numbers, strict=True):
        head, (relation, _, subtype) = row[6], row[7].lower().partition(":")
        if has_tree and not (head.isdecimal() and len(head) < 6 and int(head) <= len(rows)):
            context.line = number
            raise WorkbenchError(f"the head “{excerpt(head)}” is no word of the sentence")
        relation = _OLDER_RELATIONS.get(relation, relation)
        parent = int(head) - 1 if has_tree else -1
        tree.append(TreeWord(row[1], row[3].upper(), row[4], row[5], parent, relation, subtype))
    tags = list(map(context.translator.universal, tree))
    if None in tags:
        _tag_by_xpos(tree, tags, context)
    if not has_tree or all(word.relation == "_" for word in tree):
        return context.tags_only(tags)
    check_governors(tuple(word.parent for word in tree))
    return annotate_tree(context.tagset, tree, tags)


def _tag_by_xpos(tree: list[TreeWord], tags: list[str | None], context: Context) -> None:
    """Fill in the tags that UPOS did not give, and the UPOS of verbs, which the kind needs."""
    given = [
        None if tag else next((other for other in (word.xpos, word.upos) if other != "_"), None)
        for word, tag in zip(tree, tags, strict=True)
    ]
    for index, tag in enumerate(context.translate([word.form for word in tree], given)):
        tags[index] = tags[index] or tag
        if tag in context.translator.members("verb"):
            tree[index] = tree[index]._replace(upos="VERB")


def write_corpus(records: Iterable[Record]) -> Iterator[str]:
    writer = CommentWriter()
    for sentence, annotation, _ in records:
        kept, rows = _lines(sentence, to_marks(len(sentence.words), annotation, None))
        yield "\n".join([*writer.comments(sentence, kept), *rows, "\n"])


def write_parses(records: Iterable[Record], id_prefix: str = "") -> Iterator[str]:
    for number, (sentence, annotation, details) in enumerate(records, 1):
        kept, rows = _lines(sentence, to_marks(len(sentence.words), annotation, details))
        comments = [line for line in kept if line[0] == "#"]
        if not kept:
            comments = [f"# sent_id = hypertag-{id_prefix}{number}"]
            comments.append(f"# text = {' '.join(sentence.written.split())}")
        if details and details.warnings:
            comments.append(_WARNING + "; ".join(details.warnings))
        yield "\n".join([*comments, *rows, "\n"])


def _lines(sentence: Sentence, marks: list[str]) -> tuple[list[str], list[str]]:
    """The lines that the sentence came with, if any, and its rows with these marks."""
    lines, rows, unused = source_lines(sentence), [], iter(marks)
    for row in rows_of(sentence):
        if row[0].isdecimal():
            row[MISC] = with_marks(row[MISC], next(unused))
        if row[0][0] != "#":
            rows.append("\t".join(row))
    return [line for line in lines if not line.startswith(_WARNING)], rows


_ABOUT = "Every comment and column that came in, with your marks in MISC"
FORMAT = Format(
    "CoNLL-U or CoNLL-X",
    ".conllu .conll .conllx .conllup .cupt .conll08 .conll09",
    read,
    signature=DECLARATION,
    looks_like=looks_like,
    corpus=Writer("CoNLL-U", write_corpus, _ABOUT),
    parses=Writer("CoNLL-U", write_parses, write_batch=write_parses),
)
