"""A rule about tags as a plain sentence, and the group of rules that it belongs to."""

from enum import StrEnum

from workbench.core.wording import with_article
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, CLOSE, OPEN, START
from workbench.grammar.kinds.arc_prohibition import ArcProhibition
from workbench.grammar.rule import ArcRule
from workbench.grammar.rules import Prohibition

_NAMES = {
    "ADJ": "an adjective",
    "ADP": "an adposition",
    "ADV": "an adverb",
    "AUX": "an auxiliary",
    "CCONJ": "a coordinator",
    "COMMA": "a comma",
    "CONJ": "a coordinator",
    "DET": "a determiner",
    "ING": "an -ing form",
    "INTJ": "an interjection",
    "NOUN": "a noun",
    "NUM": "a number",
    "OTHER": "a dash, quote or symbol",
    "PASTP": "a past participle",
    "POSS": "a possessive ’s",
    "PREP": "a preposition",
    "PRON": "a pronoun",
    "PROPN": "a name",
    "PUNCT": "a punctuation mark",
    "REL": "a wh-word",
    "SCONJ": "a subordinator",
    "STOP": "a stop",
    "SUB": "a subordinator",
    "SYM": "a symbol",
    "TO": "infinitive “to”",
    "VERB": "a main verb",
    "@clause-opener": "a clause opener",
    "@nominal": "a noun, pronoun or number",
    "@open": "a content word",
    "@punctuation": "punctuation",
    "@verb": "any verb form",
    ANY_TAG: "any word",
}
"""For the shipped tagsets. A tag of the user's own goes by its name."""


class RuleGroup(StrEnum):
    """Each value completes “No subject …”."""

    START = "starts with"
    END = "ends with"
    WHOLE = "is just"
    BEFORE = "comes after"
    AFTER = "is followed by"
    TAGS = "stands in a sentence with"


def in_words(rule: Prohibition) -> tuple[RuleGroup, str]:
    """The rule's group, and the words that follow the group's."""
    symbols = rule.with_label("").symbols
    at_start = " that opens the sentence" if START in symbols else ""
    symbols = tuple(symbol for symbol in symbols if symbol != START)
    if OPEN not in symbols and CLOSE not in symbols:
        return RuleGroup.TAGS, _sequence(symbols) + at_start
    if OPEN in symbols and CLOSE in symbols:
        return RuleGroup.WHOLE, _sequence(symbols[1:-1])
    edge = symbols.index(OPEN if OPEN in symbols else CLOSE)
    left, right = _sequence(symbols[:edge]), _sequence(symbols[edge + 1 :])
    if CLOSE in symbols and left:
        return RuleGroup.END, f"{left}, with {right} just after it" if right else left
    if CLOSE in symbols:
        return RuleGroup.AFTER, right
    if right:
        return RuleGroup.START, f"{right}, with {left} just before it" if left else right + at_start
    return RuleGroup.BEFORE, left + at_start if left else "nothing"


def arc_in_words(rule: ArcRule) -> tuple[str, str]:
    """The two parts that complete “No …”. The first is the relation, if the rule names one."""
    if not isinstance(rule, ArcProhibition):
        return rule.relation, f"shares its governor with another {rule.relation}"
    governor, dependant = map(_name, rule.terms)
    if not rule.relations.names:
        return "word", f"depends on {governor}"
    if rule.relations.is_complement:
        return "word", f"that is {dependant} has {rule.relations.described()}"
    relations, governor = rule.relations.described(), "" if rule.governor == ANY_TAG else governor
    if rule.side:
        place = (
            f"{rule.side} {governor} that governs it" if governor else f"{rule.side} its governor"
        )
        verb = "stands" if rule.dependant == ANY_TAG else f"is {dependant}"
        return relations, f"{verb} {place}"
    if rule.dependant == ANY_TAG:
        return relations, f"depends on {governor}"
    return relations, f"is {dependant}" + (f" that depends on {governor}" if governor else "")


def _sequence(symbols: tuple[str, ...]) -> str:
    return " + ".join(map(_name, symbols))


def _name(symbol: str) -> str:
    is_class = symbol.startswith(CLASS_PREFIX)
    return _NAMES.get(symbol, with_article(f"{symbol[1:]} word") if is_class else symbol)
