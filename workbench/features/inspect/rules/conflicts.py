"""The annotated sentences that contradict the rules, or lie beyond the limits."""

from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.examples import Example, Listing
from workbench.grammar.binding import binding
from workbench.grammar.rules import Limits, Rules


def conflicts(corpus: CorpusStrings, rules: Rules) -> Listing:
    """The annotated sentences that contradict the enabled rules."""

    def row(place: int) -> list[Example]:
        words, gold = corpus.sentences[place].words, corpus.gold[place]
        own = binding(rules, gold)
        broken = own.violations(corpus.tagset, words, gold.tags, gold.spans, arcs=gold.arcs)
        caption = "Contradicts  " + "  ·  ".join(str(violation.rule) for violation in broken)
        return [Example.of(words, gold, caption).with_violations(own, corpus.tagset)]

    places = corpus.correct.breaking(rules).tolist()
    note = "Annotated sentences whose correct string or tree is forbidden, read to their last word."
    if not corpus.sentences:
        note = "Annotate some sentences, and any that contradict a rule are listed here."
    elif not places:
        note = f"None of the {len(corpus.sentences):,} annotated sentences is forbidden."
    return Listing.of("Conflicts", corpus.sentences, places, row, note)


def beyond_limits(corpus: CorpusStrings, limits: Limits) -> Listing:
    causes = {
        place: cause
        for place, gold in enumerate(corpus.gold[: corpus.declaratives])
        if gold.subject and (cause := "; ".join(limits.exceeded(gold.subject)))
    }

    def row(place: int) -> list[Example]:
        words, gold = corpus.sentences[place].words, corpus.gold[place]
        return [Example.of(words, gold, causes[place].capitalize())]

    note = "The paper's nets cannot parse these." if causes else "Every subject is within them."
    return Listing.of("Over limits", corpus.sentences, list(causes), row, note)
