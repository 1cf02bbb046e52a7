"""A sentence whose main subject a run's net marks differently under new rules."""

from dataclasses import dataclass

from workbench.corpus.sentence import Sentence
from workbench.models.parse import Parse
from workbench.store.runs import Run


@dataclass(frozen=True)
class ChangedSubject:
    run: Run
    sentence: Sentence
    before: Parse
    after: Parse

    @property
    def is_mended(self) -> bool:
        gold = self.sentence.annotation
        return bool(gold and gold.main_subject_checked and gold.subject == self.after.subject)


def subject_words(parse: Parse) -> str:
    """The main subject's words in quotes, or “nothing”."""
    return f"“{' '.join(parse.words[slice(*parse.subject)])}”" if parse.subject else "nothing"
