from dataclasses import replace
from typing import NamedTuple

import pytest

from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import default_tagset
from workbench.features.parse.parsed_text import to_write
from workbench.formats.bracket_spans import bracketed
from workbench.formats.inputs import Choices, find_inputs
from workbench.formats.reading import sentences_of
from workbench.formats.writing import parse_header, write_parses
from workbench.models.model import Level
from workbench.models.parse import Disagreement, Parse
from workbench.models.parse_columns import ParseColumns
from workbench.store.model_file import shipped_model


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


@pytest.fixture
def as_parsed():
    """Writes sentences as a model's output, with their annotations for its parses."""

    def write(format, sentences, gamma=1.0, confidence=1.0, warning=None):
        clash = warning and Disagreement(0, 0, warning)
        parses = [
            Parse(
                *(said.kind, said.tags, said.fine_tags, said.spans, sentence.words),
                *(gamma, confidence, False, clash, said.checked),
                **said.ud_columns,
            )
            for sentence in sentences
            if (said := sentence.annotation)
        ]
        bare = [replace(sentence, annotation=None) for sentence in sentences]
        batch = to_write(0, bare, ParseColumns.of(parses), shipped_model(), Level.TREES)
        return parse_header(format, any(batch.labels)) + write_parses(format, batch)

    return write
