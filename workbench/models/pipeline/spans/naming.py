"""The names of the weights that find a label's spans."""

import itertools

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import CLAUSE_LABELS, SUBJECT, VERB
from workbench.models.linear.names import Output, WeightName
from workbench.models.model import Weights
from workbench.models.pipeline.spans.columns import ROLES
from workbench.models.pipeline.spans.net import ClauseNet, Layers, SpanLayer

_TITLES = {
    "verb": "verb",
    "role": "head of {}",
    "head": "head of {}",
    "link": "{} of verb",
    "relink": "{} of verb",
    "first": "{} starts",
    "last": "{} ends",
    "main": "main clause",
}


def output(decision: str, label: str) -> Output:
    return Output(decision, label, _TITLES[decision].format(label))


class Names:
    def __init__(self, net: ClauseNet) -> None:
        self._net = net

    def inputs(
        self, layer: SpanLayer, rows: NDArray[np.integer], output: Output
    ) -> list[WeightName]:
        return layer.names(rows, itertools.repeat(output), self._net.encoder.name_lists)

    def weights(self, label: str) -> Weights:
        """The weights of each decision that has a say in the label's spans."""
        names, values = list[WeightName](), list[float]()
        for decision, layer in self._layers(label).items():
            weights = layer.weights[:, ROLES.index(label) if layer.outputs == ROLES else -1]
            rows = np.flatnonzero(weights)
            named = self.inputs(layer, rows, output(decision, label))
            for name, weight in zip(named, weights[rows].tolist(), strict=True):
                # Subjects and objects share the layers of their edges, where some inputs name one.
                if all(atom.value == label for atom in name.atoms if atom.attribute == "label"):
                    names.append(name)
                    values.append(weight)
        return Weights(names, np.array(values))

    def _layers(self, label: str) -> Layers:
        if label not in CLAUSE_LABELS:
            return self._net.own[label].layers
        layers = self._net.clauses
        if label == VERB:
            return {"verb": layers["verb"]}
        unread = ("verb",) if label == SUBJECT else ("verb", "main")
        return {name: layer for name, layer in layers.items() if name not in unread}
