"""Tags of other tagsets, such as Penn, Brown and CLAWS, as tags of ours."""

import functools
import re
from collections.abc import Sequence

from workbench.corpus.tagset import Tagset
from workbench.corpus.treebank import TreeWord, ud_tag

_OWN, _UNIVERSAL = "own", "universal"
_OLDER_UPOS = {"CONJ": "CCONJ", ".": "PUNCT", "PRT": "PART"}
# What corpora add to a tag, in the order in which it is taken off: Brown's foreign words, titles
# and headlines; alternatives and contractions; negation and rarity; possessives; CLAWS's dittos.
_ADDITIONS = tuple(
    map(
        re.compile,
        (r"^FW-", r"(?<=.)-(TL|HL|NC).*", r"(?<=.)[-+|^].*", r"[*@%]$", r"\$$", r"\d\d$"),
    )
)


class _UniversalTags:
    """Tags by a tagset's UD mappings, which are the same in every file."""

    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self.names = {upos: upos for row in tagset.ud for upos in row.upos} | _OLDER_UPOS
        self._listed_words = {word: word for row in tagset.ud for word in row.words}
        self._first_row = functools.lru_cache(10_000)(self._find_row)
        self._of_word = functools.lru_cache(10_000)(self._find_universal)

    def of_words(
        self, forms: Sequence[str], upos: Sequence[str], xpos: Sequence[str], feats: Sequence[str]
    ) -> list[str | None]:
        """The tag of each treebank word by its UPOS, which is given in capitals, if it has one."""
        listed = map(self._listed_words.get, map(str.lower, forms))
        return list(map(self._of_word, listed, upos, xpos, feats))

    def by_rows(self, form: str, upos: str, xpos: str, feats: str) -> str | None:
        """The tag by the tagset's UD mappings. They treat all words that they do not list alike."""
        return self._first_row(self._listed_words.get(form.lower(), ""), upos, xpos, feats)

    def _find_universal(self, listed: str | None, upos: str, xpos: str, feats: str) -> str | None:
        known = self.names.get(upos)
        return known and self._first_row(listed or "", known, xpos.upper(), feats)

    def _find_row(self, form: str, upos: str, xpos: str, feats: str) -> str | None:
        return ud_tag(self._tagset, TreeWord(form, upos, xpos, feats, -1, ""))


# Every file and every chunk of a file has a translator, and all of them meet the same tags.
_universal_tags = functools.lru_cache(2)(_UniversalTags)


class Translator:
    """Translates one file's tags, by one scheme until another fits a sentence better."""

    def __init__(self, tagset: Tagset) -> None:
        self._tagset, universal = tagset, _universal_tags(tagset)
        self.universal, self._by_rows = universal.of_words, universal.by_rows
        self._schemes = {
            _OWN: {name.upper(): name for name in tagset.coarse},
            **{
                scheme: {theirs.upper(): ours for theirs, ours in mapping.items()}
                for scheme, mapping in tagset.mappings.items()
            },
            _UNIVERSAL: universal.names,
        }
        self._scheme = _OWN
        self.members = functools.cache(self._find_members)
        self._entry = functools.lru_cache(10_000)(self._find_entry)

    def knows(self, tag: str) -> bool:
        return any(self._entry(scheme, tag) for scheme in self._schemes)

    def translate(self, words: Sequence[str], tags: Sequence[str | None]) -> list[str | None]:
        """Each word's tag or fine tag; `None` where it has no tag, or one that is not mapped."""

        def misses(scheme: str) -> int:
            return sum(not self._entry(scheme, tag) for tag in tags if tag)

        if misses(self._scheme):
            self._scheme = min((self._scheme, *self._schemes), key=misses)
        ours: list[str | None] = []
        before_verb = False
        for word, tag in zip(reversed(words), reversed(tags), strict=True):
            ours.append(self._translate(word, tag, before_verb) if tag else None)
            if ours[-1] not in self.members("adverb"):
                before_verb = ours[-1] in self.members("verb")
        return ours[::-1]

    def _translate(self, word: str, tag: str, before_verb: bool) -> str | None:
        if self._scheme == _OWN and tag in self._tagset.coarse:  # N and n may be two tags.
            return tag
        if (entry := self._entry(self._scheme, tag)) is None:
            return None
        mapped = self._schemes[self._scheme][entry]
        if self._scheme == _OWN:
            return mapped
        if self._scheme == _UNIVERSAL:
            return self._by_rows(word, mapped, "", "")
        return (
            self._by_rows(word, "", entry, "Next=Verb" if before_verb else "Next=Other") or mapped
        )

    def _find_members(self, class_name: str) -> frozenset[str]:
        """The tags and fine tags of a class."""
        return self._tagset.fine_members(class_name).union(self._tagset.classes.get(class_name, ()))

    def _find_entry(self, scheme: str, tag: str) -> str | None:
        known, tag = self._schemes[scheme], tag.strip().upper()
        for addition in _ADDITIONS if scheme not in (_OWN, _UNIVERSAL) else ():
            if tag not in known:
                tag = addition.sub("", tag)
        return tag if tag in known else None
