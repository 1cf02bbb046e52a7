"""What the user's checking has achieved, by measures that need no held-out sentences."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.checked import TAGS, TREE, Origin
from workbench.corpus.sentence import Annotation, Sentence
from workbench.evaluation.scorer import ANY_KIND, F1, judge
from workbench.features.annotate.search import to_do
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.services import in_use
from workbench.services.changed_parse import ChangedParse
from workbench.services.shown import shown_spans
from workbench.services.suggester import Suggester, suggester_of
from workbench.store.project import Project

RECENT = 20
"""The share that was accepted unchanged is taken over so many of the latest sentences."""
MOST_COMPARED = 1_000

_MOST_READ = 5 * RECENT  # Sentences that were set aside or imported may lie among the latest.
_BATCH = 200


class StartingModel(NamedTuple):
    name: str
    suggester: Suggester


@dataclass(frozen=True)
class Acceptance:
    """Each suggestion was made before its sentence was learned, so it is a fair test of a model."""

    ids: Sequence[int]  # of the recent sentences, the latest last
    unchanged: Sequence[bool]  # for each, whether its suggestion was accepted as it was
    earlier: Sequence[bool] = ()  # the same for as many sentences before them, if there are so many
    start_name: str = ""
    start_right: Sequence[bool] = ()  # for each, whether the starting model has it all right


class ChangedSuggestions(NamedTuple):
    parses: Sequence[ChangedParse]  # Those with other spans or arcs come before the rest.
    compared: int
    waiting: int  # all the sentences that are to do


def starting_model(project: Project) -> StartingModel | None:
    """The model that the one in use was learned from, if it did not begin from nothing."""
    run = project.runs.get(project.parsing_run or 0)
    if run is None or run.lab != in_use.LEARNED or not run.record["start name"]:
        return None
    source = run.record["start"]
    if source is not None and project.runs.get(source) is None:
        return None
    model = in_use.project_model(project, source)
    return StartingModel(in_use.name_of(project, source), suggester_of(project, model))


def acceptance(project: Project, start: StartingModel | None) -> Acceptance:
    judged = [
        (sentence, gold)
        for sentence in project.sentences.latest_annotated(_MOST_READ)
        if (gold := sentence.annotation)
        and gold.origin in (Origin.ACCEPTED, Origin.MARKED)
        and gold.checked_parts - {TAGS}
    ]
    unchanged = [gold.origin is Origin.ACCEPTED for _, gold in judged]
    earlier = unchanged[-2 * RECENT : -RECENT] if len(judged) >= 2 * RECENT else []
    recent, golds = [s for s, _ in judged[-RECENT:]], [gold for _, gold in judged[-RECENT:]]
    ids = [sentence.id or 0 for sentence in recent]
    if start is None or any(map(start.suggester.model.lexicon.has_seen, recent)):
        return Acceptance(ids, unchanged[-RECENT:], earlier)
    labels = {label for gold in golds for label in gold.checked}
    labels |= {TREE}.intersection(project.labels.parts)
    parses = _suggestions(start.suggester, recent, labels)
    right = [_needs_no_change(*pair, labels) for pair in zip(golds, parses, strict=True)]
    return Acceptance(ids, unchanged[-RECENT:], earlier, start.name, right)


def changed_suggestions(
    project: Project, before: Suggester, after: Suggester
) -> Steps[ChangedSuggestions]:
    """Where two models suggest other tags, spans or arcs, among the first sentences to do."""
    store, labels = project.sentences, project.labels.parts
    waiting = store.catalogue.ids[to_do(project)].tolist()
    in_spans, in_tags = list[ChangedParse](), list[ChangedParse]()
    for batch in batched(store.each(waiting[:MOST_COMPARED]), _BATCH):
        yield Progress("Comparing the suggestions")
        old, new = (_suggestions(each, batch, labels) for each in (before, after))
        for pair in map(ChangedParse, batch, old, new):
            has_other_arcs = TREE in labels and pair.before.arcs != pair.after.arcs
            if has_other_arcs or shown_spans(pair.before, labels) != shown_spans(
                pair.after, labels
            ):
                in_spans.append(pair)
            elif pair.before.tags != pair.after.tags:
                in_tags.append(pair)
    return ChangedSuggestions(in_spans + in_tags, min(len(waiting), MOST_COMPARED), len(waiting))


def _suggestions(
    suggester: Suggester, sentences: Sequence[Sentence], labels: Collection[str]
) -> list[Parse]:
    words = [sentence.words for sentence in sentences]
    parses = suggester.model.parse(words, until=Level.needed_for(labels))
    return [suggester.retagged(parse) for parse in parses]


def _needs_no_change(gold: Annotation, parse: Parse, labels: Collection[str]) -> bool:
    """Whether the parse has all the checked spans, the head and tags, and with `TREE` the arcs."""
    verdict = judge(gold, parse, labels)
    measures = ANY_KIND, "head", *(F1 + label for label in gold.checked)
    tags_agree = all(own in (None, tag) for own, tag in zip(gold.tags, parse.tags, strict=True))
    # LAS would overlook a relation's subtype, which the user has to correct like any other error.
    arcs_agree = TREE not in labels or set(gold.arcs).issubset(parse.arcs)
    return tags_agree and arcs_agree and all(verdict.get(measure, True) for measure in measures)
