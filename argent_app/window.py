"""The main window: its sessions, and the files that come and go through it."""

from functools import partial
from pathlib import Path
from typing import Any

import qtawesome
import shiboken6
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
)
from PySide6.QtWidgets import QComboBox, QMainWindow

from argent import __version__, problems
from argent.airfoils import measured
from argent.card import card, table
from argent.design import PROJECT_SUFFIX
from argent.outside import mesh
from argent.outside.reference import Proposal
from argent.surrogate import Surrogate
from argent_app import dialogs
from argent_app.keeping import layout, places, works
from argent_app.keeping.document import Document
from argent_app.launch import TITLE
from argent_app.menus import Menus
from argent_app.outlines.session import OutlineSession
from argent_app.outlines.workspace import OutlineWorkspace
from argent_app.panels.parts import chooser
from argent_app.panels.status import Status
from argent_app.panels.workspace import Workspace
from argent_app.references import ReferenceDialog
from argent_app.sections.session import SectionSession
from argent_app.sections.workspace import SectionWorkspace
from argent_app.session import DATA_SUFFIXES, MODEL_SUFFIXES, Session
from argent_app.solids.session import SolidSession
from argent_app.solids.workspace import SolidWorkspace
from argent_app.training.runner import Runner
from argent_app.views import themes

#: The session and the workspace, by a problem's dimension and whether its shapes are sections.
_KINDS: dict[tuple[int, bool], tuple[Any, type[Any]]] = {
    (2, False): (OutlineSession, OutlineWorkspace),
    (2, True): (SectionSession, SectionWorkspace),
    (3, False): (SolidSession, SolidWorkspace),
}
_TOOLS = {name: tool for _, kind in _KINDS.values() for name, tool in kind.TOOLS.items()}


