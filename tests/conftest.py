import functools
import gc
import os
import shutil
import socket
from pathlib import Path

import pytest
from hypothesis import settings

from tests.toy_treebank import toy_conllu
from tests.treebank_server import serving
from workbench.core.errors import WorkbenchError
from workbench.core.paths import DATA
from workbench.core.processes import OBJECTS_A_COLLECTION
from workbench.core.steps import finish
from workbench.corpus.tagset import default_tagset
from workbench.formats import read_sentences, read_text
from workbench.grammar.rule_file import default_rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import train
from workbench.store import model_file
from workbench.store.project import Project
from workbench.ui.shell.system_libraries import require_libraries

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTEST_QT_API"] = "pyside6"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile its source anew
gc.set_threshold(OBJECTS_A_COLLECTION)  # as the commands do
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"
BRACKETED = """\
When/SUB it/PRON stops/VERB ,/COMMA [ the/DET { pressure/NOUN } ] falls/VERB ./STOP
[ The/DET old/ADJ { valve/NOUN } ] leaks/VERB ./STOP
[ { Belts/NOUN } ] slip/VERB ./STOP
"""

# pytest-qt imports Qt as it loads, and would end the whole run on a Linux without Qt's libraries.
try:
    require_libraries(window=False)
    pytest_plugins, WHY_NO_QT = ["pytestqt.plugin"], ""
except WorkbenchError as error:
    collect_ignore, WHY_NO_QT = ["ui"], str(error)


def pytest_collection_finish():
    """The modules and the tests last to the end, so no collection of garbage need search them."""
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    if WHY_NO_QT:
        terminalreporter.write_line(f"The window's tests were skipped. {WHY_NO_QT}", yellow=True)


@pytest.fixture(scope="session", autouse=True)
def away_from_the_user(tmp_path_factory):
    """No test or wider fixture sees the user's languages, or can ask the real host for a treebank.

    Downloads go to a port of our own on which nothing listens.
    """
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("HYPERTAG_TREEBANKS_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("no_proxy", "127.0.0.1")
        patch.setenv("HYPERTAG_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def no_compiling_helpers():
    """A command that runs in this process would leave them running through later tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("workbench.cli.compile_ahead", lambda *shares: None)
        yield


@pytest.fixture(scope="session", autouse=True)
def shipped_file_is_read_once():
    """A command reads it each time, as it expects to be the only one. A model never changes."""
    load, load_once = model_file.load_model, functools.cache(model_file.load_model)

    def load_model(path, trees=True):
        return (load_once if path == model_file.SHIPPED_MODEL else load)(path, trees)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model_file, "load_model", load_model)
        yield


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


@pytest.fixture(scope="session")
def hodyne(small_corpus):
    """Trained on all of `small_corpus`, under the default rules."""
    lexicon = Lexicon.from_word_list(default_tagset())
    return finish(train(small_corpus, Settings(), lexicon, default_rules()))


@pytest.fixture(scope="session")
def taught_model(small_corpus, tmp_path_factory):
    """The file of a small model that was trained on the sentences whose parses the tests state."""
    taught = read_sentences(Path(__file__).parent / "taught.brackets")
    settings = Settings(Net.STRUCTURED, spans=SpanChoice.ALL)
    lexicon = Lexicon.from_word_list(default_tagset())
    model = finish(train(small_corpus[60:] + taught * 5, settings, lexicon, default_rules()))
    model_file.save_model(model, path := tmp_path_factory.mktemp("taught") / "taught.npz")
    return path


@pytest.fixture(scope="module")
def ship_taught_model(taught_model):
    """Puts it in the English model's place, so that retraining that model changes no test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model_file, "SHIPPED_MODEL", taught_model)
        model_file.shipped_model.cache_clear()
        yield
    model_file.shipped_model.cache_clear()


@pytest.fixture
def project(tmp_path):
    """Three annotated sentences, and nothing to undo."""
    with Project.create(tmp_path / "work.hypertag") as created:
        finish(created.sentences.add(read_text(BRACKETED)))
        created.history.forget()
        yield created


@pytest.fixture
def treebank_server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


@pytest.fixture(scope="session")
def toy_language_file(tmp_path_factory):
    """The base model of the invented language of `toy_treebank`, under the code de."""
    from workbench.features.languages.adding import add_language

    folder = tmp_path_factory.mktemp("toy language")
    (treebank := folder / "toy.conllu").write_text(toy_conllu(40), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HYPERTAG_HOME", str(folder))
        return finish(add_language("de", [treebank])).path


@pytest.fixture
def add_toy_language(toy_language_file, user_folder):
    def add():
        (user_folder / "languages").mkdir(exist_ok=True)
        shutil.copyfile(toy_language_file, user_folder / "languages" / "de.npz")

    return add
