"""The prohibitions that need no hypertag, as a VISL CG-3 grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.corpus.tagset import Tagset
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.vocabulary import Slot, Vocabulary, is_boundary

CAVEATS = (
    "CG-3 never removes a word's last reading, so a banned sequence can survive.",
    "CG-3 has no hypertags, so a ban applies everywhere, even across an edge of the subject.",
    "The limits are not exported.",
)
_NEEDS_ESCAPE = re.compile(r'[\\()#;"]')
# However they are escaped, CG-3 reads these as base forms, patterns, variables or its own marks.
_SPECIAL = re.compile(r'["^/<>_].|(L?VAR|META|VSTR):')


class Cg3Export(NamedTuple):
    text: str
    exported: int  # prohibitions
    left_out: list[str]  # each rule that is missing from `text`, and why


def cg3_grammar(rules: Rules, tagset: Tagset) -> Cg3Export:
    left_out, blocks, vocabulary = [], [], rules.vocabulary(tagset)
    for rule in rules.listed:
        if obstacle := _obstacle(rule, vocabulary):
            left_out.append(f"{rule}: {obstacle}")
        else:
            title = f"{rule}: {rule.reason}" if rule.reason else str(rule)
            blocks.append([_comment(title), *_removals(rule, vocabulary)])
    head = ["Prohibitions from Hypertag Workbench.", *CAVEATS]
    head += [f"Left out: {line}" for line in left_out]
    parts = [list(map(_comment, head)), ['DELIMITERS = "<.>" "<!>" "<?>" ;'], ["SECTION"], *blocks]
    return Cg3Export("\n\n".join(map("\n".join, parts)) + "\n", len(blocks), left_out)


def _obstacle(rule: Rule, vocabulary: Vocabulary) -> str:
    slots = list(map(vocabulary.slot, rule.terms))
    tags = sorted(tag for slot in slots if slot.words is None for tag in slot.symbols)
    if isinstance(rule, ArcRule):
        return "it is about arcs, and this grammar only removes readings"
    if not isinstance(rule, Prohibition):
        return "it needs the edges of a constituent"
    if not rule.enabled:
        return "it is disabled"
    if not all(slot.symbols for slot in slots):
        return "it names an empty class"
    if any(map(is_boundary, rule.symbols)):
        # `< A` too: it allows `< [ A`, which CG-3 could not tell from it.
        return "it depends on where the hypertags stand"
    if rule.spares_questions:
        return "it does not hold in questions"
    if not tags:
        return "it names only words, so there is no reading to remove"
    if special := next(filter(_SPECIAL.match, tags), None):
        return f"CG-3 would not read {special} as a plain tag"
    return ""


def _removals(rule: Rule, vocabulary: Vocabulary) -> Iterator[str]:
    """A rule for each tag in the tuple, which removes it if the other symbols are certain."""
    slots = list(map(vocabulary.slot, rule.terms))
    sets = [" OR ".join(_inline_sets(slot, vocabulary.tagset)) for slot in slots]
    for target in reversed(range(len(sets))):
        if slots[target].words is None:
            tests = (f"({at - target}C {tags})" for at, tags in enumerate(sets) if at != target)
            yield f"REMOVE {sets[target]} IF {' '.join(tests)} ;"


def _inline_sets(slot: Slot, tagset: Tagset) -> list[str]:
    if slot.words is not None:
        return [f'("<{_escaped(word)}>"i)' for word in sorted(slot.words)]
    return [f"({_escaped(tag)})" for tag in tagset.names if tag in slot.symbols]


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def _comment(text: str) -> str:
    return "# " + " ".join("".join(c if c.isprintable() else " " for c in text).split())
