"""The File menu: opening, creating, backing up and restoring projects."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.wording import some_of
from workbench.features.sample import create_sample, sample_path
from workbench.services import in_use
from workbench.store import backups
from workbench.store.database import MOVED, DamagedProjectError
from workbench.store.mending import Mended, mend
from workbench.store.project import Project
from workbench.store.schema import SUFFIX
from workbench.ui.preferences import recent_projects, remember_project
from workbench.ui.runs.queue import RunQueue
from workbench.ui.session import Session
from workbench.ui.shell.application import NAME
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, confirmed, literal
from workbench.ui.widgets.file_dialogs import ask_for_folder, ask_to_open, ask_to_save

_KINDS = {"Hypertag projects": SUFFIX}
_BACKUP_MILLISECONDS = 20 * 60 * 1000
_LOOK_MILLISECONDS = 2000


class ProjectCommands(QObject):
    def __init__(self, window: QWidget, notice: Notice, show: Callable[[Project], None]) -> None:
        """`show` puts a project in the window, in place of the one that is open."""
        super().__init__(window)
        self._window, self._notice, self._show = window, notice, show
        self._recent = QMenu("Open &recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        self._backing_up = Worker(self, background=True)
        self._backing_up.failed.connect(partial(notice.say, tone="warning"))
        self._moving = Worker(self, "Saving the project")
        self._moving.failed.connect(self._report_move)
        self._splitting = Worker(self, "Splitting the text again")
        self._splitting.failed.connect(notice.fail)
        self._told_of_move = False
        look = QTimer(self)
        look.timeout.connect(self._look_for_file)
        look.timeout.connect(self._look_for_base_model)
        look.start(_LOOK_MILLISECONDS)
        backup_due = QTimer(self)
        backup_due.timeout.connect(self.back_up)
        backup_due.start(_BACKUP_MILLISECONDS)
        keys = QKeySequence.StandardKey
        self.commands = [
            action(window, "&New project…", self._create, keys.New, "file-plus-outline"),
            action(window, "&Open project…", self._ask_to_open, keys.Open, "folder-open-outline"),
            self._recent.menuAction(),
            action(window, "Open the &sample", self.open_sample),
            action(window, "Save &as…", self._save_as, keys.SaveAs),
            action(window, "Restore a &backup…", self._restore_own, "", "backup-restore"),
            None,
            action(window, "&Import files…", self.start_import, "Ctrl+I", "tray-arrow-up"),
            action(window, "Import a &folder…", self._import_folder, "Ctrl+Shift+I"),
            action(window, "Import from the &clipboard…", self._import_pasted, "Ctrl+Shift+V"),
            action(window, "&Export corpus…", self._export, "Ctrl+E", "tray-arrow-down"),
            None,
            action(window, "&Languages…", self.manage_languages, "", "translate"),
            action(window, "Split the text a&gain", self._split_again),
            None,
            action(window, "&Quit", window.close, "Ctrl+Q"),
        ]

    def follow(self, session: Session) -> None:
        self._session, self._base = session, in_use.base_of(session.project)
        self._name_project()

    def may_leave(self) -> bool:
        """Asks first if closing the project would lose an edit or a run that has not finished."""
        session = self._session
        if not session.editing:
            session.saving.emit()
        losses = []
        if session.project.database.moved:
            losses += ["The project's file is gone from its place. If it was deleted, all is lost."]
        elif session.unsaved:
            losses += [f"{' and '.join(sorted(session.unsaved)).capitalize()} could not be stored."]
        queues = self._window.findChildren(RunQueue)
        if names := [entry.name for queue in queues for entry in queue.entries if entry.active]:
            losses += [f"Training has not finished, and would be lost: {some_of(names)}."]
        question = " ".join([*losses, "Close the project all the same?"])
        return not losses or confirmed(self._window, "Close the project", question)

    def open(self, path: Path, opener: Callable[[Path], Project] = Project) -> None:
        """The project that is open stays so if this one cannot be opened."""
        if path.resolve() == self._session.project.path.resolve() and opener is Project:
            self._session.say("That project is open already")
            return
        if not self.may_leave():
            return
        try:
            self._show(opener(path))
        except WorkbenchError as error:
            self.report(path, error)

    def open_sample(self) -> None:
        self.open(sample_path(), Project if sample_path().exists() else create_sample)

    def report(self, path: Path, error: WorkbenchError) -> None:
        remedy = None
        if isinstance(error, DamagedProjectError) and backups.backups_of(path):
            remedy = action(self._notice, "Restore a backup…", partial(self._restore, path))
        self._notice.say(str(error), "bad", remedy)

    def back_up(self, always_check: bool = False) -> None:
        database = self._session.project.database
        if not database.moved:
            self._backing_up.run(
                partial(backups.back_up, database, always_check), self._report_damage
            )

    def start_import(self, paths: tuple[Path, ...] = (), text: str = "") -> None:
        from workbench.ui.importing.dialog import start_import

        start_import(self._session, self._window, paths, text)

    def manage_languages(self) -> None:
        from workbench.ui.shell.language_dialog import LanguageDialog

        LanguageDialog(self._window, self._session.project.language).exec()
        self._look_for_base_model()

    def _look_for_base_model(self) -> None:
        """It may be added, replaced or removed in a dialog, or by a command in a terminal."""
        if not self._window.isVisible():  # It has closed its project, and is yet to be deleted.
            return
        project, notice = self._session.project, self._notice
        if self._session.editing or (base := in_use.base_of(project)) == self._base:
            return
        self._base = base
        notice.clear()
        with notice.catching():
            in_use.announce_base(project)
            if base and project.sentences.untouched():
                splitting = action(notice, "Split it again", self._split_again)
                text = f"This project's unchecked text was split before the {base.name} came"
                notice.say(text, "accent", splitting)

    def _split_again(self) -> None:
        from workbench.features.languages.resplitting import Resplit, split_again

        def done(outcome: Resplit) -> None:
            undo = " Undo brings the old sentences back." if outcome.before else ""
            self._notice.say(f"{outcome}{undo}")

        self._notice.clear()
        self._session.edit(self._splitting, partial(split_again, self._session.project), done)

    def _name_project(self) -> None:
        path = self._session.project.path
        self._window.setWindowTitle(f"{path.stem} – {NAME}".replace("[*]", "[*][*]"))
        remember_project(path)

    def _report_damage(self, damage: str) -> None:
        if damage:
            notice = self._notice
            restoring = action(notice, "Restore a backup…", self._restore_own)
            notice.say(damage, "bad", action(notice, "Mend a copy", self._mend), restoring)

    def _mend(self) -> None:
        def show(mended: Mended) -> None:
            self.open(mended.path)
            if mended.loss:
                self._notice.say(mended.loss, "warning")

        self._backing_up.run(partial(mend, self._session.project.path), show)

    def _look_for_file(self) -> None:
        session = self._session
        moved = not session.editing and session.project.database.moved
        if moved and not (self._told_of_move and self._notice.text):
            self._report_move(f"{session.project.path}: {MOVED}")
        elif self._told_of_move and not (moved or session.editing):
            self._notice.clear()
        self._told_of_move = moved

    def _report_move(self, message: str) -> None:
        notice = self._notice
        remedies = [
            action(notice, "Find the file…", self._find),
            action(notice, "Save a copy…", self._save_as),
        ]
        self._told_of_move = self._session.project.database.moved
        notice.say(message, "bad", *remedies * self._told_of_move)

    def _find(self) -> None:
        for path in ask_to_open(self._window, "Find the project's file", _KINDS):
            self._move(partial(self._session.project.find_at, path))

    def _save_as(self) -> None:
        project = self._session.project
        if path := self._ask_for_new_file("Save the project as", project.path.stem):
            self._move(partial(project.save_as, path))

    def _ask_for_new_file(self, title: str, name: str) -> Path | None:
        return ask_to_save(self._window, title, _KINDS, name, replaces=False)

    def _move(self, work: Callable[[], None]) -> None:
        def done(_: None) -> None:
            self._notice.clear()
            self._name_project()
            self._session.saving.emit()
            self.back_up(always_check=True)  # Any damage has been copied too.

        self._backing_up.stop()
        self._session.edit(self._moving, work, done)

    def _create(self) -> None:
        from workbench.ui.shell.language_dialog import ask_language

        language = ask_language(self._window)
        if language and (path := self._ask_for_new_file("New project", "corpus")):
            self.open(path, partial(Project.create, language=language))

    def _ask_to_open(self) -> None:
        for path in ask_to_open(self._window, "Open project", _KINDS):
            self.open(path)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_projects():
            text = literal(f"{path.stem}  ({path.parent})")
            self._recent.addAction(text, partial(self.open, path))

    def _restore_own(self) -> None:
        self._restore(self._session.project.path)

    def _restore(self, path: Path) -> None:
        found = {f"{n}.  {backup}": backup for n, backup in enumerate(backups.backups_of(path), 1)}
        if not found:
            self._notice.say("This project has no backup yet")
            return
        question = "The backup opens as a new project, and the original stays as it is."
        name, chosen = QInputDialog.getItem(
            self._window, "Restore a backup", question, list(found), editable=False
        )
        if chosen:
            with self._notice.catching():
                self.open(backups.restore(path, found[name]))

    def _import_folder(self) -> None:
        if folder := ask_for_folder(self._window, "Import a folder", to_read=True):
            self.start_import((folder,))

    def _import_pasted(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.start_import(text=text)
        else:
            self._session.say("The clipboard holds no text")

    def _export(self) -> None:
        from workbench.ui.importing.export import export_corpus

        export_corpus(self._session, self._window)
