import numpy as np
from pytest import approx
from sklearn.linear_model import LogisticRegression

from workbench.models.calibration import Calibration, expected_error


def test_it_fits_what_scikit_learn_does():
    random = np.random.default_rng(0)
    clues = random.normal([5, -2], [10, 0.1], (5_000, 2))
    right = random.random(5_000) < 1 / (1 + np.exp(-(0.2 * clues[:, 0] + 4 * (clues[:, 1] + 2))))
    theirs = (
        LogisticRegression(C=1e9, tol=1e-9, max_iter=999).fit(clues, right).predict_proba(clues)
    )
    probabilities = Calibration.fit(clues, right).probabilities(clues)
    assert probabilities == approx(theirs[:, 1], abs=0.005)
    assert expected_error(probabilities, right) < 2 < expected_error(probabilities**3, right)


def test_little_evidence_gives_modest_probabilities():
    none, two = np.empty((0, 1)), np.array([[3.0], [3.0]])
    assert Calibration.fit(none, []).probabilities(two) == approx(0.5)
    assert 0.5 < Calibration.fit(two, [True, True]).probabilities(two)[0] < 0.8


def test_the_expected_error_weighs_each_bin_by_its_size():
    # Three at 0.95 of which two are right, and one at 0.25 that is wrong.
    error = expected_error([0.9, 0.95, 1.0, 0.25], [True, False, True, False])
    assert error == approx(100 * (0.75 * (0.95 - 2 / 3) + 0.25 * 0.25))
