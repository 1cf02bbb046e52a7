"""Rules that are offered to the user, each in words and with its evidence."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from itertools import compress
from typing import Any, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.corpus_strings import PRUNES
from workbench.features.inspect.rules.effects import EFFECT, Effect
from workbench.features.inspect.rules.english_counts import COMMON, IN_ENGLISH
from workbench.features.inspect.rules.usage import CONFLICTS, redundancies
from workbench.grammar.rule import ArcRule, Rule, RuleWording
from workbench.grammar.rule_editing import RuleDecision, adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import KINDS, Rules
from workbench.grammar.vocabulary import Slot, Vocabulary
from workbench.reporting.figures import Cell, Column, Table

MOST_RECOMMENDED = 60

_VERBS_FIRST = "starts with", "ends with", "is just", "comes right after", "is followed by"
_EXAMPLE = Column("It forbids", about="A wrong parse. The brackets enclose the wrong span.")
_ADVICE = Column("Advice", about="From the annotated sentences and, for English, a treebank.")


class Advice(StrEnum):
    """From the best to the worst."""

    RECOMMENDED = "recommended"
    PLAUSIBLE = "plausible"
    CONTRADICTED = "contradicted"
    COMMON = "common in English"

    @classmethod
    def on_evidence(cls, excludes: int, english: int | None) -> "Advice":
        """For a candidate that so many annotated sentences contradict, and so many in English."""
        if (english or 0) >= COMMON:
            return cls.COMMON
        return cls.CONTRADICTED if excludes else cls.PLAUSIBLE


@dataclass(frozen=True)
class Candidate:
    rule: Rule
    rank: int
    advice: Advice
    wording: RuleWording
    example: str  # a few words of a wrong parse that it forbids
    excludes: int  # annotated sentences
    english: int | None = None  # sentences of the English treebank
    expected: float = 0  # occurrences in the correct strings, by chance
    prunes: float | None = 0  # percent of a sentence's strings, on average; `None` for arcs

    @property
    def evidence(self) -> str:
        if self.english is None:
            where = "checked trees" if isinstance(self.rule, ArcRule) else "correct strings"
            return f"Chance would put it in the {where} {self.expected:,.1f} times."
        return f"An English treebank has it in {self.english:,} of 12,544 sentences."

    def accepted(self, origin: str) -> Rule:
        return replace(self.rule, reason=str(self.wording), origin=origin)

    def to_dict(self) -> dict[str, Any]:
        """Without its wording, which follows from the rule."""
        return {k: v for k, v in asdict(self).items() if k != "wording"} | {"kind": self.rule.KIND}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], vocabulary: Vocabulary) -> Self:
        rule = {each.KIND: each for each in KINDS}[data["kind"]].from_dict(data["rule"])
        read: dict[str, Any] = {**data, "rule": rule, "wording": rule.in_words(vocabulary)}
        read["advice"] = Advice(data["advice"])
        return cls(**{each.name: read[each.name] for each in fields(cls)})


def recommended(candidates: Iterable[Candidate]) -> list[Candidate]:
    return [each for each in candidates if each.advice is Advice.RECOMMENDED]


def grouped(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates by how their wording begins, and then those that prune the most first."""
    places = {verb: place for place, verb in enumerate(_VERBS_FIRST)}

    def order(each: Candidate) -> tuple[int, str, float, int]:
        topic, verb, *_ = each.wording
        return places.get(verb, len(places)), topic, -(each.prunes or 0), each.rank

    return sorted(candidates, key=order)


def not_yet_banned(
    candidates: Sequence[Candidate], rules: Rules, tagset: Tagset
) -> list[Candidate]:
    """The candidates that no enabled rule covers."""
    table = rules.only(rules.enabled)
    held = set(map(str, table.listed))
    # A rule that is off is compared with the enabled ones, and makes no other redundant.
    new = (replace(each.rule, enabled=False) for each in candidates if str(each.rule) not in held)
    banned = held | redundancies(adding(table, new), tagset).keys()
    return [each for each in candidates if str(each.rule) not in banned]


