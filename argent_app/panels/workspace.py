"""All that depends on the problem, laid out round the view."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from argent_app.panels.cases import Cases
from argent_app.panels.findings import Findings
from argent_app.panels.first_step import FirstStep
from argent_app.panels.parts import plain_label, scrolling
from argent_app.panels.pinned import Pinned
from argent_app.session import Session
from argent_app.studies.tab import StudyTab
from argent_app.training.runner import Runner
from argent_app.training.tab import TrainingTab
from argent_app.views.stage import Stage

_STUDY_HEIGHT = 340
_PATIENCE = 250  # milliseconds for which results may lag behind the design unmarked


class ToolButton(NamedTuple):
    title: str
    icon: str
    key: str
    tip: str
    in_toolbar: bool = True


class Workspace(QSplitter):
    #: The canvas's tools by name. The first is in hand at the start.
    TOOLS: ClassVar[Mapping[str, ToolButton]]
    #: What the mouse does, for the help page.
    MOUSE: ClassVar[Sequence[tuple[str, str]]]
    FIRST_STEP: ClassVar[str]
    TABS_HEIGHT = 175

    def __init__(
        self,
        session: Session,
        setup: QWidget,
        view_bar: QWidget,
        stage: Stage,
        tabs: Mapping[str, QWidget],
    ) -> None:
        super().__init__()
        self.session, self.stage, self.canvas = session, stage, stage.canvas
        #: Those of TOOLS that this problem has a use for.
        self.tools = list(self.TOOLS)
        self.findings, self.cases = Findings(session), Cases(session)
        self.hint = plain_label(self.canvas.hint)
        self.hint.setWordWrap(False)
        self.hint.setMinimumWidth(1)
        self.hint.setContentsMargins(6, 2, 6, 2)
        self.tabs = QTabWidget()
        for title, tab in tabs.items():
            self.tabs.addTab(tab, title)
        self.studies, self.pinned = StudyTab(session), Pinned(session)
        for title, tab in (
            ("Studies", self.studies),
            ("Pinned", self.pinned),
            ("Data set", self.cases),
        ):
            self.tabs.addTab(tab, title)
        self.first_step = FirstStep(session, self.FIRST_STEP)

        view = QWidget()
        layout = QVBoxLayout(view)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.first_step)
        layout.addWidget(view_bar)
        layout.addWidget(self.stage, 1)
        layout.addWidget(self.hint)
        middle = self.middle = QSplitter(Qt.Orientation.Vertical)
        middle.addWidget(view)
        middle.addWidget(self.tabs)
        middle.setCollapsible(0, False)
        middle.setStretchFactor(0, 1)
        middle.setSizes([600, self.TABS_HEIGHT])
        for part in (scrolling(setup), middle, scrolling(self.findings)):
            self.addWidget(part)
        self.setCollapsible(1, False)
        self.setStretchFactor(1, 1)
        letter = self.fontMetrics().horizontalAdvance("0")
        self.setSizes([38 * letter, 700, 38 * letter])

        self.canvas.tool_changed.connect(self._show_hint)
        session.browser.changed.connect(self._show_cases)
        session.studies.begun.connect(self.show_studies)
        self._results = [
            self.findings,
            *(tab for tab in tabs.values() if not tab.property("edits")),
        ]
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._grey_out)
        session.design_changed.connect(self._expect_frame)
        session.frame_changed.connect(self._take_frame)

    def add_training(self, runner: Runner) -> None:
        """The runner is the window's, since a run outlives a workspace."""
        self.training = TrainingTab(self.session, runner)
        self.tabs.addTab(self.training, "Training")
        titles = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        self.tabs.setCurrentIndex(
            titles.index(self.session.tab) if self.session.tab in titles else 0
        )
        self.tabs.currentChanged.connect(self._note_tab)

    def _note_tab(self, index: int) -> None:
        self.session.tab = self.tabs.tabText(index)

    def show_studies(self) -> StudyTab:
        """With room for a plot."""
        self.tabs.setCurrentWidget(self.studies)
        above, below = self.middle.sizes()
        wanted = max(below, min(_STUDY_HEIGHT, (above + below) * 9 // 20))
        self.middle.setSizes([above + below - wanted, wanted])
        return self.studies

    def pin(self) -> None:
        self.tabs.setCurrentWidget(self.pinned)
        self.session.pins.add()

    def show_training(self) -> TrainingTab:
        self.tabs.setCurrentWidget(self.training)
        return self.training

    @property
    def _outdated(self) -> bool:
        frame = self.session.frame
        return bool(frame and frame.design is not self.session.design)

    def _expect_frame(self) -> None:
        if not self._patience.isActive():
            self._patience.start()

    def _take_frame(self) -> None:
        self._patience.start()
        for part in self._results:
            part.setEnabled(True)

    def _grey_out(self) -> None:
        """Results of an earlier design must not pass for those of this one."""
        if self._outdated:
            self.stage.mark_outdated()
            for part in self._results:
                part.setEnabled(False)

    def _show_hint(self, tool: str) -> None:
        self.hint.setText(self.canvas.hint)

    def _show_cases(self) -> None:
        if self.session.browser.listing:
            self.tabs.setCurrentWidget(self.cases)
