"""A data set's cases with the model's errors on them, worst first."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from argent.card import percent
from argent.data.case import SPLITS
from argent_app.browser import CaseRow
from argent_app.panels.parts import Index, by_rows, plain_label
from argent_app.session import Session


class CaseRows(QAbstractTableModel):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.inputs = [
            item.name
            for item in session.problem.inputs
            if item.size == 1 and item.effect == "learned"
        ]
        errors = [f"Error {target}" for target in session.problem.scored]
        self.titles = ["Case", "Family", *self.inputs, *errors, "Mean error"]
        self.cases: list[CaseRow] = []

    def show_cases(self, cases: list[CaseRow]) -> None:
        self.beginResetModel()
        self.cases = cases
        self.endResetModel()

    def _values(self, case: CaseRow) -> list[Any]:
        errors = case.errors.tolist()
        inputs = (case.inputs[name] for name in self.inputs)
        return [case.name, case.family, *inputs, *errors, sum(errors) / len(errors)]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.cases)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.titles[section] if shown else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        column = index.column()
        value = self._values(self.cases[index.row()])[column]
        if column >= 2 + len(self.inputs):
            return percent(value)
        return value if column < 2 else f"{value:.4g}"

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        falling = order == Qt.SortOrder.DescendingOrder
        self.show_cases(
            sorted(self.cases, key=lambda case: self._values(case)[column], reverse=falling)
        )


class Cases(QWidget):
    wants_file = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.rows, self.table = session, CaseRows(session, self), QTableView()
        self.table.setModel(self.rows)
        by_rows(self.table)
        self.table.setSortingEnabled(True)
        self.table.selectionModel().selectionChanged.connect(self._open)
        self.summary, self.split, button = plain_label(), QComboBox(), QPushButton("Open…")
        self.split.addItems(SPLITS)
        self.split.activated.connect(self._choose_split)
        button.clicked.connect(self.wants_file)
        top = QHBoxLayout()
        top.addWidget(self.summary, 1)
        top.addWidget(self.split)
        top.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addLayout(top)
        layout.addWidget(self.table)
        session.design_changed.connect(self._follow)
        session.browser.changed.connect(self._show)
        session.browser.lane.failed.connect(self._show)
        self._show()

    def _show(self) -> None:
        listing = self.session.browser.listing
        self.table.sortByColumn(len(self.rows.titles) - 1, Qt.SortOrder.DescendingOrder)
        self.rows.show_cases(listing.rows if listing else [])
        self.split.setVisible(listing is not None)
        if listing:
            self.split.setCurrentText(listing.split)
            median = np.median([case.errors.mean() for case in listing.rows])
            count = f"{len(listing.rows):,} cases"
            self.summary.setText(
                f"{listing.path.name}: {count}, median relative L2 {percent(float(median))}"
            )
        else:
            self.summary.setText("Open a data set to see the model's error on each of its cases.")

    def _follow(self) -> None:
        if not (self.session.reference or self.session.opening.busy):
            self.table.clearSelection()

    def _choose_split(self) -> None:
        browser = self.session.browser
        assert browser.listing
        browser.open(browser.listing.path, self.split.currentText())

    def _open(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self.session.browser.open_case(self.rows.cases[index.row()])
