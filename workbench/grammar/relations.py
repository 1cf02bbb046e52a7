"""The relations that a rule on arcs names: `obj`, `nsubj|csubj`, `obl:*`, `^det`, or `*`.

A relation is exact, as in a tree pattern, so `nsubj` is not `nsubj:pass`. `nsubj:*` is both.
"""

import difflib
import functools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.corpus.treebank import UNIVERSAL_RELATIONS

ANY_RELATION = "*"

_USUAL_SUBTYPES = frozenset(
    """acl:relcl advcl:relcl aux:pass cc:preconj compound:prt csubj:outer csubj:pass det:poss
    det:predet expl:impers expl:pass expl:pv flat:foreign flat:name nmod:desc nmod:poss
    nmod:unmarked nsubj:outer nsubj:pass obl:agent obl:arg obl:unmarked""".split()  # noqa: SIM905
)
_EXCEPT, _WITH_SUBTYPES = "^", ":*"


@dataclass(frozen=True)
class RelationSet:
    """Its `str` is the text that a rule holds."""

    names: tuple[str, ...]  # sorted; each is exact, or ends in `:*`
    is_complement: bool = False  # whether it is every relation but those

    def __str__(self) -> str:
        if not self.is_complement:
            return "|".join(self.names)
        return _EXCEPT + "|".join(self.names) if self.names else ANY_RELATION

    def __contains__(self, relation: str) -> bool:
        return self._names(relation) != self.is_complement

    @property
    def stems(self) -> list[str]:
        """The relations that it names, without any `:*`."""
        return [name.removesuffix(_WITH_SUBTYPES) for name in self.names]

    def mask(self, relations: Sequence[str]) -> NDArray[np.bool_]:
        return np.array([relation in self for relation in relations], np.bool_)

    def includes(self, other: "RelationSet") -> bool:
        """Whether it has all the other's relations, whichever relations a treebank may have."""
        # One relation that neither names, and one such subtype of each, stand for all the rest.
        stems = [*self.stems, *other.stems]
        samples = ["", *stems, *(f"{stem}: " for stem in stems)]
        return all(relation in self for relation in samples if relation in other)

    def described(self) -> str:
        """In plain words, as “nsubj or obl (with its subtypes)”."""
        if not self.names:
            return "any relation"
        *some, last = (name.replace(_WITH_SUBTYPES, " (with its subtypes)") for name in self.names)
        listed = f"{', '.join(some)} or {last}" if some else last
        return f"any relation but {listed}" if self.is_complement else listed

    def _names(self, relation: str) -> bool:
        return relation in self.names or any(
            f"{relation}:".startswith(name[:-1])
            for name in self.names
            if name.endswith(_WITH_SUBTYPES)
        )


@functools.lru_cache(1_000)
def relation_set(text: str) -> RelationSet:
    """The set whose `str` is that text."""
    if text == ANY_RELATION:
        return RelationSet((), True)
    return RelationSet(tuple(text.removeprefix(_EXCEPT).split("|")), text.startswith(_EXCEPT))


def read_relations(typed: str, own: Collection[str]) -> RelationSet:
    """The set that was typed. Raises `WorkbenchError`, with advice, if it names no relation.

    `own` are the project's relations. Those of Universal Dependencies may take any subtype.
    """
    typed = typed.strip()
    if typed == ANY_RELATION:
        return relation_set(typed)
    names = [name.strip() for name in re.split("[|,]", typed.removeprefix(_EXCEPT))]
    if not all(re.fullmatch(r"[^\s*^\[\]]+(:\*)?", name) for name in names):
        raise WorkbenchError(
            "relations are written as obj, as nsubj|obj, as nsubj:* with its subtypes, "
            "as ^det for all others, or as * for any"
        )
    spelled = {_spelling(name, own) for name in names}
    return RelationSet(tuple(sorted(spelled)), typed.startswith(_EXCEPT))


def unknown_subtype(relations: RelationSet, own: Collection[str]) -> str:
    """A warning of a subtype that is neither usual nor among the project's `own`, or else ""."""
    known = {*UNIVERSAL_RELATIONS, *_USUAL_SUBTYPES, *own}
    for name in relations.names:
        if name not in known and not name.endswith(_WITH_SUBTYPES):
            return f"no checked tree has the relation {name}{_did_you_mean(name, known)}"
    return ""


def _did_you_mean(name: str, relations: Iterable[str]) -> str:
    """The end of a message that offers the relation most like that name, if any is."""
    close = difflib.get_close_matches(name.lower(), sorted(relations), 1, 0.7)
    return f"; did you mean {close[0]}?" if close else ""


def _spelling(typed: str, own: Collection[str]) -> str:
    has_subtypes = typed.endswith(_WITH_SUBTYPES) or typed.startswith("1=")  # as in a tree pattern
    name = typed.removesuffix(_WITH_SUBTYPES).removeprefix("1=")
    known = {*UNIVERSAL_RELATIONS, *own}
    if has_subtypes:
        known |= {relation.partition(":")[0] for relation in own}
    if name not in known:
        by_case = {relation.lower(): relation for relation in sorted(known)}
        universal, _, subtype = name.lower().partition(":")
        if name.lower() not in by_case and not (universal in UNIVERSAL_RELATIONS and subtype):
            raise WorkbenchError(
                f"“{name[:40]}” is no relation of Universal Dependencies or of this project"
                + _did_you_mean(name, known)
            )
        name = by_case.get(name.lower(), name.lower())
    return name + _WITH_SUBTYPES if has_subtypes else name
