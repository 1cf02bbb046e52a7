"""What a parser's run keeps of its scores, beside those of the base model on the same test."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.core.steps import Steps
from workbench.corpus.sentence import fingerprint
from workbench.evaluation.paired import PairedComparison
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.scores import Answer, ParserScores
from workbench.evaluation.testing import score, scored_parts, share_seen
from workbench.evaluation.word_scores import LAS, UAS
from workbench.models.model import Model
from workbench.reporting.run_result import GAIN
from workbench.services.runs.experiment import RunData, TestedModel
from workbench.services.runs.plan import Plan


def run_record(
    plan: Plan, data: RunData, tested: TestedModel
) -> Steps[tuple[dict[str, Any], Sequence[Answer]]]:
    """The record, and the base model's answers if the run is compared with it."""
    answers = tested.scores.answers
    in_scope = [answer for answer in answers if answer.in_scope] or answers
    test = sorted({f"{answer.sentence.words} {answer.right_span}" for answer in in_scope})
    record = _recorded(tested.scores, data.start)
    record |= {"notes": {}, "test": str(fingerprint(test)), "net": tested.model.settings.net}
    record["measures"]["seconds"] = tested.seconds
    if data.baseline is None:
        return record, ()
    sentences = {answer.key: answer.sentence for answer in answers}.values()
    parts = scored_parts(data.baseline, plan.settings.trees) if plan.all_spans else ()
    scores = yield from score(data.baseline, sentences, parts)
    shipped = list(map(_without_tags, scores.answers))
    record["shipped"] = _recorded(ParserScores(shipped), data.baseline)
    record["baseline name"] = data.baseline_name
    paired = PairedComparison.between(answers, shipped, LEAD)
    if record["shipped"]["flattered"]:
        record["notes"][GAIN] = "it learned from these"
    elif record["flattered"]:
        record["notes"][GAIN] = "its start learned from these"
    elif paired.too_few:
        record["notes"][GAIN] = "too few to tell"
    else:
        record["measures"][GAIN], record["intervals"][GAIN] = paired.difference, paired.interval
    return record, shipped


def score_remarks(plan: Plan, scores: ParserScores) -> list[str]:
    if plan.settings.trees:
        if LAS not in (percent := scores.measures):
            return ["No test sentence has a checked arc, so the trees could not be scored."]
        return [f"LAS {percent[LAS]:.1f} and UAS {percent[UAS]:.1f}."]
    if plan.all_spans:
        f1s = (f"{label} {own.f1:.1f}" for label, own in scores.tallies.items() if own.marked)
        listed = ", ".join(f1s)
        return [f"F1 by label: {listed}." if listed else "No label could be scored."]
    listed = "; ".join(f"{count:,} by {cause}" for cause, count in scores.excluded.most_common(3))
    return [f"Some right answers were ruled out, and count as errors: {listed}."] if listed else []


def _recorded(scores: ParserScores, earlier: Model | None) -> dict[str, Any]:
    """The scores are flattered if the `earlier` model behind them has seen the test sentences."""
    estimated = [name for name in scores.measures if name != "always_no"]
    return {
        "measures": dict(scores.measures),
        "intervals": {name: scores.interval(name) for name in estimated},
        "counts": {name: scores.counts[name] or scores.counts[LEAD] for name in estimated},
        "flattered": bool(earlier and share_seen(earlier.lexicon, scores.sentences)),
    }


def _without_tags(answer: Answer) -> Answer:
    """The base model's tags are not scored, since they need not be the project's."""
    kept = {m: right for m, right in answer.verdict.items() if m not in ("correct_b", "correct_c")}
    return replace(answer, verdict=kept)
