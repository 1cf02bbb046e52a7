"""Writing a project's corpus to a file."""

from collections.abc import Iterator
from pathlib import Path

from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.corpus.ud_columns import with_implied_upos
from workbench.formats.conllu_source import CONLLU
from workbench.formats.writing import save, write_sentences
from workbench.services.subcorpora import Subcorpus
from workbench.store.project import Project


def export_to(
    project: Project, path: Path, format: str, subcorpus: Subcorpus | None = None
) -> Steps[None]:
    with project.snapshot() as snapshot:
        count, sentences = exported(snapshot, format, subcorpus)
        yield from save(path, write_sentences(format, sentences), count)


def exported(
    project: Project, format: str, subcorpus: Subcorpus | None = None
) -> tuple[int, Iterator[Sentence]]:
    """The number of sentences to write, and the sentences."""
    ids = subcorpus.ids(project) if subcorpus else project.sentences.catalogue.ids
    tagset, sentences = project.tagset, project.sentences.each(ids.tolist(), sources=True)
    if format == CONLLU:  # Other programs read its UPOS, and not our tags in MISC.
        sentences = (with_implied_upos(sentence, tagset) for sentence in sentences)
    return len(ids), sentences
