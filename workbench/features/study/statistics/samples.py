"""Random samples of sentences for a person to check, kept in the project."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.features.study.hits import Hits, lots
from workbench.features.study.index import FINE_TAGS, Index
from workbench.features.study.statistics.estimator import Draw, priority_draw
from workbench.store.changes import Topic
from workbench.store.parses import SAMPLES, ParsedLayer
from workbench.store.project import Project

# A weight is kept as a byte, of which so many steps double it. 0 is outside the sample's reach.
_STEPS, _MIDDLE = 8, 128


@dataclass(frozen=True)
class Sample:
    """Each sentence has a lot, by its id and the seed, and a weight that is fixed at the draw.

    They are checked in the order of lot over weight, so those checked so far are always a random
    sample, also when other sentences come or go. A sample of release 2.0.0 has no weights and no
    query: it is a simple random one, for any query that reads its `parts`.
    """

    fields: Mapping[str, Sequence[str]]  # of the subcorpus that it is drawn from
    parts: Sequence[str]  # of the analysis, which the query and its variables read
    layer: int  # the parses whose errors it measures
    known: Sequence[int]  # the ids that were checked before the draw, and so stand outside it
    seed: int
    size: int  # that is advised
    query: str | None = None
    weights: str = ""  # by id, as `packed` gives them
    discarded: Sequence[tuple[int, str]] = ()  # the hits that were known to be false at the draw
    parser: str | None = None  # another parser, whose layer gets a new id with each import

    def weights_in(self, index: Index) -> Floats:
        """Each sentence's weight. It is 0 for one that the sample cannot reach."""
        if not self.weights:
            return (index.parsed_parts != 0).astype(np.float64)
        by_id = np.frombuffer(zlib.decompress(base64.b64decode(self.weights)) + b"\0", np.uint8)
        steps = by_id.take(index.ids, mode="clip").astype(np.float64)
        return np.where(steps > 0, 2 ** ((steps - _MIDDLE) / _STEPS), 0)

    def lottery(self, index: Index, scope: Mask, checked: Mask) -> "Lottery":
        """`checked` has the sentences whose analysis a person has checked for all that is read."""
        weights = self.weights_in(index)
        frame = scope & (weights > 0) & ~(checked & np.isin(index.ids, self.known))
        numbers = lots(int(index.ids.max(initial=0)) + 1, self.seed)[index.ids] / 2.0**64
        places = np.flatnonzero(frame)
        return Lottery(
            frame, weights, numbers, places[np.argsort(numbers[places] / weights[places])]
        )


@dataclass(frozen=True, eq=False)
class Lottery:
    frame: Mask  # the sentences that the sample is drawn from
    weights: Floats
    lots: Floats
    order: Ints  # the places of the frame's sentences, as they are to be checked

    def first(self, count: int) -> Draw:
        return priority_draw(self.frame, self.weights, self.lots, self.order, count)


def packed(index: Index, weights: Floats) -> str:
    """The weights, rounded to a byte each. They are used as they are rounded, so none is lost."""
    by_id, reached = np.zeros(int(index.ids.max(initial=0)) + 1, np.uint8), weights > 0
    steps = np.round(np.log2(weights[reached]) * _STEPS) + _MIDDLE
    by_id[index.ids[reached]] = steps.clip(1, 255)
    return base64.b64encode(zlib.compress(by_id.tobytes())).decode()


def find_sample(
    project: Project, hits: Hits, parts: frozenset[str]
) -> tuple[Sample, ParsedLayer] | None:
    """The latest sample for this query, subcorpus and parser, with the parses that it measures."""
    if (latest := hits.index.layer) is None:
        return None
    parser, own = parser_of(latest), {layer.id: layer for layer in project.parses.layers()}
    for sample in stored_samples(project):
        covered = {*sample.parts, FINE_TAGS}  # Release 2.0.0 counted them among the tags.
        fits = sample.query == query_of(hits) if sample.query else parts <= covered
        layer = latest if parser else own.get(sample.layer)
        if fits and layer and (sample.fields, sample.parser) == (subcorpus_of(hits), parser):
            return sample, layer
    return None


def keep_sample(project: Project, sample: Sample, label: str) -> None:
    """It takes the place of an earlier state of itself."""
    with project.history.edit(label, Topic.STUDIES):
        others = [
            s for s in stored_samples(project) if (s.seed, s.query) != (sample.seed, sample.query)
        ]
        project.values.put(SAMPLES, [asdict(each) for each in (sample, *others)])


def parser_of(layer: ParsedLayer) -> str | None:
    return layer.model if layer.is_imported else None


def query_of(hits: Hits) -> str:
    return " ".join(hits.query.split())


def subcorpus_of(hits: Hits) -> dict[str, list[str]]:
    return hits.subcorpus.conditions if hits.subcorpus else {}


def stored_samples(project: Project) -> list[Sample]:
    with project.database.decoding():
        return [Sample(**stored) for stored in project.values.get(SAMPLES) or ()]
