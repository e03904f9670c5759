"""The Studies tab: start one, watch it, and open its designs."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSplitter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from argent.studies import Study, charts
from argent.studies.rows import Row
from argent.studies.worked import worked
from argent_app import copying, dialogs
from argent_app.panels.parts import by_rows, chooser, icon_button, plain_label
from argent_app.session import Session
from argent_app.studies.new_study import NewStudy
from argent_app.studies.plot import StudyPlot
from argent_app.studies.table import StudyRows

_IDLE = "Sweep inputs or shape parameters, sample many, run a folder of shapes, or optimise."
_FILES = {"Table": ".csv", "Plot": ".png", "Report": ".html"}


class StudyTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.studies = session, session.studies
        self.new, self.example = QPushButton("New study…"), QPushButton("Worked example")
        self._worked = worked(session.problem)
        self.example.setToolTip(self._worked.title if self._worked else "")
        self.stop = QPushButton("Stop")
        self.which = chooser("The study to show", narrow=True)
        self.measure = chooser("What to plot", narrow=True)
        self.against = chooser("What to plot it against", narrow=True)
        for box in (self.which, self.measure, self.against):
            box.setMinimumContentsLength(6)
            box.view().setMinimumWidth(40 * self.fontMetrics().horizontalAdvance("0"))
        self.export = icon_button(
            "export-variant", "Export this study as a table, a plot or a report"
        )
        self.copy = icon_button("console", "Copy the command that runs this study")
        self.remove = icon_button("delete-outline", "Remove this study")
        self.summary, self.plot = plain_label(), StudyPlot()
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.rows, self.table = StudyRows(self), QTableView()
        self.table.setModel(self.rows)
        by_rows(self.table, stretched=False)
        self.table.horizontalHeader().setResizeContentsPrecision(30)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self._chosen: Row | None = None
        self._plan: object = None

        top, self.body, layout = QHBoxLayout(), QSplitter(), QVBoxLayout(self)
        for part in (self.new, self.example, self.stop):
            top.addWidget(part)
        top.addWidget(self.which, 100)
        top.addStretch(1)
        for button in (self.export, self.copy, self.remove):
            top.addWidget(button)
        self.body.addWidget(self.plot)
        self.body.addWidget(side := QWidget())
        grid = QGridLayout(side)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        grid.addWidget(self.measure, 0, 0)
        grid.addWidget(self.against, 0, 1)
        grid.addWidget(self.table, 1, 0, 1, 2)
        self.body.setSizes([900, 1100])
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(3)
        layout.addLayout(top)
        layout.addWidget(self.summary)
        layout.addWidget(self.body, 100)
        layout.addStretch(1)

        self.new.clicked.connect(self.ask_for_study)
        self.example.clicked.connect(self._run_example)
        self.stop.clicked.connect(self.studies.lane.cancel)
        self.which.activated.connect(self._choose)
        for box in (self.measure, self.against):
            box.activated.connect(self._draw)
        self.export.clicked.connect(self._export)
        self.copy.clicked.connect(self._copy)
        self.remove.clicked.connect(self._remove)
        self.plot.clicked.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self._open_selected)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._mark)
        self.studies.changed.connect(self._show)
        self._show()

    def ask_for_study(self, optimise: bool = False) -> None:
        if self.studies.lane.busy:
            self.session.announced.emit("A study is under way. Stop it first.")
        else:
            self.session.settle()
            NewStudy(self, self.session, optimise).open()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _run_example(self) -> None:
        assert self._worked
        self.studies.start(self._worked.plan, partial(self._worked.start, self.session.problem))

    def _choose(self, index: int) -> None:
        self.studies.show(self.studies.done[index])

    def _export(self) -> None:
        study = self.studies.shown
        if study and (path := dialogs.ask_to_save(self, "Export", study.plan.kind, _FILES)):
            self.session.export_study(study, path)

    def _copy(self) -> None:
        assert self.studies.shown
        copying.copy_study(self.session, self.studies.shown)

    def _remove(self) -> None:
        def remove() -> None:  # it may have grown meanwhile
            if study := self.studies.shown:
                self.studies.remove(study)

        dialogs.ask_whether(self, f"Remove the study “{self.which.currentText()}”?", remove)

    def _open_selected(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self._open(self.rows.order[index.row()])

    def _open(self, number: int) -> None:
        assert self.rows.study
        self._chosen = self.rows.study.rows[number]
        self.studies.open(self.rows.study, number)
        self._mark()
        self.table.scrollTo(self.rows.index(self.rows.order.index(number), self.table.columnAt(0)))

    def _mark(self) -> None:
        rows = self.rows.study.rows if self.rows.study else ()
        number = rows.index(self._chosen) if self._chosen in rows else None
        self.plot.mark(number)
        if number is not None:
            with QSignalBlocker(self.table.selectionModel()):
                self.table.selectRow(self.rows.order.index(number))
            self.table.viewport().update()

    def _show(self) -> None:
        studies, study = self.studies, self.studies.shown
        self.new.setVisible(not studies.lane.busy)
        self.example.setVisible(bool(self._worked) and not studies.lane.busy)
        self.stop.setVisible(studies.lane.busy)
        for part in (
            self.which,
            self.measure,
            self.against,
            self.export,
            self.copy,
            self.remove,
            self.body,
        ):
            part.setVisible(study is not None)
        if not self.isVisible():
            return
        titles = [each.title for each in studies.done]
        if titles != list(map(self.which.itemText, range(self.which.count()))):
            self.which.clear()
            self.which.addItems(titles)
        stopped = study and not study.finished and not studies.runs(study)
        self.summary.setText(
            " ".join(["Stopped."] * bool(stopped) + study.outcome) if study else _IDLE
        )
        if study is not self.rows.study:
            scrolled = self.table.verticalScrollBar().value()
            self.rows.show_study(study)
            self.table.verticalScrollBar().setValue(scrolled)
            self.table.resizeColumnsToContents()
            if study and study.plan is not self._plan:
                self._offer_axes(study)
            self._draw()
        self.which.setCurrentIndex(studies.done.index(study) if study else -1)

    def _offer_axes(self, study: Study) -> None:
        self._plan = study.plan
        self.measure.clear()
        self.against.clear()
        for name in study.measures:
            self.measure.addItem(study.label(name), name)
        if charts.has_map(study):
            self.against.addItem("as a heat map", "")
        for name in (*study.knobs, *study.measures, charts.NUMBER):
            self.against.addItem(f"against {study.label(name)}", name)
        self.against.setCurrentIndex(self.against.findData(charts.usual_axes(study)[1]))

    def _draw(self) -> None:
        axes, study = (self.measure.currentData(), self.against.currentData()), self.rows.study
        self.plot.show_chart(charts.chart(study, *axes) if study else None)
        self._mark()
