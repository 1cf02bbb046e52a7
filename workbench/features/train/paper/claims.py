"""Whether the paper's claims hold on this corpus."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from workbench.features.train.paper.generalisation import MLPS, SINGLE_LAYER, Tested
from workbench.features.train.paper.learning import Fitted
from workbench.features.train.paper.replication import Replication
from workbench.models.settings import Tuples
from workbench.reporting.figures import Column, Table

Claim = tuple[str, str, str]

_RARE_STRINGS = 2
_COMMONEST = {"tenth": 0.1, "hundredth": 0.01}
_SAME_WEIGHT = 0.05  # of the larger of two means


def claims_table(study: Replication, tested: Tested, fitted: Fitted) -> Table:
    def contest(claim: str, ours: Sequence[str], theirs: Sequence[str], measure: str) -> Claim:
        scores = {
            net: [tested[net, Tuples.BOTH, d].measures[measure] for d in study.divisions]
            for net in (*ours, *theirs)
        }
        own, rival = (max(nets, key=lambda net: fmean(scores[net])) for nets in (ours, theirs))
        return _weigh(claim, {own: scores[own], rival: scores[rival]}, "{:.1f}%")

    others = [net for net in SINGLE_LAYER if net != "Hodyne"]
    rows = [
        contest("Hodyne generalises better: correct-d", ["Hodyne"], others, "correct_d"),
        contest("Hodyne generalises better: correct-a", ["Hodyne"], others, "correct_a"),
        _learnability(study, fitted),
        *(
            _rarity(study, fitted, net, top)
            for net in ("Hodyne", "Perceptron")
            for top in _COMMONEST
        ),
        contest("The MLP is no better: correct-a", SINGLE_LAYER, MLPS, "correct_a"),
    ]
    return Table(
        "The paper's claims",
        [Column("Claim"), Column("Verdict"), Column("Means over the four splits")],
        rows,
        "A claim holds or fails if no split points the other way. Where nets compete, each side "
        f"sends its best. Rare tuples occur in at most {_RARE_STRINGS} strings. A link weighs "
        f"its absolute value, and mean weights within {_SAME_WEIGHT:.0%} count as equal.",
    )


def verdict(ours: Sequence[float], theirs: Sequence[float], slack: float = 0) -> str:
    """Whether `ours` are the higher, split by split, by more than the share `slack`."""
    margins, least = np.subtract(ours, theirs), slack * np.maximum(ours, theirs)
    ahead, behind = int((margins > least).sum()), int((margins < -least).sum())
    if ahead and behind:
        return f"Mixed: true on {ahead} of {len(margins)}"
    return "Holds" if ahead else "Fails" if behind else "No difference"


def _weigh(claim: str, sides: dict[str, list[float]], style: str, slack: float = 0) -> Claim:
    ours, theirs = sides.values()
    means = (f"{style.format(fmean(values))} ({name})" for name, values in sides.items())
    return claim, verdict(ours, theirs, slack), " against ".join(means)


def _learnability(study: Replication, fitted: Fitted) -> Claim:
    learned = {
        tuples.value: [
            fmean(fitted[net, tuples, d.train].learned for net in SINGLE_LAYER)
            for d in study.divisions
        ]
        for tuples in (Tuples.TRIPLES, Tuples.PAIRS)
    }
    return _weigh("Triples are more learnable than pairs", learned, "{:.2f}%")


def _rarity(study: Replication, fitted: Fitted, net: str, top: str) -> Claim:
    means: dict[str, list[float]] = {"rare": [], "common": []}
    for part in (division.train for division in study.divisions):
        links, counts = fitted[net, Tuples.BOTH, part].links, part.frequencies.sum(axis=0)
        common = counts >= np.quantile(counts[counts > 0], 1 - _COMMONEST[top])
        for name, chosen in (("rare", counts <= _RARE_STRINGS), ("common", common)):
            weights = np.abs(links[chosen])
            means[name].append(float(weights.sum() / max(np.count_nonzero(weights), 1)))
    claim = f"{net}: rare tuples outweigh the commonest {top}"
    return _weigh(claim, means, "{:.2f}", _SAME_WEIGHT)
