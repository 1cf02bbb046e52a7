"""Which parts of an annotation a person has checked. Everything that needs to know asks here."""

import functools
from enum import StrEnum

from workbench.corpus.analysis import Kind
from workbench.corpus.spans import SUBJECT

TAGS, MAIN_SUBJECT, TREE = "<tags>", "<main subject>", "<tree>"
"""Parts of an analysis that are checked or parsed as a label is. No label can be named so."""


class Origin(StrEnum):
    """How an annotation came to be."""

    UNKNOWN = ""
    IMPORTED = "imported"
    ACCEPTED = "accepted"  # a model's suggestion, unchanged
    MARKED = "marked"


@functools.lru_cache(1_000)
def checked_parts(
    kind: Kind, labels: frozenset[str], origin: Origin, has_subject: bool, has_whole_tree: bool
) -> frozenset[str]:
    """The `labels` whose every span is marked, and those of the other parts that count.

    `TAGS` says that the tags which it has are a person's, and not that it has them all. `TREE` says
    that every word has its governor and its relation. An annotation holds no guessed arc, lemma or
    feature, so each cell of a partial tree is a person's too.
    """
    if kind is Kind.OUT_OF_SCOPE:
        # Setting a sentence aside vouches for nothing of the suggestion that was on screen.
        has_tags, has_main_subject = bool(labels) or origin is Origin.MARKED, False
    elif kind in (Kind.QUESTION, Kind.INVERTED, Kind.VERBLESS):
        # Files that were made for the paper's nets leave such sentences unmarked.
        has_tags, has_main_subject = True, has_subject or origin is not Origin.IMPORTED
    else:
        has_tags, has_main_subject = True, has_subject or kind is not Kind.TAGS_ONLY
    has_main_subject = has_main_subject or SUBJECT in labels
    parts = {TAGS: has_tags, MAIN_SUBJECT: has_main_subject, TREE: has_whole_tree}
    return labels.union(part for part, is_checked in parts.items() if is_checked)
