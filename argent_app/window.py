"""The main window: its menus and toolbar, and the files that come and go through it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import qtawesome
import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QComboBox, QMainWindow, QMenu, QMessageBox, QToolButton

from argent import __version__, problems
from argent.card import card, table
from argent_app import dialogs
from argent_app.launch import TITLE
from argent_app.panels.parts import chooser
from argent_app.panels.status import Status
from argent_app.panels.workspace import Workspace
from argent_app.session import DATA_SUFFIXES, MODEL_SUFFIXES, Session

Keys = QKeySequence.StandardKey
#: Each tool's title, icon, key and tip.
_TOOLS = {
    "select": ("Edit", "cursor-default-outline", "E", "Move, add and delete points and obstacles"),
    "polygon": ("Polygon", "vector-polygon", "P", "Draw new walls with straight sides"),
    "spline": ("Spline", "vector-curve", "S", "Draw new walls as a smooth curve"),
    "circle": ("Circle", "circle-outline", "C", "Place a round obstacle"),
    "block": ("Block", "square-outline", "B", "Place a rectangular obstacle"),
    "obstacle": ("Obstacle", "shape-polygon-plus", "O", "Draw an obstacle of any shape"),
    "line": ("Line plot", "chart-bell-curve-cumulative", "L", "Plot the field along a line"),
}
_MOUSE = (
    ("Wheel", "Zoom, and evaluate the visible region again"),
    ("Drag on the field, or with the right or middle button", "Pan"),
    ("Double-click a wall", "Add a point"),
    ("Double-click a point", "Make it smooth, or a corner"),
    ("Delete", "Remove the selected point or obstacle"),
    ("Esc", "Cancel a drag or a drawing"),
)


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.status = session, Status(session)
        self.commands: dict[str, QAction] = {}
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowIcon(qtawesome.icon("mdi6.weather-hurricane", color="#1a73e8"))
        self._add_menus()
        self._add_toolbar()
        self._lay_out()
        room = QApplication.primaryScreen().availableSize() - QSize(
            8, 48
        )  # less the window's frame
        self.resize(QSize(1400, 860).boundedTo(room))
        session.problem_changed.connect(self._change_problem)
        session.model_changed.connect(self._show_model)
        session.opening.failed.connect(self._show_model)
        for signal in (
            session.design_changed,
            session.solving.busy_changed,
            session.exporting.busy_changed,
        ):
            signal.connect(self._show_state)
        self._show_model()
        self._show_state()

    def _lay_out(self) -> None:
        self.workspace = Workspace(self.session)
        self.setCentralWidget(self.workspace)
        self.workspace.canvas.hovered.connect(self.status.probe)
        self.workspace.canvas.tool_changed.connect(self._show_tool)
        self.workspace.cases.wants_file.connect(self.commands["open data"].trigger)
        self.workspace.canvas.setFocus()
        self._show_tool("select")

    def _change_problem(self) -> None:
        self.workspace.stage.scene.close()
        shiboken6.delete(self.workspace)  # at once, so that it hears no more signals
        self._lay_out()
        self._show_state()

    def _command(
        self,
        menu: QMenu,
        name: str,
        title: str,
        run: Callable[[], object],
        key: Keys | str = "",
        icon: str = "",
        tip: str = "",
    ) -> QAction:
        action = self.commands[name] = menu.addAction(title)
        action.triggered.connect(lambda: run())
        action.setShortcut(QKeySequence(key))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip or action.iconText()} ({keys})" if keys else tip)
        if icon:
            action.setIcon(qtawesome.icon(f"mdi6.{icon}"))
        return action

    def _add_menus(self) -> None:
        session, bar = self.session, self.menuBar()
        add = partial(self._command, menu := bar.addMenu("&File"))
        add(
            "open",
            "&Open…",
            self._open,
            Keys.Open,
            "folder-open-outline",
            "Open an outline, a checkpoint or a data set",
        )
        add("open data", "Open &data set…", partial(self._open, "Data sets"))
        add(
            "export",
            "&Export…",
            self._export,
            "Ctrl+E",
            "export-variant",
            "Save a picture, the fields or the outline",
        )
        menu.addSeparator()
        add("quit", "&Quit", self._quit, "Ctrl+Q")

        add = partial(self._command, menu := bar.addMenu("&Edit"))
        add("undo", "&Undo", session.undo, Keys.Undo, "undo")
        redo = add("redo", "&Redo", session.redo, "Ctrl+Shift+Z", "redo")
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addSeparator()
        group = QActionGroup(self)
        for name, (title, icon, key, tip) in _TOOLS.items():
            action = add(name, title, partial(self._use, name), key, icon, tip)
            action.setCheckable(True)
            group.addAction(action)

        add = partial(self._command, bar.addMenu("&Model"))
        add(
            "verify",
            "&Verify",
            session.verify,
            "F5",
            "check-decagram-outline",
            "Run the solver on this design, and show the model's true error",
        )
        add("open model", "&Open checkpoint…", partial(self._open, "Checkpoints"))
        add("card", "Model &card", self._show_card)

        add = partial(self._command, bar.addMenu("&View"))
        add(
            "fit",
            "&Fit",
            lambda: self.workspace.canvas.fit(),
            "F",
            "fit-to-screen-outline",
            "Show the whole shape",
        )
        add("zoom in", "Zoom &in", lambda: self.workspace.canvas.zoom(1.5), Keys.ZoomIn)
        add("zoom out", "Zoom &out", lambda: self.workspace.canvas.zoom(1 / 1.5), Keys.ZoomOut)
        self._command(bar.addMenu("&Help"), "help", "&Mouse and keys", self._show_help, "F1")

    def _add_toolbar(self) -> None:
        self.problems, self.models = (
            chooser("The problem"),
            chooser("The model"),
        )
        for name in problems.trainable():
            self.problems.addItem(problems.definition(name).PROBLEM.title, name)
        self.models.setMinimumContentsLength(12)
        for box in (self.problems, self.models):
            box.activated.connect(partial(self._choose_model, box))
        bar = self.addToolBar("Tools")
        bar.setMovable(False)
        bar.setIconSize(QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.addWidget(self.problems)
        bar.addWidget(self.models)
        for names in (("open", "undo", "redo"), (*list(_TOOLS)[:-1], "fit"), ("verify", "export")):
            bar.addSeparator()
            bar.addActions([self.commands[name] for name in names])
        self.buttons = {
            name: button
            for name, action in self.commands.items()
            if isinstance(button := bar.widgetForAction(action), QToolButton)
        }
        for name in ("undo", "redo"):
            self.buttons[name].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.buttons["verify"].setStyleSheet("font-weight: bold")

    def _use(self, tool: str) -> None:
        self.workspace.canvas.use(tool)

    def _show_tool(self, tool: str) -> None:
        self.commands[tool].setChecked(True)

    def _show_state(self) -> None:
        session = self.session
        self.setWindowTitle(f"{session.design.name} – {TITLE}")
        self.commands["undo"].setEnabled(bool(session.history.past) or session.history.in_gesture)
        self.commands["redo"].setEnabled(bool(session.history.future))
        self.commands["verify"].setEnabled(not session.solving.busy)
        self.commands["export"].setEnabled(not session.exporting.busy)

    def _show_model(self) -> None:
        name, source = self.session.problem.name, self.session.model_source
        if self.models.itemData(0) != name:
            self.models.clear()
            self.models.addItem("Shipped model", name)
        if self.models.findData(str(source)) < 0:
            path = Path(source)
            self.models.addItem(f"{path.parent.name}/{path.name}", str(source))
        self.models.setCurrentIndex(self.models.findData(str(source)))
        self.problems.setCurrentIndex(self.problems.findData(name))

    def _choose_model(self, box: QComboBox, index: int) -> None:
        self.session.open_model(box.itemData(index))

    def _show_card(self) -> None:
        dialogs.show_page(self, "Model card", card(self.session.model.checkpoint))

    def _show_help(self) -> None:
        keys = [
            (action.shortcut().toString(), action.toolTip().rpartition(" (")[0])
            for action in self.commands.values()
            if not action.shortcut().isEmpty()
        ]
        page = f"## {TITLE} {__version__}\n\n{table(('Do', 'To'), [*_MOUSE, *keys])}"
        dialogs.show_page(self, "Mouse and keys", page)

    def _open(self, only: str | None = None) -> None:
        kinds = {
            "Outlines": self.session.shapes.SUFFIXES,
            "Checkpoints": MODEL_SUFFIXES,
            "Data sets": DATA_SUFFIXES,
        }
        every = {
            "Outlines, checkpoints and data sets": [s for some in kinds.values() for s in some]
        }
        if path := dialogs.ask_to_open(
            self, "Open", {only: kinds[only]} if only else every | kinds
        ):
            self.session.open(path)

    def _export(self) -> None:
        # Not the name of the opened file, which one careless click would replace.
        if path := dialogs.ask_to_export(
            self, f"{Path(self.session.design.name).stem}-result".replace(".", "-")
        ):
            self.session.export(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.session.open(paths[0])
        else:
            self.session.complained.emit("drop one file at a time.")

    def _may_quit(self) -> bool:
        buttons = QMessageBox.StandardButton
        if self.session.exporting.busy:
            question = "An export is still being written. Quit without it?"
        elif self.session.unsaved:
            question = "Your shape is in no file. To keep it, cancel and export it as DXF."
        else:
            return True
        choices = buttons.Discard | buttons.Cancel
        return (
            QMessageBox.question(self, TITLE, question, choices, buttons.Cancel) == buttons.Discard
        )

    def _quit(self) -> None:
        if self._may_quit():
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self._may_quit():
            event.ignore()
            return
        self.session.close()
        self.workspace.stage.scene.close()  # left to the exit, this crashes some GPU drivers
