"""The features from which a parse's confidence is predicted."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import Tagset
from workbench.models.parse import Parse

CONFIDENCE_FEATURES = 12
_VERB_REACH = 3


def confidence_features(
    tagset: Tagset,
    parses: Sequence[Parse],
    likeliest: Sequence[Sequence[str]],
    margins: Sequence[float],
) -> NDArray[np.float64]:
    """A row for each parse, given its words' likeliest tags and its lead over its best rival.

    These nets mark a subject even in a heading or an imperative, so some features detect those.
    """
    finite, nominal, verb = map(tagset.fine_members, ("finite", "nominal", "verb"))
    rows = []
    for parse, usual, margin in zip(parses, likeliest, margins, strict=True):
        first, end = parse.subject or (0, 0)
        fine = parse.fine_tags
        unusual = [tag != expected for tag, expected in zip(parse.tags, usual, strict=True)]
        rows.append(
            (
                margin * 100,
                parse.gamma,
                first,
                end - first,
                len(fine) - end,
                sum(unusual[first:end]),
                any(unusual[end : end + 1]),
                not finite.isdisjoint(fine[end : end + 1]),
                not finite.isdisjoint(fine[end : end + _VERB_REACH]),
                not nominal.isdisjoint(fine[first:end]),
                not finite.isdisjoint(fine[:first]),
                first > 0 and fine[0] in verb,
            )
        )
    # Like a logarithm, but for either sign: the nets' Γ differ in scale.
    return np.arcsinh(np.array(rows, np.float64).reshape(-1, CONFIDENCE_FEATURES))
