"""Other parsers' imported analyses, scored on the test sentences of the user's runs."""

import itertools

from workbench.corpus.checked import MAIN_SUBJECT, TAGS, TREE
from workbench.evaluation.scorer import F1
from workbench.evaluation.scores import Answer, ParserScores
from workbench.evaluation.word_scores import FEATS, LAS, LEMMAS, UAS, UPOS
from workbench.features.train.cases import RunAnswers
from workbench.reporting.run_result import RunResult
from workbench.store.project import Project

_COLOURS = "imported-1", "imported-2", "imported-3"
_COLUMNS = {UAS: "governors", LAS: "relations", UPOS: "upos", FEATS: "feats", LEMMAS: "lemmas"}
_LEAST_SHARE = 0.5  # Runs are compared on the sentences that all share, so few would spoil it.


def with_other_parsers(project: Project, runs: RunAnswers) -> tuple[RunAnswers, str]:
    """The runs and then the parsers, with a remark on the sentences that those have not parsed."""
    tested = {answer.key: answer for run, own in runs.items() if not run.label for answer in own}
    sentences = [answer.sentence for answer in tested.values()]
    answers, remarks = dict(runs), []
    layers = project.parses.imported() if sentences else ()
    for layer, colour in zip(layers, itertools.cycle(_COLOURS)):
        pairs = zip(sentences, project.parses.of(layer, sentences), strict=True)
        parsed = [(sentence, parse) for sentence, parse in pairs if parse]
        lacking = f"{layer.model} has not parsed {len(sentences) - len(parsed):,} test sentences"
        if len(parsed) < _LEAST_SHARE * len(sentences):
            remarks.append(f"{lacking} of {len(sentences):,}, so it is not compared.")
            continue
        if len(parsed) < len(sentences):
            remarks.append(f"{lacking}, which are left out for every run.")
        columns = {name for _, parse in parsed for name in parse.ud_columns}
        parts = [*sorted(layer.labels), *([TREE] if columns else [])]
        scores = ParserScores([Answer.judged(*pair, parts) for pair in parsed])
        # A layer keeps its tags as they came, and one that was renamed since would count as wrong.
        is_retagged = not {None, *project.tagset.names} >= {t for _, p in parsed for t in p.tags}
        lacks = layer.lacks | {TAGS} if is_retagged else layer.lacks
        measures = {m: score for m, score in scores.measures.items() if _gives(m, columns, lacks)}
        answers[RunResult(layer.model, colour, {}, measures=measures, key=layer)] = scores.answers
    return answers, " ".join(remarks)


def _gives(measure: str, columns: set[str], lacks: frozenset[str]) -> bool:
    """Whether the parser gave what the measure judges. A tagger has no score for subjects."""
    if measure in _COLUMNS:
        return _COLUMNS[measure] in columns
    reads = {MAIN_SUBJECT, TAGS} if measure in ("correct_b", "correct_c") else {MAIN_SUBJECT}
    return measure.startswith(F1) or reads.isdisjoint(lacks)
