"""What a preview or an import has found: its sentences by group, its problems and its guesses."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum

from workbench.core.wording import some_of
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Sentence
from workbench.formats.context import UNANNOTATED
from workbench.formats.inputs import PERSON, Input
from workbench.formats.records import Guess, Problem
from workbench.store.appending import PackedSentence

ALL = "all"
IMPORTED, REPEATED = "imported before", "other duplicates"
COMPLETED = "gain spans"
"""Imported before, but the file has labels that the project's copies were not checked for."""
ATTACHED, SPLIT_OTHERWISE = "gain a parse", "cut into other sentences"
"""A parser's analyses of text that the project has: as these very sentences, or not."""
_SAID_OF_ONE_AND_OF_MANY = {
    IMPORTED: ("was imported before", "were imported before"),
    COMPLETED: ("gains spans", "gain spans"),
    ATTACHED: ("gains a parse", "gain a parse"),
    SPLIT_OTHERWISE: ("is cut into other sentences", "are cut into other sentences"),
    REPEATED: ("repeats another sentence", "repeat other sentences"),
}

EXAMPLES = 500
"""How many sentences of each group a report keeps."""

LISTED_PROBLEMS = 5_000
_LISTED_CHOICES = 200


class Duplicates(StrEnum):
    """Which sentences are left out because their words have been seen."""

    IMPORTED = "imported"  # The project has them in the same document, and they add nothing.
    ALL = "all"
    NONE = "none"

    @property
    def groups(self) -> tuple[str, ...]:
        known = IMPORTED, COMPLETED, ATTACHED, SPLIT_OTHERWISE
        return {"imported": known, "all": (*known, REPEATED), "none": ()}[self]


def duplicates_in_words(group: str, count: int) -> str:
    """As in “3 were imported before”."""
    of_one, of_many = _SAID_OF_ONE_AND_OF_MANY[group]
    return f"{count:,} {of_one if count == 1 else of_many}"


@dataclass
class FileReport:
    source: Input
    format: str = ""  # its title; none if the file could not be opened
    sentences: int = 0
    problems: int = 0
    refused: bool = False


@dataclass
class Report:
    """A sentence is counted in `ALL`, under its kind, and among the duplicates if it is one."""

    files: list[FileReport] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[Sentence]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    lost: int = 0
    makers: Counter[str] = field(default_factory=Counter)  # of the analyses: parsers, or `PERSON`
    other_words: int = 0  # the attached sentences that their parser split into other words
    renamed: list[str] = field(default_factory=list)  # documents whose own name was taken
    fields: dict[str, str] = field(default_factory=dict)  # a value of each of the first ones
    guesses: dict[str, Guess] = field(default_factory=dict)  # by the choice that overrules each
    unmapped: Counter[str] = field(default_factory=Counter)
    first_use: dict[str, Problem] = field(default_factory=dict)  # of each unmapped tag

    @property
    def problem_count(self) -> int:
        return sum(file.problems for file in self.files)

    @property
    def groups(self) -> list[str]:
        """The groups that have sentences, in the order in which they are shown."""
        return [ALL, *self.kinds, *self.duplicate_groups] if self.counts[ALL] else []

    @property
    def kinds(self) -> list[str]:
        """Each sentence is of one of these, so their counts add up to that of `ALL`."""
        return [name for name in (*(kind.value for kind in Kind), UNANNOTATED) if self.counts[name]]

    @property
    def duplicate_groups(self) -> list[str]:
        return [group for group in Duplicates.ALL.groups if self.counts[group]]

    @property
    def renaming(self) -> str:
        """What to tell the user of `renamed`, if anything."""
        return f"Named apart from other documents: {some_of(self.renamed)}" if self.renamed else ""

    @property
    def parsers(self) -> list[str]:
        return [maker for maker in self.makers if maker != PERSON]

    def to_attach(self, duplicates: Duplicates) -> int:
        return self.counts[ATTACHED] if ATTACHED in duplicates.groups else 0

    def to_add(self, duplicates: Duplicates) -> int:
        return self.counts[ALL] - sum(self.counts[group] for group in duplicates.groups)

    def to_complete(self, duplicates: Duplicates) -> int:
        return self.counts[COMPLETED] if COMPLETED in duplicates.groups else 0

    def count(self, sentence: PackedSentence, duplicate: str) -> None:
        self.files[-1].sentences += 1
        if len(self.fields) < _LISTED_CHOICES:
            self.fields.update(sentence.metadata)
            self.fields.update(sentence.document_metadata)
        for group in filter(None, (ALL, sentence.kind or UNANNOTATED, duplicate)):
            self.counts[group] += 1
            if self.counts[group] <= EXAMPLES:
                self.examples.setdefault(group, []).append(sentence.unpacked())

    def note_guess(self, guess: Guess) -> None:
        """The first file's guess is kept, with what any file offers in its place."""
        first = self.guesses.get(guess.choice, guess)
        possible = tuple(dict.fromkeys(first.possible + guess.possible))
        self.guesses[guess.choice] = replace(first, possible=possible[:_LISTED_CHOICES])

    def note(self, problem: Problem) -> None:
        if problem.tag:
            if problem.tag in self.unmapped or len(self.unmapped) < LISTED_PROBLEMS:
                self.unmapped[problem.tag] += 1
                self.first_use.setdefault(problem.tag, problem)
            return
        self.files[-1].problems += 1
        self.lost += problem.lost
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append(problem)
