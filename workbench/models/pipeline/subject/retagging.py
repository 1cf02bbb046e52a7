"""A structured net's weights in another tagset. Each new tag starts as a copy of its source."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.models.pipeline.subject import links
from workbench.models.pipeline.subject.feature_matrix import Value
from workbench.models.pipeline.subject.layers import Layer
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.states import tuple_shapes
from workbench.models.pipeline.subject.words import MAX_TERMS
from workbench.models.tag_sources import TagSources

Successors = Mapping[int, Sequence[int]]
"""The numbers that take the place of a feature's number. One that is not listed stays."""


def retagged(net: StructuredNet, tags: TagSources) -> StructuredNet:
    fine = [0, *(place + 1 for place in tags.fine_places)]  # 0 is the edge of a sentence
    of_tags = {
        old: [new for new, source in enumerate(fine) if source == old]
        for old in range(len(tags.old.fine_names) + 1)
    }
    terms, of_candidates = _candidate_terms(net.terms, tags)
    layers = {name: _rekeyed(layer, of_tags, of_candidates) for name, layer in net.layers.items()}
    layers["tag"] = replace(layers["tag"], weights=layers["tag"].weights.take(fine, axis=1))
    tuples, squares = (_tuples(each, tags, fine) for each in (net.tuples, net.tuple_squares))
    return replace(net, terms=terms, layers=layers, tuples=tuples, tuple_squares=squares)


def _tuples(weights: NDArray[np.float32], tags: TagSources, fine: list[int]) -> NDArray[np.float32]:
    shapes, symbols = tuple_shapes(tags.old), [*tags.symbol_places, len(tags.old.symbols)]
    blocks = np.split(weights, np.cumsum(list(map(math.prod, shapes)))[:-1])
    last_axes = [symbols] * 2, [symbols] * 3, [symbols] * 3, [fine], [fine] * 2
    return np.concatenate(
        [
            block.reshape(shape)[np.ix_(*map(range, shape[: -len(axes)]), *axes)].ravel()
            for block, shape, axes in zip(blocks, shapes, last_axes, strict=True)
        ]
    )


def _candidate_terms(terms: Sequence[str], tags: TagSources) -> tuple[list[str], Successors]:
    """The terms, joined by the new names of those that list a word's candidate tags."""
    numbers, successors = {term: number for number, term in enumerate(terms)}, {}
    added = [(new, old) for new, old in tags.sources.items() if tags.renamed[old] != new]
    for number, term in enumerate(terms):
        old, mark = set(term.removesuffix("?").split("/")), "?" * term.endswith("?")
        if old <= tags.renamed.keys():
            sets = [{tags.renamed[tag] for tag in old}]
            for new, source in added:
                if source in old:
                    sets += [sets[0] | {new}, sets[0] - {tags.renamed[source]} | {new}]
            names = ("/".join(sorted(each)) + mark for each in sets)
            found = [numbers.setdefault(name, len(numbers)) for name in names]
            successors[number] = [each for each in found if each < MAX_TERMS]
    return list(numbers)[:MAX_TERMS], successors


def _rekeyed(layer: Layer, of_tags: Successors, of_candidates: Successors) -> Layer:
    """The layer with a copy of each input for each successor of its features."""
    changes = defaultdict[tuple[int, bool], list[int]](list)
    for template, features in enumerate(layer.features):
        for place, feature in enumerate(features):
            is_tag = layer.columns[feature.column].value is Value.TAG
            if is_tag or feature.column.endswith("candidates"):
                changes[place, is_tag].append(template)
    keys, rows = layer.keys, np.arange(1, len(layer.weights))
    for (place, is_tag), templates in changes.items():
        successors, (numbers, values) = of_tags if is_tag else of_candidates, links.unpack(keys)
        old = values[:, place]
        changing = np.isin(numbers, templates) & np.isin(old, list(successors))
        found = [successors[value] for value in old[changing].tolist()]
        copied = np.repeat(np.flatnonzero(changing), list(map(len, found)))
        new = np.fromiter(itertools.chain.from_iterable(found), np.int64)
        keys = np.concatenate([keys[~changing], keys[copied] + (new - old[copied] << 16 * place)])
        rows = np.concatenate([rows[~changing], rows[copied]])
    keys, firsts = np.unique(keys, return_index=True)
    return layer.taking(keys, rows[firsts])
