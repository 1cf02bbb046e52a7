"""The net's groups of sparse weights: their templates, their storage and their names."""

import functools
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.parsing.structured import sheet
from workbench.parsing.structured.links import FACTS, MAX_TEMPLATES, Links, make_links
from workbench.parsing.structured.sheet import Value
from workbench.parsing.structured.spans import SPAN_COLUMNS
from workbench.parsing.structured.states import ROLES
from workbench.paths import RESOURCES

_FACT = re.compile(r"([a-z_.]+)([-+]\d)?(?:/([1-4]))?")
_NEIGHBOURS = {-2: "second previous ", -1: "previous ", 0: "", 1: "next ", 2: "second next "}
_LAST_FACT_MASK = 0x7F


@dataclass(frozen=True)
class Fact:
    name: str
    value: Value
    offset: int
    mask: int


@dataclass(frozen=True)
class Template:
    """`text` is such as `head: word guess+1`. What stands before the colon is its group."""

    text: str

    @property
    def group(self) -> str:
        return self.text.partition(": ")[0]

    @functools.cached_property
    def facts(self) -> list[Fact]:
        """Raises `ValueError` or `KeyError` unless each lies within what a kernel may read."""
        whole = self.group in ("span", "inversion")
        columns = SPAN_COLUMNS if whole else sheet.COLUMNS
        facts = []
        for word in self.text.partition(": ")[2].split():
            match = _FACT.fullmatch(word)
            if match is None or (whole and match[2]):
                raise ValueError(f"{word} is not a fact")
            column, shift, length = match[1], int(match[2] or 0), int(match[3] or 4)
            name = _NEIGHBOURS[shift] + column.replace("_", " ").replace(".", " ")
            name += f" ({length})" if match[3] else ""
            offset = list(columns).index(column) + shift * sheet.WIDTH
            facts.append(Fact(name, columns[column], offset, 16**length - 1))
        if len(facts) > FACTS - (self.group == "tag"):
            raise ValueError(f"{self.text} has too many facts")
        return facts


@dataclass(frozen=True, eq=False)
class Layer:
    templates: Sequence[Template]
    links: Links

    @classmethod
    def of(
        cls,
        templates: Sequence[Template],
        keys: NDArray[np.int64],
        weights: NDArray[np.float32],
        spare: int = 0,
    ) -> "Layer":
        if len(templates) > MAX_TEMPLATES:
            raise ValueError("too many templates")
        table = np.zeros((len(templates), FACTS, 2), np.int32)
        for row, template in zip(table, templates, strict=True):
            for place, fact in zip(row, template.facts, strict=False):
                place[:] = fact.offset, fact.mask
        table[:, -1, 1] &= _LAST_FACT_MASK
        return cls(templates, make_links(table, keys, weights, spare))

    def entries(self, least: float = 0.0) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The keys and weights of the links that weigh more than `least`, in order of key."""
        slots = np.flatnonzero(np.abs(self.links.weights) > least)
        slots = slots[np.argsort(self.links.keys[slots])]
        return self.links.keys[slots], self.links.weights[slots]

    def resized(self, spare: int = 0, least: float = 0.0) -> "Layer":
        return Layer.of(self.templates, *self.entries(least), spare)

    @functools.cached_property
    def role_bounds(self) -> NDArray[np.int64]:
        roles = [ROLES.index(template.group) for template in self.templates]
        return np.searchsorted(np.sort(roles), np.arange(len(ROLES) + 1))


@functools.cache
def blank_layers() -> Mapping[str, Layer]:
    """The layers of a net that has learned nothing."""
    groups = tomllib.loads((RESOURCES / "structured-inputs.toml").read_text(encoding="utf-8"))
    roles = groups.pop("roles")
    texts = {name: [f"{name}: {text}" for text in group] for name, group in groups.items()}
    texts["role"] = [f"{role}: {text}" for role in ROLES for text in roles[role]]
    nothing = np.empty(0, np.int64), np.empty(0, np.float32)
    return {name: Layer.of(list(map(Template, group)), *nothing) for name, group in texts.items()}
