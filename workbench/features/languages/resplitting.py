"""Splitting a project's text again, as an import would split it today."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.wording import counted
from workbench.corpus.sentence import Sentence
from workbench.languages import get_language
from workbench.languages.splitting.sentence_ends import run_together
from workbench.languages.splitting.splitter import Splitter
from workbench.services.language import project_language
from workbench.store.backups import back_up
from workbench.store.project import Project
from workbench.store.sentences import CORPUS

LABEL = "Split the text again"


@dataclass(frozen=True)
class Resplit:
    before: int  # the sentences that were replaced
    after: int  # those that took their place
    kept: int  # those that were not looked at, since some work is attached to them

    def __str__(self) -> str:
        changed = f"Split {counted(self.before)} again, which gave {self.after:,}."
        kept = f" It left {counted(self.kept)} that you or a file had already worked on."
        return (changed if self.before else "No sentence changed.") + (kept if self.kept else "")


def split_again(project: Project) -> Steps[Resplit]:
    """Split the running text to which no work is attached. It is one step of undo."""
    splitter = (yield from project_language(project)).splitter
    untrained, store = get_language(project.language).splitter, project.sentences
    ids, free = store.catalogue.ids.tolist(), store.untouched()
    changes: list[tuple[Sequence[Sentence], list[Sentence]]] = []
    done = 0
    for run in _runs(project, ids, free):
        for old, texts in _regrouped(run, splitter, untrained):
            yield Progress("Splitting the text", done := done + len(old), len(free))
            try:
                new = list(map(splitter.sentence, texts))
            except WorkbenchError:  # Together they would be too long for one sentence.
                continue
            if list(map(_wording, new)) != list(map(_wording, old)):
                changes.append((old, new))
    if changes:
        with project.history.edit(LABEL, *CORPUS, bulky=True):
            if not store.untouched().issuperset(s.id for old, _ in changes for s in old):
                raise WorkbenchError("the text has changed meanwhile; try again")
            for old, new in changes:
                _replace(project, old, new)
            store.delete([sentence.id or 0 for old, new in changes for sentence in old[len(new) :]])
    before, after = (sum(len(change[side]) for change in changes) for side in (0, 1))
    return Resplit(before, after, len(ids) - len(free))


def split_after_backup(project: Project) -> Steps[Resplit]:
    """For a command or a script, whose undo ends when it closes the project."""
    if damage := (yield from back_up(project.database)):
        raise WorkbenchError(damage)
    return (yield from split_again(project))


def _runs(project: Project, ids: Sequence[int], free: frozenset[int]) -> Iterator[list[Sentence]]:
    """Neighbours that may be joined: they have the same document and the same fields."""
    for is_free, group in itertools.groupby(ids, free.__contains__):
        sentences = project.sentences.each(list(group) if is_free else [])
        for _, alike in itertools.groupby(sentences, lambda s: (s.document, s.metadata)):
            yield list(alike)


def _regrouped(
    run: Sequence[Sentence], splitter: Splitter, untrained: Splitter
) -> Iterator[tuple[Sequence[Sentence], list[str]]]:
    """The smallest groups of old sentences, each with the texts of the new ones that it gives.

    A project does not store its paragraphs. But an end that the untrained splitter would not have
    found came from the layout, as a heading's does, or from a person, and so it stays.
    """
    text, spans = run_together([sentence.text for sentence in run])
    doubtful = {start for start, _ in untrained.sentence_spans(text)}
    starts = {start for start, _ in splitter.sentence_spans(text)}
    starts |= {start for start, _ in spans if start not in doubtful} | {0}
    places = {start: place for place, (start, _) in enumerate(spans)} | {len(text): len(run)}
    first, texts = 0, list[str]()
    for start, end in itertools.pairwise([*sorted(starts), len(text)]):
        texts += filter(None, [text[start:end].strip()])
        if end in places:
            yield run[first : places[end]], texts
            first, texts = places[end], []


def _wording(sentence: Sentence) -> tuple[object, ...]:
    return sentence.words, sentence.multiword_tokens


def _replace(project: Project, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
    """The new sentences take the ids of the old ones, as far as those go. Codes follow."""
    number, stored = 0, {}
    for place, sentence in enumerate(new):
        number = (old[place].id or 0) if place < len(old) else project.sentences.repeat(number)
        placed = replace(sentence, document=old[0].document, metadata=old[0].metadata)
        project.sentences.reword(number, placed)
        stored[number] = placed
    project.codes.follow_split(old, stored)
