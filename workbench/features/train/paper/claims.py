"""Whether the paper's claims hold on this corpus."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from workbench.features.train.paper.generalisation import MLPS, SINGLE_LAYER, ScoresByNet
from workbench.features.train.paper.learning import FitsByNet
from workbench.features.train.paper.replication import Replication
from workbench.models.settings import Tuples
from workbench.reporting.figures import Column, Table

Claim = tuple[str, str, str]

_RARE_STRINGS = 2
_COMMONEST = {"tenth": 0.1, "hundredth": 0.01}
_SAME_WEIGHT = 0.05  # of the larger of two means


def claims_table(replication: Replication, tested: ScoresByNet, fitted: FitsByNet) -> Table:
    def outscores(claim: str, ours: Sequence[str], theirs: Sequence[str], measure: str) -> Claim:
        scores = {
            net: [tested[net, Tuples.BOTH, d].measures[measure] for d in replication.divisions]
            for net in (*ours, *theirs)
        }
        own, rival = (max(nets, key=lambda net: fmean(scores[net])) for nets in (ours, theirs))
        return _claim(claim, {own: scores[own], rival: scores[rival]}, "{:.1f}%")

    others = [net for net in SINGLE_LAYER if net != "Hodyne"]
    rows = [
        outscores("Hodyne generalises better: correct-d", ["Hodyne"], others, "correct_d"),
        outscores("Hodyne generalises better: correct-a", ["Hodyne"], others, "correct_a"),
        _learnability(replication, fitted),
        *(
            _rarity(replication, fitted, net, top)
            for net in ("Hodyne", "Perceptron")
            for top in _COMMONEST
        ),
        outscores("The MLP is no better: correct-a", SINGLE_LAYER, MLPS, "correct_a"),
    ]
    return Table(
        "The paper's claims",
        [Column("Claim"), Column("Verdict"), Column("Means over the four splits")],
        rows,
        "A claim holds or fails if no split points the other way. Of a group of nets, the best "
        f"is taken. Rare tuples occur in at most {_RARE_STRINGS} strings. A link weighs "
        f"its absolute value, and mean weights within {_SAME_WEIGHT:.0%} count as equal.",
    )


def verdict(ours: Sequence[float], theirs: Sequence[float], slack: float = 0) -> str:
    """Whether `ours` are the higher, split by split, by more than the share `slack`."""
    margins, least = np.subtract(ours, theirs), slack * np.maximum(ours, theirs)
    ahead, behind = int((margins > least).sum()), int((margins < -least).sum())
    if ahead and behind:
        return f"Mixed: true on {ahead} of {len(margins)}"
    return "Holds" if ahead else "Fails" if behind else "No difference"


def _claim(claim: str, sides: dict[str, list[float]], style: str, slack: float = 0) -> Claim:
    ours, theirs = sides.values()
    means = (f"{style.format(fmean(values))} ({name})" for name, values in sides.items())
    return claim, verdict(ours, theirs, slack), " against ".join(means)


def _learnability(replication: Replication, fitted: FitsByNet) -> Claim:
    learned = {
        tuples.value: [
            fmean(fitted[net, tuples, d.train].learned for net in SINGLE_LAYER)
            for d in replication.divisions
        ]
        for tuples in (Tuples.TRIPLES, Tuples.PAIRS)
    }
    return _claim("Triples are more learnable than pairs", learned, "{:.2f}%")


def _rarity(replication: Replication, fitted: FitsByNet, net: str, top: str) -> Claim:
    means: dict[str, list[float]] = {"rare": [], "common": []}
    for part in (division.train for division in replication.divisions):
        links, counts = fitted[net, Tuples.BOTH, part].links, part.frequencies.sum(axis=0)
        common = counts >= np.quantile(counts[counts > 0], 1 - _COMMONEST[top])
        for name, chosen in (("rare", counts <= _RARE_STRINGS), ("common", common)):
            weights = np.abs(links[chosen])
            means[name].append(float(weights.sum() / max(np.count_nonzero(weights), 1)))
    claim = f"{net}: rare tuples outweigh the commonest {top}"
    return _claim(claim, means, "{:.2f}", _SAME_WEIGHT)
