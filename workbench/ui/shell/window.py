"""The main window: menus and the rail, round the workspaces of the open project."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget
from shiboken6 import isValid

from workbench.features.sample import is_sample
from workbench.store.project import Project
from workbench.store.schema import SUFFIX
from workbench.ui.panel import Workspace
from workbench.ui.preferences import preferences
from workbench.ui.session import Session
from workbench.ui.shell import help
from workbench.ui.shell.appearance import Appearance
from workbench.ui.shell.edit_cover import EditCover
from workbench.ui.shell.model_status import ModelStatus
from workbench.ui.shell.project_commands import ProjectCommands
from workbench.ui.shell.rail import Rail
from workbench.ui.shell.status import StatusBar
from workbench.ui.shell.tour import Tour
from workbench.ui.shell.undo import UndoCommands
from workbench.ui.shell.workspaces import WORKSPACES, Workspaces
from workbench.ui.tasks.worker import workers
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import GAP, action, boxed, column, row
from workbench.ui.widgets.keyboard import LatinShortcuts
from workbench.ui.widgets.table_view import LANGUAGE


class MainWindow(QMainWindow):
    def __init__(self, project: Project) -> None:
        """The window owns `project`, and closes it."""
        super().__init__()
        self.appearance = Appearance(self)
        LatinShortcuts(self)
        self.notice, self.status = Notice(), StatusBar()
        self.model_status = ModelStatus(self.notice)
        self.status.addPermanentWidget(self.model_status)
        self.projects = ProjectCommands(self, self.notice, self.show_project)
        self.undoing = UndoCommands(self, self.notice)
        self.tour = Tour(self.workspace)
        self._workspace_actions = self._declare_workspaces()
        keys = action(self, "&Keys", self._show_keys, "F1", "keyboard-outline")
        self._menus = self._build_menus(keys)
        self.rail = Rail(list(self._workspace_actions.values()), [self.appearance.flip, keys])
        self.cover = EditCover()
        self._focus_before_edit: QWidget | None = None
        self._area = column(self.notice, self.tour, self.cover, grow=self.cover, margin=GAP)
        self.setCentralWidget(boxed(row(self.rail, self._area, grow=self._area, gap=0)))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        remembered = str(preferences().value("workspace"))
        self._attach(project, remembered if remembered in WORKSPACES else "Annotate")

    def workspace(self, name: str) -> Workspace:
        """Bring it to the front."""
        workspace = self.workspaces.bring_up(name)
        self._workspace_actions[name].setChecked(True)
        self._workspace_menu.setTitle(f"&{name}")
        _fill(self._workspace_menu, workspace.commands())
        self.tour.follow(name)
        return workspace

    def show_project(self, project: Project) -> None:
        self._detach()
        self.workspaces.hide()
        self.workspaces.deleteLater()
        self.notice.clear()
        self._attach(project, "Annotate")

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible() and not self.projects.may_leave():
            event.ignore()
            return
        stored = preferences()
        stored.setValue("geometry", self.saveGeometry())
        stored.setValue("workspace", self.workspaces.current and self.workspaces.current.name)
        self.hide()  # at once, since a task that is compiling cannot stop
        self._detach()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        paths = tuple(Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile())
        if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
            self.projects.open(paths[0])
        elif paths or dropped.text().strip():
            self.projects.start_import(paths, "" if paths else dropped.text())

    def _attach(self, project: Project, workspace: str) -> None:
        self.session = Session(project)
        self.setProperty(LANGUAGE, project.language)
        self.session.said.connect(self.status.say)
        self.session.workspace_wanted.connect(self.workspace)
        self.session.import_wanted.connect(self.projects.start_import)
        self.session.editing_changed.connect(self._follow_editing)
        self.projects.follow(self.session)
        self.undoing.follow(self.session)
        self.model_status.follow(self.session)
        self.workspaces = Workspaces(self.session)
        self.session.setParent(self.workspaces)
        self._area.addWidget(self.workspaces, 1)
        self.workspace(workspace)
        if is_sample(project):
            self.tour.resume(workspace)
        self.projects.back_up(always_check=True)
        self.session.in_use.start()

    def _follow_editing(self) -> None:
        editing = self.session.editing
        if editing:
            self._focus_before_edit = self.focusWidget()
            self.cover.cover(self.workspaces, editing)
        bars = self.menuBar(), self.rail, self.notice, self.tour, self.model_status
        for part in *bars, self.workspaces:
            part.setEnabled(not editing)
        self.setAcceptDrops(not editing)
        if not editing:
            self.cover.uncover(self.workspaces)
            focus = self._focus_before_edit
            if not (focus and isValid(focus) and focus.isVisible()):
                focus = self.workspaces.current
            (focus or self).setFocus()

    def _detach(self) -> None:
        self.tour.stop()
        self.workspaces.remember_layout()
        workers().stop_all()  # A long edit ends first, so that nothing is stored in its midst.
        self.session.saving.emit()
        self.workspaces.hide()  # A hidden panel no longer reads the project.
        self.session.closing.emit()
        workers().stop_all()
        self.session.blockSignals(True)  # A worker's last edit may still be on its way.
        self.session.project.close()

    def _declare_workspaces(self) -> dict[str, QAction]:
        group = QActionGroup(self)
        for number, (name, icon_name) in enumerate(WORKSPACES.items(), 1):
            switch = action(self, name, partial(self.workspace, name), f"Ctrl+{number}", icon_name)
            switch.setCheckable(True)
            group.addAction(switch)
        return dict(zip(WORKSPACES, group.actions(), strict=True))

    def _build_menus(self, keys: QAction) -> list[QMenu]:
        manual = action(self, "&Manual", self._show_manual, "Shift+F1", "book-open-outline")
        tour = action(self, "&Tour", self._start_tour, "", "map-marker-path")
        glossary = action(self, "&Glossary", lambda: self._show("Glossary", help.glossary()))
        about = action(self, "&About", lambda: self._show("About", help.about()))
        contents: dict[str, Iterable[QAction | None]] = {
            "&File": self.projects.commands,
            "&Edit": [self.undoing.undo, self.undoing.redo],
            "&View": [*self._workspace_actions.values(), None, *self.appearance.commands],
            "": [],
            "&Help": [manual, tour, keys, glossary, None, about],
        }
        menus = {title: self.menuBar().addMenu(title) for title in contents}
        for title, menu in menus.items():
            _fill(menu, contents[title])
            menu.aboutToHide.connect(self._leave_menu_bar, Qt.ConnectionType.QueuedConnection)
        self._workspace_menu = menus.pop("")
        return list(menus.values())

    def _leave_menu_bar(self) -> None:
        """Esc closes a menu, but Qt would keep the keys in the bar until a second Esc."""
        bar = self.menuBar()
        if self.focusWidget() is bar and QApplication.activePopupWidget() is None:
            plain = Qt.KeyboardModifier.NoModifier
            QApplication.sendEvent(bar, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Escape, plain))
            if self.focusWidget() is bar:  # Qt hands the keys back only in an active window.
                (self.workspaces.current or self).setFocus()

    def _start_tour(self) -> None:
        """The tour edits its project, so it is always taken in the sample."""
        if not is_sample(self.session.project):
            self.projects.open_sample()
        if is_sample(self.session.project):
            self.tour.start()

    def _show(self, title: str, sections: help.HelpSections) -> None:
        help.Sheet(self, title, sections).show()

    def _show_manual(self) -> None:
        # Imported late, so that the window starts without the library that reads Markdown.
        from workbench.features.manual import FRONT_PAGE, WORKSPACE_PAGES
        from workbench.ui.shell.manual import ManualWindow

        current, manual = self.workspaces.current, self.findChild(ManualWindow)
        page = WORKSPACE_PAGES[current.name] if current else FRONT_PAGE
        (manual or ManualWindow(self)).open_at(page)

    def _show_keys(self) -> None:
        self._show("Keys", self._all_keys())

    def _all_keys(self) -> help.HelpSections:
        current = self.workspaces.current
        workspaces = sorted(
            map(self.workspaces.workspace, WORKSPACES), key=lambda w: w is not current
        )
        sections = {w.name: help.shortcuts(w.commands()) | w.other_keys() for w in workspaces}
        everywhere = [*(menu.menuAction() for menu in self._menus), self.tour.next, self.tour.back]
        return sections | {"Everywhere": help.shortcuts(everywhere)}


def _fill(menu: QMenu, commands: Iterable[QAction | None]) -> None:
    for old in menu.actions():  # PySide's `clear` would destroy the entries of submenus.
        menu.removeAction(old)
    for command in commands:
        if command is None:
            menu.addSeparator()
        else:
            menu.addAction(command)
