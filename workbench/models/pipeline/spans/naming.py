"""The names of the weights that find a label's spans."""

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import CLAUSE_LABELS, SUBJECT, VERB
from workbench.models.linear.hashing import unpack
from workbench.models.linear.names import WeightOutput
from workbench.models.linear.templates import NameLists
from workbench.models.model import Weights
from workbench.models.pipeline.spans.columns import ROLES
from workbench.models.pipeline.spans.net import Layers, SpanLayer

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


def output(decision: str, label: str) -> WeightOutput:
    return WeightOutput(decision, label, _TITLES[decision].format(label))


def label_weights(layers: Layers, label: str, lists: NameLists) -> Weights:
    """The weights of each decision that has a say in the label's spans."""
    groups, values = [], []
    for decision, layer in _read_for(label, layers).items():
        weights = layer.weights[:, ROLES.index(label) if layer.outputs == ROLES else -1]
        rows = np.flatnonzero((weights != 0) & _applies(layer, label))
        outputs = [output(decision, label)] * len(rows)
        groups.append(layer.names(rows, outputs, lists))
        values.append(weights[rows])
    return Weights.of(groups, np.concatenate(values, dtype=np.float64))


def _read_for(label: str, layers: Layers) -> Layers:
    if label not in CLAUSE_LABELS:
        return layers
    if label == VERB:
        return {"verb": layers["verb"]}
    unread = ("verb",) if label == SUBJECT else ("verb", "main")
    return {name: layer for name, layer in layers.items() if name not in unread}


def _applies(layer: SpanLayer, label: str) -> NDArray[np.bool_]:
    """By row. Subjects and objects share the layers of their edges, where some inputs name one."""
    (templates, values), applies = unpack(layer.keys), np.ones(len(layer.weights), np.bool_)
    for template, features in enumerate(layer.templates.features):
        for position, feature in enumerate(features):
            if feature.attribute == "label":
                applies[1:] &= (templates != template) | (values[:, position] == ROLES.index(label))
    return applies
