"""Other people's annotations: bringing them in, comparing, and settling differences."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, finish
from workbench.corpus.combining import combined
from workbench.corpus.sentence import Annotation, Sentence
from workbench.evaluation.annotator_agreement import (
    AnnotatorAgreement,
    agreement,
    agreement_by_label,
    agreement_on_arcs,
    differences,
)
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.sentences import CORPUS


class Dispute(NamedTuple):
    number: int
    words: tuple[str, ...]
    own: Annotation | None
    theirs: Annotation
    about: list[str]


@dataclass(frozen=True)
class ColleagueComparison:
    agreement: AnnotatorAgreement  # on the main subject and the tags
    by_label: Mapping[str, AnnotatorAgreement]
    unsettled: Sequence[Dispute]  # including the sentences that only the colleague has done
    on_arcs: AnnotatorAgreement | None = None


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
    with project.history.edit(f"Import {name}'s annotations", *CORPUS, bulky=True):
        places = defaultdict[tuple[str, ...], deque[int]](deque)
        for number, words, *_ in project.sentences.wordings():
            places[tuple(words)].append(number)
        matches = [ids.popleft() if (ids := places[s.words]) else None for s in theirs]
        new = [replace(s, annotation=None) for s, n in zip(theirs, matches, strict=True) if not n]
        added = iter(finish(project.sentences.add(new)))
        project.colleagues.replace(
            name, [(n or next(added), s.annotation) for s, n in zip(theirs, matches, strict=True)]
        )
    return len(theirs)


def remove_colleague(project: Project, name: str) -> None:
    with project.history.edit(f"Remove {name}'s annotations", Topic.COLLEAGUES, bulky=True):
        project.colleagues.replace(name, [])


def compare(project: Project, name: str) -> ColleagueComparison:
    stored = project.colleagues.annotations(name)
    pairs, unsettled = [], []
    ids = [number for number in project.sentences.catalogue.ids.tolist() if number in stored]
    for sentence in project.sentences.each(ids):
        number = sentence.id or 0
        theirs, settled = stored[number]
        own = sentence.annotation
        if own and not (own.has_marks or sentence.has_checked_arcs):
            own = None
        if own is not None:
            pairs.append((own, theirs))
        about = differences(own, theirs) if own else []
        if not settled and (about or own is None):
            unsettled.append(Dispute(number, sentence.words, own, theirs, about))
    by_label, on_arcs = agreement_by_label(pairs), agreement_on_arcs(pairs)
    return ColleagueComparison(agreement(pairs), by_label, unsettled, on_arcs)


def settle(project: Project, name: str, disputes: Sequence[Dispute], take_theirs: bool) -> None:
    """The colleague's annotations stay as they were made, whoever turns out to be right."""
    label = f"Take {name}'s annotation" if take_theirs else "Keep my annotation"
    only = disputes[0].number if len(disputes) == 1 else None
    topics = (Topic.COLLEAGUES, Topic.ANNOTATIONS) if take_theirs else (Topic.COLLEAGUES,)
    with project.history.edit(label, *topics, sentence=only, bulky=only is None):
        if take_theirs:
            project.sentences.correct([(d.number, combined(d.theirs, d.own)) for d in disputes])
        project.colleagues.settle(name, [dispute.number for dispute in disputes])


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
