"""Renaming a tag, or merging it into another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import Tagset, default_tagset

_ENGLISH = "english"


def from_english(tagset: Tagset) -> dict[str, str]:
    """The tagset's fine tag for each fine tag of the shipped one; empty unless all have one."""
    renamed = tagset.mappings.get(_ENGLISH, {})
    found = {fine: renamed.get(fine, fine) for fine in default_tagset().fine_names}
    if not all(name in tagset.coarse for name in found.values()):
        return {}
    return {fine: n if n in tagset.fine_names else tagset.fine[n][0] for fine, n in found.items()}


@dataclass(frozen=True)
class Retagging:
    """A new tagset, and the new name of each tag and fine tag that has one."""

    tagset: Tagset
    tags: Mapping[str, str]
    fine_tags: Mapping[str, str]


def retag(tagset: Tagset, old: str, new: str) -> Retagging:
    """Rename `old` or, if `new` is a tag already, merge `old` into it."""
    if old not in tagset.names or old == new:
        raise WorkbenchError(f"{old} is no tag, or has that name already")
    if new in tagset.fine_names and new not in tagset.names:
        raise WorkbenchError(f"{new} is the name of a fine tag; choose another")
    source = tagset.tags[tagset.names.index(old)]

    def named(name: str) -> str:
        return new if name == old else name

    if new in tagset.names:
        own = tuple(name for name in source.fine if name != old)
        joined = tagset.fine[new] + own if own else None
        tags = [
            replace(tag, fine=joined) if tag.name == new and joined else tag
            for tag in tagset.tags
            if tag is not source
        ]
        fine = {old: tagset.fine[new][0]} if old in tagset.fine[old] else {}
    else:
        # A tag may be one of its own fine tags, which is then renamed with it.
        renamed = replace(source, name=new, fine=tuple(map(named, source.fine)))
        tags = [renamed if tag is source else tag for tag in tagset.tags]
        fine = {old: new} if old in tagset.fine[old] else {}

    mappings = {k: {a: named(b) for a, b in rows.items()} for k, rows in tagset.mappings.items()}
    if english := from_english(tagset):
        mappings[_ENGLISH] = {theirs: fine.get(ours, ours) for theirs, ours in english.items()}
    classes = {k: tuple(dict.fromkeys(map(named, v))) for k, v in tagset.classes.items()}
    ud = tuple(replace(row, tag=named(row.tag)) for row in tagset.ud)
    return Retagging(Tagset(tagset.name, tuple(tags), classes, ud, mappings), {old: new}, fine)
