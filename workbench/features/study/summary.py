"""A search in words: how much it found, what it read, and what it could not."""

from dataclasses import asdict

import numpy as np

from workbench.core.wording import counted, listed
from workbench.corpus.checked import MAIN_SUBJECT, TAGS
from workbench.corpus.spans import SUBJECT
from workbench.features.study.hits import Hits
from workbench.features.study.index import FINE_TAGS, PART_OF, TREES, Index
from workbench.services.parsed_layer import model_replaced
from workbench.store.project import Project

MILLION = 1_000_000
_OF_WHOLE_TREES = {TREES, PART_OF["upos"], PART_OF["feats"]}
_PART_NAMES = {
    TAGS: "tags",
    FINE_TAGS: "fine tags",
    MAIN_SUBJECT: "the main subject",
    PART_OF["upos"]: "UPOS",
    PART_OF["xpos"]: "XPOS",
    PART_OF["feats"]: "features",
    PART_OF["relations"]: "trees",
}


def extent(hits: Hits) -> str:
    """How much was found, as in “120 hits · 4,211.0 per million tokens · in 12 of 30 documents”."""
    documents, words = hits.index.fields.documents.codes, int(hits.tokens_searched.sum())
    having, searched = (len(np.unique(documents[each])) for each in (hits.sentences, hits.scope))
    rate = len(hits) * MILLION / (words or 1) / hits.share_drawn
    steps = hits.coding.attrition.brief() if hits.coding else ""
    return (
        f"{counted(len(hits), 'hit')}{steps and f' ({steps})'} · {rate:,.1f} per million "
        f"tokens · in {having:,} of {counted(searched, 'document')}"
    )


def provenance(hits: Hits) -> str:
    """What the hits rest on, as in “80 checked, 40 parsed”. A query of words gives nothing."""
    counts = [f"{count:,} {source}" for source, count in hits.source_counts().items()]
    if not hits.reads or not counts:
        return ""
    uses_model = hits.index.layer and not hits.index.checked(hits.reads)[hits.sentences].all()
    return ", ".join(counts) + (f" (model: {model_name(hits.index)})" if uses_model else "")


def overview(hits: Hits) -> str:
    return " · ".join(filter(None, (extent(hits), provenance(hits), hits.hint)))


def model_name(index: Index) -> str:
    return index.layer.model if index.layer else "none"


def why_analyse(project: Project, hits: Hits) -> str:
    """Says what analysing the corpus would bring to the counts, or is empty."""
    return unanalysed(hits) or _outdated(project, hits)


def analysing_helps(hits: Hits) -> bool:
    """No model gives XPOS, so a sentence that lacks it stays without it."""
    return not (hits.index.lacking(hits.reads & {PART_OF["xpos"]}) & hits.asked).any()


def _outdated(project: Project, hits: Hits) -> str:
    layer, now = hits.index.layer, asdict(project.stamp)
    if layer is None or hits.index.checked(hits.reads)[hits.scope].all():
        return ""
    changed = [p for p in ("rules", "lexicon") if layer.stamp.get(p, now[p]) != now[p]]
    if model_replaced(project, layer):
        changed.insert(0, "model in use")
    return f"The parses were made before the {' and the '.join(changed)} changed" if changed else ""


def unanalysed(hits: Hits) -> str:
    """Says which sentences were left out for lack of what the query reads, or is empty."""
    index = hits.index
    if not (count := int((hits.asked & ~hits.scope).sum())):
        return ""
    missing = {part for part in hits.reads if (index.lacking([part]) & hits.asked).any()}
    message = (
        f"{count:,} of {counted(int(hits.asked.sum()), 'sentence')} "
        f"{'is' if count == 1 else 'are'} left out of the hits and the tokens, "
        f"with no analysis of {parts_in_words(missing)}"
    )
    if TAGS in missing and (gone := set(index.tag_names[1:]) - set(index.tagset.coarse)):
        message += f" (the parses have tags that the tagset no longer has, such as {min(gone)})"
    if index.layer and missing & _OF_WHOLE_TREES and not index.is_parsed_for(TREES):
        message += (
            ". The last analysis gave no trees. If the model has none to give, import a treebank "
            "and train it on trees"
        )
    return message


def parts_in_words(parts: frozenset[str] | set[str]) -> str:
    implied = {SUBJECT: MAIN_SUBJECT, FINE_TAGS: TAGS}
    named = sorted(parts - {implied.get(part) for part in parts})
    return listed([_PART_NAMES.get(part, f"“{part}” spans") for part in named])
