"""The splitter that cuts a plain query into words. Learning it takes seconds, so it is stored."""

from dataclasses import replace

from workbench.core.steps import finish
from workbench.features.study.chunk_reader import FORMAT
from workbench.languages import Language, get_language
from workbench.services.in_use import base_version
from workbench.services.language import project_language
from workbench.store.array_file import ArrayWriter
from workbench.store.index_folder import SPLITTER, IndexFolder
from workbench.store.project import Project


def query_language(project: Project) -> Language:
    """The project's language, with the splitter that its checked sentences have taught."""
    language, folder = get_language(project.language), IndexFolder(project.path)
    if not language.splitter.learns or not folder.path.is_dir():
        return finish(project_language(project))

    def key() -> dict[str, object]:
        return {
            "format": FORMAT,
            "of": [language.code, project.stamp.corpus, base_version(project)],
        }

    if file := folder.read(SPLITTER, before := key()):
        return replace(language, splitter=language.splitter.restored(file.json("splitter")))
    learned = finish(project_language(project))
    if key() == before and folder.prepare():
        with ArrayWriter() as writer:
            writer.put_json("splitter", learned.splitter.to_dict())
            finish(folder.write(SPLITTER, writer, before))
    return learned
