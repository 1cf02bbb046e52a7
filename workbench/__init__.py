"""Hypertag Workbench. The names in `__all__` are its public API; its modules are internal."""

from typing import TYPE_CHECKING

from workbench.core.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.api import (
        Parser,
        add_language,
        check,
        coding,
        list_languages,
        list_treebanks,
        load,
        read,
        regress,
        remove_language,
        search,
        split_again,
        train,
    )
    from workbench.corpus.analysis import Kind
    from workbench.corpus.sentence import Annotation, Sentence
    from workbench.corpus.spans import LabelledSpan
    from workbench.models.parse import Parse

__version__ = "3.0.0"
__all__ = [
    "Annotation",
    "Kind",
    "LabelledSpan",
    "Parse",
    "Parser",
    "Sentence",
    "WorkbenchError",
    "add_language",
    "check",
    "coding",
    "list_languages",
    "list_treebanks",
    "load",
    "read",
    "regress",
    "remove_language",
    "search",
    "split_again",
    "train",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the window and `hypertag --help` start without the parser.
    if name not in __all__:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    from workbench import api

    return getattr(api, name)
