"""The one place that sets training up: its sentences, lexicon, rules and starting model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.grammar.rules import Rules
from workbench.languages.language import Language
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import train, why_not_fine_tune
from workbench.services.subcorpora import find_subcorpus
from workbench.store.base_models import base_lexicon, base_model, base_rules
from workbench.store.project import Project


@dataclass(frozen=True, eq=False)
class TrainingData:
    """All that training reads, so that the same data and settings give the same weights."""

    corpus: Sequence[Sentence]  # each has some part that a person checked
    lexicon: Lexicon
    rules: Rules
    start: Model | None = None  # the model to fine-tune; `None` trains from nothing

    @classmethod
    def of_project(
        cls, project: Project, start: Model | None = None, subcorpus: str = "", latest: int = 0
    ) -> Self:
        """A project's lexicon, rules and checked sentences, or only the `latest` so many."""
        with project.snapshot() as now:
            corpus = now.sentences.latest_annotated(latest) if latest else now.sentences.annotated()
            if subcorpus:
                inside = set(find_subcorpus(now, subcorpus).ids(now).tolist())
                corpus = [sentence for sentence in corpus if sentence.id in inside]
            return cls(_checked(corpus), now.lexicon(), now.rules, start)

    @classmethod
    def of_sentences(
        cls, sentences: Iterable[Sentence], language: Language, start: Model | None = None
    ) -> Self:
        """The sentences, with the lexicon and rules of `start` or else those of the language."""
        lexicon = start.lexicon if start else None
        if lexicon is None or lexicon.language.code != language.code:
            lexicon = base_lexicon(language.tagset(), language)
        rules = start.rules if start else base_rules(lexicon.tagset, language)
        return cls(_checked(sentences), lexicon, rules, start)

    def net(self, asked: Net | None, usual: Net) -> Net:
        """The net that will be trained. Fine-tuning keeps the starting model's."""
        if self.start is None:
            return asked or usual
        if asked not in (None, own := self.start.settings.net):
            raise WorkbenchError(f"the model to go on from is a {own} net, not {asked}")
        return own

    def with_start_for(self, settings: Settings) -> Self:
        """This data, starting from the base model if its spans have no tags to learn from."""
        is_tagged = any(s.annotation and any(s.annotation.tags) for s in self.corpus)
        wants_tags = settings.spans is SpanChoice.ALL and not is_tagged
        return self.with_base_model() if wants_tags and not self.start else self

    def with_base_model(self) -> Self:
        """This data, starting from its language's base model if there is one that fits its tags."""
        if (base := base_model(self.lexicon.language.code)) is None:
            return self
        model = base.load()
        return self if why_not_fine_tune(model, self.lexicon.tagset) else replace(self, start=model)

    def train(
        self, settings: Settings, held_out: Sequence[Sentence] = (), curves: bool = False
    ) -> Steps[Model]:
        """The lexicon forgets the `held_out` sentences. With `curves`, each epoch scores them."""
        start, lexicon = self.with_start_for(settings).start, self.lexicon.without(held_out)
        return train(self.corpus, settings, lexicon, self.rules, held_out if curves else (), start)


def _checked(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.checked_parts]
