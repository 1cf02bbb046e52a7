"""Our marks in the MISC column of CoNLL-U."""

import functools
from collections.abc import Sequence
from urllib.parse import unquote

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation
from workbench.formats.context import UNANNOTATED, Context, named_kind
from workbench.formats.records import ParseDetails

KIND = "HtKind"
_TAG, _FINE, _SUBJECT = "HtTag", "HtFine", "HtSubject"
_GAMMA, _CONFIDENCE = "HtGamma", "HtConfidence"
_PREFIXES = tuple(f"{key}=" for key in (KIND, _TAG, _FINE, _SUBJECT, _GAMMA, _CONFIDENCE))


def to_marks(count: int, annotation: Annotation | None, details: ParseDetails | None) -> list[str]:
    """Each word's marks, every one after a bar. The first word has those of the sentence."""
    if annotation is None:
        return [f"|{KIND}={UNANNOTATED}"] + [""] * (count - 1)
    marks = list(map(_tag_marks, annotation.tags, annotation.fine_tags or annotation.tags))
    for index in range(*annotation.subject or (0, 0)):
        is_name = index in annotation.name_words
        role = "Head" if index == annotation.head else "Name" if is_name else "Yes"
        marks[index] += f"|{_SUBJECT}={role}"
    marks[0] += f"|{KIND}={annotation.kind.replace(' ', '-')}"
    if details:
        marks[0] += f"|{_GAMMA}={details.gamma:.4f}|{_CONFIDENCE}={details.confidence:.4f}"
    return marks


@functools.cache
def _tag_marks(tag: str | None, fine: str | None) -> str:
    pairs = {_TAG: tag, _FINE: fine if fine != tag else None}
    return "".join(
        f"|{key}={name.replace('%', '%25').replace('|', '%7C')}"
        for key, name in pairs.items()
        if name
    )


def with_marks(misc: str, marks: str) -> str:
    """A MISC column with these marks in place of any that it had."""
    if "Ht" in misc:
        misc = "|".join(part for part in misc.split("|") if not part.startswith(_PREFIXES)) or "_"
    return (marks[1:] or "_") if misc == "_" else misc + marks


def from_marks(words: Sequence[str], miscs: Sequence[str], context: Context) -> Annotation | None:
    marks = [dict(part.partition("=")[::2] for part in misc.split("|")) for misc in miscs]
    if (kind := marks[0].get(KIND, "")) == UNANNOTATED:
        return None
    given = [unquote(mark.get(_FINE) or mark.get(_TAG, "")) or None for mark in marks]
    roles = {index: mark[_SUBJECT].title() for index, mark in enumerate(marks) if _SUBJECT in mark}
    subject = (min(roles), max(roles) + 1) if roles else None
    if subject and subject[1] - subject[0] != len(roles):
        raise WorkbenchError(f"the words marked {_SUBJECT} must follow each other")
    head = next((index for index, role in roles.items() if role == "Head"), None)
    names = (index for index, role in roles.items() if role == "Name")
    tags = context.translate(words, given)
    return context.annotation(named_kind(kind), tags, subject, head, names)
