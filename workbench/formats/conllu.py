"""CoNLL-U and CoNLL-X. A sentence keeps its lines, so that export gives all of them back."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Sentence, Source
from workbench.corpus.treebank import TreeWord, annotate_tree
from workbench.formats.conllu_marks import KIND, from_marks, to_marks, with_marks
from workbench.formats.conllu_rows import cells, plain_line
from workbench.formats.context import Context, excerpt
from workbench.formats.interface import Format, Writer
from workbench.formats.limits import MAX_SENTENCE_LINES
from workbench.formats.records import Line, Record

_FORMAT = "conllu"
_ROW = re.compile(r"\d+\s+\S+\s+\S+\s+\S+\s+\S+\s+\S+\s+(\d+|_)\s+\S+(\s+\S+\s+\S+)?\s*")
_FIRST_ROW = re.compile(r"\s*(?:1|1-\d+|0\.1)\s")
_NOTE = re.compile(r"#\s*(text|newdoc(?: id)?)\s*=(.*)", re.IGNORECASE)
_WARNING = "# hypertag_warning = "
# Relations of CoNLL-X treebanks, Stanford Dependencies and UD 1.
_OLDER_RELATIONS = {
    **dict.fromkeys(("sbj", "subj", "nsubjpass"), "nsubj"),
    "csubjpass": "csubj",
    "dobj": "obj",
    "auxpass": "aux",
    "name": "flat",
}


def looks_like(lines: Sequence[str]) -> bool:
    rows = (line for line in map(plain_line, lines) if "\t" in line or "_" in line)
    return 2 * sum(_ROW.fullmatch(line) is not None for line in rows) >= len(lines)


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for block in _blocks(lines, context):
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
    kept, rows, numbers, text = [], list[list[str]](), [], ""
    for number, line in block:
        context.line = number
        if line[0] == "#":
            kept.append(line)
            if note := _NOTE.match(line):
                if note[1].lower() == "text":
                    text = note[2].strip()
                else:
                    context.document = note[2].strip()
        elif not rows and not line[0].isdigit() and (line[:2].upper() == "ID" or len(block) > 1):
            context.warn(
                number, f"“{excerpt(line)}” is no row of a word, so it is kept as a comment"
            )
            kept.append(f"# {line}")
        else:
            row = cells(line)
            kept.append("\t".join(row))
            if row[0].isdecimal():
                rows.append(row)
                numbers.append(number)
                if int(row[0]) != len(rows):
                    raise WorkbenchError(f"word {row[0]} stands where word {len(rows)} should")
    context.line = block[0][0]
    words = [row[1] for row in rows]
    if rows and f"{KIND}=" in rows[0][9]:
        annotation = from_marks(words, [row[9] for row in rows], context)
    else:
        annotation = _annotation(rows, numbers, context)
    return context.sentence(words, annotation, text, Source(_FORMAT, "\n".join(kept)))


def _annotation(rows: list[list[str]], numbers: list[int], context: Context) -> Annotation | None:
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
    _check_tree(tree)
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


def _check_tree(tree: Sequence[TreeWord]) -> None:
    rooted = {-1}
    for start in range(len(tree)):
        path, index = [], start
        while index not in rooted:
            path.append(index)
            index = tree[index].parent
            if len(path) > len(tree):
                raise WorkbenchError(
                    f"the heads above word {start + 1} form a circle, with no root"
                )
        rooted.update(path)


def write(records: Iterable[Record], id_prefix: str = "") -> Iterator[str]:
    document = None
    for number, (sentence, annotation, details) in enumerate(records, 1):
        marks = to_marks(len(sentence.words), annotation, details)
        if sentence.source and sentence.source.format == _FORMAT:
            comments, rows = _kept_lines(sentence.source.lines, marks)
        else:
            comments = [f"# sent_id = hypertag-{id_prefix}{number}"]
            comments.append(f"# text = {' '.join(sentence.written.split())}")
            if sentence.document and sentence.document != document and not details:
                comments.insert(0, f"# newdoc id = {' '.join(sentence.document.split())}")
            rows = _new_rows(sentence, marks)
        document = sentence.document
        if details and details.warnings:
            comments.append(_WARNING + "; ".join(details.warnings))
        yield "\n".join([*comments, *rows, "\n"])


def _kept_lines(lines: str, marks: list[str]) -> tuple[list[str], list[str]]:
    comments, rows, unused = [], [], iter(marks)
    for line in lines.split("\n"):
        if line.startswith("#"):
            if not line.startswith(_WARNING):
                comments.append(line)
        elif line[: line.find("\t")].isdecimal():
            columns, _, misc = line.rpartition("\t")
            rows.append(f"{columns}\t{with_marks(misc, next(unused))}")
        else:
            rows.append(line)
    return comments, rows


def _new_rows(sentence: Sentence, marks: list[str]) -> list[str]:
    if sentence.text:
        spans = sentence.offsets
        for index in range(len(spans) - 1):
            if spans[index][1] == spans[index + 1][0]:
                marks[index] = "|SpaceAfter=No" + marks[index]
    return [
        f"{number}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{misc[1:] or '_'}"
        for number, (word, misc) in enumerate(zip(sentence.words, marks, strict=True), 1)
    ]


_ABOUT = "Every comment and column that came in, with your marks in MISC"
_WRITER = Writer("CoNLL-U", write, _ABOUT, write_batch=write)
_SUFFIXES = ".conllu .conll .conllx .conllup"
FORMAT = Format("CoNLL-U or CoNLL-X", _SUFFIXES, read, looks_like, corpus=_WRITER, parses=_WRITER)
