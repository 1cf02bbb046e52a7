"""What a user chooses before training. The defaults are the paper's."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.models.nets import Net

__all__ = ["Net", "Settings", "SpanChoice", "Stage", "Tuples"]


class Tuples(StrEnum):
    PAIRS = "pairs"
    TRIPLES = "triples"
    BOTH = "both"


class Stage(StrEnum):
    SUBJECT = "subject"
    HEAD = "head"


class SpanChoice(StrEnum):
    MAIN = "main"  # the main subject alone
    ALL = "all"


@dataclass(frozen=True)
class Settings:
    net: Net = Net.HODYNE
    tuples: Tuples = Tuples.BOTH
    threshold: float = 99.0  # percent of training strings in the right class
    given_tags: bool = False
    seed: int = 0
    stage: Stage = Stage.HEAD  # the last stage that is trained
    epochs: int | None = None  # the net's own limit, if none
    conjugate_gradients: bool = False  # LMS
    guided_start: bool = True  # MLP
    hidden: int = 8  # MLP
    spans: SpanChoice = SpanChoice.MAIN  # the structured net
    label: str = ""  # the one label that is marked in place of the main subject
    trees: bool = False  # the structured net. Trees are bound by spans, so it learns all those too.

    def __post_init__(self) -> None:
        if self.trees:
            object.__setattr__(self, "spans", SpanChoice.ALL)
        if not 0 < self.threshold <= 100:
            raise WorkbenchError(f"the threshold is a percentage above 0, not {self.threshold}")
        if not 0 <= self.seed < 2**31:
            raise WorkbenchError(f"the seed is a number from 0 to {2**31 - 1}, not {self.seed}")
        if self.epochs is not None and self.epochs < 1:
            raise WorkbenchError("training needs at least 1 epoch")
        if self.label and self.spans is SpanChoice.ALL:
            raise WorkbenchError("a net learns either one label or all spans; choose one")
        if not 1 <= self.hidden <= 256:
            raise WorkbenchError(f"an MLP has 1 to 256 hidden units, not {self.hidden}")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Settings":
        choices = {"net": Net, "tuples": Tuples, "stage": Stage, "spans": SpanChoice}
        values: dict[str, Any] = {k: choices[k](v) if k in choices else v for k, v in data.items()}
        return cls(**values)
