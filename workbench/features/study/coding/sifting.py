"""From the hits that a query finds to those that a study uses."""

import functools
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.features.study.coding.columns import coded_columns
from workbench.features.study.coding.discards import DISCARDED, decisions, list_of_query
from workbench.features.study.coding.places import hit_lots, hit_places, twins
from workbench.features.study.coding.state import Attrition, CodingSettings, HitCodes
from workbench.features.study.hits import Hits
from workbench.services.fields import NO_VALUE, Coded
from workbench.store.project import Project


@dataclass(frozen=True, eq=False)
class Sifted:
    """All three sets of hits have their codes."""

    found: Hits
    drawn: Hits  # the random sample, or all that were found. The discarded ones are still there.

    @functools.cached_property
    def kept(self) -> Hits:
        """What every count, model and export uses."""
        is_kept = ~codes_of(self.drawn).discarded
        return self.drawn if is_kept.all() else self.drawn[is_kept]

    @property
    def lists(self) -> tuple[str, ...]:
        """Those of the discards that hold."""
        return codes_of(self.found).settings.discards

    @property
    def attrition(self) -> Attrition:
        return codes_of(self.found).attrition


def sift(project: Project, found: Hits, settings: CodingSettings | None = None) -> Sifted:
    """Thin the hits, and then discard. A discard draws no other hit into the sample."""
    settings = settings or CodingSettings()
    if settings.sample < 0 or settings.seed < 0:
        raise WorkbenchError("the size of a sample and its seed cannot be negative")
    lists = settings.discards or (list_of_query(found.query),)
    with project.database.lock:
        columns = coded_columns(project)
        codes, decided = project.codes.of(columns), decisions(project, lists).values()
    counts = Attrition(len(found), min(settings.sample or len(found), len(found)), 0, settings.seed)
    discarded, settings = np.zeros(len(found), np.bool_), replace(settings, discards=lists)
    coding = HitCodes(twins(found), {}, (), discarded, counts, settings)
    found = replace(found, coding=coding)
    rows = rows_by_words(found, {code.sentence for code in (*codes, *decided)})
    for code in decided:
        coding.discarded[rows[code.words]] = code.value == DISCARDED
    coded = {
        name: Coded([*column.keys, NO_VALUE], np.full(len(found), len(column.keys), np.int32))
        for name, column in columns.items()
    }
    with project.database.decoding():
        for code in codes:
            column = coded[code.variable]
            column.codes[rows[code.words]] = column.values.index(code.value)
    drawn = np.arange(len(found))
    if counts.thinned:
        drawn = np.sort(np.argsort(hit_lots(found, settings.seed), kind="stable")[: counts.drawn])
    counts = replace(counts, discarded=int(coding.discarded[drawn].sum()))
    wanted = {*settings.columns, settings.column, *(c.variable for c in codes if rows[c.words])}
    in_use = tuple(name for name in columns if name in wanted)
    found = replace(found, coding=replace(coding, columns=coded, in_use=in_use, attrition=counts))
    return Sifted(found, found[drawn] if counts.thinned else found)


def without_discarded(project: Project, hits: Hits, lists: Sequence[str]) -> Hits:
    """Those of some sifted hits that are not discarded now."""
    false = [code for code in decisions(project, lists).values() if code.value == DISCARDED]
    rows = rows_by_words(hits, {code.sentence for code in false})
    kept = np.ones(len(hits), np.bool_)
    kept[[row for code in false for row in rows[code.words]]] = False
    return hits[kept]


def codes_of(hits: Hits) -> HitCodes:
    if hits.coding is None:
        raise LookupError("the hits have not been sifted")
    return hits.coding


def rows_by_words(hits: Hits, sentences: Collection[int]) -> defaultdict[str, list[int]]:
    """The rows of the hits in the sentences with these ids, by their places as text."""
    near = np.flatnonzero(np.isin(hits.index.ids[hits.sentences], list(sentences)))
    rows = defaultdict[str, list[int]](list)
    for row, place in zip(near.tolist(), hit_places(hits[near]), strict=True):
        rows[str(place)].append(row)
    return rows
