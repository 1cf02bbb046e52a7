"""All that a user chooses for one run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.core.wording import with_article
from workbench.corpus.splits import Method, Split
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.word_scores import LAS
from workbench.models.settings import Net, Settings, SpanChoice

MAX_SEEDS = 20
_LARGEST_SEED = 2**31

VARIANTS = {name: settings for net in Net for name, settings in net.variants.items()}
"""Every net that can be trained, and the settings that make it so."""
_COLOURS = {"LMS, conjugate gradients": "lms-conjugate", "MLP, random start": "mlp-random"}


@dataclass(frozen=True)
class Start:
    """The model that a run fine-tunes."""

    name: str
    run: int | None = None  # `None` for the base model


@dataclass(frozen=True)
class Plan:
    settings: Settings = field(default_factory=Settings)
    split: Split = field(default_factory=Split)
    seeds: int = 1  # each fold is trained so many times, from the settings' seed upwards
    start: Start | None = None  # `None` trains from nothing
    subcorpus: str = ""  # its name; empty for the whole corpus

    @property
    def data(self) -> "Plan":
        """The plan reduced to what chooses its sentences and start, which several nets share."""
        return replace(self, settings=Settings(label=self.label), seeds=1)

    @property
    def label(self) -> str:
        """The one label that it marks; empty for the main subject, or for every label."""
        return self.settings.label

    @property
    def all_spans(self) -> bool:
        return self.settings.spans is SpanChoice.ALL

    @property
    def lead(self) -> str:
        """The chief measure of what it learns."""
        return LAS if self.settings.trees else LEAD

    @property
    def scope(self) -> str:
        """What it learns beyond the main subject or one label, if anything."""
        return "trees" if self.settings.trees else "every label" if self.all_spans else ""

    @property
    def net(self) -> str:
        """The name of its net, as a key of `VARIANTS`."""
        chosen = self.settings
        return next(name for name, own in VARIANTS.items() if replace(chosen, **own) == chosen)

    @property
    def name(self) -> str:
        """The net, and the chief settings that are not the usual ones."""
        own, usual = self.describe(), Plan().describe()
        unusual = [own[key] for key in ("Tuples", "Test") if own[key] != usual[key]]
        parts = [f"{self.start.name}, adapted" if self.start else self.net, self.label]
        parts.append(self.scope)
        parts.append("tags given" if self.settings.given_tags else "")
        return ", ".join(filter(None, [*parts, self.subcorpus, *unusual]))

    @property
    def marked(self) -> str:
        """What it marks, as in “an object”."""
        return with_article(self.label or "subject")

    @property
    def colour(self) -> str:
        return (
            "continued" if self.start else _COLOURS.get(self.net, self.settings.net.traits.colour)
        )

    def for_every_net(self) -> list["Plan"]:
        """This plan, from nothing, for each variant of each net."""
        variants = (
            replace(self.settings, spans=SpanChoice.MAIN, trees=False, **own)
            for own in VARIANTS.values()
        )
        return [replace(self, settings=settings, start=None) for settings in variants]

    def seeded(self) -> list[Settings]:
        seeds = (self.settings.seed + step for step in range(self.seeds))
        return [replace(self.settings, seed=seed % _LARGEST_SEED) for seed in seeds]

    def describe(self) -> dict[str, str]:
        """The settings that its net reads."""
        chosen, seeded = self.settings, self.seeded()
        threshold = f"{chosen.threshold:g}%"
        described = {
            "Net": self.net,
            "Starts from": self.start.name if self.start else "nothing",
            "Marks": self.scope or chosen.label or "main subject",
            "Corpus": self.subcorpus or "whole",
            "Tuples": chosen.tuples.value,
            "Stops at": threshold,
        }
        if chosen.net.reads("stage"):
            described["Last stage"] = chosen.stage.value
        if chosen.net.reads("hidden"):
            described["Hidden units"] = str(chosen.hidden)
        return described | {
            "Tags given": "yes" if chosen.given_tags else "no",
            "Epochs": str(chosen.epochs or "default"),
            "Random seed": f"{chosen.seed}" + (f" to {seeded[-1].seed}" if self.seeds > 1 else ""),
            "Test": self._test(),
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Plan":
        split = Split(**{**data["split"], "method": Method(data["split"]["method"])})
        start = Start(**data["start"]) if data.get("start") else None
        settings = Settings.from_dict(data["settings"])
        return cls(settings, split, data["seeds"], start, data.get("subcorpus", ""))

    def _test(self) -> str:
        split = self.split
        return {
            Method.HELD_OUT: f"{split.share}% held out",
            Method.FOLDS: f"{split.folds} folds",
            Method.DOCUMENTS: f"{split.share}% by document",
            Method.GROUP: f"{split.field} {split.value} held out",
            Method.FILE: Path(split.file).name,
        }[split.method]
