"""The parsed layer: a model's parse of every sentence, and what has changed since the last."""

import json
from collections.abc import Collection
from contextlib import closing
from dataclasses import asdict
from enum import Enum
from pathlib import Path

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.processes import usable_cores
from workbench.core.steps import Progress, Steps, masked, relay
from workbench.corpus.checked import MAIN_SUBJECT
from workbench.corpus.sentence import Annotation
from workbench.evaluation.scorer import gain, is_right
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.services import in_use
from workbench.services.analyser import parsed_rows
from workbench.services.learning import learn, predates_base
from workbench.services.shown import shown_spans
from workbench.services.suggester import suggester_of
from workbench.store.parses import ParsedLayer
from workbench.store.project import Project

_BATCH = 250


class ParseChange(Enum):
    """What is known of a parse that has changed."""

    MENDED = "mended"
    BROKEN = "broken"
    UNCHECKED = "not checked"
    NEITHER = "still wrong"
    HEAD = "heads only"
    TAGS = "tags only"


def analyse(
    project: Project, file: Path | None = None, trees: bool = True, jobs: int | None = None
) -> Steps[ParsedLayer]:
    """Store all that a model `file`, or the model in use, can say of every sentence.

    A project that has checked sentences but no model yet learns one first. Without `trees`
    it stops after the spans. `jobs` is the number of cores to use, which by default is all.
    """
    yield Progress("Loading the model")
    if not (total := len(project.sentences)):
        raise WorkbenchError("the project has no sentences to analyse; import some first")
    if file is None and not in_use.has_model(project):
        yield from masked(learn(project), Progress("Learning a first model"))
    elif file is None and predates_base(project):
        yield from masked(learn(project), Progress("Adapting the language's new model"))
    source = file or project.parsing_run
    stamp = _stamp(project, source)
    suggester = suggester_of(project, in_use.project_model(project, source))
    stamp["labels"] = json.dumps(suggester.model.labels)

    def counted(record: object) -> Progress:
        done = record.done if isinstance(record, Progress) else 0
        return Progress(f"Parsed {done:,} of {total:,}", done, total)

    until = max(Level) if trees else Level.LABELS
    with closing(parsed_rows(project, suggester, until, jobs or usable_cores())) as rows:
        storing = project.parses.add_rows(in_use.name_of(project, source), stamp, rows)
        return (yield from relay(storing, counted))


def out_of_date(project: Project, layer: ParsedLayer) -> list[str]:
    """What has changed since: `model`, `rules`, `tagset`, `lexicon` or `sentences`.

    It reads every sentence's words, so call it on a worker.
    """
    now = _stamp(project, project.parsing_run)
    return [part for part in now if now[part] != layer.stamp.get(part)]


def model_replaced(project: Project, layer: ParsedLayer) -> bool:
    """Whether the model that was in use for the layer has given way to another."""
    made_by = layer.stamp.get("model", "")
    return made_by.startswith("run ") and made_by != _model_stamp(project, project.parsing_run)


def changes(project: Project, new: ParsedLayer, old: ParsedLayer) -> Steps[dict[int, ParseChange]]:
    """The parses that differ in the labels or trees shown, by sentence id and in corpus order."""
    labels, outcomes = project.labels.shown, dict[int, ParseChange]()
    ids, trees = project.parses.differing(new, old), bool(project.labels.trees)
    for batch in batched(project.sentences.each(ids), _BATCH):
        yield Progress("Comparing the parses", len(outcomes), len(ids))
        pairs = zip(project.parses.of(old, batch), project.parses.of(new, batch), strict=True)
        for sentence, (before, after) in zip(batch, pairs, strict=True):
            if not (before and after):
                continue
            if trees and before.arcs and after.arcs and before.arcs != after.arcs:
                outcomes[sentence.id or 0] = _tree_outcome(sentence.annotation, before, after)
            elif outcome := _outcome(sentence.annotation, before, after, labels):
                outcomes[sentence.id or 0] = outcome
    return outcomes


def _outcome(
    gold: Annotation | None, before: Parse, after: Parse, labels: Collection[str]
) -> ParseChange | None:
    if shown_spans(before, labels) == shown_spans(after, labels):
        return ParseChange.TAGS if before.tags != after.tags else None
    if not gold or not gold.checked_parts.issuperset(labels or [MAIN_SUBJECT]):
        return ParseChange.UNCHECKED
    if change := gain(gold, before, after, labels):
        return ParseChange.MENDED if change > 0 else ParseChange.BROKEN
    return ParseChange.HEAD if is_right(gold, after, labels) else ParseChange.NEITHER


def _tree_outcome(gold: Annotation | None, before: Parse, after: Parse) -> ParseChange:
    """A tree is mended if more of its checked arcs are right, and broken if fewer are.

    Unlike LAS, it counts a relation's subtype, since a change of that alone is listed too.
    """
    if gold is None or not gold.arcs:
        return ParseChange.UNCHECKED
    old, new = (len(set(gold.arcs).difference(parse.arcs)) for parse in (before, after))
    if new != old:
        return ParseChange.MENDED if new < old else ParseChange.BROKEN
    return ParseChange.NEITHER if new else ParseChange.UNCHECKED


def _stamp(project: Project, source: in_use.ModelSource) -> dict[str, str]:
    parts = asdict(project.stamp)
    del parts["corpus"]  # Checking a sentence changes no parse.
    return {
        "model": _model_stamp(project, source),
        **parts,
        "sentences": project.sentences.wordings_digest(),
    }


def _model_stamp(project: Project, source: in_use.ModelSource) -> str:
    if source is None and (version := in_use.base_version(project)):
        return f"run {version}"
    return f"file {source.name}" if isinstance(source, Path) else f"run {source}"
