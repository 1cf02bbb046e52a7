"""A project's language, as its checked sentences show it."""

from dataclasses import replace

from workbench.core.steps import Progress, Steps
from workbench.languages import Language, get_language
from workbench.store.project import Project


def project_language(project: Project) -> Steps[Language]:
    """The language, with a splitter that splits text as the checked sentences are split."""
    language = get_language(project.language)
    if language.is_english:
        return language
    yield Progress("Learning how the checked sentences are split")
    return replace(language, splitter=language.splitter.trained(project.sentences.annotated()))
