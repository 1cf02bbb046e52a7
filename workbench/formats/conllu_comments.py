"""The comments of CoNLL-U: a sentence's text, id and fields, and its document's."""

import re
from collections.abc import Iterable, Sequence

from workbench.corpus.sentence import Metadata, Sentence
from workbench.formats import fields
from workbench.formats.context import Context
from workbench.formats.fields import COMMENT, GLOSS, OF_DOCUMENT, SENTENCE_ID, one_line

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id)?\s*(?:=(.*))?", re.IGNORECASE)
_GLOSS = re.compile(r"^\d+\t.*[\t|]Gloss=([^|\t]*)[^\t]*$")
_OUR_ID = "hypertag-"


def read_comments(lines: Sequence[str], context: Context) -> tuple[str, Metadata]:
    """The text and the fields of a sentence with these lines. It may start a document."""
    named = _named(lines)
    own, of_document = _fields(named, lines)
    starts = [
        found for line in lines if line[0] == "#" and (found := _NEW_DOCUMENT.fullmatch(line))
    ]
    known = context.document_metadata
    if starts:
        context.start_document((starts[-1][1] or "").strip())
    elif any(known.get(name, value) != value for name, value in of_document.items()):
        context.start_document()
    context.describe_document(of_document)
    return next((value.strip() for name, value in named if name.lower() == "text"), ""), own


def _named(lines: Iterable[str]) -> list[tuple[str, str]]:
    return [(m[1], m[2]) for line in lines if line[0] == "#" and (m := COMMENT.fullmatch(line))]


def _fields(
    named: Iterable[tuple[str, str]], lines: Sequence[str]
) -> tuple[dict[str, str], dict[str, str]]:
    own, of_document = fields.by_owner(pair for pair in named if fields.is_field(pair[0]))
    if own.get(SENTENCE_ID, "").startswith(_OUR_ID):
        del own[SENTENCE_ID]
    glosses = [m[1] for line in lines if "Gloss=" in line and (m := _GLOSS.match(line))]
    if glosses:
        own.setdefault(GLOSS, " ".join(glosses))
    return own, of_document


class CommentWriter:
    """Writes the comments of a corpus's sentences in order, each with an id of its own."""

    def __init__(self) -> None:
        self._ids = set[str]()
        self._document: str | None = None

    def comments(self, sentence: Sentence, kept: Sequence[str]) -> list[str]:
        """`kept` are the lines that it came with. A comment is rewritten only if it is outdated."""
        own, of_document = _fields(_named(kept), kept)
        wanted = {**sentence.metadata, SENTENCE_ID: self._unique_id(sentence)}
        changed = {name for name in {*own, *wanted} if own.get(name) != wanted.get(name)}
        document = sentence.document_metadata
        changed_there = {name for name in of_document if of_document[name] != document.get(name)}
        outdated = changed | {OF_DOCUMENT + name for name in changed_there}
        lines = [line for line in kept if line[0] == "#" and _name(line, own) not in outdated]
        new = {name: wanted[name] for name in [SENTENCE_ID, *sentence.metadata] if name in changed}
        lines += fields.comments(new)
        if not kept:
            lines.insert(1, f"# text = {one_line(sentence.written)}")
        if sentence.document == self._document:
            return lines
        missing = {
            name: value for name, value in document.items() if of_document.get(name) != value
        }
        start = next((at for at, line in enumerate(lines) if _NEW_DOCUMENT.fullmatch(line)), None)
        # A treebank that names no documents goes back as it came.
        is_first, self._document = self._document is None, sentence.document
        if start is None and (missing or not is_first or (sentence.document and not kept)):
            name = one_line(sentence.document)
            lines.insert(start := 0, f"# newdoc id = {name}" if name else "# newdoc")
        after = 0 if start is None else start + 1
        return [*lines[:after], *fields.comments(missing, OF_DOCUMENT), *lines[after:]]

    def _unique_id(self, sentence: Sentence) -> str:
        number, given = len(self._ids) + 1, "_".join(sentence.metadata.get(SENTENCE_ID, "").split())
        name = given or f"{_OUR_ID}{number}"
        while name in self._ids:
            name = f"{name}-{number}"
        self._ids.add(name)
        return name


def _name(comment: str, own: Metadata) -> str:
    """The field that a comment holds, with its prefix if it is the document's."""
    name = one_line(found[1]) if (found := COMMENT.fullmatch(comment)) else ""
    if not fields.is_field(name):
        return ""
    return name if name in own else fields.usual_name(name).removeprefix(fields.OF_SENTENCE)
