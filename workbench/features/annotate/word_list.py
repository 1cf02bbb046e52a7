"""Importing a list of words and their tags as the project's lexicon."""

import re
import string
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import fold
from workbench.corpus.tagset import Tag, Tagset
from workbench.features.annotate.tagset_edits import COMMAND_KEYS, replace_tagset, tag_counts
from workbench.formats.fields import GLOSS, TRANSLATION, usual_name
from workbench.formats.inputs import Input, in_language
from workbench.formats.reading import tables_of
from workbench.formats.records import Problem
from workbench.formats.tables.rows import TableRow
from workbench.languages import get_language
from workbench.store.changes import Topic
from workbench.store.project import Project

_TITLE_ROWS = 20
_WORD_TITLES = ("word", "form", "wordform", "token", "headword", "lexeme", "entry", "lemma")
_TAG_TITLES = ("tag", "tags", "pos", "upos", "ps", "partofspeech", "wordclass", "class", "category")
_PUNCTUATION = Tag("PUNCT", "punctuation", ".")

Entries = dict[str, list[str]]


class WordListReport(NamedTuple):
    words: int
    untagged: int  # rows that were left out
    new_tags: tuple[str, ...]
    replaced_tagset: bool
    problems: Sequence[Problem] = ()

    def __str__(self) -> str:
        parts = [f"Imported {self.words:,} word{'s' * (self.words != 1)} into the lexicon"]
        if self.new_tags:
            what = "The tagset is now the list's" if self.replaced_tagset else "New tags"
            parts.append(f"{what}: {', '.join(self.new_tags)}")
        if self.untagged:
            parts.append(f"Left out, for want of a word or a tag: {self.untagged:,}")
        return ". ".join([*parts, *map(str, self.problems[:3])])


def import_word_lists(project: Project, inputs: Sequence[Input]) -> WordListReport:
    """Gives each word exactly its listed tags, in one edit. Tags that the tagset lacks are added.

    If most of them are new, and the project has used none of its own, they become the tagset.
    """
    pairs: list[tuple[str, str]] = []
    problems: list[Problem] = []
    for source in in_language(inputs, get_language(project.language)):
        found = _words_and_tags(tables_of(source, problems.append).values(), project.tagset)
        if not any(map(all, found)):
            raise WorkbenchError(f"{source.name}: no line has a word and then its tag")
        pairs += found
    entries, untagged = _entries(pairs, project)
    used = list(dict.fromkeys(tag for tags in entries.values() for tag in tags))
    new = [tag for tag in used if tag not in project.tagset.names]
    is_unused = not (project.lexicon_edits or tag_counts(project))
    replaces = is_unused and 2 * len(new) > len(used)
    try:
        tagset = (
            _own_tagset(inputs[0].document, used) if replaces else _extended(project.tagset, new)
        )
    except WorkbenchError as error:
        raise WorkbenchError(f"{inputs[0].name}: {error}; is the second column the tag?") from error
    with project.history.edit("Import word list", *Topic, bulky=True):
        if new:
            replace_tagset(project, tagset)
        project.set_lexicon_entries(entries, "Import word list")
    return WordListReport(
        len(entries), untagged, tagset.names if replaces else tuple(new), replaces, problems
    )


def _words_and_tags(sheets: Iterable[list[TableRow]], tagset: Tagset) -> list[tuple[str, str]]:
    """Those of the sheets that have a column headed as the tags, or else of the longest."""
    known = set(map(fold, tagset.coarse))
    tables = list(map(_without_comments, sheets))
    headed = [(rows, columns) for rows in tables if (columns := _headed_columns(rows, known))]
    longest = max(tables, key=len, default=[])
    return [
        (row.cell(word), row.cell(tag))
        for rows, (start, word, tag) in headed or [(longest, (_first_entry(longest, known), 0, 1))]
        for row in rows[start:]
        if row.cells != rows[start - 1].cells or not headed  # Joined files repeat the headings.
    ]


