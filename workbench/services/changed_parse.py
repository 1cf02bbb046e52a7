"""A sentence that is parsed differently under new rules, or by a new model."""

from typing import NamedTuple

from workbench.corpus.sentence import Sentence
from workbench.models.parse import Parse


class ChangedParse(NamedTuple):
    sentence: Sentence
    before: Parse
    after: Parse

    @property
    def has_right_subject(self) -> bool:
        gold = self.sentence.annotation
        return bool(gold and gold.main_subject_checked and gold.subject == self.after.subject)


def subject_words(parse: Parse) -> str:
    """The main subject's words in quotes, or “nothing”."""
    return f"“{' '.join(parse.words[slice(*parse.subject)])}”" if parse.subject else "nothing"
