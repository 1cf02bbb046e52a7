"""The tags that need no model: a punctuation mark's, and the one that a word list gives a word."""

import unicodedata
from collections.abc import Sequence

from workbench.corpus.analysis import Cells
from workbench.corpus.folding import lower_case
from workbench.corpus.tagset import Tagset
from workbench.corpus.treebank import TreeWord, ud_tag
from workbench.lexicon.lexicon import Lexicon, plain
from workbench.store.project import Project

_READ_AS_WORDS = frozenset("%‰&#@§")  # Unicode counts these as punctuation too.


def is_punctuation(word: str) -> bool:
    is_marks = all(unicodedata.category(sign).startswith("P") for sign in word)
    return is_marks and _READ_AS_WORDS.isdisjoint(word)


def presumed_tags(project: Project, words: Sequence[str], lexicon: Lexicon | None) -> Cells:
    """`lexicon` is that of the model in use, if there is one.

    A model obeys the word list by itself, and tags the marks that it has met as the user did.
    """
    tagset = project.tagset
    if lexicon is not None:
        if lexicon.language.is_english:
            return ()
        return tuple(None if lexicon.knows(word) else _mark_tag(tagset, word) for word in words)
    edits, language = project.lexicon_edits, project.language

    def tag_of(word: str) -> str | None:
        listed = edits.get(lower_case(plain(word), language), ())
        return listed[0] if len(listed) == 1 else _mark_tag(tagset, word)

    return tuple(map(tag_of, words))


def _mark_tag(tagset: Tagset, word: str) -> str | None:
    """The tag that a treebank's PUNCT would get, or else the tagset's only tag for punctuation."""
    if not is_punctuation(word):
        return None
    if mapped := ud_tag(tagset, TreeWord(word, "PUNCT", "", "", -1, "punct")):
        return tagset.coarse[mapped]
    tags = {tagset.coarse[fine] for fine in tagset.fine_members("punctuation")}
    return tags.pop() if len(tags) == 1 else None
