"""One module for each file format. `reading` streams any of them, and `writing` writes them."""

from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.formats.inputs import GUESS_ALL, Choices, Input, find_inputs, in_language
from workbench.formats.reading import Warn, sentences_of
from workbench.formats.records import Problem
from workbench.languages import ENGLISH, Language


def read_sentences(
    path: Path | str,
    tagset: Tagset | None = None,
    warn: Warn | None = None,
    choices: Choices = GUESS_ALL,
    language: Language = ENGLISH,
) -> list[Sentence]:
    """The sentences of a file or folder of any format.

    A bad sentence raises `WorkbenchError`, unless `warn` is there to be told of it.
    """
    inputs = in_language(find_inputs([path], choices=choices), language)
    return list(sentences_of(inputs, tagset or language.tagset(), warn or refuse_loss))


def read_text(
    text: str,
    tagset: Tagset | None = None,
    warn: Warn | None = None,
    format: str = "",
    language: Language = ENGLISH,
) -> list[Sentence]:
    """The sentences of a text. Its `format`, a key of `FORMATS`, is detected unless given."""
    inputs = in_language([Input.pasted(text, format)], language)
    return list(sentences_of(inputs, tagset or language.tagset(), warn or refuse_loss))


def refuse_loss(problem: Problem) -> None:
    """Raise an error if the problem costs a sentence."""
    if problem.lost:
        raise WorkbenchError(str(problem))
