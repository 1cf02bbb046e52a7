"""The Elman net's update as one would write it in numpy, to check the compiled one against."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.models.sequence.settings import Phase
from workbench.models.sequence.text import Stream


def learn(
    lower: Floats, upper: Floats, stream: Stream, leg: Phase, momentum: float, reset: bool = False
) -> None:
    """Changes the two layers in place. They are laid out as `Elman.layers` gives them."""
    one_hot, bias, empty = np.eye(stream.size), np.ones(1), np.zeros(lower.shape[1])
    lower_step, upper_step = np.zeros_like(lower), np.zeros_like(upper)
    steps = list(zip(stream.inputs.tolist(), stream.targets.tolist(), strict=True))
    for _ in range(leg.epochs):
        hidden = empty
        for symbol, target in steps:
            context = empty if reset and symbol == stream.size - 1 else hidden
            below = np.concatenate((context, bias, one_hot[symbol]))
            hidden = 1 / (1 + np.exp(-(below @ lower)))
            middle = np.concatenate((hidden, bias))
            output = 1 / (1 + np.exp(-(middle @ upper)))
            output_delta = leg.rate * (one_hot[target] - output) * output * (1 - output)
            hidden_delta = (upper[:-1] @ output_delta) * hidden * (1 - hidden)
            upper_step = momentum * upper_step + np.outer(middle, output_delta)
            lower_step = momentum * lower_step + np.outer(below, hidden_delta)
            upper += upper_step
            lower += lower_step
