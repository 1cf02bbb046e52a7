"""What the window and the command line say of base models and of treebanks."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.languages import codes, get_language
from workbench.languages.catalogue import Treebank, catalogue, treebanks_of
from workbench.reporting.figures import Column, Table
from workbench.store.base_models import BaseModel, ModelCard, base_models

MEASURES = {
    "raw_sentences": "Sentences found in raw text (F1)",
    "raw_words": "Words found in raw text (F1)",
    "raw_las": "Arcs right from raw text (LAS)",
    "las": "Arcs right (LAS)",
    "upos": "Tags right (UPOS)",
    "feats": "Features right",
    "lemmas": "Lemmas right",
    "main_subject": "Main subject right",
    "subject_f1": "Subjects (F1)",
    "object_f1": "Objects (F1)",
}


def matching_languages(typed: str, first: str = "") -> list[tuple[str, str]]:
    """The names and codes that `typed` may mean, by ISO 639 and then by the catalogue.

    With nothing typed, they are the `first`, those that have a model, and those that could.
    """
    sought, names = typed.strip().casefold(), _with_treebanks()
    if sought:
        found = {code: name for name, code in codes.search(typed)}
    else:
        leading = filter(None, (first, *(base.code for base in base_models())))
        found = {code: get_language(code).name for code in leading}
    for code, name in names.items():
        if name.casefold().startswith(sought):
            found.setdefault(code, name)
    return [(name, code) for code, name in found.items()]


def _with_treebanks() -> dict[str, str]:
    return {treebank.code: treebank.language for treebank in catalogue() if treebank.has_text}


def provenance(card: ModelCard) -> str:
    return f"Learned from {card.words:,} words. Credit: {card.credit}. Licence: {card.licence}."


def model_record(base: BaseModel) -> dict[str, Any]:
    """A model that cannot be read has an `error` in place of its card."""
    try:
        about = asdict(base.card())
    except WorkbenchError as error:
        about = {"error": str(error)}
    return {"code": base.code, "language": get_language(base.code).name, "path": base.path, **about}


def scores_table(card: ModelCard) -> Table:
    rows = [(title, card.scores[name]) for name, title in MEASURES.items() if name in card.scores]
    return Table(f"Scores on {card.test}", (Column("Measure"), Column("%", 1)), rows)


def models_table(models: Sequence[BaseModel]) -> Table:
    columns = Column("Code"), Column("Language"), Column("Treebank"), Column("Words", 0)
    las = Column("LAS", 1, "The percentage of arcs that are right, given the words.")
    rows = [(base.code, get_language(base.code).name, *_described(base)) for base in models]
    return Table("Languages with a model", (*columns, las, Column("Licence")), rows)


def _described(base: BaseModel) -> tuple[str, int | None, float | None, str]:
    try:
        card = base.card()
    except WorkbenchError:
        return "damaged; add it again, or remove it", None, None, ""
    return card.treebank, card.words, card.scores.get("las"), card.licence


def treebanks_table(treebanks: Sequence[Treebank]) -> Table:
    """The treebanks of one language, of which the first is recommended."""
    columns = Column("Treebank"), Column("Words", 0), Column("Licence"), Column("Genres")
    rows = [
        (t.name if place else f"{t.name} (recommended)", t.words, t.licence, ", ".join(t.genres))
        for place, t in enumerate(treebanks)
    ]
    return Table("Treebanks of Universal Dependencies", columns, rows)


def available_table() -> Table:
    """Every language that has a treebank with text, and the one that is recommended."""
    best = (treebanks_of(code)[0] for code in _with_treebanks())
    columns = Column("Code"), Column("Language"), Column("Treebank"), Column("Words", 0)
    rows = [(t.code, t.language, t.name, t.words, t.licence) for t in best]
    return Table("Languages that can be added", (*columns, Column("Licence")), rows)
