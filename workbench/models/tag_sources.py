"""How a model's tags correspond to those of a project that has renamed, merged or split them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.retagging import from_english
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.lexicon.lexicon import Lexicon

_NAMED = 4  # missing tags, in a message


@dataclass(frozen=True)
class TagSources:
    old: Tagset  # the model's
    new: Tagset
    renamed: Mapping[str, str]  # the new name of each old fine tag
    sources: Mapping[str, str]  # for each new fine tag, the old one whose weights it starts with

    @classmethod
    def between(cls, lexicon: Lexicon, new: Tagset, sentences: Sequence[Sentence]) -> "TagSources":
        """An added tag takes after the tag that `lexicon` mostly gives its words in `sentences`."""
        old, renamed = lexicon.tagset, new_names(lexicon.tagset, new)
        # Of tags that were merged, the one that kept its name leads.
        sources = {renamed[tag]: tag for tag in sorted(renamed, key=lambda t: renamed[t] == t)}
        if added := [tag for tag in new.fine_names if tag not in sources]:
            usual = _usual_tags(lexicon, new, sentences)
            sources |= {
                tag: usual.get(tag) or sources[_most_similar(new, tag, sources)] for tag in added
            }
        return cls(old, new, renamed, sources)

    @property
    def changes_nothing(self) -> bool:
        return list(self.old.fine.items()) == list(self.new.fine.items())

    @property
    def fine_places(self) -> list[int]:
        """For each new fine tag, the place of its source among the old ones."""
        return [self.old.fine_names.index(self.sources[tag]) for tag in self.new.fine_names]

    @property
    def symbol_places(self) -> list[int]:
        """For each new symbol, the place of its source among the old ones. Hypertags come last."""
        tags = (self.old.coarse[self.sources[fine[0]]] for fine in self.new.fine.values())
        hypertags = range(len(self.old.names), len(self.old.symbols))
        return [*map(self.old.names.index, tags), *hypertags]


def new_names(old: Tagset, new: Tagset) -> dict[str, str]:
    """The fine tag in `new` for each of `old`. Raises `WorkbenchError` if one has none."""
    theirs, ours = from_english(old), from_english(new)
    if old.fine == new.fine:
        return {tag: tag for tag in old.fine_names}
    # A renamed tag still has its English counterpart, or its rows of the mapping from treebanks.
    by_english = {theirs[tag]: ours[tag] for tag in theirs if ours}
    rows = {replace(row, tag=""): row.tag for row in reversed(new.ud)}
    by_rows = {row.tag: rows[test] for row in old.ud if (test := replace(row, tag="")) in rows}
    renamed = {}
    for tag in old.fine_names:
        names = by_english.get(tag), tag, by_rows.get(tag), old.coarse[tag]
        if name := next((name for name in names if name in new.coarse), None):
            renamed[tag] = name if name in new.fine_names else new.fine[name][0]
    if missing := [tag for tag in old.fine_names if tag not in renamed]:
        named = ", ".join(missing[:_NAMED]) + (" and others" if len(missing) > _NAMED else "")
        raise WorkbenchError(
            f"the tagset {new.name} has no counterpart of the model's {named}; "
            "rename, merge or add to the model's tags, or train from nothing"
        )
    return renamed


def _usual_tags(lexicon: Lexicon, new: Tagset, sentences: Sequence[Sentence]) -> dict[str, str]:
    tallies = defaultdict[str, Counter[str]](Counter)
    for sentence in sentences:
        if (gold := sentence.annotation) and gold.tags_checked:
            given = gold.fine_tags or gold.tags
            for word, tag, fine in zip(sentence.words, gold.tags, given, strict=True):
                if tag:
                    own = fine if fine in new.fine_names else new.fine[tag][0]
                    tallies[own][lexicon.fine_candidates(word)[0]] += 1
    return {tag: tally.most_common(1)[0][0] for tag, tally in tallies.items()}


def _most_similar(tagset: Tagset, tag: str, others: Mapping[str, str]) -> str:
    """Of `others`, a fine tag of the same tag, or else the one with the most classes in common."""
    classes = list(map(tagset.fine_members, tagset.classes))

    def likeness(other: str) -> tuple[bool, int]:
        shared = sum((tag in members) == (other in members) for members in classes)
        return tagset.coarse[other] == tagset.coarse[tag], shared

    return max(others, key=likeness)
