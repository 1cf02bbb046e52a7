"""A model's suggestions, in the project's own tags."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.lexicon.lexicon import Lexicon
from workbench.models.explanation import ranked_parses
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.services import in_use
from workbench.services.held_out import MOST_CHECKED
from workbench.store.project import Project


@dataclass(frozen=True)
class Suggester:
    """If the model's tagset is not the project's, the project's lexicon supplies the tags."""

    model: Model
    lexicon: Lexicon

    @property
    def shares_tagset(self) -> bool:
        return self.model.tagset.fine == self.lexicon.tagset.fine

    def suggest(
        self, words: Sequence[str], marks: Marks, labels: Sequence[str] = ()
    ) -> list[Parse]:
        """In the model's own tags: a parse for each placement of the subject that fits the marks.

        The best comes first. With `labels` it is the only one, and has every span.
        """
        marks = self.known_to_model(marks)
        if not labels:
            return ranked_parses(self.model, words, marks)
        tags = [marks.tags.get(word) for word in range(len(words))]
        return self.model.parse([words], [tags], until=Level.LABELS)

    def known_to_model(self, marks: Marks) -> Marks:
        """The marks without the tags that the model lacks."""
        names = self.model.tagset.names
        return replace(marks, tags={word: tag for word, tag in marks.tags.items() if tag in names})

    def warmed(self) -> "Suggester":
        """Use it once, so that no later call waits for compiled code or for a lexicon's tables."""
        words = ("It", "Unwordable", "unwordables", ".")
        self.suggest(words, NO_MARKS)
        for word in words:
            self.lexicon.candidates(word)
        return self

    def retagged(self, parse: Parse, marks: Marks = NO_MARKS) -> Parse:
        """The model's parse in the project's tags."""
        if self.shares_tagset:
            return parse
        lexicon, tagset = self.lexicon, self.lexicon.tagset
        fine = [
            theirs if theirs in tagset.fine_names else lexicon.likelihoods(word)[0][0]
            for word, theirs in zip(parse.words, parse.fine_tags, strict=True)
        ]
        for index, tag in marks.tags.items():
            if tagset.coarse[fine[index]] != tag:
                fine[index] = lexicon.refine(parse.words[index], tag)
        return replace(parse, tags=tuple(tagset.coarse[f] for f in fine), fine_tags=tuple(fine))


def suggester_in_use(project: Project) -> Suggester | None:
    """`None` while the project has no model."""
    if not in_use.has_model(project):
        return None
    return suggester_of(project, in_use.model_in_use(project)).warmed()


def suggester_of(project: Project, model: Model) -> Suggester:
    if model.tagset.fine == project.tagset.fine:
        return Suggester(model, model.lexicon)
    checked = project.sentences.latest_annotated(MOST_CHECKED)
    return Suggester(model, project.lexicon().including(checked))
