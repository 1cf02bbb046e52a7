"""Other people's annotations: bringing them in, comparing, and settling differences."""

import json
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, finish
from workbench.corpus.annotator_agreement import (
    Agreement,
    agreement,
    agreement_by_label,
    differences,
)
from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.corpus.span_editing import with_suggestions
from workbench.corpus.spans import with_main_subject
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.schema import OWN
from workbench.store.sentences import CORPUS


class Difference(NamedTuple):
    number: int
    words: tuple[str, ...]
    own: Annotation | None
    theirs: Annotation
    about: list[str]


@dataclass(frozen=True)
class Comparison:
    agreement: Agreement  # on the main subject and the tags
    by_label: Mapping[str, Agreement]
    unsettled: Sequence[Difference]  # including the sentences that only the colleague has done


def colleagues(project: Project) -> list[str]:
    query = "SELECT DISTINCT annotator FROM annotations WHERE annotator != ? ORDER BY 1"
    return [name for (name,) in project.database.rows(query, (OWN,))]


def annotations_of(project: Project, number: int) -> dict[str, Annotation | None]:
    """By annotator."""
    query = f"SELECT annotator, {rows.ANNOTATION_COLUMNS} FROM annotations WHERE sentence = ?"
    with project.database.decoding():
        found = project.database.rows(query, (number,))
        return {row[0]: rows.unpack_annotation(row[1:]) for row in found}


def import_colleague(project: Project, path: Path, name: str) -> Steps[int]:
    """Keep another project's annotations under `name`, in place of any earlier ones of that name.

    Sentences are matched by their words, and those that this project lacks are added.
    """
    if not (name := name.strip()):
        raise WorkbenchError("a colleague needs a name")
    if path.resolve() == project.path.resolve():
        raise WorkbenchError(f"{path}: that is this project; choose a colleague's")
    with Project(path, writable=False) as other:
        theirs = other.sentences.annotated()
    _check_tags(project, path, theirs)
    yield Progress("Storing annotations")
    with project.history.edit(f"Import {name}'s annotations", *CORPUS, bulky=True) as sql:
        places = defaultdict[str, deque[int]](deque)
        for number, words in project.sentences.columns("words"):
            places[words].append(number)
        found = [places[rows.pack(sentence.words)] for sentence in theirs]
        matches = [numbers.popleft() if numbers else None for numbers in found]
        new = [replace(s, annotation=None) for s, n in zip(theirs, matches, strict=True) if not n]
        added = iter(finish(project.sentences.add(new)))
        same = "sentence, kind, tags, fine_tags, spans FROM annotations WHERE annotator = ?"
        settled = set(sql.execute(f"SELECT {same} AND settled", (name,)))
        sql.execute("DELETE FROM annotations WHERE annotator = ?", (name,))
        project.sentences.store_annotations(
            name, [(n or next(added), s.annotation) for s, n in zip(theirs, matches, strict=True)]
        )
        unchanged = [row[0] for row in sql.execute(f"SELECT {same}", (name,)) if row in settled]
        _mark_settled(sql, name, unchanged)
    return len(theirs)


def remove_colleague(project: Project, name: str) -> None:
    with project.history.edit(f"Remove {name}'s annotations", Topic.COLLEAGUES, bulky=True) as sql:
        sql.execute("DELETE FROM annotations WHERE annotator = ? AND annotator != ?", (name, OWN))


def compare(project: Project, name: str) -> Comparison:
    query = (
        f"SELECT sentence, settled, {rows.ANNOTATION_COLUMNS} FROM annotations WHERE annotator = ?"
    )
    stored = {row[0]: row for row in project.database.rows(query, (name,))}
    pairs, unsettled = [], []
    ids = [number for number in project.sentences.catalogue.ids.tolist() if number in stored]
    for sentence in project.sentences.each(ids):
        number, settled, *packed = stored[sentence.id]
        with project.database.decoding():
            own, theirs = sentence.annotation, rows.unpack_annotation(packed)
        assert theirs is not None
        if own is not None:
            pairs.append((own, theirs))
        about = differences(own, theirs) if own else []
        if not settled and (about or own is None):
            unsettled.append(Difference(number, sentence.words, own, theirs, about))
    return Comparison(agreement(pairs), agreement_by_label(pairs), unsettled)


def settle(project: Project, name: str, found: Sequence[Difference], take_theirs: bool) -> None:
    """The colleague's annotations stay as they were made, whoever is found right."""
    label = f"Take {name}'s annotation" if take_theirs else "Keep my annotation"
    only = found[0].number if len(found) == 1 else None
    topics = (Topic.COLLEAGUES, Topic.ANNOTATIONS) if take_theirs else (Topic.COLLEAGUES,)
    with project.history.edit(label, *topics, sentence=only, bulky=only is None) as sql:
        if take_theirs:
            project.sentences.store_annotations(OWN, [(d.number, _taken(d)) for d in found])
        _mark_settled(sql, name, [difference.number for difference in found])


def _taken(difference: Difference) -> Annotation:
    """Theirs, with the user's own spans of the labels that the colleague did not look for."""
    own, theirs = difference.own, difference.theirs
    if own is None:
        return theirs
    kept = own.checked - theirs.checked
    spans = with_suggestions(theirs.spans, own.spans, kept)
    if theirs.kind is not Kind.TAGS_ONLY:
        spans = with_main_subject(spans, theirs.subject, theirs.head)
    return replace(theirs, spans=spans, checked=theirs.checked | kept)


def _mark_settled(sql: sqlite3.Connection, name: str, ids: list[int]) -> None:
    update = f"UPDATE annotations SET settled = 1 WHERE annotator = ? AND sentence {rows.AMONG}"
    sql.execute(update, (name, json.dumps(ids)))


def _check_tags(project: Project, path: Path, theirs: Iterable[Sentence]) -> None:
    given = [sentence.annotation for sentence in theirs if sentence.annotation]
    if not given:
        raise WorkbenchError(f"{path}: that project has no annotations")
    used = {tag for each in given for tag in each.tags + (each.fine_tags or ()) if tag}
    if foreign := sorted(used - set(project.tagset.coarse)):
        raise WorkbenchError(
            f"{path}: it uses tags that this project lacks ({', '.join(foreign[:5])}); "
            "rename or add them in one of the two first"
        )
