"""The sentence of a query by example: one that is typed and parsed, or one of the corpus."""

from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.analysis import ROOT, Analysis, Cells, Governors, Kind
from workbench.corpus.checked import TAGS
from workbench.corpus.folding import composed
from workbench.features.study.index import AT_ROOT, PART_OF, Index
from workbench.languages.lemmas import lemma_dictionary
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.services.fields import Coded
from workbench.services.language import project_language
from workbench.services.suggester import suggester_in_use
from workbench.store.project import Project

LONGEST_TYPED = 100  # words


@dataclass(frozen=True)
class Example:
    words: tuple[str, ...]
    analysis: Analysis  # with only what a search can read of it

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
    [parse] = suggester.model.parse([words], until=max(Level))
    parse = suggester.retagged(parse)
    return Example(words, replace(parse, lemmas=parse.lemmas or _lemmas(project, parse)))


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