class Window(QMainWindow):
    """Each problem's session stays open, so that a look at another problem loses no work."""

    session: Session
    workspace: Workspace
    status: Status

    def __init__(self, model: Surrogate, file: Path | None = None) -> None:
        themes.use(themes.chosen())
        super().__init__()
        self.sessions: dict[str, Session] = {}
        self.runner, self.document = Runner(self), Document(self)
        self.problems, self.models = chooser("The problem"), chooser("The model", narrow=True)
        for name in problems.names():
            self.problems.addItem(problems.definition(name).PROBLEM.title, name)
        self.models.setMinimumContentsLength(10)
        for box in (self.problems, self.models):
            box.view().setMinimumWidth(40 * self.fontMetrics().horizontalAdvance("0"))
            box.activated.connect(partial(self._choose_model, box))
        self.menus = Menus(self, _TOOLS)
        self.commands, self.buttons = self.menus.commands, self.menus.buttons
        self._paper, self._given_up, self._closed = self.palette().base().color(), False, False
        self.setAcceptDrops(True)
        self.setWindowIcon(qtawesome.icon("mdi6.weather-hurricane", color="#1a73e8"))
        layout.place(self)
        self.document.changed.connect(self._show_state)
        self._turn_to(model, model.problem.name, file)
        QTimer.singleShot(0, self, self.document.offer_recovery)

    def take_project(self, opened: list[works.Opened]) -> None:
        """In place of all that is open."""
        sessions = {}
        for each in opened:
            sessions[each.model.problem.name] = session = self._new_session(each.model)
            works.restore(session, each)
        old, self.sessions = self.sessions, sessions
        for index in reversed(range(len(problems.names()), self.problems.count())):
            self.problems.removeItem(index)
        for name in (name for name in sessions if name not in problems.names()):
            self.problems.addItem(sessions[name].problem.title, name)
        self._turn_to(opened[0].model, opened[0].source, None)
        for session in old.values():
            session.close()
            session.deleteLater()

    def start_anew(self) -> None:
        self.document.start_anew(self.session.model, self.session.model_source)

    def _turn_to(self, model: Surrogate, source: str | Path, file: Path | None) -> None:
        name = model.problem.name
        if (session := self.sessions.get(name)) and session.problem != model.problem:
            self.document.when_safe(partial(self._supplant, model, source, file), [session])
            return
        if self.centralWidget():
            self.session.settle()
            layout.keep(self, self.workspace)
            self.workspace.stage.scene.close()
            for part in (self.workspace, self.status):
                shiboken6.delete(part)  # at once, so that it hears no more signals
        new_workspace = _KINDS[model.problem.dimension, model.problem.sections][1]
        if not session:
            session = self.sessions[name] = self._new_session(model)
            self.document.take_as_saved(session)
        elif source == name:  # the problem is asked for, and not another model
            model, source = session.model, session.model_source
        self.session, self.status = session, Status(session)
        self.workspace = workspace = new_workspace(session)
        workspace.add_training(self.runner)
        self.setStatusBar(self.status)
        self.setCentralWidget(workspace)
        layout.divide(workspace)
        workspace.canvas.hovered.connect(self.status.probe)
        workspace.canvas.tool_changed.connect(self._show_tool)
        workspace.cases.wants_file.connect(self.commands["open data"].trigger)
        workspace.canvas.setFocus()
        for tool in _TOOLS:
            self.commands[tool].setVisible(tool in workspace.tools)
        self.commands["verify"].setVisible(model.problem.solvable)
        styles = Qt.ToolButtonStyle
        self.buttons["reference"].setToolButtonStyle(
            styles.ToolButtonIconOnly if model.problem.solvable else styles.ToolButtonTextBesideIcon
        )
        self._show_tool(next(iter(workspace.TOOLS)))
        if file:
            session.open(file)
        session.use_model(model, source)
        self._show_state()

    def _supplant(self, model: Surrogate, source: str | Path, file: Path | None) -> None:
        """Two imports may share a name, and differ."""
        old = self.sessions.pop(model.problem.name)
        self._turn_to(model, source, file)
        old.close()
        old.deleteLater()

    def _new_session(self, model: Surrogate) -> Session:
        session: Session = _KINDS[model.problem.dimension, model.problem.sections][0](model)
        session.handed_over.connect(self._turn_to)
        session.project_wanted.connect(self.document.open)
        session.opened.connect(places.remember)
        session.model_changed.connect(self._show_model)
        session.reference_proposed.connect(self._confirm_reference)
        session.other_shape_found.connect(self._offer_shape)
        session.opening.failed.connect(self._show_model)
        for lane in (session.solving, session.exporting):
            lane.busy_changed.connect(self._show_state)
        for signal in (session.design_changed, session.frame_changed):
            signal.connect(self._show_state)
        for part in (session.pins, session.studies):
            part.changed.connect(self._show_state)
        return session

    def use_tool(self, tool: str) -> None:
        self.workspace.canvas.use(tool)

    def _show_tool(self, tool: str) -> None:
        self.commands[tool].setChecked(True)

    def _show_state(self) -> None:
        session = self.session
        saved_as = f" – {self.document.path.stem}" if self.document.path else ""
        title = f"{session.design.title}{saved_as}".replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title}[*] – {TITLE}")
        self.setWindowModified(self.document.unsaved)
        self.commands["undo"].setEnabled(bool(session.history.past) or session.history.in_gesture)
        self.commands["redo"].setEnabled(bool(session.history.future))
        self.commands["verify"].setEnabled(not session.solving.busy)
        for name in ("export", "report"):
            self.commands[name].setEnabled(session.exportable and not session.exporting.busy)

    def _show_model(self) -> None:
        name, source = self.session.problem.name, self.session.model_source
        if self.models.property("problem") != name:
            self.models.clear()
            self.models.setProperty("problem", name)
            if not self.session.problem.origin:
                self.models.addItem("Shipped model", name)
        if self.problems.findData(name) < 0:
            self.problems.addItem(self.session.problem.title, name)
        if self.models.findData(str(source)) < 0:
            path = Path(source)
            self.models.addItem(f"{path.parent.name}/{path.name}", str(source))
        self.models.setCurrentIndex(self.models.findData(str(source)))
        self.problems.setCurrentIndex(self.problems.findData(name))

    def _choose_model(self, box: QComboBox, index: int) -> None:
        kept = self.sessions.get(source := box.itemData(index))
        if kept and kept.problem.origin:  # it has no shipped model to load
            if kept is not self.session:
                self._turn_to(kept.model, kept.model_source, None)
        else:
            self.session.open_model(source)

    def ask_for_reference(self) -> None:
        if path := dialogs.ask_to_open(self, "Open reference", {"Results": mesh.SUFFIXES}):
            self.session.open_reference(path)

    def _confirm_reference(self, proposal: Proposal) -> None:
        if self.sender() is self.session:
            ReferenceDialog(self, self.session, proposal).open()

    def _offer_shape(self, path: Path) -> None:
        if self.sender() is self.session:
            text = f"{path.name} is of another shape than the design. Open its own shape with it?"
            dialogs.ask_whether(self, text, partial(self.session.open_reference, path, True))

    def show_card(self) -> None:
        dialogs.show_page(self, "Model card", card(self.session.model.checkpoint))

    def show_help(self) -> None:
        keys = [
            (action.shortcut().toString(), action.toolTip().rpartition(" (")[0])
            for action in self.commands.values()
            if action.isVisible() and not action.shortcut().isEmpty()
        ]
        page = f"## {TITLE} {__version__}\n\n{table(('Do', 'To'), [*self.workspace.MOUSE, *keys])}"
        dialogs.show_page(self, "Mouse and keys", page)

    def ask_to_open(self, only: str | None = None) -> None:
        kinds = {
            "Shapes": [s for name in problems.names() for s in problems.shapes(name).SUFFIXES],
            "Projects": [PROJECT_SUFFIX],
            "Surface data": measured.SUFFIXES,
            "Results": mesh.SUFFIXES,
            "Checkpoints": MODEL_SUFFIXES,
            "Data sets": DATA_SUFFIXES,
        }
        every = {"All that can be opened": [s for some in kinds.values() for s in some]}
        if path := dialogs.ask_to_open(
            self, "Open", {only: kinds[only]} if only else every | kinds
        ):
            self.session.open(path)

    def ask_to_export(self, report: bool = False) -> None:
        # Not the name of the opened file, which one careless click would replace.
        stem = f"{Path(self.session.design.name).stem}-result".replace(".", "-")
        if path := (
            dialogs.ask_to_save(self, "Export report", stem, {"Reports": ".html"})
            if report
            else dialogs.ask_to_export(self, stem, self.session.problem)
        ):
            self.session.export(path)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.centralWidget():
            QTimer.singleShot(0, self, self._take_colours)

    def _take_colours(self) -> None:
        """Plots and icons are drawn in the colours of their time, so all are made again."""
        if self._paper != (paper := self.palette().base().color()) and not self._closed:
            self._paper = paper
            self.menus.draw_icons()
            self._turn_to(self.session.model, self.session.model_source, None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.session.open(paths[0])
        else:
            self.session.complained.emit("drop one file at a time.")

    def quit(self) -> None:
        def close() -> None:
            self._given_up = True
            self.close()

        if any(session.exporting.busy for session in self.sessions.values()):
            question = "An export is still being written. Quit without it?"
            dialogs.ask_whether(self, question, partial(self.document.when_safe, close))
        else:
            self.document.when_safe(close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self._given_up:
            event.ignore()
            QTimer.singleShot(0, self, self.quit)
        elif not self._closed:
            self._closed = True
            layout.keep(self, self.workspace)
            self.runner.close()
            self.document.close(self._given_up)
            for session in self.sessions.values():
                session.close()
            self.workspace.stage.scene.close()  # left to the exit, this crashes some GPU drivers
