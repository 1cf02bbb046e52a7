"""Importing and exporting the table of rules."""

from workbench.core.files import atomic_write
from workbench.features.inspect.curation import caution, import_rules
from workbench.grammar.cg3_grammar import CAVEATS, cg3_grammar
from workbench.grammar.rule_file import write_rules
from workbench.grammar.rules import Rules
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import action
from workbench.ui.widgets.file_dialogs import ask_to_open, ask_to_save

_PLAIN, _CG3 = {"Rules as text": ".rules"}, {"VISL CG-3 grammar": ".cg3"}
_NAMED = 3  # of the rules that a grammar leaves out


class RuleFiles:
    def __init__(self, panel: Panel) -> None:
        self._panel, self._project, self._notice = panel, panel.project, panel.notice
        self._reader = panel.worker("Importing rules")
        self.merge = action(panel, "Import rules…", lambda: self._import(True), "", "tray-arrow-up")
        self.replace = action(panel, "Replace rules from a file…", lambda: self._import(False))
        self.export = action(panel, "Export rules…", self._export, "", "tray-arrow-down")

    def _import(self, merge: bool) -> None:
        problems: list[object] = []

        def report(found: Rules) -> None:
            message = f"rules read from {paths[0].name}: {len(found.listed):,}"
            if warning := caution(self._project, found.listed):
                self._notice.say(f"{message}, but {warning}", "warning")
            elif problems:
                self._notice.say(f"{message}; {problems[0]}", "warning")
            else:
                self._notice.say(message, "good")

        if paths := ask_to_open(self._panel, "Import rules", {"Rules as text": ".rules .txt"}):
            self._reader.run(
                lambda: import_rules(self._project, paths[0], merge, problems.append), report
            )

    def _export(self) -> None:
        project = self._project
        if not (path := ask_to_save(self._panel, "Export rules", _PLAIN | _CG3, project.path.stem)):
            return
        text, message, whole = write_rules(project.rules), f"wrote the rules to {path.name}", True
        if path.suffix.lower() in _CG3.values():
            text, exported, missing = cg3_grammar(project.rules, project.tagset)
            message, whole = f"prohibitions written to {path.name}: {exported:,}. ", False
            if missing:
                more = "; the others are listed in the file" * (len(missing) > _NAMED)
                message += f"Left out: {len(missing):,} ({'; '.join(missing[:_NAMED])}{more}). "
            message += " ".join(CAVEATS)
        with self._notice.catching():
            with atomic_write(path) as file:
                file.write(text.encode())
            self._notice.say(message, "good" if whole else "warning")
