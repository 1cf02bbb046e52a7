"""The spans, kind and tags that a Universal Dependencies tree implies."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from workbench.corpus.analysis import Analysis, Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import (
    CLAUSE_LABELS,
    MAIN_CLAUSE,
    OBJECT,
    SUBJECT,
    VERB,
    LabelledSpan,
    Span,
    Spans,
    in_order,
)
from workbench.corpus.tagset import Tagset
from workbench.corpus.tokens import has_letter_or_digit

UNIVERSAL_RELATIONS = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp""".split()  # noqa: SIM905
)
# Relations of CoNLL-X treebanks, Stanford Dependencies and UD 1.
_OLDER_RELATIONS = {
    **dict.fromkeys(("sbj", "subj", "sb", "nsubjpass"), "nsubj"),
    "csubjpass": "csubj",
    **dict.fromkeys(("dobj", "oa"), "obj"),
    "auxpass": "aux",
    "name": "flat",
}
VERBS, AUXILIARIES = ("VERB", "AUX"), ("aux", "cop")
_LABELS = {"nsubj": SUBJECT, "csubj": SUBJECT, "expl": SUBJECT, "obj": OBJECT, "cop": VERB}
"""What a word with each relation heads in its governor's clause."""
_QUESTION_MARKS, _QUESTION_REACH = frozenset("?？؟፧"), 3


class TreeWord(NamedTuple):
    form: str
    upos: str
    xpos: str
    feats: str
    parent: int  # counted from 0; -1 for the root
    relation: str  # without its subtype
    subtype: str = ""
    lemma: str = "_"

    @property
    def is_subject(self) -> bool:
        return _is_subject(self.relation, self.subtype)


def _is_subject(relation: str, subtype: str) -> bool:
    """Other subtypes of `expl` mark reflexives and other clitics."""
    return relation in ("nsubj", "csubj") or (relation == "expl" and subtype in ("", "subj"))


@functools.lru_cache(1_000)
def relation_and_subtype(cell: str) -> tuple[str, str]:
    """The relation as UD 2 names it, and what follows its colon."""
    relation, _, subtype = cell.lower().partition(":")
    return _OLDER_RELATIONS.get(relation, relation), subtype


def label_of(cell: str) -> str | None:
    """The label of the span that a word with this relation heads in its governor's clause."""
    relation, subtype = relation_and_subtype(cell)
    label = _LABELS.get(relation)
    return None if label == SUBJECT and not _is_subject(relation, subtype) else label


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
    return not _QUESTION_MARKS.isdisjoint("".join(words[-_QUESTION_REACH:]))


def annotate_tree(
    tagset: Tagset, tree: Sequence[TreeWord], tags: Sequence[str | None], **ud_columns: Any
) -> Annotation:
    """The tree's annotation, given each word's tag or fine tag."""
    children = _children(tree)
    root = children[-1][0]
    dependents = children.get(root, [])
    head = next((i for i in dependents if tree[i].is_subject), None)
    verbs = [i for i in dependents if tree[i].relation in AUXILIARIES]
    if tree[root].upos in VERBS:
        verbs.append(root)

    if is_question([word.form for word in tree[-_QUESTION_REACH:]]):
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
        tags=tuple(map(tagset.coarse.get, tags)),  # type: ignore[arg-type]
        fine_tags=tagset.fine_among(tags),
        name_words=tuple(i for i in below_head if tree[i].relation == "flat"),
        spans=_clause_spans(tree, children),
        checked=frozenset(CLAUSE_LABELS),
        **ud_columns,
    )


def tree_spans(tree: Sequence[TreeWord]) -> Spans:
    """The subject, verb and object of every clause.

    The root's clause is number 0, and the others follow in the order of their governing words.
    """
    return in_order(_clause_spans(tree, _children(tree)))


def _clause_spans(tree: Sequence[TreeWord], children: dict[int, list[int]]) -> Spans:
    clauses = {  # the head of each label, by the clause's governing word
        index: {VERB: index}
        for index, word in enumerate(tree)
        if word.upos in VERBS and word.relation not in AUXILIARIES
    }
    for index, word in enumerate(tree):
        label = _LABELS.get(word.relation)
        if label and word.parent >= 0 and (label != SUBJECT or word.is_subject):
            clauses.setdefault(word.parent, {}).setdefault(label, index)
    spans, last_clause = [], MAIN_CLAUSE
    for governor in sorted(clauses):
        is_main = governor == children[-1][0]
        last_clause += not is_main
        for label, head in clauses[governor].items():
            span = (head, head + 1) if label == VERB else _span(tree, children, head)
            spans.append(LabelledSpan(label, span, head, MAIN_CLAUSE if is_main else last_clause))
    return tuple(spans)


def phrase_span(tree: Sequence[TreeWord], head: int) -> Span:
    """The unbroken run of descendants round `head`, less the punctuation at either end."""
    return _span(tree, _children(tree), head)


def _children(tree: Sequence[TreeWord]) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {}
    for index, word in enumerate(tree):
        children.setdefault(word.parent, []).append(index)
    return children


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
    while first < head and not has_letter_or_digit(tree[first].form):
        first += 1
    while last > head and not has_letter_or_digit(tree[last].form):
        last -= 1
    return first, last + 1


def tree_of(sentence: Sentence) -> list[TreeWord]:
    """The words of the sentence's checked tree, or none unless each has its governor."""
    given = sentence.annotation
    if given is None or given.governors is None or None in given.governors:
        return []
    return tree_words(sentence.words, given)


def tree_words(words: Sequence[str], given: Analysis) -> list[TreeWord]:
    """The words of an analysis in which each has its governor."""
    columns = given.upos, given.xpos, given.feats, given.relations, given.lemmas
    upos, xpos, feats, relations, lemmas = (
        [cell or "_" for cell in cells or [None] * len(words)] for cells in columns
    )
    names, subtypes = zip(*map(relation_and_subtype, relations), strict=True)
    return tree_from_columns(
        words, upos, xpos, feats, given.governors or (), names, subtypes, lemmas
    )


def tree_from_columns(*columns: Sequence[object]) -> list[TreeWord]:
    """The words, from a column for each field of `TreeWord`, whose own constructor is slow."""
    return list(map(tuple.__new__, itertools.repeat(TreeWord), zip(*columns, strict=True)))
