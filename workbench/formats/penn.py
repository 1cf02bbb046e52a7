"""Penn Treebank brackets: trees are read here, and searched for their subjects in `phrases`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats import tokens
from workbench.formats.context import Context, excerpt
from workbench.formats.interface import Format
from workbench.formats.limits import MAX_NESTING, MAX_SENTENCE_CHARACTERS
from workbench.formats.phrases import Phrase, annotate
from workbench.formats.records import Line

_PART = re.compile(r"[()]|[^\s()]+")
_BARE_BRACKET = re.compile(r"\((-[LR]RB-) +[()]\)")  # as a word, where -LRB- or -RRB- should be
_OPENING = re.compile(
    r"\(\s*+(?:(?:ROOT|TOP|S\w{0,4}|FRAG|INTJ|X|[A-Z]{1,3}P)(?:-\S*)?\s*+)?\(\s*+[\w$=.,:`'-]++[\s(]",
    re.IGNORECASE,
)
_NEW_TREE = re.compile(r"\s*\(\s*(?:\(|(?:ROOT|TOP)\b)", re.IGNORECASE)
_EMPTY_TAGS = ("-NONE-", "ID", "CODE")
_TRACE = re.compile(r"\*(?:[A-Z?]+\*)?(?:-\d+)?")


def looks_like(lines: Sequence[str]) -> bool:
    text = " ".join(line[:2_000] for line in lines)
    return bool(_OPENING.search(text)) and 4 * text.count("(") > len(text.split())


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    for number, parts in _trees(lines, context):
        with context.sentence_at(number):
            tree, words, tags = _build(parts)
            if words and not (tree.children[0].children or tree.children[0].is_phrasal):
                context.warn(number, f"“{excerpt(' '.join(parts))}” lies outside any tree")
            elif words:
                annotation = annotate(tree, words, context.translate(words, tags), context)
                yield context.sentence(words, annotation)


def _trees(lines: Iterable[Line], context: Context) -> Iterator[tuple[int, list[str]]]:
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


def _is_empty(word: str, phrase: Phrase) -> bool:
    return phrase.label in _EMPTY_TAGS or bool(_TRACE.fullmatch(word) and phrase.is_phrasal)


def _build(parts: list[str]) -> tuple[Phrase, list[str], list[str]]:
    """The tree, without its empty elements, and its words and their tags."""
    words: list[str] = []
    tags: list[str] = []
    stack = [Phrase("", 0)]
    for previous, part in zip(["", *parts], parts, strict=False):
        if part == "(":
            stack.append(Phrase("", len(words)))
            if len(stack) > MAX_NESTING + 1:
                raise WorkbenchError(f"brackets nest deeper than the limit of {MAX_NESTING}")
        elif part == ")":
            phrase = stack.pop()
            phrase.end = len(words)
            if phrase.end > phrase.start:
                stack[-1].children.append(phrase)
        elif previous == "(":
            stack[-1].label = part.upper()
        elif not _is_empty(part, stack[-1]):
            words.append(tokens.PENN_BRACKETS.get(part.upper()) or tokens.unescape(part))
            # In a skeleton tree, words stand straight under their phrases and have no tags.
            tags.append("" if stack[-1].is_phrasal else stack[-1].label)
    if len(stack) > 1:
        raise WorkbenchError("the tree that begins here lacks a closing bracket")
    return stack[0], words, tags


FORMAT = Format("Penn Treebank", ".mrg .ptb .penn .tree .trees .prd .psd", read, looks_like)
