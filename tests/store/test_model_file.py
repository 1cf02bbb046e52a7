import io
import json
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.models.explanation import ranked_parses
from workbench.store import model_file
from workbench.store.model_file import load_model, model_from_bytes, save_model

FIXTURES = Path(__file__).parents[1] / "fixtures"
STRUCTURED = FIXTURES / "format-1-structured.npz"
WORDS = [
    "When",
    "the",
    "engine",
    "stops",
    ",",
    "the",
    "pressure",
    "in",
    "the",
    "pipes",
    "will",
    "fall",
    ".",
]


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def rewritten(metadata=None, **changes):
    """The structured fixture with other arrays, or with `metadata` applied to its metadata."""
    with np.load(STRUCTURED) as file:
        arrays = {name: changes.get(name, lambda same: same)(file[name]) for name in file}
    arrays["metadata"] = edited(metadata or id)(arrays["metadata"])
    np.savez(data := io.BytesIO(), **arrays)
    return data.getvalue()


def edited(edit):
    def change(array):
        edit(value := json.loads(array.tobytes()))
        return np.frombuffer(json.dumps(value).encode(), np.uint8)

    return change


@pytest.mark.parametrize("name", ["format-1-structured", "format-1-hodyne", "format-2-structured"])
def test_a_released_file_parses_exactly_as_its_release_parsed_with_it(name):
    lines = (FIXTURES / f"{name[:8]}-parses.jsonl").read_text("utf-8").splitlines()
    wanted = [record for record in map(json.loads, lines) if record["model"] == name]
    parses = load_model(FIXTURES / f"{name}.npz").parse([r["words"].split() for r in wanted])
    assert len(parses) > 30
    for parse, record in zip(parses, wanted, strict=True):
        assert record == {
            "model": name,
            "words": " ".join(parse.words),
            "tags": " ".join(parse.fine_tags),
            "subject": parse.subject and list(parse.subject),
            "head": parse.head,
            "kind": parse.kind.value,
            "gamma": pytest.approx(parse.gamma, abs=1e-4),
            "confidence": pytest.approx(parse.confidence, abs=1e-4),
        }


def test_a_saved_model_carries_all_that_parsing_needs(tmp_path):
    model = load_model(STRUCTURED)
    save_model(model, tmp_path / "copy.npz")
    copy = load_model(tmp_path / "copy.npz")
    assert (copy.tagset, copy.rules, copy.settings) == (model.tagset, model.rules, model.settings)
    assert copy.lexicon.to_dict() == model.lexicon.to_dict()
    assert ranked_parses(copy, WORDS) == ranked_parses(model, WORDS)
    assert model_from_bytes(rewritten()).parse([WORDS]) == model.parse([WORDS])


def test_a_newer_file_asks_for_an_upgrade():
    with pytest.raises(WorkbenchError, match=r"^new\.npz: a newer Hypertag Workbench wrote it"):
        model_from_bytes(
            rewritten(lambda data: data.update(version=model_file.VERSION + 1, tagset=None)),
            "new.npz",
        )


@pytest.mark.parametrize("name", ["missing.npz", ""])
def test_an_unreadable_path_is_named(tmp_path, name):
    with pytest.raises(WorkbenchError, match="cannot read it"):
        load_model(tmp_path / name)


DAMAGE = {
    "empty": lambda: b"",
    "text": lambda: b"The pump leaks.",
    "cut short": lambda: STRUCTURED.read_bytes()[:-900],
    "another program's": lambda: rewritten(lambda data: data.update(format="other")),
    "no rules": lambda: rewritten(lambda data: data.pop("rules")),
    "unknown net": lambda: rewritten(lambda data: data["settings"].update(net="other")),
    "unknown tag": lambda: rewritten(lambda data: data["lexicon"]["counts"].update(a={"X": 1})),
    "negative count": lambda: rewritten(lambda d: d["lexicon"]["counts"].update(a={"DET": -1})),
    "weights beyond their table": lambda: rewritten(role_steps=lambda steps: steps * 9),
    "weights before their table": lambda: rewritten(role_steps=np.negative),
    "keys of no template": lambda: rewritten(tag_keys=lambda keys: keys + 2**62),
    "too few tuples": lambda: rewritten(tuples=lambda weights: weights[1:]),
    "infinite weights": lambda: rewritten(tag_weights=lambda weights: weights + np.inf),
    "unknown fact": lambda: rewritten(names=edited(lambda d: d["inputs"]["tag"].append("word+9"))),
    "unknown role": lambda: rewritten(
        names=edited(lambda d: d["inputs"]["role"].update(word=["x"]))
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_in_one_line(damage):
    with pytest.raises(WorkbenchError, match=r"^m\.npz: it is not a model file, or it is damaged$"):
        model_from_bytes(DAMAGE[damage](), "m.npz")


def test_a_changed_byte_is_noticed_or_harmless():
    data, chance = STRUCTURED.read_bytes(), random.Random(0)
    wanted, refused = model_from_bytes(data).parse([WORDS]), 0
    # The archive's own directory, at its end, has no checksum.
    for place in [*chance.sample(range(len(data)), 30), *chance.sample(range(-900, 0), 50)]:
        changed = bytearray(data)
        changed[place] ^= 1 << chance.randrange(8)
        try:
            assert model_from_bytes(bytes(changed)).parse([WORDS]) == wanted
        except WorkbenchError:
            refused += 1
    assert refused > 30


def test_nothing_in_a_file_is_run(tmp_path):
    trap = Trap(tmp_path / "sprung")
    inside = rewritten(tuples=lambda _: np.array([trap]))
    for data in (pickle.dumps(trap), inside):
        with pytest.raises(WorkbenchError, match="not a model file"):
            model_from_bytes(data)
    assert not trap.path.exists()
    np.load(io.BytesIO(inside), allow_pickle=True)["tuples"]
    assert trap.path.exists()


def test_an_array_that_claims_more_than_it_holds_takes_no_memory():
    header = {"descr": "<f8", "fortran_order": False, "shape": (2**40,)}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive, archive.open("a.npy", "w") as file:
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(WorkbenchError, match="damaged"):
        model_from_bytes(data.getvalue())


def test_the_limit_applies_to_what_a_file_unpacks_to(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", STRUCTURED.stat().st_size + 1)
    with pytest.raises(WorkbenchError, match="too large for a model"):
        load_model(STRUCTURED)
