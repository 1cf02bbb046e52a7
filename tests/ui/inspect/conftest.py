import zlib

import pytest

from workbench.models.settings import Settings, Stage
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.model_file import model_to_bytes
from workbench.store.runs import MODEL_FILE


@pytest.fixture(scope="session")
def hodyne_file(hodyne):
    return model_to_bytes(hodyne)


@pytest.fixture
def untrained(make_window, small_corpus):
    """A window on part of the starter corpus."""
    return make_window(small_corpus[:60])


@pytest.fixture
def inspect(untrained, hodyne_file, settle):
    """The workspace, on a project that has a Hodyne run."""
    project, record = (
        untrained.session.project,
        {"settings": Plan(Settings(stage=Stage.SUBJECT, epochs=3)).to_dict()},
    )
    files = {MODEL_FILE: hodyne_file, "answers": zlib.compress(b"")}
    run = project.runs.add(ParserLab.name, "Starter", project.stamp, record, files)
    workspace = untrained.workspace("Inspect")
    untrained.session.inspect_run(run)
    settle()
    return workspace
