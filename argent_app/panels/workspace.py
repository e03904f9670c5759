"""All that depends on the problem, laid out round the view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSplitter, QTabWidget, QVBoxLayout, QWidget

from argent_app.panels.cases import Cases
from argent_app.panels.findings import Findings
from argent_app.panels.line_plot import LinePlot
from argent_app.panels.parts import plain_label
from argent_app.panels.setup import Setup
from argent_app.panels.view_bar import ViewBar
from argent_app.session import Session
from argent_app.views.stage import Stage


class Workspace(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setup, self.findings = Setup(session), Findings(session)
        self.view_bar, self.stage = ViewBar(session), Stage(session)
        self.line_plot, self.cases = LinePlot(session), Cases(session)
        self.canvas = self.stage.canvas
        self.hint = plain_label(self.canvas.tool.hint)
        self.hint.setWordWrap(False)
        self.hint.setMinimumWidth(1)
        self.hint.setContentsMargins(6, 2, 6, 2)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.line_plot, "Line plot")
        self.tabs.addTab(self.cases, "Data set")

        view = QWidget()
        layout = QVBoxLayout(view)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.view_bar)
        layout.addWidget(self.stage, 1)
        layout.addWidget(self.hint)
        middle = QSplitter(Qt.Orientation.Vertical)
        middle.addWidget(view)
        middle.addWidget(self.tabs)
        middle.setCollapsible(0, False)
        middle.setStretchFactor(0, 1)
        middle.setSizes([600, 175])
        for part in (_scrolling(self.setup), middle, _scrolling(self.findings)):
            self.addWidget(part)
        self.setCollapsible(1, False)
        self.setStretchFactor(1, 1)
        letter = self.fontMetrics().horizontalAdvance("0")
        self.setSizes([38 * letter, 700, 35 * letter])

        self.canvas.tool_changed.connect(self._show_hint)
        self.line_plot.wants_line.connect(self._draw_line)
        self.tabs.currentChanged.connect(self._mark_line)
        session.listing_changed.connect(self._show_cases)

    def _show_hint(self, tool: str) -> None:
        self.hint.setText(self.canvas.tool.hint)
        if tool == "line":
            self.tabs.setCurrentWidget(self.line_plot)

    def _draw_line(self) -> None:
        self.canvas.use("line")

    def _mark_line(self) -> None:
        self.canvas.show_line = self.tabs.currentWidget() is self.line_plot
        self.canvas.update()

    def _show_cases(self) -> None:
        if self.session.listing:
            self.tabs.setCurrentWidget(self.cases)


def _scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidget(panel)
    return area
