"""What has been learned about a user's own labels, and how it is stored."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.models.model import Arrays
from workbench.models.pipeline.spans.decisions import OWN_DECISIONS, SpanScores
from workbench.models.pipeline.spans.net import Layers, blank_layers, decide

STORED_NAMES = "labels_names"
"""The array whose presence says that a model file has such labels."""


class OwnLabel(NamedTuple):
    layers: Layers
    headed: bool  # whether the user's spans had heads
    threshold: float  # the probability that a head needs for its span to be marked

    def analyse(self, decided: SpanScores) -> SpanScores:
        """Make its decisions. The table holds those of the earlier stages already."""
        return decide(self.layers, OWN_DECISIONS, decided)


OwnLabels: TypeAlias = Mapping[str, OwnLabel]


def to_arrays(labels: OwnLabels) -> Arrays:
    names, arrays = [], dict[str, NDArray[Any]]()
    for number, (label, own) in enumerate(labels.items()):
        templates = {name: layer.templates.texts for name, layer in own.layers.items()}
        names.append((label, own.headed, own.threshold, templates))
        for name, layer in own.layers.items():
            arrays |= layer.to_arrays(f"labels_{number}_{name}")
    return {STORED_NAMES: np.frombuffer(json.dumps(names).encode(), np.uint8), **arrays}


def from_arrays(arrays: Arrays) -> OwnLabels:
    """Raises `ValueError` or `KeyError` for arrays that do not fit, before any kernel runs."""
    labels, names = {}, json.loads(arrays[STORED_NAMES].tobytes())
    for number, (label, headed, threshold, templates) in enumerate(names):
        layers = {
            name: layer.loaded(f"labels_{number}_{name}", arrays)
            for name, layer in blank_layers(True, templates).items()
        }
        labels[str(label)] = OwnLabel(layers, bool(headed), float(threshold))
    return labels
