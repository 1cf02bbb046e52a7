"""The annotated sentences that contradict the rules, or lie beyond the limits."""

from collections.abc import Sequence

from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.examples import Example, Listing
from workbench.grammar.rule_editing import NO_RULES, Rule, listed, table_of
from workbench.grammar.rules import Limits


def conflicts(corpus: CorpusStrings, rules: Sequence[Rule], title: str = "Conflicts") -> Listing:
    """The annotated sentences that contradict the rules."""
    alone = table_of(rules, NO_RULES.limits)

    def row(place: int) -> list[Example]:
        gold = corpus.gold[place]
        broken = alone.violations(corpus.tagset, gold.tags, gold.subject, whole=True)
        caption = "Contradicts  " + "  ·  ".join(str(violation.rule) for violation in broken)
        example = Example.of(corpus.sentences[place].words, gold, caption)
        return [example.with_violations(alone, corpus.tagset)]

    places = corpus.excluded_by_any(rule for rule in listed(alone) if rule.enabled).tolist()
    note = "Annotated sentences whose correct string is forbidden, read to their last word."
    if not corpus.sentences:
        note = "Annotate some sentences, and any that contradict a rule are listed here."
    elif not places:
        note = f"None of the {len(corpus.sentences):,} annotated sentences is forbidden."
    return Listing.of(title, corpus.sentences, places, row, note)


def beyond_limits(corpus: CorpusStrings, limits: Limits) -> Listing:
    def row(place: int) -> list[Example]:
        gold = corpus.gold[place]
        why = "; ".join(limits.exceeded(gold.subject or (0, 0)))
        return [Example.of(corpus.sentences[place].words, gold, why.capitalize())]

    places = corpus.excluded_by(limits).tolist()
    note = "The paper's nets cannot parse these." if places else "Every subject is within them."
    return Listing.of("Beyond the limits", corpus.sentences, places, row, note)
