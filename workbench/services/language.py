"""A project's language, as its base model and its checked sentences show it."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.languages import Language, get_language
from workbench.services.in_use import base_version
from workbench.store.base_models import base_language
from workbench.store.project import Project

# Learning takes seconds, and each preview of an import and each search asks for it.
_LEARNED = WeakKeyDictionary[Project, tuple[tuple[str, str], Language]]()


def project_language(project: Project) -> Steps[Language]:
    """The language, with its base model's splitter, which has learned the checked sentences too."""
    language = get_language(project.language)
    if not language.splitter.learns:
        return language
    stamp, last = (project.stamp.corpus, base_version(project)), _LEARNED.get(project)
    if last is None or last[0] != stamp:
        yield Progress("Learning how the checked sentences are split")
        language = base_language(language)
        splitter = yield from language.splitter.trained(project.sentences.annotated())
        last = _LEARNED[project] = stamp, replace(language, splitter=splitter)
    return last[1]


def require_language(project: Project, code: str | None) -> None:
    """Raise if a language is named, and it is not the project's."""
    if code is not None and (named := get_language(code)).code != project.language:
        raise WorkbenchError(
            f"{project.path}: its language is {get_language(project.language).name}; "
            f"make a new project for {named.name}"
        )
