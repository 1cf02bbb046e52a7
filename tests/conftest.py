import functools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from workbench.formats import read_sentences
from workbench.paths import DATA

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real sample project and preferences."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HYPERTAG_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the treebanks and texts in ../shared are absent")
    return SHARED


@pytest.fixture(scope="session")
def treebank(shared):
    """Reads a treebank by name, such as `ewt-ud-dev`, once."""
    return functools.cache(lambda name: read_sentences(shared / "treebanks" / f"en_{name}.conllu"))


@pytest.fixture(scope="session")
def small_corpus():
    return read_sentences(DATA / "starter-manuals.brackets")
