"""The registry of nets. To add one, write a subclass of `Model` and give it a line in `Net`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self


@dataclass(frozen=True)
class Traits:
    """What the program knows of a net without importing it, which would load the compiler."""

    label: str
    model: str  # its subclass of `Model`, as module:name
    colour: str = "accent"  # a name in the themes
    whole_sentence: bool = True  # it has no length limits or head stage, and may find no subject
    options: tuple[str, ...] = ()  # the settings that it reads, beside those that all nets read
    variants: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # settings, by name
    learner: str = ""  # for a net of the paper's: what makes its `Learner`, as module:name


def _paper(label: str, learner: str, *options: str, **variants: Mapping[str, Any]) -> Traits:
    package = "workbench.models.paper"
    return Traits(
        label,
        f"{package}.model:PaperModel",
        label.lower(),
        False,
        ("stage", *options),
        variants,
        f"{package}.nets.{learner}",
    )


_STRUCTURED = Traits(
    "Structured", "workbench.models.pipeline.model:Pipeline", "structured", options=("spans",)
)
_LMS_VARIANTS = {
    "LMS": {"conjugate_gradients": False},
    "LMS, conjugate gradients": {"conjugate_gradients": True},
}
_MLP_VARIANTS = {
    "MLP, guided start": {"guided_start": True},
    "MLP, random start": {"guided_start": False},
}


class Net(StrEnum):
    HODYNE = "hodyne", _paper("Hodyne", "hodyne:Hodyne")
    PERCEPTRON = "perceptron", _paper("Perceptron", "perceptron:Perceptron")
    LMS = "lms", _paper("LMS", "lms:new_lms", "conjugate_gradients", **_LMS_VARIANTS)
    MLP = "mlp", _paper("MLP", "mlp:Mlp", "guided_start", "hidden", **_MLP_VARIANTS)
    STRUCTURED = "structured", _STRUCTURED

    traits: Traits

    def __new__(cls, name: str, *traits: Traits) -> Self:
        net = str.__new__(cls, name)
        net._value_, (net.traits,) = name, traits
        return net

    @property
    def label(self) -> str:
        return self.traits.label

    @property
    def whole_sentence(self) -> bool:
        return self.traits.whole_sentence

    @property
    def variants(self) -> dict[str, dict[str, Any]]:
        """The settings behind each name under which users choose it."""
        named = self.traits.variants or {self.label: {}}
        return {name: {"net": self, **settings} for name, settings in named.items()}

    def reads(self, option: str) -> bool:
        """Whether this setting, which only some nets have, makes a difference to it."""
        return option in self.traits.options
