"""The shipped lexicon in a project's own tagset."""

from workbench.corpus.retagging import from_english
from workbench.corpus.tagset import Tagset
from workbench.lexicon.lexicon import Lexicon


def shipped_lexicon(tagset: Tagset) -> Lexicon:
    """A tagset that does not derive from the English one starts from the word list alone."""
    from workbench.store.model_file import shipped_model

    if not (ours := from_english(tagset)):
        return Lexicon.from_word_list(tagset)
    return shipped_model().lexicon.retagged(tagset, ours)
