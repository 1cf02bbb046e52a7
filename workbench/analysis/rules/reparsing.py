"""A model's parses of the annotated sentences under any rules."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from workbench.analysis.rules.survey import Survey
from workbench.analysis.rules.tuple_index import TupleIndex, slots_of
from workbench.grammar.rules import Rules
from workbench.grammar.strings import string_of
from workbench.nets.settings import Net
from workbench.parsing.model import Model
from workbench.parsing.parse import Parse
from workbench.steps import Progress, Steps

_BATCH = 1_000
_KEPT_TABLES = 4


class Reparser:
    """A prohibition changes a parse only by forbidding the winner, so the sentences are parsed once
    without any, and then only those whose winner is forbidden."""

    def __init__(self, model: Model, survey: Survey) -> None:
        self._model, self._survey = model, survey
        finds_no_subject = model.settings.net is Net.STRUCTURED
        self._count = len(survey.sentences) if finds_no_subject else survey.declaratives
        self._starts = range(0, self._count, _BATCH)
        # Kept by the batch, so that work that was stopped half way is not lost.
        kept = functools.lru_cache(maxsize=_KEPT_TABLES * len(self._starts))
        self._winners, self._batch = kept(self._parse_freely), kept(self._parse_under)
        self._using = functools.lru_cache(maxsize=_KEPT_TABLES)(model.using)

    def under(self, rules: Rules) -> Steps[list[Parse]]:
        """By place in the survey."""
        parses = []
        for start in self._starts:
            yield Progress("Parsing the annotated sentences", start, self._count)
            parses += self._batch(rules, start)
        return parses

    def _parse_freely(self, rules: Rules, start: int) -> tuple[list[Parse], TupleIndex]:
        parses = self._parse(rules, range(start, min(start + _BATCH, self._count)))
        strings = [string_of(parse.tags, parse.subject) for parse in parses]
        return parses, TupleIndex.of(self._survey.tagset.symbols, strings)

    def _parse_under(self, rules: Rules, start: int) -> list[Parse]:
        parses, index = self._winners(replace(rules, prohibitions=()), start)
        bans = (slots_of(rule, self._survey.tagset) for rule in rules.prohibitions if rule.enabled)
        forbidden = sorted({place for slots in bans for place in index.holding(slots).tolist()})
        again = dict(
            zip(forbidden, self._parse(rules, [start + p for p in forbidden]), strict=True)
        )
        return [again.get(place, parse) for place, parse in enumerate(parses)]

    def _parse(self, rules: Rules, places: Sequence[int]) -> list[Parse]:
        survey, given = self._survey, self._model.settings.given_tags
        tags = [survey.gold[place].tags for place in places] if given else None
        words = [survey.sentences[place].words for place in places]
        return self._using(rules).parse_all(words, tags) if words else []
