"""How far a score or a tally of wins and losses can be trusted."""

import math
import statistics

LEVEL = 0.05
Z = statistics.NormalDist().inv_cdf(1 - LEVEL / 2)


def wilson_interval(percent: float, size: int) -> tuple[float, float]:
    """The 95% interval of a score on `size` sentences. It stays sound near 0 and 100."""
    share, weight = percent / 100, Z**2 / size
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = (100 * (share + weight / 2 + side * margin) / (1 + weight) for side in (-1, 1))
    return max(low, 0.0), min(high, 100.0)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided probability of so uneven a tally between equals: McNemar's exact test."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
