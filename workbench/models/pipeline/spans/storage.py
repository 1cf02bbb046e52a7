"""A net for spans as the arrays of a model file."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import MAX_TAGS, Tagset
from workbench.models.model import Arrays
from workbench.models.pipeline.spans.layer import PRECISION, Layer
from workbench.models.pipeline.spans.net import (
    ClauseNet,
    Layers,
    OwnLabel,
    blank_attachment,
    blank_layers,
)
from workbench.models.pipeline.spans.table import Encoder, TagFacts
from workbench.models.pipeline.subject.feature_matrix import LANDMARKS
from workbench.models.pipeline.subject.links import TEMPLATE_SHIFT
from workbench.models.pipeline.subject.words import MAX_TERMS

NAMES = "clauses_names"
"""The array whose presence says that a file has such a net."""


def to_arrays(net: ClauseNet) -> Arrays:
    groups = [net.attachment, net.clauses, *(own.layers for own in net.own.values())]
    names = {
        "terms": net.encoder.terms,
        "tags": net.encoder.tags,
        "aliases": net.encoder.aliases,
        "clause_labels": net.clause_labels,
        "bars": net.bars,
        "own": [(label, own.headed, own.bar) for label, own in net.own.items()],
        "templates": [{name: own.templates for name, own in group.items()} for group in groups],
    }
    arrays: dict[str, NDArray[Any]] = {NAMES: np.frombuffer(json.dumps(names).encode(), np.uint8)}
    for number, group in enumerate(groups):
        for name, layer in group.items():
            # Differences between keys, and whole multiples of the precision, compress well.
            arrays[f"clauses_{number}_{name}_keys"] = np.diff(layer.keys, prepend=0)
            arrays[f"clauses_{number}_{name}_sentences"] = np.array([layer.sentences])
            steps = np.round(layer.weights[1:].T / PRECISION)
            arrays[f"clauses_{number}_{name}_weights"] = steps.astype(np.int16, order="C")
    return arrays


def from_arrays(tagset: Tagset, arrays: Arrays) -> ClauseNet:
    """Raises `ValueError` or `KeyError` for arrays that do not fit, before any kernel runs."""
    names = json.loads(arrays[NAMES].tobytes())
    attaching, clauses, *own = names["templates"]
    blanks = [blank_attachment(attaching) if attaching else {}, blank_layers(False, clauses)]
    blanks += [blank_layers(True, templates) for templates in own]
    groups: list[Layers] = [
        {name: _filled(layer, f"clauses_{number}_{name}", arrays) for name, layer in group.items()}
        for number, group in enumerate(blanks)
    ]
    subject_bar, object_bar = names.get("bars", ClauseNet.bars)
    return ClauseNet(
        _encoder(tagset, names),
        groups[0],
        groups[1],
        {
            str(label): OwnLabel(layers, bool(headed), float(bar))
            for (label, headed, bar), layers in zip(names["own"], groups[2:], strict=True)
        },
        (float(subject_bar), float(object_bar)),
        tuple(label for label in CLAUSE_LABELS if label in names["clause_labels"]),
    )


def _encoder(tagset: Tagset, names: dict[str, Any]) -> Encoder:
    tags, aliases = [TagFacts(*facts) for facts in names["tags"]], dict(names["aliases"])
    known = {tag.fine for tag in tags}
    if not (
        len(tags) <= MAX_TAGS
        and len(names["terms"]) <= MAX_TERMS
        and all(tag.number in range(4) and tag.landmark in range(len(LANDMARKS)) for tag in tags)
        and known.issuperset(aliases.values())
        and known.issuperset(set(tagset.fine_names) - set(aliases))
    ):
        raise ValueError("the tags or terms of the clauses do not fit")
    return Encoder(list(map(str, names["terms"])), tags, aliases)


def _filled(blank: Layer, name: str, arrays: Arrays) -> Layer:
    steps, stored = arrays[f"{name}_keys"], arrays[f"{name}_weights"]
    if (steps.dtype, stored.dtype) != (np.int64, np.int16) or steps.ndim != 1:
        raise ValueError(f"the arrays of {name} are not of whole numbers")
    keys = np.cumsum(steps)
    templates = keys >> TEMPLATE_SHIFT
    in_range = (steps > 0).all() and ((templates >= 1) & (templates <= len(blank.forms))).all()
    if not in_range or stored.shape != (len(blank.answers), len(keys)):
        raise ValueError(f"the links of {name} do not fit")
    weights = np.zeros((len(keys) + 1, len(blank.answers)), np.float32)
    weights[1:] = stored.T * np.float32(PRECISION)
    return replace(
        blank, keys=keys, weights=weights, sentences=abs(int(arrays[f"{name}_sentences"][0]))
    )
