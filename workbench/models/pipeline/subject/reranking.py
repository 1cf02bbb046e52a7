"""Choosing among a sentence's best paths, with weights that read each parse as a whole."""

import numpy as np
from numpy.typing import NDArray

from workbench.models.linear.layer import Layer
from workbench.models.linear.templates import MatrixTemplates
from workbench.models.pipeline.subject.decoder import QUICK, LatticeBatch, Shortlists
from workbench.models.pipeline.subject.whole_spans import describe_paths

SOFTNESS = 0.5
"""Turns a difference in Γ into rough log odds, which the whole-span weights add to."""


def rescored(
    layer: Layer[MatrixTemplates] | None,
    batch: LatticeBatch,
    found: Shortlists,
    landmarks: NDArray[np.int64],
) -> Shortlists:
    """The same paths in the same order, with the whole-span weights added to their Γ."""
    if layer is None:  # Models of format 1 have none.
        return found
    table = describe_paths(batch.matrix, batch.bounds, found, landmarks)
    return found._replace(gammas=found.gammas + layer.scores(layer.inputs(table))[:, 0] / SOFTNESS)


def winners(found: Shortlists) -> NDArray[np.intp]:
    """Each sentence's path with the highest Γ."""
    starts = found.bounds[:-1]
    highest = np.repeat(np.maximum.reduceat(found.gammas, starts), np.diff(found.bounds))
    best = np.flatnonzero(found.gammas == highest)
    return best[np.searchsorted(best, starts)]


def span_log_odds(found: Shortlists, chosen: NDArray[np.intp]) -> NDArray[np.float64]:
    """The log odds of each chosen path's span against all other spans, listed or not."""
    starts, sizes, logs = found.bounds[:-1], np.diff(found.bounds), SOFTNESS * found.gammas
    spans = found.placements[:, :2]
    alike = (spans == spans[np.repeat(chosen, sizes)]).all(axis=1)
    ours = np.logaddexp.reduceat(np.where(alike, logs, -np.inf), starts)
    theirs = np.logaddexp.reduceat(np.where(alike, -np.inf, logs), starts)
    # A full list may hold only other heads of one span, with a rival just behind its last.
    beyond_margin = logs[starts] - SOFTNESS * QUICK.margin
    unlisted = np.where(sizes < QUICK.paths, beyond_margin, np.minimum.reduceat(logs, starts))
    odds: NDArray[np.float64] = ours - np.logaddexp(theirs, unlisted)
    return odds


def head_shares(found: Shortlists) -> NDArray[np.float64]:
    """Each winning path's share of the odds of its span, whose other paths have other heads."""
    best = np.repeat(winners(found), np.diff(found.bounds))
    alike = (found.placements[:, :2] == found.placements[best, :2]).all(axis=1)
    odds = alike * np.exp(SOFTNESS * (found.gammas - found.gammas[best]))
    shares: NDArray[np.float64] = 1 / np.add.reduceat(odds, found.bounds[:-1])
    return shares


def joined(parts: list[Shortlists]) -> Shortlists:
    """The shortlists of successive runs of one batch's sentences, as one."""
    sizes = np.concatenate([np.diff(part.bounds) for part in parts])
    return Shortlists(
        np.append(0, np.cumsum(sizes)),
        np.concatenate([part.gammas for part in parts]),
        np.concatenate([part.placements for part in parts]),
        np.maximum.reduce([part.tags for part in parts]),
        np.concatenate([part.relaxed for part in parts]),
    )
