"""A structured net's weights in another tagset. Each new tag starts as a copy of its source."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.models.linear.layer import Successors
from workbench.models.linear.templates import MAX_TERMS, NameList
from workbench.models.pipeline.subject.net import StructuredNet, tag_outputs
from workbench.models.pipeline.subject.states import tuple_shapes
from workbench.models.tag_sources import TagSources


def retagged(net: StructuredNet, tags: TagSources) -> StructuredNet:
    fine = [0, *(place + 1 for place in tags.fine_places)]  # 0 is the edge of a sentence
    of_tags = {
        old: [new for new, source in enumerate(fine) if source == old]
        for old in range(len(tags.old.fine_names) + 1)
    }
    terms, of_candidates = _candidate_terms(net.terms, tags)
    successors = {NameList.FINE_TAGS: of_tags, NameList.TAG_SETS: of_candidates}
    layers = {name: layer.renumbered(successors) for name, layer in net.layers.items()}
    weights = layers["tag"].weights.take(fine, axis=1)
    layers["tag"] = replace(layers["tag"], outputs=tag_outputs(tags.new), weights=weights)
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
            numbered = [numbers.setdefault(name, len(numbers)) for name in names]
            successors[number] = [each for each in numbered if each < MAX_TERMS]
    return list(numbers)[:MAX_TERMS], successors
