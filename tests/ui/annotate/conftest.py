import pytest


@pytest.fixture
def pick(annotator, settle):
    """Chooses the first entry of the labels' menu that begins with this text."""

    def pick_(text):
        entries = annotator.marking.labels.menu().actions()
        next(entry for entry in entries if entry.iconText().startswith(text)).trigger()
        settle()

    return pick_
