"""Penn Treebank brackets: trees are read here, and searched for their spans in `phrases`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Metadata, Sentence
from workbench.formats import tokens
from workbench.formats.context import Context, excerpt
from workbench.formats.fields import SENTENCE_ID
from workbench.formats.historical_tags import penn_tag
from workbench.formats.interface import Format
from workbench.formats.limits import MAX_NESTING, MAX_SENTENCE_CHARACTERS
from workbench.formats.phrases import Phrase, annotate
from workbench.formats.records import NumberedLine

_PART = re.compile(r"[()]|[^\s()]+")
_BARE_BRACKET = re.compile(r"\((-[LR]RB-) +[()]\)")  # as a word, where -LRB- or -RRB- should be
_OPENING = re.compile(
    r"\(\s*+(?:(?:ROOT|TOP|S\w{0,4}|FRAG|INTJ|X|[A-Z]{1,3}P)(?:-\S*)?\s*+)?\(\s*+[\w$=.,:`'-]++[\s(]",
    re.IGNORECASE,
)
_NEW_TREE = re.compile(r"\s*\(\s*(?:\(|(?:ROOT|TOP)\b)", re.IGNORECASE)
_NOT_TEXT = frozenset(("-NONE-", "ID", "CODE", "METADATA", "LB", "-DFL-"))
_TRACE = re.compile(r"\*(?:[A-Za-z?]+\*)?(?:-(\d+))?|0")
_WITH_LEMMA = re.compile(r"(.+?)-(.+)")
# The notes of CorpusSearch, which repeat the sentence and count the hits.
_NOTE_MARKS = {"/*": True, "/~*": True, "*/": False, "*~/": False}


@dataclass
class _Tree:
    root: Phrase
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    id: str = ""


def looks_like(lines: Sequence[str]) -> bool:
    text = " ".join(line[:2_000] for line in lines)
    return bool(_OPENING.search(text)) and 4 * text.count("(") > len(text.split())


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    for number, parts in _trees(_without_notes(lines), context):
        with context.sentence_at(number):
            tree = _build(parts)
            if tree.words and not any(c.children or c.is_phrasal for c in tree.root.children):
                context.warn(number, f"“{excerpt(' '.join(parts))}” lies outside any tree")
            elif tree.words:
                yield _sentence(tree, {}, context)


def tree_sentence(
    brackets: str, metadata: Metadata, lemmas: Sequence[str | None], context: Context
) -> Sentence:
    """The sentence of one tree that another format holds."""
    return _sentence(_build(_PART.findall(brackets)), metadata, context, lemmas)


def _sentence(
    tree: _Tree, metadata: Metadata, context: Context, lemmas: Sequence[str | None] = ()
) -> Sentence:
    words, tags = tree.words, tree.tags
    if tree.id or any(phrase.label[:3] == "IP-" for phrase in tree.root.walk()):
        tags = list(map(penn_tag, tags))
        # The Icelandic corpus joins each word to its lemma, and marks clitics with $.
        pairs = [found.groups() for word in words if (found := _WITH_LEMMA.fullmatch(word))]
        if len(pairs) == len(words) > 1:
            words, lemmas = [word for word, _ in pairs], [lemma for _, lemma in pairs]
        words = [word.strip("$@") or word for word in words]  # emended, or split from another
    annotation = annotate(tree.root, words, context.translate(words, tags), context)
    metadata = {**metadata, SENTENCE_ID: tree.id} if tree.id else metadata
    return context.sentence(words, annotation, metadata=metadata, lemmas=lemmas)


def _without_notes(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    in_note = False
    for line in lines:
        if (mark := line[1].strip()) in _NOTE_MARKS:
            in_note = _NOTE_MARKS[mark]
        elif not in_note:
            yield line


def _trees(lines: Iterable[NumberedLine], context: Context) -> Iterator[tuple[int, list[str]]]:
    """Each tree's parts. One that is never closed ends where the next evidently begins."""
    parts: list[str] = []
    first = depth = 0
    margin_begins = False  # It does where trees are indented, or take a line each.
    for number, line in lines:
        if depth and _begins_tree(line, margin_begins, parts):
            yield first, parts
            depth = 0
        if not depth and not line.lstrip().startswith("(") and not _OPENING.search(line):
            if line.strip() and not line.lstrip().startswith(("*", "#", ";", "%", "<")):
                context.warn(number, f"“{excerpt(line)}” lies outside any tree")
            continue
        margin_begins = margin_begins or (depth > 0 and line[:1].isspace() and bool(line.strip()))
        if "RB- " in line:
            line = _BARE_BRACKET.sub(r"(\1 \1)", line)
        for part in _PART.findall(line):
            if not depth:
                if part == ")" and parts and line.count(")") > line.count("("):
                    context.warn(number, "a closing bracket is left over; check the tree before it")
                if part != "(":
                    continue
                first, parts = number, []
            depth += (part == "(") - (part == ")")
            if len(parts) < MAX_SENTENCE_CHARACTERS:
                parts.append(part)
            if not depth:
                margin_begins = first == number
                yield first, parts
    if depth:
        yield first, parts


def _begins_tree(line: str, margin_begins: bool, parts: list[str]) -> bool:
    after_stop = "." in parts[-5:] and line[:2].upper() == "(S"
    return after_stop or (margin_begins and line[:1] == "(") or _NEW_TREE.match(line) is not None


def _build(parts: list[str]) -> _Tree:
    """The tree, whose empty elements are gaps, with its words and their tags."""
    tree = _Tree(Phrase("", 0))
    stack = [tree.root]
    for previous, part in zip(["", *parts], parts, strict=False):
        if part == "(":
            stack.append(Phrase("", len(tree.words)))
            if len(stack) > MAX_NESTING + 1:
                raise WorkbenchError(f"brackets nest deeper than the limit of {MAX_NESTING}")
        elif part == ")":
            if len(stack) == 1:
                raise WorkbenchError("the tree has a closing bracket too many")
            phrase = stack.pop()
            phrase.end = len(tree.words)
            (stack[-1].children if phrase.end > phrase.start else stack[-1].gaps).append(phrase)
            stack[-1].trace = stack[-1].trace or phrase.trace
        elif previous == "(":
            stack[-1].label = part.upper()
        else:
            _add_leaf(part, stack, tree)
    if len(stack) > 1:
        raise WorkbenchError("the tree that begins here lacks a closing bracket")
    return tree


def _add_leaf(word: str, stack: Sequence[Phrase], tree: _Tree) -> None:
    phrase, trace = stack[-1], _TRACE.fullmatch(word)
    if trace and not _is_written(word, phrase):
        phrase.trace = trace[1] or ""
    elif phrase.label == "ID":
        tree.id = word
    elif _NOT_TEXT.isdisjoint(each.label for each in stack):
        tree.words.append(tokens.PENN_BRACKETS.get(word.upper()) or tokens.unescape(word))
        # In a skeleton tree, words stand straight under their phrases and have no tags.
        tree.tags.append("" if phrase.is_phrasal else phrase.label)


def _is_written(word: str, phrase: Phrase) -> bool:
    """Whether what looks like a trace is the number 0, or an asterisk of the text."""
    if word == "0":
        return phrase.category in ("CD", "NUM", "LS", "NN", "NNP", "JJ", "SYM", "QP")
    return word == "*" and phrase.label in ("SYM", "NFP", "LS", "NN", ":", ".", ",")


_SUFFIXES = ".mrg .ptb .penn .tree .trees .prd .psd .parse"
FORMAT = Format("Penn Treebank", _SUFFIXES, read, looks_like=looks_like)
