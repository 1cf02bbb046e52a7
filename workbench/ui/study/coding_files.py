"""The commands that take codes out to a spreadsheet and bring them back."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.features.study.coding.lost import lost_hits, lost_table
from workbench.features.study.coding.sheet_writing import save_sheet
from workbench.features.study.coding.sheets import ImportedCodes, UnclearSheetError, import_codes
from workbench.features.study.coding.sifting import Sifted
from workbench.formats.inputs import Choices
from workbench.reporting.figures import Table
from workbench.store.schema import OWN
from workbench.ui.study.coding_dialogs import AgreementDialog, CoderDialog, LostDialog, SheetDialog
from workbench.ui.study.result_panel import ResultPanel
from workbench.ui.study.study_coding import StudyCoding
from workbench.ui.widgets.controls import action
from workbench.ui.widgets.file_dialogs import ask_to_open, ask_to_save

_TABLES = {"Tables": ".csv .tsv .txt .xlsx .xlsm .xls .ods"}


class CodingFiles:
    def __init__(self, panel: ResultPanel, coding: StudyCoding) -> None:
        self._panel, self._project, self._coding = panel, panel.project, coding
        self._writing, self._listing = panel.worker("Exporting the hits"), panel.worker()
        self._reading = panel.worker("Importing codes")
        self.export_action = action(panel, "&Export for coding in a spreadsheet…", self._export)
        self.import_action = action(panel, "&Import codes…", self._import)
        self.blind_action = action(
            panel, "Export for a second coder, &without your codes…", partial(self._export, True)
        )
        self.second_action = action(
            panel, "Import a second c&oder's codes…", partial(self._import, True)
        )
        self.agreement_action = action(panel, "A&greement with a second coder…", self._compare)
        self.lost_action = action(panel, "Coded hits that are not &found…", self._list_lost)
        self.commands = [
            *(self.export_action, self.import_action, None),
            *(self.blind_action, self.second_action, self.agreement_action, None, self.lost_action),
        ]

    @property
    def _sifted(self) -> Sifted:
        assert self._coding.result is not None  # The commands are enabled only with hits.
        return self._coding.result.sifted

    def _export(self, blind: bool = False) -> None:
        """A second coder is not shown the study's variables, which include its outcome."""
        hits, name = self._sifted.kept, "second coder" if blind else "codes"
        if not blind and self._panel.hits is not None:
            hits = replace(hits, variables=self._panel.hits.variables)
        if path := ask_to_save(self._panel, "Export for coding", {"CSV": ".csv"}, name):
            self._writing.run(
                partial(save_sheet, path, self._project, hits, blind),
                lambda _: self._panel.session.say(f"Exported to {path}"),
            )

    def _import(self, of_second_coder: bool = False) -> None:
        for path in ask_to_open(self._panel, "Import codes", _TABLES):
            if of_second_coder:
                CoderDialog(self._panel, partial(self._read, path)).open()
            else:
                self._read(path, OWN)

    def _read(self, path: Path, coder: str, sheet: str = "") -> None:
        lists = self._coding.settings.discards

        def work() -> ImportedCodes | UnclearSheetError:
            try:
                return import_codes(self._project, path, coder, lists, Choices(sheet=sheet))
            except UnclearSheetError as unclear:
                return unclear

        def done(outcome: ImportedCodes | UnclearSheetError) -> None:
            if isinstance(outcome, UnclearSheetError):
                SheetDialog(self._panel, outcome.sheets, partial(self._read, path, coder)).open()
                return
            message = " ".join([str(outcome), *(f"{each}." for each in outcome.warnings)])
            self._panel.notice.say(message, "warning" if outcome.warnings else "good")
            if coder and outcome.codes and self._coding.result:
                self._compare(coder)

        self._panel.session.edit(self._reading, work, done)

    def _compare(self, coder: str = "") -> None:
        if self._project.codes.coders():
            AgreementDialog(self._panel, self._panel.session, self._sifted.kept, coder).open()
        else:
            self._panel.notice.say("No second coder's codes are here", "accent", self.second_action)

    def _list_lost(self) -> None:
        project, sifted = self._project, self._sifted

        def show(table: Table) -> None:
            if table.rows:
                LostDialog(self._panel, self._panel.session, table, sifted.lists).open()
            else:
                self._panel.notice.say("The query finds every coded hit", "good")

        self._listing.run(lambda: lost_table(project, lost_hits(project, sifted)), show)
