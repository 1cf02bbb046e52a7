"""What a user chooses for an experiment. The defaults are the paper's."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from workbench.core.errors import WorkbenchError

TEN, TAGSET = "ten", "tagset"
"""The schemes of categories that need no file of the user's."""

CATS_SUFFIX = ".cats"
MAX_ORDER, MAX_HIDDEN, MAX_EPOCHS, MAX_SEEDS = 5, 200, 10_000_000, 100


class PredictorKind(StrEnum):
    NGRAM = "ngram"
    ELMAN = "elman"
    RCC = "rcc"

    @property
    def label(self) -> str:
        return {
            PredictorKind.NGRAM: "N-gram",
            PredictorKind.ELMAN: "Elman net",
            PredictorKind.RCC: "RCC",
        }[self]


class Holdout(StrEnum):
    """What is kept back to test a model on."""

    FOURTH = "fourth"
    LEAVE_ONE_OUT = "leave-one-out"
    SWEEP = "sweep"
    NONE = "none"

    @property
    def label(self) -> str:
        return {
            Holdout.FOURTH: "Every fourth sentence",
            Holdout.LEAVE_ONE_OUT: "Leave one out",
            Holdout.SWEEP: "Sweep of sizes",
            Holdout.NONE: "None: fit on all",
        }[self]


class Regime(StrEnum):
    FAST = "fast"
    SLOW = "slow"
    CUSTOM = "custom"


class Phase(NamedTuple):
    """Epochs at one learning rate."""

    epochs: int
    rate: float


REGIMES = {
    Regime.FAST: (Phase(200, 0.01), Phase(200, 0.001)),
    Regime.SLOW: (Phase(100_000, 0.0001),),
}


@dataclass(frozen=True)
class PredictionFilter:
    """Which sentences are kept."""

    shortest: int = 3
    longest: int | None = 8
    relative_clauses: bool = False  # whether sentences that have one are kept
    first: int | None = None  # keep only so many of those that qualify

    def __post_init__(self) -> None:
        if self.shortest < 1 or (self.longest is not None and self.longest < self.shortest):
            raise WorkbenchError(f"no sentence has from {self.shortest} to {self.longest} words")
        if self.first is not None and self.first < 1:
            raise WorkbenchError("at least 1 sentence must be kept")

    @classmethod
    def usual_for(cls, path: Path) -> "PredictionFilter":
        """The paper's filter, unless the file holds categories that somebody has prepared."""
        return cls(1, None) if path.suffix.lower() == CATS_SUFFIX else cls()

    def __str__(self) -> str:
        clauses = " with relative clauses" if self.relative_clauses else ""
        first = f" (the first {self.first})" if self.first else ""
        return f"{self.shortest}–{self.longest or 'any'} words{clauses}{first}"


@dataclass(frozen=True)
class PredictionSettings:
    learner: PredictorKind = PredictorKind.ELMAN
    holdout: Holdout = Holdout.FOURTH
    order: int = 3
    smoothed: bool = False
    hidden: int | None = None  # see `units`
    schedule: tuple[Phase, ...] = REGIMES[Regime.FAST]
    momentum: float = 0.9
    reset: bool = False  # clear the Elman net's context at each sentence boundary
    seed: int = 0
    seeds: int = 3  # of a sweep

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("an n-gram's order", self.order, 1, MAX_ORDER),
            (
                "the number of hidden units",
                self.units,
                self.learner is not PredictorKind.RCC,
                MAX_HIDDEN,
            ),
            ("the number of epochs", self.epochs, 1, MAX_EPOCHS),
            ("the seed", self.seed, 0, 2**31 - 1),
            ("the number of seeds", self.seeds, 1, MAX_SEEDS),
        ):
            if not least <= value <= most:
                raise WorkbenchError(f"{name} runs from {least:d} to {most:,}, not {value}")
        if not all(phase.epochs > 0 and 0 < phase.rate < math.inf for phase in self.schedule):
            raise WorkbenchError("each part of a regime needs epochs and a learning rate above 0")
        if not 0 <= self.momentum < 1:
            raise WorkbenchError(
                f"a net diverges unless its momentum is from 0 to under 1, not {self.momentum}"
            )
        if self.holdout is Holdout.SWEEP and self.learner is PredictorKind.NGRAM:
            raise WorkbenchError("an n-gram has no hidden units to sweep; choose a net")

    @property
    def units(self) -> int:
        """An Elman net's hidden units, or the most that RCC grows or a sweep tries."""
        if self.hidden is not None:
            return self.hidden
        return (
            50 if self.holdout is Holdout.SWEEP else 45 if self.learner is PredictorKind.RCC else 9
        )

    @property
    def epochs(self) -> int:
        return sum(phase.epochs for phase in self.schedule)

    @property
    def regime(self) -> Regime:
        return next(
            (name for name, phases in REGIMES.items() if phases == self.schedule), Regime.CUSTOM
        )

    @property
    def label(self) -> str:
        """The model in a few words."""
        if self.learner is PredictorKind.NGRAM:
            return f"{self.order}-gram" + (", smoothed" if self.smoothed else "")
        if self.learner is PredictorKind.RCC:
            return f"RCC to {self.units}"
        size = f"1–{self.units}" if self.holdout is Holdout.SWEEP else self.units
        return f"Elman {size}, {self.regime}" + (", reset" if self.reset else "")

    @property
    def title(self) -> str:
        """The model and, unless it is the usual one, its test."""
        tests = {Holdout.LEAVE_ONE_OUT: ", leave one out", Holdout.NONE: ", on all"}
        return self.label + tests.get(self.holdout, "")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "PredictionSettings":
        typed: dict[str, Any] = {
            "learner": PredictorKind(data["learner"]),
            "holdout": Holdout(data["holdout"]),
            "schedule": tuple(Phase(*phase) for phase in data["schedule"]),
        }
        return cls(**{**data, **typed})


PAPER_SET = (
    PredictionSettings(PredictorKind.NGRAM, order=2),
    PredictionSettings(PredictorKind.NGRAM, order=3),
    PredictionSettings(PredictorKind.RCC),
    PredictionSettings(PredictorKind.ELMAN, Holdout.SWEEP, seeds=1),
    PredictionSettings(PredictorKind.ELMAN, Holdout.LEAVE_ONE_OUT),
    PredictionSettings(PredictorKind.ELMAN, Holdout.NONE, schedule=REGIMES[Regime.SLOW]),
)


def read_schedule(text: str) -> tuple[Phase, ...]:
    """A regime's name, or its parts written as `200@0.01, 200@0.001`."""
    if text in REGIMES:
        return REGIMES[Regime(text)]
    try:
        parts = (part.split("@") for part in text.split(","))
        return tuple(Phase(int(epochs), float(rate)) for epochs, rate in parts)
    except ValueError as error:
        raise WorkbenchError(
            f"“{text}” is no regime; give fast, slow, or epochs and rates as 200@0.01,200@0.001"
        ) from error


def write_schedule(schedule: tuple[Phase, ...]) -> str:
    return ", ".join(f"{phase.epochs}@{phase.rate:g}" for phase in schedule)
