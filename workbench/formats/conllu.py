"""CoNLL-U and its forerunners."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.alignment import multiword_offsets, written_forms
from workbench.corpus.analysis import Analysis, check_governors
from workbench.corpus.folding import composed
from workbench.corpus.sentence import Annotation, Sentence, Source
from workbench.corpus.treebank import annotate_tree, relation_and_subtype, tree_from_columns
from workbench.formats.conllu_blocks import Block, mended_block, sentence_lines, tidy_block
from workbench.formats.conllu_chunks import cut
from workbench.formats.conllu_columns import DECLARATION, in_ten_columns, wide_layout
from workbench.formats.conllu_comments import (
    CommentWriter,
    generator_in,
    has_our_id,
    read_comments,
    with_id_and_text,
)
from workbench.formats.conllu_marks import KIND, are_our_parse, from_marks, to_marks
from workbench.formats.conllu_rows import plain_line
from workbench.formats.conllu_source import (
    CONLLU,
    FORM,
    MISC,
    cleared,
    columns_of,
    comments_and_rows,
)
from workbench.formats.context import OUR_PARSER, UNANNOTATED, UNNAMED_PARSER, Context, excerpt
from workbench.formats.fields import SENTENCE_ID
from workbench.formats.inputs import PERSON
from workbench.formats.interface import Format, Writer
from workbench.formats.records import Chunk, NumberedLine, ParsedBatch, Record

_ROW = re.compile(r"\d+\s+\S+\s+\S+\s+\S+\s+\S+\s+\S+\s+(\d+|_)\s+\S+(\s+\S+\s+\S+)?\s*")
_WARNING = "# hypertag_warning = "


def looks_like(lines: Sequence[str]) -> bool:
    rows = (line for line in map(plain_line, lines) if "\t" in line or "_" in line)
    return 2 * sum(_ROW.fullmatch(line) is not None for line in rows) >= len(lines) or bool(
        wide_layout(lines)
    )


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    if isinstance(lines, Chunk):
        return _read_chunk(lines, context)
    return _read_lines(in_ten_columns(lines), context)


def _cut(lines: Iterable[NumberedLine], context: Context) -> Iterator[Chunk | Sentence]:
    return cut(in_ten_columns(lines), context, _read_lines)


def _read_chunk(chunk: Chunk, context: Context) -> Iterator[Sentence]:
    for paragraph in chunk.paragraphs():
        if block := tidy_block(paragraph):
            with context.sentence_at(paragraph.numbers[0]):
                yield _sentence(block, context)
        else:
            yield from _read_lines(paragraph, context)


def _read_lines(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    for own in sentence_lines(lines, context):
        with context.sentence_at(own[0][0]):
            yield _sentence(mended_block(own, context), context)


def _sentence(block: Block, context: Context) -> Sentence:
    table, described, tokens = block.table, block.described, block.tokens
    text, metadata = read_comments(described, context)
    words, annotation = table[FORM], None
    if words and not context.words_only:
        columns = columns_of(table)
        if _is_read_by_marks(table, described, context):
            annotation = from_marks(words, table[MISC], columns, context)
        else:
            annotation = annotate_table(table, columns, block.numbers, context)
        table = cleared(table, columns)
    if context.language.is_english:  # Its clitics are spelled out, and have offsets of their own.
        tokens = [token for token in tokens if token[2] != "".join(words[slice(*token[:2])])]
    if tokens and not text:
        text = " ".join(written_forms(words, tokens)[0])
    offsets = multiword_offsets(text, words, tokens) if tokens else None
    source = Source(CONLLU, block.text_with(table))
    return context.sentence(words, annotation, text, source, metadata, offsets=offsets)


def _is_read_by_marks(
    table: Sequence[Sequence[str]], comments: Sequence[str], context: Context
) -> bool:
    """Whether our marks hold the analysis. It also reports who made that.

    Another parser fills in the columns of an export, and leaves our marks as they were. A
    treebank's sentence whose annotation was cleared looks the same, but has an id of its own.
    """
    first, is_ours = table[MISC][0], are_our_parse(table[MISC][0])
    context.generator = generator_in(comments) or context.generator
    _, _, _, upos, _, _, heads, *_ = table
    if f"{KIND}={UNANNOTATED}" in first and "_" not in (*upos, *heads) and has_our_id(comments):
        context.generator = context.generator or UNNAMED_PARSER
    context.made_by(context.generator or (OUR_PARSER if is_ours else PERSON))
    said = context.choices.made_by
    is_by_another = said != PERSON and (context.generator or (said and not is_ours))
    return f"{KIND}=" in first and not is_by_another


def annotate_table(
    table: Sequence[Sequence[str]],
    columns: dict[str, Any],
    numbers: Sequence[int],
    context: Context,
) -> Annotation | None:
    """The annotation that the ten columns of a sentence's words imply, by their tags and tree.

    `columns` are what `columns_of` made of the table, and `numbers` are the words' lines.
    """
    _, forms, lemmas, upos, xpos, feats, heads, relations, *_ = table
    has_heads, governors = heads.count("_") < len(heads), columns.get("governors")
    if has_heads and not (governors and "".join(heads).isdecimal()):
        for head, number in zip(heads, numbers, strict=True):
            if not (head.isdecimal() and len(head) < 6 and int(head) <= len(heads)):
                context.line = number
                raise WorkbenchError(f"the head “{excerpt(head)}” is no word of the sentence")
    upos = list(map(str.upper, upos))
    tags = context.translator.universal(forms, upos, xpos, feats)
    if None in tags:
        _tag_by_xpos(forms, upos, xpos, tags, context)
    names, subtypes = zip(*map(relation_and_subtype, relations), strict=True)
    if not has_heads or names.count("_") == len(names):
        return context.tags_only(tags, **columns)
    if not governors:  # The heads form a circle, and this says where.
        check_governors(governors := tuple(int(head) - 1 for head in heads))
    tree = tree_from_columns(forms, upos, xpos, feats, governors, names, subtypes, lemmas)
    return annotate_tree(context.tagset, tree, tags, **columns)


def _tag_by_xpos(
    forms: Sequence[str],
    upos: list[str],
    xpos: Sequence[str],
    tags: list[str | None],
    context: Context,
) -> None:
    """Fill in the tags that UPOS did not give, and the UPOS of verbs, which the kind needs."""
    given = [
        None if tag else next((other for other in others if other != "_"), None)
        for tag, *others in zip(tags, xpos, upos, strict=True)
    ]
    for index, tag in enumerate(context.translate(forms, given)):
        tags[index] = tags[index] or tag
        if tag in context.translator.members("verb"):
            upos[index] = "VERB"


def write_corpus(records: Iterable[Record]) -> Iterator[str]:
    writer = CommentWriter()
    for sentence, annotation in records:
        if sentence.has_checked_arcs and SENTENCE_ID not in sentence.metadata:
            annotation = sentence.annotation  # As “unannotated”, its tree would seem a parser's.
        comments, rows = _lines(sentence, to_marks(len(sentence.words), annotation, None))
        glossed = [row for row in rows if "Gloss=" in row]
        comments = writer.comments(sentence, comments + glossed, _is_from_conllu(sentence))
        yield "\n".join([*comments, *rows, "\n"])


def write_parses(batch: ParsedBatch) -> Iterator[str]:
    for number, (sentence, annotation, details) in enumerate(batch.one_by_one(), 1):
        tree = annotation if annotation.governors else None
        marks = to_marks(len(sentence.words), annotation, details)
        comments, rows = _lines(sentence, marks, tree)
        if not _is_from_conllu(sentence):
            comments = []
        if tree or not _is_from_conllu(sentence):
            name = f"hypertag-{batch.number + 1}-{number}"
            comments = with_id_and_text(comments, name, sentence.written)
        if details.warnings:
            comments.append(_WARNING + "; ".join(details.warnings))
        text = "\n".join([*comments, *rows, "\n"])
        yield composed(text) if tree else text  # A valid treebank has its accents composed.


def _is_from_conllu(sentence: Sentence) -> bool:
    return sentence.source is not None and sentence.source.format == CONLLU


def _lines(
    sentence: Sentence, marks: list[str], parsed: Analysis | None = None
) -> tuple[list[str], list[str]]:
    """The comments that the sentence came with, and its rows with the marks.

    An old warning or generator would be untrue of what is written now, and is left out.
    """
    comments, rows = comments_and_rows(sentence, marks, parsed)
    kept = [line for line in comments if not (line.startswith(_WARNING) or generator_in([line]))]
    return kept, rows


_ABOUT = "For treebanks: trees, and every comment and column that came in"
FORMAT = Format(
    "CoNLL-U or CoNLL-X",
    ".conllu .conll .conllx .conllup .cupt .conll08 .conll09",
    read,
    signature=DECLARATION,
    looks_like=looks_like,
    cut=_cut,
    corpus=Writer("CoNLL-U", write_corpus, _ABOUT),
    parses=Writer("CoNLL-U", write_parses),
)
