"""A paragraph of method, as far as the hits: what was searched, kept and coded."""

from workbench.core.wording import counted, listed
from workbench.features.study.coding.agreement import coder_agreement
from workbench.features.study.hits import Hits
from workbench.features.study.summary import model_name
from workbench.services.fields import NO_VALUE
from workbench.store.project import Project


def method_of_search(project: Project, hits: Hits) -> str:
    found = (
        hits.coding.attrition if hits.coding else f"The query found {counted(len(hits), 'hit')}."
    )
    return " ".join([_corpus(hits), *_analyses(hits), str(found), *_coding(project, hits)])


def rests_on_parses(hits: Hits) -> bool:
    return hits.index.layer is not None and not hits.index.checked(hits.reads)[hits.scope].all()


def _corpus(hits: Hits) -> str:
    documents = len(set(hits.index.fields.documents.codes[hits.scope].tolist()))
    tokens = counted(int(hits.tokens_searched.sum()), "token")
    size = f"{counted(int(hits.scope.sum()))} ({tokens}) in {counted(documents, 'document')}"
    return f"The search covered {size}."


def _analyses(hits: Hits) -> list[str]:
    """A query of words alone reads none."""
    if not hits.reads:
        return []
    if not rests_on_parses(hits):
        return ["It read checked analyses only."]
    parser = f"the parses of “{model_name(hits.index)}”"
    if checked := int(hits.index.checked(hits.reads)[hits.scope].sum()):
        return [f"It read the checked analyses of {counted(checked)}, and elsewhere {parser}."]
    return [f"It read {parser}, none of which had been checked."]


def _coding(project: Project, hits: Hits) -> list[str]:
    """Each column in which a hit has a code, and how far each second coder agrees in it."""
    if hits.coding is None:
        return []
    agreements = [coder_agreement(project, coder, hits) for coder in project.codes.coders()]
    sentences = []
    for name in hits.coding.in_use:
        codes = hits.coding.columns[name]
        if not (count := len(hits) - int(codes.having(NO_VALUE).sum())):
            continue
        values = listed([f"“{value}”" for value in codes.values if value != NO_VALUE], "or")
        sentences.append(f"The variable {name} was coded in {counted(count, 'hit')}, as {values}.")
        for own in (each for agreement in agreements for each in agreement.columns):
            if own.column == name and own.hits:
                kappa = "" if own.kappa is None else f", Cohen's kappa {own.kappa:z.2f}"
                sentences.append(
                    f"A second coder coded {own.hits:,} of these, and agrees with the final code "
                    f"in {own.agreed:,} ({own.agreed / own.hits:.1%}{kappa})."
                )
    return sentences
