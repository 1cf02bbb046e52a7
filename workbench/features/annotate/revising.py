"""Storing an edit of sentences' words, with every annotator's marks carried over."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.editing import Revised, join_annotations, join_marks
from workbench.features.annotate.colleagues import annotations_of
from workbench.store import rows
from workbench.store.project import Project
from workbench.store.sentences import CORPUS, Notes


def revise(project: Project, ids: Sequence[int], parts: Sequence[Revised], label: str) -> None:
    """Put `parts` in place of the neighbouring sentences `ids`. The first keeps its id.

    The lines that a sentence was imported from no longer describe it, so they are dropped.
    """
    store, kept = project.sentences, ids[0]
    with project.history.edit(label, *CORPUS, sentence=kept) as sql:
        old = [store[number] for number in ids]
        lengths = [len(sentence.words) for sentence in old]
        if any(end > sum(lengths) for part in parts for _, end in part.origins):
            raise WorkbenchError("the sentence has changed meanwhile; try again")
        notes = _join_notes([store.notes(number) for number in ids], lengths)
        lemmas = [lemma for s in old for lemma in s.lemmas or (None,) * len(s.words)]
        metadata = {name: value for s in reversed(old) for name, value in s.metadata.items()}
        found = [annotations_of(project, number) for number in ids]
        joined = {
            annotator: join_annotations([each.get(annotator) for each in found], lengths)
            for annotator in set[str]().union(*found)
        }
        store.delete(ids[1:])
        sql.execute("DELETE FROM sources WHERE id = ?", (kept,))
        number = kept
        for part in parts:
            if part.continues:
                number, notes = _insert_after(sql, number), Notes(notes.marks)
            carried = part.carried(lemmas) if any(lemmas) else None
            sentence = replace(
                part.sentence, document=old[0].document, metadata=metadata, lemmas=carried
            )
            columns = rows.SENTENCE_COLUMNS
            sql.execute(
                f"UPDATE sentences SET ({columns}) = ({rows.placeholders(columns)}) WHERE id = ?",
                (*rows.pack_sentence(sentence), number),
            )
            store.set_notes(number, replace(notes, marks=part.marks(notes.marks)))
            for annotator, annotation in joined.items():
                store.store_annotations(annotator, [(number, part.annotation(annotation))])


def _join_notes(parts: Sequence[Notes], lengths: Sequence[int]) -> Notes:
    return Notes(
        join_marks([part.marks for part in parts], lengths),
        skipped=all(part.skipped for part in parts),
        flagged=any(part.flagged for part in parts),
        note=" ".join(part.note for part in parts if part.note),
    )


def _insert_after(sql: sqlite3.Connection, number: int) -> int:
    [(here,)] = sql.execute("SELECT position FROM sentences WHERE id = ?", (number,))
    [(following,)] = sql.execute("SELECT min(position) FROM sentences WHERE position > ?", (here,))
    position = (here + (following or here + 2)) / 2
    if position in (here, following):  # Many splits have used up the numbers between the two.
        sql.execute("UPDATE sentences SET position = position + 1 WHERE position > ?", (here,))
        position = here + 0.5
    [(added,)] = sql.execute(
        "INSERT INTO sentences (position, words, text, document) "
        "SELECT ?, words, text, document FROM sentences WHERE id = ? RETURNING id",
        (position, number),
    )
    return int(added)
