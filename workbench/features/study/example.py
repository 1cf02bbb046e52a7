"""The sentence of a query by example: one that is typed and parsed, or one of the corpus."""

from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.analysis import ROOT, Analysis, Cells, Governors, Kind
from workbench.corpus.checked import TAGS
from workbench.corpus.folding import composed
from workbench.corpus.marks import NO_MARKS
from workbench.corpus.tree_editing import PartialTree
from workbench.features.study.index import AT_ROOT, PART_OF, Index
from workbench.languages.lemmas import lemma_dictionary
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.services.fields import Coded
from workbench.services.language import project_language
from workbench.services.suggester import Suggester, suggester_in_use
from workbench.store.project import Project

LONGEST_TYPED = 100  # words


@dataclass(frozen=True)
class Example:
    words: tuple[str, ...]
    analysis: Analysis  # with only what a search can read of it
    corrections: PartialTree | None = None  # the user's, if the sentence was typed

    @property
    def has_tree(self) -> bool:
        return bool(self.analysis.arcs)


def typed_example(project: Project, text: str) -> Steps[Example]:
    """The text as one sentence, with all that the model in use can say of it."""
    language = yield from project_language(project)
    words = tuple(language.splitter.tokenise(composed(text)))
    if not words:
        raise WorkbenchError("type a sentence that has the construction")
    if len(words) > LONGEST_TYPED:
        raise WorkbenchError(f"an example has at most {LONGEST_TYPED} words; type a shorter one")
    if (suggester := suggester_in_use(project)) is None:
        return Example(words, Analysis(Kind.TAGS_ONLY, (None,) * len(words), None, ()))
    return _parsed(project, suggester, words, PartialTree())


def reattached(project: Project, example: Example, word: int, governor: int | None) -> Example:
    """A typed example, parsed again with the word under this governor.

    Without a governor, the word takes the next likeliest arc after the one that it has.
    """
    suggester = suggester_in_use(project)
    if example.corrections is None or suggester is None or not example.has_tree:
        raise WorkbenchError(
            "only the tree of a typed example is corrected here; correct a line's in Annotate"
        )
    others = example.corrections.without([word])
    if governor is not None:
        return _parsed(project, suggester, example.words, others.attached(word, governor))
    [parse] = suggester.model.parse([example.words], until=max(Level))
    rivals = [r.arc for r in suggester.model.rival_arcs(parse, word, NO_MARKS.with_tree(others))]
    own = example.analysis.arcs[word]
    later = rivals[rivals.index(own) + 1 :] if own in rivals else []
    arc = (later or rivals or [own])[0]
    corrections = others.attached(word, arc.governor).related(word, arc.relation)
    return _parsed(project, suggester, example.words, corrections)


def corpus_example(index: Index, place: int) -> Example:
    """The sentence at this place, read as a search reads it, so that its patterns find it."""
    own = slice(int(index.starts[place]), int(index.starts[place + 1]) - 1)

    def cells(column: Coded) -> Cells:
        return tuple(column.values[code] if code else None for code in column.codes[own].tolist())

    columns = {
        name: cells(index.column(name))
        for name in ("upos", "feats", "relations")
        if not index.lacking([PART_OF[name]])[place]
    }
    words = tuple(index.vocabulary.forms[word] for word in index.words[own].tolist())
    tags = (None,) * len(words) if index.lacking([TAGS])[place] else cells(index.tags)
    governors = _governors(index, own) if "relations" in columns else None
    # A pattern reads lemmas as they are written, and the dictionary's only where there are none.
    lemmas = cells(Coded(index.vocabulary.forms, index.analysis.column("lemmas")))
    lemmas = lemmas if any(lemmas) else cells(index.lemmas)
    return Example(
        words,
        Analysis(Kind.TAGS_ONLY, tags, None, (), lemmas=lemmas, governors=governors, **columns),
    )


def _parsed(
    project: Project, suggester: Suggester, words: tuple[str, ...], corrections: PartialTree
) -> Example:
    [parse] = suggester.model.parse([words], until=max(Level))
    if corrections.governors:
        parse = suggester.model.with_tree(parse, NO_MARKS.with_tree(corrections))
    parse = suggester.retagged(parse)
    analysis = replace(parse, lemmas=parse.lemmas or _lemmas(project, parse))
    return Example(words, analysis, corrections)


def _governors(index: Index, positions: slice) -> Governors:
    distances = index.analysis.column("governors")[positions].tolist()
    return tuple(
        ROOT if distance == AT_ROOT else word + distance if distance else None
        for word, distance in enumerate(distances)
    )


def _lemmas(project: Project, parse: Parse) -> Cells:
    """The dictionary's, which the index also falls back on."""
    dictionary, tagset = lemma_dictionary(project.language), project.tagset
    return tuple(
        dictionary.lemma(word, tagset.upos_of(tag, "") or "", tagset.inflection(tag))
        for word, tag in zip(parse.words, parse.fine_tags, strict=True)
    )
