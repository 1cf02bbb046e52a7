"""Where the prediction lab's text comes from: a project, a file or the shipped reader."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.paths import DATA
from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset, default_tagset
from workbench.features.predict.reading import SentenceOrReason, categorise, read_cats, select
from workbench.formats import Warn
from workbench.formats.inputs import Input, find_inputs, in_language
from workbench.formats.reading import sentences_of
from workbench.formats.records import Problem
from workbench.languages import ENGLISH, Language, get_language
from workbench.models.model import Model
from workbench.models.sequence.categories import find_scheme
from workbench.models.sequence.settings import CATS_SUFFIX, TEN, PredictionFilter
from workbench.models.sequence.text import Text
from workbench.services.importing import Import
from workbench.services.in_use import model_in_use
from workbench.store.base_models import base_language, require_base_model
from workbench.store.project import Project

READER, PROJECT = "<reader>", "<project>"
_NAMES = {READER: "The little reader", PROJECT: "The project"}


@dataclass(frozen=True)
class TextSource:
    path: str = READER  # or `PROJECT`, or a file's
    document: str | None = None  # of the project; `None` is all
    categories: str = TEN  # see `find_scheme`
    selection: PredictionFilter = field(default_factory=PredictionFilter)

    @property
    def name(self) -> str:
        return self.document or _NAMES.get(self.path) or Path(self.path).name or self.path

    @property
    def has_words(self) -> bool:
        return Path(self.path).suffix.lower() != CATS_SUFFIX

    def tagset(self, project: Project | None) -> Tagset:
        return default_tagset() if project is None or self.path == READER else project.tagset

    def tagger(self, project: Project | None) -> Model:
        if project is not None and self.path == PROJECT:
            return model_in_use(project)
        return require_base_model(self._language(project).code).load()

    def sentences(self, project: Project | None, warn: Warn = id) -> Iterator[Sentence]:
        if project is None or self.path != PROJECT:
            return sentences_of(self._inputs(project), self.tagset(project), warn)
        return project.sentences.each(self.ids(project))

    def _language(self, project: Project | None) -> Language:
        """A file is read in the project's tagset, and so in its language too."""
        return ENGLISH if project is None or self.path == READER else get_language(project.language)

    def _inputs(self, project: Project | None) -> Sequence[Input]:
        path = DATA / "little-reader.brackets" if self.path == READER else self.path
        return in_language(find_inputs([path]), base_language(self._language(project)))

    def ids(self, project: Project) -> list[int]:
        """The ids of the sentences in the chosen document, or in all."""
        catalogue = project.sentences.catalogue
        chosen = np.array([self.document in (None, name) for name in catalogue.documents], bool)
        return list(catalogue.ids[chosen[catalogue.document_numbers]].tolist())

    def read(self, project: Project | None) -> Steps[Text]:
        if project is None or self.path != PROJECT:
            return (yield from self._read(project))
        with project.snapshot() as snapshot:
            return (yield from self._read(snapshot))

    def _read(self, project: Project | None) -> Steps[Text]:
        tagset, problems = self.tagset(project), list[Problem]()
        scheme = find_scheme(self.categories, tagset)
        categorised: Iterator[SentenceOrReason]
        if self.has_words:
            sentences = self.sentences(project, problems.append)
            tagger = functools.cache(lambda: self.tagger(project))
            categorised = categorise(
                sentences, tagset, scheme, tagger, self.selection.relative_clauses
            )
        else:
            categorised = read_cats(Input(self.path, Path(self.path)), scheme)
        text = yield from select(self.name, scheme, categorised, self.selection)
        if lost := [problem for problem in problems if problem.lost]:
            return replace(text, left_out={**text.left_out, f"unreadable ({lost[0]})": len(lost)})
        return text

    def add_to(self, project: Project) -> Steps[str]:
        """Name the project's document that holds this file, after adding it if none does."""
        if self.tagset(project).fine != project.tagset.fine:
            raise WorkbenchError("this text's tags are not those of the project's tagset")
        sentences, name, number = list(self.sentences(project)), self.name, 1
        while ids := TextSource(PROJECT, name).ids(project):
            there = {sentence.words for sentence in project.sentences.each(ids)}
            # Some may have been edited since, but another file of this name shares few.
            if 2 * sum(sentence.words in there for sentence in sentences) > len(sentences):
                return name
            number += 1
            name = f"{self.name} ({number})"
        if (yield from Import(project, self._inputs(project)).preview()).parsers:
            # Whatever is stored as an annotation counts as checked.
            sentences = [replace(each, annotation=None, source=None) for each in sentences]
        yield from project.sentences.add(replace(each, document=name) for each in sentences)
        return name

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "TextSource":
        return cls(**{**data, "selection": PredictionFilter(**data["selection"])})