def heeding_rejections(
    candidates: Iterable[Candidate],
    verdicts: Mapping[tuple[str, ...], RuleDecision],
    vocabulary: Vocabulary,
) -> list[Candidate]:
    """The candidates, of which none is recommended if it forbids a tuple that was rejected."""
    rejected = list[Rule]()
    for key in (key for key, verdict in verdicts.items() if verdict is RuleDecision.REJECTED):
        with contextlib.suppress(WorkbenchError):  # It may name a tag that has since gone.
            rejected.append(parse_rule(" ".join(key), vocabulary))

    def overrules_user(candidate: Candidate) -> bool:
        rule = candidate.rule
        return candidate.advice is Advice.RECOMMENDED and any(
            each.key != rule.key and each.label == rule.label and _covers(rule, each, vocabulary)
            for each in rejected
        )

    return [replace(c, advice=Advice.PLAUSIBLE) if overrules_user(c) else c for c in candidates]


def with_verdict(
    candidates: Iterable[Candidate],
    verdicts: Mapping[tuple[str, ...], RuleDecision],
    wanted: RuleDecision | None,
) -> list[Candidate]:
    return [each for each in candidates if verdicts.get(each.rule.key) is wanted]


def matching(candidates: Sequence[Candidate], text: str, vocabulary: Vocabulary) -> list[Candidate]:
    """Those that forbid the typed tuple, or else those whose rule or words hold the text."""
    with contextlib.suppress(WorkbenchError):
        typed = parse_rule(text, vocabulary)
        if forbidding := [each for each in candidates if _covers(each.rule, typed, vocabulary)]:
            return forbidding
    sought = " ".join(text.casefold().split())
    return [each for each in candidates if sought in f"{each.rule}\n{each.wording}".casefold()]


def reading_table(
    candidates: Sequence[Candidate],
    effects: Mapping[str, Effect],
    with_advice: bool,
    with_examples: bool,
) -> Table:
    """The candidates in words. A row's key is its candidate, and `effects` may lack any."""
    topics = {each.wording.topic if each.wording.verb else "" for each in candidates}
    shared = topics.pop() if len(topics) == 1 else ""
    columns = [
        Column(f"No {shared} …" if shared else "No …", strong=True),
        Column("… this"),
        _EXAMPLE,
    ]
    columns += [replace(PRUNES, digits=1), EFFECT, _ADVICE]
    rows = [
        (
            each.wording.verb if shared else f"{each.wording.topic} {each.wording.verb}".strip(),
            each.wording.rest,
            each.example or None,
            each.prunes,
            _effect(each, effects),
            each.advice.value,
        )
        for each in candidates
    ]
    if candidates and isinstance(candidates[0].rule, ArcRule):
        # A rule on arcs prunes no string, so the count of its conflicts takes that place.
        columns[1:4] = Column("… does this"), replace(_EXAMPLE, about="A wrong arc."), CONFLICTS
        rows = [(*row[:3], c.excludes, *row[4:]) for c, row in zip(candidates, rows, strict=True)]
    kept = True, True, with_examples, True, True, with_advice
    cells = [list(compress(row, kept)) for row in rows]
    return Table("Candidates", list(compress(columns, kept)), cells, keys=candidates)


def evidence_table(candidates: Sequence[Candidate], effects: Mapping[str, Effect]) -> Table:
    """The candidates as rules are written, with all their figures."""
    columns = [Column("Rank", 0), Column("Rule"), _ADVICE, EFFECT, PRUNES, CONFLICTS, IN_ENGLISH]
    rows = [
        (
            each.rank,
            str(each.rule),
            each.advice.value,
            _effect(each, effects),
            each.prunes,
            each.excludes,
            each.english,
            str(each.wording),
            each.example or None,
        )
        for each in candidates
    ]
    return Table("Candidates", [*columns, Column("In words"), _EXAMPLE], rows)


def _covers(wide: Rule, narrow: Rule, vocabulary: Vocabulary) -> bool:
    """Whether the first rule forbids the tuple or arc of the second."""
    if isinstance(wide, ArcRule) and isinstance(narrow, ArcRule):
        return wide.covers(narrow, vocabulary)
    if isinstance(wide, ArcRule) or isinstance(narrow, ArcRule):
        return False
    own, slots = (list(map(vocabulary.slot, rule.terms)) for rule in (wide, narrow))
    starts = range(len(slots) - len(own) + 1)
    return any(all(map(Slot.includes, own, slots[start:])) for start in starts)


def _effect(candidate: Candidate, effects: Mapping[str, Effect]) -> Cell:
    effect = effects.get(str(candidate.rule))
    return str(effect) if effect else None
