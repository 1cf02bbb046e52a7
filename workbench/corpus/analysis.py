"""All that can be said of a sentence, whether by a person or by a model."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import HasSpans, Spans

Cells: TypeAlias = tuple[str | None, ...]
"""A value for each word, which is `None` where it is not known."""

Governors: TypeAlias = tuple[int | None, ...]
ROOT = -1
"""The governor of the word at the top of a tree."""
ROOT_RELATION = "root"

UD_COLUMNS = ("lemmas", "upos", "xpos", "feats", "governors", "relations")
"""The columns of an analysis that Universal Dependencies defines, in the order of CoNLL-U."""


class Arc(NamedTuple):
    """What ties one word to its governor."""

    word: int
    governor: int  # or `ROOT`
    relation: str


class Kind(StrEnum):
    DECLARATIVE = "declarative"
    NO_SUBJECT = "no subject"
    QUESTION = "question"
    VERBLESS = "verbless"
    INVERTED = "inverted"
    OUT_OF_SCOPE = "out of scope"
    TAGS_ONLY = "tags only"  # from a file that says nothing of subjects

    @property
    def in_scope(self) -> bool:
        """Whether sentences of this kind are trained on and scored."""
        return self in (Kind.DECLARATIVE, Kind.NO_SUBJECT)


@dataclass(slots=True)
class Analysis(HasSpans):
    """Columns with a value for each word, and labelled spans. Any column may be missing.

    A person's analysis is an `Annotation` and a model's is a `Parse`, so that neither can be
    stored as the other by accident.
    """

    kind: Kind
    tags: Cells
    fine_tags: Cells | None
    spans: Spans
    _: KW_ONLY
    lemmas: Cells | None = None
    upos: Cells | None = None
    xpos: Cells | None = None  # a treebank's own tags
    feats: Cells | None = None  # as in "Case=Nom|Number=Sing"; "" where a word has no features
    governors: Governors | None = None  # counted from 0
    relations: Cells | None = None  # with their subtypes, as in "nsubj:pass"

    @property
    def ud_columns(self) -> dict[str, Any]:
        """Those of `UD_COLUMNS` that it has, by name."""
        return {name: cells for name in UD_COLUMNS if (cells := getattr(self, name))}

    @property
    def arcs(self) -> list[Arc]:
        """Those whose governor and relation are both known."""
        cells = zip(self.governors or (), self.relations or (), strict=False)
        return [
            Arc(word, governor, relation)
            for word, (governor, relation) in enumerate(cells)
            if governor is not None and relation
        ]


@functools.lru_cache(1)  # A reader checks a tree, and the annotation that it makes does so again.
def check_governors(governors: Governors) -> None:
    """Raise unless each word leads up to a root, or to a word whose governor is not known."""
    count = len(governors)
    above = [ROOT if governor is None else governor for governor in governors]
    if min(above) < ROOT or max(above) >= count:
        word = next(word for word in range(count) if not ROOT <= above[word] < count)
        raise WorkbenchError(f"the head of word {word + 1} is no word of the sentence")
    # Each round doubles how far up the tree a word looks. The index `ROOT` leads to itself.
    ancestors: Sequence[int] = [*above, ROOT]
    for _ in range(count.bit_length()):
        ancestors = operator.itemgetter(*ancestors)(ancestors)
    if max(ancestors) != ROOT:
        word = next(word for word in range(count) if ancestors[word] != ROOT)
        raise WorkbenchError(f"the heads above word {word + 1} form a circle, with no root")
