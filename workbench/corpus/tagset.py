"""A tagset is data: tags, their finer tags, classes, and mappings from other tagsets."""

import functools
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import tomli_w

from workbench.core.errors import WorkbenchError
from workbench.core.paths import RESOURCES

START, OPEN, CLOSE, OPEN_HEAD, CLOSE_HEAD = "<", "[", "]", "{", "}"
ANY_TAG, CLASS_PREFIX = "*", "@"
MAX_TAGS = 120
"""Of tags, and of fine tags. The nets hold a weight for every triple of them."""

UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)

_NUMBERS = {"singular": "Number=Sing", "plural": "Number=Plur"}
_RESERVED = (START, OPEN, CLOSE, OPEN_HEAD, CLOSE_HEAD, ANY_TAG)


@dataclass(frozen=True)
class Tag:
    name: str
    description: str = ""
    key: str = ""
    fine: tuple[str, ...] = ()  # the likeliest first; none means that the tag is its own

    @property
    def title(self) -> str:
        """As a menu lists it."""
        return f"{self.name}: {self.description}" if self.description else self.name


@dataclass(frozen=True)
class UdMapping:
    """Gives `tag` to a treebank word that passes every test that is not empty."""

    tag: str
    upos: tuple[str, ...] = ()
    feats: tuple[str, ...] = ()  # all of them, each as Name=Value
    xpos: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # in lower case


