"""Coded columns, each with its values and their keys. They belong to the project."""

import string
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.wording import shortened, some_of
from workbench.corpus.folding import composed, fold
from workbench.features.study.tidy import FIXED_COLUMNS
from workbench.features.study.variables.definition import fits_a_formula, short_name
from workbench.features.study.variables.whole_hit import OF_THE_WHOLE_HIT
from workbench.formats.fields import as_stored
from workbench.reporting.figures import Column, Table
from workbench.services.fields import Fields
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.schema import OWN

KEYS = string.ascii_lowercase + "1234567890"
DISCARD_COLUMN = "discard"
_KEY = "coded columns"
_LONGEST = 60  # of a name or a value


@dataclass(frozen=True)
class CodedColumn:
    name: str
    keys: Mapping[str, str]  # the key of each value, in the values' order
    about: str = ""  # the named part that it describes, if it is not the whole hit

    @classmethod
    def of(cls, name: str, values: Iterable[tuple[str, str]], about: str = "") -> "CodedColumn":
        """From values and keys as they were typed. A value without a key gets a free one."""
        typed = [(as_stored(value), key.strip().lower()) for value, key in values]
        typed = [(value, key) for value, key in typed if value]
        _check_values(typed)
        keys = with_free_keys([value for value, _ in typed], [key for _, key in typed])
        return cls(_checked_name(name), dict(zip(dict(typed), keys, strict=True)), about)

    def value_of(self, key: str) -> str | None:
        return next((value for value, own in self.keys.items() if own == key), None)


def with_free_keys(values: Sequence[str], keys: Sequence[str]) -> list[str]:
    """Each empty key is replaced by the first letter of its value that is free, or by a digit."""
    given = list(keys)
    for place, value in enumerate(values):
        if value and not given[place]:
            free = (key for key in value.lower() + KEYS[26:] + KEYS if key not in given)
            given[place] = next((key for key in free if key in KEYS), "")
    return given


def coded_columns(project: Project) -> dict[str, CodedColumn]:
    with project.database.decoding():
        return {data["name"]: CodedColumn(**data) for data in project.values.get(_KEY) or ()}


def find_column(project: Project, name: str) -> CodedColumn:
    columns = coded_columns(project)
    if composed(name) not in columns:
        known = f"it has {', '.join(columns)}" if columns else "add one first"
        raise WorkbenchError(f"the project has no coded column “{name}”; {known}")
    return columns[composed(name)]


def save_column(
    project: Project, column: CodedColumn, former: str = "", renamed: Mapping[str, str] = {}
) -> None:
    """Add a column, or put it in place of the column `former`.

    Its codes follow: `renamed` gives the new spelling of any old value, which merges two if they
    get the same. A value that a hit has cannot be taken away.
    """
    with project.history.edit("Edit column" if former else "Add column", Topic.CODES):
        columns = coded_columns(project)
        if column.name != former:
            _require_free(project, column.name, columns.keys() - {former})
        if former:
            coders = (OWN, *project.codes.coders())
            used = {code.value for coder in coders for code in project.codes.of([former], coder)}
            if gone := sorted(v for v in used if renamed.get(v, v) not in column.keys):
                raise WorkbenchError(
                    f"hits are coded {some_of(gone)}; keep that value, or give them another first"
                )
            project.codes.rename(former, column.name, renamed)
        _store(project, (columns | {former or column.name: column}).values())


def add_values(project: Project, name: str, values: Iterable[tuple[str, str]], about: str) -> None:
    """Add a column or, if there is one of that name, give it these values and keys as well."""
    if (old := coded_columns(project).get(composed(name))) is None:
        save_column(project, CodedColumn.of(name, values, about))
        return
    given = [(as_stored(value), key) for value, key in values]
    keys = dict(old.keys) | {value: key or old.keys.get(value, "") for value, key in given}
    wider = CodedColumn.of(old.name, keys.items())
    save_column(project, replace(wider, about=about or old.about), old.name)


def delete_column(project: Project, name: str) -> None:
    """Its codes go with it, whoever made them."""
    with project.history.edit("Delete column", Topic.CODES):
        gone = find_column(project, name)
        project.codes.remove(gone.name)
        _store(project, (own for own in coded_columns(project).values() if own != gone))


def column_table(project: Project) -> Table:
    """A row for each value, with the number of hits that the project's own coder gave it."""
    columns = coded_columns(project)
    counts = Counter((code.variable, code.value) for code in project.codes.of(columns))
    rows = [
        (name, value, key, counts[name, value])
        for name, column in columns.items()
        for value, key in column.keys.items()
    ]
    headings = [Column("Column"), Column("Value"), Column("Key"), Column("Hits", 0)]
    coders = ", ".join(project.codes.coders())
    return Table("Coded columns", headings, rows, coders and f"Other coders: {coders}.")


def _store(project: Project, columns: Iterable[CodedColumn]) -> None:
    project.values.put(_KEY, list(map(asdict, columns)))


def _checked_name(typed: str) -> str:
    if not (name := as_stored(typed)):
        raise WorkbenchError("give the column a name")
    if len(name) > _LONGEST:
        raise WorkbenchError(f"a column's name has at most {_LONGEST} characters")
    if not fits_a_formula(name):
        raise WorkbenchError(
            f"“{name}” could not stand in a model's formula; call the column {short_name(name)}"
        )
    return name


def _check_values(typed: Sequence[tuple[str, str]]) -> None:
    if not typed:
        raise WorkbenchError("give the column at least one value")
    if len(typed) > len(KEYS):
        raise WorkbenchError(f"a column has at most {len(KEYS)} values, since each needs a key")
    for place, (value, key) in enumerate(typed):
        if len(value) > _LONGEST:
            raise WorkbenchError(f"“{shortened(value, 30)}” has more than {_LONGEST} characters")
        if key and key not in list(KEYS):
            raise WorkbenchError(f"a key is one letter from a to z or one digit, not “{key}”")
        for earlier, its_key in typed[:place]:
            if earlier.casefold() == value.casefold():  # A spreadsheet changes the case unasked.
                raise WorkbenchError(f"the value “{value}” is there twice")
            if key and key == its_key:
                raise WorkbenchError(f"“{earlier}” and “{value}” both have the key {key}")


def _require_free(project: Project, name: str, columns: Collection[str]) -> None:
    """A column is found by its name among the variables, and among a table's headings."""
    holders = {
        "a coded column": columns,
        "a field": Fields(project).names,
        "a column of the tidy table": (*FIXED_COLUMNS, DISCARD_COLUMN, *OF_THE_WHOLE_HIT),
    }
    for holder, names in holders.items():
        if fold(name) in map(fold, names):
            raise WorkbenchError(f"there is {holder} called “{name}” already; choose another name")
