"""Which English tags the tags of a project stand for, after it has changed them."""

import functools
from dataclasses import dataclass

from workbench.corpus.retagging import from_english
from workbench.corpus.tagset import Tagset, default_tagset


@dataclass(frozen=True)
class TagMapping:
    tagset: Tagset

    @functools.cached_property
    def own_fine_tags(self) -> dict[str, str]:
        """The project's fine tag for each English one. Empty for an unrelated tagset."""
        return from_english(self.tagset)

    def english_tag(self, tag: str) -> str | None:
        """`None` if it stands for no English tag, or for several."""
        found = self._english_tags.get(tag, ())
        return found[0] if len(found) == 1 else None

    @functools.cached_property
    def _english_tags(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, dict[str, None]] = {}
        for english, own in self.own_fine_tags.items():
            found.setdefault(self.tagset.coarse[own], {})[default_tagset().coarse[english]] = None
        return {tag: tuple(english) for tag, english in found.items()}
