"""Changing a project's tagset, and with it everything that names a tag."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus.retagging import Retagging, retag
from workbench.corpus.tagset import Tag, Tagset
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import Vocabulary
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.renaming import rename_tags

COMMAND_KEYS = "0123456789[]/fhkq"
"""The annotator's own keys, which no tag may have."""


def tag_counts(project: Project) -> Counter[str]:
    """How many words have each tag in the project's own annotations."""
    return Counter(tag for _, tags in project.sentences.taggings() for tag in tags if tag)


def merge_tag(project: Project, old: str, into: str) -> None:
    with _retagging(project, f"Merge {old} into {into}"):
        _adopt(project, retag(project.tagset, old, into))


def put_tag(project: Project, tag: Tag, classes: Sequence[str], was: str | None = None) -> None:
    """Add the tag, or change the name, key, description and classes of the one that `was`."""
    if tag.name != was and tag.name in project.tagset.names:
        raise WorkbenchError(f"there is a tag {tag.name} already; Merge joins two tags")
    if was and was != tag.name:
        with _retagging(project, f"Rename {was}"):
            renaming = retag(project.tagset, was, tag.name)
            _adopt(project, replace(renaming, tagset=_with_tag(renaming.tagset, tag, classes)))
    else:
        with project.history.edit(f"Edit {tag.name}", Topic.TAGSET):
            project.values.put("tagset", _with_tag(project.tagset, tag, classes).to_dict())


def replace_tagset(project: Project, tagset: Tagset) -> None:
    """Words lose the tags that the new tagset lacks, and rules that name them go."""
    with _retagging(project, "Replace tagset"):
        _adopt(project, Retagging(tagset, {}, {}))


def losses(project: Project, tagset: Tagset, counts: Counter[str]) -> list[str]:
    """What `replace_tagset` would remove, given the project's `tag_counts`."""
    names, rules = set(tagset.names), project.rules
    words = sum(count for tag, count in counts.items() if tag not in names)
    entries = sum(not names.issuperset(tags) for tags in project.lexicon_edits.values())
    dropped = len(rules.listed) - len(_retagged_rules(rules, Retagging(tagset, {}, {})).listed)
    lost = {
        f"the tags of {counted(words, 'word')}": words,
        f"tags from {counted(entries, 'word')} of the lexicon": entries,
        counted(dropped, "rule"): dropped,
    }
    return [loss for loss, count in lost.items() if count]


def check_key(tagset: Tagset, tag: Tag) -> None:
    """Raise if the key of one of its tags already means something else."""
    key = tag.key.lower()
    if key and key in COMMAND_KEYS:
        raise WorkbenchError(f"the key {key} is a command of the annotator; choose another")
    if key and (taken := [t.name for t in tagset.tags if t.key.lower() == key and t != tag]):
        raise WorkbenchError(f"the key {key} is that of {taken[0]}")


def _retagging(project: Project, label: str) -> AbstractContextManager[object]:
    return project.history.edit(label, *Topic, bulky=True)


def _with_tag(tagset: Tagset, tag: Tag, classes: Sequence[str]) -> Tagset:
    tags = {each.name: each for each in tagset.tags} | {tag.name: tag}
    members = {
        name: tuple(m for m in tagset.classes.get(name, ()) if m != tag.name or name in classes)
        for name in (*tagset.classes, *classes)
    }
    members |= {name: tuple(dict.fromkeys((*members[name], tag.name))) for name in classes}
    changed = replace(tagset, tags=tuple(tags.values()), classes=members)
    check_key(changed, tag)
    return changed


def _adopt(project: Project, change: Retagging) -> None:
    tagset = change.tagset

    def tag(name: str | None) -> str | None:
        name = change.tags.get(name or "", name)
        return name if name in tagset.names else None

    def fine_tag(name: str | None) -> str | None:
        name = change.fine_tags.get(name or "", name)
        return name if name in tagset.fine_names else None

    rules = _retagged_rules(project.rules, change)
    edits = {
        w: list(dict.fromkeys(filter(None, map(tag, t)))) for w, t in project.lexicon_edits.items()
    }
    verdicts = {tuple(change.tags.get(s, s) for s in key): v for key, v in project.verdicts.items()}
    rename_tags(project.database, tag, fine_tag)
    project.values.put("tagset", tagset.to_dict())
    project.values.put("lexicon", {word: tags for word, tags in edits.items() if tags})
    project.set_rules(rules)
    project.set_verdicts(verdicts, "Retag")


def _retagged_rules(rules: Rules, change: Retagging) -> Rules:
    vocabulary = rules.vocabulary(change.tagset)
    renamed = [r.with_terms([change.tags.get(t, t) for t in r.terms]) for r in rules.listed]
    # Of two rules that become one, the enabled one has the last word.
    merged = rules.only([*renamed, *(rule for rule in renamed if rule.enabled)])
    return rules.only(rule for rule in merged.listed if _fits(vocabulary, rule.terms))


def _fits(vocabulary: Vocabulary, terms: Sequence[str]) -> bool:
    try:
        return all(vocabulary.slot(term).symbols for term in terms)
    except WorkbenchError:
        return False
