"""Random samples of sentences for a person to check, kept in the project."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.core.errors import WorkbenchError
from workbench.features.study.hits import Hits, lots
from workbench.features.study.index import Index
from workbench.store.changes import Topic
from workbench.store.parses import SAMPLES
from workbench.store.project import Project

QUEUE = "study sample"
"""What `Annotation.queue` says of a sentence that was checked for a sample."""


@dataclass(frozen=True)
class Sample:
    """Each sentence has a lot, by its id and the seed. The sample is those with the lowest.

    So it stays a random sample when it is made larger, and when sentences come or go.
    """

    fields: Mapping[str, Sequence[str]]  # of the subcorpus that it is drawn from
    parts: Sequence[str]  # of the analysis, which are to be checked
    layer: int  # the parses whose errors it measures
    known: Sequence[int]  # the ids that were checked before the draw, and so stand outside it
    seed: int
    size: int

    def frame(self, index: Index, scope: Mask) -> Mask:
        """The sentences that the sample is drawn from."""
        return scope & (index.parsed_parts != 0) & ~np.isin(index.ids, self.known)

    def drawn(self, index: Index, scope: Mask) -> Ints:
        """The places of its sentences, in the random order in which they are to be checked."""
        places = np.flatnonzero(self.frame(index, scope))
        drawn = lots(int(index.ids.max(initial=0)) + 1, self.seed)[index.ids[places]]
        return places[np.argsort(drawn)[: self.size]]


def find_sample(project: Project, hits: Hits, parts: frozenset[str]) -> Sample | None:
    """The latest sample from the same subcorpus that is checked for all of `parts`."""
    fitting = (s for s in _samples(project) if s.fields == _fields(hits) and parts <= {*s.parts})
    return next(fitting, None)


def draw_sample(
    project: Project, hits: Hits, parts: frozenset[str], size: int, seed: int | None = None
) -> Sample:
    """Draw from the parsed sentences of the subcorpus that are not checked for `parts`."""
    index = hits.index
    if index.layer is None:
        raise WorkbenchError("nothing has been parsed yet; analyse the corpus first")
    known = index.ids[index.checked(parts)].tolist()
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    sample = Sample(_fields(hits), sorted(parts), index.layer.id, known, seed, size)
    _keep(project, sample, "Draw a sample")
    return sample


def enlarge_sample(project: Project, sample: Sample, more: int) -> Sample:
    larger = replace(sample, size=sample.size + more)
    _keep(project, larger, "Enlarge the sample")
    return larger


def _fields(hits: Hits) -> dict[str, list[str]]:
    return hits.subcorpus.conditions if hits.subcorpus else {}


def _samples(project: Project) -> list[Sample]:
    with project.database.decoding():
        return [Sample(**stored) for stored in project.values.get(SAMPLES) or ()]


def _keep(project: Project, sample: Sample, label: str) -> None:
    with project.history.edit(label, Topic.STUDIES):
        others = [
            s for s in _samples(project) if (s.fields, s.parts) != (sample.fields, sample.parts)
        ]
        project.values.put(SAMPLES, [asdict(each) for each in (sample, *others)])
