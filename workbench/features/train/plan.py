"""All that a user chooses for one run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.corpus.splits import Method, Split
from workbench.models.settings import Net, Settings

MAX_SEEDS = 20
_LARGEST_SEED = 2**31

VARIANTS = {name: settings for net in Net for name, settings in net.variants.items()}
"""Every net that can be trained, and the settings that make it so."""


@dataclass(frozen=True)
class Plan:
    settings: Settings = field(default_factory=Settings)
    split: Split = field(default_factory=Split)
    seeds: int = 1  # each fold is trained so many times, from the settings' seed upwards

    @property
    def net(self) -> str:
        """Its key in `VARIANTS`."""
        chosen = self.settings
        return next(name for name, own in VARIANTS.items() if replace(chosen, **own) == chosen)

    @property
    def name(self) -> str:
        """The net, and the chief settings that are not the usual ones."""
        own, usual = self.describe(), Plan().describe()
        unusual = [own[key] for key in ("Tuples", "Test") if own[key] != usual[key]]
        return ", ".join([self.net, *["tags given"] * self.settings.given_tags, *unusual])

    @property
    def colour(self) -> str:
        return self.settings.net.traits.colour

    def for_every_net(self) -> list["Plan"]:
        """This plan for each variant of each net."""
        variants = (replace(self.settings, **own) for own in VARIANTS.values())
        return [replace(self, settings=settings) for settings in variants]

    def seeded(self) -> list[Settings]:
        seeds = (self.settings.seed + step for step in range(self.seeds))
        return [replace(self.settings, seed=seed % _LARGEST_SEED) for seed in seeds]

    def describe(self) -> dict[str, str]:
        """The settings that its net reads."""
        chosen, seeded = self.settings, self.seeded()
        threshold = f"{chosen.threshold:g}%"
        described = {"Net": self.net, "Tuples": chosen.tuples.value, "Threshold": threshold}
        if chosen.net.reads("stage"):
            described["Stage"] = chosen.stage.value
        if chosen.net.reads("hidden"):
            described["Hidden units"] = str(chosen.hidden)
        return described | {
            "Tags given": "yes" if chosen.given_tags else "no",
            "Epochs": str(chosen.epochs or "default"),
            "Seed": f"{chosen.seed}" + (f" to {seeded[-1].seed}" if self.seeds > 1 else ""),
            "Test": self._test(),
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Plan":
        split = Split(**{**data["split"], "method": Method(data["split"]["method"])})
        return cls(Settings.from_dict(data["settings"]), split, data["seeds"])

    def _test(self) -> str:
        split = self.split
        return {
            Method.HELD_OUT: f"{split.share}% held out",
            Method.FOLDS: f"{split.folds} folds",
            Method.DOCUMENTS: f"{split.share}% by document",
            Method.FILE: Path(split.file).name,
        }[split.method]
