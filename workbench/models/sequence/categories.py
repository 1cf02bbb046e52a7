"""A scheme of lexical categories is data: their names, and the tags that fall into each."""

import functools
import os
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.paths import RESOURCES
from workbench.corpus.tagset import CLASS_PREFIX, MAX_TAGS, Tagset
from workbench.corpus.tokens import has_letter_or_digit
from workbench.formats.inputs import Input
from workbench.formats.reading import lines_of
from workbench.models.sequence.settings import TAGSET, TEN

BOUNDARY = "/S"


@dataclass(frozen=True)
class SchemeRow:
    category: str
    tags: tuple[str, ...]  # tags, fine tags and classes
    words: tuple[str, ...] = ()  # in lower case; none means any


@dataclass(frozen=True)
class Scheme:
    name: str
    categories: Mapping[str, str]  # each with its description; the boundary is not among them
    rows: tuple[SchemeRow, ...] = ()
    verbs: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.categories) <= MAX_TAGS:
            raise WorkbenchError(f"a scheme needs 1 to {MAX_TAGS} categories")
        for name in self.categories:
            if name.split() != [name] or name == BOUNDARY:
                raise WorkbenchError(f"“{name}” cannot be the name of a category")
        for name in (*self.verbs, *(row.category for row in self.rows)):
            if name not in self.categories:
                raise WorkbenchError(f"{name} is used but is not listed under [categories]")

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """A category's number is its place here. The boundary is the last."""
        return (*self.categories, BOUNDARY)

    @property
    def boundary(self) -> int:
        return len(self.categories)

    def number(self, name: str) -> int:
        """Letter case counts only where it tells two categories apart."""
        if name in self.names:
            return self.names.index(name)
        for number, own in enumerate(self.names):
            if own.casefold() == name.casefold():
                return number
        known = " ".join(self.names)
        raise WorkbenchError(f"unknown category “{name[:40]}”; the categories are {known}")

    def categorise(self, tagset: Tagset, word: str, tag: str) -> int | None:
        """The category of a word with this tag or fine tag; `None` for punctuation."""
        names = {tag, tagset.coarse.get(tag, tag)}
        names |= {CLASS_PREFIX + name for name, tags in tagset.classes.items() if names & {*tags}}
        no_word = not has_letter_or_digit(word)
        if no_word and (
            f"{CLASS_PREFIX}punctuation" in names or "punctuation" not in tagset.classes
        ):
            return None
        for row in self.rows:
            if not names.isdisjoint(row.tags) and (not row.words or word.lower() in row.words):
                return self.number(row.category)
        raise WorkbenchError(
            f"the tag {tag} of “{word}” falls into no category of the scheme “{self.name}”; "
            "keep the tagset's own tags, or write a scheme for it"
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Scheme":
        try:
            rows = tuple(
                SchemeRow(row["category"], tuple(row["tags"]), tuple(row.get("words", ())))
                for row in data.get("rows", ())
            )
            categories = {name: str(text) for name, text in data["categories"].items()}
            return cls(str(data["name"]), categories, rows, tuple(data.get("verbs", ())))
        except KeyError as error:
            raise WorkbenchError(f"the scheme lacks the entry {error}") from error
        except (TypeError, AttributeError) as error:
            raise WorkbenchError(f"the scheme has a malformed entry: {error}") from error


def find_scheme(choice: str, tagset: Tagset) -> Scheme:
    """`TEN`, `TAGSET` for the tagset's own tags, or the path of a TOML file."""
    if choice == TAGSET:
        return _own_tags(tagset)
    path = RESOURCES / "categories" / "ten.toml" if choice == TEN else Path(choice)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a forbidden path)
        raise WorkbenchError(
            f"{choice}: no such file; the categories are {TEN}, {TAGSET} or a TOML file"
        )
    text = "\n".join(line for _, line in lines_of(Input(str(path), path)))
    try:
        return Scheme.from_dict(tomllib.loads(text))
    except (ValueError, WorkbenchError) as error:
        raise WorkbenchError(f"{choice}: not a scheme of categories: {error}") from error


def _own_tags(tagset: Tagset) -> Scheme:
    verbs = (tagset.coarse[tag] for tag in tagset.classes.get("verb", ()))
    return Scheme(
        f"{tagset.name} tagset",
        {tag.name: tag.description for tag in tagset.tags},
        tuple(SchemeRow(name, (name,)) for name in tagset.names),
        tuple(dict.fromkeys(verbs)),
    )
