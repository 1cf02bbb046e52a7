"""The measures of a parser's run, in a linguist's words."""

from collections.abc import Collection, Sequence

from workbench.core.wording import with_article
from workbench.evaluation.scorer import F1, LEAD
from workbench.evaluation.word_scores import FEATS, LAS, LEMMAS, UAS, UPOS
from workbench.reporting.curves import recorded
from workbench.reporting.figures import Column
from workbench.reporting.run_result import GAIN, RunResult

_OF_WORDS = {
    LAS: ("Arcs right", "The share of words with the right governor and relation (LAS)."),
    UAS: ("Governors right", "The share of words with the right governor (UAS)."),
    UPOS: ("UPOS right", "The share of words with the right universal part of speech."),
    FEATS: ("Features right", "The share of words whose universal features are all right."),
    LEMMAS: ("Lemmas right", "The share of words with the right lemma."),
}


def measure_columns(labels: Collection[str] = (), names: Collection[str] = ()) -> dict[str, Column]:
    """By measure, for runs that mark these `labels`, with those of words and F1 among `names`.

    The first is the chief one. An empty label is the main subject.
    """
    span = "span" if len(set(labels)) > 1 else next(iter(labels), "") or "subject"
    of = f"The share of the sentences with {with_article(span)} in which"
    described = {
        **{name: texts for name, texts in _OF_WORDS.items() if name in names},
        LEAD: (f"{span.capitalize()} right", f"{of} it is bracketed exactly (correct-a)."),
        GAIN: (
            "Against base model",
            "The points by which it beats the language's base model on the same subjects.",
        ),
        **{
            name: (
                f"{name.removeprefix(F1).capitalize()} F1",
                "The balance of precision and recall over exact spans, in every clause.",
            )
            for name in names
            if name.startswith(F1)
        },
        "head": ("Head right", f"{of} its head is found."),
        "no_subject": (
            f"No {span} right",
            "The share of sentences without one that are left unmarked.",
        ),
        "correct_b": ("With its tags", f"{of} it and its tags are right (correct-b)."),
        "correct_c": (
            "With all tags",
            f"{of} it and all tags up to three words past it are right (correct-c).",
        ),
        "correct_d": (
            "Strings right",
            "The share of strings whose Γ has the right sign (correct-d).",
        ),
        "always_no": (
            "If all rejected",
            "The strings that a net gets right by rejecting them all.",
        ),
    }
    columns = {name: Column(title, 1, about) for name, (title, about) in described.items()}
    return columns | {"seconds": Column("Time, s", 2, "To train one net, curves included.")}


def run_columns(runs: Sequence[RunResult]) -> dict[str, Column]:
    """The `measure_columns` for the labels and the measures of these runs."""
    names = [name for run in runs for name in run.measures]
    # A run that is still training has curves of trees before it has their scores.
    names += [measure for _, measure in recorded(runs) if measure in _OF_WORDS]
    return measure_columns({run.label for run in runs}, names)
