"""Small binary files, made as their formats' specifications describe them."""

import io
import zipfile
from xml.sax.saxutils import escape

_OFFICE = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style", "draw")
)
_SHEETS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return data.getvalue()


def open_document(kind, body, styles=""):
    content = (
        f"<office:document-content {_OFFICE}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "content.xml": content, "META-INF/manifest.xml": "<m/>"})


def word(body, styles=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(
        {
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
        }
    )


def workbook(sheets, more_rows="", merged=()):
    def cell(column, row, value):
        place = f'r="{"ABCDEF"[column]}{row}"'
        if not isinstance(value, str):
            return f"<c {place}><v>{value}</v></c>"
        return f'<c {place} t="inlineStr"><is><t>{escape(value)}</t></is></c>'

    members, listed, relations = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        data = "".join(
            f'<row r="{r}">{"".join(cell(c, r, v) for c, v in enumerate(row) if v != "")}</row>'
            for r, row in enumerate(rows, 1)
        )
        ranges = "".join(f'<mergeCell ref="{each}"/>' for each in merged)
        data = f"<sheetData>{data}{more_rows}</sheetData><mergeCells>{ranges}</mergeCells>"
        sheet = f"<worksheet {_SHEETS}>{data}</worksheet>"
        members[f"xl/worksheets/sheet{n}.xml"] = sheet
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        relations += (
            f'<Relationship Id="r{n}" Type="{_RELATIONS}/worksheet" '
            f'Target="worksheets/sheet{n}.xml"/>'
        )
    book = f'<workbook {_SHEETS} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
    root = f'<Relationship Id="r" Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    members["xl/workbook.xml"] = book
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships {_PACKAGE}>{relations}</Relationships>"
    members["_rels/.rels"] = f"<Relationships {_PACKAGE}>{root}</Relationships>"
    return zipped(members)


def pdf(*pages, filters="", pack=str.encode):
    """A page is a list of lines, each its height, its size and its text, and perhaps its left."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "\n".join(
            f"BT /F {size} Tf {left[0] if left else 50} {y} Td ({text}) Tj ET"
            for y, size, text, *left in lines
        )
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        drawn = pack(drawn).decode("latin-1")
        objects.append(f"<</Length {len(drawn)}/Filter[{filters}]>>\nstream\n{drawn}\nendstream")
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
    return (text + table + end).encode("latin-1")
