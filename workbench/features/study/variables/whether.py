"""Whether a further tree pattern holds of each hit, with the hit's names bound."""

import itertools
import re

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.study.hits import Hits
from workbench.features.study.queries import request as r
from workbench.features.study.queries.grew import parse_request
from workbench.features.study.queries.grew_text import is_tree_pattern
from workbench.features.study.queries.query import pointing_into
from workbench.features.study.queries.tree_matcher import ABSENT, holding, tree_terms
from workbench.features.study.queries.tree_terms import TreeTerms
from workbench.features.study.variables.variable import Kind, Values, Variable

_WHETHER = re.compile(r"whether\s*\{(.*)\}", re.DOTALL)


def is_further_pattern(text: str) -> bool:
    """Whether a variable is written as `whether { … }`, or as blocks of a tree pattern."""
    return is_tree_pattern(text) or _WHETHER.fullmatch(text) is not None


def whether(hits: Hits, pattern: str) -> Variable:
    """`pattern` is `whether { … }`, or blocks such as `with { … } without { … }`.

    It has no value for a hit that lacks what the pattern reads, or a word that it names.
    """
    text = inner[1] if (inner := _WHETHER.fullmatch(pattern)) else pattern
    if not is_tree_pattern(text):
        text = f"with {{{text}\n}}" if "%" in text else f"with {{{text}}}"
    # An arc's ends need names, which no pattern can spell and which may be any word.
    ends = {arc: (f"{arc} from{r.MAY_COINCIDE}", f"{arc} to{r.MAY_COINCIDE}") for arc in hits.arcs}
    with pointing_into(text):
        request = parse_request(text, hits.parts, ends)
        checked = TreeTerms(hits.index)
        checked.check(request)  # The window finds variables on its own thread, to list them.
    reads = tuple(checked.parts)
    named = {word for clause in request.clauses for word in r.words_of(clause)}
    # Otherwise a misspelt name, or one of an earlier query, would match anywhere in the sentence.
    if named and named.isdisjoint(itertools.chain(hits.parts, *ends.values())):
        raise _unattached(hits, min(named))

    def of(hits: Hits) -> Values:
        index, words = hits.index, dict(hits.parts)
        known = ~index.lacking(reads)[hits.sentences]
        for arc, (governor, dependant) in ends.items():
            words[governor], words[dependant] = index.governors(hits.arcs[arc]), hits.arcs[arc]
        if not is_tree_pattern(hits.query):  # There, a name without a word is the anchor.
            for name in named & words.keys():
                known &= words[name] != ABSENT
        terms = finish(tree_terms(index, request))
        return Values.of_flags(finish(holding(index, request, terms, hits.sentences, words)), known)

    return Variable(pattern, pattern, Kind.YES_OR_NO, of, reads)


def _unattached(hits: Hits, example: str) -> WorkbenchError:
    names = ", ".join([*hits.parts, *hits.arcs])
    advice = f"use one of {names}" if names else f'name one in the query, as in {example}:"word"'
    return WorkbenchError(f"the further pattern names no word of the hit; {advice}")
