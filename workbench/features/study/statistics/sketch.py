"""Collocates by relation, as in a word sketch: a word's dependants and its governors."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.index import AT_ROOT, Index
from workbench.features.study.statistics.attraction import OF_COLLOCATES, Contingency, named
from workbench.features.study.statistics.collocation import CollocateSettings, slot_of, units
from workbench.features.study.summary import unanalysed
from workbench.features.study.variables.phrases import TREE
from workbench.reporting.figures import Column, Table
from workbench.services.fields import Coded

_OF_EACH_RELATION = 8
_WITH_ADPOSITION = ("obl", "nmod")


@dataclass(frozen=True, eq=False)
class _Links:
    """Each arc twice, once from either end."""

    nodes: Ints
    collocates: Ints
    relations: Coded  # what the collocate is to the node, as in “obj” and “is obj of”


def sketch(hits: Hits, settings: CollocateSettings, most: int) -> tuple[Table, list[str]]:
    """The table, and the relations in which the slot stands, the commonest first.

    A pair is weighed against the other pairs of its relation. Each arc counts once.
    """
    hits = hits.reading(TREE)
    if not hits.scope.any():
        raise WorkbenchError("no sentence searched has a tree; analyse the corpus first")
    words, links = units(hits.index, settings.lemmas), _links(hits)
    own = np.isin(links.nodes, slot_of(hits, settings), kind="table")
    relations, width = links.relations, len(words.values)
    pairs = relations.codes.astype(np.int64) * width + words.codes[links.collocates]
    found, observed = np.unique(pairs[own], return_counts=True)
    found, observed = found[observed >= settings.least], observed[observed >= settings.least]
    pairs.sort()
    frequency = np.searchsorted(pairs, found, "right") - np.searchsorted(pairs, found)
    (relation_of, word_of), sizes = np.divmod(found, width), relations[own].counts()
    table = Contingency(observed, sizes[relation_of], frequency, relations.counts()[relation_of])
    ranking = named(settings.measure, OF_COLLOCATES)
    scores = {measure: measure.of(table) for measure in OF_COLLOCATES}

    order = np.lexsort((-observed, -scores[ranking], relation_of, -sizes[relation_of]))
    present = [relations.values[code] for code in dict.fromkeys(relation_of[order].tolist())]
    if settings.relation is not None and settings.relation in present:
        order, extent = order[relations.values.index(settings.relation) == relation_of[order]], ""
    else:
        _, firsts, group = np.unique(relation_of[order], return_index=True, return_inverse=True)
        order = order[np.arange(len(order)) - firsts[group] < _OF_EACH_RELATION]
        extent = f", the best {_OF_EACH_RELATION} of each relation"
    order = order[:most]

    columns = [
        Column(settings.unit_title),
        Column("Relation", about="“obj” lists the word's objects, and “is obj of” its verbs"),
        Column("Together", 0),
        Column("In all", 0, "In this relation, with any word"),
        *(measure.column(measure is ranking) for measure in scores),
    ]
    names = [(words.values[word_of[n]], relations.values[relation_of[n]]) for n in order.tolist()]
    numbers = zip(
        *(each[order].tolist() for each in (observed, frequency, *scores.values())), strict=True
    )
    rows = [(*pair, *cells) for pair, cells in zip(names, numbers, strict=True)]
    caption = (
        f"Ranked by {ranking.name}{extent}. The dependants and governors of "
        f"{settings.slot_title}, each against the other pairs of its relation; "
        f"{settings.how_often}."
    )
    if left_out := unanalysed(hits):
        caption += f" {left_out}."
    keys = [HitSelection(f"{r} “{w}”", partial(_linked, settings, w, r)) for w, r in names]
    return Table("Collocates by relation", columns, rows, caption, keys), present


def _links(hits: Hits) -> _Links:
    """The arcs of the sentences searched, without those of punctuation."""
    index = hits.index
    steps, labels = index.analysis.column("governors"), index.column("relations")
    has_arc = (steps != 0) & (steps != AT_ROOT) & ~labels.having("punct", "")
    dependants = np.flatnonzero(index.spread(hits.scope) & has_arc)
    governors, names = dependants + steps[dependants], _names(index, dependants, steps)
    both_ways = [*names.values, *(f"is {name} of" for name in names.values)]
    codes = np.concatenate([names.codes, names.codes + len(names.values)])
    ends = np.concatenate([governors, dependants]), np.concatenate([dependants, governors])
    return _Links(*ends, Coded(both_ways, codes))


def _names(index: Index, dependants: Ints, steps: Ints) -> Coded:
    """The relation of each. That of an oblique has its first adposition, as in “obl (to)”."""
    labels, lemmas = index.column("relations"), index.lemmas
    cases = dependants[labels[dependants].having("case")]
    marked, firsts = np.unique(cases + steps[cases], return_index=True)
    adpositions = np.zeros(len(steps), np.int64)
    adpositions[marked] = lemmas.codes[cases[firsts]]
    obliques = (name for name in labels.values if name.partition(":")[0] in _WITH_ADPOSITION)
    adpositions[~labels.having(*obliques)] = 0
    width = len(lemmas.values)
    pairs = labels.codes[dependants].astype(np.int64) * width + adpositions[dependants]
    pairs, codes = np.unique(pairs, return_inverse=True)
    texts = [
        f"{labels.values[label]} ({lemmas.values[lemma]})" if lemma else labels.values[label]
        for label, lemma in (divmod(pair, width) for pair in pairs.tolist())
    ]
    return Coded(texts, codes)


def _linked(settings: CollocateSettings, word: str, relation: str, hits: Hits) -> Hits:
    hits = hits.reading(TREE)
    words, links = units(hits.index, settings.lemmas), _links(hits)
    wanted = links.relations.having(relation) & words[links.collocates].having(word)
    return hits[np.isin(slot_of(hits, settings), links.nodes[wanted])]
