"""Model files: NumPy's .npz with JSON metadata. Nothing in one is ever unpickled."""

import functools
import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.core.paths import DATA
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.one_label import model_class
from workbench.models.settings import Settings
from workbench.store.model_migration import upgrade

VERSION = 3
MAX_BYTES = 400 * 2**20
"""Of a model file, and of what it unpacks to."""
SHIPPED_MODEL = DATA / "english.npz"

_FORMAT = "hypertag-model"
_METADATA = "metadata"
_CARD = "card.json"
_LONGEST_CARD = 2**20
_OF_TREES, _OWN_LABELS = ("tree_", "morphology_"), "labels_names.npy"
_TOO_LARGE = f"it is too large for a model; the limit is {MAX_BYTES // 2**20} MB"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)


def model_to_bytes(model: Model, card: Mapping[str, Any] | None = None) -> bytes:
    """A `card`, with the model's credit and licence, goes wherever the file is copied."""
    metadata = {
        "format": _FORMAT,
        "version": VERSION,
        "settings": model.settings.to_dict(),
        "tagset": model.tagset.to_dict(),
        "rules": model.rules.to_dict(),
        "lexicon": model.lexicon.to_dict(),
    }
    text = json.dumps(metadata, separators=(",", ":")).encode()
    arrays: dict[str, Any] = {_METADATA: np.frombuffer(text, np.uint8), **model.to_arrays()}
    file = io.BytesIO()
    # NumPy's own compression takes four times as long, and a model is stored after each correction.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                npy.write_array(member, array, allow_pickle=False)
        if card:
            archive.writestr(_CARD, json.dumps(card, indent=1))
    return file.getvalue()


def model_from_bytes(data: bytes, name: str = "the model", trees: bool = True) -> Model:
    try:
        return _model_of(_arrays_of(data, trees))
    except WorkbenchError as error:
        raise WorkbenchError(f"{name}: {error}") from error
    except _DAMAGE as error:
        raise WorkbenchError(f"{name}: it is not a model file, or it is damaged") from error


def save_model(model: Model, path: Path, card: Mapping[str, Any] | None = None) -> None:
    data = model_to_bytes(model, card)
    with atomic_write(path) as file:
        file.write(data)


def load_model(path: Path, trees: bool = True) -> Model:
    """Without `trees` it is quicker, and the model may lack the stages that only they need."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise WorkbenchError(f"{path}: {_TOO_LARGE}")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
    except OSError as error:
        raise WorkbenchError(f"{path}: cannot read it: {error.strerror or error}") from error
    return model_from_bytes(data, str(path), trees)


@functools.cache
def shipped_model() -> Model:
    return load_model(SHIPPED_MODEL)


def read_card(path: Path) -> dict[str, Any]:
    """The card that was saved with the model. The model itself is not read."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_CARD) as card:
            return dict(json.loads(card.read(_LONGEST_CARD)))
    except _DAMAGE as error:
        raise WorkbenchError(f"{path}: it is not a model file with a card") from error


def _arrays_of(data: bytes, trees: bool) -> dict[str, NDArray[Any]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if member.filename != _CARD]
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise WorkbenchError(_TOO_LARGE)
        if not trees and _OWN_LABELS not in archive.namelist():  # Those read the tree.
            members = [m for m in members if not m.filename.startswith(_OF_TREES)]
        return {m.filename.removesuffix(".npy"): _array_of(archive, m) for m in members}


def _array_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    with archive.open(member) as file:
        # NumPy makes room for whatever a header claims, so the claim is checked first.
        npy.read_magic(file)
        shape, _, dtype = npy.read_array_header_1_0(file)
        if math.prod(shape) * dtype.itemsize != member.file_size - file.tell():
            raise ValueError("an array is not as long as it says")
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)


def _model_of(arrays: dict[str, NDArray[Any]]) -> Model:
    metadata = json.loads(arrays.pop(_METADATA).tobytes())
    if metadata["format"] != _FORMAT:
        raise ValueError("another program's file")
    if metadata["version"] > VERSION:
        raise WorkbenchError("a newer Hypertag Workbench wrote it; upgrade to read it")
    settings, tagset = (
        Settings.from_dict(metadata["settings"]),
        Tagset.from_dict(metadata["tagset"]),
    )
    rules, lexicon = (
        Rules.from_dict(metadata["rules"]),
        Lexicon.from_dict(tagset, metadata["lexicon"]),
    )
    rules.check(tagset)
    _check(lexicon)
    upgrade(arrays, metadata["version"], tagset)
    return model_class(settings).from_arrays(settings, lexicon, rules, arrays)


def _check(lexicon: Lexicon) -> None:
    fine = set[str]().union(*lexicon.counts.values(), *lexicon.listed.values())
    counts = {count for tags in lexicon.counts.values() for count in tags.values()}
    if not (
        fine <= set(lexicon.tagset.fine_names)
        and all(tags and set(tags) <= set(lexicon.tagset.names) for tags in lexicon.edits.values())
        and all(isinstance(count, int) and 0 < count < 2**53 for count in counts)
        and set(map(type, lexicon.seen.values())) <= {str, type(None)}
        and "" not in lexicon.counts
    ):
        raise ValueError("the lexicon does not fit the tagset")
