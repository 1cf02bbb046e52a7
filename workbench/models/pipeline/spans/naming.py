"""The names under which users read the weights."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import CLAUSE_LABELS, SUBJECT, VERB
from workbench.models.linear.names import Atom, Basis, Output, WeightName
from workbench.models.model import Weights
from workbench.models.pipeline.spans.columns import ROLES, Column, Vocabulary
from workbench.models.pipeline.spans.layer import Layer
from workbench.models.pipeline.spans.net import ClauseNet
from workbench.models.pipeline.subject import links
from workbench.models.pipeline.subject.feature_matrix import LANDMARKS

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


_STRUCTURAL = re.compile(
    "phrase|clause|verbs|parent|most|count|relation|kinship|propos|confidence|strays"
)


def output(decision: str, label: str) -> Output:
    return Output(decision, label, _TITLES[decision].format(label))


class Names:
    def __init__(self, net: ClauseNet) -> None:
        self._net, encoder = net, net.encoder
        self._vocabularies: dict[object, Sequence[str]] = {
            Vocabulary.TERMS: encoder.terms,
            Vocabulary.TAGS: encoder.names("tag"),
            Vocabulary.FINE_TAGS: encoder.names("fine"),
            Vocabulary.GLOSSES: encoder.names("gloss"),
        }

    def inputs(self, layer: Layer, rows: NDArray[np.integer], output: Output) -> list[WeightName]:
        """The names of the inputs that have these rows of weights."""
        columns = [
            [layer.facts.columns[fact] for fact in form[1 : 1 + len(template.split())]]
            for form, template in zip(layer.forms.tolist(), layer.templates, strict=True)
        ]
        templates, values = links.unpack(layer.keys[rows - 1])
        return [
            WeightName(
                output,
                tuple(map(self._atom, layer.templates[template].split(), columns[template], own)),
                layer.templates[template],
            )
            for template, own in zip(templates.tolist(), values.tolist(), strict=True)
        ]

    def weights(self, label: str) -> Weights:
        """Those of each decision that has a say in the label's spans."""
        names, values = list[WeightName](), []
        for decision, layer in self._layers(label).items():
            answer = layer.answers.index(label) if layer.answers == ROLES else -1
            wanted = layer.weights[:, answer] != 0
            if label in ROLES:
                wanted[1:] &= _applies(layer, ROLES.index(label))
            names += self.inputs(layer, rows := np.flatnonzero(wanted), output(decision, label))
            values.append(layer.weights[rows, answer].astype(np.float64))
        return Weights(names, np.concatenate(values))

    def _layers(self, label: str) -> dict[str, Layer]:
        if label not in CLAUSE_LABELS:
            return dict(self._net.own[label].layers)
        layers = self._net.clauses
        if label == VERB:
            return {"verb": layers["verb"]}
        unread = ("verb",) if label == SUBJECT else ("verb", "main")
        return {name: layer for name, layer in layers.items() if name not in unread}

    def _atom(self, feature: str, column: Column, number: int) -> Atom:
        if feature.endswith(")"):
            attribute, *places = re.split("[(,]", feature[:-1])
        else:
            *places, attribute = feature.rsplit(".", 1)
        value = self._value(column, number)
        if column.values is Vocabulary.TERMS and number > 1:
            return Atom(tuple(places), attribute, value, f"{column.name} “{value}”", Basis.WORDS)
        basis = Basis.STRUCTURE if _STRUCTURAL.search(feature) else Basis.TAGS
        return Atom(tuple(places), attribute, value, f"{column.name} {value}", basis)

    def _value(self, column: Column, value: int) -> str:
        if column.values is Vocabulary.OUTLINES:
            landmarks = (
                LANDMARKS[value >> shift & 15] for shift in (0, 4, 8, 12) if value >> shift
            )
            return f"({', '.join(landmarks) or 'none'})"
        values = column.values
        names = self._vocabularies[values] if isinstance(values, Vocabulary) else values
        return names[value]


def _applies(layer: Layer, role: int) -> NDArray[np.bool_]:
    """By input: whether it names this label, or none."""
    templates, values = links.unpack(layer.keys)
    applies = np.ones(len(templates), np.bool_)
    for number, template in enumerate(layer.templates):
        if "label" in (facts := template.split()):
            applies &= (templates != number) | (values[:, facts.index("label")] == role)
    return applies
