"""Where nets go wrong: by kind of error, by relation, by length, and by group of documents."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.wording import with_article
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.scores import Answer, by_sentence, interval_of, percent_right
from workbench.evaluation.word_scores import WORD_MEASURES
from workbench.features.train.cases import Cases
from workbench.features.train.differences import RunComparison
from workbench.features.train.tree_errors import RelationErrors
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table
from workbench.reporting.measures import measure_columns
from workbench.reporting.run_result import RunResult

MISSED, INVENTED, SHORT, LONG, SHIFTED, ELSEWHERE, HEAD = ERROR_KINDS = (
    "missed",
    "invented",
    "too short",
    "too long",
    "shifted",
    "wrong clause",
    "wrong head",
)
SHORTEST = {"subject": (1, 2, 3, 4, 6, 9, 13), "pre-subject": (0, 1, 2, 4, 7, 11, 16)}
"""The least length in each band of lengths. The last band lies past the paper's limit."""

Breakdown = Callable[[RunComparison], tuple[Figure, Table]]

_MEASURE_OF_KIND = {INVENTED: "no_subject", HEAD: "head"}
_SENTENCE_LENGTHS = (1, 6, 11, 16, 21, 31, 41)
_MOST_RELATIONS = 10  # in a figure
_MOST_GROUPS, _MOST_WITH_WHISKERS = 6, 4
_OTHERS, _UNSET = "(others)", "(none)"


@dataclass(frozen=True)
class _Bar:
    height: float
    cases: Cases
    interval: tuple[float, float] | None = None


def offered(comparison: RunComparison) -> dict[str, Breakdown]:
    """The breakdowns that suit the comparison's measure, by their names. The first is the usual."""
    fields = group_fields(comparison.answers[comparison.baseline])
    groups = {f"By {field}": partial(by_group, field=field) for field in fields}
    if comparison.measure in WORD_MEASURES:
        return {"Errors by relation": by_relation, "By length": by_sentence_length, **groups}
    return {
        "Errors by kind": by_kind_of_error,
        f"By length of {comparison.baseline.label or 'subject'}": partial(
            by_length, part="subject"
        ),
        "By words before it": partial(by_length, part="pre-subject"),
        **groups,
    }


def error_kind(answer: Answer) -> str | None:
    """One of `ERROR_KINDS`, or `None` if the span and any head are right."""
    if answer.analysis is None or not answer.in_scope:
        return None
    right, chosen = answer.right_span, answer.chosen_span
    if right == chosen:
        has_head = answer.chosen_head is not None  # A net without a head stage offers none.
        return HEAD if has_head and not answer.verdict.get("head", True) else None
    if right is None or chosen is None:
        return INVENTED if right is None else MISSED
    if chosen[1] <= right[0] or right[1] <= chosen[0]:
        return ELSEWHERE
    excess = (chosen[1] - chosen[0]) - (right[1] - right[0])
    return SHORT if excess < 0 else LONG if excess else SHIFTED


def by_kind_of_error(comparison: RunComparison) -> tuple[Figure, Table]:
    bars: dict[RunResult, list[_Bar]] = {}
    for run, answers in comparison.answers.items():
        seeds = len(answers) / len({answer.key for answer in answers})
        kinds = list(map(error_kind, answers))
        bars[run] = []
        for kind in ERROR_KINDS:
            wrong = [answer for answer, its in zip(answers, kinds, strict=True) if its == kind]
            measure = _MEASURE_OF_KIND.get(kind, LEAD)
            cases = comparison.cases(f"{run.name}: {kind}", run, wrong, measure)
            bars[run].append(_Bar(len(wrong) / seeds, cases))
    tested = comparison.answers[comparison.baseline]
    marked, unmarked = (len(by_sentence(tested, name)) for name in (LEAD, "no_subject"))
    span = comparison.baseline.label or "subject"
    caption = f"Of {marked:,} sentences with {with_article(span)}"
    if unmarked:
        caption += f", and {unmarked:,} without"
    if unmarked and any("no_subject" in run.notes for run in bars):
        caption += f". The paper's nets cannot answer “no {span}”"
    axes = Axis(names=ERROR_KINDS), Axis("sentences")
    return _drawn("Errors by kind", comparison, axes, bars, f"{caption}.")


def by_relation(comparison: RunComparison) -> tuple[Figure, Table]:
    """For a measure of words: the wrong ones by their checked relation, the most errors first."""
    measure = comparison.measure
    errors = {run: RelationErrors.of(own, measure) for run, own in comparison.answers.items()}
    tested = errors[comparison.baseline]
    relations = sorted(tested.words, key=lambda r: (-sum(e.wrong[r] for e in errors.values()), r))
    bars = {
        run: [
            _Bar(
                own.wrong[name] / own.seeds,
                comparison.cases(f"{run.name}: wrong {name}", run, own.answers[name], measure),
            )
            for name in relations
        ]
        for run, own in errors.items()
    }
    title, axes = "Errors by relation", (Axis(names=relations[:_MOST_RELATIONS]), Axis("words"))
    about = f"The wrong words by their right relation ({comparison.columns[measure].title})."
    worst = {run: own[:_MOST_RELATIONS] for run, own in bars.items()}
    figure, _ = _drawn(title, comparison, axes, worst, f"{about} The table has every relation.")
    digits = int(any(own.seeds > 1 for own in errors.values()))
    columns = [Column("Relation"), Column("Words", 0), *(Column(run.name, digits) for run in bars)]
    rows: list[list[Cell]] = []
    keys = []
    for name, *own in zip(relations, *bars.values(), strict=True):
        rows.append([name, tested.words[name] / tested.seeds, *(bar.height for bar in own)])
        keys.append({place: bar.cases for place, bar in enumerate(own, 2)})
    return figure, Table(title, columns, rows, about, keys)


