"""The learner that a user's settings ask for."""

from collections.abc import Callable

from workbench.models.paper.nets.hodyne import Hodyne
from workbench.models.paper.nets.learner import Learner
from workbench.models.paper.nets.lms import ConjugateLms, Lms
from workbench.models.paper.nets.mlp import Mlp
from workbench.models.paper.nets.perceptron import Perceptron
from workbench.models.settings import Net, Settings


def new_learner(settings: Settings, size: int) -> Learner:
    """An untrained net of the paper's, over `size` tuples."""
    lms = ConjugateLms if settings.conjugate_gradients else Lms
    learners: dict[Net, Callable[[Settings, int], Learner]] = {
        Net.PERCEPTRON: Perceptron,
        Net.HODYNE: Hodyne,
        Net.LMS: lms,
        Net.MLP: Mlp,
    }
    return learners[settings.net](settings, size)
