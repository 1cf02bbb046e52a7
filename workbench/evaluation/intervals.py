"""How far a score or a tally of wins and losses can be trusted."""

import math
import statistics
from collections.abc import Sequence

LEVEL = 0.05
Z = statistics.NormalDist().inv_cdf(1 - LEVEL / 2)


def wilson_interval(percent: float, size: float) -> tuple[float, float]:
    """The 95% interval of a score on `size` sentences. It stays sound near 0 and 100."""
    share, weight = percent / 100, Z**2 / size
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = (100 * (share + weight / 2 + side * margin) / (1 + weight) for side in (-1, 1))
    return max(low, 0.0), min(high, 100.0)


def ratio_variance(sentences: Sequence[tuple[float, float]]) -> float:
    """The variance of a ratio of two sums, given each of two or more sentences' share of both."""
    above, below = map(sum, zip(*sentences, strict=True))
    squares = sum((own - words * above / below) ** 2 for own, words in sentences)
    return squares / below**2 * len(sentences) / (len(sentences) - 1)


def clustered_size(sentences: Sequence[tuple[float, float]]) -> float:
    """How many independent words these are worth, given each sentence's right words and words."""
    right, words = map(sum, zip(*sentences, strict=True))
    if len(sentences) < 2 or not (variance := ratio_variance(sentences)):
        return len(sentences)
    return min(right / words * (1 - right / words) / variance, words)


def sign_flip_test(differences: Sequence[float]) -> float:
    """The two-sided probability of so large a sum, if each difference were as likely negated.

    It is the normal approximation, and never less than the least that so few differences allow.
    """
    squares, count = sum(own**2 for own in differences), sum(map(bool, differences))
    if not count:
        return 1.0
    normal = math.erfc(abs(sum(differences)) / math.sqrt(2 * squares))
    return max(normal, 2.0 ** (1 - count))


def sign_test(wins: int, losses: int) -> float:
    """The two-sided probability of so uneven a tally between equals: McNemar's exact test."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
