"""The variables that can be offered for some hits, without the user's writing any."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from workbench.features.study.hits import Hits
from workbench.features.study.queries.features import feature_names
from workbench.features.study.statistics.counts import RATE
from workbench.features.study.variables.finding import study_variables
from workbench.features.study.variables.of_fields import OF_A_FIELD, field_variable
from workbench.features.study.variables.of_parts import OF_A_WORD, OF_AN_ARC
from workbench.features.study.variables.phrases import TREE
from workbench.features.study.variables.variable import Kind
from workbench.features.study.variables.whole_hit import OF_THE_WHOLE_HIT

OF_THE_STUDY, WHOLE_HIT, FIELDS, TWO_PARTS = "", "The whole hit", "Fields", "Order and distance"
_MOST_PAIRED = 5  # parts, since each pair has three variables


@dataclass(frozen=True)
class Offer:
    group: str
    name: str  # as `find_variable` takes it
    title: str
    kind: Kind
    about: str = ""
    is_feature: bool = False


def offers(hits: Hits, kinds: Collection[Kind] = tuple(Kind)) -> list[Offer]:
    """The study's own variables first. None is offered that reads what no sentence has."""
    every = itertools.chain(
        (Offer(OF_THE_STUDY, own.name, own.title, own.kind) for own in study_variables(hits)),
        _of_one_part(hits),
        _of_several_parts(hits),
        (Offer(WHOLE_HIT, own.name, own.title, own.kind) for own in OF_THE_WHOLE_HIT.values()),
        _of_fields(hits),
    )
    return [offer for offer in every if offer.kind in kinds]


def _of_one_part(hits: Hits) -> Iterator[Offer]:
    index = hits.index
    for part in [*hits.parts, *hits.arcs]:
        is_word = part in hits.parts
        group = f"The word {part}" if is_word else f"The arc {part}"
        for attribute, own in (OF_A_WORD if is_word else OF_AN_ARC).items():
            if not index.lacking(own.reads).all():
                yield Offer(group, name := f"{part}.{attribute}", name, own.kind, own.about)
        if is_word:
            for feature in feature_names(index, hits.parts[part]):
                yield Offer(group, name := f"{part}.{feature}", name, Kind.CATEGORY, "", True)


def _of_several_parts(hits: Hits) -> Iterator[Offer]:
    parts = list(hits.parts)[:_MOST_PAIRED]
    pairs = list(itertools.combinations(parts, 2))
    for names in [parts, *pairs] if len(parts) > 2 else pairs:
        yield Offer(TWO_PARTS, name := f"order({', '.join(names)})", name, Kind.CATEGORY)
    for one, other in pairs:
        yield Offer(TWO_PARTS, name := f"distance({one}, {other})", name, Kind.NUMBER)
    for one, other in () if hits.index.lacking(TREE).all() else pairs:
        yield Offer(TWO_PARTS, name := f"{one}.length - {other}.length", name, Kind.NUMBER)


def _of_fields(hits: Hits) -> Iterator[Offer]:
    # Where a measure is chosen, `RATE` stands for no field.
    taken = {RATE, *(definition.name for definition in hits.variables)}
    for field in hits.index.fields.names:
        name, kind = (
            OF_A_FIELD + field if field in taken else field,
            field_variable(hits.index, field).kind,
        )
        yield Offer(FIELDS, name, name, kind)
        if kind is Kind.NUMBER:
            yield Offer(FIELDS, f"bins({name})", f"{name}, in bins", Kind.CATEGORY)
