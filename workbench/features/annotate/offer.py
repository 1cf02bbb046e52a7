"""Another parser's analysis of a sentence, as a suggestion to the annotator."""

from dataclasses import replace
from typing import NamedTuple

from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Sentence
from workbench.models.parse import Parse
from workbench.store.parses import ParsedLayer
from workbench.store.project import Project


class Offer(NamedTuple):
    parser: str
    parse: Parse

    def has_subject_at(self, marks: Marks) -> bool:
        """Whether it places the main subject, or its absence, as the marks allow."""
        theirs = Marks.of(self.parse.subject, self.parse.head)
        pairs = (marks.start, theirs.start), (marks.end, theirs.end), (marks.head, theirs.head)
        fits = all(own in (None, other) for own, other in pairs)
        says_where = self.parse.subject or self.parse.kind is not Kind.TAGS_ONLY
        return fits and bool(says_where) and (theirs.no_subject or not marks.no_subject)


def offer_for(project: Project, sentence: Sentence, has_model: bool) -> Offer | None:
    """That of the parser which the user has chosen or, without a model, of any imported one."""
    parses = project.parses
    layer = parses.chosen() or (None if has_model else next(iter(parses.imported()), None))
    return _offer(project, layer, sentence) if layer else None


def every_offer(project: Project, sentence: Sentence) -> tuple[Offer, ...]:
    offers = (_offer(project, layer, sentence) for layer in project.parses.imported())
    return tuple(offer for offer in offers if offer)


def _offer(project: Project, layer: ParsedLayer, sentence: Sentence) -> Offer | None:
    if (parse := project.parses.of(layer, [sentence])[0]) is None:
        return None
    tagset = project.tagset
    if not (
        {None, *tagset.names} >= {*parse.tags}
        and {None, *tagset.fine_names} >= {*(parse.fine_tags or ())}
    ):
        # The tagset has changed since the import.
        tags = tuple(tag if tag in tagset.names else None for tag in parse.tags)
        parse = replace(parse, tags=tags, fine_tags=(None,) * len(tags))  # type: ignore[arg-type]
    return Offer(layer.model, parse)