@dataclass(frozen=True)
class Tagset:
    name: str
    tags: tuple[Tag, ...]
    classes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    ud: tuple[UdMapping, ...] = ()
    mappings: Mapping[str, Mapping[str, str]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not self.tags or len(self.fine_names) > MAX_TAGS:
            raise WorkbenchError(f"a tagset needs 1 to {MAX_TAGS} tags, fine tags included")
        for names in (self.names, self.fine_names):
            for name in names:
                if name.split() != [name] or name in _RESERVED or name.startswith(CLASS_PREFIX):
                    raise WorkbenchError(f"“{name}” cannot be the name of a tag")
                if names.count(name) > 1:
                    raise WorkbenchError(f"the tag {name} is defined twice")
        named = [tag for members in self.classes.values() for tag in members]
        named += [mapping.tag for mapping in self.ud]
        named += [tag for mapping in self.mappings.values() for tag in mapping.values()]
        for name in named:
            if name not in self.coarse:
                raise WorkbenchError(f"a class or mapping names {name}, which is not a tag")

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(tag.name for tag in self.tags)

    @functools.cached_property
    def fine(self) -> dict[str, tuple[str, ...]]:
        """Each tag's fine tags."""
        return {tag.name: tag.fine or (tag.name,) for tag in self.tags}

    @functools.cached_property
    def fine_names(self) -> tuple[str, ...]:
        return tuple(fine for tag in self.tags for fine in tag.fine or (tag.name,))

    @functools.cached_property
    def coarse(self) -> dict[str, str]:
        """The tag of each fine tag, and of each tag."""
        parents = {fine: name for name, fines in self.fine.items() for fine in fines}
        return parents | {name: name for name in self.names}

    @functools.cached_property
    def divided(self) -> frozenset[str]:
        """The tags that have fine tags of other names. Such a tag may be a fine tag itself too."""
        return frozenset(name for name, fine in self.fine.items() if fine != (name,))

    @functools.cached_property
    def symbols(self) -> tuple[str, ...]:
        """What strings are made of. A symbol's number is its place here."""
        return (*self.names, START, OPEN, CLOSE)

    @functools.cached_property
    def _fine_by_name(self) -> dict[str | None, str]:
        return {name: name for name in self.fine_names}

    def fine_among(self, tags: Iterable[str | None]) -> tuple[str | None, ...]:
        """Each of these that is a fine tag, and `None` for each other one."""
        return tuple(map(self._fine_by_name.get, tags))

    def require(self, tags: Iterable[str | None], fine_tags: Iterable[str | None] = ()) -> None:
        """Raise unless each is a tag, or a fine tag, of this tagset. `None` is no tag at all."""
        unknown = {*tags}.difference(self.names) | {*fine_tags}.difference(self.fine_names)
        if named := sorted(filter(None, unknown)):
            raise WorkbenchError(f"{named[0]} is no tag of the tagset {self.name}")

    def fine_members(self, class_name: str) -> frozenset[str]:
        """The fine tags of a class; none if the tagset lacks the class."""
        members = self.classes.get(class_name, ())
        return frozenset(fine for name in members for fine in self.fine.get(name, (name,)))

    def possible_upos(self, tag: str, word: str) -> list[str]:
        """Each UPOS that a word with this tag or fine tag may have, the likeliest first."""
        rows = self._rows_giving[tag]
        if not rows:  # A user's own tagset may map nothing.
            return [self.coarse[tag]] if self.coarse[tag] in UNIVERSAL_TAGS else []
        for_word = [row for row in rows if word.lower() in row.words]
        for_any_word = [row for row in rows if not row.words]
        unconditional = [row for row in for_any_word if not (row.feats or row.xpos)]
        fitting = for_word or unconditional or for_any_word or rows
        return list(dict.fromkeys(upos for row in fitting for upos in row.upos))

    def allows_upos(self, tag: str, upos: str) -> bool:
        """Whether any mapping gives the tag to a word with this UPOS."""
        return upos == tag or any(upos in row.upos for row in self._rows_giving[tag])

    def upos_of(self, tag: str, word: str) -> str | None:
        """The UPOS that a tag or fine tag implies for this word, or `None` if several could fit."""
        possible = self.possible_upos(tag, word)
        return possible[0] if len(possible) == 1 else None

    def inflection(self, fine_tag: str) -> str:
        """The fine tag's case, or else its number, or else the feature that it is given for."""
        rows = [row for row in self._rows_giving[fine_tag] if row.tag == fine_tag]
        features = [(*row.feats, "")[0] for row in rows if not (row.words or row.xpos)] or [""]
        if all(feature.startswith("Case=") for feature in features):
            return features[0] if len(set(features)) == 1 else "Case=other"
        for class_name, number in _NUMBERS.items():
            if fine_tag in self.fine_members(class_name):
                return number
        return features[0] if all(features) else ""

    @functools.cached_property
    def _rows_giving(self) -> dict[str, list[UdMapping]]:
        """For each tag and fine tag, the mappings from UPOS that lead to it."""
        return {
            name: [row for row in self.ud if row.upos and name in (row.tag, self.coarse[row.tag])]
            for name in self.coarse
        }

    def expand(self, pattern: str) -> tuple[str, ...]:
        """The symbols that a rule or a search means by a symbol, `*` or `@class`."""
        if pattern == ANY_TAG:
            return self.names
        if pattern in self.symbols:
            return (pattern,)
        if pattern in self._class_tags:
            return self._class_tags[pattern]
        raise WorkbenchError(f"{pattern} is no tag, class or hypertag of the tagset {self.name}")

    @functools.cached_property
    def _class_tags(self) -> dict[str, tuple[str, ...]]:
        """The tags that each `@class` stands for."""
        return {
            CLASS_PREFIX + name: tuple(dict.fromkeys(self.coarse[tag] for tag in members))
            for name, members in self.classes.items()
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_toml(self) -> str:
        data = self.to_dict()
        for key in ("tags", "ud"):
            data[key] = [{name: v for name, v in entry.items() if v} for entry in data[key]]
        return tomli_w.dumps(data)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Tagset":
        try:
            return cls(
                name=str(data["name"]),
                tags=tuple(
                    Tag(**_typed(tag, ("name", "description", "key"))) for tag in data["tags"]
                ),
                classes=_typed(data.get("classes", {})),
                ud=tuple(UdMapping(**_typed(row, ("tag",))) for row in data.get("ud", ())),
                mappings=data.get("mappings", {}),
            )
        except KeyError as error:
            raise WorkbenchError(f"the tagset lacks the entry {error}") from error
        except (TypeError, AttributeError) as error:
            raise WorkbenchError(f"the tagset has a malformed entry: {error}") from error

    @classmethod
    def from_toml(cls, text: str) -> "Tagset":
        try:
            return cls.from_dict(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise WorkbenchError(f"the tagset is not valid TOML: {error}") from error


def _typed(table: Mapping[str, Any], texts: tuple[str, ...] = ()) -> dict[str, Any]:
    """Its entries named in `texts` must be texts, and the others lists of texts."""
    for key, value in table.items():
        items = [value] if key in texts else value
        if not isinstance(items, list | tuple) or not all(isinstance(i, str) for i in items):
            raise TypeError(f"{key} must be {'a text' if key in texts else 'a list of texts'}")
    return {key: value if key in texts else tuple(value) for key, value in table.items()}


@functools.cache
def default_tagset() -> Tagset:
    return Tagset.from_toml((RESOURCES / "tagsets" / "english.toml").read_text(encoding="utf-8"))
