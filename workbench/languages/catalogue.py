"""The treebanks of Universal Dependencies, and which of them suits a language best."""

import csv
import functools
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError
from workbench.core.paths import DATA
from workbench.languages import codes

RELEASE = "2.14"
MOST_WORDS = 200_000
"""A larger treebank is sampled down to this, so that learning takes minutes."""
ENOUGH_WORDS = 20_000
"""A model that learns from fewer is a rough start."""

_GENRE_WORTH, _MOST_GENRES = 0.25, 4
_CLOSE_VARIETY = 5  # as CLDR measures the distance between two codes


@dataclass(frozen=True)
class Treebank:
    repository: str  # such as UD_German-GSD
    files: str  # what its files' names begin with, such as de_gsd
    language: str  # its name in the catalogue
    code: str
    sentences: int
    words: int
    licence: str
    has_text: bool  # Some are published without their words.
    genres: tuple[str, ...]
    variety: str  # the code of its written standard, where the language has several

    @property
    def name(self) -> str:
        return self.repository.rpartition("-")[2]

    @property
    def title(self) -> str:
        return f"UD {self.language} {self.name}"

    @property
    def page(self) -> str:
        """The address of the page that names its annotators."""
        return f"https://universaldependencies.org/treebanks/{self.files}/"

    def is_of(self, code: str) -> bool:
        return code.partition("-")[0] in (self.code, self.variety)


@functools.cache
def catalogue() -> tuple[Treebank, ...]:
    with (DATA / "ud-catalogue.tsv").open(encoding="utf-8", newline="") as file:
        return tuple(
            Treebank(
                row["repository"],
                row["files"],
                row["language"],
                codes.standard_code(row["code"]),
                int(row["sentences"]),
                int(row["words"]),
                row["licence"],
                row["has_text"] == "yes",
                tuple(filter(None, row["genres"].split(", "))),
                row["variety"].strip("-"),
            )
            for row in csv.DictReader(file, delimiter="\t")
        )


def treebanks_of(code: str) -> list[Treebank]:
    """Those with text, the recommended one first. A variety is offered those of its language."""
    offered = (t for t in catalogue() if t.has_text and t.is_of(code))
    return sorted(offered, key=lambda treebank: _rank(treebank, code))


def treebank_named(code: str, name: str = "") -> Treebank:
    """The language's treebank of that name or, given none, the one that is recommended."""
    offered, language = treebanks_of(code), codes.name_of(code)
    if not offered:
        raise WorkbenchError(
            f"Universal Dependencies has no treebank of {language} with text; give one of your own"
        )
    for treebank in offered:
        names = "", treebank.name, treebank.repository, treebank.files, treebank.title
        if name.strip().casefold() in map(str.casefold, names):
            return treebank
    listed = ", ".join(treebank.name for treebank in offered)
    raise WorkbenchError(f"{language} has no treebank “{name}” with text; it has {listed}")


def code_named(name: str) -> str:
    """The code of the language that the catalogue calls so; empty if there is none."""
    return next((t.code for t in catalogue() if t.language.casefold() == name.casefold()), "")


def treebank_of_files(files: str) -> Treebank | None:
    return next((treebank for treebank in catalogue() if treebank.files == files.lower()), None)


def _rank(treebank: Treebank, code: str) -> tuple[bool, bool, float, bool, int]:
    """Words count as far as they are learned, and more if they are of several genres.

    Between equals, the freer licence decides, and then the smaller download.
    """
    import langcodes

    variety, terms = treebank.variety, treebank.licence.replace("-", " ").split()
    is_foreign = bool(variety) and langcodes.tag_distance(code, variety) > _CLOSE_VARIETY
    breadth = 1 + _GENRE_WORTH * min(len(treebank.genres), _MOST_GENRES)
    worth = min(treebank.words, MOST_WORDS) * breadth
    return is_foreign, "ND" in terms, -worth, "NC" in terms, treebank.words
