"""Markdown. Emphasis, addresses, pictures and blocks of code are no text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.documents.html import tree_sentences
from workbench.formats.interface import Format
from workbench.formats.markup import parse_html
from workbench.formats.records import NumberedLine

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\n(\w[\w -]*[:=].*?)\n(?:\1|\.\.\.) *$", re.DOTALL | re.MULTILINE
)
_FIELD = re.compile(r"""^(\w[\w -]*?) *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)
_NOTE_LABEL = re.compile(r"^\[\^[^\]\s]{1,40}\]: *", re.MULTILINE)
_NOTE_MARK_OR_TASK = re.compile(r"\[\^[^\]\s]{1,40}\]|(?<=[-*+] )\[[ xX]\] ")
_FORMULA = re.compile(r"^\$\$[^$]*\$\$ *$", re.MULTILINE)
_TELLING = re.compile(r"\]\((?:https?:|\.?/)|(?<![\w*])\*\*\w[^*]{0,80}\*\*(?!\*)")


def looks_like(lines: Sequence[str]) -> bool:
    return 10 * sum(_TELLING.search(line) is not None for line in lines) >= len(lines)


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    from markdown_it import MarkdownIt

    text = context.whole_text(lines)
    if front := _FRONT_MATTER.match(text):
        context.describe_document(dict(_FIELD.findall(front[2])))
        text = text[front.end() :]
    # A note becomes a list's item, so that its indented paragraphs are not taken for code.
    text = _NOTE_MARK_OR_TASK.sub("", _NOTE_LABEL.sub("\n-   ", _FORMULA.sub("", text)))
    parser = MarkdownIt("commonmark", {"breaks": context.choices.lines == "sentences"})
    page = parser.enable(["table", "strikethrough"]).render(text)
    return tree_sentences(parse_html(page, context.file), context)


FORMAT = Format("Markdown", ".md .markdown .rmd .qmd", read, looks_like=looks_like)
