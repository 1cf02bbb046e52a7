"""What there is to read: files, folders, members of archives, standard input and pasted text."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Metadata
from workbench.languages import ENGLISH, Language

_STANDARD_INPUT = "-"
_UNSEEN = (".", "~$", "__MACOSX")  # hidden files, and those that Word and macOS leave about
SENTENCES, WRAPPED = "sentences", "wrapped"
FOLDER = "folder"
PERSON = "a person"


@dataclass(frozen=True)
class Choices:
    """What the user says of an ambiguous file. Whatever is left empty is guessed."""

    text_in: str = ""  # the tier, column, key, marker or element that holds the text
    sheet: str = ""
    lines: str = ""  # SENTENCES or WRAPPED
    encoding: str = ""
    made_by: str = ""  # PERSON, or the name of the parser whose analyses it holds

    def __post_init__(self) -> None:
        if self.lines not in ("", SENTENCES, WRAPPED):
            raise WorkbenchError(f"lines are “{SENTENCES}” or “{WRAPPED}”, not “{self.lines}”")


GUESS_ALL = Choices()


@dataclass(frozen=True)
class Input:
    """A file or a pasted text. With neither `path` nor `text`, it is standard input."""

    name: str
    path: Path | None = None
    text: str | None = None
    format: str = ""  # none means that it is detected
    in_folder: bool = False  # found in a folder, so a failure to read it is only a problem
    choices: Choices = GUESS_ALL
    folders: tuple[str, ...] = ()  # those that it lies in, the innermost last
    language: Language = ENGLISH  # which splits its text, and names its older encodings
    namesake: bool = False  # another input has the same stem
    words_only: bool = False  # its trees are not wanted, so a reader may skip them

    @classmethod
    def pasted(cls, text: str, format: str = "", choices: Choices = GUESS_ALL) -> "Input":
        return cls("Pasted text", text=text, format=format, choices=choices)

    @property
    def document(self) -> str:
        """The name of its sentences' document, unless it names documents itself."""
        if self.path is None:
            return self.name
        return encodable("/".join([*(self.folders if self.namesake else ()), self.path.stem]))

    @property
    def folder_fields(self) -> Metadata:
        """`folder` is the one that it lies in, `folder_2` the one round that, and so on."""
        numbered = enumerate(reversed(self.folders), 1)
        return {f"{FOLDER}_{n}" if n > 1 else FOLDER: encodable(name) for n, name in numbered}

    @property
    def is_piped(self) -> bool:
        """Whether it can be read only once."""
        if self.path is None:
            return self.text is None
        # `Path.exists` raises for a forbidden path.
        return os.path.exists(self.path) and not self.path.is_file()  # noqa: PTH110

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""


def is_folder_field(name: str) -> bool:
    return re.fullmatch(rf"{FOLDER}(_\d+)?", name) is not None


def in_language(inputs: Iterable[Input], language: Language) -> list[Input]:
    return [replace(source, language=language) for source in inputs]


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def find_inputs(
    paths: Iterable[Path | str], format: str = "", choices: Choices = GUESS_ALL
) -> list[Input]:
    """A folder stands for the files in it and below it, and `-` for standard input."""
    given, inputs = list(map(Path, paths)), list[Input]()
    scattered = len({path.parent for path in given}) > 1
    for path in given:
        source = Input(str(path), path, format=format, choices=choices)
        if str(path) == _STANDARD_INPUT:
            inputs.append(replace(source, name="standard input", path=None))
        elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a forbidden path)
            if not (files := list(_files_below(path))):
                raise WorkbenchError(f"{path}: the folder holds no files")
            inputs += members(replace(source, folders=(path.resolve().name,)), files)
        else:
            inputs.append(replace(source, folders=(path.absolute().parent.name,) * scattered))
    return _with_namesakes(inputs)


def members(container: Input, paths: Sequence[PurePath]) -> list[Input]:
    """An input for each of these paths inside a folder or an archive."""
    inputs = []
    for path in paths:
        whole, folders = Path(container.name, path), container.folders + path.parts[:-1]
        inputs.append(
            replace(container, name=str(whole), path=whole, in_folder=True, folders=folders)
        )
    return _with_namesakes(inputs)


def _with_namesakes(inputs: Sequence[Input]) -> list[Input]:
    places = {(each.path.stem, each.folders) for each in inputs if each.path}
    stems = Counter(stem for stem, _ in places)
    return [
        replace(each, namesake=True) if each.path and stems[each.path.stem] > 1 else each
        for each in inputs
    ]


def is_unseen(name: str) -> bool:
    return name.startswith(_UNSEEN)


def _files_below(folder: Path) -> Iterator[Path]:
    """The visible files in the folder and below it, as paths relative to it."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_unseen(name))
        files = (Path(parent, name) for name in sorted(names) if not is_unseen(name))
        yield from (file.relative_to(folder) for file in filter(os.path.isfile, files))
