"""Coding from a script, as `workbench.coding` gives it."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from workbench.core.steps import finish
from workbench.features.study.coding.agreement import coder_agreement
from workbench.features.study.coding.columns import add_values, coded_columns, delete_column
from workbench.features.study.coding.edits import set_code, set_discarded
from workbench.features.study.coding.lost import carry_over, lost_hits, lost_records
from workbench.features.study.coding.sheet_writing import save_sheet
from workbench.features.study.coding.sheets import import_codes, places_of_ids
from workbench.features.study.coding.sifting import Sifted
from workbench.features.study.running import chosen_study, run_study
from workbench.features.study.studies import Study
from workbench.features.study.tidy import tidy_rows
from workbench.formats.inputs import Choices
from workbench.store.project import Project


@dataclass(frozen=True)
class Coding:
    """Each call opens the project and closes it again, so it sees the project as it is then."""

    path: Path
    study: str | None
    query: str | None
    thin: int
    seed: int

    def hits(self) -> list[dict[str, Any]]:
        """The tidy table's record of each hit that is kept, with its `hit_id` and its codes."""
        with Project(self.path, writable=False) as project:
            headings, *rows = tidy_rows(project, self._run(project).kept)
        return [dict(zip(map(str, headings), row, strict=True)) for row in rows]

    def counts(self) -> dict[str, int]:
        """How many hits were `found`, `drawn`, `thinned` out, `discarded` and `kept`."""
        with Project(self.path, writable=False) as project:
            return self._run(project).attrition.record()

    def columns(self) -> dict[str, dict[str, str]]:
        """The key of each value of each column."""
        with Project(self.path, writable=False) as project:
            return {name: dict(own.keys) for name, own in coded_columns(project).items()}

    def add_column(
        self, name: str, values: Iterable[str] | Mapping[str, str], about: str = ""
    ) -> None:
        """Add a column, or more values to one. A mapping gives each value's key."""
        keys = values if isinstance(values, Mapping) else dict.fromkeys(_several(values), "")
        with Project(self.path) as project:
            add_values(project, name, keys.items(), about)

    def remove_column(self, name: str) -> None:
        with Project(self.path) as project:
            delete_column(project, name)

    def set(self, column: str, value: str, ids: Iterable[str]) -> None:
        """An empty value clears the code."""
        with Project(self.path) as project:
            set_code(project, places_of_ids(project, _several(ids)), column, value)

    def discard(self, ids: Iterable[str], restore: bool = False) -> None:
        with Project(self.path) as project:
            places = places_of_ids(project, _several(ids))
            set_discarded(project, places, self._study(project).discard_lists, not restore)

    def export(self, path: str | PathLike[str], blind: bool = False) -> None:
        with Project(self.path, writable=False) as project:
            finish(save_sheet(Path(path), project, self._run(project).kept, blind))

    def read(
        self, path: str | PathLike[str], coder: str = "", sheet: str = "", encoding: str = ""
    ) -> dict[str, int]:
        """Import a sheet. Returns how many codes it had in each column."""
        with Project(self.path) as project:
            lists = self._study(project).discard_lists if self._has_hits else ()
            choices = Choices(sheet=sheet, encoding=encoding)
            imported = import_codes(project, Path(path), coder, lists, choices)
        for warning in imported.warnings:
            warnings.warn(warning, stacklevel=2)
        return dict(imported.codes)

    def agreement(self, coder: str) -> dict[str, Any]:
        """What `codes agreement --format json` prints."""
        with Project(self.path, writable=False) as project:
            hits = self._run(project).kept if self._has_hits else None
            return coder_agreement(project, coder, hits).record()

    def lost(self) -> list[dict[str, Any]]:
        """The records of `codes lost --format jsonl`."""
        with Project(self.path, writable=False) as project:
            return lost_records(project, lost_hits(project, self._run(project)))

    def carry_over(self) -> int:
        """Copy the codes of each lost hit to its heir. Returns how many had one."""
        with Project(self.path) as project:
            sifted = self._run(project)
            return carry_over(project, lost_hits(project, sifted), sifted.lists)

    @property
    def _has_hits(self) -> bool:
        return self.study is not None or self.query is not None

    def _study(self, project: Project) -> Study:
        return chosen_study(project, self.study, self.query, self.thin, self.seed)

    def _run(self, project: Project) -> Sifted:
        return finish(run_study(project, self._study(project)))


def _several(texts: Iterable[str]) -> list[str]:
    """A lone text is one item, and not its letters."""
    return [texts] if isinstance(texts, str) else list(texts)
