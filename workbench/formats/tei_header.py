"""The fields of a document from its TEI header, which describes both a text and its edition."""

from workbench.formats.fields import one_line, tidy
from workbench.formats.markup import Element, name_of, text_of

# What a date may stand in, from the surest sign of when the text was made to the weakest.
_TEXT_DATES = (
    "creation",
    "origin",
    "sent",
    "settingDesc",
    "recording",
    "firstEdition",
    "sourceDesc",
)
_EDITION_DATES = {"publicationStmt", "editionStmt"}
_OTHER_DATES = {
    *("revisionDesc", "encodingDesc", "particDesc", "titleStmt", "seriesStmt", "notesStmt"),
    *("availability", "person", "author", "editor", "respStmt", "org", "received"),
    *("acquisition", "provenance", "additional", "binding", "digitalSource"),
}


def header_fields(header: Element) -> dict[str, str]:
    authors = header.find(".//{*}author/..")
    names = [] if authors is None else map(_name, authors.iterchildren("{*}author"))
    described = {
        "title": text_of(header.find(".//{*}title")),
        "author": "; ".join(filter(None, names)),
        "genre": text_of(header.find(".//{*}classCode")),
    }
    return tidy((described | _dates(header)).items())


def _name(author: Element) -> str:
    """Forenames and surnames may be elements with no space between them."""
    return one_line(" ".join(author.itertext())).replace(" ,", ",")


def _dates(header: Element) -> dict[str, str]:
    ranked, of_edition = [], []
    for element in header.iter("{*}date", "{*}origDate", "{*}creation", "{*}recording"):
        enclosing = [element, *element.iterancestors()]
        places = {*map(name_of, enclosing), *(each.get("type") for each in enclosing)}
        if not (date := _date(element)) or places & _OTHER_DATES:
            continue
        if places & _EDITION_DATES and "sourceDesc" not in places:
            of_edition.append(date)
        else:
            ranks = (rank for rank, name in enumerate(_TEXT_DATES) if name in places)
            ranked.append((next(ranks, len(_TEXT_DATES)), date))
    _, date = min(ranked, key=lambda pair: pair[0], default=(0, ""))
    return {"date": date, "edition_date": next(iter(of_edition), "")}


def _date(element: Element) -> str:
    """The date in its normal form, if it has one. A range is written as in ISO 8601: 1590/1600."""
    if name_of(element) in ("creation", "recording"):  # The BNC dates these, with 0000 for unknown.
        return str(element.get("date", "")).replace("0000", "")
    ends = (
        element.get("from") or element.get("notBefore"),
        element.get("to") or element.get("notAfter"),
    )
    if when := element.get("when") or element.get("when-iso") or element.get("value"):
        return str(when)
    if all(ends):
        return "/".join(dict.fromkeys(ends))
    return text_of(element) or ends[0] or ends[1] or ""
