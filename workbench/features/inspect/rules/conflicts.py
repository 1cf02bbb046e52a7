"""The annotated sentences that contradict the rules, or lie beyond the limits."""

from collections.abc import Sequence

from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.examples import Example, Listing
from workbench.grammar.rule_editing import NO_RULES, Rule, listed, table_of
from workbench.grammar.rules import Limits


def conflicts(
    corpus_strings: CorpusStrings, rules: Sequence[Rule], title: str = "Conflicts"
) -> Listing:
    """The annotated sentences that contradict the rules."""
    alone = table_of(rules, NO_RULES.limits)

    def row(place: int) -> list[Example]:
        gold = corpus_strings.gold[place]
        broken = alone.violations(corpus_strings.tagset, gold.tags, gold.subject, whole=True)
        caption = "Contradicts  " + "  ·  ".join(str(violation.rule) for violation in broken)
        example = Example.of(corpus_strings.sentences[place].words, gold, caption)
        return [example.breaking(alone, corpus_strings.tagset)]

    places = corpus_strings.excluded_by_any(rule for rule in listed(alone) if rule.enabled).tolist()
    note = "Annotated sentences whose correct string is forbidden, read to their last word."
    if not corpus_strings.sentences:
        note = "Annotate some sentences, and any that contradict a rule are listed here."
    elif not places:
        note = f"None of the {len(corpus_strings.sentences):,} annotated sentences is forbidden."
    return Listing.of(title, corpus_strings.sentences, places, row, note)


def beyond_limits(corpus_strings: CorpusStrings, limits: Limits) -> Listing:
    def row(place: int) -> list[Example]:
        gold = corpus_strings.gold[place]
        why = "; ".join(limits.exceeded(gold.subject or (0, 0)))
        return [Example.of(corpus_strings.sentences[place].words, gold, why.capitalize())]

    places = corpus_strings.excluded_by(limits).tolist()
    note = "The paper's nets cannot parse these." if places else "Every subject is within them."
    return Listing.of("Beyond the limits", corpus_strings.sentences, places, row, note)
