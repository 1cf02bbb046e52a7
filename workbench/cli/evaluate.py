"""`hypertag evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli import options
from workbench.cli.console import run, warn
from workbench.core.errors import WorkbenchError
from workbench.core.files import is_project

if TYPE_CHECKING:
    from workbench.evaluation.testing import ScoreSheet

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
    "uas": ("UAS", "a word's governor is right"),
    "las": ("LAS", "and so is its relation, less any subtype"),
    "upos": ("UPOS", "a word's UPOS is right"),
    "feats": ("features", "all of a word's universal features are right"),
    "lemmas": ("lemmas", "a word's lemma is right"),
}


def evaluate(
    file: Annotated[Path, typer.Argument(help="A project, or an annotated file of any format.")],
    model: options.ModelFile = None,
    language: options.ModelLanguage = None,
    given_tags: options.GivenTagsOption = False,
    format: Annotated[
        Literal["text", "json"], typer.Option(help="How to write the scores.")
    ] = "text",
) -> None:
    """Score a model on an annotated file: the main subject, and any labels and trees of both."""
    from workbench.evaluation.testing import score_sheet, share_seen
    from workbench.formats import read_sentences
    from workbench.store.base_models import chosen_model
    from workbench.store.project import Project

    if is_project(file):
        with Project(file, writable=False) as project:
            sentences = project.sentences.annotated()
            parser = chosen_model(model, language or (None if model else project.language))
    else:
        parser = chosen_model(model, language)
        sentences = read_sentences(file, parser.tagset, language=parser.lexicon.language)
    try:
        sheet = run(score_sheet(parser, sentences, given_tags))
    except WorkbenchError as error:
        raise WorkbenchError(f"{file}: {error}") from error
    scored = sheet.in_scope or sentences
    if seen := round(share_seen(parser.lexicon, scored) * len(scored)):
        warn(
            f"the model's lexicon has seen {seen:,} of these {len(scored):,} sentences,"
            " which flatters their scores"
        )
    print(_as_json(sheet) if format == "json" else _as_text(sheet))


def _as_json(sheet: "ScoreSheet") -> str:
    scores = {name: score and round(score, 2) for name, score in sheet.measures.items()}
    counts = {"sentences": len(sheet.in_scope), "declaratives": sheet.declaratives}
    return json.dumps(counts | scores | {"excluded": dict(sheet.excluded.most_common())})


def _as_text(sheet: "ScoreSheet") -> str:
    lines = [f"{'sentences':<11}{len(sheet.in_scope):>8,}  {sheet.declaratives:,} declarative"]
    scores = sheet.measures
    if not sheet.in_scope:  # Only other labels are marked, so the paper's measures do not apply.
        lines, scores = [], {name: score for name, score in scores.items() if score is not None}
    for name, score in scores.items():
        label, meaning = _MEANINGS.get(name) or (name.removesuffix("_f1"), _F1)
        lines.append(f"{label:<11}{'n/a' if score is None else f'{score:.1f}%':>8}  {meaning}")
    if sheet.excluded:
        lines.append("\nCorrect strings that the model could not reach, all counted as errors:")
        lines += [f"{count:>19,}  {cause}" for cause, count in sheet.excluded.most_common()]
    return "\n".join(lines)
