"""TEI, the BNC and other XML corpora. `<s>` is a sentence and `<w>` a word; no header is text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from workbench.corpus.alignment import multiword_offsets
from workbench.corpus.sentence import Metadata, Sentence
from workbench.formats import fields
from workbench.formats.columns import word_rows
from workbench.formats.columns.word_rows import GLUED
from workbench.formats.context import Context
from workbench.formats.fields import SENTENCE_ID, SPEAKER, one_line
from workbench.formats.interface import Format
from workbench.formats.markup import Element, attributes, name_of, parse_xml, text_of
from workbench.formats.records import NumberedLine
from workbench.formats.tei_header import header_fields
from workbench.languages.english.word_list import word_set

_OPENING = re.compile(r"<(?:\?xml|!DOCTYPE|!--|[A-Za-z][\w.:-]*(?:\s+[\w:.-]+=.*|\s*>|$))")
_DOCUMENTS = word_set("TEI TEI.2 bncDoc doc document article text")
_HEADERS = word_set("teiHeader header metadata")
_SENTENCES, _WORDS = word_set("s sentence"), word_set("w c pc tok token word")
_BLOCKS = (
    _DOCUMENTS
    | _SENTENCES
    | word_set(
        "p u ab head sp lg item cell div div1 div2 div3 trailer opener closer byline dateline "
        "titlePart paragraph utterance salute signed postscript"
    )
)
_NOT_TEXT = _HEADERS | word_set(
    "note fw del gap speaker stage desc figDesc vocal kinesic incident event pause shift rdg "
    "wit witDetail listApp listWit listPerson metamark index interp interpGrp rt "
    "facsimile standOff castList label spanGrp linkGrp fs timeline formula surplus"
)
_TAG_ATTRIBUTES = ("c5", "c7", "xpos", "pos", "postag", "tag", "type", "ana")
_SPACES = word_set("lb pb cb l space")
_EDITORS_READINGS = word_set("corr reg expan ex supplied")
# The first word of a contraction has its written form, and the number of its words.
_WRITTEN, _LENGTH = "written form", "length"
_JOINED = "\0"  # stands for a line break inside a word

Piece = str | Element


def looks_like(lines: Sequence[str]) -> bool:
    return bool(_OPENING.match(lines[0])) and any("</" in line for line in lines)


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    root = parse_xml(context.whole_text(lines), context.file)
    known = _SENTENCES | _WORDS | word_set("p u teiHeader")
    if context.choices.text_in or known.isdisjoint(map(name_of, root.iter())):
        return _records(root, context)
    return _Corpus(root, context).block(root, {})


class _Corpus:
    def __init__(self, root: Element, context: Context) -> None:
        self._context = context
        self._several = sum(map(_is_document, root.iter())) > 1

    def block(self, element: Element, inherited: Metadata) -> Iterator[Sentence]:
        if _is_document(element):
            self._enter(element)
        metadata = {**inherited, **_fields(element)}
        run: list[Piece] = []
        for piece in _pieces(element):
            if isinstance(piece, str) or _is_word(piece):
                run.append(piece)
            else:
                yield from self._run(run, element, metadata)
                yield from self.block(piece, metadata)
                run = []
        yield from self._run(run, element, metadata)

    def _enter(self, document: Element) -> None:
        found = attributes(document)
        name = found.pop("id", "")
        for child in document:
            if name_of(child) in _HEADERS:
                found |= header_fields(child)
            elif name_of(child) in ("wtext", "stext", "text"):
                found |= attributes(child)
        if self._several:
            self._context.start_document(name)
        self._context.describe_document({k: v for k, v in found.items() if k != "schemaLocation"})

    def _run(self, run: Sequence[Piece], block: Element, metadata: Metadata) -> Iterator[Sentence]:
        """The sentences of the text and words between two blocks."""
        context, is_sentence = self._context, name_of(block) in _SENTENCES
        text = _text(run)
        if not any(name_of(each) not in ("c", "pc") for each in run if not isinstance(each, str)):
            if not text:
                return
            if is_sentence:
                with context.sentence_at(block.sourceline):
                    yield context.one_sentence(text, metadata)
            else:
                yield from context.sentences(block.sourceline, text, metadata)
            return
        rows: list[dict[str, str]] = []
        for piece in run:
            if rows and not isinstance(piece, str) and piece.get("join") in ("left", "both"):
                rows[-1][GLUED] = "glued"
            rows += self._rows(piece)
        sentences: list[Sequence[word_rows.WordRow]] = [rows] if rows else []
        for each in sentences if is_sentence else word_rows.split_at_stops(rows):
            with context.sentence_at(block.sourceline):
                is_written = each is rows and " " in text and not re.search(r"\w [.,]", text)
                yield _sentence(each, text if is_written else "", metadata, context)

    def _rows(self, piece: Piece) -> list[dict[str, str]]:
        if isinstance(piece, str):
            words = self._context.tokenise(piece.replace(_JOINED, "")) if piece.strip() else ()
            return [{"FORM": word} for word in words]
        if not (word := _text([piece]) or piece.get("word") or piece.get("form")):
            return []
        # The words of a contraction are empty elements in it, as in ParlaMint and TEITOK.
        parts = list(piece.iterchildren("{*}w", "{*}dtok"))
        forms = [part.get("norm") or part.get("form") or part.get("lemma") for part in parts]
        if parts and all(forms):
            rows = list(map(_row, parts, forms))
            rows[0] |= {_WRITTEN: word, _LENGTH: str(len(rows))}
        else:
            rows = [_row(piece, word)]
        if piece.get("join") in ("right", "both"):
            rows[-1][GLUED] = "glued"
        return rows


def _row(element: Element, word: str) -> dict[str, str]:
    given = attributes(element)
    lemma, description = given.get("lemma") or given.get("hw"), given.get("msd", "")
    row = {
        "FORM": word,
        "LEMMA": None if lemma == "--" else lemma,  # TIGER's mark for none
        "UPOS": given.get("upos") or "".join(re.findall(r"UPosTag=(\w+)", description)),
        "XPOS": next(filter(None, map(given.get, _TAG_ATTRIBUTES)), "").lstrip("#"),
        "FEATS": given.get("feats") or "|".join(re.findall(r"\b(?!UPos)\w+=[\w,]+", description)),
    }
    return fields.tidy(row.items())


def _sentence(
    rows: Sequence[word_rows.WordRow], text: str, metadata: Metadata, context: Context
) -> Sentence:
    """Where words have `join`, that tells the spacing, and the file's own is only layout."""
    tokens = [
        (at, at + int(row[_LENGTH]), row[_WRITTEN]) for at, row in enumerate(rows) if _LENGTH in row
    ]
    if (tokens and not text) or any(GLUED in row for row in rows):
        spaced = [(row["FORM"], "" if GLUED in row else " ") for row in rows]
        for first, end, written in reversed(tokens):
            spaced[first:end] = [(written, spaced[first:end][-1][1])]
        text = "".join(map("".join, spaced)).strip()
    offsets = multiword_offsets(text, [row["FORM"] for row in rows], tokens) if tokens else None
    rows = [{k: v for k, v in row.items() if k not in (_WRITTEN, _LENGTH)} for row in rows]
    return word_rows.sentence(rows, context, metadata, text, offsets)


