"""`hypertag check`"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli import console

_CONTEXT = 8  # words on each side


def check(
    project: Path,
    limit: Annotated[int | None, typer.Option(min=1, help="Print only the best so many.")] = None,
    format: Literal["text", "jsonl"] = "text",
) -> None:
    """List the likeliest errors in the checked arcs, tags and subjects, best first.

    They break a rule, or a model that never saw the sentence contradicts them.
    """
    from workbench.features.annotate.checking.finding import check_project
    from workbench.store.project import Project

    with Project(project, writable=False) as opened:
        suspects = console.run(check_project(opened))
        places = opened.sentences.catalogue.places
    for suspect in suspects[:limit]:
        if format == "jsonl":
            print(json.dumps(suspect.record(), ensure_ascii=False))
        else:
            number = (places.of(suspect.sentence.id or 0) or 0) + 1
            print(f"Sentence {number}: {_in_context(suspect.sentence.words, suspect.word)}")
            print(f"    {suspect.reason}")
    sentences = len({suspect.sentence.id for suspect in suspects})
    console.inform(f"Likely errors: {len(suspects):,}. Sentences with any: {sentences:,}.")


def _in_context(words: tuple[str, ...], word: int) -> str:
    first, end = max(word - _CONTEXT, 0), word + _CONTEXT + 1
    before = ["…", *words[first:word]] if first else words[:word]
    after = [*words[word + 1 : end], "…"] if end < len(words) else words[word + 1 :]
    return " ".join([*before, f"*{words[word]}*", *after])
