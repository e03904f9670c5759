"""A study's rows, which can be sorted while it grows."""

from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor

from argent.studies import Study, tables
from argent_app.panels.parts import Index

Role = Qt.ItemDataRole


class StudyRows(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.study: Study | None = None
        #: The study's row at each place of the table.
        self.order: list[int] = []
        self._names: list[str] = []
        self._sorting = 0, False

    def show_study(self, study: Study | None) -> None:
        self.beginResetModel()
        self.study, self._names = study, tables.header(study) if study else []
        self.order = self._sorted(study) if study else []
        self.endResetModel()

    def _sorted(self, study: Study) -> list[int]:
        """Rows without a value come last either way."""
        (column, falling), numbers = self._sorting, range(len(study.rows))
        name = self._names[column] if column < len(self._names) else "design"
        if name in (*study.knobs, *study.measures):
            return list(
                np.argsort(study.column(name) * (-1 if falling else 1), kind="stable").tolist()
            )
        levels = ("high", "medium", "low", "failed")
        keys: dict[str, Any] = {
            "file": lambda n: study.rows[n].file.casefold(),
            "trust": lambda n: levels.index(study.rows[n].level),
            "note": lambda n: (n != study.best, n not in study.front, study.rows[n].remark),
        }
        return sorted(numbers, key=keys.get(name, int), reverse=falling)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if (
            not self.study
            or orientation != Qt.Orientation.Horizontal
            or section >= len(self._names)
        ):
            return None
        name = self._names[section]
        return {
            Role.DisplayRole: name,
            Role.ToolTipRole: f"<p>{escape(self.study.label(name))}",
        }.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        assert self.study
        row, name = self.study.rows[number := self.order[index.row()]], self._names[index.column()]
        if role == Role.DisplayRole:
            return tables.shown(tables.cells(self.study, number)[index.column()])
        if role == Role.ForegroundRole and row.level in ("low", "failed"):
            return QColor("#8a8f94")
        if role == Role.ToolTipRole and name in row.intervals:
            return "90% interval: {:.5g} to {:.5g}".format(*row.intervals[name])
        if role == Role.ToolTipRole and row.remark:
            return f"<p>{escape(row.remark)}"
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = max(column, 0), order == Qt.SortOrder.DescendingOrder
        self.show_study(self.study)
