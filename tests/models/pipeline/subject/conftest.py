import pytest

from workbench.store.model_file import shipped_model


@pytest.fixture(scope="session")
def english():
    return shipped_model()


@pytest.fixture(scope="session")
def parse(english):
    """The English model's parse of a text whose tokens stand between spaces."""
    return lambda text: english.parse([text.split()])[0]
