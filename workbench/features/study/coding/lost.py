"""Coded hits that a query does not find, and carrying their codes to the hits that it does.

A hit that has gained or lost a word may be the same case or quite another, so codes are carried
over only when the user asks.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.wording import counted
from workbench.corpus.anchors import Place, joined_runs, overlap
from workbench.features.study.coding.coded_words import (
    CodedWords,
    coded_words,
    place_in_corpus,
    whereabouts,
)
from workbench.features.study.coding.discards import DISCARDED, decisions
from workbench.features.study.coding.edits import MANY, set_discarded
from workbench.features.study.coding.places import (
    ID_COLUMN,
    hit_places,
    role_numbers,
    stored_place,
)
from workbench.features.study.coding.sifting import Sifted, codes_of
from workbench.reporting.figures import Column, Table
from workbench.store.changes import Topic
from workbench.store.project import Project


@dataclass(frozen=True)
class LostHit:
    sentence: int
    place: Place
    codes: Mapping[str, str]  # by column
    discarded: bool
    heir: Place | None  # the one hit that has its words now, if that could take what it had


def lost_hits(project: Project, sifted: Sifted) -> list[LostHit]:
    """Those with a code in the study's columns or, if it uses none, in any.

    A hit that is outside the subcorpus, or whose codes have been carried over, is not lost. One
    that was only discarded is listed if another hit has taken its place.
    """
    found, coding = sifted.found, codes_of(sifted.found)
    said = defaultdict[tuple[int, Place], dict[str, str]](dict)
    for code in project.codes.of(coding.in_use or coding.columns):
        said[code.sentence, stored_place(project, code)][code.variable] = code.value
    decided = {
        (code.sentence, stored_place(project, code)): code.value == DISCARDED
        for code in decisions(project, sifted.lists).values()
    }
    marked = dict.fromkeys([*said, *filter(decided.get, decided)])
    ids, sentences = found.index.ids, [sentence for sentence, _ in marked]
    asked = set(ids[found.asked & np.isin(ids, sentences)].tolist())
    near = found[np.isin(ids[found.sentences], sentences)]
    present = defaultdict[int, dict[Place, int]](dict)
    for sentence, place, roles in zip(
        ids[near.sentences].tolist(), hit_places(near), role_numbers(near).tolist(), strict=True
    ):
        present[sentence][place] = roles
    heirs = {
        (sentence, place): _heir(place, present[sentence])
        for sentence, place in marked
        if sentence in asked and place not in present[sentence]
    }
    claims, lost = Counter(heirs.values()), []
    for (sentence, place), heir in heirs.items():
        codes, discarded = said.get((sentence, place), {}), decided.get((sentence, place), False)
        if heir is not None and claims[heir] == 1:
            own = said.get((sentence, heir), {})
            if codes.keys() - own.keys() or (discarded and (sentence, heir) not in decided):
                lost.append(LostHit(sentence, place, codes, discarded, heir))
                continue
            if codes.items() <= own.items():
                continue
        if codes:
            lost.append(LostHit(sentence, place, codes, discarded, None))
    return lost


def carry_over(project: Project, lost: Sequence[LostHit], lists: Sequence[str]) -> int:
    """Copy each hit's codes and its discard to its heir, and return how many had one.

    What has been said of the heir itself stands. The old words keep their codes too, since
    another study may still find them.
    """
    heirs = {(hit.sentence, str(hit.place)): hit for hit in lost if hit.heir}
    label = f"Carry over the codes of {counted(len(heirs), 'hit')}"
    with project.history.edit(label, Topic.CODES, bulky=len(heirs) > MANY):
        codes = project.codes.in_sentences({sentence for sentence, _ in heirs})
        taken, decided = {code[:4] for code in codes}, decisions(project, lists)
        copies = [
            code._replace(words=str(hit.heir))
            for code in codes
            if (hit := heirs.get((code.sentence, code.words))) and code.variable in hit.codes
        ]
        project.codes.put([code for code in copies if code[:4] not in taken])
        undecided = (h for h in heirs.values() if (h.sentence, str(h.heir)) not in decided)
        if false := [hit.heir for hit in undecided if hit.heir and hit.discarded]:
            set_discarded(project, false, lists)
    return len(heirs)


def lost_records(project: Project, lost: Sequence[LostHit]) -> list[dict[str, Any]]:
    return [
        {
            ID_COLUMN: words.id,
            "where": whereabouts(project, words),
            "sentence": words.in_context,
            "codes": dict(hit.codes),
            "discarded": hit.discarded,
            "heir": heir and heir.id,
        }
        for hit, words, heir in _described(project, lost)
    ]


def lost_table(project: Project, lost: Sequence[LostHit]) -> Table:
    """Its keys are the `LostHit`s."""
    described = _described(project, lost)
    rows = [
        (
            words.excerpt,
            whereabouts(project, words),
            ", ".join([*hit.codes.values(), *([DISCARDED] if hit.discarded else [])]),
            heir.text if heir else None,
            words.id,
        )
        for hit, words, heir in described
    ]
    columns = list(map(Column, ("Sentence", "Where", "Codes", "The hit that is there now", "Id")))
    keys = [hit for hit, _, _ in described]
    return Table("Coded hits that are not found", columns, rows, keys=keys)


def _described(
    project: Project, lost: Sequence[LostHit]
) -> list[tuple[LostHit, CodedWords, CodedWords | None]]:
    """In corpus order, each with its words and its heir's."""
    homes = {place: hit.sentence for hit in lost for place in (hit.place, hit.heir) if place}
    words = coded_words(project, homes)
    found = [(h, words[h.place], h.heir and words[h.heir]) for h in lost if h.place in words]
    return sorted(found, key=lambda each: place_in_corpus(project, each[1]))


def _heir(place: Place, roles: Mapping[Place, int]) -> Place | None:
    """The one hit that holds its words or lies within them or, failing that, overlaps them.

    `roles` has the hits of its sentence. Of two on the same words, each is heir only to itself.
    """
    if place.twin and (same := [hit for hit in roles if hit.runs == place.runs]):
        return next((hit for hit in same if roles[hit] == place.twin), None)
    hits = list(roles)
    nested = [hit for hit in hits if joined_runs(hit.runs + place.runs) in (hit.runs, place.runs)]
    candidates = nested or [hit for hit in hits if overlap(hit.runs, place.runs)]
    return candidates[0] if len(candidates) == 1 else None
