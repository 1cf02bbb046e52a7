"""The tag-only prohibitions as a VISL CG-3 grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Prohibition, Rules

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
    left_out = [f"{rule}: it needs the subject's edges" for rule in rules.semi_local]
    blocks = []
    for rule in rules.prohibitions:
        if obstacle := _obstacle(rule, tagset):
            left_out.append(f"{rule}: {obstacle}")
        else:
            title = f"{rule}: {rule.reason}" if rule.reason else str(rule)
            blocks.append([_comment(title), *_removals(rule, tagset)])
    head = ["Prohibitions from Hypertag Workbench.", *CAVEATS]
    head += [f"Left out: {line}" for line in left_out]
    parts = [list(map(_comment, head)), ['DELIMITERS = "<.>" "<!>" "<?>" ;'], ["SECTION"], *blocks]
    return Cg3Export("\n\n".join(map("\n".join, parts)) + "\n", len(blocks), left_out)


def _obstacle(rule: Prohibition, tagset: Tagset) -> str:
    symbols = [symbol for pattern in rule.symbols for symbol in tagset.expand(pattern)]
    if not rule.enabled:
        return "it is disabled"
    if not all(map(tagset.expand, rule.symbols)):
        return "it names an empty class"
    if not set(symbols) <= set(tagset.names):
        # `< A` too: it allows `< [ A`, which CG-3 could not tell from it.
        return "it depends on where the hypertags stand"
    if special := next(filter(_SPECIAL.match, symbols), None):
        return f"CG-3 would not read {special} as a plain tag"
    return ""


def _removals(rule: Prohibition, tagset: Tagset) -> Iterator[str]:
    """A rule for each place in the tuple, which removes that tag if the others are certain."""
    sets = [" OR ".join(map(_inline_set, tagset.expand(pattern))) for pattern in rule.symbols]
    for target in reversed(range(len(sets))):
        tests = (f"({at - target}C {tags})" for at, tags in enumerate(sets) if at != target)
        yield f"REMOVE {sets[target]} IF {' '.join(tests)} ;"


def _inline_set(tag: str) -> str:
    return "(" + _NEEDS_ESCAPE.sub(r"\\\g<0>", tag) + ")"


def _comment(text: str) -> str:
    return "# " + " ".join("".join(c if c.isprintable() else " " for c in text).split())
