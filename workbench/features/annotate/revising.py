"""Storing an edit of sentences' words, with every annotator's marks and codes carried over."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.editing import Revised, join_annotations, join_marks
from workbench.corpus.sentence import GIVEN_WORDS
from workbench.corpus.tree_editing import PartialTree
from workbench.formats.conllu_source import revised_source
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.sentences import CORPUS, Notes


def revise(project: Project, ids: Sequence[int], parts: Sequence[Revised], label: str) -> None:
    """Put `parts` in place of the neighbouring sentences `ids`. The first keeps its id."""
    store, number = project.sentences, ids[0]
    with project.history.edit(label, *CORPUS, sentence=number):
        old = list(store.each(ids, sources=True))
        lengths = [len(sentence.words) for sentence in old]
        if len(old) < len(ids) or any(
            end > sum(lengths) for part in parts for _, end in part.origins
        ):
            raise WorkbenchError("the sentence has changed meanwhile; try again")
        notes = _join_notes([store.notes(number) for number in ids], lengths)
        metadata = {name: value for s in reversed(old) for name, value in s.metadata.items()}
        found = [store.annotations_of(number) for number in ids]
        joined = {
            annotator: join_annotations([each.get(annotator) for each in found], lengths)
            for annotator in set[str]().union(*found)
        }
        revised = {}
        for part in parts:
            if part.continues:
                number, notes = store.repeat(number), Notes(notes.marks)
            revised[number] = part
            sentence = replace(part.sentence, document=old[0].document, metadata=metadata)
            source = revised_source(old, part) or GIVEN_WORDS
            store.reword(number, replace(sentence, source=source))
            store.set_notes(number, replace(notes, marks=part.marks(notes.marks)))
            for annotator, annotation in joined.items():
                store.store_annotations(annotator, [(number, part.annotation(annotation))])
        project.codes.follow(old, revised)
        store.delete(ids[1:])


def _join_notes(parts: Sequence[Notes], lengths: Sequence[int]) -> Notes:
    return Notes(
        join_marks([part.marks for part in parts], lengths),
        skipped=all(part.skipped for part in parts),
        flagged=any(part.flagged for part in parts),
        note=" ".join(part.note for part in parts if part.note),
    )


def remove_tree(project: Project, number: int) -> None:
    """The sentence keeps the rest of its annotation, so a model's next tree obeys its spans."""
    store = project.sentences
    with project.history.edit("Remove the tree", Topic.ANNOTATIONS, Topic.NOTES, sentence=number):
        if given := store[number].annotation:
            rest = replace(given, governors=None, relations=None)
            store.replace_own([(number, rest if rest.has_marks or rest.ud_columns else None)])
        notes = store.notes(number)
        store.set_notes(number, replace(notes, marks=notes.marks.with_tree(PartialTree())))
