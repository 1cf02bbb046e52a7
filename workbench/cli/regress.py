"""`hypertag regress`"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli import console, options


def regress(
    table: Annotated[
        Path, typer.Argument(help="CSV, TSV or a workbook with a row a case; - is standard input.")
    ],
    formula: Annotated[str, typer.Argument(help="Such as 'that ~ length + pronoun + (1|verb)'.")],
    format: Literal["text", "json"] = "text",
    sheet: options.SheetOption = "",
    encoding: options.Encoding = "",
) -> None:
    """Fit a logistic or linear regression, with any random intercepts, to a table."""
    from workbench.features.study.regression import tables, views
    from workbench.formats.inputs import Choices, Input

    choices = Choices(sheet=sheet, encoding=encoding)
    name, path = ("standard input", None) if str(table) == "-" else (str(table), table)
    fit, notes = console.run(tables.regress(Input(name, path, choices=choices), formula))
    record = views.as_record(fit, notes)
    if format == "json":
        print(json.dumps(record, ensure_ascii=False, indent=2))
    else:
        print(views.as_text(fit), end="")
    for warning in record["warnings"]:
        console.warn(warning)