def _without_comments(rows: Sequence[TableRow]) -> list[TableRow]:
    """In a list of one column, a space stands between a word and its tags."""
    rows = [row for row in rows if not row.cells[0].startswith("# ")]
    if any(len(row.cells) > 1 for row in rows):
        return list(rows)
    return [TableRow(row.line, row.cells[0].split(None, 1)) for row in rows]


def _headed_columns(rows: Sequence[TableRow], known: Container[str]) -> tuple[int, int, int] | None:
    """The first row below the headings, and the columns of the word and of the tag."""
    for place, row in enumerate(rows[:_TITLE_ROWS]):
        titles = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row.cells]
        word = next((titles.index(name) for name in _WORD_TITLES if name in titles), None)
        tag = next((titles.index(name) for name in _TAG_TITLES if name in titles), None)
        if tag is not None and word is not None:
            return place + 1, word, tag
        # The word “class” or “tag” may be an entry, and then its own tag stands beside it.
        is_entry = tag == 0 and (fold(row.cell(1)) in known or row.cell(1).isupper())
        is_widest = row.filled > max([1, *(above.filled for above in rows[:place])])
        if tag is not None and is_widest and not is_entry:
            if usual_name(row.cell(word := int(tag == 0))) in (GLOSS, TRANSLATION):
                return len(rows), word, tag  # It has no words, so none of its rows is read.
            return place + 1, word, tag
    return None


def _first_entry(rows: Sequence[TableRow], known: Container[str]) -> int:
    """A title, or a heading in another language, is unlike every tag below it."""
    tags = [row.cell(1) for row in rows]
    start = 0
    for place, tag in enumerate(tags[:_TITLE_ROWS]):
        if len(tag) > max(map(len, tags[place + 1 :]), default=99) + 2 and fold(tag) not in known:
            start = place + 1
        elif tag:
            break
    return start


def _entries(pairs: Iterable[tuple[str, str]], project: Project) -> tuple[Entries, int]:
    """Each word's tags, and the number of rows that lack either."""
    tagset, language = project.tagset, project.language
    known = {fold(name): tag for name, tag in tagset.coarse.items()}
    entries: Entries = {}
    spellings: dict[str, str] = {}
    untagged = 0
    for word, cell in pairs:
        if not (word and (names := _tags_in(cell, known))):
            untagged += 1
            continue
        tags = entries.setdefault(spellings.setdefault(fold(word, language), word), [])
        for name in names:
            tags.append(tagset.coarse.get(name) or known.setdefault(fold(name), name))
    return entries, untagged


def _tags_in(cell: str, known: Container[str]) -> list[str]:
    """Marks always part two tags. Spaces do between known ones, so `proper noun` is one tag."""
    names = []
    for part in filter(None, map(str.split, re.split(r"[,;/|]", cell))):
        are_tags = all(fold(name) in known or name.isupper() for name in part)
        names += part if are_tags else ["-".join(part)]
    return names


def _own_tagset(name: str, names: Sequence[str]) -> Tagset:
    """Any of the list's tags may be a new word's. Lists leave punctuation out, so it is added."""
    marks = next((tag for tag in names if fold(tag).startswith("punc")), _PUNCTUATION.name)
    start = Tagset(name, (replace(_PUNCTUATION, name=marks),), {"punctuation": (marks,)})
    tagset = _extended(start, [tag for tag in names if tag != marks])
    return replace(tagset, tags=(*tagset.tags[1:], tagset.tags[0]))


def _extended(tagset: Tagset, names: Sequence[str]) -> Tagset:
    """Each new tag gets the first of its letters that is still free as its key."""
    tags, taken = list(tagset.tags), {tag.key for tag in tagset.tags}.union(COMMAND_KEYS)
    for name in names:
        letters = (*name.lower(), *string.ascii_lowercase)
        key = next((c for c in letters if c in string.ascii_lowercase and c not in taken), "")
        taken.add(key)
        tags.append(Tag(name, key=key))
    classes = {**tagset.classes, "open": (*tagset.classes.get("open", ()), *names)}
    return replace(tagset, tags=tuple(tags), classes=classes)
