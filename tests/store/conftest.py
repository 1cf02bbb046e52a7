import pytest

from workbench.core.steps import finish
from workbench.formats import read_text
from workbench.store.project import Project

BRACKETED = """\
When/SUB it/PRON stops/VERB ,/COMMA [ the/DET { pressure/NOUN } ] falls/VERB ./STOP
[ The/DET old/ADJ { valve/NOUN } ] leaks/VERB ./STOP
[ { Belts/NOUN } ] slip/VERB ./STOP
"""


@pytest.fixture
def project(tmp_path):
    """Three annotated sentences, and nothing to undo."""
    with Project.create(tmp_path / "work.hypertag") as created:
        finish(created.sentences.add(read_text(BRACKETED)))
        created.history.forget()
        yield created
