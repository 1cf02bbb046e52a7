"""The subject, head, kind and tags that a Universal Dependencies tree implies."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.corpus.sentence import Annotation, Kind, Span
from workbench.corpus.tagset import Tagset

_SUBJECT_RELATIONS = ("nsubj", "csubj", "expl")
_QUESTION_REACH = 3


class TreeWord(NamedTuple):
    form: str
    upos: str
    xpos: str
    feats: str
    parent: int  # counted from 0; -1 for the root
    relation: str  # without its subtype


def ud_tag(tagset: Tagset, word: TreeWord) -> str | None:
    """The tag or fine tag of the first mapping that fits."""
    lower, feats = word.form.lower(), word.feats.split("|")
    for row in tagset.ud:
        if (
            (not row.upos or word.upos in row.upos)
            and (not row.xpos or word.xpos in row.xpos)
            and (not row.words or lower in row.words)
            and all(feature in feats for feature in row.feats)
        ):
            return row.tag
    return None


def is_question(words: Sequence[str]) -> bool:
    return "?" in "".join(words[-_QUESTION_REACH:])


def annotate_tree(
    tagset: Tagset, tree: Sequence[TreeWord], tags: Sequence[str | None]
) -> Annotation:
    """The tree's annotation, given each word's tag or fine tag."""
    children: dict[int, list[int]] = {}
    for index, word in enumerate(tree):
        children.setdefault(word.parent, []).append(index)
    root = children[-1][0]
    dependents = children.get(root, [])
    head = next((i for i in dependents if tree[i].relation in _SUBJECT_RELATIONS), None)
    verbs = [i for i in dependents if tree[i].relation in ("aux", "cop")]
    if tree[root].upos in ("VERB", "AUX"):
        verbs.append(root)

    if is_question([word.form for word in tree]):
        kind = Kind.QUESTION
    elif head is None:
        kind = Kind.NO_SUBJECT
    elif not verbs:
        kind = Kind.VERBLESS
    else:
        kind = Kind.INVERTED if min(verbs) < head else Kind.DECLARATIVE
    below_head = children.get(head, []) if head is not None else []
    return Annotation(
        kind,
        tags=tuple(tagset.coarse[tag] if tag else None for tag in tags),
        subject=None if head is None else _span(tree, children, head),
        head=head,
        fine_tags=tuple(tag if tag in tagset.fine_names else None for tag in tags),
        name_words=tuple(i for i in below_head if tree[i].relation == "flat"),
    )


def _span(tree: Sequence[TreeWord], children: dict[int, list[int]], head: int) -> Span:
    descendants, unvisited = set(), [head]
    while unvisited:
        descendants.add(index := unvisited.pop())
        unvisited += children.get(index, [])
    first = last = head
    while first - 1 in descendants:
        first -= 1
    while last + 1 in descendants:
        last += 1
    while first < head and not any(map(str.isalnum, tree[first].form)):
        first += 1
    while last > head and not any(map(str.isalnum, tree[last].form)):
        last -= 1
    return first, last + 1
