import io
import json
from pathlib import Path

import numpy as np
import pytest

from workbench.models.model import Level
from workbench.store.model_file import (
    VERSION,
    load_model,
    model_from_bytes,
    model_to_bytes,
)

FIXTURES = Path(__file__).parents[1] / "fixtures"
SPANS = FIXTURES / "format-2-spans.npz"  # of a made-up language, with trees and a label of its own
RELEASED = [FIXTURES / "format-1-structured.npz", FIXTURES / "format-2-structured.npz", SPANS]


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_the_lattices_weights_carry_over_exactly(path):
    stored = np.load(path)
    for name, layer in load_model(path).first.lattice.net.layers.items():
        cells = np.cumsum(stored[f"{name}_steps"])
        assert np.array_equal(layer.keys, stored[f"{name}_keys"])
        assert np.array_equal(np.flatnonzero(layer.weights), cells)
        assert np.array_equal(layer.weights.ravel()[cells], stored[f"{name}_weights"])


def test_the_weights_of_spans_carry_over_exactly():
    stored, model = np.load(SPANS), load_model(SPANS)
    net, own = model.first.span_net, model.stages[-1].own
    for number, group in enumerate((net.attachment, net.clauses, own["modified"].layers)):
        for name, layer in group.items():
            assert np.array_equal(layer.keys, np.cumsum(stored[f"clauses_{number}_{name}_keys"]))
            assert np.array_equal(
                layer.weights[1:].T * 128, stored[f"clauses_{number}_{name}_weights"]
            )


def test_a_released_model_finds_the_spans_that_its_release_found():
    lines = (FIXTURES / "format-2-spans-parses.jsonl").read_text("utf-8").splitlines()
    records = list(map(json.loads, lines))
    parses = load_model(SPANS).parse([r["words"].split() for r in records], until=Level.LABELS)
    for parse, record in zip(parses, records, strict=True):
        assert json.loads(json.dumps(parse.spans)) == record["spans"]
        assert parse.span_confidences == pytest.approx(record["confidences"], abs=1e-4)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_model_is_saved_in_the_present_format_and_parses_as_before(path, small_corpus):
    model, words = load_model(path), [sentence.words for sentence in small_corpus[::10]]
    data = model_to_bytes(model)
    assert json.loads(np.load(io.BytesIO(data))["metadata"].tobytes())["version"] == VERSION
    parses = model_from_bytes(data).parse(words, until=Level.LABELS)
    assert parses == model.parse(words, until=Level.LABELS)
