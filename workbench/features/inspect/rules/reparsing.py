"""A model's parses of the annotated sentences under any rules."""

import functools
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.core.steps import Progress, Steps
from workbench.core.together import together
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.tuple_index import TupleIndex, slots_of
from workbench.grammar.rule_editing import NO_RULES, Rule, acting, adding, listed
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.strings import string_of
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.models.settings import Net

_BATCH = 1_000
_KEPT_TABLES = 4
_PARSING = "Parsing the annotated sentences"


@dataclass(frozen=True, eq=False)
class _Winners:
    parses: list[Parse]
    tagset: Tagset

    def forbidden_by(self, rules: Iterable[Rule]) -> list[int]:
        places: set[int] = set()
        for rule in rules:
            if isinstance(rule, Prohibition):
                places.update(self._index.holding(slots_of(rule, self.tagset)).tolist())
            else:
                broken = functools.partial(adding(NO_RULES, [rule]).violations, self.tagset)
                places.update(at for at, p in enumerate(self.parses) if broken(p.tags, p.subject))
        return sorted(places)

    @functools.cached_property
    def _index(self) -> TupleIndex:
        strings = [string_of(parse.tags, parse.subject) for parse in self.parses]
        return TupleIndex.of(self.tagset.symbols, strings)


class Reparser:
    """A rule changes a parse only by forbidding the winner. So all the sentences are parsed once,
    and after that only those whose winner under a smaller table is forbidden."""

    def __init__(self, model: Model, corpus_strings: CorpusStrings) -> None:
        self._corpus_strings, self._given_tags = corpus_strings, model.settings.given_tags
        self._own_rules = acting(model.rules)
        finds_no_subject = model.settings.net is Net.STRUCTURED
        self._count = (
            len(corpus_strings.sentences) if finds_no_subject else corpus_strings.declaratives
        )
        # Kept by the batch, so that work that was stopped half way is not lost.
        self._recent: dict[int, dict[Rules, _Winners]] = {
            start: {} for start in range(0, self._count, _BATCH)
        }
        self._afresh = functools.lru_cache(maxsize=2 * len(self._recent))(self._parse_batch)
        self._using = functools.lru_cache(maxsize=_KEPT_TABLES)(model.using)
        self._locks = {start: threading.Lock() for start in self._recent}

    def under(self, rules: Rules) -> Steps[list[Parse]]:
        """By place in the survey."""
        rules = acting(rules)
        works = {start: self._batch(rules, start) for start in self._recent}
        batches = yield from together(_PARSING, works)
        return [parse for parses in batches.values() for parse in parses]

    def _batch(self, rules: Rules, start: int) -> Steps[list[Parse]]:
        yield Progress(_PARSING)
        with self._locks[start]:
            return self._winners(rules, start).parses

    def _winners(self, rules: Rules, start: int) -> _Winners:
        recent, wanted = self._recent[start], {*listed(rules)}
        smaller = [
            table
            for table in (*recent, self._own_rules, Rules(limits=rules.limits))
            if table.limits == rules.limits and wanted.issuperset(listed(table))
        ]
        nearest = max(smaller, key=lambda table: len(listed(table)))
        winners = recent.get(nearest) or self._afresh(nearest, start)
        if forbidden := winners.forbidden_by(wanted.difference(listed(nearest))):
            again = self._parse(rules, [start + place for place in forbidden])
            changed = dict(zip(forbidden, again, strict=True))
            parses = [changed.get(place, parse) for place, parse in enumerate(winners.parses)]
            winners = _Winners(parses, winners.tagset)
        recent.pop(rules, None)
        recent[rules] = winners
        if len(recent) > _KEPT_TABLES:
            del recent[next(iter(recent))]
        return winners

    def _parse_batch(self, rules: Rules, start: int) -> _Winners:
        places = range(start, min(start + _BATCH, self._count))
        return _Winners(self._parse(rules, places), self._corpus_strings.tagset)

    def _parse(self, rules: Rules, places: Sequence[int]) -> list[Parse]:
        corpus_strings = self._corpus_strings
        tags = [corpus_strings.gold[place].tags for place in places] if self._given_tags else None
        words = [corpus_strings.sentences[place].words for place in places]
        return self._using(rules).parse_all(words, tags)
