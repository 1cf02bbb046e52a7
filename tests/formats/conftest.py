from typing import NamedTuple

import pytest

from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.formats.bracket_spans import bracketed
from workbench.formats.inputs import Choices, find_inputs
from workbench.formats.reading import sentences_of


class Reading(NamedTuple):
    sentences: list[Sentence]
    problems: list[str]

    @property
    def texts(self):
        return [each.written for each in self.sentences]

    @property
    def brackets(self):
        return [bracketed(each.words, each.annotation.spans) for each in self.sentences]

    def field(self, name):
        return [{**s.document_metadata, **s.metadata}.get(name) for s in self.sentences]


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes under a name, and reads the file."""

    def read(name, content, **choices):
        path, problems = tmp_path / name, []
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        inputs = find_inputs([path], choices=Choices(**choices))
        sentences = list(sentences_of(inputs, default_tagset(), problems.append))
        return Reading(sentences, [each.message for each in problems if not each.tag])

    return read
