"""Lists of discarded hits.

A hit is false for one question and true for another, so a discard belongs to a study and not to
the words. Each saved study has a list, and so has each query that is not yet saved as one.
"""

from collections.abc import Sequence

from workbench.store.codes import Code
from workbench.store.project import Project

DISCARDED, KEPT = "discarded", "kept"
"""A hit that is brought back is marked as kept, so that no older list discards it again."""
_OF_STUDY, _OF_QUERY = "discards of the study: ", "discards of the query: "


def list_of_study(name: str) -> str:
    return _OF_STUDY + name


def list_of_query(query: str) -> str:
    return _OF_QUERY + " ".join(query.split())


def study_of(name_of_list: str) -> str | None:
    return name_of_list.removeprefix(_OF_STUDY) if name_of_list.startswith(_OF_STUDY) else None


def decisions(project: Project, lists: Sequence[str]) -> dict[tuple[int, str], Code]:
    """The latest decision in these lists on each hit, by its sentence and its words."""
    return {(code.sentence, code.words): code for code in project.codes.of(lists)}


def gather(project: Project, lists: Sequence[str], into: str) -> None:
    """Make the list `into` say what `lists` say together. For use inside an edit."""
    wanted, own = decisions(project, lists), decisions(project, [into])
    gone = [code._replace(value="") for key, code in own.items() if key not in wanted]
    new = [
        code._replace(variable=into)
        for key, code in wanted.items()
        if key not in own or own[key].value != code.value
    ]
    project.codes.put([*gone, *new])


def keep_with_study(project: Project, lists: Sequence[str], name: str) -> None:
    """The study `name` is being saved with the discards of `lists`. For use inside an edit.

    Another study keeps its own copy. A query does not, so that it can begin a new study.
    """
    gather(project, lists, list_of_study(name))
    for each in lists:
        if study_of(each) is None:
            project.codes.remove(each)
