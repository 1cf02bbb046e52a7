"""Keeping the columns of Universal Dependencies in step with edits of words, tags and spans."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.corpus.analysis import ROOT, ROOT_RELATION, UD_COLUMNS, Analysis, Cells, Governors
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import Span
from workbench.corpus.tagset import Tagset
from workbench.corpus.tree_agreement import tree_under_spans
from workbench.corpus.tree_editing import PartialTree


def carried_arcs(old: Analysis, origins: Sequence[Span], is_part: bool) -> tuple[Governors, Cells]:
    """The governors and relations of new words, each made from a run of the old ones.

    No arc is guessed: those of a word that was split or deleted become unknown. If the words are
    one part of a sentence that was split, and only one of them lacks a governor, it is the root.
    """
    if old.governors is None:
        return (), ()
    pieces = Counter(origins)
    runs = [range(*origin) if pieces[origin] == 1 else range(0) for origin in origins]
    heirs: dict[int | None, int] = {word: new for new, run in enumerate(runs) for word in run}
    heirs[ROOT] = ROOT
    arcs: list[tuple[int | None, str | None]] = []
    for run in runs:
        tops = [word for word in run if old.governors[word] not in run]
        governor = heirs.get(old.governors[tops[0]]) if len(tops) == 1 else None
        relation = old.relations[tops[0]] if old.relations and governor is not None else None
        arcs.append((governor, relation))
    loose = [word for word, (governor, _) in enumerate(arcs) if governor in (None, ROOT)]
    if is_part and len(loose) == 1 and arcs[loose[0]][0] is None:
        arcs[loose[0]] = ROOT, ROOT_RELATION if old.relations else None
    governors, relations = zip(*arcs, strict=True)
    return governors, relations


def joined_columns(parts: Sequence[Analysis], main: int) -> dict[str, Any]:
    """The columns of sentences that follow each other. Only the `main` part keeps its root."""
    columns: dict[str, list[Any]] = {name: [] for name in UD_COLUMNS}
    for place, part in enumerate(parts):
        shift = len(columns["governors"])
        for name, cells in columns.items():
            cells += getattr(part, name) or [None] * len(part.tags)
        for word, governor in enumerate(part.governors or (), shift):
            if governor == ROOT and place != main:
                columns["governors"][word] = columns["relations"][word] = None
            elif governor is not None and governor != ROOT:
                columns["governors"][word] = governor + shift
    return columns


def with_columns_of(old: Sentence, new: Annotation | None, tagset: Tagset) -> Annotation | None:
    """The sentence's new annotation, with the columns of the old one that it does not give itself.

    A word that has got another tag takes that tag's UPOS, and loses its XPOS and features. If the
    spans have changed and the tree has not, the tree follows them.
    """
    if old.annotation is None or not (kept := old.annotation.ud_columns):
        return new
    new = new or Annotation.blank(len(old.words))
    columns = {name: list(cells) for name, cells in (kept | new.ud_columns).items()}
    for word, (before, tag) in enumerate(zip(old.annotation.tags, new.tags, strict=True)):
        if not tag or before == tag:
            continue
        upos = old.annotation.upos and old.annotation.upos[word]
        possible = tagset.possible_upos(tag, old.words[word])
        if before or (upos and possible and not tagset.allows_upos(tag, upos)):
            # A valid treebank has a UPOS for every word, so the likeliest is taken.
            new_upos = upos if upos in possible else next(iter(possible), None)
            for name, value in {"upos": new_upos, "xpos": None, "feats": None}.items():
                if name in kept and columns[name][word] == kept[name][word]:
                    columns[name][word] = value
    new = replace(new, **columns)  # type: ignore[arg-type]
    if new.spans == old.annotation.spans or PartialTree.of(new) != PartialTree.of(old.annotation):
        return new
    return replace(new, **tree_under_spans(old.words, old.annotation, new).columns(len(old.words)))


def with_implied_upos(sentence: Sentence, tagset: Tagset) -> Sentence:
    """With the UPOS that a word's tag implies, wherever none was given.

    A treebank that has only tags of its own goes back as it came.
    """
    given = sentence.annotation
    if given is None or not given.tags_checked:
        return sentence
    if all(given.upos or [None]) or (sentence.source and sentence.source.lines and given.xpos):
        return sentence
    unknown = (None,) * len(sentence.words)
    words = zip(
        sentence.words, given.tags, given.fine_tags or unknown, given.upos or unknown, strict=True
    )
    upos = tuple(
        own or (tag and tagset.upos_of(fine or tag, word)) for word, tag, fine, own in words
    )
    return replace(sentence, annotation=replace(given, upos=upos))
