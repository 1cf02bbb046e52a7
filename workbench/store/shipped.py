"""The shipped lexicon in a project's own tagset."""

from workbench.corpus.retagging import from_english
from workbench.corpus.tagset import Tagset
from workbench.lexicon.lexicon import Lexicon


def shipped_lexicon(tagset: Tagset) -> Lexicon:
    """A tagset that does not derive from the English one starts from the word list alone."""
    from workbench.store.model_file import shipped_model

    if not (ours := from_english(tagset)):
        return Lexicon.from_word_list(tagset)
    shipped = shipped_model().lexicon
    if all(theirs == own for theirs, own in ours.items()):
        return Lexicon(tagset, shipped.counts, shipped.listed, seen=shipped.seen, like=shipped)
    counts: dict[str, dict[str, int]] = {}
    for word, tags in shipped.counts.items():
        entry = counts[word] = {}
        for tag, times in tags.items():
            entry[ours[tag]] = entry.get(ours[tag], 0) + times
    listed = {w: tuple(sorted({ours[t] for t in tags})) for w, tags in shipped.listed.items()}
    return Lexicon(tagset, counts, listed, seen=shipped.seen)
