"""The comments of CoNLL-U: a sentence's text, id and fields, and its document's."""

import re
from collections.abc import Iterable, Sequence

from workbench.corpus.sentence import Metadata, Sentence
from workbench.formats import fields
from workbench.formats.context import Context
from workbench.formats.fields import GLOSS, OF_DOCUMENT, OF_SENTENCE, SENTENCE_ID, one_line

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id)?\s*(?:=(.*))?", re.IGNORECASE)
_GLOSS = re.compile(r"^\d+\t.*[\t|]Gloss=([^|\t]*)[^\t]*$")
_TEXT = re.compile(r"#\s*text\s*=(.*)", re.IGNORECASE)
_ID = re.compile(r"#\s*sent_id\s*=")
_GENERATOR = re.compile(
    r"#\s*(?:generator\s*=\s*([^,\s][^,]{0,40})|udpipe_model\s*=)", re.IGNORECASE
)
_OUR_ID = "hypertag-"
_GIVEN_ID = f"# {OF_SENTENCE}{SENTENCE_ID} = "
"""This comment keeps an id that `sent_id`, which must be unique and without spaces, cannot hold."""


def read_comments(lines: Sequence[str], context: Context) -> tuple[str, Metadata]:
    """The text and the fields of a sentence with these lines. It may start a document."""
    own, of_document = fields_of(lines)
    starts = [
        found for line in lines if line[0] == "#" and (found := _NEW_DOCUMENT.fullmatch(line))
    ]
    known = context.document_metadata
    if starts:
        context.start_document((starts[-1][1] or "").strip())
    elif any(known.get(name, value) != value for name, value in of_document.items()):
        context.start_document()
    context.describe_document(of_document)
    return text_of(lines), own


def generator_in(lines: Iterable[str]) -> str:
    """The parser that a comment names, as in `# generator = UDPipe 2, https://…`."""
    return next((one_line(m[1] or "UDPipe") for m in map(_GENERATOR.match, lines) if m), "")


def has_our_id(lines: Iterable[str]) -> bool:
    """Whether an export gave the sentence its id, since it had none."""
    return any(line.startswith(f"# {SENTENCE_ID} = {_OUR_ID}") for line in lines)


def text_of(lines: Iterable[str]) -> str:
    return next((m[1].strip() for line in lines if (m := _TEXT.match(line))), "")


def with_text(comments: Sequence[str], text: str) -> list[str]:
    """The comments, with this text in place of the one that they gave."""
    line = f"# text = {one_line(text)}"
    lines = [line if _TEXT.match(each) else each for each in comments]
    return lines if line in lines else [*lines, line]


def with_id_and_text(comments: Sequence[str], name: str, text: str) -> list[str]:
    """The comments, followed by whichever they lack of the two that every sentence needs."""
    needed = {_ID: f"# sent_id = {name}", _TEXT: f"# text = {' '.join(text.split())}"}
    lacking = (line for pattern, line in needed.items() if not any(map(pattern.match, comments)))
    return [*comments, *lacking]


def fields_of(lines: Sequence[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The fields of a sentence with these lines, and those that they give its document."""
    comments = [line for line in lines if line[0] == "#"]
    own, of_document = fields.by_owner(filter(None, map(fields.field_in, comments)))
    has_given_id = any(line.startswith(_GIVEN_ID) for line in comments)
    if own.get(SENTENCE_ID, "").startswith(_OUR_ID) and not has_given_id:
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

    def comments(self, sentence: Sentence, kept: Sequence[str], is_from_conllu: bool) -> list[str]:
        """`kept` are the comments and the rows with glosses that the sentence came with.

        A comment is rewritten only if it is outdated.
        """
        kept = [line for line in kept if not line.startswith(_GIVEN_ID)]
        own, of_document = fields_of(kept)
        unique, given = self._unique_id(sentence), sentence.metadata.get(SENTENCE_ID)
        wanted = {SENTENCE_ID: "", **sentence.metadata} | {SENTENCE_ID: unique}
        lines = _updated(
            [_renamed(line, sentence.document) for line in kept if line[0] == "#"], own, wanted
        )
        if given and (given != unique or given.startswith(_OUR_ID)):
            lines.append(_GIVEN_ID + given)
        if not is_from_conllu:
            lines.insert(1, f"# text = {one_line(sentence.written)}")
        if sentence.document == self._document:
            return lines
        is_first, self._document = self._document is None, sentence.document
        described = _updated(lines, of_document, sentence.document_metadata, OF_DOCUMENT)
        # A treebank that names no documents goes back as it came.
        needs_name = (
            described != lines or not is_first or (sentence.document and not is_from_conllu)
        )
        if needs_name and not any(map(_NEW_DOCUMENT.fullmatch, lines)):
            name = one_line(sentence.document)
            described.insert(0, f"# newdoc id = {name}" if name else "# newdoc")
        return described

    def _unique_id(self, sentence: Sentence) -> str:
        number, given = len(self._ids) + 1, "_".join(sentence.metadata.get(SENTENCE_ID, "").split())
        name = given or f"{_OUR_ID}{number}"
        while name in self._ids:
            name = f"{name}-{number}"
        self._ids.add(name)
        return name


def _renamed(comment: str, document: str) -> str:
    """An import renames a document if another file has given the project one of that name."""
    named = _NEW_DOCUMENT.fullmatch(comment)
    is_outdated = named and document and one_line(named[1] or "") not in ("", one_line(document))
    return f"# newdoc id = {one_line(document)}" if is_outdated else comment


def _updated(comments: Sequence[str], old: Metadata, new: Metadata, prefix: str = "") -> list[str]:
    """The comments with each changed field rewritten in its place, or dropped, or added."""
    changed = {name: new.get(name) for name in (*new, *old) if old.get(name) != new.get(name)}
    if not changed:
        return list(comments)
    lines = []
    for line in comments:
        name = _field_name(line, old, prefix)
        if name not in changed:
            lines.append(line)
        elif value := changed.pop(name):
            lines += fields.comments({name: value}, prefix)
    return [*lines, *fields.comments(fields.tidy(changed.items()), prefix)]


def _field_name(comment: str, known: Metadata, prefix: str) -> str:
    """The field with this prefix that a comment holds, if any."""
    name, _ = fields.field_in(comment) or ("", "")
    if name.lower().startswith(OF_DOCUMENT) != bool(prefix):
        return ""
    if prefix or name in known:
        return name[len(prefix) :]
    return fields.usual_name(name).removeprefix(OF_SENTENCE)
