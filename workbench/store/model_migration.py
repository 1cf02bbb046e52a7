"""Reading the model files of formats 1 and 2 as if they were of the present format.

Those had one way to write templates and weights for the main subject, and another for other spans.
Only the spelling changes here: every key and every weight keeps its meaning and its exact value.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.corpus.tagset import Tagset

_UNITS = 2**10  # of a stored weight, in 1
_SPAN_UNITS = 2**7  # the same in format 2, for the spans
_USUAL_SQUARES = 6  # as a power of two
_MOST_WEIGHTS = 2**27
_HEAVIEST = 1e4
_USUAL_THRESHOLD = 0.4
_TAGGER_WEIGHT = 0.4  # with which their paths were trained

_RENAMED = {
    "suffix": "suffix3",
    "short_suffix": "suffix2",
    "last_letter": "suffix1",
    "ending": "suffix3",
    "ending2": "suffix2",
    "ending1": "suffix1",
    "stem": "prefix4",
    "prefix": "prefix2",
    "first_letter": "prefix1",
}
_OF_WHOLE_PARSE = re.compile(
    r"_(tag|shape|candidates|length|phrases|clauses|ending|verbs|verbless|unpaired|commas|joined"
    r"|unusual)\b"
)


def upgrade(arrays: dict[str, NDArray[Any]], version: int, tagset: Tagset) -> None:
    """Rewrite the arrays in place. Those of the paper's nets have not changed."""
    if version < 3 and "names" in arrays:
        _upgrade_subject(arrays, version, tagset)
    if version < 3 and "clauses_names" in arrays:
        _upgrade_spans(arrays)


def _upgrade_subject(arrays: dict[str, NDArray[Any]], version: int, tagset: Tagset) -> None:
    names = json.loads(arrays["names"].tobytes())
    widths = {"tag": len(tagset.fine_names) + 1, "role": 11, "inversion": 2, "span": 1}
    templates = names["templates"] = names.pop("inputs")
    for layer, old in templates.items():
        new = _respelled(old, _whole_parse_feature if layer == "span" else _token_feature)
        templates[layer] = dict(zip(new, old.values(), strict=True)) if layer == "role" else new
        multiples = _dense_weights(arrays, layer, widths[layer])
        arrays[f"{layer}_keys"] = np.diff(arrays[f"{layer}_keys"], prepend=0)
        arrays[f"{layer}_weights"] = multiples[1:].T
        arrays[f"{layer}_sentences"] = np.zeros(1, np.int64)
        if version == 1:
            arrays[f"{layer}_squares"] = _usual_squares(multiples.any(axis=1))
    if version == 1:
        arrays["tuple_squares"] = _usual_squares(arrays["tuples"] != 0)
    arrays["tagger_weight"] = np.array([_TAGGER_WEIGHT])
    arrays["subject_reliability"] = np.ones(1)  # Their confidence was never discounted.
    arrays["names"] = np.frombuffer(json.dumps(names).encode(), np.uint8)


def _dense_weights(arrays: dict[str, NDArray[Any]], layer: str, width: int) -> NDArray[np.int32]:
    """A file had just the weights that are not zero, each with its offset from the one before."""
    cells, weights = np.cumsum(arrays.pop(f"{layer}_steps")), arrays[f"{layer}_weights"]
    size = (len(arrays[f"{layer}_keys"]) + 1) * width
    fit = weights.shape == cells.shape and ((width <= cells) & (cells < size)).all()
    if not (fit and size <= _MOST_WEIGHTS and (np.abs(weights) < _HEAVIEST).all()):
        raise ValueError(f"the weights of the layer {layer} do not fit")
    multiples = np.zeros(size, np.int32)
    multiples[cells] = (weights * _UNITS).round()
    return multiples.reshape(-1, width)


def _usual_squares(is_learned: ArrayLike) -> NDArray[np.uint8]:
    """Format 1 kept no squared errors, so every weight that it had learned gets the same."""
    return np.where(is_learned, _USUAL_SQUARES, 0).astype(np.uint8)


def _upgrade_spans(arrays: dict[str, NDArray[Any]]) -> None:
    names = json.loads(arrays["clauses_names"].tobytes())
    names["thresholds"] = names.pop("bars", [_USUAL_THRESHOLD] * 2)
    for number, group in enumerate(names["templates"]):
        for layer, old in group.items():
            group[layer], name = _respelled(old, _span_feature), f"clauses_{number}_{layer}_weights"
            arrays[name] = np.multiply(arrays[name], _UNITS // _SPAN_UNITS, dtype=np.int32)
    # The user's own labels followed the attachment and the clauses, and now are a stage's own.
    own = [[*label, names["templates"].pop(2)] for label in names.pop("own")]
    for number in range(len(own)):
        for name in [name for name in arrays if name.startswith(f"clauses_{number + 2}_")]:
            arrays[f"labels_{number}_{name.split('_', 2)[2]}"] = arrays.pop(name)
    if own:
        arrays["labels_names"] = np.frombuffer(json.dumps(own).encode(), np.uint8)
    arrays["clauses_names"] = np.frombuffer(json.dumps(names).encode(), np.uint8)


def _respelled(templates: Sequence[str], respell: Callable[[str], str]) -> list[str]:
    new = {feature: respell(feature) for feature in set(" ".join(templates).split())}
    return [" ".join(map(new.__getitem__, template.split())) for template in templates]


def _token_feature(old: str) -> str:
    """`suffix-1` becomes `token-1.suffix3`."""
    if old == "nothing":
        return "always"
    return re.sub(
        r"^(\w+)([-+]\d)?", lambda m: f"token{m[2] or ''}.{_RENAMED.get(m[1], m[1])}", old
    )


def _whole_parse_feature(old: str) -> str:
    """`head_tag` becomes `head.tag`, and `head` becomes `head.word`."""
    new, has_attribute = _OF_WHOLE_PARSE.subn(r".\1", old)
    return new if has_attribute else f"{old}.word"


def _span_feature(old: str) -> str:
    """`phrases2(head,verb)` becomes `phrases(head,verb)/2`, and `head.stem` `head.prefix4`."""
    new = re.sub(r"^(phrases|clauses)(\d)(\(.*\))$", r"\1\3/\2", old).replace(
        "chance", "probability"
    )
    return re.sub(r"\w+$", lambda match: _RENAMED.get(match[0], match[0]), new)