def _text(run: Iterable[Piece]) -> str:
    def written(piece: Piece) -> str:
        return piece if isinstance(piece, str) else "".join(map(written, _pieces(piece)))

    text = "".join(map(written, run))
    return one_line(re.sub(rf"-?\s*{_JOINED}\s*", "", text) if _JOINED in text else text)


def _is_word(element: Element) -> bool:
    """TIGER's `<t word="…"/>` is one, but a `<t>` that holds text is not."""
    name = name_of(element)
    return name in _WORDS or (name == "t" and "word" in element.attrib)


def _is_tiger_header(element: Element) -> bool:
    """In TEI, `<head>` is a heading."""
    return name_of(element) == "head" and any(name_of(e) in ("meta", "annotation") for e in element)


def _is_document(element: Element) -> bool:
    """TEI's `<text>` lies in a document, and CWB's is one."""
    name = name_of(element)
    if name == "text" and any(name_of(each) in _DOCUMENTS for each in element.iterancestors()):
        return False
    return name in _DOCUMENTS


def _fields(block: Element) -> dict[str, str]:
    name, found = name_of(block), attributes(block)
    if name.startswith("div"):
        return fields.tidy([("division", found.get("type"))])
    if name not in _SENTENCES and name not in ("u", "sp", "utterance", "p"):
        return {}
    who = found.pop("who", "").replace("#", "") or text_of(block.find("{*}speaker")).rstrip(".:")
    number = found.pop("id", None) or found.pop("n", None)
    own = {SPEAKER: who, SENTENCE_ID: number if name in _SENTENCES else None}
    return fields.tidy((found | fields.tidy(own.items())).items())


