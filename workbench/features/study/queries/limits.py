"""The sentences to which a query's tests of fields limit it. Rates are of their tokens alone."""

import numpy as np

from workbench.core.arrays import Mask
from workbench.features.study.index import Index
from workbench.features.study.queries import query as q
from workbench.features.study.queries.terms import Terms


def sentences_allowed(index: Index, pattern: q.Pattern, terms: Terms) -> Mask:
    """The sentences in which a match is possible, as far as their fields can tell."""

    def passing(region: q.Region) -> Mask:
        if region.condition == q.ANYTHING or terms.label(region) is not None:
            return np.ones(len(index.ids), np.bool_)
        return np.isin(index.starts[:-1], terms.spans(region)["first"])

    def wholly_matched(node: q.Pattern) -> Mask:
        """The sentences that match from end to end, whatever their words are."""
        match node:
            case q.Region(content=None) if terms.label(node) is None:
                return passing(node)
            case q.Either(options):
                return np.asarray(np.any(list(map(wholly_matched, options)), axis=0))
        return np.zeros(len(index.ids), np.bool_)

    def allowed(node: q.Pattern) -> Mask:
        match node:
            case q.Region(content=content):
                return passing(node) if content is None else passing(node) & allowed(content)
            case q.RegionEdge(region):
                return passing(region)
            case q.Chain(parts) if parts:
                return np.asarray(np.all(list(map(allowed, parts)), axis=0))
            case q.Either(options):
                return np.asarray(np.any(list(map(allowed, options)), axis=0))
            case q.Repeat(inner, least) if least:
                return allowed(inner)
            case q.Filter(inner, other, negated=False):
                return allowed(inner) & allowed(other)
            case q.Filter(inner, other, within):
                return allowed(inner) & ~wholly_matched(other) if within else allowed(inner)
        return np.ones(len(index.ids), np.bool_)

    return allowed(pattern)
