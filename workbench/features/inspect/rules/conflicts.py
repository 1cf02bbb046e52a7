"""The annotated sentences that contradict the rules, or lie beyond the limits."""

from collections.abc import Sequence

from workbench.features.inspect.rules.corpus_strings import Survey
from workbench.features.inspect.rules.examples import Example, Listing
from workbench.grammar.rule_editing import NO_RULES, Rule, listed, table_of
from workbench.grammar.rules import Limits


def conflicts(survey: Survey, rules: Sequence[Rule], title: str = "Conflicts") -> Listing:
    """The annotated sentences that contradict the rules."""
    alone = table_of(rules, NO_RULES.limits)

    def row(place: int) -> list[Example]:
        gold = survey.gold[place]
        broken = alone.violations(survey.tagset, gold.tags, gold.subject, whole=True)
        caption = "Contradicts  " + "  ·  ".join(str(violation.rule) for violation in broken)
        example = Example.of(survey.sentences[place].words, gold, caption)
        return [example.breaking(alone, survey.tagset)]

    places = survey.excluded_by_any(rule for rule in listed(alone) if rule.enabled).tolist()
    note = "Annotated sentences whose correct string is forbidden, read to their last word."
    if not survey.sentences:
        note = "Annotate some sentences, and any that contradict a rule are listed here."
    elif not places:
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
