"""The sentences of a table's row, with the analysis and the fields of its other cells."""

from collections.abc import Iterator, Sequence

from workbench.corpus.alignment import written_forms
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import GIVEN_WORDS, Annotation, Metadata, Sentence
from workbench.corpus.spans import SUBJECT, Span
from workbench.formats import json_values, multiword_fields, span_fields, tokens
from workbench.formats.context import (
    OUR_PARSER,
    UNANNOTATED,
    Context,
    WordTags,
    check_length,
    excerpt,
    implied_kind,
    named_kind,
)
from workbench.formats.documents.html import cell_sentences, without_markup
from workbench.formats.fields import by_owner, named_document
from workbench.formats.tables.cells import MERGED, unprotected
from workbench.formats.tables.layout import SENTENCE, TEXT, Layout

_PLACES = {"subject": (SENTENCE, "subject_start"), "head": ("subject", "head_index")}


def row_sentences(row: Sequence[str], layout: Layout, context: Context) -> Iterator[Sentence]:
    if "".join(row[layout.sentence_column :][:1]).startswith(MERGED):
        context.warn_once("a sentence that is merged over rows is read once, with its first row")
        return
    cells = {name: unprotected(row[at]) for name, at in layout.columns.items() if at < len(row)}
    spare = ((at, cell) for at, cell in enumerate(row) if at not in layout.columns.values())
    metadata, of_document = by_owner((layout.title(at), unprotected(cell)) for at, cell in spare)
    if "subject_start" in cells and "gamma" in layout.titles:
        context.made_by(OUR_PARSER)
    context.enter_document(cells["document"] if "document" in cells else named_document(metadata))
    context.describe_document(of_document)
    if not (text := cells.get(SENTENCE) or cells.get(TEXT)):
        if any(map(str.strip, row)):
            context.warn(context.line, "the row has no sentence")
    elif TEXT in cells and not any(map(cells.get, ("subject", "words", "spans"))):
        written = row[layout.sentence_column]
        yield from cell_sentences(text if written[0] == "'" else written, metadata, context)
    else:
        text = text if cells.get("words") else without_markup(text, context)
        yield _sentence(text, cells, metadata, context)


def _sentence(text: str, cells: dict[str, str], metadata: Metadata, context: Context) -> Sentence:
    check_length(len(text))
    listed = _listed_words(text, cells, context)
    words, offsets = listed or context.language.splitter.split(text)
    given = list(map(tokens.unescape_tag, cells.get("tags", "").split()))
    if given and len(given) != len(words):
        context.warn(context.line, f"{len(given)} tags do not fit {len(words)} words; none is read")
    tags = context.translate(words, given) if len(given) == len(words) else [None] * len(words)
    lemmas = [tokens.unescape(lemma) for lemma in tokens.split(cells.get("lemmas", ""))]
    known = [
        None if each == tokens.NO_TAG else each for each in lemmas if len(lemmas) == len(words)
    ]
    annotation = _annotation(words, tags, cells, context)
    source = GIVEN_WORDS if listed else None
    return context.sentence(words, annotation, text, source, metadata, known, offsets)


def _listed_words(
    text: str, cells: dict[str, str], context: Context
) -> tuple[Sequence[str], tuple[Span, ...] | None] | None:
    """The words that the row lists, if they will do, and their offsets for multiword tokens."""
    if words := [tokens.unescape(word) for word in tokens.split(cells.get("words", ""))]:
        listed = json_values.load(cells.get(multiword_fields.KEY) or "[]")
        multiword = multiword_fields.from_json(listed)
        offsets = multiword_fields.offsets(text, words, multiword, context)
        spelled = "".join(written_forms(words, multiword)[0])
        if (offsets and not multiword) or spelled.replace(" ", "") == text.replace(" ", ""):
            return words, offsets
        # Tags and places count the words, so an annotated row keeps them.
        taken = "words" if cells.get("kind") else SENTENCE
        message = f"“words” and “sentence” differ, and “{taken}” is read"
        if context.language.is_english:
            context.warn(context.line, message)
        else:  # Multiword tokens that are not listed make them differ in many rows.
            context.warn_once(message)
        if taken == "words":
            return words, offsets
    return None


def _annotation(
    words: Sequence[str], tags: WordTags, cells: dict[str, str], context: Context
) -> Annotation | None:
    subject = _locate("subject", cells, words, (0, len(words)), context)
    named = cells.get("kind", "")
    stated = named_kind(named) if named.lower() not in ("", UNANNOTATED) else None
    spans = span_fields.spans_from_json(json_values.load(cells.get("spans") or "[]"))
    checked = span_fields.label_list(cells.get("checked", ""))
    if cells.get("spans") and "checked" not in cells:
        checked = span_fields.AS_IN_FILE
    if "subject" in cells:  # It is the easier to edit, so it overrules the main subject of `spans`.
        spans = tuple(each for each in spans if not each.is_main_subject)
    elif cells.get("spans"):
        return context.annotation(stated or Kind.TAGS_ONLY, tags, spans=spans, checked=checked)
    if not subject and (cells.get("subject") or not stated) and not spans:
        return context.tags_only(tags)
    if not subject and cells.get("subject"):  # It has a subject, but nobody knows where.
        return context.annotation(Kind.TAGS_ONLY, tags, spans=spans, checked=checked - {SUBJECT})
    head = subject and _locate("head", cells, words, subject, context)
    if not cells.get("head") and not stated and subject and subject[1] - subject[0] == 1:
        head = subject
    contradicted = (Kind.NO_SUBJECT, Kind.TAGS_ONLY) if subject else (Kind.DECLARATIVE,)
    kind = stated if stated and stated not in contradicted else implied_kind(words, subject)
    return context.annotation(kind, tags, subject, head and head[0], (), spans, checked)


def _locate(
    part: str, cells: dict[str, str], words: Sequence[str], within: Span, context: Context
) -> Span | None:
    """The span of the subject's or head's words. Of several, their index or letter case picks."""
    if not (phrase := cells.get(part, "")):
        return None
    whole, place = _PLACES[part]
    spans = _occurrences(phrase, words, within)
    placed = [span for span in spans if str(span[0]) == cells.get(place, "").removesuffix(".0")]
    exact = [span for span in spans if "".join(words[slice(*span)]) == phrase.replace(" ", "")]
    spans, quoted = placed or exact or spans, f"the {part} “{excerpt(phrase)}”"
    if len(spans) == 1:
        return spans[0]
    if spans:
        starts = " or ".join(str(first) for first, _ in spans[:5])
        context.warn(
            context.line,
            f"{quoted} is in the {whole} {len(spans)} times, so it is not marked; mark it in "
            f"Annotate, or put {starts} (the number of words before it) in a column “{place}”",
        )
    else:
        context.warn(context.line, f"{quoted} is not in the {whole}, so it is not marked")
    return None


def _occurrences(phrase: str, words: Sequence[str], within: Span) -> list[Span]:
    sought, found = phrase.replace(" ", "").casefold(), []
    first, last = within
    spelled = [word.replace(" ", "").casefold() for word in words]
    for start in range(first, last):
        end, at = start, 0
        while end < last and sought.startswith(spelled[end], at):
            end, at = end + 1, at + len(spelled[end])
        if sought and at == len(sought):
            found.append((start, end))
    return found
