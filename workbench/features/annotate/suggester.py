"""Suggestions in the project's own tagset, which improve as sentences are annotated."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.steps import Steps
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.models.settings import Net, Settings
from workbench.models.tag_mapping import TagMapping
from workbench.models.training import go_on, train

ENOUGH_FOR_A_NEW_NET = 300
"""With another tagset, the shipped net is tuned until this many are annotated."""


@dataclass(frozen=True)
class Suggester:
    model: Model
    lexicon: Lexicon
    rules: Rules
    learned: int = 0  # from how many of the project's sentences

    @property
    def shares_tagset(self) -> bool:
        return self.model.tagset.fine == self.lexicon.tagset.fine

    @functools.cached_property
    def _mapping(self) -> TagMapping:
        return TagMapping(self.lexicon.tagset)

    def suggest(self, words: Sequence[str], marks: Marks) -> list[Parse]:
        """One parse for each placement of the subject that fits the marks, the best first."""
        if self.shares_tagset:
            return self.model.alternatives(words, marks)
        tags = {
            n: found for n, tag in marks.tags.items() if (found := self._mapping.english_tag(tag))
        }
        parses = self.model.alternatives(words, replace(marks, tags=tags))
        return [self.retagged(parse, marks) for parse in parses]

    def warmed(self) -> "Suggester":
        """Used once, so that no later call waits for compiled code or for a lexicon's tables."""
        words = ("It", "Unwordable", "unwordables", ".")
        self.suggest(words, NO_MARKS)
        for word in words:
            self.lexicon.candidates(word)
        return self

    def learning(self, sentences: Sequence[Sentence]) -> Steps["Suggester"]:
        """This suggester after training on these annotated sentences."""
        usable = [sentence for sentence in sentences if sentence.in_scope]
        model = self.model
        enough = len(usable) >= ENOUGH_FOR_A_NEW_NET and any(s.declarative for s in usable)
        if enough and not self.shares_tagset and not self._mapping.is_renaming:
            model = yield from train(usable, Settings(Net.STRUCTURED), self.lexicon, self.rules)
        elif usable := [sentence for sentence in usable if not model.lexicon.has_seen(sentence)]:
            training = usable if self.shares_tagset else map(self._mapping.english_sentence, usable)
            model = yield from go_on(model, list(training), model.lexicon, model.rules)
        return Suggester(model, self.lexicon.including(sentences), self.rules, len(usable))

    def retagged(self, parse: Parse, marks: Marks = NO_MARKS) -> Parse:
        """The model's parse in the project's tags."""
        if self.shares_tagset:
            return parse
        lexicon, tagset, ours = self.lexicon, self.lexicon.tagset, self._mapping.own_fine_tags
        fine = [
            ours.get(theirs) or lexicon.likelihoods(word)[0][0]
            for word, theirs in zip(parse.words, parse.fine_tags, strict=True)
        ]
        for index, tag in marks.tags.items():
            if tagset.coarse[fine[index]] != tag:
                fine[index] = lexicon.refine(parse.words[index], tag)
        return replace(parse, tags=tuple(tagset.coarse[f] for f in fine), fine_tags=tuple(fine))