def by_sentence_length(comparison: RunComparison) -> tuple[Figure, Table]:
    names = list(map(_band_name, _SENTENCE_LENGTHS, (*_SENTENCE_LENGTHS[1:], None)))

    def band(answer: Answer) -> str:
        return names[bisect.bisect(_SENTENCE_LENGTHS, len(answer.sentence.words)) - 1]

    return _by_class(comparison, comparison.measure, "words in the sentence", names, band)


def by_length(comparison: RunComparison, part: str) -> tuple[Figure, Table]:
    """The scores by the length of `part`, which is a key of `SHORTEST`."""
    shortest = SHORTEST[part]
    names = list(map(_band_name, shortest, (*shortest[1:], None)))

    def band(answer: Answer) -> str:
        first, end = answer.right_span or (0, 0)
        return names[bisect.bisect(shortest, end - first if part == "subject" else first) - 1]

    span = comparison.baseline.label or "subject"
    what = f"words {'in' if part == 'subject' else 'before'} the {span}"
    return _by_class(comparison, LEAD, what, names, band)


def by_group(comparison: RunComparison, field: str) -> tuple[Figure, Table]:
    """The scores by the values of a field of metadata. All but the commonest few are pooled."""
    tested = by_sentence(comparison.answers[comparison.baseline], comparison.measure)
    values = {key: a.sentence.fields.get(field) or _UNSET for key, (a, *_) in tested.items()}
    names = [name for name, _ in Counter(values.values()).most_common()]
    if len(names) > _MOST_GROUPS:
        names[_MOST_GROUPS - 1 :] = [_OTHERS]

    def group(answer: Answer) -> str:
        return values[answer.key] if values[answer.key] in names else _OTHERS

    return _by_class(comparison, comparison.measure, field, names, group)


def group_fields(answers: Sequence[Answer]) -> list[str]:
    """The fields that divide the sentences into several groups, but not into single sentences."""
    sentences, values = {a.key: a.sentence for a in answers}, defaultdict[str, set[str]](set)
    for sentence in sentences.values():
        for name, value in sentence.fields.items():
            values[name].add(value)
    return [name for name, distinct in values.items() if 1 < len(distinct) <= 0.75 * len(sentences)]


def _by_class(
    comparison: RunComparison,
    measure: str,
    what: str,
    names: Sequence[str],
    class_of: Callable[[Answer], str],
) -> tuple[Figure, Table]:
    """Each run's score in each of the named classes that has sentences."""
    bars, sizes = dict[RunResult, list[_Bar]](), {}
    few = len(comparison.answers) <= _MOST_WITH_WHISKERS
    for run, answers in comparison.answers.items():
        classes: dict[str, list[Answer]] = {name: [] for name in names}
        for answer in answers:
            if measure in answer.verdict:
                classes[class_of(answer)].append(answer)
        sizes = {
            name: len(by_sentence(members, measure)) for name, members in classes.items() if members
        }
        bars[run] = []
        for name in sizes:
            score, title = percent_right(classes[name], measure), f"{run.name}, {what}: {name}"
            cases = comparison.cases(title, run, classes[name], measure)
            interval = interval_of(classes[name], measure) if few else None
            bars[run].append(_Bar(score, cases, interval))
    right = (measure_columns([comparison.baseline.label]) | comparison.columns)[measure].title
    counted = [f"{name} ({size:,})" for name, size in sizes.items()]
    axes = Axis(f"{what} (sentences)", names=counted), Axis(f"{right}, %", limits=(0, 100))
    return _drawn(
        f"{right} by {what}", comparison, axes, bars, "Whiskers are 95% intervals." if few else ""
    )


def _drawn(
    title: str,
    comparison: RunComparison,
    axes: tuple[Axis, Axis],
    bars: Mapping[RunResult, Sequence[_Bar]],
    caption: str,
) -> tuple[Figure, Table]:
    series, rows, keys = [], list[list[Cell]](), []
    for run, own in bars.items():
        heights, cases = [bar.height for bar in own], [bar.cases for bar in own]
        low, high = np.reshape([bar.interval for bar in own if bar.interval], (-1, 2)).T
        look = comparison.colours[run], (low, high) if len(low) else None
        series.append(Series(run.name, range(len(own)), heights, "bars", *look, keys=cases))
        rows.append([run.name, *heights])
        keys.append(dict(enumerate(cases, 1)))
    digits = int(any(bar.height % 1 for own in bars.values() for bar in own))
    columns = [Column("Run"), *(Column(name, digits) for name in axes[0].names)]
    about = f"In percent, by {axes[0].label}." if axes[0].label else caption
    return Figure(title, *axes, series, caption=caption), Table(title, columns, rows, about, keys)


def _band_name(shortest: int, following: int | None) -> str:
    if following is None:
        return f"{shortest}+"
    return f"{shortest}" if following == shortest + 1 else f"{shortest}–{following - 1}"
