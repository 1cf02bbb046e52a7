"""`hypertag evaluate`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import options
from workbench.cli.console import run, warn
from workbench.core.errors import WorkbenchError
from workbench.core.files import is_project

if TYPE_CHECKING:
    from workbench.models.scoring import Evaluation

_SEEN_BY_CHANCE = 0.1  # Any two texts share some sentences, such as "Thanks."
_F1 = "F1 of its exact spans, over all clauses"
_MEANINGS = {
    "correct_a": ("correct-a", "the subject is placed right"),
    "correct_b": ("correct-b", "and its tags are right"),
    "correct_c": ("correct-c", "and so are all tags up to three words past it"),
    "correct_d": ("correct-d", "strings whose Γ has the right sign"),
    "always_no": ("always no", "the correct-d of calling every string wrong"),
    "head": ("head", "the head is right"),
    "no_subject": ("no subject", "a sentence without a subject is left unmarked"),
    "main_subject": ("every kind", "the main subject is right, in questions and inversions too"),
}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def evaluate(
    file: Annotated[Path, typer.Argument(help="A project, or an annotated file of any format.")],
    model: options.ModelFile = None,
    given_tags: options.GivenTags = False,
    format: Annotated[Format, typer.Option(help="How to write the scores.")] = Format.TEXT,
) -> None:
    """Score a model on an annotated file: the main subject, and each label that both have."""
    from workbench.formats import read_sentences
    from workbench.models import scoring
    from workbench.store.model_file import load_model, shipped_model
    from workbench.store.project import Project

    parser = shipped_model() if model is None else load_model(model)
    if is_project(file):
        with Project(file, writable=False) as project:
            sentences = project.sentences.annotated()
    else:
        sentences = read_sentences(file, parser.tagset, language=parser.lexicon.language)
    try:
        result = run(scoring.evaluate_fully(parser, sentences, given_tags))
    except WorkbenchError as error:
        raise WorkbenchError(f"{file}: {error}") from error
    scored = result.sentences or sentences
    if (seen := sum(map(parser.lexicon.has_seen, scored))) > _SEEN_BY_CHANCE * len(scored):
        warn(
            f"the model's lexicon has seen {seen:,} of these {len(scored):,} sentences,"
            " which flatters their scores"
        )
    print(_as_json(result) if format is Format.JSON else _as_text(result))


def _as_json(result: "Evaluation") -> str:
    scores = {name: score and round(score, 2) for name, score in result.scores.items()}
    counts = {"sentences": len(result.sentences), "declaratives": _declaratives(result)}
    return json.dumps(counts | scores | {"excluded": dict(result.excluded.most_common())})


def _as_text(result: "Evaluation") -> str:
    lines = [f"{'sentences':<11}{len(result.sentences):>8,}  {_declaratives(result):,} declarative"]
    scores = result.scores
    if not result.sentences:  # Only other labels are marked, so the paper's measures do not apply.
        lines, scores = [], dict(result.span_scores)
    for name, score in scores.items():
        label, meaning = _MEANINGS.get(name) or (name.removesuffix("_f1"), _F1)
        lines.append(f"{label:<11}{'n/a' if score is None else f'{score:.1f}%':>8}  {meaning}")
    if result.excluded:
        lines.append("\nCorrect strings that the model could not reach, all counted as errors:")
        lines += [f"{count:>19,}  {cause}" for cause, count in result.excluded.most_common()]
    return "\n".join(lines)


def _declaratives(result: "Evaluation") -> int:
    return sum(sentence.declarative for sentence in result.sentences)
