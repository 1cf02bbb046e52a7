"""Writing a project's corpus to a file."""

from collections.abc import Iterator
from pathlib import Path

from workbench.core.steps import Steps
from workbench.corpus.ud_columns import with_implied_upos
from workbench.formats.conllu_source import CONLLU, has_deps, with_deps
from workbench.formats.writing import save, write_sentences
from workbench.services.subcorpora import Subcorpus
from workbench.store.project import Project


def export_to(
    project: Project, path: Path, format: str, subcorpus: Subcorpus | None = None
) -> Steps[None]:
    with project.snapshot() as snapshot:
        count, texts = exported(snapshot, format, subcorpus)
        yield from save(path, texts, count)


def exported(
    project: Project, format: str, subcorpus: Subcorpus | None = None
) -> tuple[int, Iterator[str]]:
    """The number of sentences to write, and the text of each."""
    ids = subcorpus.ids(project) if subcorpus else project.sentences.catalogue.ids
    tagset, sentences = project.tagset, project.sentences.each(ids.tolist(), sources=True)
    if format != CONLLU:
        return len(ids), write_sentences(format, sentences)
    # Other programs read its UPOS, and not our tags in MISC.
    texts = write_sentences(format, (with_implied_upos(each, tagset) for each in sentences))
    if any(map(has_deps, project.sentences.source_lines(ids.tolist(), CONLLU))):
        texts = map(with_deps, texts)
    return len(ids), texts
