"""What some rules would do to the annotated sentences, given the rest of the table."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.rules.examples import Example, Listing, one_sentence, pruned_examples
from workbench.analysis.rules.reparsing import Reparser
from workbench.analysis.rules.survey import Survey
from workbench.grammar.rule_editing import NO_RULES, Rule, adding, listed, removing, table_of
from workbench.grammar.rules import Limits, Rules
from workbench.parsing.parse import Parse
from workbench.steps import Progress, Steps


@dataclass(frozen=True, eq=False)
class Preview:
    strings: tuple[float, float]  # of all the declaratives, without the rules and with them
    median: tuple[float, float]
    share: float  # percent of a sentence's strings that are pruned, on average
    pruned: Listing
    excluded: Listing
    fixed: Listing
    broken: Listing


def preview(
    survey: Survey, reparser: Reparser | None, table: Rules, tried: Sequence[Rule]
) -> Steps[Preview]:
    """The table with the `tried` rules against the table without them."""
    tried = [replace(rule, enabled=True) for rule in tried]
    before, after = removing(table, tried), adding(table, tried)
    had = survey.counts(before)
    yield Progress("Counting strings")
    has = survey.counts(after)
    fixed, broken = yield from _changed_parses(survey, reparser, before, after, tried)
    return Preview(
        (float(had.sum()), float(has.sum())),
        (float(np.median(had)), float(np.median(has))) if len(had) else (0, 0),
        survey.share_pruned(before, after),
        _pruned(survey, before, tried, np.flatnonzero(has < had).tolist()),
        conflicts(survey, tried, "Excluded"),
        fixed,
        broken,
    )


def conflicts(survey: Survey, rules: Sequence[Rule], title: str = "Conflicts") -> Listing:
    """The annotated sentences that contradict the rules."""
    alone = table_of(rules, NO_RULES.limits)

    def row(place: int) -> list[Example]:
        gold = survey.gold[place]
        broken = alone.violations(survey.tagset, gold.tags, gold.subject, whole=True)
        caption = "Contradicts " + " and ".join(violation.message for violation in broken)
        example = Example.of(survey.sentences[place].words, gold, caption)
        return [example.breaking(alone, survey.tagset)]

    places = survey.excluded_by_any(rule for rule in listed(alone) if rule.enabled).tolist()
    note = "Annotated sentences whose correct string is forbidden, read to their last word."
    if not places:
        note = f"None of the {len(survey.sentences):,} annotated sentences is forbidden."
    return Listing.of(title, survey.sentences, places, row, note)


def beyond_limits(survey: Survey, limits: Limits) -> Listing:
    def row(place: int) -> list[Example]:
        gold = survey.gold[place]
        why = "; ".join(limits.exceeded(gold.subject or (0, 0)))
        return [Example.of(survey.sentences[place].words, gold, why.capitalize())]

    places = survey.excluded_by(limits).tolist()
    note = "The paper's nets cannot parse these." if places else "Every subject is within them."
    return Listing.of("Beyond the limits", survey.sentences, places, row, note)


def _pruned(survey: Survey, before: Rules, tried: Sequence[Rule], places: list[int]) -> Listing:
    lattice, alone = survey.lattice(before), table_of(tried, before.limits)
    had, has = survey.counts(before), survey.counts(adding(before, tried))

    def row(place: int) -> list[Example]:
        sentence, own = survey.sentences[place], one_sentence(lattice, place)
        whole = Example(sentence.words, (), None)
        examples = itertools.chain(pruned_examples(own, sentence, alone, survey.tagset), [whole])
        caption = f"{had[place] - has[place]:,.0f} of {had[place]:,.0f} strings pruned"
        return [replace(next(examples), caption=caption)]

    note = "One pruned string of each sentence that loses some."
    if not places:
        note = "No string is pruned that the other rules and the limits allow."
    return Listing.of("Pruned", survey.sentences, places, row, note)


def _changed_parses(
    survey: Survey, reparser: Reparser | None, before: Rules, after: Rules, tried: Sequence[Rule]
) -> Steps[tuple[Listing, Listing]]:
    old = (yield from reparser.under(before)) if reparser else []
    new = (yield from reparser.under(after)) if reparser else []
    alone = table_of(tried, before.limits)

    def row(place: int) -> list[Example]:
        words = survey.sentences[place].words
        earlier = Example.of(words, old[place], "Without").breaking(alone, survey.tagset)
        return [earlier, Example.of(words, new[place], "With")]

    def turned(title: str, right: list[Parse], wrong: list[Parse], how: str) -> Listing:
        subjects = enumerate(zip(survey.gold, right, wrong, strict=False))
        places = [p for p, (gold, a, b) in subjects if a.subject == gold.subject != b.subject]
        note = f"{'Subjects that' if places else 'No subjects'} go from {how}."
        if reparser is None:
            note = "The model has another tagset than the project, so it cannot parse these."
        return Listing.of(title, survey.sentences, places, row, note)

    return turned("Fixed", new, old, "wrong to right"), turned("Broken", old, new, "right to wrong")
