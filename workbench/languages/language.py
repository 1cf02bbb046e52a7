"""A language: its code, and the data that it has in place of the shared defaults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.corpus.folding import fold_case
from workbench.corpus.tagset import Tagset
from workbench.languages import codes
from workbench.languages.splitting.splitter import Splitter
from workbench.languages.universal import universal_tagset


@dataclass(frozen=True)
class Language:
    code: str  # BCP 47
    splitter: Splitter
    tagset: Callable[[], Tagset] = universal_tagset  # what a new project starts with
    rules_file: str = ""  # in resources/rules, written in that tagset
    word_list: Callable[[], Mapping[str, frozenset[str]]] = dict  # Penn tags, by folded word
    checks_agreement: bool = False

    @property
    def is_english(self) -> bool:
        return self.code.partition("-")[0] == "en"

    @property
    def name(self) -> str:
        """The language's English name, or its code if ISO 639 does not list it."""
        return "English" if self.code == "en" else codes.name_of(self.code)

    @property
    def encodings(self) -> tuple[str, ...]:
        """The code pages in which it was written before Unicode."""
        return ("cp1252",) if self.is_english else codes.older_encodings(self.code)

    def fold(self, text: str) -> str:
        """The text without letter case, as lexicons and nets store it. Apostrophes are kept."""
        return fold_case(text, self.code)

    def to_dict(self) -> dict[str, Any]:
        """The language's code, and what was learned from a project's sentences."""
        learned = {"splitter": self.splitter.to_dict(), "checks_agreement": self.checks_agreement}
        return {"language": self.code, **learned}
