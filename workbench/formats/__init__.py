"""One module for each file format. `reading` streams any of them, and `writing` writes them."""

from collections.abc import Callable
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset, default_tagset
from workbench.formats.inputs import GUESS_ALL, Choices, Input, find_inputs
from workbench.formats.reading import sentences_of
from workbench.formats.records import Problem

Warn = Callable[[Problem], object]


def read_sentences(
    path: Path | str,
    tagset: Tagset | None = None,
    warn: Warn | None = None,
    choices: Choices = GUESS_ALL,
) -> list[Sentence]:
    """The sentences of a file or folder of any format.

    A bad sentence raises `WorkbenchError`, unless `warn` is there to be told of it.
    """
    return list(
        sentences_of(
            find_inputs([path], choices=choices), tagset or default_tagset(), warn or _refuse
        )
    )


def read_text(
    text: str, tagset: Tagset | None = None, warn: Warn | None = None, format: str = ""
) -> list[Sentence]:
    """The same for a text. Its `format`, a key of `registry.FORMATS`, is detected unless given."""
    source = Input.pasted(text, format)
    return list(sentences_of([source], tagset or default_tagset(), warn or _refuse))


def _refuse(problem: Problem) -> None:
    if problem.lost:
        raise WorkbenchError(str(problem))