def _pieces(element: Element) -> Iterator[Piece]:
    """The text, words and blocks in it. Of several readings, one is the text."""
    name = name_of(element)
    if name in ("choice", "app", "rdgGrp", "subst") and len(element):
        for reading in _readings(element):  # The spaces between readings are only layout.
            is_wrapper = name_of(reading) == "rdg"
            yield from _pieces(reading) if is_wrapper else _child_pieces(reading)
        return
    yield element.text or ""
    for child in element:
        yield from _child_pieces(child)
        yield child.tail or ""


def _child_pieces(child: Element) -> Iterator[Piece]:
    name, parent = name_of(child), name_of(child.getparent())
    if _is_tiger_header(child) or (name, parent) == ("am", "expan"):
        return
    if _is_block(child) or (_is_word(child) and not any(map(text_of, child.iterfind("{*}w")))):
        yield child
    elif name not in _NOT_TEXT or (name, parent) == ("del", "restore"):
        yield "" if name not in _SPACES else _JOINED if child.get("break") == "no" else " "
        yield from _pieces(child)


def _is_block(element: Element) -> bool:
    """`<seg>` is one where an utterance is wholly divided into them, as into paragraphs."""
    if (name := name_of(element)) != "seg":
        return name in _BLOCKS
    parent = element.getparent()
    return name_of(parent) == "u" and not f"{parent.text or ''}{element.tail or ''}".strip()


def _readings(element: Element) -> list[Element]:
    """The children that are the text: the editor's reading, or else the first."""
    name = name_of(element)
    if name == "subst":
        return list(element)
    if name == "choice":
        return [next((e for e in element if name_of(e) in _EDITORS_READINGS), element[0])]
    if "from" in element.attrib:  # Its lemma already stands in the text that it points to.
        return []
    lemmas = element.findall("{*}lem") or element.findall("{*}rdgGrp/{*}lem")
    return (lemmas or list(element.iterchildren("{*}rdg", "{*}rdgGrp")))[:1]


def _records(root: Element, context: Context) -> Iterator[Sentence]:
    """XML of another kind: one element holds the text, and those beside it are its fields."""
    words = Counter[str]()
    for element in root.iter():
        own_text = " ".join([element.text or "", *(child.tail or "" for child in element)])
        words[name_of(element)] += fields.word_count(own_text)
    possible = [name for name, count in words.most_common() if count]
    if not (names := context.chosen("text_in", "element", list(words))) and not possible:
        return
    rivals = (
        [] if names else [name for name in possible[1:] if 3 * words[name] > words[possible[0]]]
    )
    names = names or possible[:1]
    doubt = f"the element “{names[0]}” is read as the text, and not “{', '.join(rivals)}”"
    context.guess("text_in", names[0], possible, doubt if rivals else "")
    for parent in root.iter():
        if texts := [each for each in parent if name_of(each) in names]:
            beside = (
                (name_of(e), e.text) for e in parent if name_of(e) not in names and not len(e)
            )
            shared, _ = fields.by_owner([*attributes(parent).items(), *beside])
            for each in texts:
                metadata = shared | fields.tidy(attributes(each).items())
                yield from context.sentences(each.sourceline, text_of(each), metadata)


FORMAT = Format("TEI, BNC or other XML", ".xml .tei", read, looks_like=looks_like)
